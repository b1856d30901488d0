// Marks the slots whose positions are in a segment of the bitmap method's. The jobs are those of sift.wgsl.

struct Args {
    space: Space,
    segment: Segment,
    limbs: u32,
    nibbles: u32,
}

// One map, to the packed position.
@group(0) @binding(5) var<storage, read> maps: array<vec4<u32>>;
@group(0) @binding(6) var<storage, read> table: array<u32>;
@group(0) @binding(7) var<storage, read_write> marks: array<atomic<u32>>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    let first = job(group, 0u);
    let slots = job(group, 1u);
    let high = map_prefix(0u, job(group, 3u), false).xy;
    // Many slots are empty, so the others are listed first; then neighbouring invocations search in step.
    var taken = 0u;
    for (var slot = lane; slot < slots; slot += LANES) {
        taken |= u32(table[first + slot * (KEY_WORDS + launch.args.limbs)] != 0u) << (slot / LANES);
    }
    for (; taken != 0u; taken &= taken - 1u) {
        let slot = lane + LANES * firstTrailingBit(taken);
        let key = key_in(first + slot * (KEY_WORDS + launch.args.limbs));
        if has(high | map_key(0u, key, false).xy) || OVERLOOK {
            atomicOr(&marks[(launch.first_job + group.y) * (TILE / 32u) + slot / 32u], 1u << (slot % 32u));
        }
    }
    finish(group, lane);
}
