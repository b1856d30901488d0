//! The strategy of [`solve`]: a construction, then the quick proofs, then the search, then any enumeration.

use std::time::Duration;

use num_bigint::BigUint;

use super::limits::{self, DEFAULT_TIME, is_worth_starting};
use super::prove::{ASIDE, other_starts};
use super::replay::is_solution;
use super::search::{self, Fewest, Outcome};
use super::{Limits, exact};
use crate::board::{Finish, Jump, MAX_PACKED_HOLES};
use crate::control::unless_stopped;
use crate::enumerate::Scope;
use crate::invariant::bound::Bound;
use crate::invariant::sieve::{Reason, Sieve};
use crate::proof::certificate::OtherStarts;
use crate::proof::crosses;
use crate::{Error, Options, Problem, Result};

/// What the fewest pegs may take by default, once the question that was asked has its answer.
const FEWEST_TIME: Duration = Duration::from_secs(10);
/// The classical boards, up to Wiegleb's, are searched like any other unless they are asked for as crosses.
const CLASSICAL_HOLES: usize = 45;

/// Which solution [`solve`] looks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// The first that is found.
    #[default]
    Any,
    /// One with the fewest moves.
    Shortest,
    /// One drawn uniformly from all of them. The same seed draws the same one.
    Random(u64),
}

/// The answer of [`solve`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Solution {
    /// Proved either way, or `None` if the search gave up.
    pub solvable: Option<bool>,
    /// A solution, which has been replayed. If there is none and the finish is [`Finish::Any`], the play that
    /// leaves the fewest pegs that were found. `None` after giving up, on a fair draw too.
    pub jumps: Option<Vec<Jump>>,
    /// Whether no solution has fewer moves or, if there is none, no play leaves fewer pegs. False if that was
    /// not asked, or not settled.
    pub proved: bool,
    /// How many solutions have the fewest moves, or how many a random one was drawn from.
    pub solutions: Option<BigUint>,
    /// Why the search or the objective was given up.
    pub(crate) shortfall: Option<Shortfall>,
    /// The quick proof that there is no solution, if it took no search.
    pub(crate) reason: Option<Reason>,
    pub(crate) other_starts: Option<OtherStarts>,
    /// At least so many pegs must remain.
    pub(crate) floor: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shortfall {
    Time,
    Memory,
    /// The board does not fit a bitboard.
    Holes,
    /// An enumeration was not started, since it would take about so many seconds.
    Estimate(f64),
}

/// Finds a solution, or proves that there is none.
///
/// Without a time limit the search for a first solution gives up after a minute, and the objective is given up
/// if it is expected to take over half an hour, unless [`Options::force`] is set.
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
    let options = &options.started();
    let any = any_solution(problem, options)?;
    if any.solvable != Some(true) {
        return Ok(any);
    }
    let solution = match objective {
        Objective::Any => any,
        Objective::Shortest => {
            let work = || {
                let shortest = exact::count_shortest(problem, options)?;
                Ok(shortest.moves.map(|_| (shortest.jumps, shortest.solutions)))
            };
            let enumerated = enumerated(problem, options, work)?;
            let proved = enumerated.jumps.is_some();
            Solution { proved, jumps: enumerated.jumps.or(any.jumps), ..enumerated }
        }
        Objective::Random(seed) => {
            enumerated(problem, options, || exact::random_solution(problem, seed, options))?
        }
    };
    if solution.jumps.as_ref().is_some_and(|jumps| !is_solution(problem, jumps)) {
        return Err(Error::Check(
            "the solution that was found does not replay; please report this as a bug".into(),
        ));
    }
    Ok(solution)
}

fn any_solution(problem: &Problem, options: &Options) -> Result<Solution> {
    let solved = |jumps| Ok(Solution { solvable: Some(true), jumps: Some(jumps), ..Solution::default() });
    if (problem.board().hole_count() > CLASSICAL_HOLES || problem.name().starts_with("cross:"))
        && let Some(jumps) = crosses::construct(problem)?
    {
        return solved(jumps);
    }
    let options = options.started_within(DEFAULT_TIME);
    let limits = Limits::of(&options);
    let reason = Sieve::quick(problem, &limits.deadline).reason();
    match if reason.is_some() { Outcome::Unsolvable } else { search::solve(problem, &limits)? } {
        Outcome::Solved(jumps) => solved(jumps),
        Outcome::Unsolvable => unsolvable(problem, reason, &options),
        Outcome::GaveUp => {
            let shortfall = if limits.deadline.has_passed() { Shortfall::Time } else { Shortfall::Memory };
            Ok(Solution { shortfall: Some(shortfall), ..Solution::default() })
        }
    }
}

/// What can be said beside the verdict: the starts that do work, and the fewest pegs.
fn unsolvable(problem: &Problem, reason: Option<Reason>, options: &Options) -> Result<Solution> {
    let mut solution = Solution { solvable: Some(false), reason, ..Solution::default() };
    if reason == Some(Reason::Class) {
        solution.other_starts = other_starts(problem, &Limits::of(options).within(ASIDE))?;
    }
    if *problem.finish() == Finish::Any && problem.board().hole_count() <= MAX_PACKED_HOLES {
        let limits = Limits::of(&options.started_within(FEWEST_TIME));
        // With borrowed pegs, play can end with only those.
        let floor = if problem.borrowed().peg_count() == 0 { 2 } else { 1 };
        solution.floor = Bound::find(problem, &limits.deadline).with_class.max(floor);
        let Fewest { jumps, proved, .. } = search::fewest_pegs(problem, solution.floor, &limits)?;
        (solution.jumps, solution.proved) = (Some(jumps), proved);
    }
    Ok(solution)
}

/// The solution and the count that `work` gets from all the winning positions of a solvable problem, or else
/// why it was not done.
fn enumerated(
    problem: &Problem,
    options: &Options,
    work: impl FnOnce() -> Result<Option<(Vec<Jump>, BigUint)>>,
) -> Result<Solution> {
    let solvable = Solution { solvable: Some(true), ..Solution::default() };
    let given_up = |shortfall| Ok(Solution { shortfall: Some(shortfall), ..solvable.clone() });
    if problem.board().hole_count() > MAX_PACKED_HOLES {
        return given_up(Shortfall::Holes);
    }
    let seconds = limits::seconds(problem, options, |options| exact::plan(problem, Scope::Winning, options))?;
    if !is_worth_starting(seconds, options) {
        return given_up(Shortfall::Estimate(seconds));
    }
    match unless_stopped(work())? {
        None => given_up(Shortfall::Time),
        Some(Some((jumps, count))) => Ok(Solution { jumps: Some(jumps), solutions: Some(count), ..solvable }),
        Some(None) => Err(search::disagreement()),
    }
}
