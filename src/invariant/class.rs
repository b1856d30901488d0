//! Position classes. A jump flips three holes, so it cannot change a position's remainder modulo the
//! GF(2) span of the jump masks. That leaves 16 classes on most square boards and 4 on triangular ones.

use crate::board::word::ones;
use crate::board::{Board, Problem};

/// The class of each hole of a board of up to 128 holes. A position's class is the XOR over its pegs.
#[derive(Clone, Debug)]
pub(crate) struct Classes {
    of_hole: Vec<u128>,
    bits: u32,
}

impl Classes {
    pub fn new(board: &Board) -> Self {
        Self::merging(board, &[])
    }

    /// The finest classes that have all of a problem's starts in one.
    pub fn of_starts(problem: &Problem) -> Self {
        Self::merging(problem.board(), &problem.starts())
    }

    fn merging(board: &Board, positions: &[u128]) -> Self {
        let reduce = |basis: &[u128], word: u128| basis.iter().fold(word, |word, row| word.min(word ^ row));
        let mut basis: Vec<u128> = Vec::new();
        let differences = positions.windows(2).map(|pair| pair[0] ^ pair[1]);
        for change in board.jumps().iter().map(|jump| jump.mask()).chain(differences) {
            let row = reduce(&basis, change);
            if row != 0 {
                basis.insert(basis.partition_point(|&other| other > row), row);
            }
        }
        let pivots: u128 = basis.iter().map(|row| 1 << row.ilog2()).sum();
        let free: Vec<usize> = ones(!pivots).take_while(|&hole| hole < board.hole_count()).collect();
        let squeeze = |word: u128| free.iter().enumerate().map(|(bit, hole)| (word >> hole & 1) << bit).sum();
        let of_hole = board.holes().map(|hole| squeeze(reduce(&basis, hole.bit()))).collect();
        Self { of_hole, bits: free.len() as u32 }
    }

    /// There are `2^bits` classes, numbered from 0. Each bit is a parity that no jump changes.
    pub fn bits(&self) -> u32 {
        self.bits
    }

    /// The class of a bitboard.
    pub fn of(&self, position: u128) -> u128 {
        ones(position).fold(0, |class, hole| class ^ self.of_hole[hole])
    }
}

/// The finishing positions that share the start's position class, and have a peg on the type of hole that any survivor
/// keeps to. No other can be reached.
pub(crate) fn finishes_in_class(problem: &Problem) -> Vec<u128> {
    let classes = Classes::new(problem.board());
    let class = classes.of(problem.start().bits());
    let own_type = problem
        .survivor()
        .and_then(|hole| problem.board().types().into_iter().find(|holes| holes & hole.bit() != 0));
    let fits =
        |&finish: &u128| classes.of(finish) == class && own_type.is_none_or(|holes| finish & holes != 0);
    problem.finishes().into_iter().filter(fits).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Problem;

    #[test]
    fn no_jump_changes_the_class() {
        for (name, bits) in [("english", 4), ("rectangle:11x11", 4), ("triangle:6", 2), ("rectangle:9x1", 2)]
        {
            let problem = Problem::named(name).unwrap();
            let classes = Classes::new(problem.board());
            assert_eq!(classes.bits(), bits, "{name}");
            assert!(problem.board().jumps().iter().all(|jump| classes.of(jump.mask()) == 0));
        }
    }
}
