//! The bitmap method: one bit for each pattern that the start's position class allows.
//!
//! The board is cut into two sides that no jump joins, and a middle. A level is a set of bit matrices, and a
//! jump that avoids one side ORs whole rows into other rows. docs/methods.md gives the reasoning.

mod advance;
mod block;
mod bundle;
pub(super) mod card;
mod check;
mod cpu;
mod digits;
mod directory;
mod engine;
mod enumerator;
mod geometry;
mod gpu;
mod kept;
pub(crate) mod kernels;
mod least;
mod lists;
mod paths;
mod writer;

pub(super) use card::blocks::Blocks;
pub(super) use engine::identity;
pub(super) use enumerator::{BitmapEnumerator, test_kernels};
pub(super) use geometry::census::FullLevel;
pub(super) use geometry::cut::Cut;
pub(super) use gpu::TestLevel;
pub(super) use kept::KeptBlocks;
pub(crate) use least::InBlocks;
pub(super) use lists::{BothEnds, ListForecast, WinningLists};

use super::walk::level::Split;

pub(super) type Level = Split<Blocks>;

impl Level {
    /// Takes the level's blocks on the card, if the card has all of them.
    pub fn take_whole_card(&mut self) -> Option<Blocks> {
        self.card.take_if(|card| self.host.ids().iter().all(|&id| card.has(id)))
    }
}
