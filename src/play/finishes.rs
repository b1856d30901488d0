//! The one-vacancy, one-survivor problems of a board, up to symmetry.

use crate::Result;
use crate::board::{Board, Finish, Hole, Position, Problem};

/// A start with one hole empty, and a finish with one peg.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pair {
    pub vacate: Hole,
    pub finish: Hole,
}

impl Pair {
    /// The first of each orbit of ordered pairs under the empty board's symmetries, in reading order.
    pub fn all(board: &Board) -> Vec<Self> {
        let pairs = board.holes().flat_map(|vacate| board.holes().map(move |finish| Self { vacate, finish }));
        pairs.filter(|pair| pair.least(board) == *pair).collect()
    }

    fn least(self, board: &Board) -> Self {
        let images = board
            .symmetries()
            .iter()
            .map(|symmetry| Self { vacate: symmetry.hole(self.vacate), finish: symmetry.hole(self.finish) });
        images.fold(self, Self::min)
    }

    /// The pair with start and finish exchanged. The same jumps in reverse order solve it, so it has as many
    /// solutions, though their moves differ.
    pub fn reversed(self, board: &Board) -> Self {
        Self { vacate: self.finish, finish: self.vacate }.least(board)
    }

    pub fn problem(self, board: &Board) -> Result<Problem> {
        let only = |hole| Position::of(board.hole_count(), [hole]);
        Problem::new("pair", board.clone(), only(self.vacate).complement())
            .with_finish(Finish::Exactly(only(self.finish)))
    }
}
