//! A run of jumps from a start, on a board that fits a bitboard.

use std::collections::BTreeSet;

use num_bigint::BigUint;
use num_rational::Ratio;

use super::{Jump, notation};

/// A start, and jumps from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Play {
    pub start: u128,
    pub jumps: Vec<Jump>,
}

impl Play {
    pub fn moves(&self) -> usize {
        notation::moves(&self.jumps).count()
    }

    pub fn end(&self) -> u128 {
        self.jumps.iter().fold(self.start, |position, jump| position ^ jump.mask())
    }
}

/// What follows a legal jump.
#[derive(Clone, Debug)]
pub(crate) struct Continuation {
    pub jump: Jump,
    /// The solutions that start with it.
    pub solutions: BigUint,
    /// The chance that random play wins after it.
    pub chance: Ratio<BigUint>,
}

/// For each number of moves up to the fewest, the positions in which a shortest play can be after that many. Extra
/// positions do no harm, except that the first layer must have only starts, and the last only finishes.
pub(crate) type Layers = Vec<BTreeSet<u128>>;

/// The most jumps in one move.
pub(crate) fn longest_sweep(jumps: &[Jump]) -> usize {
    notation::moves(jumps).map(<[Jump]>::len).max().unwrap_or(0)
}

/// The jumps of the last move.
pub(crate) fn last_sweep(jumps: &[Jump]) -> usize {
    notation::moves(jumps).last().map_or(0, <[Jump]>::len)
}
