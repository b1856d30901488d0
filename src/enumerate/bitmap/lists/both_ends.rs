//! Finds a winning set with no blocks at all, where pagodas rule out nearly every position.
//!
//! One walk goes forwards from the start, and drops what is too light to reach a finish. Another goes back from the
//! finishes, and drops what is too heavy to have come from the start. The smaller takes the next step. What both have
//! where they meet is winning, and each then walks home within its own levels.

use super::list::List;
use super::pagodas::Pagodas;
use super::within::Within;
use super::{Lister, WINNING_CELL_BYTES, WinningLists};
use crate::enumerate::walk::direction::Direction::{self, Backward, Forward};
use crate::enumerate::walk::stage::Stage;
use crate::error::Result;
use crate::invariant::filter::PagodaFilter;

/// Processor seconds for each cell that the two walks make, with the walks home.
const CELL_SECONDS: f64 = 30e-9;
/// The bytes that a step takes for each cell that it makes, beside the four that stay.
const STEP_BYTES: f64 = 12.0;
/// On the Diamond and on Wiegleb's board, the ratio of one level to the last falls by about this factor a level.
const SLOWING: f64 = 0.91;
/// The first levels say little, so the walks go on whatever the forecast until they have had this share of their time.
const FIRST_SHARE: f64 = 0.001;

/// What the two walks are expected to take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ListForecast {
    pub seconds: f64,
    pub bytes: f64,
    /// The positions that they will make, images included.
    pub positions: f64,
}

struct Walk {
    direction: Direction,
    pagodas: Pagodas,
    /// All but the last are halved.
    levels: Vec<List>,
    /// The cells of the last level, and their ratio to those of the one before.
    front: (f64, f64),
}

/// The two walks, until they are a jump apart.
pub(crate) struct BothEnds<'a> {
    lister: Lister<'a>,
    walks: [Walk; 2],
    /// The cells that they have made.
    cells: f64,
    /// The most processor seconds and bytes that they may take.
    limits: (f64, f64),
}

/// The walk whose next level should be the smaller.
fn next_end(fronts: [(f64, f64); 2]) -> usize {
    usize::from(fronts[1].0 * fronts[1].1 < fronts[0].0 * fronts[0].1)
}

impl<'a> BothEnds<'a> {
    /// `filters` are for the walk forwards and the walk back, and `seconds` is the most processor time that is worthwhile.
    pub fn new(
        lister: Lister<'a>,
        finishes: &[u128],
        filters: &[Vec<PagodaFilter>; 2],
        seconds: f64,
    ) -> Result<Self> {
        let walk = |direction: Direction, positions: &[u128], filters: &[PagodaFilter]| {
            let (first, pagodas) =
                (lister.list_of(positions)?, Pagodas::new(&lister.lines, filters, direction));
            Result::<Walk>::Ok(Walk {
                direction,
                pagodas,
                front: (first.cells() as f64, 1.0),
                levels: vec![first],
            })
        };
        let walks =
            [walk(Forward, &lister.problem.starts(), &filters[0])?, walk(Backward, finishes, &filters[1])?];
        Ok(Self { limits: (seconds, lister.session.budget.free() as f64), lister, walks, cells: 0.0 })
    }

    /// The steps until the walks meet. There are none if one has died out.
    fn steps_left(&self) -> usize {
        let [forward, back] = &self.walks;
        match forward.front.0 * back.front.0 {
            0.0 => 0,
            _ => self.lister.problem.solution_length() + 1 - forward.levels.len() - back.levels.len(),
        }
    }

    /// What they will have taken after so many more steps.
    fn forecast(&self, steps: usize) -> ListForecast {
        let (mut cells, mut fronts) = (self.cells, self.walks.each_ref().map(|walk| walk.front));
        let mut widest: f64 = 0.0;
        for _ in 0..steps {
            let (size, growth) = &mut fronts[next_end(fronts)];
            *growth *= SLOWING;
            *size *= *growth;
            (cells, widest) = (cells + *size, widest.max(*size));
        }
        let kept = if self.lister.lines.exchanges_sides() { 4.0 } else { 2.0 };
        ListForecast {
            seconds: cells * CELL_SECONDS,
            bytes: cells * kept + (fronts[0].0 + fronts[1].0) * (4.0 - kept) + widest * STEP_BYTES,
            positions: cells / 2.0 * self.lister.lines.space.symmetries.len() as f64,
        }
    }

    /// Walks on until the ends meet, or until so many cells have been made. Gives the forecast of the whole, unless that
    /// passes the limits.
    pub fn walk(&mut self, cells: f64) -> Result<Option<ListForecast>> {
        loop {
            let (whole, next) = (self.forecast(self.steps_left()), self.forecast(self.steps_left().min(1)));
            let fits =
                |forecast: ListForecast| forecast.seconds <= self.limits.0 && forecast.bytes <= self.limits.1;
            let is_over = self.steps_left() == 0 || self.cells >= cells;
            let is_early = next.seconds < FIRST_SHARE * self.limits.0 && 4.0 * next.bytes < self.limits.1;
            if is_over || !(is_early || fits(whole)) {
                return Ok((self.steps_left() == 0 || fits(whole)).then_some(whole));
            }
            let is_last = self.steps_left() == 1;
            let (lister, end) = (&self.lister, next_end(self.walks.each_ref().map(|walk| walk.front)));
            let Walk { direction, pagodas, levels, front } = &mut self.walks[end];
            let jumps = [levels.len(), lister.problem.solution_length() - levels.len()][end];
            lister.begin_level(
                Stage::BothEnds,
                jumps,
                self.cells * CELL_SECONDS / whole.seconds,
                self.cells as u64 / 2,
            )?;
            lister.session.budget.make_way((front.0 * front.1 * STEP_BYTES) as u64);
            let Some(last) = levels.last_mut() else { return Ok(None) };
            // The last level is only kept within.
            let step = if is_last { Lister::halved_step } else { Lister::step };
            let new = step(lister, last, *direction, &Within::Pagodas(pagodas))?;
            last.halve(&lister.lines);
            let cells = (new.cells() << u8::from(new.is_halved)) as f64;
            *front = (cells, cells / front.0);
            self.cells += front.0;
            levels.push(new);
        }
    }

    /// The winning set, unless it passes the limits.
    pub fn winning(mut self) -> Result<Option<WinningLists<'a>>> {
        if self.walk(f64::INFINITY)?.is_none() {
            return Ok(None);
        }
        let Self { lister, walks: [forward, back], .. } = self;
        let (length, turn) = (lister.problem.solution_length(), forward.levels.len());
        let mut levels = Vec::from_iter(forward.levels.into_iter().chain(back.levels.into_iter().rev()));
        // Each level in turn is cut down to what its neighbour leads to, beginning from a front that is whole.
        let mut ways = [
            Vec::from_iter((0..turn).rev().map(|to| (to + 1, to, Backward, &back.pagodas))),
            Vec::from_iter((turn..=length).map(|to| (to - 1, to, Forward, &forward.pagodas))),
        ];
        ways.rotate_left(levels[turn].is_halved.into());
        for (done, (from, to, direction, pagodas)) in ways.concat().into_iter().enumerate() {
            if levels.iter().any(|level| level.cells() == 0) {
                break;
            }
            lister.begin_level(Stage::Winning, to, done as f64 / length as f64, 0)?;
            levels[to] = lister.step(&levels[from], direction, &Within::List(&levels[to], pagodas))?;
        }
        if levels.iter().any(|level| level.cells() == 0) {
            levels.clear();
        }
        let fits =
            levels.iter().all(|list| list.cells() * WINNING_CELL_BYTES <= lister.session.budget.free());
        Ok(fits.then_some(WinningLists { lister, levels }))
    }
}
