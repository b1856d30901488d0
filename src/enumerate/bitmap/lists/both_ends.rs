//! Finds a winning set with no blocks at all, where pagodas rule out nearly every position.
//!
//! One walk goes forwards from the start, and drops what is too light to reach a finish. Another goes back from the
//! finishes, and drops what is too heavy to have come from the start. The smaller takes the next step. What both have
//! where they meet is winning, and each then walks home within its own levels.

use super::list::List;
use super::pagodas::Pagodas;
use super::within::Within;
use super::{Lister, WINNING_CELL_BYTES, WinningLists};
use crate::enumerate::walk::direction::Direction::{Backward, Forward};
use crate::enumerate::walk::stage::Stage;
use crate::error::Result;
use crate::invariant::filter::PagodaFilter;

/// Processor seconds for each cell that the two walks keep, with the walks home.
const CELL_SECONDS: f64 = 20e-9;
/// The bytes of a cell that is kept, and those that its step takes beside.
const KEPT_BYTES: f64 = 4.5;
const STEP_BYTES: f64 = 10.0;
/// On the Diamond and on Wiegleb's board, the ratio of one level to the last falls by about this factor a level.
const SLOWING: f64 = 0.9;
/// The first levels say little, so the walks go on whatever the forecast until they have had this share of their time.
const FIRST_SHARE: f64 = 0.0005;

/// The cells of a walk's last level, and its ratio to the one before.
fn front(walk: &[List]) -> (f64, f64) {
    let size = |back: usize| walk[(walk.len() - 1).saturating_sub(back)].cells() as f64;
    (size(0), size(0) / size(1))
}

/// The walk whose next level should be the smaller.
fn next_end(fronts: [(f64, f64); 2]) -> usize {
    usize::from(fronts[1].0 * fronts[1].1 < fronts[0].0 * fronts[0].1)
}

/// The cells that the walks will have made in all after so many more steps, and those of their widest level.
fn forecast(walks: &[Vec<List>; 2], steps: usize) -> (f64, f64) {
    let mut cells: f64 = walks.iter().flatten().map(|list| list.cells() as f64).sum();
    let mut fronts = walks.each_ref().map(|walk| front(walk));
    for _ in 0..steps {
        let (size, growth) = &mut fronts[next_end(fronts)];
        *growth *= SLOWING;
        *size *= *growth;
        cells += *size;
    }
    (cells, fronts[0].0.max(fronts[1].0))
}

impl<'a> Lister<'a> {
    /// The winning set, unless it is forecast to take more than so many processor seconds, or not to fit. `filters` are
    /// for the walk forwards and the walk back.
    pub fn by_both_ends(
        self,
        finishes: &[u128],
        filters: &[Vec<PagodaFilter>; 2],
        seconds: f64,
    ) -> Result<Option<WinningLists<'a>>> {
        let (length, room) = (self.problem.solution_length(), self.session.budget.free() as f64);
        let pagodas =
            [(0, Forward), (1, Backward)].map(|(end, way)| Pagodas::new(&self.lines, &filters[end], way));
        let first = |positions: &[u128]| {
            self.list(&|sink| {
                sink(positions);
                Ok(())
            })
        };
        let mut walks = [vec![first(&self.problem.starts())?], vec![first(finishes)?]];
        let directions = [Forward, Backward];
        let jumps = |end: usize, steps: usize| if end == 0 { steps } else { length - steps };
        for steps_left in (1..length).rev() {
            let ((cells, widest), (so_far, latest)) = (forecast(&walks, steps_left), forecast(&walks, 0));
            let is_too_much = |cells: f64, widest: f64| {
                cells * CELL_SECONDS > seconds || cells * KEPT_BYTES + widest * STEP_BYTES > room
            };
            let is_early =
                so_far * CELL_SECONDS < FIRST_SHARE * seconds && !is_too_much(10.0 * so_far, 10.0 * latest);
            if !is_early && is_too_much(cells, widest) {
                return Ok(None);
            }
            let end = next_end(walks.each_ref().map(|walk| front(walk)));
            self.begin_level(
                Stage::BothEnds,
                jumps(end, walks[end].len()),
                so_far / cells,
                so_far as u64 / 2,
            )?;
            self.session.budget.make_way((widest * STEP_BYTES) as u64);
            let next = self.step(
                &walks[end][walks[end].len() - 1],
                directions[end],
                &Within::Pagodas(&pagodas[end]),
            )?;
            if next.cells() == 0 {
                return Ok(Some(WinningLists { lister: self, levels: Vec::new() }));
            }
            walks[end].push(next);
        }

        // The fronts are a jump apart. Each level in turn is cut down to what its winning neighbour leads to.
        let [mut levels, from_finish] = walks;
        let turn = levels.len();
        levels.extend(from_finish.into_iter().rev());
        let steps = (turn..=length)
            .map(|to| (to - 1, to, Forward))
            .chain((0..turn).rev().map(|to| (to + 1, to, Backward)));
        for (done, (from, to, direction)) in steps.enumerate() {
            self.begin_level(Stage::Winning, to, done as f64 / length as f64, 0)?;
            levels[to] = self.step(&levels[from], direction, &Within::List(&levels[to]))?;
            if levels[to].cells() == 0 {
                return Ok(Some(WinningLists { lister: self, levels: Vec::new() }));
            }
        }
        let fits = levels.iter().all(|list| list.cells() * WINNING_CELL_BYTES <= self.session.budget.free());
        Ok(fits.then_some(WinningLists { lister: self, levels }))
    }
}
