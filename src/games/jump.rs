//! Jumps on a grid without an edge.

use std::fmt;

use crate::board::Lattice;

/// A cell as `(x, y)`, with `x` to the right and `y` upwards.
pub type Point = (i32, i32);

/// One piece over its neighbour into the empty cell beyond. The neighbour goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Jump {
    /// Where the piece stands.
    pub from: Point,
    /// Where it lands.
    pub to: Point,
}

impl Jump {
    /// The jump in the direction `step` that lands on `to`.
    pub(crate) fn onto(to: Point, step: Point) -> Self {
        Self { from: (to.0 - 2 * step.0, to.1 - 2 * step.1), to }
    }

    /// The cell of the piece that goes.
    pub fn over(self) -> Point {
        (self.from.0.midpoint(self.to.0), self.from.1.midpoint(self.to.1))
    }

    /// From, over and to.
    pub(crate) fn cells(self) -> [Point; 3] {
        [self.from, self.over(), self.to]
    }

    /// Whether the jump is two steps along a line of the lattice.
    pub(crate) fn follows(self, lattice: Lattice) -> bool {
        directions(lattice).any(|step| self == Self::onto(self.to, step))
    }
}

impl fmt::Display for Jump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})-({},{})", self.from.0, self.from.1, self.to.0, self.to.1)
    }
}

/// Every step to a neighbour. A board's rows count downwards, and `y` counts upwards.
pub(crate) fn directions(lattice: Lattice) -> impl Iterator<Item = Point> + Clone {
    lattice.steps().iter().flat_map(|&(x, row)| [(x, -row), (-x, row)])
}
