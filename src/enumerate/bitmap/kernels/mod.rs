//! The CPU's kernels on bit matrices.

pub(crate) mod rows;
pub(crate) mod transpose;
