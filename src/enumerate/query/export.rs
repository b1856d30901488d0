//! Lists the positions of a level.

use super::run::{self, Run};
use super::setup::with_enumerator;
use super::survey::{self, Keep, Survey};
use crate::board::orbits::Orbits;
use crate::board::{Problem, Symmetry};
use crate::cluster::Team;
use crate::enumerate::Options;
use crate::enumerate::plan::{Needs, Plan};
use crate::enumerate::walk::enumerator::{Enumerator, Figures};
use crate::enumerate::walk::level::Level;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::sorted;
use crate::units::counted;
use crate::{Error, Result};

/// Which positions to list.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Selection {
    pub pegs: usize,
    pub winning: bool,
    /// Only the first of each orbit.
    pub up_to_symmetry: bool,
}

/// How [`export`] would run.
pub(crate) fn plan_export(problem: &Problem, selection: Selection, options: &Options) -> Result<Plan> {
    if Team::current().size() > 1 {
        return Err(Error::input("export does not run across MPI ranks; start it without mpirun"));
    }
    let start = problem.start().peg_count();
    let jumps = start.checked_sub(selection.pegs).ok_or_else(|| {
        Error::input(format!(
            "no level has {}: the start has {start}; give a --level of at most that",
            counted(selection.pegs, "peg")
        ))
    })?;
    run::require_depth(options, jumps, "that level")?;
    if selection.winning {
        run::require_depth(options, problem.solution_length(), "the finish, which --winning needs,")?;
    }
    Plan::new(
        problem,
        Needs {
            depth: if selection.winning { 0 } else { jumps },
            winning: selection.winning,
            ..Needs::default()
        },
        options,
    )
}

/// Passes a level's positions to `each` as bitboards, in runs, sorted as their lines of `.` and `o` would be.
pub(crate) fn export(
    problem: &Problem,
    selection: Selection,
    options: &Options,
    each: &mut (dyn FnMut(&[u128]) -> Result<()> + Send),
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
    each: &mut dyn FnMut(&[u128]) -> Result<()>,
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
    sorted::in_order(session, &|each| enumerator.visit(&level, each), key, |run| {
        run.chunks(4096)
            .try_for_each(|keys| each(&keys.iter().map(|key| key.reverse_bits()).collect::<Vec<_>>()))
    })
}
