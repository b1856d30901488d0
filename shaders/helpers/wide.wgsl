// Numbers of 64 bits, low word first, from the 32-bit arithmetic that every adapter has.
alias Wide = vec2<u32>;

fn wide_add(a: Wide, b: Wide) -> Wide {
    let low = a.x + b.x;
    return Wide(low, a.y + b.y + u32(low < a.x));
}

// Adds to the number that begins at that word of the kernel's `ledger`.
fn ledger_add(at: u32, term: Wide) {
    var high = term.y;
    if term.x != 0u {
        high += u32(atomicAdd(&ledger[at], term.x) > ~term.x);
    }
    if high != 0u {
        atomicAdd(&ledger[at + 1u], high);
    }
}

