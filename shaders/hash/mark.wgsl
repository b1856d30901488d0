// Marks the slots whose keys are also in the level that the new one is kept within.
//
// A job is a region, (its first tile), a run, and (the first entry to take).

struct Args {
    limbs: u32,
}

@group(0) @binding(4) var<storage, read> entries: array<u32>;
@group(0) @binding(5) var<storage, read> table: array<u32>;
// A bit for each slot of each tile.
@group(0) @binding(6) var<storage, read_write> marks: array<atomic<u32>>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    let region = region_of(group);
    let first = job(group, 4u) * (TILE / 32u);
    let run = Run(job(group, 5u), job(group, 6u));
    let end = min(job(group, 7u) + TILE, run.count);
    for (var at = job(group, 7u) + lane; at < end; at += LANES) {
        let slot = find(region, key_at(run, at));
        if slot != NO_SLOT && !(LOSE_SOME && at % 3u == 1u) {
            atomicOr(&marks[first + slot / 32u], 1u << (slot % 32u));
        }
    }
    finish(group, lane);
}
