//! Counts solutions over the bitmap method's winning set.

use std::sync::Arc;

use num_bigint::BigUint;

use super::double_check::Series;
use super::survey::{Keep, Survey, Surveyed};
use super::winning;
use crate::board::Problem;
use crate::enumerate::bitmap::{BitmapEnumerator, Cut};
use crate::enumerate::hash::{self, HashEnumerator, Layout, Within};
use crate::enumerate::plan::Plan;
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::Walk;
use crate::enumerate::walk::enumerator::{Enumerator, Figures, Seed, Workload};
use crate::enumerate::walk::level::Level;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::stage::Stage;
use crate::enumerate::walk::tally::Tally;
use crate::error::{Error, Result};

/// About the bytes of a key and its count.
const ENTRY_BYTES: f64 = 16.0;

/// How the paths are summed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Summed {
    Quickest,
    InBlocks,
    ByHash,
}

/// What a route finds on its way to the solutions.
#[derive(Default)]
pub(super) struct Paths {
    /// The paths to each finish that has any, by its place in the list.
    pub to_finishes: Vec<(usize, BigUint)>,
    /// The rows of as many reachable levels as it walked.
    pub reachable: Vec<Tally>,
    /// The other figures that a double check compares.
    pub series: Vec<Series>,
}

/// The paths to the watched positions that were reached, by their places.
pub(super) fn watched(rows: &[Tally]) -> Vec<(usize, BigUint)> {
    rows.iter().flat_map(|row| &row.watched).map(|watched| (watched.place, watched.paths.clone())).collect()
}

/// Finds the winning set by the bitmap method, then sums paths over it alone: in its blocks, or by the hash method.
pub(super) fn over_winning_set(
    session: &Session,
    problem: &Problem,
    plan: &Plan,
    cut: &Cut,
    summed: Summed,
) -> Result<Paths> {
    let finishes = &plan.finishes;
    let mut bitmap = BitmapEnumerator::new(session, problem, cut, plan.workload)?;
    let survey = Survey {
        depth: 0,
        reachable: Figures::default(),
        winning: Some(Figures::default()),
        keep: Keep::All,
    };
    let (Surveyed { reachable, winning, mut kept, halved }, lists) =
        winning::find(session, &mut bitmap, (problem, plan), survey)?;
    let nonzero = |paths: Vec<BigUint>| {
        paths.into_iter().enumerate().filter(|(_, paths)| *paths != BigUint::ZERO).collect()
    };
    if let Some(lists) = lists {
        return Ok(Paths { to_finishes: nonzero(lists.paths(finishes)?), reachable, series: Vec::new() });
    }
    let Some(steps) = kept.len().checked_sub(1) else { return Ok(Paths { reachable, ..Paths::default() }) };
    let series = |paths: Vec<BigUint>| {
        vec![
            ("winning", winning.iter().map(|row| row.positions.into()).collect()),
            ("the paths to winning positions", paths),
        ]
    };
    let new_hash = || {
        let widest = winning.iter().map(|row| row.positions).max().unwrap_or(0) / plan.group.len() as u64;
        let workload =
            Workload { within: true, widest_bytes: ENTRY_BYTES * widest as f64, ..Workload::default() };
        HashEnumerator::<u64>::new(session, (problem, &plan.group), workload, bitmap.test_level()?.as_ref())
    };
    // The quickest way is by the hash method on a card, then in the blocks, and then by the hash method with the host's help.
    let hash = (summed != Summed::InBlocks && session.gpu.is_some()).then(new_hash).transpose()?;
    let is_on_card = hash.as_ref().is_some_and(HashEnumerator::is_on_card);
    session.enter(Stage::WinningPaths.label(false));
    if !is_on_card {
        kept = kept.into_iter().map(|level| level.into_pages().map(Into::into)).collect::<Result<_>>()?;
    }
    if summed == Summed::InBlocks || (summed == Summed::Quickest && !is_on_card && bitmap.can_sum(&kept)) {
        let levels = kept.into_iter().map(Level::into_pages).collect::<Result<_>>()?;
        let (paths, totals) = bitmap.sum_paths(problem, levels, finishes)?;
        return Ok(Paths { to_finishes: nonzero(paths), reachable, series: series(totals) });
    }

    let layout = Layout::<u64>::for_run(problem, &plan.group, &session.context);
    let mut within = |jumps: usize| {
        kept.truncate(steps + 1 - jumps);
        let mut level =
            kept.pop().ok_or_else(|| Error::check("a kept level is missing; please report this"))?;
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
    let mut hash = hash.map_or_else(new_hash, Ok)?;
    let figures = Figures { paths: true, watched: finishes, ..Figures::default() };
    let walked = hash.walk(Direction::Forward, Seed::Positions(&[problem.start().bits()]), figures, walk)?;
    // The hash method has now reached the winning set by its own means, and must have met all of it.
    if !walked.rows.iter().map(|row| row.positions).eq(winning[..=steps].iter().map(|row| row.positions)) {
        return Err(Error::check("the two methods disagree on the winning set; please report this"));
    }
    let to_finishes = match walked.kept.last().zip(walked.kept.first()) {
        Some((near, far)) => {
            let rows = [steps, problem.solution_length() - steps].map(|jumps| &walked.rows[jumps]);
            vec![(0, hash.join((near, rows[0]), (far, rows[1]), problem.start().peg_count() - steps)?)]
        }
        None => watched(&walked.rows),
    };
    Ok(Paths {
        to_finishes,
        reachable,
        series: series(walked.rows.into_iter().map(|row| row.paths).collect()),
    })
}
