//! Finds a solution, or proves that there is none. `strategy` has what is tried.

use super::answers::Solution;
use super::{Objective, strategy};
use crate::board::Problem;
use crate::error::Result;
use crate::runtime::{Context, Options};
use crate::tablebase::Tablebase;

/// Finds a solution, or proves that there is none.
///
/// Without a time limit the search for a first solution gives up after a minute. So does the search for a better one,
/// unless a proof is expected within half an hour or [`Options::force`] is set. The best play so far is then given.
///
/// ```
/// use pegcount::{Objective, Options, Problem};
///
/// let problem = Problem::named("triangle:5")?.finish_on("a1")?;
/// let solution = pegcount::solve(&problem, Objective::Shortest, &Options::default())?;
/// assert!(solution.solvable == Some(true) && solution.proved);
/// assert_eq!(problem.board().moves(&solution.jumps.unwrap()).len(), 10);
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn solve(problem: &Problem, objective: Objective, options: &Options) -> Result<Solution> {
    strategy::solve(problem, objective, None, &Context::new(options)?)
}

impl Tablebase {
    /// As [`solve`], from the file alone. The problem has the file's board and finish, and any start.
    ///
    /// If there is no solution, no play is given. If there is, any objective but [`Objective::Any`] is sought as usual.
    pub fn solve(&self, problem: &Problem, objective: Objective, options: &Options) -> Result<Solution> {
        self.require_for(problem)?;
        strategy::solve(problem, objective, Some(self), &Context::unchecked(options)?)
    }
}
