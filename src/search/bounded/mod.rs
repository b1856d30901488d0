//! The fewest moves without listing the winning positions: a search from both ends under lower bounds.
//! docs/searches.md has the method.

mod aim;
mod beam;
mod bound;
mod first_moves;
mod front;
mod learner;
mod lookup;
mod meet;
mod mover;
mod pagodas;
mod pattern;
mod round;
mod search;
mod setup;
mod short_plays;
mod solver;
mod table;
#[cfg(test)]
mod tests;
mod trace;
mod tuner;
mod value;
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

/// Narrows the bounds as far as the aim allows. Gives the layers of the shortest plays, which are none if there is no
/// play, or else the reason why it stopped short of them. The ends are at least one jump apart.
pub(crate) fn narrow(ends: &Ends, bounds: &mut Bounds, aim: Aim, budget: &Budget) -> Result<Verdict> {
    fn run<W: Word>(ends: &Ends, bounds: &mut Bounds, aim: Aim, budget: &Budget) -> Result<Verdict> {
        Solver::new(ends, &Rules::<W>::new(ends.board, &ends.group), budget, aim, bounds).run()
    }
    bounds.lower = bounds.lower.max(1);
    Ok(unless_stopped(at_width!(ends.board, run(ends, bounds, aim, budget)))?.unwrap_or(Err(Shortfall::Time)))
}
