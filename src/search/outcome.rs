//! How a search ended, and why a question was left open.

use crate::board::Jump;
use crate::error::{Error, Result};
use crate::runtime::Context;

/// What a search came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Solved(Vec<Jump>),
    /// It is proved that there is no solution.
    Unsolvable,
    /// Time or memory ran out, and nothing is known.
    GaveUp,
}

impl Outcome {
    pub fn solvable(&self) -> Option<bool> {
        (*self != Self::GaveUp).then_some(*self != Self::Unsolvable)
    }
}

/// Why a question was left open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shortfall {
    Time,
    Memory,
    /// The board does not fit a bitboard.
    Holes,
    /// There were so many cases that only a sample was followed.
    Sampled,
    /// No more was asked for.
    Unasked,
    /// Work was not started, since it would take about so many seconds.
    Estimate(f64),
}

impl Shortfall {
    /// Why a search under this context has given up.
    pub fn of(context: &Context) -> Self {
        if context.deadline.has_passed() { Self::Time } else { Self::Memory }
    }
}

/// The answer of work that may run out of time or memory, or else which it was.
pub(crate) fn attempt<T>(outcome: Result<T>) -> Result<Result<T, Shortfall>> {
    match outcome {
        Err(Error::Stopped(_)) => Ok(Err(Shortfall::Time)),
        Err(Error::Resources(_)) => Ok(Err(Shortfall::Memory)),
        outcome => outcome.map(Ok),
    }
}

pub(crate) fn disagreement() -> Error {
    Error::check("the search and the enumeration disagree; please report this as a bug")
}
