// Writes to the kernel's `blocks`.

// Added to a job's destination, it makes the kernel OR into what is there.
const MERGE: u32 = 0x80000000u;

fn store(at: u32, cell: Cell, merge: bool) {
    var whole = cell;
    if merge { whole |= blocks[at]; }
    blocks[at] = whole;
}

