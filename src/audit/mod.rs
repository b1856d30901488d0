//! The program's checks on itself: published figures recomputed, and its routes timed against one another.

pub(crate) mod bench;
pub(crate) mod figures;
pub(crate) mod recompute;
pub(crate) mod verify;
