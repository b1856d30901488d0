//! Counts solutions and games.

use std::sync::Arc;

use num_bigint::BigUint;

use super::run::{self, Run};
use super::setup::with_enumerator;
use super::survey::{self, Keep, Survey};
use crate::board::{Finish, Hole, Problem};
use crate::enumerate::Options;
use crate::enumerate::bitmap::{BitmapEnumerator, Cut};
use crate::enumerate::hash::{self, HashEnumerator, Layout, Within};
use crate::enumerate::plan::{Needs, Plan};
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::Walk;
use crate::enumerate::walk::enumerator::{Enumerator, Figures, Seed};
use crate::enumerate::walk::level::Level;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::stage::Stage;
use crate::enumerate::walk::tally::Tally;
use crate::invariant::guards::{self, Guard};
use crate::{Error, Result};

/// The answer of [`count`] and [`count_games`].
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
}

/// Counts the solutions.
///
/// ```
/// # use pegcount::{Options, Problem};
/// let count = pegcount::count(&Problem::named("triangle:5")?, &Options::default())?;
/// assert_eq!((count.solutions, count.by_finish.len()), (29760u32.into(), 4));
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn count(problem: &Problem, options: &Options) -> Result<Count> {
    counted(problem, false, options)
}

/// Counts the solutions and the games. That needs the paths to every position, the losing ones too.
///
/// ```
/// # use pegcount::{Options, Problem};
/// let count = pegcount::count_games(&Problem::named("triangle:5")?, &Options::default())?;
/// assert_eq!(count.games, Some(568630u32.into()));
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn count_games(problem: &Problem, options: &Options) -> Result<Count> {
    counted(problem, true, options)
}

/// How [`count`], or with `games` [`count_games`], would run.
pub(crate) fn plan_count(problem: &Problem, games: bool, options: &Options) -> Result<Plan> {
    run::require_depth(options, problem.solution_length(), "the finish")?;
    if games {
        run::require_depth(
            options,
            problem.start().peg_count().saturating_sub(1),
            "the end of the longest game",
        )?;
    }
    let needs = Needs {
        depth: if games { usize::MAX } else { 0 },
        hash_only: games.then_some("games"),
        paths: games,
        solutions: true,
        winning: false,
    };
    Plan::new(problem, needs, options)
}

fn counted(problem: &Problem, games: bool, options: &Options) -> Result<Count> {
    let options = &options.started();
    let plan = plan_count(problem, games, options)?;
    let finishes = plan.finishes.clone();
    if let Some(reason) = plan.impossible {
        options.note(&format!("no solutions: {reason}; `prove` shows why"));
    }
    let ((paths, rows), run) = run::carry_out(problem, &plan, options, |session| match &plan.cut {
        _ if finishes.is_empty() && !games => Ok((Vec::new(), Vec::new())),
        Some(cut) => Ok((over_winning_set(session, problem, &plan, cut, &finishes)?, Vec::new())),
        None => {
            let depth = if games { usize::MAX } else { problem.solution_length() };
            let guards = (!games).then(|| guards(problem, &plan, options));
            let reachable =
                Figures { paths: true, watched: &finishes, guards: guards.as_deref(), ..Figures::default() };
            let survey = Survey { depth, reachable, winning: None, keep: Keep::Nothing };
            let rows = with_enumerator!(session, problem, plan, |enumerator| survey::survey(
                enumerator, problem, &plan, survey
            )?
            .reachable);
            Ok((watched(&rows), rows))
        }
    })?;
    let last_peg =
        |place: usize| Hole::new((finishes[place] ^ problem.borrowed().bits()).trailing_zeros() as usize);
    let any = *problem.finish() == Finish::Any;
    Ok(Count {
        solutions: paths.iter().map(|(_, paths)| paths).sum(),
        by_finish: paths.into_iter().filter(|_| any).map(|(place, paths)| (last_peg(place), paths)).collect(),
        games: games.then(|| rows.iter().map(|row| &row.games_ending).sum()),
        run,
    })
}

/// Pagodas to prune the hash method with, chosen in at most about a thirtieth of the job's processor time.
fn guards(problem: &Problem, plan: &Plan, options: &Options) -> Vec<Guard> {
    // A linear program takes about 100 ns times the square of the jumps, and `work` is in nanoseconds.
    let program = 100.0 * (problem.board().jumps().len() as f64).powi(2);
    match options.tuning.pagodas.unwrap_or((plan.work.iter().sum::<f64>() / 30.0 / program) as usize) {
        ..8 => Vec::new(),
        programs => guards::choose(
            problem,
            &plan.finishes,
            &plan.group,
            &plan.work,
            programs.min(100),
            options.deadline(),
        ),
    }
}

/// The paths to each finish that has any, by its place in the list.
fn watched(rows: &[Tally]) -> Vec<(usize, BigUint)> {
    rows.iter().flat_map(|row| &row.watched).map(|watched| (watched.place, watched.paths.clone())).collect()
}

/// Finds the winning set by the bitmap method, then sums paths over it alone: in its blocks, or by the hash method.
fn over_winning_set(
    session: &Session,
    problem: &Problem,
    plan: &Plan,
    cut: &Cut,
    finishes: &[u128],
) -> Result<Vec<(usize, BigUint)>> {
    let mut bitmap = BitmapEnumerator::new(session, problem, cut.clone())?;
    let survey = Survey {
        depth: 0,
        reachable: Figures::default(),
        winning: Some(Figures::default()),
        keep: Keep::All,
    };
    let survey::Surveyed { winning, mut kept, halved, .. } =
        survey::survey(&mut bitmap, problem, plan, survey)?;
    let Some(steps) = kept.len().checked_sub(1) else { return Ok(Vec::new()) };
    if bitmap.can_sum(&kept) {
        let paths = bitmap.sum_paths(problem, kept, finishes)?;
        return Ok(paths.into_iter().enumerate().filter(|(_, paths)| *paths != BigUint::ZERO).collect());
    }

    let layout = Layout::<u64>::new(problem, &plan.group);
    let mut within = |jumps: usize| {
        kept.truncate(steps + 1 - jumps);
        let mut level =
            kept.pop().ok_or_else(|| Error::Check("a kept level is missing; please report this".into()))?;
        if let Some(blocks) = level.take_whole_card() {
            return Ok(Within::Bits(blocks, winning[jumps].positions));
        }
        let pages = level.into_pages()?;
        let shards = hash::gather(session, &layout, &|each| bitmap.orbits(&pages, each))?;
        Ok(Within::Shards(Arc::new(shards.into())))
    };
    let work: Vec<f64> = winning.iter().map(|row| row.positions as f64).collect();
    let keep = if halved { problem.solution_length() - steps..steps + 1 } else { 0..0 };
    let walk = Walk { stage: Stage::WinningPaths, steps, keep, within: Some(&mut within), work: &work };
    let mut hash = HashEnumerator::<u64>::new(session, problem, &plan.group)?;
    let figures = Figures { paths: true, watched: finishes, ..Figures::default() };
    let walked = hash.walk(Direction::Forward, Seed::Positions(&[problem.start().bits()]), figures, walk)?;
    // The hash method has now reached the winning set by its own means, and must have met all of it.
    if !walked.rows.iter().map(|row| row.positions).eq(winning[..=steps].iter().map(|row| row.positions)) {
        return Err(Error::Check("the two methods disagree on the winning set; please report this".into()));
    }
    match walked.kept.last().zip(walked.kept.first()) {
        Some((near, far)) => {
            let rows = [steps, problem.solution_length() - steps].map(|jumps| &walked.rows[jumps]);
            Ok(vec![(0, hash.join((near, rows[0]), (far, rows[1]), problem.start().peg_count() - steps)?)])
        }
        None => Ok(watched(&walked.rows)),
    }
}
