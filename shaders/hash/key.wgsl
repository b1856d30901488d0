// A position's holes below its shard's prefix, 31 to a word. The twin of `Format` in src/enumerate/hash/gpu/format.rs.
// An entry is KEY_WORDS words of key and then a count in 32-bit limbs, lowest first. A table's slot has them
// together. A run, which is a shard or a slice of one, has the first word of every entry, then the second, and so on.

// From 1 to 4. The words past these are zero.
override KEY_WORDS: u32 = 1u;
alias Key = vec4<u32>;

// Set in each key word in a table, so that no word of a key looks empty.
const TAG: u32 = 0x80000000u;
// The slots or entries that one workgroup takes: `TILE` in src/enumerate/hash/gpu/kernels.rs.
const TILE: u32 = 1024u;

fn precedes(a: Key, b: Key) -> bool {
    var less = a.x < b.x;
    if KEY_WORDS > 1u { less = select(a.y < b.y, less, a.y == b.y); }
    if KEY_WORDS > 2u { less = select(a.z < b.z, less, a.z == b.z); }
    if KEY_WORDS > 3u { less = select(a.w < b.w, less, a.w == b.w); }
    return less;
}

fn word_of(key: Key, word: u32) -> u32 {
    if KEY_WORDS == 1u { return key.x; }
    return select(select(key.x, key.y, word == 1u), select(key.z, key.w, word == 3u), word > 1u);
}

// MurmurHash3's finalizer.
fn stir(word: u32) -> u32 {
    var mixed = (word ^ (word >> 16u)) * 0x85ebca6bu;
    mixed = (mixed ^ (mixed >> 13u)) * 0xc2b2ae35u;
    return mixed ^ (mixed >> 16u);
}

fn hash_of(key: Key) -> u32 {
    var hash = stir(key.x);
    if KEY_WORDS > 1u { hash = stir(hash + key.y); }
    if KEY_WORDS > 2u { hash = stir(hash + key.z); }
    if KEY_WORDS > 3u { hash = stir(hash + key.w); }
    return hash;
}

