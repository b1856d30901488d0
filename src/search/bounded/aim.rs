//! How far a search for the fewest moves is to go, and the bounds that it has found.

use std::fmt;
use std::time::Duration;

use crate::board::play::Play;

/// What is known of the fewest moves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bounds {
    /// No play has fewer moves. A bound above the number of jumps in a play means that there is no play.
    pub lower: usize,
    /// The shortest play that has been found.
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
    /// A search for the proof is given up if it is expected to take more seconds than this.
    pub seconds_for_proof: f64,
    /// The same limit for the search that finds every shortest play. Zero skips that search.
    pub seconds_for_all: f64,
    /// If the proof is given up, beams look for shorter plays until this long after the solver began.
    pub time_for_beams: Duration,
    /// No search is begun for a play of more moves.
    pub ceiling: usize,
    /// Is called with the bounds whenever they may have changed.
    pub report: &'a (dyn Fn(&Bounds) + Sync),
}
