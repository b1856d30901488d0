//! Position classes as colourings that a person can look at, on boards of any size.
//!
//! A colour is a number from 0 to 3, and the three holes of every jump XOR to 0. So the XOR over the pegs
//! never changes. Colours 1, 2 and 3 in diagonal stripes are the classical rule of three; colours 0 and 1
//! alone are a set of holes on which the number of pegs keeps its parity.

use std::fmt;

use super::class::Classes;
use crate::board::{Board, Hole, MAX_PACKED_HOLES, Position};

/// How the colours 0 to 3 are written.
pub(crate) const LETTERS: [char; 4] = ['-', 'A', 'B', 'C'];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Colouring(Vec<u8>);

impl Colouring {
    /// Colourings that between them tell all classes apart, the stripes first. Beyond 128 holes there are
    /// only the stripes, and on no lattice there are none.
    pub fn all(board: &Board) -> Vec<Self> {
        let stripes = [1, 2].into_iter().filter(|_| !board.is_listed()).map(|slope| {
            let colour = |(x, y): (i32, i32)| ((x + slope * y) % 3 + 1) as u8;
            Self(board.holes().map(|hole| colour(board.cell(hole))).collect())
        });
        let mut all: Vec<Self> = stripes.filter(|stripes| stripes.fits(board)).collect();
        all.dedup();
        if board.hole_count() <= MAX_PACKED_HOLES {
            let classes = Classes::new(board);
            let parity = |bit| board.holes().map(|hole| (classes.of(hole.bit()) >> bit & 1) as u8).collect();
            all.extend((0..classes.bits()).map(|bit| Self(parity(bit))));
        }
        all
    }

    fn fits(&self, board: &Board) -> bool {
        board
            .jumps()
            .iter()
            .all(|jump| self.colour(jump.from) ^ self.colour(jump.over) == self.colour(jump.to))
    }

    pub fn colour(&self, hole: Hole) -> u8 {
        self.0[hole.index()]
    }

    /// The XOR of the colours under the pegs, which no jump changes.
    pub fn of(&self, position: &Position) -> u8 {
        position.pegs().fold(0, |sum, hole| sum ^ self.colour(hole))
    }
}

/// A letter a hole, in reading order.
impl fmt::Display for Colouring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&colour| write!(f, "{}", LETTERS[usize::from(colour)]))
    }
}
