//! The naive enumerator: every position, a level at a time, with no symmetry and no pruning.

use std::collections::HashSet;

use super::game::{Game, count};

/// The most positions that are listed unless the user allows more.
pub(crate) const DEFAULT_CAP: u64 = 10_000_000;

/// When the enumerator gives up.
#[derive(Clone, Copy)]
pub(crate) struct Cap<'a> {
    pub positions: u64,
    pub bytes: u64,
    pub is_late: &'a dyn Fn() -> bool,
}

/// What the naive enumerator found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Census {
    /// How many positions it listed, the start among them.
    pub positions: u64,
    /// Whether any position was a finish.
    pub finished: bool,
    /// The fewest pegs in a position that has the borrowed pegs in place.
    pub fewest: usize,
}

impl Census {
    /// Goes down to the level with `last_pegs` pegs.
    pub(super) fn take(game: &Game, last_pegs: usize, cap: Cap) -> Option<Self> {
        if game.names.len() > 128 {
            return None;
        }
        let pack =
            |position: &[bool]| position.iter().rev().fold(0u128, |bits, &peg| bits << 1 | u128::from(peg));
        let (borrowed, finish) = (pack(&game.borrowed), game.finish.as_deref().map(pack));
        let jumps: Vec<(u128, u128)> =
            game.jumps.iter().map(|&[from, over, to]| (1 << from | 1 << over, 1 << to)).collect();
        let mut census = Self { positions: 0, finished: false, fewest: count(&game.start) };
        let mut level = HashSet::from([pack(&game.start)]);
        for pegs in (last_pegs..=count(&game.start)).rev() {
            census.positions += level.len() as u64;
            let mut next = HashSet::new();
            for (index, &position) in level.iter().enumerate() {
                if position & borrowed == borrowed {
                    census.fewest = pegs;
                    census.finished |= finish
                        .map_or(pegs == borrowed.count_ones() as usize + 1, |finish| position == finish);
                }
                if pegs > last_pegs {
                    let legal =
                        jumps.iter().filter(|&&(taken, landing)| position & (taken | landing) == taken);
                    next.extend(legal.map(|(taken, landing)| position ^ taken ^ landing));
                }
                let late = index % 4096 == 4095 && (cap.is_late)();
                // A set that grows is copied into one of twice the size.
                let is_full = 20 * (level.capacity() + 3 * next.capacity()) as u64 > cap.bytes;
                if late || is_full || census.positions + next.len() as u64 > cap.positions {
                    return None;
                }
            }
            level = next;
        }
        Some(census)
    }
}
