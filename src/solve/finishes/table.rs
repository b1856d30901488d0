//! The rows of [`finishes`](super::finishes), with their verdicts and their counts.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use num_traits::Zero;

use super::{FinishQuery, Pair};
use crate::board::{Board, Finish, Hole, Position, Problem};
use crate::control::unless_stopped;
use crate::enumerate::{self, Selection};
use crate::invariant::class::Classes;
use crate::solve::limits::{self, DEFAULT_TIME, is_worth_starting};
use crate::solve::prove::{Effort, Prover};
use crate::solve::{Limits, search};
use crate::{Options, Result};

/// The search settles most problems within this, and the prover most of the rest. Slower ones are reported.
const GLANCE: Duration = Duration::from_secs(2);
/// What the search has where it can end in a proof.
const LOOK: Duration = Duration::from_secs(15);

pub(super) struct Table<'a> {
    pub board: &'a Board,
    pub options: Options,
    pub pairs: Vec<Pair>,
    /// For each vacancy that has been enumerated, the holes where its last peg can stand.
    last_pegs: BTreeMap<Hole, u128>,
}

fn least(board: &Board, holes: [Hole; 2]) -> [Hole; 2] {
    board.symmetries().iter().map(|symmetry| holes.map(|hole| symmetry.hole(hole))).fold(holes, Ord::min)
}

impl<'a> Table<'a> {
    /// Position class settles most of it, whatever the time.
    pub fn new(board: &'a Board, query: &FinishQuery, options: Options) -> Self {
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
        Self { board, options, pairs, last_pegs: BTreeMap::new() }
    }

    pub fn problem(&self, at: usize) -> Result<Problem> {
        let (only, pair) = (|hole| Position::of(self.board.hole_count(), [hole]), &self.pairs[at]);
        Problem::new("pair", self.board.clone(), only(pair.vacate).complement())
            .with_finish(Finish::Exactly(only(pair.finish)))
    }

    pub fn name(&self, at: usize, joint: &str) -> String {
        [self.pairs[at].vacate, self.pairs[at].finish].map(|hole| self.board.name(hole)).join(joint)
    }

    /// The options of one row. A work folder belongs to one problem.
    pub fn options_for(&self, at: usize) -> Options {
        let work_dir = self.options.work_dir.as_ref().map(|folder| folder.join(self.name(at, "-to-")));
        Options { work_dir, ..self.options.clone() }
    }

    /// The rows that are this one but for symmetry, or with start and finish exchanged. The same jumps in reverse order
    /// solve such a pair, so it has as many solutions, though their moves differ.
    fn twins(&self, at: usize) -> Vec<usize> {
        let Pair { vacate, finish, .. } = self.pairs[at];
        let orbits = [[vacate, finish], [finish, vacate]].map(|holes| least(self.board, holes));
        let is_twin = |pair: &Pair| orbits.contains(&least(self.board, [pair.vacate, pair.finish]));
        (0..self.pairs.len()).filter(|&at| is_twin(&self.pairs[at])).collect()
    }

    /// Records what work that began at that time has found.
    pub fn settle(&mut self, at: usize, verdict: Option<bool>, began: Instant) -> Result<()> {
        if began.elapsed() > GLANCE && self.pairs[at].solvable.is_none() {
            let word =
                verdict.map_or("undecided", |solvable| if solvable { "solvable" } else { "unsolvable" });
            self.options.note(&format!("{}: {word}", self.name(at, " to ")));
        }
        let Some(solvable) = verdict else { return Ok(()) };
        let twins = self.twins(at).into_iter();
        let before: Vec<_> = twins.map(|at| self.pairs[at].solvable.replace(solvable)).collect();
        if before.contains(&Some(!solvable)) { Err(search::disagreement()) } else { Ok(()) }
    }

    /// Gives each open problem its share of the time, and says whether any was decided.
    pub fn decide_all(&mut self) -> Result<bool> {
        let open: Vec<usize> =
            (0..self.pairs.len()).filter(|&at| self.pairs[at].solvable.is_none()).collect();
        let limits = Limits::of(&self.options);
        for (done, &at) in open.iter().enumerate() {
            if self.pairs[at].solvable.is_none() {
                let share = match self.options.time_limit {
                    Some(_) => limits.share(open.len() - done),
                    None => limits.within(DEFAULT_TIME),
                };
                let (began, verdict) = (Instant::now(), self.decide(at, &share)?);
                self.settle(at, verdict, began)?;
            }
        }
        Ok(open.iter().any(|&at| self.pairs[at].solvable.is_some()))
    }

    fn decide(&mut self, at: usize, limits: &Limits) -> Result<Option<bool>> {
        let Pair { vacate, finish, .. } = self.pairs[at];
        if !self.last_pegs.contains_key(&vacate) && !limits.deadline.has_passed() {
            let problem = self.problem(at)?;
            let time = if self.board.hole_count() <= search::JOINED_HOLES { LOOK } else { GLANCE };
            let verdict = search::solve(&problem, &limits.within(time))?.solvable();
            if verdict.is_some() || limits.deadline.has_passed() {
                return Ok(verdict);
            }
            // One walk forwards holds two levels at a time, and settles every finish of this vacancy.
            let open = problem.clone().with_finish(Finish::Any)?;
            let (last, options) = (Selection::level(1), Options { work_dir: None, ..self.options.clone() });
            let seconds = enumerate::plan_export(&open, last, &[], &options)?.estimate.seconds;
            let fits =
                seconds <= options.deadline().left().map_or(DEFAULT_TIME, |left| left / 2).as_secs_f64();
            // No certificate is printed, so the naive enumerator need not confirm a search.
            let limits = if fits { limits.within(GLANCE) } else { limits.clone() };
            let effort = Effort { limits, max_positions: 1, thorough: false };
            let verdict = Prover { problem: &problem, effort }.decide()?.verdict.solvable();
            if verdict.is_some() || !fits {
                return Ok(verdict);
            }
            let mut last_pegs = 0;
            let walked = unless_stopped(enumerate::export(&open, last, &options, |position| {
                last_pegs |= position.bits();
                ControlFlow::Continue(())
            }))?;
            self.last_pegs.extend(walked.map(|_| (vacate, last_pegs)));
        }
        Ok(self.last_pegs.get(&vacate).map(|last_pegs| last_pegs & finish.bit() != 0))
    }

    /// Counts the solutions of a problem that may be solvable, unless the time limit rules it out.
    pub fn count(&mut self, at: usize) -> Result<()> {
        let (began, pair) = (Instant::now(), &self.pairs[at]);
        if pair.solutions.is_some() || pair.solvable == Some(false) || self.options.deadline().has_passed() {
            return Ok(());
        }
        let (problem, options) = (self.problem(at)?, self.options_for(at));
        let plan = |options: &Options| enumerate::plan_count(&problem, false, options);
        if (options.time_limit.is_none()
            || is_worth_starting(limits::seconds(&problem, &options, plan)?, &options))
            && let Some(count) = unless_stopped(enumerate::count(&problem, &options))?
        {
            self.settle(at, Some(!count.solutions.is_zero()), began)?;
            self.twins(at)
                .into_iter()
                .for_each(|at| self.pairs[at].solutions = Some(count.solutions.clone()));
        }
        Ok(())
    }
}
