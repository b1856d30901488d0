//! Sillke's crosses: four arms, three wide, on a 3x3 core, played from the core's centre back to it.
//!
//! A cross is impossible exactly when it is a strip or one of five small ones. docs/crosses.md has the proof, and
//! `questions::crosses` carries out its finite part.

mod bases;
mod construction;

use std::fmt;

use crate::board::{Cell, Finish, Lattice, Problem};
use crate::error::Result;

pub(crate) use construction::{Recipe, construct};

/// The lengths of the arms: up, right, down and left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Arms(pub [u32; 4]);

/// Each arm's direction from the centre, in the order of [`Arms`].
const DIRECTIONS: [Cell; 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

/// Where each arm goes under each of the square's eight symmetries.
fn orientations() -> impl Iterator<Item = [usize; 4]> {
    (0..4).flat_map(|turn| [1, 3].map(|sense| [0, 1, 2, 3].map(|arm| (turn + sense * arm) % 4)))
}

impl Arms {
    /// The arms of a problem that is a cross, however it was named or drawn, and that a solution from the
    /// centre back to it would solve.
    fn of(problem: &Problem) -> Option<Self> {
        let (board, vacant) = (problem.board(), problem.start().complement());
        let is_plain = board.lattice() == Lattice::Square && problem.borrowed().peg_count() == 0;
        let (x, y) = board.cell(vacant.pegs().next().filter(|_| is_plain && vacant.peg_count() == 1)?);
        let (columns, rows) = board.extent();
        let [up, right, down, left] =
            [y - 1, columns - x - 2, rows - y - 2, x - 1].map(|arm| u32::try_from(arm).ok());
        let arms = Self([up?, right?, down?, left?]);
        let is_cross = board.hole_count() == arms.holes()
            && board
                .holes()
                .map(|hole| board.cell(hole))
                .all(|(u, v)| (u - x).abs() <= 1 || (v - y).abs() <= 1);
        let returns = *problem.finish() == Finish::Any || *problem.finish() == Finish::Exactly(vacant);
        (is_cross && returns).then_some(arms)
    }

    pub fn holes(self) -> usize {
        9 + 3 * self.0.iter().sum::<u32>() as usize
    }

    fn centre(self) -> Cell {
        (self.0[3] as i32 + 1, self.0[0] as i32 + 1)
    }

    /// Whether two opposite arms are missing, which leaves a rectangle three wide.
    pub fn is_strip(self) -> bool {
        self.0[0] + self.0[2] == 0 || self.0[1] + self.0[3] == 0
    }

    fn seen_from(self, orientation: [usize; 4]) -> Self {
        Self(orientation.map(|arm| self.0[arm]))
    }

    pub fn problem(self) -> Result<Problem> {
        Problem::named(&format!("cross:{self}"))?.finish_on("complement")
    }

    /// Every cross with no arm longer than `max_arm`, each in its least orientation, in order.
    pub fn all(max_arm: u32) -> impl Iterator<Item = Self> {
        let base = max_arm + 1;
        let all =
            (0..base.pow(4)).map(move |code| Self([3, 2, 1, 0].map(|place| code / base.pow(place) % base)));
        all.filter(|&arms| orientations().all(|orientation| arms <= arms.seen_from(orientation)))
    }
}

impl fmt::Display for Arms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.map(|arm| arm.to_string()).join(","))
    }
}
