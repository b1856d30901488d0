// Sums, over a level's entries, the count of each times the count that a table has for its key, times the symmetries
// that keep it. The same sum modulo a prime, formed in another way, is the check.
//
// A job is a region, (a bit for each symmetry that keeps its prefix), a run, and (the first entry to take).

struct Args {
    // The limbs of a count in the table, and in `entries`.
    limbs: u32,
    own_limbs: u32,
}

@group(0) @binding(4) var<storage, read> entries: array<u32>;
@group(0) @binding(5) var<storage, read> table: array<u32>;
@group(0) @binding(6) var<storage, read_write> ledger: array<atomic<u32>>;

const PRIME: u32 = 65521u;
// The numbers of the sums in `ledger`.
const MATCHED: u32 = 0u;
const RESIDUE: u32 = 1u;
const DIGITS: u32 = 2u;

// For each entry, the first word of the table's count, and its weight. That is 0 if the region lacks the key.
var<workgroup> partners: array<u32, TILE>;
var<workgroup> weights: array<u32, TILE>;

// Takes the next lower limb into a remainder.
fn reduce(remainder: u32, limb: u32) -> u32 {
    return (remainder * (0xffffffffu % PRIME + 1u) + limb % PRIME) % PRIME;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    let region = region_of(group);
    let run = Run(job(group, 5u), job(group, 6u));
    let start = job(group, 7u);
    let end = min(start + TILE, run.count);
    let own_limbs = launch.args.own_limbs;
    let count = DIGITS + 2u * (own_limbs + launch.args.limbs);
    open_sums(lane, count);

    for (var at = start + lane; at < end; at += LANES) {
        let key = key_at(run, at);
        let slot = find(region, key);
        var partner = 0u;
        var weight = 0u;
        if slot != NO_SLOT && !(LOSE_SOME && at % 3u == 1u) {
            partner = slot_word(region, slot) + KEY_WORDS;
            weight = 1u;
            for (var rest = job(group, 4u); rest != 0u; rest &= rest - 1u) {
                weight += u32(all(image(firstTrailingBit(rest), key) == key));
            }
            var own_remainder = 0u;
            var remainder = 0u;
            for (var limb = own_limbs; limb > 0u; limb--) {
                own_remainder = reduce(own_remainder, limb_at(run, at, limb - 1u, own_limbs));
            }
            for (var limb = launch.args.limbs; limb > 0u; limb--) {
                remainder = reduce(remainder, table[partner + limb - 1u]);
            }
            add_to_sum(MATCHED, 1u);
            add_to_sum(RESIDUE, own_remainder * remainder % PRIME * weight);
        }
        partners[at - start] = partner;
        weights[at - start] = weight;
    }

    // Long multiplication, a pair of limbs at a time.
    for (var own = 0u; own < own_limbs; own++) {
        for (var other = 0u; other < launch.args.limbs; other++) {
            var digits = vec4(u32(MISCOUNT), 0u, 0u, 0u);
            for (var at = start + lane; at < end; at += LANES) {
                let a = digits_of(limb_at(run, at, own, own_limbs));
                let b = digits_of(table[partners[at - start] + other]);
                digits += weights[at - start] * (vec4(digits_of(a.x * b.x), digits_of(a.y * b.y))
                    + vec4(0u, digits_of(a.x * b.y) + digits_of(a.y * b.x), 0u));
            }
            let lowest = DIGITS + 2u * (own + other);
            add_to_sum(lowest, digits.x);
            add_to_sum(lowest + 1u, digits.y);
            add_to_sum(lowest + 2u, digits.z);
            add_to_sum(lowest + 3u, digits.w);
        }
    }
    close_sums(lane, count);
    finish(group, lane);
}
