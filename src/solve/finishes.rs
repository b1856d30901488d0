//! The one-vacancy, one-survivor problems of a board, up to symmetry.
//!
//! Every verdict is sought before any count, so that a time limit costs the dearest figures first.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::Zero;

use super::limits::{self, DEFAULT_TIME, is_worth_starting};
use super::prove::{Effort, Prover};
use super::{Limits, exact, search};
use crate::board::{Board, Finish, Hole, Position, Problem};
use crate::control::unless_stopped;
use crate::enumerate::{self, Plan, Scope, Selection};
use crate::invariant::class::Classes;
use crate::{Error, Options, Result};

/// The search settles most problems within this, and the prover most of the rest. Slower ones are reported.
const GLANCE: Duration = Duration::from_secs(2);

/// What [`finishes`] finds beside the verdicts. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FinishQuery {
    /// Each problem's solutions.
    pub count: bool,
    /// Each problem's fewest moves.
    pub shortest: bool,
}

/// A start with one hole empty and a finish with one peg. `None` stands for what was not asked or not settled.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pair {
    /// The hole that is empty at the start.
    pub vacate: Hole,
    /// The hole of the last peg.
    pub finish: Hole,
    /// Whether it has a solution.
    pub solvable: Option<bool>,
    /// How many.
    pub solutions: Option<BigUint>,
    /// The fewest moves of any, if it has one.
    pub fewest_moves: Option<usize>,
}

/// Tabulates which vacancy can be played to which last peg: the first pair of holes in each orbit under the
/// empty board's symmetries, in reading order.
///
/// A time limit is for the whole table. Without one, each verdict may take a minute, and the figures any time.
///
/// ```
/// use pegcount::{FinishQuery, Options, Problem};
///
/// let problem = Problem::named("english")?;
/// let pairs = pegcount::finishes(problem.board(), FinishQuery::default(), &Options::default())?;
/// assert_eq!(pairs.iter().filter(|pair| pair.solvable == Some(true)).count(), 21);
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn finishes(board: &Board, query: FinishQuery, options: &Options) -> Result<Vec<Pair>> {
    board.require_packed("search")?;
    if board.hole_count() < 2 {
        return Err(Error::input(
            "a board of one hole has no start with a vacancy and a peg; choose a larger one",
        ));
    }
    let mut table = Table::new(board, options.started());
    // Under a time limit, each round gives the hard problems what the easy ones left.
    while table.decide_all()? && options.time_limit.is_some() {}
    for at in (0..table.pairs.len()).filter(|_| query.count) {
        table.count(at)?;
    }
    for at in (0..table.pairs.len()).filter(|_| query.shortest) {
        table.shorten(at)?;
    }
    let zero = query.count.then_some(BigUint::ZERO);
    let unsolvable = table.pairs.iter_mut().filter(|pair| pair.solvable == Some(false));
    unsolvable.for_each(|pair| pair.solutions = zero.clone());
    Ok(table.pairs)
}

struct Table<'a> {
    board: &'a Board,
    options: Options,
    pairs: Vec<Pair>,
    /// For each vacancy that has been enumerated, the holes where its last peg can stand.
    last_pegs: BTreeMap<Hole, u128>,
}

fn least(board: &Board, holes: [Hole; 2]) -> [Hole; 2] {
    board.symmetries().iter().map(|symmetry| holes.map(|hole| symmetry.hole(hole))).fold(holes, Ord::min)
}

impl<'a> Table<'a> {
    /// Position class settles most of it, whatever the time.
    fn new(board: &'a Board, options: Options) -> Self {
        let (classes, full) = (Classes::new(board), board.holes().map(Hole::bit).sum::<u128>());
        let pair = |[vacate, finish]: [Hole; 2]| {
            let solvable = (classes.of(full ^ vacate.bit()) != classes.of(finish.bit())).then_some(false);
            Pair { vacate, finish, solvable, solutions: None, fewest_moves: None }
        };
        let all = board.holes().flat_map(|vacate| board.holes().map(move |finish| [vacate, finish]));
        let pairs = all.filter(|&holes| least(board, holes) == holes).map(pair).collect();
        Self { board, options, pairs, last_pegs: BTreeMap::new() }
    }

    fn problem(&self, at: usize) -> Result<Problem> {
        let (only, pair) = (|hole| Position::of(self.board.hole_count(), [hole]), &self.pairs[at]);
        Problem::new("pair", self.board.clone(), only(pair.vacate).complement())
            .with_finish(Finish::Exactly(only(pair.finish)))
    }

    fn name(&self, at: usize, joint: &str) -> String {
        [self.pairs[at].vacate, self.pairs[at].finish].map(|hole| self.board.name(hole)).join(joint)
    }

    /// The pair with start and finish exchanged. The same jumps in reverse order solve it, so it has as many
    /// solutions, though their moves differ.
    fn reversed(&self, at: usize) -> usize {
        let holes = least(self.board, [self.pairs[at].finish, self.pairs[at].vacate]);
        self.pairs.partition_point(|pair| [pair.vacate, pair.finish] < holes)
    }

    /// Records what work that began at that time has found.
    fn settle(&mut self, at: usize, verdict: Option<bool>, began: Instant) -> Result<()> {
        if began.elapsed() > GLANCE {
            let word =
                verdict.map_or("undecided", |solvable| if solvable { "solvable" } else { "unsolvable" });
            self.options.note(&format!("{}: {word}", self.name(at, " to ")));
        }
        let Some(solvable) = verdict else { return Ok(()) };
        let before = [at, self.reversed(at)].map(|at| self.pairs[at].solvable.replace(solvable));
        if before.contains(&Some(!solvable)) { Err(search::disagreement()) } else { Ok(()) }
    }

    /// Gives each open problem its share of the time, and says whether any was decided.
    fn decide_all(&mut self) -> Result<bool> {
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
            let verdict = search::solve(&problem, &limits.within(GLANCE))?.solvable();
            if verdict.is_some() || limits.deadline.has_passed() {
                return Ok(verdict);
            }
            // One walk forwards holds two levels at a time, and settles every finish of this vacancy.
            let open = problem.clone().with_finish(Finish::Any)?;
            let (last, options) = (Selection::level(1), Options { work_dir: None, ..self.options.clone() });
            let seconds = enumerate::plan_export(&open, last, &options)?.estimate.seconds;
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

    /// The answer of `work` on a problem that may be solvable, unless the time limit rules it out.
    fn enumerated<T>(
        &self,
        at: usize,
        plan: impl Fn(&Problem, &Options) -> Result<Plan>,
        work: impl FnOnce(&Problem, &Options) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.pairs[at].solvable == Some(false) || self.options.deadline().has_passed() {
            return Ok(None);
        }
        // A work folder belongs to one problem.
        let work_dir = self.options.work_dir.as_ref().map(|folder| folder.join(self.name(at, "-to-")));
        let (problem, options) = (self.problem(at)?, Options { work_dir, ..self.options.clone() });
        if options.time_limit.is_some()
            && !is_worth_starting(
                limits::seconds(&problem, &options, |options| plan(&problem, options))?,
                &options,
            )
        {
            return Ok(None);
        }
        unless_stopped(work(&problem, &options))
    }

    fn count(&mut self, at: usize) -> Result<()> {
        let (began, plan) =
            (Instant::now(), |problem: &_, options: &_| enumerate::plan_count(problem, false, options));
        if self.pairs[at].solutions.is_none()
            && let Some(count) = self.enumerated(at, plan, enumerate::count)?
        {
            self.settle(at, Some(!count.solutions.is_zero()), began)?;
            for at in [at, self.reversed(at)] {
                self.pairs[at].solutions = Some(count.solutions.clone());
            }
        }
        Ok(())
    }

    fn shorten(&mut self, at: usize) -> Result<()> {
        let (began, plan) =
            (Instant::now(), |problem: &_, options: &_| exact::plan(problem, Scope::Winning, options));
        let Some(shortest) = self.enumerated(at, plan, exact::count_shortest)? else { return Ok(()) };
        self.pairs[at].fewest_moves = shortest.moves;
        self.settle(at, Some(shortest.moves.is_some()), began)
    }
}
