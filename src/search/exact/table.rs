//! The winning positions with some numbers of pegs, up to symmetry, in memory.

use rustc_hash::FxHashSet;

use crate::board::orbits::Orbits;
use crate::board::{Board, Symmetry};
use crate::error::Result;
use crate::runtime::{Budget, Lease};

/// The most that a hash set takes for each orbit.
const ORBIT_BYTES: u64 = 40;

pub(crate) struct Table {
    orbits: Orbits<u128>,
    /// By pegs. A level that is there is whole.
    levels: Vec<Option<FxHashSet<u128>>>,
    leases: Vec<Lease>,
}

impl Table {
    /// The group keeps the winning positions.
    pub fn new(board: &Board, group: &[Symmetry]) -> Self {
        let orbits = Orbits::new(board.hole_count(), group, |symmetry, hole| symmetry.bits(1 << hole));
        Self { orbits, levels: vec![None; board.hole_count() + 1], leases: Vec::new() }
    }

    /// The position that stands for its orbit.
    pub fn canonical(&self, position: u128) -> u128 {
        self.orbits.canonical(position)
    }

    /// Takes a whole level, with at least one position of each orbit.
    pub fn insert(&mut self, pegs: usize, positions: &[u128], budget: &Budget) -> Result<()> {
        self.leases.push(budget.reserve(ORBIT_BYTES * positions.len() as u64)?);
        self.levels[pegs] = Some(positions.iter().map(|&position| self.orbits.canonical(position)).collect());
        Ok(())
    }

    /// Whether a position wins, if its level is there.
    #[inline]
    pub fn verdict(&self, position: u128) -> Option<bool> {
        Some(self.levels[position.count_ones() as usize].as_ref()?.contains(&self.orbits.canonical(position)))
    }
}
