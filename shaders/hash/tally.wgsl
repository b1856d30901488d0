// Checks a tile of a run and sums its figures. It shares no code and no table with the expansion, whose check it is.
// The twin of src/enumerate/hash/tallier.rs.
//
// A job is a run, (the first entry to take), (the prefix), (a bit for each symmetry that keeps that, and SORTED).

override FINGERPRINT: bool = false;

struct Args {
    limbs: u32,
    nibbles: u32,
    pegs: u32,
    // The maps begin with those that give a bit for each jump that a position rules out, 128 at a time.
    jump_maps: u32,
    // Then come the whole key's images under the symmetries that are merged, then those under the wider group,
    // then the images in reading order.
    symmetries: u32,
    wider: u32,
    // The watched positions in `maps`, each as its key and then its prefix, and their number.
    first_watched: u32,
    watched: u32,
    // The word of `ledger` for the bits of the largest count. The limbs of each watched position's follow.
    widest: u32,
    watched_limbs: u32,
}

@group(0) @binding(3) var<storage, read> maps: array<vec4<u32>>;
@group(0) @binding(4) var<storage, read> entries: array<u32>;
@group(0) @binding(5) var<storage, read_write> ledger: array<atomic<u32>>;

const SORTED: u32 = 0x10000u;
// The numbers of the sums. From DIGITS on, each limb has two digits each of the paths, the outflow and the games
// that end.
const ENTRIES: u32 = 0u;
// Each check has a sum of its own, so that none can hide the loss of another. unique.wgsl adds to the fourth.
const WRONG_PEGS: u32 = 1u;
const OUT_OF_ORDER: u32 = 2u;
const NOT_CANONICAL: u32 = 3u;
const POSITIONS: u32 = 5u;
const ORBITS: u32 = 6u;
const DEAD_ENDS: u32 = 7u;
const PRINT: u32 = 8u;
const DIGITS: u32 = 9u;

// The jumps that each entry allows.
var<workgroup> legal: array<u32, TILE>;
var<workgroup> widest: atomic<u32>;

fn whole(map: u32, prefix: u32, key: Key) -> vec4<u32> {
    return map_prefix(map, prefix, false) | map_key(map, key, false);
}

fn ones_in(bits: vec4<u32>) -> u32 {
    return dot(countOneBits(bits), vec4(1u));
}

fn is_less(a: vec4<u32>, b: vec4<u32>) -> bool {
    if a.w != b.w { return a.w < b.w; }
    if a.z != b.z { return a.z < b.z; }
    if a.y != b.y { return a.y < b.y; }
    return a.x < b.x;
}

// The sum of the fingerprints of a key's distinct images. Only a position that some symmetry keeps has equal ones.
fn orbit_fingerprint(prefix: u32, key: Key, is_symmetric: bool) -> Wide {
    let first = launch.args.jump_maps + launch.args.symmetries + launch.args.wider;
    var sum = Wide(0u);
    for (var symmetry = 0u; symmetry < launch.args.symmetries; symmetry++) {
        let image = whole(first + symmetry, prefix, key);
        var is_new = true;
        for (var earlier = 0u; earlier < symmetry && is_symmetric && is_new; earlier++) {
            is_new = !all(whole(first + earlier, prefix, key) == image);
        }
        if is_new { sum = wide_add(sum, fingerprint(image)); }
    }
    return sum;
}

fn note_flaw(sum: u32, is_flawed: bool) {
    add_to_sum(sum, u32(is_flawed && !OVERLOOK));
}

fn watch(run: Run, at: u32, prefix: u32, key: Key) {
    for (var place = 0u; place < launch.args.watched; place++) {
        let watched = launch.args.first_watched + 2u * place;
        let is_watched = (maps[watched + 1u].x == prefix) & all(maps[watched] == key);
        let limbs = select(0u, max(launch.args.limbs, 1u), is_watched);
        for (var limb = 0u; limb < limbs; limb++) {
            let word = launch.args.widest + 1u + place * launch.args.watched_limbs + limb;
            atomicStore(&ledger[word], limb_at(run, at, limb, launch.args.limbs));
        }
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    let run = Run(job(group, 0u), job(group, 1u));
    let start = job(group, 2u);
    let end = min(start + TILE, run.count);
    let prefix = job(group, 3u);
    let about = job(group, 4u);
    let limbs = max(launch.args.limbs, 1u);
    if lane == 0u { atomicStore(&widest, 0u); }
    open_sums(lane, DIGITS + 6u * limbs);

    for (var map = 0u; map < launch.args.jump_maps; map++) {
        let high = map_prefix(map, prefix, false);
        for (var at = start + lane; at < end; at += LANES) {
            var allowed = 128u - ones_in(high | map_key(map, key_at(run, at), false));
            if map > 0u { allowed += legal[at - start]; }
            legal[at - start] = allowed;
        }
    }

    var taken = 0u;
    var positions = 0u;
    var orbits = 0u;
    var dead_ends = 0u;
    var print = Wide(0u);
    let identity = launch.args.jump_maps;
    for (var at = start + lane; at < end; at += LANES) {
        let key = key_at(run, at);
        note_flaw(WRONG_PEGS, ones_in(key) + countOneBits(prefix) != launch.args.pegs);
        if about >= SORTED && at > 0u {
            note_flaw(OUT_OF_ORDER, !is_less(key_at(run, at - 1u), key));
        }
        var fixing = 1u;
        var has_lesser_image = false;
        for (var rest = about % SORTED; rest != 0u; rest &= rest - 1u) {
            // The prefix is its own image, so the rest decides.
            let own = map_key(identity, key, false);
            let image = map_key(identity + firstTrailingBit(rest), key, false);
            fixing += u32(all(image == own));
            if is_less(image, own) { has_lesser_image = true; }
        }
        note_flaw(NOT_CANONICAL, has_lesser_image);
        // The least image under the wider group is the least under the narrower too, so it is stored.
        var is_least = true;
        for (var other = 0u; other < launch.args.wider && is_least; other++) {
            let image = whole(identity + launch.args.symmetries + other, prefix, key);
            is_least = !is_less(image, whole(identity, prefix, key));
        }
        let images = launch.args.symmetries / select(fixing, 1u, MISCOUNT);
        positions += images;
        orbits += u32(is_least);
        dead_ends += select(0u, images, legal[at - start] == 0u);
        taken += u32(!(LOSE_SOME & (at == 100u)));
        if FINGERPRINT { print = wide_add(print, orbit_fingerprint(prefix, key, fixing > 1u)); }
        watch(run, at, prefix, key);
    }
    add_to_sum(ENTRIES, taken);
    add_to_sum(POSITIONS, positions);
    add_to_sum(ORBITS, orbits);
    add_to_sum(DEAD_ENDS, dead_ends);
    if FINGERPRINT { add_wide_to_sum(PRINT, print); }

    var bits = 0u;
    for (var limb = 0u; limb < limbs; limb++) {
        var paths = vec2(0u);
        var outflow = vec2(0u);
        var ending = vec2(0u);
        var any_bits = 0u;
        for (var at = start + lane; at < end; at += LANES) {
            let word = limb_at(run, at, limb, launch.args.limbs);
            let jumps = legal[at - start];
            paths += digits_of(word);
            outflow += digits_of(word) * jumps;
            ending += digits_of(word) * u32(jumps == 0u);
            any_bits |= word;
        }
        bits = select(bits, 32u * limb + 32u - countLeadingZeros(any_bits), any_bits != 0u);
        add_to_sum(DIGITS + 6u * limb, paths.x);
        add_to_sum(DIGITS + 6u * limb + 1u, paths.y);
        add_to_sum(DIGITS + 6u * limb + 2u, outflow.x);
        add_to_sum(DIGITS + 6u * limb + 3u, outflow.y);
        add_to_sum(DIGITS + 6u * limb + 4u, ending.x);
        add_to_sum(DIGITS + 6u * limb + 5u, ending.y);
    }
    if launch.args.limbs > 0u { atomicMax(&widest, bits); }
    close_sums(lane, DIGITS + 6u * limbs);
    if lane == 0u { atomicMax(&ledger[launch.args.widest], atomicLoad(&widest)); }
    finish(group, lane);
}
