//! The fewest moves of each row of a table.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use web_time::Instant;

use super::Pair;
use super::table::Table;
use crate::board::play::Play;
use crate::board::word::low_bits;
use crate::check::play::is_solution;
use crate::error::Result;
use crate::questions::strategy::{self, Wanted};
use crate::runtime::parallel;
use crate::runtime::{Budget, Context};
use crate::search::bounded::Bounds;
use crate::search::outcome::{Outcome, disagreement};

/// The time that the search for a first solution may take.
pub(super) const FIRST_PLAY_TIME: Duration = Duration::from_millis(500);
/// A problem that takes longer is reported.
const QUIET: Duration = Duration::from_secs(10);

impl Table<'_> {
    /// The problems that may be solvable, and whose fewest moves are not known.
    fn open(&self) -> Vec<usize> {
        let is_open = |pair: &Pair| pair.solvable != Some(false) && pair.fewest_moves.is_none();
        (0..self.pairs.len()).filter(|&at| is_open(&self.pairs[at])).collect()
    }

    fn bounds(&self, at: usize) -> Bounds {
        let (pair, full) = (&self.pairs[at], low_bits(self.board.hole_count()));
        let best = pair.jumps.clone().map(|jumps| Play { start: full ^ pair.vacate.bit(), jumps });
        Bounds { lower: pair.lower_bound.unwrap_or(0), best }
    }

    pub fn record(&mut self, at: usize, bounds: Bounds) -> Result<()> {
        let problem = self.problem(at)?;
        if bounds.best.as_ref().is_some_and(|play| !is_solution(&problem, &play.jumps)) {
            return Err(disagreement());
        }
        let is_unsolvable = bounds.lower > problem.solution_length();
        self.settle(at, (bounds.best.is_some() || is_unsolvable).then_some(!is_unsolvable), Instant::now())?;
        let pair = &mut self.pairs[at];
        (pair.fewest_moves, pair.lower_bound) = (bounds.proved(), Some(bounds.lower));
        pair.jumps = bounds.best.map(|play| play.jumps);
        Ok(())
    }

    /// Any solution that is quickly found, to be shown if the time runs out.
    pub fn first_play(&self, at: usize, context: &Context) -> Result<Option<Play>> {
        let problem = self.problem(at)?;
        let Outcome::Solved(jumps) = strategy::search(&problem, &context.within(FIRST_PLAY_TIME))? else {
            return Ok(None);
        };
        Ok(Some(Play { start: problem.start().bits(), jumps }))
    }

    /// Gives each thread a problem of its own first, which keeps them all busy. What is left then has all the threads
    /// and all the memory.
    pub fn shorten_all(&mut self) -> Result<()> {
        let context = self.context.share(4);
        for at in self.open().into_iter().filter(|_| context.deadline.left().is_some()) {
            self.record(at, Bounds { lower: 0, best: self.first_play(at, &context)? })?;
        }
        if !strategy::names_a_route(&self.context.options) {
            for (at, bounds) in self.context.search(|budget| self.side_by_side(budget))? {
                self.record(at, bounds)?;
            }
        }
        loop {
            let open = self.open();
            for (done, &at) in open.iter().enumerate() {
                if !self.context.deadline.has_passed() {
                    let context = self.context_for(at).share(open.len() - done);
                    let (began, found) = (
                        Instant::now(),
                        strategy::fewest_moves(&self.problem(at)?, Wanted::Proof, self.bounds(at), &context)?,
                    );
                    self.tell(at, &found.bounds, began);
                    self.record(at, found.bounds)?;
                }
            }
            if self.context.options.time_limit.is_none() || self.open().len() == open.len() {
                return Ok(());
            }
        }
    }

    fn side_by_side(&self, budget: &Budget) -> Result<Vec<(usize, Bounds)>> {
        let (open, next) = (self.open(), AtomicUsize::new(0));
        let threads = parallel::current_num_threads().min(open.len());
        let search = |done: usize| {
            let (at, began) = (open[done], Instant::now());
            let (problem, mut bounds) = (self.problem(at)?, self.bounds(at));
            let deadline = budget.deadline().share((open.len() - done).div_ceil(threads));
            if !deadline.has_passed() {
                let share = Budget::new(budget.limit() / threads as u64, deadline);
                strategy::search_for_fewest_moves(&problem, &mut bounds, &self.context, &share)?;
                self.tell(at, &bounds, began);
            }
            Ok((at, bounds))
        };
        let claim = || Some(next.fetch_add(1, Relaxed)).filter(|&done| done < open.len());
        let work = || std::iter::from_fn(claim).map(search).collect::<Result<Vec<_>>>();
        Ok(parallel::on_each_thread(work).into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    fn tell(&self, at: usize, bounds: &Bounds, began: Instant) {
        if began.elapsed() > QUIET {
            self.context.note(&format!("{}: {bounds}", self.name(at, " to ")));
        }
    }
}
