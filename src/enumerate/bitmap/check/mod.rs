//! The checks of a level. They look positions up one by one, and share no code with the jumps.

pub(super) mod burnside;
pub(super) mod members;
pub(super) mod spot_check;

use std::ops::AddAssign;

use super::block::Shape;
use super::geometry::space::Space;
use crate::enumerate::walk::fingerprint;

/// What the checks find in some of a level's blocks. The findings of the host, the card and each rank add up.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Findings {
    pub positions: u64,
    pub fingerprint: u64,
    /// The positions that each symmetry but the identity keeps, summed.
    pub fixed: u64,
    /// For each of [`spot_check::SpotCheck::lists`], which of its positions are present.
    pub found: [Vec<bool>; 3],
}

impl AddAssign for Findings {
    fn add_assign(&mut self, other: Self) {
        self.positions += other.positions;
        self.fingerprint = self.fingerprint.wrapping_add(other.fingerprint);
        self.fixed += other.fixed;
        for (list, more) in self.found.iter_mut().zip(other.found) {
            list.iter_mut().zip(more).for_each(|(found, more)| *found |= more);
        }
    }
}

/// The positions that a block with `count` set bits stands for, and if it is wanted their fingerprint.
pub(super) fn tally(space: &Space, id: u64, block: &[u64], count: u64, fingerprinted: bool) -> (u64, u64) {
    let (shape, mut sum) = (Shape::from_id(id), 0u64);
    if fingerprinted {
        space.positions(shape, block, true, |batch| {
            sum = batch.iter().fold(sum, |sum, &position| sum.wrapping_add(fingerprint::of(position)))
        });
    }
    (count * space.copies(shape), sum)
}
