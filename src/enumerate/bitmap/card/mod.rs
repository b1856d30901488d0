//! What the bitmap method keeps on a card: its kernels, their tables, and the blocks of a level. `gpu` drives them.

pub(super) mod blocks;
pub(crate) mod kernels;
pub(super) mod tables;
