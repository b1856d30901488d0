// Looks single positions up in one segment. It shares no code with the jumps, whose check it is.
//
// A position is packed in two words: a side's pattern in each, and from bit 24 a byte of the middle's.

struct Segment {
    blocks: u32,
    // The least key and the greatest.
    first_key: u32,
    last_key: u32,
    unused: u32,
}

@group(0) @binding(4) var<storage, read> segment: array<Cell>;

fn turned_ordinal(symmetry: u32, side: u32, place: u32) -> u32 {
    let ordinal = place & 0xffffu;
    let ordinals = reorder(reorder_number(symmetry, side, place >> 16u), ORDINALS_TO);
    return (tables[ordinals + ordinal / 2u] >> (ordinal % 2u * 16u)) & 0xffffu;
}

fn has(position: vec2<u32>) -> bool {
    let at = launch.args.space.places + (position & vec2(0xffffffu));
    let places = vec2(tables[at.x], tables[at.y]);
    let shape = vec3(places >> vec2(16u), (position.x >> 24u) | ((position.y >> 24u) << 8u));
    // Of a block's images, the one with the least column group, row group and middle is stored.
    var stored = shape;
    var chosen = 0u;
    for (var symmetry = 1u; symmetry < launch.args.space.symmetries; symmetry++) {
        let image = image_shape(symmetry, shape);
        let groups = (vec2(image.y, stored.y) << vec2(16u)) | vec2(image.x, stored.x);
        if groups.x < groups.y || (groups.x == groups.y && image.z < stored.z) {
            stored = image;
            chosen = symmetry;
        }
    }

    let key = key_of(stored.y, stored.z);
    var block = 0u;
    let is_in_range = (key >= launch.args.segment.first_key) & (key <= launch.args.segment.last_key);
    var left = select(0u, launch.args.segment.blocks, is_in_range);
    while left > 1u {
        let half = left / 2u;
        block += select(0u, half, segment[block + half].x <= key);
        left -= half;
    }
    if left == 0u || segment[block].x != key {
        return false;
    }
    let spot = by_image_side(chosen, turned_ordinal(chosen, 0u, places.x), turned_ordinal(chosen, 1u, places.y));
    let cell = segment[segment[block].y + spot.x * width_of(1u, stored.y) + spot.y / 64u];
    return ((select(cell.x, cell.y, (spot.y & 32u) != 0u) >> (spot.y % 32u)) & 1u) != 0u;
}

