// Sums of 64 bits, gathered in the workgroup and then added to the first words of the kernel's `ledger`.
// A count of any width is summed as columns of 16-bit digits, and the host does the carrying.

// The tally needs the most: nine, and six for each limb. No count on 128 holes has more than 41 limbs.
const MOST_SUMS: u32 = 256u;
var<workgroup> sums: array<atomic<u32>, 2u * MOST_SUMS>;

// Every invocation calls this first, and `close_sums` last.
fn open_sums(lane: u32, count: u32) {
    for (var word = lane; word < 2u * count; word += LANES) {
        atomicStore(&sums[word], 0u);
    }
    workgroupBarrier();
}

fn add_to_sum(number: u32, term: u32) {
    if term != 0u && atomicAdd(&sums[2u * number], term) > ~term {
        atomicAdd(&sums[2u * number + 1u], 1u);
    }
}

fn add_wide_to_sum(number: u32, term: Wide) {
    add_to_sum(number, term.x);
    atomicAdd(&sums[2u * number + 1u], term.y);
}

fn digits_of(limb: u32) -> vec2<u32> {
    return vec2(limb & 0xffffu, limb >> 16u);
}

fn close_sums(lane: u32, count: u32) {
    workgroupBarrier();
    for (var number = lane; number < count; number += LANES) {
        ledger_add(2u * number, Wide(atomicLoad(&sums[2u * number]), atomicLoad(&sums[2u * number + 1u])));
    }
}

