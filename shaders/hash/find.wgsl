// Looks a key up in a filled region. Gives its slot, or NO_SLOT.
fn find(region: Region, key: Key) -> u32 {
    var slot = hash_of(key) % region.slots;
    var probes = PROBES;
    if region.ordinals != 0u {
        slot = ordinal_of(region, key);
        probes = 1u;
    }
    for (var probe = 1u; probe <= probes && table[slot_word(region, slot)] != 0u; probe++) {
        if all(key_in(slot_word(region, slot)) == key) {
            return slot;
        }
        slot = next_slot(region, slot, probe);
    }
    return NO_SLOT;
}

