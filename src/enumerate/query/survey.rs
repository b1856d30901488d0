//! Walks the reachable levels and, if it is wanted, the winning set, by any method.

use std::sync::Arc;

use crate::board::Problem;
use crate::enumerate::plan::{Plan, is_complement};
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::Walk;
use crate::enumerate::walk::enumerator::{Enumerator, Figures, Seed};
use crate::enumerate::walk::stage::Stage;
use crate::enumerate::walk::tally::Tally;
use crate::error::{Error, Result};

/// What to find out about a problem's levels.
#[derive(Clone, Copy)]
pub(super) struct Survey<'a> {
    /// How many jumps deep the reachable levels' own figures are wanted, and which.
    pub depth: usize,
    pub reachable: Figures<'a>,
    /// The winning levels' figures, if they are wanted.
    pub winning: Option<Figures<'a>>,
    /// The one level, by its jumps, to hand back, or all of them. They are winning levels if those are wanted.
    pub keep: Keep,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    Nothing,
    Level(usize),
    All,
}

/// Rows by jumps from the start. With no solution there are no winning rows.
pub(super) struct Surveyed<L> {
    pub reachable: Vec<Tally>,
    pub winning: Vec<Tally>,
    /// The levels asked for, the one furthest from the start first.
    pub kept: Vec<L>,
    /// Whether the search met in the middle, so that `kept` stops there.
    pub halved: bool,
}

impl<L> Surveyed<L> {
    /// The jumps after which the walk turns back.
    pub fn turning_point(&self, problem: &Problem) -> usize {
        if self.halved { problem.solution_length().div_ceil(2) } else { problem.solution_length() }
    }
}

/// Walks forwards, and for the winning set back again within the levels that were reached.
pub(super) fn survey<R: Enumerator>(
    enumerator: &mut R,
    problem: &Problem,
    plan: &Plan,
    survey: Survey,
) -> Result<Surveyed<R::Level>> {
    let surveyed = forwards(enumerator, problem, plan, survey)?;
    back(enumerator, problem, plan, survey, surveyed)
}

/// The first half of [`survey`]. If a walk back is to follow, it keeps the reachable levels for that, in order.
pub(super) fn forwards<R: Enumerator>(
    enumerator: &mut R,
    problem: &Problem,
    plan: &Plan,
    survey: Survey,
) -> Result<Surveyed<R::Level>> {
    let (length, winning) = (problem.solution_length(), survey.winning.filter(|_| !plan.finishes.is_empty()));
    let past_the_middle = matches!(survey.keep, Keep::Level(jumps) if 2 * jumps > length + 1);
    let halved = winning.is_some() && R::MEETS_IN_THE_MIDDLE && is_complement(problem) && !past_the_middle;
    let surveyed = Surveyed { reachable: Vec::new(), winning: Vec::new(), kept: Vec::new(), halved };
    let turning_point = surveyed.turning_point(problem);
    let (steps, keep) = match (winning, survey.keep) {
        (Some(_), _) => (survey.depth.max(turning_point), 0..turning_point + 1),
        (None, Keep::Level(jumps)) if survey.winning.is_none() => (jumps, jumps..jumps + 1),
        (None, _) => (survey.depth, 0..0),
    };
    let walk = Walk { stage: Stage::Reachable, steps, keep, within: None, work: &plan.work };
    let forward =
        enumerator.walk(Direction::Forward, Seed::Positions(&problem.starts()), survey.reachable, walk)?;
    Ok(Surveyed { reachable: forward.rows, kept: forward.kept, ..surveyed })
}

/// The second half of [`survey`].
pub(super) fn back<R: Enumerator>(
    enumerator: &mut R,
    problem: &Problem,
    plan: &Plan,
    survey: Survey,
    mut surveyed: Surveyed<R::Level>,
) -> Result<Surveyed<R::Level>> {
    let (length, finishes) = (problem.solution_length(), &plan.finishes);
    let (halved, turning_point) = (surveyed.halved, surveyed.turning_point(problem));
    let Some(figures) = survey.winning.filter(|_| !finishes.is_empty()) else { return Ok(surveyed) };

    let mut reached: Vec<Arc<R::Level>> = surveyed.kept.drain(..).map(Arc::new).collect();
    if reached.len() <= turning_point {
        return Ok(surveyed);
    }
    let seed = match halved {
        true => Seed::ComplementOf(
            reached[length - turning_point].clone(),
            problem.start().peg_count() - turning_point,
        ),
        false => Seed::Positions(finishes),
    };
    let mut within = |steps: usize| {
        reached.truncate(turning_point + 1 - steps);
        reached
            .pop()
            .map(R::Within::from)
            .ok_or_else(|| Error::check("a kept level is missing; please report this"))
    };
    let (steps, keep) = match survey.keep {
        Keep::Nothing => (turning_point, 0..0),
        Keep::Level(jumps) => (
            turning_point.saturating_sub(jumps),
            turning_point.saturating_sub(jumps)..(turning_point + 1).saturating_sub(jumps),
        ),
        Keep::All => (turning_point, 0..turning_point + 1),
    };
    let work: Vec<f64> = plan.work.iter().copied().take(turning_point + 1).rev().collect();
    let stage = if halved { Stage::WinningFromTheMiddle } else { Stage::Winning };
    let backward = enumerator.walk(
        Direction::Backward,
        seed,
        figures,
        Walk { stage, steps, keep, within: Some(&mut within), work: &work },
    )?;
    // A position that was reached has a parent that was, so the walk back cannot die out.
    if !backward.rows.is_empty() && backward.rows.len() != steps + 1 {
        return Err(Error::check("the winning set does not lead back to the start; please report this"));
    }
    surveyed.kept = backward.kept;
    if steps == turning_point && !backward.rows.is_empty() {
        let row = |jumps: usize| {
            backward.rows[turning_point - if jumps > turning_point { length - jumps } else { jumps }].clone()
        };
        surveyed.winning = (0..=length).map(row).collect();
    }
    Ok(surveyed)
}
