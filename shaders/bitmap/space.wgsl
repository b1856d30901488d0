// The tables of the cut, which are uploaded once a run. The twin of src/enumerate/bitmap/card/tables.rs.
//
// A block is laid out as on the host, in cells of 64 bits. Its key is its column group, then 16 bits of its
// middle's rank: the middle's place when they are listed group by group. A segment is a buffer of blocks that
// begins with its index: each block's key and first cell, in order of key.
alias Cell = vec2<u32>;

// Added to a job's destination, it makes the kernel OR into what is there.
const MERGE: u32 = 0x80000000u;

struct Space {
    // The groups of a side, each being its pegs and then `class_bits` of class.
    groups: u32,
    class_bits: u32,
    start_class: u32,
    // The patterns of the middle.
    middles: u32,
    symmetries: u32,
    // A bit for each symmetry that exchanges the sides.
    swaps: u32,
    // The rest are places in `tables`. Four words for each symmetry, side and group: see `reorder`.
    reorders: u32,
    // For each side and group, where its patterns are listed by ordinal.
    members: u32,
    // For each pattern of each side, its ordinal, and from bit 16 its group.
    places: vec2<u32>,
    // Three lists: the group of each middle, the rank of each middle, and the middle of each rank.
    middle_groups: u32,
    // The image of each pattern of the middle under each symmetry.
    middle_images: u32,
}

@group(0) @binding(3) var<storage, read> tables: array<u32>;

// What a symmetry does to a group. The first two lead to lists of 16-bit ordinals, two to a word.
const ORDINALS_TO: u32 = 0u;
const ORDINALS_FROM: u32 = 1u;
const SIZE: u32 = 2u;
const IMAGE_GROUP: u32 = 3u;

fn reorder(number: u32, field: u32) -> u32 {
    return tables[launch.args.space.reorders + 4u * number + field];
}

fn reorder_number(symmetry: u32, side: u32, group: u32) -> u32 {
    return (2u * symmetry + side) * launch.args.space.groups + group;
}

fn group_size(side: u32, group: u32) -> u32 {
    return reorder(reorder_number(0u, side, group), SIZE);
}

// The cells in a row that has the group as its columns.
fn width_of(side: u32, group: u32) -> u32 {
    return (group_size(side, group) + 63u) / 64u;
}

fn members_of(side: u32, group: u32) -> u32 {
    return tables[launch.args.space.members + side * launch.args.space.groups + group];
}

fn key_of(column_group: u32, middle: u32) -> u32 {
    return (column_group << 16u) | tables[launch.args.space.middle_groups + launch.args.space.middles + middle];
}

fn middle_of(key: u32) -> u32 {
    return tables[launch.args.space.middle_groups + 2u * launch.args.space.middles + (key & 0xffffu)];
}

// The one group that completes a middle and the other side's group to so many pegs and the start's class.
fn row_group(pegs: u32, middle: u32, column_group: u32) -> u32 {
    let bits = launch.args.space.class_bits;
    let known = tables[launch.args.space.middle_groups + middle];
    let row_class = (launch.args.space.start_class ^ known ^ column_group) & ((1u << bits) - 1u);
    return ((pegs - (known >> bits) - (column_group >> bits)) << bits) | row_class;
}

// The image of a block's two groups and its middle.
fn image_shape(symmetry: u32, shape: vec3<u32>) -> vec3<u32> {
    let groups = by_image_side(
        symmetry,
        reorder(reorder_number(symmetry, 0u, shape.x), IMAGE_GROUP),
        reorder(reorder_number(symmetry, 1u, shape.y), IMAGE_GROUP),
    );
    return vec3(groups, tables[launch.args.space.middle_images + symmetry * launch.args.space.middles + shape.z]);
}

// Puts a number for each side in the order of the sides that a symmetry takes them to.
fn by_image_side(symmetry: u32, first: u32, second: u32) -> vec2<u32> {
    let swaps = ((launch.args.space.swaps >> symmetry) & 1u) != 0u;
    return vec2(select(first, second, swaps), select(second, first, swaps));
}

