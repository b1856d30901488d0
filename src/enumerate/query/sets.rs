//! Finds all the levels of a problem, for a caller that gives their positions values of its own.

use std::ops::Range;

use super::run::{self, Run};
use super::setup::with_enumerator;
use super::survey::{self, Keep, Survey, Surveyed};
use super::tries::carry_out;
use super::winning;
use crate::board::word::{Word, low_bits};
use crate::board::{Problem, Symmetry};
use crate::enumerate::bitmap::{BitmapEnumerator, InBlocks};
use crate::enumerate::plan::{Needs, Plan};
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::Walk;
use crate::enumerate::walk::enumerator::{Enumerator, Figures, Seed};
use crate::enumerate::walk::level::Level;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::sorted::{self, Sink};
use crate::enumerate::walk::stage::Stage;
use crate::enumerate::walk::tally::Tally;
use crate::error::Result;
use crate::runtime::Context;
use crate::store::PageStore;

/// Which positions the levels hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Reachable,
    /// The reachable positions within so many jumps.
    FirstLevels(usize),
    Winning,
}

impl Scope {
    /// The jumps to its last level, if there may be a position there.
    fn depth(self, problem: &Problem) -> usize {
        let longest = problem.start().peg_count();
        if let Self::FirstLevels(depth) = self { depth.min(longest) } else { longest }
    }
}

/// The levels, by jumps from the start. With no solution there are no winning ones.
pub(crate) struct Sets<'a> {
    pub session: &'a Session<'a>,
    /// The symmetries that may be merged.
    pub group: &'a [Symmetry],
    /// How many positions each level has, symmetric images included.
    pub sizes: Vec<u64>,
    /// The orbits of all the levels of a backward problem; otherwise 0.
    pub orbit_count: u64,
    pub orbits: Visit<'a>,
    /// The levels themselves, if they are reachable ones in the bitmap method's blocks.
    pub blocks: Option<InBlocks<'a>>,
}

/// Gives at least one position of each of a level's orbits, from any thread.
type Visit<'a> = &'a (dyn Fn(usize, Sink) -> Result<()> + Sync);

impl Sets<'_> {
    /// Calls `each` with runs of some levels' distinct keys, in rising order. Symmetric positions must share a key.
    pub fn in_order<W: Word>(
        &self,
        jumps: Range<usize>,
        key: impl Fn(u128) -> W + Sync,
        each: impl FnMut(&[W]) -> Result<()>,
    ) -> Result<()> {
        sorted::in_order(
            self.session,
            &|sink| jumps.clone().try_for_each(|jumps| (self.orbits)(jumps, sink)),
            |position| Some(key(position)),
            each,
        )
    }
}

/// How [`with_sets`] would find the levels. The caller's own work is not in the estimate.
pub(crate) fn plan_sets(problem: &Problem, scope: Scope, context: &Context) -> Result<Plan> {
    let needs = match scope {
        Scope::Reachable | Scope::FirstLevels(_) => {
            let (depth, last) = (scope.depth(problem), problem.start().peg_count().saturating_sub(1));
            let what = if depth < last { "the last level" } else { "the end of the longest game" };
            run::require_depth(context, depth.min(last), what)?;
            Needs {
                depth: if depth < last { depth } else { usize::MAX },
                keeps_all: true,
                orbits: problem.is_backward(),
                ..Needs::default()
            }
        }
        Scope::Winning => {
            run::require_depth(context, problem.solution_length(), "the finish")?;
            Needs { winning: true, takes_lists: true, ..Needs::default() }
        }
    };
    Plan::new(problem, needs, context)
}

/// Finds the levels and runs `work` on them, within the same threads, memory and work folder.
pub(crate) fn with_sets<T: Send>(
    problem: &Problem,
    scope: Scope,
    context: &Context,
    work: impl Fn(&Sets) -> Result<T> + Sync,
) -> Result<(T, Run)> {
    let plan = plan_sets(problem, scope, context)?;
    let survey = Survey {
        depth: 0,
        reachable: Figures::default(),
        winning: Some(Figures::default()),
        keep: Keep::All,
    };
    carry_out(problem, &plan, context, |session, plan| {
        let work = |rows: &[Tally], stored: usize, visit: Visit, blocks: Option<InBlocks>| {
            on_sets((session, problem, plan), rows, (stored, visit, blocks), &work)
        };
        let Some(cut) = &plan.cut else {
            return with_enumerator!(session, problem, plan, |enumerator| {
                let (rows, levels) = match scope {
                    Scope::Winning => winning_levels(survey::survey(enumerator, problem, plan, survey)?)?,
                    _ => reachable(enumerator, problem, scope.depth(problem), plan)?,
                };
                work(&rows, levels.len(), &|jumps, sink| enumerator.visit(&levels[jumps], sink), None)
            });
        };
        let bitmap = &mut BitmapEnumerator::new(session, problem, cut, plan.workload)?;
        let (rows, levels) = match scope {
            Scope::Winning => match winning::find(session, bitmap, (problem, plan), survey)? {
                (found, Some(lists)) => {
                    return work(&found.winning, lists.len(), &|jumps, sink| lists.orbits(jumps, sink), None);
                }
                (found, None) => winning_levels(found)?,
            },
            _ => reachable(bitmap, problem, scope.depth(problem), plan)?,
        };
        let blocks = (scope != Scope::Winning).then(|| bitmap.in_blocks(&levels));
        work(&rows, levels.len(), &|jumps, sink| bitmap.orbits(&levels[jumps], sink), blocks)
    })
}

/// Rows and levels, by their jumps.
type Found<L> = (Vec<Tally>, Vec<PageStore<<L as Level>::Page>>);

fn reachable<R: Enumerator>(
    enumerator: &mut R,
    problem: &Problem,
    steps: usize,
    plan: &Plan,
) -> Result<Found<R::Level>> {
    let walk =
        Walk { stage: Stage::ReachableAllKept, steps, keep: 0..steps + 1, within: None, work: &plan.work };
    let group = if problem.is_backward() { problem.start_symmetries() } else { Vec::new() };
    let figures = Figures { group: &group, ..Figures::default() };
    let walked = enumerator.walk(Direction::Forward, Seed::Positions(&problem.starts()), figures, walk)?;
    Ok((walked.rows, walked.kept.into_iter().map(Level::into_pages).collect::<Result<_>>()?))
}

fn winning_levels<L: Level>(Surveyed { winning, kept, .. }: Surveyed<L>) -> Result<Found<L>> {
    Ok((winning, kept.into_iter().rev().map(Level::into_pages).collect::<Result<_>>()?))
}

/// Runs `work` on the levels with those rows. `visit` has the first `stored`, and any others are their complements.
fn on_sets<T>(
    (session, problem, plan): (&Session, &Problem, &Plan),
    rows: &[Tally],
    (stored, visit, blocks): (usize, Visit, Option<InBlocks>),
    work: impl FnOnce(&Sets) -> Result<T>,
) -> Result<T> {
    let all = low_bits(problem.board().hole_count());
    let orbits = |jumps: usize, sink: Sink| match jumps < stored {
        true => visit(jumps, sink),
        false => visit(problem.solution_length() - jumps, &|positions| {
            sink(&positions.iter().map(|position| position ^ all).collect::<Vec<_>>())
        }),
    };
    work(&Sets {
        session,
        group: &plan.group,
        sizes: rows.iter().map(|row| row.positions).collect(),
        orbit_count: rows.iter().filter(|_| problem.is_backward()).map(|row| row.up_to_symmetry).sum(),
        orbits: &orbits,
        blocks,
    })
}
