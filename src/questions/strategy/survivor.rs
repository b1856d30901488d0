//! What is tried for a problem with a survivor.
//!
//! The enumerator cannot tell one peg from another, so it finds the positions that win if any peg may be jumped. Every
//! solution keeps to those, and the exact search then follows the survivor through them.

use std::time::Duration;
use web_time::Instant;

use num_bigint::BigUint;

use super::worth::{Approach, DEFAULT_TIME, begin, for_search, is_worth_starting};
use crate::board::play::Continuation;
use crate::board::{Finish, Hole, Jump, Problem, notation};
use crate::cluster::Team;
use crate::enumerate::{self, Count, Run, Scope, Sets, values};
use crate::error::{Error, Remedy, Result, Setting, unless_full, unless_stopped};
use crate::invariant::class::finishes_in_class;
use crate::invariant::sieve::Sieve;
use crate::questions::{Objective, Solution};
use crate::runtime::{Context, Deadline};
use crate::search::beam;
use crate::search::exact::{Best, Explorer, Game, Graph, State, Table};
use crate::search::outcome::{Outcome, Shortfall, attempt, disagreement};

/// About what the exact search takes for each winning position, on its one thread.
const SECONDS_A_POSITION: f64 = 1e-6;
/// The least that it takes for each. A job is refused only if that is far past the memory, since the forecast is rough.
const BYTES_A_POSITION: f64 = 10.0;
/// The default time for finding the fewest pegs, once the problem is known to have no solution.
const FEWEST_TIME: Duration = Duration::from_secs(3);

/// About the seconds of [`explore`], and the positions that it could meet.
fn forecast(problem: &Problem, context: &Context) -> Result<(f64, f64)> {
    require_alone(problem)?;
    if finishes_in_class(problem).is_empty() {
        return Ok((0.0, 0.0));
    }
    let plan = values::plan(&problem.without_survivor(), Scope::Winning, context)?;
    let positions = plan.forecast.reachable.iter().sum::<f64>() * plan.forecast.winning_share;
    Ok(if plan.is_settled() {
        (0.0, 0.0)
    } else {
        (plan.estimate.seconds + positions * SECONDS_A_POSITION, positions)
    })
}

pub(super) fn seconds(problem: &Problem, context: &Context) -> Result<f64> {
    Ok(forecast(problem, context)?.0)
}

/// Gives `work` an explorer that knows the problem's winning positions.
pub(super) fn explore<T: Send>(
    problem: &Problem,
    context: &Context,
    work: impl FnOnce(&mut Explorer, &Deadline) -> Result<T> + Send,
) -> Result<(T, Run)> {
    let (positions, began) = (forecast(problem, context)?.1, Instant::now());
    if positions * BYTES_A_POSITION > context.memory as f64 && !context.options.force {
        let cause = format!(
            "this job cannot fit: the survivor would be followed through about {positions:.0e} positions, all in memory"
        );
        return Err(Error::cannot_fit(cause)
            .or(Remedy::Raise(Setting::Memory))
            .or(Remedy::give(Setting::Force, "to go ahead")));
    }
    begin(Approach::Enumeration, context);
    let (relaxed, pegs) = (problem.without_survivor(), problem.start().peg_count());
    let (table, run) = enumerate::with_sets(&relaxed, Scope::Winning, context, |sets: &Sets| {
        let (mut table, budget) = (Table::new(problem.board(), sets.group), &sets.session.budget);
        for jumps in 0..sets.sizes.len().max(1) {
            let (mut level, mut leases) = (Vec::new(), Vec::new());
            sets.in_order(
                jumps..sets.sizes.len().min(jumps + 1),
                |position| table.canonical(position),
                |run| {
                    level.extend(run);
                    budget.reserve(2 * size_of_val(run) as u64).map(|lease| leases.push(lease))
                },
            )?;
            table.insert(pegs - jumps, &level, budget)?;
        }
        Ok(table)
    })?;
    let answer = context.on_one_thread().search(|budget| {
        work(
            &mut Explorer::new(&Game::of(problem), &|position| Ok(table.verdict(position)), budget),
            budget.deadline(),
        )
    })?;
    Ok((answer, Run { seconds: began.elapsed().as_secs_f64(), ..run }))
}

fn require_alone(problem: &Problem) -> Result<()> {
    problem.standing_survivor()?;
    problem.board().require_packed("search")?;
    match Team::current().size() {
        1 => Ok(()),
        _ => Err(Error::input("a survivor is not followed across MPI ranks; start this one without mpirun")),
    }
}

/// What `work` makes of the graph of the solutions, unless there are none.
fn of_solutions<T: Send>(
    problem: &Problem,
    context: &Context,
    work: impl FnOnce(&Graph, &Deadline) -> Result<T> + Send,
) -> Result<(Option<T>, Run)> {
    require_alone(problem)?;
    if finishes_in_class(problem).is_empty() {
        return Ok((None, Run::hashed_since(Instant::now())));
    }
    explore(problem, context, |explorer, deadline| {
        explorer.graph(State::of(problem))?.map(|graph| work(graph, deadline)).transpose()
    })
}

/// What `work` makes of the graph of all the games.
fn of_games<T: Send>(
    problem: &Problem,
    context: &Context,
    work: impl FnOnce(&Graph, &Deadline) -> Result<T> + Send,
) -> Result<T> {
    require_alone(problem)?;
    context.on_one_thread().search(|budget| {
        let game = Game::to_any_end(problem);
        let mut explorer = Explorer::new(&game, &|_| Ok(None), budget);
        work(explorer.graph(State::of(problem))?.ok_or_else(disagreement)?, budget.deadline())
    })
}

pub(crate) fn count(problem: &Problem, games: bool, context: &Context) -> Result<Count> {
    if context.options.double_check {
        return Err(
            Error::input("a count with a survivor has only one route").or(Remedy::Drop(Setting::DoubleCheck))
        );
    }
    let (by_end, run) = of_solutions(problem, context, |graph, deadline| graph.by_end(deadline))?;
    let games = games.then(|| {
        of_games(problem, context, |graph, deadline| Ok(graph.by_end(deadline)?.into_values().sum()))
    });
    let (by_end, borrowed) = (by_end.unwrap_or_default(), problem.borrowed().bits());
    let last_peg =
        |(end, paths): (u128, BigUint)| (Hole::new((end ^ borrowed).trailing_zeros() as usize), paths);
    Ok(Count {
        solutions: by_end.values().sum(),
        by_finish: by_end.into_iter().filter(|_| *problem.finish() == Finish::Any).map(last_peg).collect(),
        games: games.transpose()?,
        run,
        confirmed_by: Vec::new(),
    })
}

/// The fewest moves and the solutions with so few, unless there are none.
pub(crate) fn shortest(problem: &Problem, context: &Context) -> Result<(Option<(usize, BigUint)>, Run)> {
    of_solutions(problem, context, |graph, deadline| graph.shortest(deadline))
}

/// What follows each jump that wins.
pub(super) fn continuations(problem: &Problem, context: &Context) -> Result<Vec<Continuation>> {
    Ok(of_solutions(problem, context, |graph, deadline| graph.continuations(deadline))?.0.unwrap_or_default())
}

/// Looks for any one solution: by beams, and by the exact search once they have had half its time.
pub(super) fn search(problem: &Problem, survivor: Hole, context: &Context) -> Result<Outcome> {
    require_alone(problem)?;
    if problem.start().peg_count() < problem.finish_pegs() {
        return Ok(Outcome::Unsolvable);
    }
    let aside = &context.aside();
    let seconds = unless_full(seconds(problem, aside))?.filter(|&seconds| is_worth_starting(seconds, aside));
    let beams = seconds.map_or(context.clone(), |seconds| {
        context.share(2).within(Duration::from_secs_f64(0.05 + seconds / 2.0))
    });
    begin(Approach::Beams, context);
    let outcome = beam::with_survivor(problem, survivor, &for_search(&beams));
    if outcome != Outcome::GaveUp || seconds.is_none() {
        return Ok(outcome);
    }
    let found = unless_stopped(unless_full(explore(problem, aside, |explorer, _| {
        explorer.solution(State::of(problem))
    })))?;
    Ok(found
        .flatten()
        .map_or(Outcome::GaveUp, |(jumps, _)| jumps.map_or(Outcome::Unsolvable, Outcome::Solved)))
}

/// As `solutions::solve`, but for the check of the solution.
pub(super) fn solve(
    problem: &Problem,
    survivor: Hole,
    objective: Objective,
    context: &Context,
) -> Result<Solution> {
    let first = &context.within_by_default(DEFAULT_TIME);
    if objective == Objective::Worst {
        let worst =
            attempt(of_games(problem, first, |graph, deadline| graph.best(Best::FewestJumps, deadline)))?;
        let (proved, shortfall) = (worst.is_ok(), worst.as_ref().err().copied());
        let jumps = worst.unwrap_or_else(|_| beam::playout(problem, usize::MAX));
        return Ok(Solution { jumps: Some(jumps), proved, shortfall, ..Solution::default() });
    }
    begin(Approach::QuickProofs, context);
    let reason = Sieve::quick(problem, &first.deadline).reason();
    let lower_bound = (objective == Objective::Shortest).then_some(problem.solution_length().min(1));
    let any = match if reason.is_some() { Outcome::Unsolvable } else { search(problem, survivor, first)? } {
        Outcome::Solved(jumps) => {
            Solution { solvable: Some(true), jumps: Some(jumps), lower_bound, ..Solution::default() }
        }
        Outcome::Unsolvable => {
            let jumps = fewest_pegs(problem, first)?;
            return Ok(Solution {
                solvable: Some(false),
                reason,
                proved: jumps.is_some(),
                jumps,
                ..Solution::default()
            });
        }
        Outcome::GaveUp => {
            let (jumps, shortfall) =
                (beam::playout(problem, problem.solution_length()), Shortfall::of(first));
            return Ok(Solution {
                jumps: Some(jumps),
                shortfall: Some(shortfall),
                lower_bound,
                ..Solution::default()
            });
        }
    };
    if objective == Objective::Any {
        return Ok(any);
    }
    let best = match seconds(problem, context)? {
        seconds if !is_worth_starting(seconds, context) => Err(Shortfall::Estimate(seconds)),
        _ => attempt(of_solutions(problem, context, |graph, deadline| best(graph, objective, deadline)))?,
    };
    let is_drawn = matches!(objective, Objective::Random(_));
    Ok(match best {
        Ok((best, _)) => {
            let (jumps, solutions) = best.ok_or_else(disagreement)?;
            let lower_bound = lower_bound.map(|_| notation::moves(&jumps).count());
            Solution { jumps: Some(jumps), proved: !is_drawn, lower_bound, solutions, ..any }
        }
        Err(shortfall) => {
            Solution { jumps: any.jumps.filter(|_| !is_drawn), shortfall: Some(shortfall), ..any }
        }
    })
}

/// The solution that the objective asks for, and any count that goes with it.
fn best(graph: &Graph, objective: Objective, deadline: &Deadline) -> Result<(Vec<Jump>, Option<BigUint>)> {
    Ok(match objective {
        Objective::Random(seed) => {
            let (jumps, solutions) = graph.numbered(|solutions| values::below(solutions, seed));
            (jumps, Some(solutions))
        }
        Objective::LongestSweep => (graph.best(Best::LongestSweep, deadline)?, None),
        Objective::LongestLastSweep => (graph.best(Best::LongestLastSweep, deadline)?, None),
        _ => (graph.best(Best::FewestMoves, deadline)?, Some(graph.shortest(deadline)?.1)),
    })
}

/// The game that leaves the fewest pegs, if that is the question and all the games can be followed soon.
fn fewest_pegs(problem: &Problem, context: &Context) -> Result<Option<Vec<Jump>>> {
    if *problem.finish() != Finish::Any
        || problem.borrowed().peg_count() > 0
        || problem.board().require_packed("").is_err()
    {
        return Ok(None);
    }
    Ok(attempt(of_games(problem, &context.within(FEWEST_TIME), |graph, deadline| {
        graph.best(Best::MostJumps, deadline)
    }))?
    .ok())
}
