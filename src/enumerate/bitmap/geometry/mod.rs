//! Where a position's bit lies, and which blocks lead to which.

pub(super) mod census;
pub(super) mod cut;
pub(super) mod halves;
pub(super) mod jumps;
pub(super) mod owners;
pub(super) mod side;
pub(super) mod slab;
pub(super) mod space;
pub(super) mod transform;
