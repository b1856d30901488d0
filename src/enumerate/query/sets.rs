//! Finds all the levels of a problem, for a caller that gives their positions values of its own.

use std::ops::Range;

use super::run::{self, Run};
use super::setup::with_enumerator;
use super::survey::{self, Keep, Survey, Surveyed};
use super::tries::carry_out;
use crate::board::word::{Word, low_bits};
use crate::board::{Problem, Symmetry};
use crate::enumerate::bitmap::BitmapEnumerator;
use crate::enumerate::plan::{Needs, Plan};
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::Walk;
use crate::enumerate::walk::enumerator::{Enumerator, Figures, Pages, Seed};
use crate::enumerate::walk::level::Level;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::sorted::{self, Sink};
use crate::enumerate::walk::stage::Stage;
use crate::error::Result;
use crate::runtime::Context;

/// Which positions the levels hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Reachable,
    Winning,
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
    /// Gives at least one position of each of a level's orbits, from any thread.
    pub orbits: &'a (dyn Fn(usize, Sink) -> Result<()> + Sync),
}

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
        Scope::Reachable => {
            run::require_depth(
                context,
                problem.start().peg_count().saturating_sub(1),
                "the end of the longest game",
            )?;
            Needs { depth: usize::MAX, keeps_all: true, orbits: problem.is_backward(), ..Needs::default() }
        }
        Scope::Winning => {
            run::require_depth(context, problem.solution_length(), "the finish")?;
            Needs { winning: true, ..Needs::default() }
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
    carry_out(problem, &plan, context, |session, plan| match &plan.cut {
        Some(cut) => {
            let mut enumerator = BitmapEnumerator::new(session, problem, cut, plan.workload)?;
            find(&mut enumerator, problem, plan, scope)?.run_work(
                session,
                problem,
                plan,
                |level, sink| enumerator.orbits(level, sink),
                &work,
            )
        }
        None => with_enumerator!(session, problem, plan, |enumerator| {
            let found = find(enumerator, problem, plan, scope)?;
            found.run_work(session, problem, plan, |level, sink| enumerator.visit(level, sink), &work)
        }),
    })
}

struct Found<S> {
    sizes: Vec<u64>,
    orbit_count: u64,
    /// The levels by their jumps. Where they stop short of `sizes`, the rest are the complements of the first ones.
    levels: Vec<S>,
}

fn find<R: Enumerator>(
    enumerator: &mut R,
    problem: &Problem,
    plan: &Plan,
    scope: Scope,
) -> Result<Found<Pages<R>>> {
    let (rows, levels) = match scope {
        Scope::Reachable => {
            let steps = problem.start().peg_count();
            let walk = Walk {
                stage: Stage::ReachableAllKept,
                steps,
                keep: 0..steps + 1,
                within: None,
                work: &plan.work,
            };
            let group = if problem.is_backward() { problem.start_symmetries() } else { Vec::new() };
            let walked = enumerator.walk(
                Direction::Forward,
                Seed::Positions(&problem.starts()),
                Figures { group: &group, ..Figures::default() },
                walk,
            )?;
            (walked.rows, walked.kept)
        }
        Scope::Winning => {
            let survey = Survey {
                depth: 0,
                reachable: Figures::default(),
                winning: Some(Figures::default()),
                keep: Keep::All,
            };
            let Surveyed { winning, kept, .. } = survey::survey(enumerator, problem, plan, survey)?;
            (winning, kept.into_iter().rev().collect())
        }
    };
    let levels = levels.into_iter().map(Level::into_pages).collect::<Result<_>>()?;
    let orbit_count = rows.iter().filter(|_| problem.is_backward()).map(|row| row.up_to_symmetry).sum();
    Ok(Found { sizes: rows.iter().map(|row| row.positions).collect(), orbit_count, levels })
}

impl<S: Sync> Found<S> {
    fn run_work<T>(
        self,
        session: &Session,
        problem: &Problem,
        plan: &Plan,
        visit: impl Fn(&S, Sink) -> Result<()> + Sync,
        work: impl FnOnce(&Sets) -> Result<T>,
    ) -> Result<T> {
        let all = low_bits(problem.board().hole_count());
        let orbits = |jumps: usize, sink: Sink| match self.levels.get(jumps) {
            Some(level) => visit(level, sink),
            None => visit(&self.levels[problem.solution_length() - jumps], &|positions| {
                sink(&positions.iter().map(|position| position ^ all).collect::<Vec<_>>())
            }),
        };
        work(&Sets {
            session,
            group: &plan.group,
            sizes: self.sizes,
            orbit_count: self.orbit_count,
            orbits: &orbits,
        })
    }
}
