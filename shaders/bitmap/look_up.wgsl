// Notes which of a list of positions are in a segment. There is one job.

struct Args {
    space: Space,
    segment: Segment,
    positions: u32,
    // The word of `ledger` for the first position.
    found: u32,
}

@group(0) @binding(5) var<storage, read> positions: array<vec2<u32>>;
@group(0) @binding(6) var<storage, read_write> ledger: array<u32>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    for (var at = first_element(group, lane); at < launch.args.positions; at += element_step()) {
        if has(positions[at]) || OVERLOOK {
            ledger[launch.args.found + at] = 1u;
        }
    }
    finish(group, lane);
}
