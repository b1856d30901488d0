//! The hash method's kernels.

use num_bigint::BigUint;

use crate::gpu::Access::{self, Read, Write};
use crate::gpu::{Kernel, LANES, wgsl};

/// The slots or entries that one workgroup takes: `TILE` in shaders/hash/key.wgsl.
pub(super) const TILE: usize = 1024;

/// A kernel in which each job takes one workgroup.
const fn kernel(
    name: &'static str,
    fault: &'static str,
    text: &'static str,
    buffers: &'static [Access],
) -> Kernel {
    Kernel { name, text, buffers, elements_per_workgroup: 1, lanes: LANES, fault }
}

pub(super) const EXPAND: Kernel = kernel(
    "hash_expand",
    "LOSE_SOME",
    wgsl!("hash/key.wgsl", "hash/run.wgsl", "hash/region.wgsl", "hash/table.wgsl", "hash/expand.wgsl"),
    &[Read, Read, Read, Write, Write],
);

pub(super) const MARK: Kernel = kernel(
    "hash_mark",
    "LOSE_SOME",
    wgsl!(
        "hash/key.wgsl",
        "hash/run.wgsl",
        "hash/region.wgsl",
        "hash/slot.wgsl",
        "hash/find.wgsl",
        "hash/mark.wgsl"
    ),
    &[Read, Read, Read, Write],
);

pub(super) const MARK_IN_BITMAP: Kernel = kernel(
    "hash_mark_in_bitmap",
    "OVERLOOK",
    wgsl!(
        "bitmap/space.wgsl",
        "bitmap/locate.wgsl",
        "hash/key.wgsl",
        "hash/slot.wgsl",
        "hash/maps.wgsl",
        "hash/mark_in_bitmap.wgsl"
    ),
    &[Read, Read, Read, Read, Write],
);

pub(super) const SIFT: Kernel = kernel(
    "hash_sift",
    "MISCOUNT",
    wgsl!(
        "helpers/wide.wgsl",
        "hash/key.wgsl",
        "hash/slot.wgsl",
        "hash/maps.wgsl",
        "helpers/sums.wgsl",
        "hash/sift.wgsl"
    ),
    &[Read, Read, Write, Write],
);

pub(super) const AUDIT: Kernel = kernel(
    "hash_audit",
    "OVERLOOK",
    wgsl!("hash/key.wgsl", "hash/run.wgsl", "hash/slot.wgsl", "hash/audit.wgsl"),
    &[Read, Read, Read, Write],
);

pub(super) const PACK: Kernel =
    kernel("hash_pack", "MISCOUNT", wgsl!("hash/key.wgsl", "hash/pack.wgsl"), &[Read, Read, Write]);

pub(super) const TALLY: Kernel = kernel(
    "hash_tally",
    "MISCOUNT",
    wgsl!(
        "helpers/wide.wgsl",
        "helpers/fingerprint.wgsl",
        "hash/key.wgsl",
        "hash/run.wgsl",
        "hash/maps.wgsl",
        "helpers/sums.wgsl",
        "hash/tally.wgsl"
    ),
    &[Read, Read, Write],
);

pub(super) const UNIQUE: Kernel = kernel(
    "hash_unique",
    "OVERLOOK",
    wgsl!("helpers/wide.wgsl", "hash/key.wgsl", "hash/run.wgsl", "hash/unique.wgsl"),
    &[Read, Write, Write],
);

pub(super) const JOIN: Kernel = kernel(
    "hash_join",
    "MISCOUNT",
    wgsl!(
        "helpers/wide.wgsl",
        "hash/key.wgsl",
        "hash/run.wgsl",
        "hash/region.wgsl",
        "hash/slot.wgsl",
        "hash/find.wgsl",
        "helpers/sums.wgsl",
        "hash/join.wgsl"
    ),
    &[Read, Read, Read, Write],
);

pub(in crate::enumerate) const ALL: [Kernel; 9] =
    [EXPAND, MARK, MARK_IN_BITMAP, SIFT, AUDIT, PACK, TALLY, UNIQUE, JOIN];

/// The sums that shaders/helpers/sums.wgsl has left in the first words of a ledger.
pub(super) fn sums(words: &[u32]) -> Vec<u64> {
    words.as_chunks().0.iter().map(|&[low, high]| u64::from(high) << 32 | u64::from(low)).collect()
}

/// Of `numbers` numbers whose digit sums alternate two at a time, the one at index `which`.
pub(super) fn interleaved(sums: &[u64], numbers: usize, which: usize) -> BigUint {
    carried(sums.chunks(2 * numbers).flat_map(|limb| &limb[2 * which..][..2]))
}

/// The number whose columns of 16-bit digits have these sums, the lowest first.
pub(super) fn carried<'a>(columns: impl DoubleEndedIterator<Item = &'a u64>) -> BigUint {
    columns.rev().fold(BigUint::ZERO, |high, &column| (high << 16) + column)
}
