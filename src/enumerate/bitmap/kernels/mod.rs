//! The CPU's kernels on bit matrices.

pub(crate) mod rows;
mod tile;
pub(crate) mod transpose;
