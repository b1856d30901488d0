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
mod directory;
mod engine;
mod enumerator;
mod geometry;
mod gpu;
mod intake;
pub(crate) mod kernels;
mod paths;

pub(super) use card::blocks::Blocks;
pub(super) use engine::identity;
pub(super) use enumerator::{BitmapEnumerator, test_kernels};
pub(super) use geometry::census::Full;
pub(super) use geometry::cut::Cut;
pub(super) use gpu::MadeUp;

use super::walk::level::Split;

pub(super) type Level = Split<Blocks>;

impl Level {
    /// Takes its blocks on the card, if those are all of them.
    pub fn take_whole_card(&mut self) -> Option<Blocks> {
        self.card.take_if(|card| self.host.ids().iter().all(|&id| card.has(id)))
    }
}
