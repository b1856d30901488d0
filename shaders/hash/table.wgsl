// A lock-free hash table that needs only 32-bit atomics. No invocation ever waits for another.

// Mesa 22 silently ends an invocation's loops after 65,535 rounds in all. This keeps 128 inserts well below that.
const ATTEMPTS: u32 = 256u;

// Finds or claims the key's slot in a region, or gives NO_SLOT if that is full. A slot is claimed word by word;
// whoever meets another key's word moves on.
fn claim(region: Region, key: Key, hash: u32) -> u32 {
    var slot = hash % region.slots;
    var probe = 0u;
    var word = 0u;
    for (var attempt = 0u; attempt < ATTEMPTS && probe < PROBES && word < KEY_WORDS; attempt++) {
        let wanted = word_of(key, word) | TAG;
        var seen = 0u;
        var wrote = false;
        if !(FAIL_SPURIOUSLY && (stir(hash + attempt) & 1u) == 0u) {
            let result = atomicCompareExchangeWeak(&table[slot_word(region, slot) + word], 0u, wanted);
            seen = result.old_value;
            wrote = result.exchanged;
        }
        if wrote || seen == wanted {
            word++;
        } else if seen != 0u {
            word = 0u;
            probe++;
            slot = next_slot(region, slot, probe);
        }
        // Otherwise the exchange failed spuriously. Moving on would store the key twice, so try again.
    }
    return select(NO_SLOT, slot, word == KEY_WORDS);
}

// Adds a term and a carry to one limb of a count, and returns the carry out.
fn add_limb(at: u32, term: u32, carry: u32) -> u32 {
    let sum = term + carry;
    if sum == 0u {
        return carry;
    }
    return u32(atomicAdd(&table[at], sum) > ~sum);
}

