//! Levels that are too sparse for blocks, held as lists of positions.
//!
//! A *line* is the positions that have one pattern on one side of the cut. Each position lies in two lines, and is listed
//! in both. A jump that avoids a side stays in that side's line, so a line makes its half of the children in a table
//! that fits the cache. It then posts them to their other lines. Of lines that are images of one another, one is stored.

mod both_ends;
mod distinct;
mod lines;
mod list;
mod pagodas;
mod post;
mod step;
mod sum;
#[cfg(test)]
mod tests;
mod walk_back;
mod within;

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

pub(crate) use self::both_ends::{BothEnds, ListForecast};
use self::distinct::{Marks, Room};
use self::lines::Lines;
use self::list::List;
use self::post::Outbox;
use super::geometry::space::Space;
use crate::board::{Problem, Symmetry};
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::sorted::Sink;
use crate::enumerate::walk::stage::Stage;
use crate::enumerate::walk::tally::Tally;
use crate::error::Result;
use crate::runtime::parallel::{self, prelude::*};
use crate::runtime::{Lease, Status, lock};

/// The most bytes for each cell of the widest winning level: to make it, and later to sum the paths to it.
const WINNING_CELL_BYTES: u64 = 64;

/// Makes lists, and sums over them.
pub(crate) struct Lister<'a> {
    session: &'a Session<'a>,
    problem: &'a Problem,
    lines: Lines,
    /// One for each thread.
    scratch: Vec<Mutex<Scratch>>,
    _tables: Lease,
}

/// One thread's memory.
struct Scratch {
    /// For the new cells, and for those that they are kept within.
    marks: [Marks; 2],
    /// A number for each index of a line's cells, all zero between lines.
    slots: Room,
    outbox: Outbox,
    /// The jumps of a line, each as its cell's place and the cell that it leads to.
    jumps: Vec<[u32; 2]>,
    /// A page's letters, in order of line.
    letters: Room,
}

/// A winning set, by jumps from the start. With no solution it has no levels.
pub(crate) struct WinningLists<'a> {
    lister: Lister<'a>,
    /// They stop at the middle if the finish is the start's complement.
    levels: Vec<List>,
}

impl<'a> Lister<'a> {
    /// `None` if the cut's lines are too long for a table.
    pub(super) fn new(
        session: &'a Session,
        problem: &'a Problem,
        space: std::sync::Arc<Space>,
    ) -> Option<Self> {
        let threads = parallel::current_num_threads();
        let bytes = space.cut.list_bytes(threads).filter(|&bytes| bytes <= session.budget.limit() / 4)?;
        let (lines, _tables) = (Lines::new(space), session.budget.lease(bytes));
        let new = |_| {
            let (marks, slots, jumps, letters) = Default::default();
            Mutex::new(Scratch { marks, slots, outbox: Outbox::new(&lines), jumps, letters })
        };
        let scratch = (0..threads).map(new).collect();
        Some(Self { session, problem, lines, scratch, _tables })
    }

    /// Runs `task` for each page that has work, the largest first, and gives the results by page.
    fn each_page<T: Default + Send>(
        &self,
        work: impl Fn(usize) -> usize,
        task: impl Fn(usize, &mut Scratch) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut order = Vec::from_iter((0..self.lines.pages()).filter(|&page| work(page) > 0));
        order.sort_by_cached_key(|&page| std::cmp::Reverse(work(page)));
        let (done, next) =
            (Mutex::new(Vec::from_iter((0..self.lines.pages()).map(|_| T::default()))), AtomicUsize::new(0));
        self.scratch.par_iter().try_for_each(|scratch| {
            std::iter::from_fn(|| order.get(next.fetch_add(1, Relaxed))).try_for_each(|&page| {
                self.session.deadline().check()?;
                task(page, &mut lock(scratch)).map(|result| lock(&done)[page] = result)
            })
        })?;
        Ok(std::mem::take(&mut lock(&done)))
    }

    /// Shows the progress bar a level, which is so many jumps from the start.
    fn begin_level(&self, stage: Stage, jumps: usize, done: f64, positions: u64) -> Result<()> {
        self.session.enter(stage.label(false));
        let status = Status { stage: stage.label(false), pegs: self.problem.pegs_at(jumps), done, positions };
        self.session.context.report(&status);
        self.session.begin_level(status)
    }
}

impl WinningLists<'_> {
    /// How many levels are stored.
    pub fn len(&self) -> usize {
        self.levels.len()
    }

    /// A row for every level down to the finish, with its orbits if `group` has any symmetry.
    pub fn rows(&self, group: &[Symmetry]) -> Vec<Tally> {
        let lines = &self.lister.lines;
        let row = |list: &List| Tally {
            positions: list.positions(lines),
            up_to_symmetry: if group.is_empty() { 0 } else { list.orbits(lines, group) },
            ..Tally::default()
        };
        let (mut rows, length) =
            (Vec::from_iter(self.levels.iter().map(row)), self.lister.problem.solution_length());
        while (1..=length).contains(&rows.len()) {
            rows.push(rows[length - rows.len()].clone());
        }
        rows
    }

    /// Passes on at least one position of each orbit of a stored level.
    pub fn orbits(&self, jumps: usize, each: Sink) -> Result<()> {
        self.lister.session.deadline().check().map(|()| self.levels[jumps].visit(&self.lister.lines, each))
    }
}
