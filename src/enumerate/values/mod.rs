//! Answers that need every winning or every reachable position.
//!
//! The enumerator finds the positions. One engine on its level driver then gives each a value, computed
//! from those of its neighbours in the level before: the fewest moves, or the solutions and the odds.

mod engine;
mod fewest_moves;
mod longest_sweep;
mod odds;
mod odds_table;
mod page;
mod shortest_plays;
#[cfg(test)]
mod tests;

pub(crate) use fewest_moves::by_moves;
pub(crate) use longest_sweep::longest_sweep;
pub(crate) use odds::{below, continuations, random_solution};
pub(crate) use odds_table::OddsTable;
pub(crate) use shortest_plays::shortest_layers;

use super::{Plan, Scope, plan_sets};
use crate::board::Problem;
use crate::error::Result;
use crate::runtime::Context;

/// Processor seconds to give an orbit its value: to sort it, and for each of the board's jumps.
const SECONDS_AN_ORBIT: f64 = 3e-7;
const SECONDS_A_JUMP: f64 = 4e-9;
/// The bytes of an orbit with its value, and more in the widest level, which is sorted and indexed.
const BYTES_AN_ORBIT: (f64, f64) = (16.0, 48.0);

/// The enumerator's plan, with the work on the values added to its estimate.
pub(crate) fn plan(problem: &Problem, scope: Scope, context: &Context) -> Result<Plan> {
    plan_keeping(problem, scope, BYTES_AN_ORBIT.0, context)
}

/// As [`plan`], where each orbit of a winning set keeps so many bytes.
fn plan_keeping(problem: &Problem, scope: Scope, bytes: f64, context: &Context) -> Result<Plan> {
    let mut plan = plan_sets(problem, scope, context)?;
    // Only the values of a winning set are all kept.
    let (share, symmetries, kept) = match scope {
        Scope::Reachable | Scope::FirstLevels(_) => (1.0, problem.start_symmetries().len(), 0.0),
        Scope::Winning => (plan.forecast.winning_share, problem.symmetries().len(), bytes),
    };
    let share = share / if context.options.no_symmetry { 1.0 } else { symmetries as f64 };
    let levels = || plan.forecast.reachable.iter().map(|positions| positions * share);
    let (orbits, widest) = (levels().sum::<f64>(), levels().fold(0.0, f64::max));
    let seconds = orbits * (SECONDS_AN_ORBIT + SECONDS_A_JUMP * problem.board().jumps().len() as f64);
    plan.add_work((0.0, seconds), orbits * kept + widest * BYTES_AN_ORBIT.1);
    Ok(plan)
}
