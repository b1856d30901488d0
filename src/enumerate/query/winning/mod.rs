//! Finds a winning set by the bitmap method, in whichever form costs least.
//!
//! | form | when |
//! |---|---|
//! | Lists, from both ends | Pagodas rule out so much that this is forecast to beat the blocks |
//! | Blocks forwards, and lists back | Few of the reachable positions can win |
//! | Blocks both ways | Otherwise, and wherever [`Plan::may_list`] is false |

#[cfg(test)]
mod tests;

use super::survey::{self, Survey, Surveyed};
use crate::board::Problem;
use crate::board::word::low_bits;
use crate::cluster::Team;
use crate::enumerate::Overrides;
use crate::enumerate::bitmap::{BitmapEnumerator, BothEnds, Level, ListForecast, WinningLists};
use crate::enumerate::plan::Plan;
use crate::enumerate::walk::session::{Session, Shared};
use crate::enumerate::walk::stage::Stage;
use crate::error::Result;
use crate::invariant::filter::{self, PagodaFilter};
use crate::runtime::parallel;

/// A cell of a list costs about as much to walk back as so many bytes of blocks do.
const BYTES_A_CELL: f64 = 64.0;
/// The processor seconds to walk a byte of blocks both ways, in memory that has not been touched before.
const BYTE_SECONDS: f64 = 6e-9;
/// Where `auto` has taken a GPU, that is taken to be so many times as fast as the CPU.
const GPU_SPEED: f64 = 10.0;
/// A forecast of the walks from both ends makes so many cells. On the Diamond it is then a quarter too low.
const FORECAST_CELLS: f64 = 4e6;

/// As [`survey::survey`], which must be for the winning set and for all or none of its levels. If there are lists, they
/// stand in for the levels that would be kept.
pub(super) fn find<'a>(
    session: &'a Session,
    bitmap: &mut BitmapEnumerator<'a>,
    (problem, plan): (&'a Problem, &Plan),
    survey: Survey,
) -> Result<(Surveyed<Level>, Option<WinningLists<'a>>)> {
    let with_rows = |reachable, lists: WinningLists<'a>| {
        let winning = lists.rows(survey.winning.map_or(&[], |figures| figures.group));
        Ok((Surveyed { reachable, winning, kept: Vec::new(), halved: false }, Some(lists)))
    };
    if let Some(ends) = both_ends(session, bitmap, problem, plan)? {
        if let Some(lists) = ends.winning()? {
            return with_rows(Vec::new(), lists);
        }
        // The job may have been let in on the forecast of the lists.
        plan.require_room()?;
    }

    let mut surveyed = survey::forwards(bitmap, problem, plan, survey)?;
    let levels = surveyed.kept.len();
    let walks_back = plan.may_list && session.gpu.is_none() && levels > surveyed.turning_point(problem);
    if let Some(lister) = walks_back.then(|| bitmap.lister(problem)).flatten() {
        let bytes_a_cell =
            Overrides::of(&session.context).lists.map_or(BYTES_A_CELL, |terms| terms.bytes_a_cell);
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

/// What the plan's winning set should take from both ends, if it would be found that way.
pub(super) fn forecast(problem: &Problem, plan: &Plan) -> Option<ListForecast> {
    let cut = plan.cut.as_ref().filter(|_| plan.may_list_both_ends())?;
    let (context, shared) = (plan.context.changed(|options| options.progress = None), Shared::new(0.0));
    let forecast = Session::run(problem, (&context, &shared), Team::alone(), None, |session| {
        let bitmap = BitmapEnumerator::new(session, problem, cut, plan.workload)?;
        both_ends(session, &bitmap, problem, plan)?.map_or(Ok(None), |mut ends| ends.walk(FORECAST_CELLS))
    });
    forecast.ok().flatten()
}

/// The walks from both ends, if they may be tried. They may take as long as the blocks would.
fn both_ends<'a>(
    session: &Session,
    bitmap: &BitmapEnumerator<'a>,
    problem: &'a Problem,
    plan: &Plan,
) -> Result<Option<BothEnds<'a>>> {
    let Some(lister) = plan.may_list_both_ends().then(|| bitmap.lister(problem)).flatten() else {
        return Ok(None);
    };
    session.enter(Stage::BothEnds.label(false));
    let in_blocks = plan.workload.all_bytes * BYTE_SECONDS / session.gpu.as_ref().map_or(1.0, |_| GPU_SPEED);
    let seconds = Overrides::of(&session.context).lists.map_or(in_blocks, |terms| terms.seconds);
    BothEnds::new(lister, &plan.finishes, &filters(session, problem, plan), seconds).map(Some)
}

/// Filters for the walk forwards, and for the walk back. The complement of a game played backwards is a game.
fn filters(session: &Session, problem: &Problem, plan: &Plan) -> [Vec<PagodaFilter>; 2] {
    let (all, starts) = (low_bits(problem.board().hole_count()), problem.starts());
    let complements = |positions: &[u128]| Vec::from_iter(positions.iter().map(|position| position ^ all));
    // Each walk gets about half way, and its last levels are most of its work.
    let work = Vec::from_iter((0..problem.solution_length() * 5 / 8).map(|jumps| (jumps * jumps) as f64));
    let programs = plan.linear_programs(problem, 200.0);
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
    let (forwards, back) = parallel::join(
        || choose(&starts, &plan.finishes),
        || choose(&complements(&plan.finishes), &complements(&starts)),
    );
    [forwards, back.iter().map(PagodaFilter::of_complements).collect()]
}
