//! Lists the positions of a level.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::run::{self, Run};
use super::selection::{Detail, Selection};
use super::setup::with_enumerator;
use super::survey::{self, Keep, Survey};
use super::tries::carry_out;
use crate::board::orbits::Orbits;
use crate::board::word::low_bits;
use crate::board::{Problem, Symmetry};
use crate::enumerate::plan::{Needs, Plan};
use crate::enumerate::walk::enumerator::{Enumerator, Figures, Pages};
use crate::enumerate::walk::level::Level;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::sorted;
use crate::error::{Error, Remedy, Result, Setting};
use crate::runtime::Context;
use crate::units::counted;

/// Processor seconds to take a position from its level, to sort it, to print one of its holes, and to find and print
/// one of its figures.
const SCANNED: f64 = 15e-9;
const SORTED: f64 = 60e-9;
const PRINTED: f64 = 1.5e-9;
const DETAILED: f64 = 300e-9;
/// The bytes of a figure while it is looked up.
const FIGURE_BYTES: u64 = 160;
/// The positions that are handed on between two looks at the clock.
const BATCH: usize = 4096;

/// Takes bitboards, and a list of figures for each column.
type Rows<'a> = dyn FnMut(&[u128], &[Vec<BigUint>]) -> ControlFlow<()> + Send + 'a;

/// Passes on a level's positions in batches. It is not generic, so that the enumerators are compiled once and not for each caller.
pub(crate) fn export(
    problem: &Problem,
    selection: Selection,
    columns: &[Detail],
    context: &Context,
    each: &mut Rows,
) -> Result<Run> {
    let job = Job::new(problem, selection, columns)?;
    let plan = job.plan(context)?;
    let work = |session: &Session, plan: &Plan| {
        with_enumerator!(session, &job.walked, plan, |enumerator| job.list(session, enumerator, plan, each))
    };
    carry_out(&job.walked, &plan, context, work).map(|((), run)| run)
}

/// How [`export_columns`](crate::export_columns()) would run.
pub(crate) fn plan_export(
    problem: &Problem,
    selection: Selection,
    columns: &[Detail],
    context: &Context,
) -> Result<Plan> {
    Job::new(problem, selection, columns)?.plan(context)
}

struct Job<'a> {
    walked: Problem,
    selection: Selection,
    columns: &'a [Detail],
    /// How deep the level lies.
    jumps: usize,
    /// Turns the positions that are walked into those that are listed, and back.
    flip: u128,
    is_symmetric: Option<Box<dyn Fn(u128) -> bool + Sync>>,
}

impl<'a> Job<'a> {
    fn new(problem: &Problem, selection: Selection, columns: &'a [Detail]) -> Result<Self> {
        let (board, Selection { pegs, backward, .. }) = (problem.board(), selection);
        board.require_packed("enumerate")?;
        if backward && selection.winning {
            return Err(Error::input("every position of a backward level can reach the finish")
                .or(Remedy::Drop(Setting::Winning))
                .or(Remedy::Drop(Setting::Backward)));
        }
        let (holes, start, finish) = (board.hole_count(), problem.start().peg_count(), problem.finish_pegs());
        let none = |range: String| {
            Error::input(format!("no level has {}", counted(pegs, "peg")))
                .or(Remedy::give(Setting::Level, range))
        };
        let jumps = match backward {
            false => {
                start.checked_sub(pegs).ok_or_else(|| none(format!("no higher than the start's {start}")))?
            }
            true => pegs
                .checked_sub(finish)
                .filter(|_| pegs <= holes)
                .ok_or_else(|| none(format!("from the finish's {finish} to the board's {holes}")))?,
        };
        let is_symmetric = selection.symmetric.map(|kind| kind.test(board)).transpose()?;
        Ok(Self {
            walked: if backward { problem.backward()? } else { problem.clone() },
            selection,
            columns,
            jumps,
            flip: if backward { low_bits(holes) } else { 0 },
            is_symmetric: is_symmetric.map(|test| Box::new(test) as _),
        })
    }

    /// Which walk's paths a column is, if any's: 0 for the walk out, and 1 for the walk back through the winning set.
    fn walk_of(&self, column: Detail) -> Option<usize> {
        match column {
            Detail::Paths => Some(0),
            Detail::Solutions => Some(usize::from(!self.selection.backward)),
            _ => None,
        }
    }

    fn counts(&self, walk: usize) -> bool {
        self.columns.iter().any(|&column| self.walk_of(column) == Some(walk))
    }

    fn plan(&self, context: &Context) -> Result<Plan> {
        let (problem, Self { jumps, selection, .. }) = (&self.walked, self);
        run::require_depth(context, *jumps, "that level")?;
        let winning = selection.winning || self.counts(1);
        if winning {
            let what = match selection.winning {
                true => "the finish, which the winning positions need,",
                false => "the finish, which the solutions need,",
            };
            run::require_depth(context, problem.solution_length(), what)?;
        }
        let counted = self.columns.iter().find(|&&column| self.walk_of(column).is_some());
        let needs = Needs {
            depth: if selection.winning { 0 } else { *jumps },
            hash_only: counted.map(|column| column.name()),
            paths: counted.is_some(),
            winning,
            ..Needs::default()
        };
        let mut plan = Plan::new(problem, needs, context)?;
        let share = if selection.winning { plan.forecast.winning_share } else { 1.0 };
        let positions = plan.forecast.reachable.get(*jumps).map_or(0.0, |positions| positions * share);
        let listed = match (selection.symmetric, selection.up_to_symmetry) {
            (Some(_), _) => positions.sqrt(),
            (None, true) => positions / problem.start_symmetries().len() as f64,
            (None, false) => positions,
        };
        // A level that cannot be sorted at once is scanned again for each run.
        let (bytes, room) = (16.0 * listed, plan.context.memory as f64 / 5.0);
        let scans = positions * SCANNED * (bytes / room).ceil();
        let each = PRINTED * problem.board().hole_count() as f64 + DETAILED * self.columns.len() as f64;
        plan.add_work((listed * each, scans + listed * SORTED), (1.5 * bytes).min(room));
        Ok(plan)
    }

    /// The level as each of the two walks has it, where that is wanted and has a position.
    fn levels<R: Enumerator>(&self, enumerator: &mut R, plan: &Plan) -> Result<[Option<Pages<R>>; 2]> {
        let (plain, counted) = (Figures::default(), Figures { paths: true, ..Figures::default() });
        let mut level = |reachable, winning| {
            let survey = Survey { depth: 0, reachable, winning, keep: Keep::Level(self.jumps) };
            survey::survey(enumerator, &self.walked, plan, survey)?
                .kept
                .pop()
                .map(Level::into_pages)
                .transpose()
        };
        // Beside a walk back, the walk out has paths, so that the two do not share their checkpoints.
        let out = match self.counts(0) || !self.selection.winning {
            true => level(if plan.paths { counted } else { plain }, None)?,
            false => None,
        };
        let back = match self.counts(1) || self.selection.winning {
            true => level(plain, Some(if self.counts(1) { counted } else { plain }))?,
            false => None,
        };
        Ok([out, back])
    }

    fn list<R: Enumerator + Sync>(
        &self,
        session: &Session,
        enumerator: &mut R,
        plan: &Plan,
        each: &mut Rows,
    ) -> Result<()> {
        let (problem, levels) = (&self.walked, self.levels(enumerator, plan)?);
        let Some(level) = &levels[usize::from(self.selection.winning)] else { return Ok(()) };
        let group = if self.selection.winning { problem.symmetries() } else { problem.start_symmetries() };
        // Lines sort by their first hole first, so a key is the bitboard reversed.
        let reversed = |symmetry: &Symmetry, hole: usize| symmetry.bits(1 << hole).reverse_bits();
        let orbits = Orbits::<u128>::new(problem.board().hole_count(), &group, reversed);
        let key = |walked: u128| {
            let (position, merges) = (walked ^ self.flip, self.selection.up_to_symmetry);
            let is_first = |has: &dyn Fn(u128) -> bool| {
                let images = orbits.images(position);
                !images[..group.len()].iter().any(|&image| image < images[0] && has(image.reverse_bits()))
            };
            let is_listed = match &self.is_symmetric {
                Some(has) => has(position) && (!merges || is_first(has)),
                None => !merges || orbits.canonical(position) == position.reverse_bits(),
            };
            is_listed.then(|| position.reverse_bits())
        };
        let figures = |column: Detail, positions: &[u128]| {
            let jumps = problem.board().jumps();
            let small = |&position: &u128| match column {
                Detail::LegalJumps => {
                    jumps.iter().filter(|jump| position & jump.mask() == jump.needs()).count()
                }
                _ => orbits.size(position),
            };
            match self.walk_of(column).map(|walk| &levels[walk]) {
                Some(Some(level)) => enumerator
                    .paths(level, &Vec::from_iter(positions.iter().map(|position| position ^ self.flip))),
                Some(None) => Ok(vec![BigUint::ZERO; positions.len()]),
                None => Ok(positions.iter().map(|position| small(position).into()).collect()),
            }
        };
        // Each look-up reads the whole level, so there are few of them.
        let batch = match self.columns.len() as u64 {
            0 => BATCH,
            columns => {
                (session.budget.limit() / 8 / (columns * FIGURE_BYTES)).clamp(BATCH as u64, 1 << 18) as usize
            }
        };
        let _figures =
            session.reserve((batch * self.columns.len()) as u64 * FIGURE_BYTES, level, "for the columns")?;
        let mut is_wanted = true;
        let outcome = sorted::in_order(session, &|each| enumerator.visit(level, each), key, |run| {
            run.chunks(batch).try_for_each(|keys| {
                let positions = Vec::from_iter(keys.iter().map(|key| key.reverse_bits()));
                let figures = self.columns.iter().map(|&column| figures(column, &positions));
                is_wanted = each(&positions, &figures.collect::<Result<Vec<_>>>()?).is_continue();
                if is_wanted { session.deadline().check() } else { Err(Error::Stopped("".into())) }
            })
        });
        if is_wanted { outcome } else { Ok(()) }
    }
}
