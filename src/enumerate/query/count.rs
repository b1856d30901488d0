//! Counts solutions and games.

use num_bigint::BigUint;

use super::double_check::{self, Series};
use super::levels::{Column, Levels, levels, plan_levels, plan_second_levels};
use super::run::{self, Run};
use super::setup::with_enumerator;
use super::survey::{self, Keep, Survey};
use super::tries::carry_out;
use super::winning_paths::{Paths, Summed, over_winning_set, watched};
use crate::board::{Finish, Hole, Problem};
use crate::cluster::Team;
use crate::enumerate::plan::{Needs, Plan};
use crate::enumerate::walk::enumerator::Figures;
use crate::enumerate::walk::tally::Tally;
use crate::error::Result;
use crate::invariant::filter::{self, PagodaFilter};
use crate::runtime::{Context, Method};

/// The most processor seconds that a double check spends on finding a winning set by a second method.
const LONGEST_CHECK: f64 = 1800.0;

/// The answer of [`count`](crate::count()) and [`count_games`](crate::count_games()).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    /// The sequences of jumps from the start to the finish. Symmetric copies count separately.
    pub solutions: BigUint,
    /// For the finish [`Finish::Any`], the solutions by the hole of the last peg, zeros left out.
    pub by_finish: Vec<(Hole, BigUint)>,
    /// The sequences of jumps that end with no jump left, if they were asked for.
    pub games: Option<BigUint>,
    /// How they were computed.
    pub run: Run,
    /// With [`double_check`](crate::Options::double_check), the two runs that agreed, `run` first.
    pub confirmed_by: Vec<Run>,
}

/// How [`count`](crate::count()), or with `games` [`count_games`](crate::count_games()), would run.
pub(crate) fn plan_count(problem: &Problem, games: bool, context: &Context) -> Result<Plan> {
    run::require_depth(context, problem.solution_length(), "the finish")?;
    if games {
        run::require_depth(
            context,
            problem.start().peg_count().saturating_sub(1),
            "the end of the longest game",
        )?;
    }
    let needs = Needs {
        depth: if games { usize::MAX } else { 0 },
        hash_only: games.then_some("games"),
        paths: games,
        solutions: true,
        takes_lists: true,
        ..Needs::default()
    };
    Plan::new(problem, needs, context)
}

/// Counts the solutions, and with `games` the games too.
pub(crate) fn count(problem: &Problem, games: bool, context: &Context) -> Result<Count> {
    let plan = plan_count(problem, games, context)?;
    if !context.options.double_check {
        return Ok(count_once(problem, games, (&plan, Summed::Quickest), context)?.0);
    }
    if plan.finishes.is_empty() && !games {
        // No finish is in the start's class. What can be checked is that both routes list the same levels.
        let context = &to_the_finish(problem, context);
        let Levels { run, confirmed_by, .. } = levels(problem, &[Column::Positions], context)?;
        return Ok(Count { solutions: BigUint::ZERO, by_finish: Vec::new(), games: None, run, confirmed_by });
    }
    let other_plan = second_route(problem, games, &plan, context)?;
    other_plan.require_room()?;
    let shares_set = other_plan.method == plan.method;
    if shares_set {
        context.note("only the bitmap method can find this winning set, so both runs use it; the first sums the paths in its blocks, and the second in hash tables");
    }
    let ways = if shares_set { [Summed::InBlocks, Summed::ByHash] } else { [Summed::Quickest; 2] };
    let (first, first_series) = count_once(problem, games, (&plan, ways[0]), context)?;
    let (second, second_series) = count_once(problem, games, (&other_plan, ways[1]), &other_plan.context)?;
    double_check::confirm(
        problem,
        [(&first.run, &first_series), (&second.run, &second_series)],
        false,
        context,
    )?;
    Ok(Count { confirmed_by: vec![first.run.clone(), second.run], ..first })
}

fn to_the_finish(problem: &Problem, context: &Context) -> Context {
    context.changed(|options| options.depth = Some(problem.solution_length()))
}

/// The route that would check `first`, if one is asked for.
pub(crate) fn plan_second_count(
    problem: &Problem,
    games: bool,
    first: &Plan,
    context: &Context,
) -> Result<Option<Plan>> {
    if context.options.double_check && first.finishes.is_empty() && !games {
        let context = &to_the_finish(problem, context);
        let first = plan_levels(problem, &[Column::Positions], context)?;
        return plan_second_levels(problem, &[Column::Positions], &first, context);
    }
    context.options.double_check.then(|| second_route(problem, games, first, context)).transpose()
}

/// Another method, or the bitmap method again if any other would take too long.
fn second_route(problem: &Problem, games: bool, first: &Plan, context: &Context) -> Result<Plan> {
    let second = double_check::second_route(first, context, |context| plan_count(problem, games, context))?;
    // The sum in blocks needs the whole winning set in one process.
    let is_out_of_reach = first.method == Method::Bitmap
        && Team::current().size() == 1
        && second.work.iter().sum::<f64>() > LONGEST_CHECK * 1e9;
    Ok(if is_out_of_reach { first.clone() } else { second })
}

/// The count, and the figures by which another route can check it.
fn count_once(
    problem: &Problem,
    games: bool,
    (plan, summed): (&Plan, Summed),
    context: &Context,
) -> Result<(Count, Vec<Series>)> {
    let finishes = &plan.finishes;
    if let Some(reason) = plan.impossible {
        context.note(&format!("no solutions: {reason}; `prove` shows why"));
    }
    let (Paths { to_finishes, reachable, mut series }, run) =
        carry_out(problem, plan, context, |session, plan| match &plan.cut {
            _ if finishes.is_empty() && !games => Ok(Paths::default()),
            Some(cut) => over_winning_set(session, problem, plan, cut, summed),
            None => {
                let depth = if games { usize::MAX } else { problem.solution_length() };
                // Levels that have been pruned cannot be compared.
                let filters =
                    (!games && !context.options.double_check).then(|| filters(problem, plan, context));
                let reachable = Figures {
                    paths: true,
                    watched: finishes,
                    filters: filters.as_deref(),
                    ..Figures::default()
                };
                let survey = Survey { depth, reachable, winning: None, keep: Keep::Nothing };
                let rows = with_enumerator!(session, problem, plan, |enumerator| survey::survey(
                    enumerator, problem, plan, survey
                )?
                .reachable);
                let of = |figure: fn(&Tally) -> &BigUint| rows.iter().map(figure).cloned().collect();
                let series =
                    vec![("paths", of(|row| &row.paths)), ("games_ending", of(|row| &row.games_ending))];
                Ok(Paths { to_finishes: watched(&rows), reachable: rows, series })
            }
        })?;
    let last_peg =
        |place: usize| Hole::new((finishes[place] ^ problem.borrowed().bits()).trailing_zeros() as usize);
    let any = *problem.finish() == Finish::Any;
    let count = Count {
        solutions: to_finishes.iter().map(|(_, paths)| paths).sum(),
        by_finish: to_finishes
            .iter()
            .filter(|_| any)
            .map(|(place, paths)| (last_peg(*place), paths.clone()))
            .collect(),
        games: games.then(|| reachable.iter().map(|row| &row.games_ending).sum()),
        run,
        confirmed_by: Vec::new(),
    };
    // The answers belong to the finish's level. Each finish's share is weighted by its place, to tell them apart.
    let at_finish = |figure: BigUint| [vec![BigUint::ZERO; problem.solution_length()], vec![figure]].concat();
    series.extend([
        ("positions", reachable.iter().map(|row| row.positions.into()).collect()),
        ("the count of solutions", at_finish(count.solutions.clone())),
        (
            "the solutions' sum by finish",
            at_finish(to_finishes.iter().map(|(place, paths)| paths * (place + 1)).sum()),
        ),
    ]);
    Ok((count, series))
}

/// Pagodas to prune the hash method with, chosen in at most about a thirtieth of the job's processor time.
fn filters(problem: &Problem, plan: &Plan, context: &Context) -> Vec<PagodaFilter> {
    let (ends, programs) = ([&problem.starts()[..], &plan.finishes], plan.linear_programs(problem, 30.0));
    filter::for_counting(problem.board(), ends, &plan.group, &plan.work, programs, &context.deadline)
}
