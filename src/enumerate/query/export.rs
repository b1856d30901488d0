//! Lists the positions of a level.

use std::ops::ControlFlow;

use super::run::{self, Run};
use super::setup::with_enumerator;
use super::survey::{self, Keep, Survey};
use crate::board::orbits::Orbits;
use crate::board::{Position, Problem, Symmetry};
use crate::enumerate::Options;
use crate::enumerate::plan::{Needs, Plan};
use crate::enumerate::walk::enumerator::{Enumerator, Figures};
use crate::enumerate::walk::level::Level;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::sorted;
use crate::units::counted;
use crate::{Error, Result};

/// Processor seconds to take a position from its level, to sort it, and to print one of its holes.
const SCANNED: f64 = 15e-9;
const SORTED: f64 = 60e-9;
const PRINTED: f64 = 1.5e-9;

/// Which positions [`export`] lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// The level, by its pegs.
    pub pegs: usize,
    /// Only those from which the finish can be reached.
    pub winning: bool,
    /// Only the first of each orbit.
    pub up_to_symmetry: bool,
}

impl Selection {
    /// Every reachable position with so many pegs.
    pub const fn level(pegs: usize) -> Self {
        Self { pegs, winning: false, up_to_symmetry: false }
    }
}

/// How [`export`] would run.
pub(crate) fn plan_export(problem: &Problem, selection: Selection, options: &Options) -> Result<Plan> {
    let start = problem.start().peg_count();
    let jumps = start.checked_sub(selection.pegs).ok_or_else(|| {
        Error::input(format!(
            "no level has {}: the start has {start}; give a `Selection::pegs` of at most that",
            counted(selection.pegs, "peg")
        ))
    })?;
    run::require_depth(options, jumps, "that level")?;
    if selection.winning {
        run::require_depth(
            options,
            problem.solution_length(),
            "the finish, which `Selection::winning` needs,",
        )?;
    }
    let mut plan = Plan::new(
        problem,
        Needs {
            depth: if selection.winning { 0 } else { jumps },
            winning: selection.winning,
            ..Needs::default()
        },
        options,
    )?;
    let share = if selection.winning { plan.forecast.winning_share } else { 1.0 };
    let positions = plan.forecast.reachable.get(jumps).map_or(0.0, |positions| positions * share);
    let listed =
        positions / if selection.up_to_symmetry { problem.start_symmetries().len() as f64 } else { 1.0 };
    // A level that cannot be sorted at once is scanned again for each run.
    let (bytes, room) = (16.0 * listed, plan.allowance.memory as f64 / 5.0);
    let scans = positions * SCANNED * (bytes / room).ceil();
    let printing = listed * PRINTED * problem.board().hole_count() as f64;
    plan.add_work((printing, scans + listed * SORTED), (1.5 * bytes).min(room));
    Ok(plan)
}

/// Passes a level's positions to `each`, sorted as their printed lines would be, until it breaks off.
///
/// The level need not fit in memory.
///
/// ```
/// use std::ops::ControlFlow;
/// use pegcount::{Options, Problem, Selection};
///
/// let mut lines = Vec::new();
/// pegcount::export(&Problem::named("triangle:5")?, Selection::level(13), &Options::default(), |position| {
///     lines.push(position.to_string());
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(lines, ["o.o.ooooooooooo", "oo.oo.ooooooooo"]);
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn export(
    problem: &Problem,
    selection: Selection,
    options: &Options,
    mut each: impl FnMut(&Position) -> ControlFlow<()> + Send,
) -> Result<Run> {
    let mut position = problem.start().clone();
    export_keys(problem, selection, &options.started(), &mut |keys| {
        keys.iter().try_for_each(|key| {
            position.set_bits(key.reverse_bits());
            each(&position)
        })
    })
}

/// Not generic, so that the enumerators are compiled once and not for each caller.
fn export_keys(
    problem: &Problem,
    selection: Selection,
    options: &Options,
    each: &mut (dyn FnMut(&[u128]) -> ControlFlow<()> + Send),
) -> Result<Run> {
    let plan = plan_export(problem, selection, options)?;
    let work = |session: &Session| {
        with_enumerator!(session, problem, plan, |enumerator| list(
            session, enumerator, problem, &plan, selection, each
        ))
    };
    run::carry_out(problem, &plan, options, work).map(|((), run)| run)
}

fn list<R: Enumerator + Sync>(
    session: &Session,
    enumerator: &mut R,
    problem: &Problem,
    plan: &Plan,
    selection: Selection,
    each: &mut dyn FnMut(&[u128]) -> ControlFlow<()>,
) -> Result<()> {
    let keep = Keep::Level(problem.start().peg_count() - selection.pegs);
    let survey = Survey {
        depth: 0,
        reachable: Figures::default(),
        winning: selection.winning.then(Figures::default),
        keep,
    };
    let Some(level) = survey::survey(enumerator, problem, plan, survey)?.kept.pop() else { return Ok(()) };
    let level = level.into_pages()?;
    let group = match (selection.up_to_symmetry, selection.winning) {
        (false, _) => Vec::new(),
        (true, false) => problem.start_symmetries(),
        (true, true) => problem.symmetries(),
    };
    // Lines sort by their first hole first, so a key is the bitboard reversed.
    let reversed = |symmetry: &Symmetry, hole: usize| symmetry.bits(1 << hole).reverse_bits();
    let orbits = Orbits::<u128>::new(problem.board().hole_count(), &group, reversed);
    let key = |position: u128| {
        Some(position.reverse_bits()).filter(|&key| group.len() < 2 || orbits.canonical(position) == key)
    };
    let mut is_wanted = true;
    let outcome = sorted::in_order(session, &|each| enumerator.visit(&level, each), key, |run| {
        run.chunks(4096).try_for_each(|keys| {
            is_wanted = each(keys).is_continue();
            if is_wanted { session.deadline().check() } else { Err(Error::Stopped(String::new())) }
        })
    });
    if is_wanted { outcome } else { Ok(()) }
}
