// Copies blocks as they lie, or masks blocks with others.
//
// A job is (first cell in `source`), (first cell in `blocks`), (cells).

override MASK: bool = false;

struct Args {
    unused: u32,
}

@group(0) @binding(3) var<storage, read> source: array<vec2<u32>>;
@group(0) @binding(4) var<storage, read_write> blocks: array<vec2<u32>>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    let origin = job(group, 0u);
    let destination = job(group, 1u);
    let cells = job(group, 2u);
    for (var at = first_element(group, lane); at < cells; at += element_step()) {
        var cell = source[origin + at];
        if LOSE_SOME && at % 2u == 1u { cell = vec2(0u); }
        if OVERLOOK { cell = vec2(~0u); }
        if MASK { cell &= blocks[destination + at]; }
        blocks[destination + at] = cell;
    }
    finish(group, lane);
}
