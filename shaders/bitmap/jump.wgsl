// Makes the jumps that avoid a slab's column side. An invocation owns up to four cells of one new row. It finds
// the jumps that lead to that row, ORs their source rows in its registers, and writes once: no atomics, no clearing.
//
// A job is half a block: (its first cell, with MERGE if the other half is there already), (slab << 16 | middle).

struct Args {
    space: Space,
    // The pegs in each new position.
    pegs: u32,
    // The jumps are tabulated in sets of 32.
    sets: u32,
    // For each side, the place of its first set in `tables`.
    jumps: vec2<u32>,
}

// For each slab, (the side that is its rows << 16 | the other's group), then the first cell of each middle's view.
@group(0) @binding(4) var<storage, read> slabs: array<u32>;
@group(0) @binding(5) var<storage, read> views: array<Cell>;
@group(0) @binding(6) var<storage, read_write> blocks: array<Cell>;

const NO_VIEW: u32 = 0xffffffffu;
// A set has a bit for each jump that cannot have led to a pattern, by each 10 bits of the side and each 8 of the
// middle. Then come the holes of each jump, in the side and in the middle.
const BY_MIDDLE: u32 = 2048u;
const HOLES: u32 = 2560u;
const SET_WORDS: u32 = 2624u;

fn store(at: u32, cell: Cell, merge: bool) {
    var whole = cell;
    if merge { whole |= blocks[at]; }
    blocks[at] = whole;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    let destination = job(group, 0u);
    let name = job(group, 1u);
    let middle = name & 0xffffu;
    let slab = (name >> 16u) * (launch.args.space.middles + 1u);
    let side = slabs[slab] >> 16u;
    let column_group = slabs[slab] & 0xffffu;
    let group_of_rows = row_group(launch.args.pegs, middle, column_group);
    let members = members_of(side, group_of_rows);
    let places = select(launch.args.space.places.x, launch.args.space.places.y, side == 1u);
    let jumps = select(launch.args.jumps.x, launch.args.jumps.y, side == 1u);
    let width = width_of(side ^ 1u, column_group);
    // The invocations that share a row. They take its cells in turn.
    let sharing = (width + 3u) / 4u;
    let elements = group_size(side, group_of_rows) * sharing;

    for (var element = first_element(group, lane); element < elements; element += element_step()) {
        let row = element / sharing;
        let columns = element - row * sharing + sharing * vec4(0u, 1u, 2u, 3u);
        let owns = columns < vec4(width);
        let pattern = tables[members + row];
        var a = Cell();
        var b = Cell();
        var c = Cell();
        var d = Cell();
        for (var number = 0u; number < launch.args.sets; number++) {
            let at = jumps + number * SET_WORDS;
            var legal = ~(tables[at + pattern % 1024u] | tables[at + 1024u + pattern / 1024u]
                | tables[at + BY_MIDDLE + middle % 256u] | tables[at + BY_MIDDLE + 256u + middle / 256u]);
            if LOSE_SOME && row % 2u == 1u { legal = 0u; }
            for (; legal != 0u; legal &= legal - 1u) {
                let holes = at + HOLES + 2u * firstTrailingBit(legal);
                let view = slabs[slab + 1u + (middle ^ tables[holes + 1u])];
                let cells = view + (tables[places + (pattern ^ tables[holes])] & 0xffffu) * width + columns;
                if view != NO_VIEW {
                    a |= views[cells.x];
                    if owns.y { b |= views[cells.y]; }
                    if owns.z { c |= views[cells.z]; }
                    if owns.w { d |= views[cells.w]; }
                }
            }
        }
        let cells = (destination & ~MERGE) + row * width + columns;
        let merge = destination >= MERGE;
        store(cells.x, a, merge);
        if owns.y { store(cells.y, b, merge); }
        if owns.z { store(cells.z, c, merge); }
        if owns.w { store(cells.w, d, merge); }
    }
    finish(group, lane);
}
