// Counts the set bits of each block of a segment. A job is a block, known by its number alone.

struct Args {
    space: Space,
    pegs: u32,
    // The word of `ledger` for the first block.
    counts: u32,
}

@group(0) @binding(4) var<storage, read> segment: array<Cell>;
@group(0) @binding(5) var<storage, read_write> ledger: array<atomic<u32>>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    let block = launch.first_job + group.y;
    let entry = segment[block];
    let group_of_rows = row_group(launch.args.pegs, middle_of(entry.x), entry.x >> 16u);
    let cells = group_size(0u, group_of_rows) * width_of(1u, entry.x >> 16u);
    var bits = vec2(0u);
    for (var at = first_element(group, lane); at < cells; at += element_step()) {
        bits += countOneBits(segment[entry.y + at] & Cell(select(~0u, 0x55555555u, MISCOUNT), ~0u));
    }
    if bits.x + bits.y != 0u {
        atomicAdd(&ledger[launch.args.counts + block], bits.x + bits.y);
    }
    finish(group, lane);
}
