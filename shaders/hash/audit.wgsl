// Nothing is conserved across a filter, so the host decides some slots again. Each invocation reports the key in
// the first of its slots that is taken, whether that stays, and whether a plain scan finds it in part of a run.
//
// A job is (a tile's first word in `table`), (its slots), (its number), (its first word in `ledger`), a run, and
// (the first entry to scan).

struct Args {
    limbs: u32,
}

@group(0) @binding(3) var<storage, read> entries: array<u32>;
@group(0) @binding(4) var<storage, read> table: array<u32>;
@group(0) @binding(5) var<storage, read> marks: array<u32>;
// For each invocation, four words of key and then these flags.
@group(0) @binding(6) var<storage, read_write> ledger: array<atomic<u32>>;

const TAKEN: u32 = 1u;
const STAYS: u32 = 2u;
const FOUND: u32 = 4u;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    let first = job(group, 0u);
    let slots = job(group, 1u);
    let stride = KEY_WORDS + launch.args.limbs;
    var slot = lane;
    while slot < slots && table[first + slot * stride] == 0u {
        slot += LANES;
    }
    if slot < slots {
        let key = key_in(first + slot * stride);
        let run = Run(job(group, 4u), job(group, 5u));
        let end = min(job(group, 6u) + TILE, run.count);
        let mark = (marks[job(group, 2u) * (TILE / 32u) + slot / 32u] >> (slot % 32u)) & 1u;
        var flags = TAKEN | (STAYS * mark);
        for (var at = job(group, 6u); at < end; at++) {
            flags |= FOUND * u32(all(key_at(run, at) == key) | OVERLOOK);
        }
        let report = job(group, 3u) + 5u * lane;
        for (var word = 0u; word < KEY_WORDS; word++) {
            atomicStore(&ledger[report + word], word_of(key, word));
        }
        atomicOr(&ledger[report + 4u], select(flags, 0u, LOSE_SOME));
    }
    finish(group, lane);
}
