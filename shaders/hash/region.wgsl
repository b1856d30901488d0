// A region is the part of a table that takes one shard, or a slice of one. A job that works on a region begins
// with its four words. The twin of `Region::record` in src/enumerate/hash/gpu/passes.rs.

struct Region {
    first: u32,
    slots: u32,
    // If keys are placed by ordinal, where `tables` has the first ordinal of each high part of a key. Otherwise 0.
    ordinals: u32,
    // A 1, and below it the hash bits of the keys that belong here.
    slice: u32,
}

// The ordinal of each low part of a key, then from IMAGES the image of each value of each byte under each symmetry.
// The rules and the first ordinals follow. The twin of src/enumerate/hash/gpu/tables.rs.
@group(0) @binding(3) var<storage, read> tables: array<u32>;

const IMAGES: u32 = 2048u;
// No region that is probed has fewer slots: `LEAST_SLOTS` in passes.rs.
const PROBES: u32 = 64u;
const NO_SLOT: u32 = 0xffffffffu;

fn region_of(group: vec3<u32>) -> Region {
    return Region(job(group, 0u), job(group, 1u), job(group, 2u), job(group, 3u));
}

fn slot_word(region: Region, slot: u32) -> u32 {
    return region.first + slot * (KEY_WORDS + launch.args.limbs);
}

fn ordinal_of(region: Region, key: Key) -> u32 {
    return tables[region.ordinals + key.x / IMAGES] + tables[key.x % IMAGES];
}

fn in_slice(region: Region, hash: u32) -> bool {
    return ((stir(hash) ^ region.slice) & ((1u << firstLeadingBit(region.slice)) - 1u)) == 0u;
}

// Growing strides avoid long runs, which would hold up the neighbouring invocations too.
fn next_slot(region: Region, slot: u32, probe: u32) -> u32 {
    return slot + probe - select(0u, region.slots, slot + probe >= region.slots);
}

// The key that begins at that word of `tables`.
fn tabulated_key(at: u32) -> Key {
    var key = Key(tables[at], 0u, 0u, 0u);
    if KEY_WORDS > 1u { key.y = tables[at + 1u]; }
    if KEY_WORDS > 2u { key.z = tables[at + 2u]; }
    if KEY_WORDS > 3u { key.w = tables[at + 3u]; }
    return key;
}

fn byte_image(entry: u32) -> Key {
    return tabulated_key(IMAGES + entry * KEY_WORDS);
}

fn word_image(first: u32, word: u32) -> Key {
    var key = byte_image(first + (word & 255u)) | byte_image(first + 256u + ((word >> 8u) & 255u))
        | byte_image(first + 512u + ((word >> 16u) & 255u));
    if !PERFECT { key |= byte_image(first + 768u + (word >> 24u)); }
    return key;
}

// Set where every region is placed by ordinal, and so no key has more than three bytes.
override PERFECT: bool = false;

fn image(symmetry: u32, key: Key) -> Key {
    let first = symmetry * KEY_WORDS * 1024u;
    var turned = word_image(first, key.x);
    if KEY_WORDS > 1u { turned |= word_image(first + 1024u, key.y); }
    if KEY_WORDS > 2u { turned |= word_image(first + 2048u, key.z); }
    if KEY_WORDS > 3u { turned |= word_image(first + 3072u, key.w); }
    return turned;
}

