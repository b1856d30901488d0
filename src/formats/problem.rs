//! The methods of `Problem` and `Board` that read text. They are here so that `board` need not know any format.

use super::drawing;
use crate::board::{Board, Finish, Lattice, Notation, Position, Problem};
use crate::error::Result;

impl Problem {
    /// A board and its start from a drawing, with `o` for a peg, `.` for an empty hole and a blank for no hole.
    ///
    /// Other usual symbols, spacing, labels, borders, arrays and Pegs game IDs are read too. A goal that it
    /// gives becomes the finish. A drawing that could mean several things is refused, and the error draws each
    /// reading under the game ID that states it.
    pub fn from_drawing(text: &str, lattice: Lattice) -> Result<Self> {
        let drawing =
            drawing::read(text, &drawing::Stated { lattice: Some(lattice), ..Default::default() }, None)?;
        let mut problem = Self::new("drawing", drawing.board, drawing.position);
        if let Some(borrowed) = drawing.borrowed {
            problem = problem.borrow(borrowed)?;
        }
        drawing
            .finish
            .into_iter()
            .try_fold(problem, |problem, finish| problem.with_finish(Finish::Exactly(finish)))
    }

    /// Starts full but for the holes of a comma-separated list.
    pub fn vacate(self, holes: &str) -> Result<Self> {
        let start = self.holes(holes)?.complement();
        self.with_start(start)
    }

    /// The position with pegs in the holes of a list, in the problem's notation.
    pub fn holes(&self, list: &str) -> Result<Position> {
        self.notation.position(self.board(), list)
    }

    /// Finishes on `any` (one peg anywhere), on the start's `complement`, on the board's `centre`, or on a comma-separated list of holes.
    pub fn finish_on(self, finish: &str) -> Result<Self> {
        let finish = match finish.trim().to_ascii_lowercase().as_str() {
            "any" => Finish::Any,
            "complement" => Finish::Exactly(self.start().complement()),
            _ => Finish::Exactly(self.holes(finish)?),
        };
        self.with_finish(finish)
    }
}

impl Board {
    /// The position with pegs in exactly the holes of a list such as `c3,d4` or `c3 d4`.
    pub fn position(&self, holes: &str) -> Result<Position> {
        Notation::default().position(self, holes)
    }
}
