//! What `solve` tries, from top to bottom.

use std::time::Duration;

use super::moves::{Found, Wanted, fewest_moves};
use super::survivor;
use super::worth::{Approach, DEFAULT_TIME, Turn, begin, for_search, is_worth_starting, seconds_for_values};
use crate::board::play::{Play, longest_sweep};
use crate::board::{Finish, Jump, MAX_PACKED_HOLES, Problem};
use crate::check::play::is_solution;
use crate::enumerate::{self, Column, Scope, values};
use crate::error::{Error, Result, unless_full, unless_stopped};
use crate::invariant::bound::Bound;
use crate::invariant::class::finishes_in_class;
use crate::invariant::sieve::{Reason, Sieve};
use crate::questions::Objective;
use crate::questions::answers::Solution;
use crate::runtime::Context;
use crate::search::beam::{self, Fewest};
use crate::search::bounded::{self, Bounds};
use crate::search::ends::Ends;
use crate::search::outcome::{Outcome, Shortfall, disagreement};
use crate::search::{crosses, last_sweep, prover};
use crate::tablebase::Tablebase;

/// The default time for finding the fewest pegs, once the question that was asked has its answer.
const FEWEST_TIME: Duration = Duration::from_secs(10);
/// The time for finding which other starts can be solved.
pub(super) const ASIDE: Duration = Duration::from_secs(2);
/// Boards up to Wiegleb's are small enough for an exhaustive search from both ends. They are searched like any other,
/// and not solved by construction, unless they are asked for as crosses.
pub(super) const CLASSICAL_HOLES: usize = 45;
/// The search from both ends first has a turn when the beams have cost so many seconds, and again each time that their
/// cost has grown by the factor.
const BOTH_ENDS_AFTER: f64 = 0.2;
const BOTH_ENDS_GROWTH: f64 = 32.0;
/// The positions that the search from both ends may expand for each second that the beams have cost.
const BOTH_ENDS_POSITIONS: f64 = 5e8;

/// Answers `solve`. A tablebase, if one is given, must be for the problem's board and finish.
pub(crate) fn solve(
    problem: &Problem,
    objective: Objective,
    tablebase: Option<&Tablebase>,
    context: &Context,
) -> Result<Solution> {
    let solution = match problem.standing_survivor()? {
        Some(hole) => survivor::solve(problem, hole, objective, context)?,
        None => solve_freely(problem, objective, tablebase, context)?,
    };
    match solution.jumps.as_ref().filter(|_| solution.solvable == Some(true)) {
        Some(jumps) if !is_solution(problem, jumps) => {
            Err(Error::check("the solution that was found does not replay; please report this as a bug"))
        }
        _ => Ok(solution),
    }
}

/// As [`solve`], where any peg may be jumped.
fn solve_freely(
    problem: &Problem,
    objective: Objective,
    tablebase: Option<&Tablebase>,
    context: &Context,
) -> Result<Solution> {
    if objective == Objective::Worst {
        return worst(problem, &for_search(&context.within_by_default(DEFAULT_TIME)));
    }
    if let Some(tablebase) = tablebase.filter(|tablebase| tablebase.knows(problem.start().bits())) {
        begin(Approach::Tablebase, context);
        if !tablebase.has(problem.start().bits())? {
            return Ok(Solution { solvable: Some(false), is_looked_up: true, ..Solution::default() });
        } else if objective == Objective::Any {
            return Ok(solved(tablebase.solution(problem)?));
        }
    }
    let any = any_solution(problem, &context.within_by_default(DEFAULT_TIME))?;
    let lower_bound = (objective == Objective::Shortest).then_some(problem.solution_length().min(1));
    let (Some(true), Some(mut jumps)) = (any.solvable, any.jumps.clone()) else {
        return Ok(Solution { lower_bound: lower_bound.filter(|_| any.solvable.is_none()), ..any });
    };
    Ok(match objective {
        Objective::Any | Objective::Worst => any,
        Objective::Random(seed) => fair_draw(problem, seed, context)?,
        _ if problem.board().hole_count() > MAX_PACKED_HOLES => {
            Solution { lower_bound, shortfall: Some(Shortfall::Holes), ..any }
        }
        Objective::Shortest => {
            let bounds = Bounds { lower: 0, best: Some(Play { start: problem.start().bits(), jumps }) };
            let Found { bounds, solutions, shortfall, .. } =
                fewest_moves(problem, Wanted::Play, bounds, context)?;
            let (proved, lower_bound) = (bounds.proved().is_some(), lower_bound.max(Some(bounds.lower)));
            Solution {
                jumps: bounds.best.map(|play| play.jumps),
                proved,
                lower_bound,
                solutions,
                shortfall,
                ..any
            }
        }
        Objective::LongestSweep | Objective::LongestLastSweep => {
            let shortfall = match objective {
                Objective::LongestSweep => lengthen_any_sweep(problem, &mut jumps, context)?,
                _ => lengthen_last_sweep(problem, &mut jumps, &context.within_by_default(DEFAULT_TIME))?,
            };
            Solution { jumps: Some(jumps), proved: shortfall.is_none(), shortfall, ..any }
        }
    })
}

fn solved(jumps: Vec<Jump>) -> Solution {
    Solution { solvable: Some(true), jumps: Some(jumps), ..Solution::default() }
}

fn any_solution(problem: &Problem, context: &Context) -> Result<Solution> {
    if (problem.board().hole_count() > CLASSICAL_HOLES || problem.name().starts_with("cross:"))
        && let Some(jumps) = crosses::construct(problem)?
    {
        begin(Approach::Construction, context);
        return Ok(solved(jumps));
    }
    begin(Approach::QuickProofs, context);
    if let Some(reason) = Sieve::quick(problem, &context.deadline).reason() {
        return unsolvable(problem, Some(reason), context);
    }
    let mut nearest = Vec::new();
    match search_or_come_near(problem, context, &mut nearest)? {
        Outcome::Solved(jumps) => Ok(solved(jumps)),
        Outcome::Unsolvable => unsolvable(problem, None, context),
        Outcome::GaveUp => {
            let jumps =
                if nearest.is_empty() { beam::playout(problem, problem.solution_length()) } else { nearest };
            Ok(match is_solution(problem, &jumps) {
                true => solved(jumps),
                false => Solution {
                    jumps: Some(jumps),
                    shortfall: Some(Shortfall::of(context)),
                    ..Solution::default()
                },
            })
        }
    }
}

/// Looks for any one solution.
pub(crate) fn search(problem: &Problem, context: &Context) -> Result<Outcome> {
    match problem.survivor() {
        Some(hole) => survivor::search(problem, hole, context),
        None => search_or_come_near(problem, context, &mut Vec::new()),
    }
}

fn search_or_come_near(problem: &Problem, context: &Context, nearest: &mut Vec<Jump>) -> Result<Outcome> {
    problem.board().require_packed("search")?;
    Ends::of(problem).map_or(Ok(Outcome::Unsolvable), |ends| connect(&ends, Some(problem), context, nearest))
}

/// Runs ever wider beams, and between their passes gives turns to the enumerator and the search from both ends. The
/// enumerator can only take ends that are a problem's.
fn connect(
    ends: &Ends,
    problem: Option<&Problem>,
    context: &Context,
    nearest: &mut Vec<Jump>,
) -> Result<Outcome> {
    let (context, mut turn, mut both_ends_after) = (&for_search(context), Turn::default(), BOTH_ENDS_AFTER);
    begin(Approach::Beams, context);
    beam::connect(ends, context, nearest, &mut |spent| {
        if let Some(problem) = problem
            && let Some(found) = turn.take(
                spent,
                context,
                |context| enumerate::plan_sets(problem, Scope::Winning, context),
                |context| values::random_solution(problem, 0, context),
            )?
        {
            return Ok(Some(found.map_or(Outcome::Unsolvable, |(jumps, _)| Outcome::Solved(jumps))));
        }
        if ends.board.hole_count() > CLASSICAL_HOLES || spent <= both_ends_after {
            return Ok(None);
        }
        begin(Approach::BothEnds, context);
        let most = (both_ends_after * BOTH_ENDS_POSITIONS) as usize;
        both_ends_after *= BOTH_ENDS_GROWTH;
        let outcome = unless_full(context.search(|budget| bounded::meet(ends, most, budget)))?;
        Ok(outcome.filter(|outcome| *outcome != Outcome::GaveUp))
    })
}

/// What can be said beside the verdict: the starts that do work, and the fewest pegs.
fn unsolvable(problem: &Problem, reason: Option<Reason>, context: &Context) -> Result<Solution> {
    let mut solution = Solution { solvable: Some(false), reason, ..Solution::default() };
    if reason == Some(Reason::Class) {
        solution.other_starts = prover::other_starts(problem, &context.share(3).within(ASIDE), &search)?;
    }
    if *problem.finish() == Finish::Any && problem.board().hole_count() <= MAX_PACKED_HOLES {
        let context = context.within_by_default(FEWEST_TIME);
        // With borrowed pegs, play can end with only those.
        let floor = if problem.borrowed().peg_count() == 0 { 2 } else { 1 };
        solution.floor = Bound::find(problem, &context.deadline.share(2)).with_class.max(floor);
        let Fewest { jumps, proved, .. } = fewest_pegs(problem, solution.floor, &context)?;
        if !jumps.is_empty() || problem.has_borrowed(problem.start()) {
            (solution.jumps, solution.proved) = (Some(jumps), proved);
        }
    }
    Ok(solution)
}

/// The play that leaves the fewest pegs, of which `at_least` are known to remain.
pub(super) fn fewest_pegs(problem: &Problem, at_least: usize, context: &Context) -> Result<Fewest> {
    let (context, mut turn) = (&for_search(context), Turn::default());
    begin(Approach::Beams, context);
    beam::fewest_pegs(problem, at_least, context, &mut |spent| {
        let plan = |context: &Context| enumerate::plan_sets(problem, Scope::Reachable, context);
        let levels = turn.take(spent, context, plan, |context| {
            enumerate::levels(problem, &[Column::Positions], context)
        })?;
        Ok(levels.and_then(|levels| Some(levels.rows.last()?.pegs)))
    })
}

/// The game that ends soonest. The enumerator need only go as deep as the best that is known.
fn worst(problem: &Problem, context: &Context) -> Result<Solution> {
    let (mut turn, mut planned_for) = (Turn::default(), 0);
    begin(Approach::Beams, context);
    let (jumps, proved) = beam::worst(problem, context, &mut |spent, best| {
        if std::mem::replace(&mut planned_for, best) != best {
            turn = Turn::default();
        }
        let shallow = |context: &Context| context.changed(|options| options.depth = Some(best - 1));
        let plan =
            |context: &Context| enumerate::plan_levels(problem, &[Column::DeadEnds], &shallow(context));
        let list = |context: &Context| enumerate::levels(problem, &[Column::DeadEnds], &shallow(context));
        let levels = turn.take(spent, context, plan, list)?;
        Ok(levels.map(|levels| levels.rows.iter().position(|row| row.figures[0].bits() > 0).unwrap_or(best)))
    })?;
    Ok(Solution {
        jumps: Some(jumps),
        proved,
        shortfall: (!proved).then(|| Shortfall::of(context)),
        ..Solution::default()
    })
}

/// A fair draw from the solutions of a solvable problem, or else why it was not made.
fn fair_draw(problem: &Problem, seed: u64, context: &Context) -> Result<Solution> {
    let given_up =
        |shortfall| Ok(Solution { solvable: Some(true), shortfall: Some(shortfall), ..Solution::default() });
    if problem.board().hole_count() > MAX_PACKED_HOLES {
        return given_up(Shortfall::Holes);
    }
    let seconds = seconds_for_values(problem, context)?;
    if !is_worth_starting(seconds, context) {
        return given_up(Shortfall::Estimate(seconds));
    }
    begin(Approach::Enumeration, context);
    match unless_stopped(values::random_solution(problem, seed, context))? {
        None => given_up(Shortfall::Time),
        Some(Some((jumps, count))) => Ok(Solution { solutions: Some(count), ..solved(jumps) }),
        Some(None) => Err(disagreement()),
    }
}

/// Lengthens the last move of a solution. Gives the reason if there may be a longer one still.
fn lengthen_last_sweep(
    problem: &Problem,
    best: &mut Vec<Jump>,
    context: &Context,
) -> Result<Option<Shortfall>> {
    last_sweep::lengthen(problem, best, &for_search(context), |ends| {
        connect(ends, None, context, &mut Vec::new())
    })
}

/// As [`lengthen_last_sweep`], for the longest move anywhere in the solution.
fn lengthen_any_sweep(
    problem: &Problem,
    best: &mut Vec<Jump>,
    context: &Context,
) -> Result<Option<Shortfall>> {
    let seconds = seconds_for_values(problem, context)?;
    let (will_enumerate, mut other) = (is_worth_starting(seconds, context), best.clone());
    let mut first = context.within_by_default(DEFAULT_TIME);
    if will_enumerate {
        // The longer the sweep that is known, the fewer the enumerator has to look up. On a dense board those look-ups
        // cost far more than the forecast.
        let least = if problem.board().is_dense() { DEFAULT_TIME.as_secs_f64() } else { 0.1 };
        first = first.share(4).within(Duration::from_secs_f64((seconds / 4.0).clamp(least, 1e6)));
    }
    lengthen_last_sweep(problem, &mut other, &first)?;
    if longest_sweep(&other) > longest_sweep(best) {
        *best = other;
    }
    if longest_sweep(best) == last_sweep::most_jumps(problem) {
        return Ok(None);
    } else if !will_enumerate {
        return Ok(Some(Shortfall::Estimate(seconds)));
    }
    begin(Approach::Enumeration, context);
    let sweep = match values::longest_sweep(problem, longest_sweep(best), context) {
        Ok(Some(sweep)) => sweep,
        Ok(None) => return Ok(None),
        Err(error @ Error::Resources(_)) if !error.is_refusal() => return Ok(Some(Shortfall::Memory)),
        Err(Error::Stopped(_)) => return Ok(Some(Shortfall::Time)),
        Err(error) => return Err(error),
    };
    // The sweep is known to lie on a solution. Searches find the play before it and after it.
    let mut parts = Vec::new();
    for [from, to] in
        [[vec![problem.start().bits()], vec![sweep.start]], [vec![sweep.end()], finishes_in_class(problem)]]
    {
        let ends = Ends::new(problem.board(), from, to).ok_or_else(disagreement)?;
        match connect(&ends, None, context, &mut Vec::new())? {
            Outcome::Solved(jumps) => parts.push(jumps),
            Outcome::Unsolvable => return Err(disagreement()),
            Outcome::GaveUp => return Ok(Some(Shortfall::of(context))),
        }
    }
    *best = parts.join(&sweep.jumps[..]);
    Ok(None)
}
