//! The methods of `Problem` and `Board` that read text. They are here so that `board` need not know any format.

use super::drawing::{self, Drawing};
use super::listed::{self, Given};
use super::request;
use crate::board::{Board, Finish, Lattice, Notation, Position, Problem, catalogue};
use crate::error::{Error, Result};

impl Problem {
    /// A named board from its usual start, to one peg anywhere: `english`, `triangle:5`, `english:pyramid`, or a graph
    /// such as `graph6:IheA@GUAo`.
    ///
    /// A board with no centre starts full; give it a start with [`Self::vacate`].
    pub fn named(name: &str) -> Result<Self> {
        let entry =
            request::named(name, None, &|_| Ok(()))?.ok_or_else(|| catalogue::unknown("board", name))?;
        let start =
            entry.start.unwrap_or_else(|| Position::of(entry.board.hole_count(), entry.board.holes()));
        Ok(Self::new(entry.name, entry.board, start))
    }

    /// A board on no lattice, from its text: a list of jumps in JSON, a PDDL problem or a Hoppers file.
    ///
    /// A board that gives no pegs starts full; give it a start with [`Self::vacate`].
    ///
    /// ```
    /// let text = r#"{"holes": ["a", "b", "c"], "jumps": [["a", "b", "c"]], "pegs": ["a", "b"]}"#;
    /// let problem = pegcount::Problem::from_jumps(text)?;
    /// assert_eq!(problem.board().moves(&problem.legal_jumps()), ["a-c"]);
    /// # Ok::<(), pegcount::Error>(())
    /// ```
    pub fn from_jumps(text: &str) -> Result<Self> {
        let other = || {
            Error::input("this is no list of jumps; give JSON with `holes` and `lines`, `jumps` or `edges`")
        };
        Self::of_given("jumps", listed::read(text, false, false)?.ok_or_else(other)?)
    }

    fn of_given(name: &str, Given { board, start, finish, borrowed, survivor }: Given) -> Result<Self> {
        let start = start.unwrap_or_else(|| Position::of(board.hole_count(), board.holes()));
        let problem = borrowed.into_iter().try_fold(Self::new(name, board, start), Self::borrow)?;
        finish.into_iter().map(Finish::Exactly).try_fold(problem, Self::with_finish)?.with_survivor(survivor)
    }

    /// A board and its start from a drawing, with `o` for a peg, `.` for an empty hole and a blank for no hole.
    ///
    /// Other usual symbols, spacing, labels, borders, arrays and Pegs game IDs are read too. A goal that it
    /// gives becomes the finish. A drawing that could mean several things is refused, and the error draws each
    /// reading under the game ID that states it.
    pub fn from_drawing(text: &str, lattice: Lattice) -> Result<Self> {
        let stated = drawing::Stated { lattice: Some(lattice), ..Default::default() };
        let Drawing { board, position, finish, borrowed, survivor, .. } = drawing::read(text, &stated, None)?;
        Self::of_given("drawing", Given { board, start: Some(position), finish, borrowed, survivor })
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
