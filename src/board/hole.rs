//! Holes, and the jumps between them.

/// A hole of some board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hole(u32);

impl Hole {
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The hole's place in reading order, from 0.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The hole in a bitboard. The caller has passed `Board::require_packed`.
    pub(crate) fn bit(self) -> u128 {
        1 << self.0
    }
}

/// One peg over its neighbour into an empty hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Jump {
    /// Where the peg starts.
    pub from: Hole,
    /// The hole of the peg that is taken.
    pub over: Hole,
    /// Where the peg lands.
    pub to: Hole,
}

impl Jump {
    /// Where the peg that stood in a hole stands afterwards, unless it is the one that is taken.
    pub(crate) fn moves(self, hole: Hole) -> Hole {
        if hole == self.from { self.to } else { hole }
    }

    /// The bitboard of the two holes that must hold pegs.
    pub(crate) fn needs(self) -> u128 {
        self.from.bit() | self.over.bit()
    }

    /// The bitboard of the three holes that change.
    pub(crate) fn mask(self) -> u128 {
        self.needs() | self.to.bit()
    }
}
