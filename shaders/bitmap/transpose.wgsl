// Transposes a bit matrix: bit c of the source's row rows.from[i] becomes bit i of row columns.to[c].
// An invocation turns 64 rows of 32 bits in its registers, and owns the 32 cells that they become.
//
// A job is (first cell in `source`), (first cell in `blocks`, with MERGE to OR into what is there),
// (the number of the reorder `rows` << 16 | that of `columns`).

struct Args {
    space: Space,
}

@group(0) @binding(4) var<storage, read> source: array<u32>;
@group(0) @binding(5) var<storage, read_write> blocks: array<Cell>;

// Tiles are numbered down strips this wide, so that any 32 invocations read runs of 16 bytes and write runs of 64.
// A card's nearest cache serves the rest of what is read, but does not gather writes.
const STRIP: u32 = 4u;

// A column of words or cells in a matrix, and the list that orders its rows.
struct Column {
    first: u32,
    width: u32,
    ordinals: u32,
    rows: u32,
}

// The places of four rows, from the one at `index` in the list on.
fn places_of(column: Column, index: u32) -> vec4<u32> {
    let pairs = vec2(tables[column.ordinals + index / 2u], tables[column.ordinals + index / 2u + 1u]);
    return column.first + ((pairs.xxyy >> vec4(0u, 16u, 0u, 16u)) & vec4(0xffffu)) * column.width;
}

// Loads four rows. There is no branch, so that all the loads of a tile are under way together.
fn take(column: Column, index: u32) -> vec4<u32> {
    let at = places_of(column, min(index, (column.rows - 1u) & ~3u));
    let words = vec4(source[at.x], source[at.y], source[at.z], source[at.w]);
    return select(vec4(0u), words, index + vec4(0u, 1u, 2u, 3u) < vec4(column.rows));
}

fn put(column: Column, index: u32, low: vec4<u32>, high: vec4<u32>, merge: bool) {
    if index < column.rows {
        let at = places_of(column, index);
        var a = Cell(low.x, high.x);
        var b = Cell(select(low.y, 0u, LOSE_SOME), high.y);
        var c = Cell(low.z, high.z);
        var d = Cell(low.w, high.w);
        if merge {
            a |= blocks[at.x];
            b |= blocks[at.y];
            c |= blocks[at.z];
            d |= blocks[at.w];
        }
        blocks[at.x] = a;
        if index + 1u < column.rows { blocks[at.y] = b; }
        if index + 2u < column.rows { blocks[at.z] = c; }
        if index + 3u < column.rows { blocks[at.w] = d; }
    }
}

// Exchanges the off-diagonal squares of the given side between rows that lie so far apart.
fn exchange(upper: ptr<function, vec4<u32>>, lower: ptr<function, vec4<u32>>, side: u32, mask: u32) {
    let moved = ((*upper >> vec4(side)) ^ *lower) & vec4(mask);
    *upper ^= moved << vec4(side);
    *lower ^= moved;
}

// The last two exchanges, which stay within four rows.
fn exchange_within(rows: vec4<u32>) -> vec4<u32> {
    let twos = ((rows.xy >> vec2(2u)) ^ rows.zw) & vec2(0x33333333u);
    let half = rows ^ vec4(twos << vec2(2u), twos);
    let ones = ((half.xz >> vec2(1u)) ^ half.yw) & vec2(0x55555555u);
    return half ^ vec4(ones.x << 1u, ones.x, ones.y << 1u, ones.y);
}

// The transpose of 32 rows.
fn square(input: Column, row: u32) -> array<vec4<u32>, 8> {
    var a = take(input, row);
    var b = take(input, row + 4u);
    var c = take(input, row + 8u);
    var d = take(input, row + 12u);
    var e = take(input, row + 16u);
    var f = take(input, row + 20u);
    var g = take(input, row + 24u);
    var h = take(input, row + 28u);
    exchange(&a, &e, 16u, 0x0000ffffu);
    exchange(&b, &f, 16u, 0x0000ffffu);
    exchange(&c, &g, 16u, 0x0000ffffu);
    exchange(&d, &h, 16u, 0x0000ffffu);
    exchange(&a, &c, 8u, 0x00ff00ffu);
    exchange(&b, &d, 8u, 0x00ff00ffu);
    exchange(&e, &g, 8u, 0x00ff00ffu);
    exchange(&f, &h, 8u, 0x00ff00ffu);
    exchange(&a, &b, 4u, 0x0f0f0f0fu);
    exchange(&c, &d, 4u, 0x0f0f0f0fu);
    exchange(&e, &f, 4u, 0x0f0f0f0fu);
    exchange(&g, &h, 4u, 0x0f0f0f0fu);
    return array(
        exchange_within(a), exchange_within(b), exchange_within(c), exchange_within(d),
        exchange_within(e), exchange_within(f), exchange_within(g), exchange_within(h),
    );
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    let origin = job(group, 0u);
    let destination = job(group, 1u);
    let numbers = (vec2(job(group, 2u)) >> vec2(16u, 0u)) & vec2(0xffffu);
    let size = vec2(reorder(numbers.x, SIZE), reorder(numbers.y, SIZE));
    let ordinals = vec2(reorder(numbers.x, ORDINALS_FROM), reorder(numbers.y, ORDINALS_TO));
    // The tiles down and across. There are as many down as a row of the result has cells.
    let tiles = (size + vec2(63u, 31u)) / vec2(64u, 32u);
    for (var tile = first_element(group, lane); tile < tiles.x * tiles.y; tile += element_step()) {
        let left = tile / (STRIP * tiles.x) * STRIP;
        let in_strip = tile - left * tiles.x;
        let strip = min(STRIP, tiles.y - left);
        let down = in_strip / strip;
        let across = left + in_strip - down * strip;
        let input = Column(2u * origin + across, (size.y + 63u) / 64u * 2u, ordinals.x, size.x);
        let low = square(input, 64u * down);
        let high = square(input, 64u * down + 32u);
        let output = Column((destination & ~MERGE) + down, tiles.x, ordinals.y, size.y);
        let merge = destination >= MERGE;
        put(output, 32u * across, low[0], high[0], merge);
        put(output, 32u * across + 4u, low[1], high[1], merge);
        put(output, 32u * across + 8u, low[2], high[2], merge);
        put(output, 32u * across + 12u, low[3], high[3], merge);
        put(output, 32u * across + 16u, low[4], high[4], merge);
        put(output, 32u * across + 20u, low[5], high[5], merge);
        put(output, 32u * across + 24u, low[6], high[6], merge);
        put(output, 32u * across + 28u, low[7], high[7], merge);
    }
    finish(group, lane);
}
