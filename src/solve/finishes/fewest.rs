//! The fewest moves of each row of a table.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::Pair;
use super::table::Table;
use crate::board::word::low_bits;
use crate::solve::bounded::{self, Bounds, Task};
use crate::solve::ends::Ends;
use crate::solve::limits::Limits;
use crate::solve::plays::Play;
use crate::solve::replay::is_solution;
use crate::solve::room::Room;
use crate::solve::search::{self, Outcome, disagreement};
use crate::solve::shortest::{Wish, enumeration_seconds, patience, seek};
use crate::{Options, Result};

/// What the search for a first solution may take.
pub(super) const GLIMPSE: Duration = Duration::from_millis(500);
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
    pub fn glimpse(&self, at: usize, limits: &Limits) -> Result<Option<Play>> {
        let problem = self.problem(at)?;
        let Outcome::Solved(jumps) = search::solve(&problem, &limits.within(GLIMPSE))? else {
            return Ok(None);
        };
        Ok(Some(Play { start: problem.start().bits(), jumps }))
    }

    /// Gives each thread a problem of its own first, which keeps them all busy. What is left then has all the threads
    /// and all the memory.
    pub fn shorten_all(&mut self) -> Result<()> {
        let limits = Limits::of(&self.options).share(4);
        for at in self.open().into_iter().filter(|_| limits.deadline.left().is_some()) {
            self.record(at, Bounds { lower: 0, best: self.glimpse(at, &limits)? })?;
        }
        if !self.options.names_a_route() {
            for (at, bounds) in Room::run(&self.options, |room| self.side_by_side(room))? {
                self.record(at, bounds)?;
            }
        }
        loop {
            let open = self.open();
            for (done, &at) in open.iter().enumerate() {
                let deadline = self.options.deadline().share(open.len() - done);
                if !deadline.has_passed() {
                    let options = Options { deadline: Some(deadline), ..self.options_for(at) };
                    let (began, found) =
                        (Instant::now(), seek(&self.problem(at)?, Wish::Proof, self.bounds(at), &options)?);
                    self.tell(at, &found.bounds, began);
                    self.record(at, found.bounds)?;
                }
            }
            if self.options.time_limit.is_none() || self.open().len() == open.len() {
                return Ok(());
            }
        }
    }

    fn side_by_side(&self, room: &Room) -> Result<Vec<(usize, Bounds)>> {
        let (open, next) = (self.open(), AtomicUsize::new(0));
        let threads = rayon::current_num_threads().min(open.len());
        let search = |done: usize| {
            let (at, began) = (open[done], Instant::now());
            let (problem, mut bounds) = (self.problem(at)?, self.bounds(at));
            let deadline = room.deadline.share((open.len() - done).div_ceil(threads));
            if let Some(ends) = Ends::of(&problem).filter(|ends| ends.length() > 0 && !deadline.has_passed())
            {
                let patience = patience(enumeration_seconds(&problem, false, &self.options)?, &self.options);
                let (persistence, ceiling) = (Duration::ZERO, usize::MAX);
                let task = Task { patience, patience_for_all: 0.0, persistence, ceiling, report: &|_| () };
                let room = Room::new(room.budget.limit() / threads as u64, &deadline);
                _ = bounded::narrow(&ends, &mut bounds, task, &room)?;
                self.tell(at, &bounds, began);
            }
            Ok((at, bounds))
        };
        let claim = || Some(next.fetch_add(1, Relaxed)).filter(|&done| done < open.len());
        let work =
            |_: rayon::BroadcastContext| std::iter::from_fn(claim).map(search).collect::<Result<Vec<_>>>();
        Ok(rayon::broadcast(work).into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    fn tell(&self, at: usize, bounds: &Bounds, began: Instant) {
        if began.elapsed() > QUIET {
            self.options.note(&format!("{}: {bounds}", self.name(at, " to ")));
        }
    }
}
