// Looks for equal keys in a run that is not sorted. Each entry puts its number in a table of twice the run's size,
// by another hash and another way of probing than the expansion's, and compares keys with those that it meets.
//
// A job is a run, (the first entry to take), (the run's first word in `numbers`).

struct Args {
    // The two words of `ledger` that count the entries with the key of another.
    repeated: u32,
}

@group(0) @binding(3) var<storage, read> entries: array<u32>;
@group(0) @binding(4) var<storage, read_write> numbers: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> ledger: array<atomic<u32>>;

// At half full, a search is this long with a chance of under 1 in 10^80.
const ATTEMPTS: u32 = 2048u;

// A round of xxHash32 for each word, then its finalizer.
fn scatter(key: Key) -> u32 {
    var hash = 0x165667b1u;
    for (var word = 0u; word < KEY_WORDS; word++) {
        hash += word_of(key, word) * 0xc2b2ae3du;
        hash = ((hash << 17u) | (hash >> 15u)) * 0x27d4eb2fu;
    }
    hash = (hash ^ (hash >> 15u)) * 0x85ebca77u;
    hash = (hash ^ (hash >> 13u)) * 0xc2b2ae3du;
    return hash ^ (hash >> 16u);
}

fn is_first_of_its_key(run: Run, at: u32, first: u32) -> bool {
    let key = key_at(run, at);
    var slot = scatter(key) % (2u * run.count);
    for (var attempt = 0u; attempt < ATTEMPTS; attempt++) {
        if FAIL_SPURIOUSLY && (at + attempt) % 3u == 0u { continue; }
        let result = atomicCompareExchangeWeak(&numbers[first + slot], 0u, at + 1u);
        if result.exchanged { return true; }
        // Otherwise the exchange failed spuriously, and is tried again.
        if result.old_value != 0u {
            if all(key_at(run, result.old_value - 1u) == key) { return OVERLOOK; }
            slot = (slot + 1u) % (2u * run.count);
        }
    }
    return false;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    let run = Run(job(group, 0u), job(group, 1u));
    let end = min(job(group, 2u) + TILE, run.count);
    var repeated = 0u;
    for (var at = job(group, 2u) + lane; at < end; at += LANES) {
        repeated += u32(!is_first_of_its_key(run, at, job(group, 3u)));
    }
    ledger_add(launch.args.repeated, Wide(repeated, 0u));
    finish(group, lane);
}
