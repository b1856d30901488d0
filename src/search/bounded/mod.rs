//! The bounded search: finds the fewest moves from both ends, under lower bounds, without listing the winning
//! positions. docs/searches.md has the method. A *move* is a run of jumps by one peg, and the *cutoff* is the most
//! moves allowed.
//!
//! | part | modules |
//! |---|---|
//! | Raises the cutoff until the bounds meet; start here | `solver`, `aim` |
//! | Searches under one cutoff | `search`, `setup`, `frontier`, `expansion`, `mover`, `table`, `trace` |
//! | Prunes that search | `pattern`, `views`, `bound`, `lookup`, `pagodas`, `tuner` |
//! | Finds short plays, for the upper bound | `short_plays`, `beam`, `network`, `learner` |
//! | Other searches that share these parts | `meet`, `first_moves` |

mod aim;
mod beam;
mod bound;
mod expansion;
mod first_moves;
mod frontier;
mod learner;
mod lookup;
mod meet;
mod mover;
mod network;
mod pagodas;
mod pattern;
mod search;
mod setup;
mod short_plays;
mod solver;
mod table;
#[cfg(test)]
mod tests;
mod trace;
mod tuner;
mod views;

pub(crate) use aim::{Aim, Bounds};
pub(crate) use first_moves::Forecast;
pub(crate) use first_moves::{by_moves, forecast};
pub(crate) use meet::meet;

use self::solver::{Solver, Verdict};
use super::ends::Ends;
use super::outcome::Shortfall;
use crate::board::rules::Rules;
use crate::board::word::{Word, at_width};
use crate::error::{Result, unless_stopped};
use crate::runtime::Budget;

/// Narrows the bounds as far as the aim allows. Gives the positions after each move of the shortest plays (none if
/// there is no play), or else the reason why it stopped early. The ends must be at least one jump apart.
pub(crate) fn narrow(ends: &Ends, bounds: &mut Bounds, aim: Aim, budget: &Budget) -> Result<Verdict> {
    fn run<W: Word>(ends: &Ends, bounds: &mut Bounds, aim: Aim, budget: &Budget) -> Result<Verdict> {
        Solver::new(ends, &Rules::<W>::new(ends.board, &ends.group), budget, aim, bounds).run()
    }
    bounds.lower = bounds.lower.max(1);
    Ok(unless_stopped(at_width!(ends.board, run(ends, bounds, aim, budget)))?.unwrap_or(Err(Shortfall::Time)))
}
