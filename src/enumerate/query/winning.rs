//! Finds a winning set by the bitmap method, in whichever form costs least.
//!
//! | form | when |
//! |---|---|
//! | Lists, from both ends | Pagodas rule out so much that this is forecast to beat the blocks |
//! | Blocks forwards, and lists back | Few of the reachable positions can win |
//! | Blocks both ways | Otherwise. Also with checkpoints, across ranks and in a double check, which lists cannot serve |

use super::survey::{self, Survey, Surveyed};
use crate::board::Problem;
use crate::board::word::low_bits;
use crate::enumerate::Overrides;
use crate::enumerate::bitmap::{BitmapEnumerator, Level, WinningLists};
use crate::enumerate::plan::Plan;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::stage::Stage;
use crate::error::Result;
use crate::invariant::filter::{self, PagodaFilter};
use crate::runtime::Backend;

/// A job of fewer processor seconds would not repay the lists' tables.
const LEAST_SECONDS: f64 = 0.5;
/// A cell of a list costs about as much to walk back and sum as so many bytes of blocks do.
const BYTES_A_CELL: f64 = 16.0;
/// Where `auto` has taken a GPU, that is taken to be so many times as fast as the CPU.
const GPU_SPEED: f64 = 10.0;

/// As [`survey::survey`], which must be for the winning set and for all or none of its levels. If there are lists, they
/// stand in for the levels that would be kept.
pub(super) fn find<'a>(
    session: &'a Session,
    bitmap: &mut BitmapEnumerator<'a>,
    (problem, plan): (&'a Problem, &Plan),
    survey: Survey,
) -> Result<(Surveyed<Level>, Option<WinningLists<'a>>)> {
    let (options, forced) = (&session.context.options, Overrides::of(&session.context).lists);
    let seconds = plan.work.iter().sum::<f64>() / 1e9;
    let may_list = (forced.is_some() || seconds >= LEAST_SECONDS)
        && !plan.finishes.is_empty()
        && problem.solution_length() > 0
        && session.team.size() == 1
        && session.folder.is_none()
        && !options.double_check
        && plan.backend != Backend::Gpu;
    let lister = |bitmap: &BitmapEnumerator<'a>| may_list.then(|| bitmap.lister(problem)).flatten();
    let with_rows = |reachable, lists: WinningLists<'a>| {
        let winning = lists.rows(survey.winning.map_or(&[], |figures| figures.group));
        Ok((Surveyed { reachable, winning, kept: Vec::new(), halved: false }, Some(lists)))
    };

    if let Some(lister) = lister(bitmap).filter(|_| survey.depth == 0) {
        session.enter(Stage::BothEnds.label(false));
        let allowed =
            forced.map_or(seconds / session.gpu.as_ref().map_or(1.0, |_| GPU_SPEED), |forced| forced.seconds);
        if let Some(lists) = lister.by_both_ends(&plan.finishes, &filters(session, problem, plan), allowed)? {
            return with_rows(Vec::new(), lists);
        }
    }
    let mut surveyed = survey::forwards(bitmap, problem, plan, survey)?;
    let levels = surveyed.kept.len();
    if let Some(lister) =
        lister(bitmap).filter(|_| session.gpu.is_none() && levels > surveyed.turning_point(problem))
    {
        let bytes_a_cell = forced.map_or(BYTES_A_CELL, |forced| forced.bytes_a_cell);
        if let Some(lists) = lister.walk_back(&mut surveyed.kept, &plan.finishes, bytes_a_cell)? {
            return with_rows(surveyed.reachable, lists);
        }
        if surveyed.kept.len() < levels {
            surveyed.kept.clear();
            surveyed = survey::forwards(bitmap, problem, plan, survey)?;
        }
    }
    Ok((survey::back(bitmap, problem, plan, survey, surveyed)?, None))
}

/// Filters for the walk forwards, and for the walk back. The complement of a game played backwards is a game.
fn filters(session: &Session, problem: &Problem, plan: &Plan) -> [Vec<PagodaFilter>; 2] {
    let (all, starts) = (low_bits(problem.board().hole_count()), problem.starts());
    let complements = |positions: &[u128]| Vec::from_iter(positions.iter().map(|position| position ^ all));
    // Each walk gets about half way, and its last levels are most of its work.
    let length = problem.solution_length();
    let work = Vec::from_iter((0..length * 5 / 8).map(|jumps| (jumps * jumps) as f64));
    let programs = plan.linear_programs(problem, 100.0);
    let choose = |starts: &[u128], finishes: &[u128]| {
        filter::for_counting(
            problem.board(),
            [starts, finishes],
            &plan.group,
            &work,
            programs,
            session.deadline(),
        )
    };
    let (forwards, back) = rayon::join(
        || choose(&starts, &plan.finishes),
        || choose(&complements(&plan.finishes), &complements(&starts)),
    );
    [forwards, back.iter().map(PagodaFilter::of_complements).collect()]
}
