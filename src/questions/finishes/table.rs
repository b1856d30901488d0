//! The rows of [`finishes`](super::finishes), with their verdicts and their counts.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use web_time::Instant;

use num_traits::Zero;

use super::{FinishQuery, Pair};
use crate::board::{Board, Finish, Hole, Position, Problem};
use crate::error::Result;
use crate::invariant::class::Classes;
use crate::questions::strategy::{self, DEFAULT_TIME, LastPegs};
use crate::runtime::Context;
use crate::search::outcome::disagreement;

/// A verdict that takes longer is reported.
const QUIET: Duration = Duration::from_secs(2);

pub(super) struct Table<'a> {
    pub board: &'a Board,
    pub context: Context,
    pub pairs: Vec<Pair>,
    last_pegs: LastPegs,
}

fn least(board: &Board, holes: [Hole; 2]) -> [Hole; 2] {
    board.symmetries().iter().map(|symmetry| holes.map(|hole| symmetry.hole(hole))).fold(holes, Ord::min)
}

impl<'a> Table<'a> {
    /// Lists the rows, and settles those that position class rules out. That is most of them, and ignores the time
    /// limit.
    pub fn new(board: &'a Board, query: &FinishQuery, context: Context) -> Self {
        let (classes, full) = (Classes::new(board), board.holes().map(Hole::bit).sum::<u128>());
        let pair = |[vacate, finish]: [Hole; 2]| {
            let solvable = (classes.of(full ^ vacate.bit()) != classes.of(finish.bit())).then_some(false);
            Pair {
                vacate,
                finish,
                solvable,
                solutions: None,
                fewest_moves: None,
                lower_bound: None,
                jumps: None,
            }
        };
        let (mut pairs, mut orbits) = (Vec::new(), BTreeSet::new());
        for vacate in board.holes().filter(|hole| query.from.is_empty() || query.from.contains(hole)) {
            // A vacancy that is asked for has its own rows, even if it is an image of another.
            orbits.retain(|_| query.from.is_empty());
            let finishes = board.holes().filter(|&finish| !query.complement || finish == vacate);
            let holes =
                finishes.map(|finish| [vacate, finish]).filter(|&holes| orbits.insert(least(board, holes)));
            pairs.extend(holes.map(pair));
        }
        Self { board, context, pairs, last_pegs: BTreeMap::new() }
    }

    pub fn problem(&self, at: usize) -> Result<Problem> {
        let (only, pair) = (|hole| Position::of(self.board.hole_count(), [hole]), &self.pairs[at]);
        Problem::new("pair", self.board.clone(), only(pair.vacate).complement())
            .with_finish(Finish::Exactly(only(pair.finish)))
    }

    pub fn name(&self, at: usize, joint: &str) -> String {
        [self.pairs[at].vacate, self.pairs[at].finish].map(|hole| self.board.name(hole)).join(joint)
    }

    /// The context of one row. A work folder belongs to one problem.
    pub fn context_for(&self, at: usize) -> Context {
        self.context.changed(|options| {
            options.work_dir.iter_mut().for_each(|folder| folder.push(self.name(at, "-to-")))
        })
    }

    /// The rows that are this one but for symmetry, or with start and finish exchanged. The same jumps in reverse order
    /// solve such a pair, so it has as many solutions, though their moves differ.
    pub fn twins(&self, at: usize) -> Vec<usize> {
        let Pair { vacate, finish, .. } = self.pairs[at];
        let orbits = [[vacate, finish], [finish, vacate]].map(|holes| least(self.board, holes));
        let is_twin = |pair: &Pair| orbits.contains(&least(self.board, [pair.vacate, pair.finish]));
        (0..self.pairs.len()).filter(|&at| is_twin(&self.pairs[at])).collect()
    }

    /// Records a row's verdict, and reports it if the work since `began` was slow.
    pub fn settle(&mut self, at: usize, verdict: Option<bool>, began: Instant) -> Result<()> {
        if began.elapsed() > QUIET && self.pairs[at].solvable.is_none() {
            let word =
                verdict.map_or("undecided", |solvable| if solvable { "solvable" } else { "unsolvable" });
            self.context.note(&format!("{}: {word}", self.name(at, " to ")));
        }
        let Some(solvable) = verdict else { return Ok(()) };
        let twins = self.twins(at).into_iter();
        let before: Vec<_> = twins.map(|at| self.pairs[at].solvable.replace(solvable)).collect();
        if before.contains(&Some(!solvable)) { Err(disagreement()) } else { Ok(()) }
    }

    /// Gives each open problem its share of the time, and says whether any was decided.
    pub fn decide_all(&mut self) -> Result<bool> {
        let open: Vec<usize> =
            (0..self.pairs.len()).filter(|&at| self.pairs[at].solvable.is_none()).collect();
        for (done, &at) in open.iter().enumerate() {
            if self.pairs[at].solvable.is_none() {
                let share = match self.context.options.time_limit {
                    Some(_) => self.context.share(open.len() - done),
                    None => self.context.within(DEFAULT_TIME),
                };
                let (began, problem) = (Instant::now(), self.problem(at)?);
                let verdict = strategy::verdict_of_row(&problem, &mut self.last_pegs, &share, &self.context)?;
                self.settle(at, verdict, began)?;
            }
        }
        Ok(open.iter().any(|&at| self.pairs[at].solvable.is_some()))
    }

    /// Counts the solutions of a problem that may be solvable, unless the time limit rules it out.
    pub fn count(&mut self, at: usize) -> Result<()> {
        let (began, pair) = (Instant::now(), &self.pairs[at]);
        if pair.solutions.is_some() || pair.solvable == Some(false) || self.context.deadline.has_passed() {
            return Ok(());
        }
        if let Some(count) = strategy::count_if_in_time(&self.problem(at)?, &self.context_for(at))? {
            self.settle(at, Some(!count.solutions.is_zero()), began)?;
            self.twins(at)
                .into_iter()
                .for_each(|at| self.pairs[at].solutions = Some(count.solutions.clone()));
        }
        Ok(())
    }
}
