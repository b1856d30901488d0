//! Answers that need every winning or every reachable position.
//!
//! The enumerator finds the positions. One engine on its level driver then gives each a value, computed
//! from those of its neighbours in the level before: the fewest moves, or the solutions and the odds.

mod engine;
mod moves;
mod odds;
mod sheet;
mod shortest;
#[cfg(test)]
mod tests;

pub use moves::{MoveLevels, levels_by_moves};
pub(super) use odds::{continuations, random_solution};
pub use shortest::{Shortest, count_shortest};

use crate::enumerate::{self, Options, Plan, Scope};
use crate::{Problem, Result};

/// Processor seconds and bytes to give one orbit its value.
const SECONDS_AN_ORBIT: f64 = 2e-7;
const BYTES_AN_ORBIT: f64 = 16.0;
/// The share of the reachable positions that win: 0.07 on the English board from the centre.
const WINNING_SHARE: f64 = 0.1;

/// The enumerator's plan, with the work on the values added to its estimate.
pub(crate) fn plan(problem: &Problem, scope: Scope, options: &Options) -> Result<Plan> {
    let mut plan = enumerate::plan_sets(problem, scope, options)?;
    let (share, symmetries) = match scope {
        Scope::Reachable => (1.0, problem.start_symmetries().len()),
        Scope::Winning => (WINNING_SHARE, problem.symmetries().len()),
    };
    let orbits = plan.estimate.positions * share / if options.no_symmetry { 1.0 } else { symmetries as f64 };
    let memory = plan.estimate.memory + orbits * BYTES_AN_ORBIT;
    plan.estimate.seconds += orbits * SECONDS_AN_ORBIT / plan.allowance.threads as f64;
    plan.estimate.memory = memory.min(plan.allowance.memory as f64);
    plan.estimate.disk += memory - plan.estimate.memory;
    Ok(plan)
}

/// Calls a function that is generic in the bitboard, at the width that the board needs.
macro_rules! at_width {
    ($problem:expr, $function:ident($($argument:expr),*)) => {
        if $problem.board().hole_count() <= 64 { $function::<u64>($($argument),*) } else { $function::<u128>($($argument),*) }
    };
}
use at_width;
