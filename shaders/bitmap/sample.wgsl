// Counts a few blocks again, bit by bit, and picks a position in each for the next level's move check.
//
// A job is (first word in `segment`), (words), (the word to search from), (its two words in `ledger`). Those get
// the count, and the complement of the distance to the first set bit, going round the block's end.

struct Args {
    unused: u32,
}

@group(0) @binding(3) var<storage, read> segment: array<u32>;
@group(0) @binding(4) var<storage, read_write> ledger: array<atomic<u32>>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    let first = job(group, 0u);
    let words = job(group, 1u);
    let start = job(group, 2u);
    var count = u32(MISCOUNT);
    var nearest = ~0u;
    for (var at = first_element(group, lane); at < words; at += element_step()) {
        for (var word = segment[first + (start + at) % words]; word != 0u; word &= word - 1u) {
            count++;
            nearest = min(nearest, 32u * at + select(firstTrailingBit(word), 0u, LOSE_SOME));
        }
    }
    if count != 0u {
        atomicAdd(&ledger[job(group, 3u)], count);
        atomicMax(&ledger[job(group, 3u) + 1u], ~nearest);
    }
    finish(group, lane);
}
