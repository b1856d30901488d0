//! The bitmap method's kernels. On the device a block lies as on the host, and is measured in cells of 64 bits.

use crate::gpu::Access::{Read, Write};
use crate::gpu::{Kernel, LANES, wgsl};

/// On an H100, workgroups of this size take from an eighth to a quarter less time than those of 64 do.
const WIDE: u32 = 256;

pub(crate) const JUMP: Kernel = Kernel {
    name: "bitmap_jump",
    text: wgsl!("bitmap/space.wgsl", "bitmap/jump.wgsl"),
    buffers: &[Read, Read, Read, Write],
    elements_per_workgroup: 512,
    lanes: WIDE,
    fault: "LOSE_SOME",
};

pub(crate) const TRANSPOSE: Kernel = Kernel {
    name: "bitmap_transpose",
    text: wgsl!("bitmap/space.wgsl", "bitmap/transpose.wgsl"),
    buffers: &[Read, Read, Write],
    elements_per_workgroup: 256,
    lanes: WIDE,
    fault: "LOSE_SOME",
};

pub(crate) const COPY: Kernel = Kernel {
    name: "bitmap_copy",
    text: wgsl!("bitmap/copy.wgsl"),
    buffers: &[Read, Write],
    elements_per_workgroup: 4096,
    lanes: WIDE,
    fault: "LOSE_SOME",
};

pub(crate) const MASK: Kernel = Kernel { name: "bitmap_mask", fault: "OVERLOOK", ..COPY };

/// The constants that turn the copy kernel into [`MASK`].
pub(crate) const MASKING: &[(&str, u32)] = &[("MASK", 1)];

pub(crate) const COUNT: Kernel = Kernel {
    name: "bitmap_count",
    text: wgsl!("bitmap/space.wgsl", "bitmap/count.wgsl"),
    buffers: &[Read, Read, Write],
    elements_per_workgroup: 8192,
    lanes: WIDE,
    fault: "MISCOUNT",
};

pub(crate) const SAMPLE: Kernel = Kernel {
    name: "bitmap_sample",
    text: wgsl!("bitmap/sample.wgsl"),
    buffers: &[Read, Write],
    elements_per_workgroup: 2048,
    lanes: LANES,
    fault: "MISCOUNT",
};

pub(crate) const LOOK_UP: Kernel = Kernel {
    name: "bitmap_look_up",
    text: wgsl!("bitmap/space.wgsl", "bitmap/locate.wgsl", "bitmap/look_up.wgsl"),
    buffers: &[Read, Read, Read, Write],
    elements_per_workgroup: 64,
    lanes: LANES,
    fault: "OVERLOOK",
};

pub(crate) const BURNSIDE: Kernel = Kernel {
    name: "bitmap_burnside",
    text: wgsl!("helpers/wide.wgsl", "bitmap/space.wgsl", "bitmap/locate.wgsl", "bitmap/burnside.wgsl"),
    buffers: &[Read, Read, Read, Write],
    elements_per_workgroup: 512,
    lanes: LANES,
    fault: "MISCOUNT",
};

pub(crate) const FINGERPRINT: Kernel = Kernel {
    name: "bitmap_fingerprint",
    text: wgsl!(
        "helpers/wide.wgsl",
        "helpers/sums.wgsl",
        "helpers/fingerprint.wgsl",
        "bitmap/space.wgsl",
        "bitmap/fingerprint.wgsl"
    ),
    buffers: &[Read, Read, Read, Write],
    elements_per_workgroup: 128,
    lanes: LANES,
    fault: "MISCOUNT",
};

pub(in crate::enumerate) const ALL: [Kernel; 9] =
    [JUMP, TRANSPOSE, COPY, MASK, COUNT, SAMPLE, LOOK_UP, BURNSIDE, FINGERPRINT];

/// `MERGE` in shaders/bitmap/space.wgsl.
pub(crate) const MERGE: u32 = 1 << 31;

/// The cells of a block with so many rows and columns.
#[inline]
pub(crate) fn cells((rows, columns): (usize, usize)) -> usize {
    rows * columns.div_ceil(64)
}

/// Room for a block whichever way it is turned.
#[inline]
pub(crate) fn footprint((rows, columns): (usize, usize)) -> usize {
    cells((rows, columns)).max(cells((columns, rows)))
}
