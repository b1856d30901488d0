//! The hash method: a level is a set of shards of (canonical position, paths into its orbit).
//!
//! It suits any board, and is the only method that counts paths. docs/methods.md gives the reasoning.

mod codec;
mod counts;
mod cpu;
mod engine;
mod enumerator;
mod expander;
mod forecast;
pub(super) mod gpu;
mod layout;
mod perfect;
mod prefixes;
mod ranks;
mod sets;
mod shard;
#[cfg(test)]
mod slice_tests;
mod slices;
mod supervised;
mod tallier;

pub(super) use engine::identity;
pub(super) use enumerator::{HashEnumerator, test_kernels};
pub(crate) use layout::Layout;
pub(super) use sets::gather;
pub(crate) use shard::Shard;

use std::sync::Arc;

use super::bitmap::Blocks;
use super::walk::level::Split;
use crate::board::word::Word;

pub(super) type Level<W> = Split<gpu::Shards<W>>;

/// What a level can be kept within.
pub(crate) enum Within<W: Word> {
    Shards(Arc<Level<W>>),
    /// A level of the bitmap method's that is all on the card, and its positions, all of which must be reached.
    /// Only a walk on the card is given one.
    Bits(Blocks, u64),
}

impl<W: Word> Within<W> {
    fn shards(&self) -> Option<&Level<W>> {
        match self {
            Self::Shards(level) => Some(level),
            Self::Bits(..) => None,
        }
    }
}

impl<W: Word> From<Arc<Level<W>>> for Within<W> {
    fn from(level: Arc<Level<W>>) -> Self {
        Self::Shards(level)
    }
}
