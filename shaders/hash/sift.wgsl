// Sums what a tile of a table has received, and decides which of its slots stay.
//
// A job is a tile: (first word in `table`), (slots), (its region's word of `ledger`), (the prefix).
// The sums are, for each limb, two digits of all that was received and two of what stays.

struct Args {
    limbs: u32,
    // 1 if only the marked slots stay.
    is_masked: u32,
    nibbles: u32,
    // The maps that weigh a position by four pagodas each, less their floors.
    first_pagoda_map: u32,
    pagoda_maps: u32,
    // The word of `ledger` for the limbs of the largest count that stays. One for each tile follows: the slots
    // that are taken << 16 | those that stay.
    widest: u32,
}

@group(0) @binding(3) var<storage, read> maps: array<vec4<u32>>;
@group(0) @binding(4) var<storage, read> table: array<u32>;
// A bit for each slot of each tile. Afterwards it is set for those that stay.
@group(0) @binding(5) var<storage, read_write> marks: array<u32>;
@group(0) @binding(6) var<storage, read_write> ledger: array<atomic<u32>>;

var<workgroup> staying: array<atomic<u32>, TILE / 32u>;
var<workgroup> counts: atomic<u32>;
var<workgroup> widest: atomic<u32>;

// An invocation keeps a bit for each of its slots. This gives the slot of the lowest set bit.
fn first_slot(lane: u32, bits: u32) -> u32 {
    return lane + LANES * firstTrailingBit(bits);
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    let tile = launch.first_job + group.y;
    let first = job(group, 0u);
    let stride = KEY_WORDS + launch.args.limbs;
    if lane < TILE / 32u { atomicStore(&staying[lane], 0u); }
    if lane == 0u {
        atomicStore(&counts, 0u);
        atomicStore(&widest, 0u);
    }
    open_sums(lane, 4u * launch.args.limbs);

    // A full region is made again, so it counts for nothing.
    let slots = select(0u, job(group, 1u), atomicLoad(&ledger[job(group, 2u)]) == 0u);
    var taken = 0u;
    for (var slot = lane; slot < slots; slot += LANES) {
        taken |= u32(table[first + slot * stride] != 0u) << (slot / LANES);
    }
    var stays = taken;
    for (var rest = taken * launch.args.is_masked; rest != 0u; rest &= rest - 1u) {
        let slot = first_slot(lane, rest);
        stays ^= (~(marks[tile * (TILE / 32u) + slot / 32u] >> (slot % 32u)) & 1u) << (slot / LANES);
    }
    for (var map = launch.args.first_pagoda_map; map < launch.args.first_pagoda_map + launch.args.pagoda_maps; map++) {
        let high = map_prefix(map, job(group, 3u), true);
        for (var rest = stays; rest != 0u; rest &= rest - 1u) {
            let slot = first_slot(lane, rest);
            let slack = high + map_key(map, key_in(first + slot * stride), true);
            let is_any_negative = (slack.x | slack.y | slack.z | slack.w) >= 0x80000000u;
            stays ^= u32(is_any_negative & !OVERLOOK) << (slot / LANES);
        }
    }
    if LOSE_SOME && lane % 7u == 3u { stays &= stays - 1u; }

    var limbs = 0u;
    for (var limb = 0u; limb < launch.args.limbs; limb++) {
        var digits = vec4(u32(MISCOUNT), 0u, 0u, 0u);
        for (var rest = taken; rest != 0u; rest &= rest - 1u) {
            let word = table[first + first_slot(lane, rest) * stride + KEY_WORDS + limb];
            digits += vec4(digits_of(word), digits_of(word * ((stays >> firstTrailingBit(rest)) & 1u)));
        }
        limbs = select(limbs, limb + 1u, digits.z + digits.w != 0u);
        add_to_sum(4u * limb, digits.x);
        add_to_sum(4u * limb + 1u, digits.y);
        add_to_sum(4u * limb + 2u, digits.z);
        add_to_sum(4u * limb + 3u, digits.w);
    }
    for (var rest = stays; rest != 0u; rest &= rest - 1u) {
        let slot = first_slot(lane, rest);
        atomicOr(&staying[slot / 32u], 1u << (slot % 32u));
    }
    if taken != 0u {
        atomicAdd(&counts, (countOneBits(taken) << 16u) | countOneBits(stays));
        atomicMax(&widest, limbs);
    }

    close_sums(lane, 4u * launch.args.limbs);
    storageBarrier();
    if lane < TILE / 32u { marks[tile * (TILE / 32u) + lane] = atomicLoad(&staying[lane]); }
    if lane == 0u {
        atomicMax(&ledger[launch.args.widest], atomicLoad(&widest));
        atomicStore(&ledger[launch.args.widest + 1u + tile], atomicLoad(&counts));
    }
    finish(group, lane);
}
