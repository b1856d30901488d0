// Functions of a whole position, tabulated by each four bits of its key and then of its prefix. The expansion uses
// none of them. The twin of src/enumerate/hash/gpu/maps.rs.

const PREFIX_NIBBLES: u32 = 6u;

// The entries are added up if `summed`, and otherwise ORed.
fn map_key(map: u32, key: Key, summed: bool) -> vec4<u32> {
    let first = 16u * map * (launch.args.nibbles + PREFIX_NIBBLES);
    var value = vec4(0u);
    for (var nibble = 0u; nibble < launch.args.nibbles; nibble++) {
        let part = maps[first + 16u * nibble + ((word_of(key, nibble / 8u) >> (nibble % 8u * 4u)) & 15u)];
        if summed { value += part; } else { value |= part; }
    }
    return value;
}

fn map_prefix(map: u32, prefix: u32, summed: bool) -> vec4<u32> {
    let first = 16u * (map * (launch.args.nibbles + PREFIX_NIBBLES) + launch.args.nibbles);
    var value = vec4(0u);
    for (var nibble = 0u; nibble < PREFIX_NIBBLES; nibble++) {
        let part = maps[first + 16u * nibble + ((prefix >> (4u * nibble)) & 15u)];
        if summed { value += part; } else { value |= part; }
    }
    return value;
}

