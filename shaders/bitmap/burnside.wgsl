// Counts the positions of a segment that a symmetry keeps: each is the union of one from two lists.
//
// A job is (first of one list in `unions`), (its length), (first of the other), (its length), (the weight of each).

struct Args {
    space: Space,
    segment: Segment,
    // The two words of `ledger` for the sum.
    sum: u32,
}

@group(0) @binding(5) var<storage, read> unions: array<vec2<u32>>;
@group(0) @binding(6) var<storage, read_write> ledger: array<atomic<u32>>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    let firsts = vec2(job(group, 0u), job(group, 2u));
    let lengths = vec2(job(group, 1u), job(group, 3u));
    var kept = 0u;
    for (var at = first_element(group, lane); at < lengths.x * lengths.y; at += element_step()) {
        kept += u32(has(unions[firsts.x + at / lengths.y] | unions[firsts.y + at % lengths.y]));
    }
    // The injected fault is a factor of 25, so the wrong sum still divides by the order of any group.
    ledger_add(launch.args.sum, Wide(kept * job(group, 4u) * select(1u, 25u, MISCOUNT), 0u));
    finish(group, lane);
}
