//! Conway's soldiers: an army starts where `y <= 0`, and jumps to put one soldier on `(0, level)`.
//!
//! ```
//! use std::time::Duration;
//! use pegcount::{Lattice, games::army};
//!
//! let army::Answer::Searched(found) = army::smallest(3, Lattice::Square, Duration::from_secs(60))? else {
//!     panic!("level 3 is within reach");
//! };
//! assert!(found.proved() && found.lower_bound == 8);
//! # Ok::<(), pegcount::Error>(())
//! ```

mod branch;
mod check;
mod field;
mod golden;
pub mod infinite;
mod order;
mod program;
mod search;
mod simplex;

use std::time::Duration;

pub(crate) use field::Field;
pub use golden::Weights;

use super::{Jump, Point};
use crate::{Error, Lattice, Options, Result};

/// The highest level that may be asked about. No lattice lets an army past 8.
pub(crate) const MAX_LEVEL: u32 = 1000;

/// Soldiers, and the jumps that turn them into one soldier on the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Army {
    /// Where the soldiers stand at first.
    pub start: Vec<Point>,
    /// The jumps, in order.
    pub jumps: Vec<Jump>,
}

/// What a search for the smallest army established.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Smallest {
    /// The best army found, if the time sufficed for any.
    pub army: Option<Army>,
    /// Proved: no army anywhere on the half-plane has fewer soldiers.
    pub lower_bound: u32,
}

impl Smallest {
    /// Whether there is an army, and none is smaller.
    pub fn proved(&self) -> bool {
        self.army.as_ref().is_some_and(|army| army.start.len() == self.lower_bound as usize)
    }
}

/// Whether a level can be reached, and by how few.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Answer {
    /// No finite army arrives: the whole half-plane weighs no more than the goal.
    Unreachable(Weights),
    /// The weights allow an army, so one was looked for.
    Searched(Smallest),
}

/// Finds a smallest army for a level up to 1000, or does as well as it can within the time.
///
/// The triangular lattice has the steps `(1, -1)` and `(-1, 1)` besides those of the square one.
pub fn smallest(level: u32, lattice: Lattice, time_limit: Duration) -> Result<Answer> {
    smallest_with(level, lattice, &Options { time_limit: Some(time_limit), ..Options::default() })
}

/// As [`smallest`], with the time limit of the options, if any, and their [`Cancel`](crate::Cancel).
pub fn smallest_with(level: u32, lattice: Lattice, options: &Options) -> Result<Answer> {
    if level > MAX_LEVEL {
        return Err(Error::input(format!("level {level} is past the limit; give one from 0 to {MAX_LEVEL}")));
    }
    let field = Field { lattice, level: level as i32 };
    let weights = Weights::new(field);
    if weights.forbid() {
        return Ok(Answer::Unreachable(weights));
    }
    let found = search::smallest(field, options.started().deadline().clone());
    if let Some(army) = &found.army {
        check::replay(army, lattice, field.goal())?;
        if army.start.len() < found.lower_bound as usize {
            return Err(Error::Check("an army is smaller than its lower bound; please report this".into()));
        }
    }
    Ok(Answer::Searched(found))
}
