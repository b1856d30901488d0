// A position's share of its level's fingerprint. The twin of src/enumerate/walk/fingerprint.rs.

fn wide_times(a: Wide, b: Wide) -> Wide {
    let halves = vec2(a.x & 0xffffu, a.x >> 16u);
    let low = halves * (b.x & 0xffffu);
    let high = halves * (b.x >> 16u);
    let middle = (low.x >> 16u) + (low.y & 0xffffu) + (high.x & 0xffffu);
    let carry = high.y + (low.y >> 16u) + (high.x >> 16u) + (middle >> 16u);
    return Wide(a.x * b.x, carry + a.x * b.y + a.y * b.x);
}

fn fold_down(z: Wide, bits: u32) -> Wide {
    return z ^ Wide((z.x >> bits) | (z.y << (32u - bits)), z.y >> bits);
}

fn splitmix(state: Wide) -> Wide {
    var z = wide_add(state, Wide(0x7f4a7c15u, 0x9e3779b9u));
    z = wide_times(fold_down(z, 30u), Wide(0x1ce4e5b9u, 0xbf58476du));
    z = wide_times(fold_down(z, 27u), Wide(0x133111ebu, 0x94d049bbu));
    return fold_down(z, 31u);
}

fn fingerprint(position: vec4<u32>) -> Wide {
    return splitmix(position.xy ^ splitmix(position.zw));
}

