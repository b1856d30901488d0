// Packs the slots that stay into runs, in order. So a region that was placed by ordinal comes out sorted.
//
// A job is a tile: (first word in `table`), (its number), (its first entry's word in `entries`), (its run's entries).

struct Args {
    // The limbs of a count in the table, and in `entries`.
    limbs: u32,
    kept_limbs: u32,
}

@group(0) @binding(3) var<storage, read> table: array<u32>;
@group(0) @binding(4) var<storage, read> marks: array<u32>;
@group(0) @binding(5) var<storage, read_write> entries: array<u32>;

// Each invocation lists this many slots.
override SHARE: u32 = TILE / LANES;

var<workgroup> shares: array<u32, 64>;
var<workgroup> eighths: array<u32, 8>;
var<workgroup> listed: array<u32, TILE>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    var staying = extractBits(marks[job(group, 1u) * (TILE / 32u) + lane * SHARE / 32u], lane * SHARE % 32u, SHARE);
    shares[lane] = countOneBits(staying);
    workgroupBarrier();
    // A prefix scan: within each eight invocations, then across the eights.
    var place = 0u;
    for (var other = lane / 8u * 8u; other < lane; other++) {
        place += shares[other];
    }
    if lane % 8u == 7u { eighths[lane / 8u] = place + countOneBits(staying); }
    workgroupBarrier();
    var count = 0u;
    for (var eighth = 0u; eighth < 8u; eighth++) {
        place += select(0u, count, eighth == lane / 8u);
        count += eighths[eighth];
    }
    for (; staying != 0u; staying &= staying - 1u) {
        listed[place] = lane * SHARE + firstTrailingBit(staying);
        place++;
    }
    workgroupBarrier();

    let first = job(group, 0u);
    let destination = job(group, 2u);
    let plane = job(group, 3u);
    for (var at = lane; at < count; at += LANES) {
        let slot = first + listed[select(at, at & ~1u, STORE_TWICE)] * (KEY_WORDS + launch.args.limbs);
        for (var word = 0u; word < KEY_WORDS + launch.args.kept_limbs; word++) {
            let spoilt = u32(MISCOUNT & (word == KEY_WORDS));
            let untagged = table[slot + word] & ~select(0u, TAG, word < KEY_WORDS);
            entries[destination + word * plane + at] = untagged + spoilt;
        }
    }
    finish(group, lane);
}
