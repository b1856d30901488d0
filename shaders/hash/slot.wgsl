// Reads the kernel's `table` once it is filled.

// The key in the slot that begins at that word.
fn key_in(at: u32) -> Key {
    var key = Key(table[at], 0u, 0u, 0u);
    if KEY_WORDS > 1u { key.y = table[at + 1u]; }
    if KEY_WORDS > 2u { key.z = table[at + 2u]; }
    if KEY_WORDS > 3u { key.w = table[at + 3u]; }
    return key & Key(~TAG);
}

