// Pulls children into a region from the few runs that have its parents, and merges them there. Workgroups come in
// order of region, so the slots that they add to stay in the card's cache.
//
// A job is a region, (a bit for each symmetry that keeps its prefix), (its word of `ledger`, set if it is full),
// (its first word in `feeds`), (the parent to start at), (how many parents to take, going on through the feeds).

// The one switch: put children in canonical form here, or leave that to the host.
override CANONICALIZE: bool = true;

struct Args {
    // The limbs of a count in the table, and in `entries`.
    limbs: u32,
    parent_limbs: u32,
    // Where `tables` has three keys for each jump: the holes that decide it, the pegs it needs, and what it flips.
    rules: u32,
}

@group(0) @binding(4) var<storage, read> entries: array<u32>;
// One way into a region: a run, then (its jump << 4 | the symmetry that gives the child the region's prefix).
@group(0) @binding(5) var<storage, read> feeds: array<u32>;
@group(0) @binding(6) var<storage, read_write> table: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> ledger: array<atomic<u32>>;

// A child that the host will canonicalize carries its symmetry here, in its last word.
const LABEL: u32 = 27u;

fn rule_key(number: u32) -> Key {
    return tabulated_key(launch.args.rules + number * KEY_WORDS);
}

// The least image. Most prefixes are kept by no further symmetry, so most children need one image or none.
fn canonical(child: Key, symmetry: u32, stabilizer: u32) -> Key {
    if !CANONICALIZE {
        return child | select(Key(0u), Key(symmetry << LABEL), vec4(1u, 2u, 3u, 4u) == vec4(KEY_WORDS));
    }
    var placed = child;
    if symmetry != 0u { placed = image(symmetry, child); }
    var least = placed;
    for (var rest = select(stabilizer, 0u, STORE_TWICE & PERFECT); rest != 0u; rest &= rest - 1u) {
        let other = image(firstTrailingBit(rest), placed);
        if precedes(other, least) { least = other; }
    }
    return least;
}

// Adds a parent's count to its child's slot, and says whether there was one.
fn merge(region: Region, child: Key, parents: Run, parent: u32) -> bool {
    var slot = 0u;
    if PERFECT {
        slot = ordinal_of(region, child);
    } else {
        let hash = hash_of(child);
        if !in_slice(region, hash) { return true; }
        slot = claim(region, child, hash + select(0u, parent, STORE_TWICE));
        if slot == NO_SLOT { return false; }
    }
    let at = slot_word(region, slot);
    let low = limb_at(parents, parent, 0u, launch.args.parent_limbs);
    let before = atomicAdd(&table[at + KEY_WORDS], low);
    // Only the first invocation to add finds zero, so few write the key.
    if PERFECT && before == 0u { atomicStore(&table[at], child.x | TAG); }
    // The host has made the limbs enough for any sum, so nothing is carried out of the last.
    var carry = u32(before > ~low);
    for (var limb = 1u; limb < launch.args.limbs && (limb < launch.args.parent_limbs || carry != 0u); limb++) {
        carry = add_limb(at + KEY_WORDS + limb, limb_at(parents, parent, limb, launch.args.parent_limbs), carry);
    }
    return true;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    let region = region_of(group);
    let stabilizer = job(group, 4u);
    var feed = job(group, 6u);
    var start = job(group, 7u);
    var has_room = true;
    for (var left = job(group, 8u); left != 0u && has_room; ) {
        let parents = Run(feeds[feed], feeds[feed + 1u]);
        let way = feeds[feed + 2u];
        let holes = rule_key(3u * (way >> 4u));
        let needs = rule_key(3u * (way >> 4u) + 1u);
        let flips = rule_key(3u * (way >> 4u) + 2u);
        let some = clamp(parents.count - start, 1u, min(left, 32u * LANES));
        // Few parents allow the jump, so those are listed first; then neighbouring invocations insert in step.
        var legal = 0u;
        for (var at = lane; at < some; at += LANES) {
            legal |= u32(all((key_at(parents, start + at) & holes) == needs)) << (at / LANES);
        }
        if LOSE_SOME && lane % 7u == 3u { legal &= legal - 1u; }
        for (; legal != 0u && has_room; legal &= legal - 1u) {
            let parent = start + lane + LANES * firstTrailingBit(legal);
            let child = canonical(key_at(parents, parent) ^ flips, way & 15u, stabilizer);
            has_room = merge(region, child, parents, parent);
        }
        left -= some;
        start += some;
        if start == parents.count {
            start = 0u;
            feed += 3u;
        }
    }
    if !has_room {
        atomicStore(&ledger[job(group, 5u)], 1u);
    }
    finish(group, lane);
}
