//! The three lattices: which way pegs jump, and which motions keep the grid.

use crate::error::{Error, Result};
use crate::named::named;

/// A place on the grid: (column, row), rows counting down from the top.
pub(crate) type Cell = (i32, i32);

/// The directions in which pegs may jump.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Lattice {
    /// Along rows and columns.
    #[default]
    Square,
    /// Along rows, columns and both diagonals.
    Diagonal,
    /// Along rows, columns and the diagonal from upper left to lower right.
    Triangular,
    /// No lattice: the board has its jumps from a list.
    #[cfg_attr(feature = "cli", value(skip))]
    None,
}

impl Lattice {
    /// One step of each opposite pair, as (columns, rows).
    pub(crate) fn steps(self) -> &'static [Cell] {
        match self {
            Self::Square => &[(1, 0), (0, 1)],
            Self::Diagonal => &[(1, 0), (0, 1), (1, 1), (1, -1)],
            Self::Triangular => &[(1, 0), (0, 1), (1, 1)],
            Self::None => &[],
        }
    }

    /// Refuses [`Self::None`], where jumps are to follow from the lattice.
    pub(crate) fn require_steps(self) -> Result<()> {
        let fault = "only a list of jumps lies on no lattice; choose square, diagonal or triangular";
        if self == Self::None { Err(Error::input(fault)) } else { Ok(()) }
    }

    /// How many rotations and reflections about a cell keep the lattice.
    pub(crate) fn motions(self) -> usize {
        if self == Self::Triangular { 12 } else { 8 }
    }

    /// Applies one of the motions; motion 0 is the identity.
    pub(crate) fn moved(self, motion: usize, (x, y): Cell) -> Cell {
        let turns = self.motions() / 2;
        let cell = if motion < turns { (x, y) } else { (y, x) };
        (0..motion % turns)
            .fold(cell, |(x, y), _| if self == Self::Triangular { (x - y, x) } else { (-y, x) })
    }
}

named!(Lattice: Square "square", Diagonal "diagonal", Triangular "triangular", None "none");
