//! What is asked of a search for the fewest moves, and what it has come to.

use std::fmt;
use std::time::Duration;

use crate::board::play::Play;

/// What is known of the fewest moves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bounds {
    /// No play has fewer. If it is more than the jumps of a play, there is none.
    pub lower: usize,
    /// The shortest that has been found.
    pub best: Option<Play>,
}

impl Bounds {
    pub fn upper(&self) -> Option<usize> {
        self.best.as_ref().map(Play::moves)
    }

    /// The fewest moves, if they are proved.
    pub fn proved(&self) -> Option<usize> {
        self.upper().filter(|&upper| upper == self.lower)
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.lower, self.upper()) {
            (lower, Some(upper)) if upper == lower => write!(f, "the fewest moves are {lower}"),
            (lower, Some(upper)) => write!(f, "the fewest moves are at least {lower} and at most {upper}"),
            (lower, None) => write!(f, "the fewest moves are at least {lower}"),
        }
    }
}

/// How far a search is to go.
#[derive(Clone, Copy)]
pub(crate) struct Aim<'a> {
    /// No search goes on that is expected to take more seconds.
    pub seconds_for_proof: f64,
    /// The same for the search that finds every shortest play. With none, they are not wanted.
    pub seconds_for_all: f64,
    /// If the proof is given up, beams go on until so long after the beginning.
    pub time_for_beams: Duration,
    /// No search is begun for a play of more moves.
    pub ceiling: usize,
    /// Hears of every change.
    pub report: &'a (dyn Fn(&Bounds) + Sync),
}
