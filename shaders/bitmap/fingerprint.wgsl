// Sums the fingerprints of a segment's positions, and of those in the blocks that its own stand for.
// A job is a block, known by its number alone. An invocation takes 32 bits at a time.

struct Args {
    space: Space,
    pegs: u32,
}

@group(0) @binding(4) var<storage, read> segment: array<u32>;
// For each symmetry, each byte of a packed position and each value of it, the image in reading order.
@group(0) @binding(5) var<storage, read> images: array<vec2<u32>>;
@group(0) @binding(6) var<storage, read_write> ledger: array<atomic<u32>>;

// The image of a side's pattern, from the table of its first byte on.
fn side_image(first: u32, pattern: u32) -> vec2<u32> {
    return images[first + pattern % 256u] | images[first + 256u + pattern / 256u % 256u]
        | images[first + 512u + pattern / 65536u];
}

// A bit for the first symmetry that gives each of a block's images.
fn distinct_images(shape: vec3<u32>) -> u32 {
    var distinct = 0u;
    for (var symmetry = 0u; symmetry < launch.args.space.symmetries; symmetry++) {
        let image = image_shape(symmetry, shape);
        var seen = false;
        for (var earlier = distinct; earlier != 0u; earlier &= earlier - 1u) {
            if all(image_shape(firstTrailingBit(earlier), shape) == image) { seen = true; }
        }
        distinct |= u32(!seen) << symmetry;
    }
    return distinct;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    open_sums(lane, 1u);
    let entry = 2u * (launch.first_job + group.y);
    let middle = middle_of(segment[entry]);
    let column_group = segment[entry] >> 16u;
    let first = 2u * segment[entry + 1u];
    let group_of_rows = row_group(launch.args.pegs, middle, column_group);
    let width = 2u * width_of(1u, column_group);
    let words = group_size(0u, group_of_rows) * width;
    let members = vec2(members_of(0u, group_of_rows), members_of(1u, column_group));
    let distinct = distinct_images(vec3(group_of_rows, column_group, middle));
    var sum = Wide(u32(MISCOUNT), 0u);
    for (var at = first_element(group, lane); at < words; at += element_step()) {
        let word = segment[first + at];
        for (var rest = select(distinct, 0u, word == 0u); rest != 0u; rest &= rest - 1u) {
            let table = 2048u * firstTrailingBit(rest);
            let row = side_image(table, tables[members.x + at / width]) | images[table + 768u + middle % 256u]
                | images[table + 1792u + middle / 256u];
            for (var bits = word; bits != 0u; bits &= bits - 1u) {
                let column = tables[members.y + at % width * 32u + firstTrailingBit(bits)];
                sum = wide_add(sum, fingerprint(vec4(row | side_image(table + 1024u, column), 0u, 0u)));
            }
        }
    }
    add_wide_to_sum(0u, sum);
    close_sums(lane, 1u);
    finish(group, lane);
}
