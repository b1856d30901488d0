// Reads the runs in the kernel's `entries`.

struct Run {
    first: u32,
    count: u32,
}

fn key_at(run: Run, index: u32) -> Key {
    let at = run.first + index;
    var key = Key(entries[at], 0u, 0u, 0u);
    if KEY_WORDS > 1u { key.y = entries[at + run.count]; }
    if KEY_WORDS > 2u { key.z = entries[at + 2u * run.count]; }
    if KEY_WORDS > 3u { key.w = entries[at + 3u * run.count]; }
    return key;
}

// A limb of an entry's count, of which the run stores `limbs`. With none, every count is 1.
fn limb_at(run: Run, index: u32, limb: u32, limbs: u32) -> u32 {
    if limb >= limbs {
        return u32(limb == 0u);
    }
    return entries[run.first + (KEY_WORDS + limb) * run.count + index];
}

