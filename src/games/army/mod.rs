//! Conway's soldiers: an army starts where `y <= 0`, and jumps to put one soldier on `(0, level)`.
//!
//! ```
//! use pegcount::{Lattice, Options, games::army};
//!
//! let army::Answer::Searched(found) = army::smallest(3, Lattice::Square, &Options::default())? else {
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

use super::{Jump, Point};
use crate::board::Lattice;
use crate::error::{Error, Result};
use crate::runtime::{Context, Options};

pub(crate) use field::Field;
pub use golden::Weights;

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
/// Of the options it takes the time limit, if there is one, and the [`Cancel`](crate::Cancel).
pub fn smallest(level: u32, lattice: Lattice, options: &Options) -> Result<Answer> {
    if level > MAX_LEVEL {
        return Err(Error::input(format!("level {level} is past the limit; give one from 0 to {MAX_LEVEL}")));
    }
    lattice.require_steps()?;
    let field = Field { lattice, level: level as i32 };
    let weights = Weights::new(field);
    if weights.forbid() {
        return Ok(Answer::Unreachable(weights));
    }
    let found = search::smallest(field, Context::unchecked(options)?.deadline);
    if let Some(army) = &found.army {
        check::replay(army, lattice, field.goal())?;
        if army.start.len() < found.lower_bound as usize {
            return Err(Error::check("an army is smaller than its lower bound; please report this"));
        }
    }
    Ok(Answer::Searched(found))
}
