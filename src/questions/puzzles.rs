//! Draws solvable starts, and rates them. `search::starts` has their order, and `strategy` what is tried to rate one.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::answers::Puzzle;
use super::strategy::{DEFAULT_TIME, Demands, Rater};
use crate::board::symmetry::mergeable;
use crate::board::{Finish, Hole, Problem, Symmetry, SymmetryKind};
use crate::error::{Error, Remedy, Result, Setting};
use crate::runtime::{Budget, Context, Options, Status};
use crate::search::outcome::{Shortfall, attempt};
use crate::search::starts::{Ascent, Sampled, Starts, Symmetric};
use crate::units::{counted, grouped};

/// The jumps of a puzzle, unless its sizes are given.
const USUAL_JUMPS: RangeInclusive<usize> = 5..=19;
const MOST_PUZZLES: usize = 1_000_000;
/// The starts that are rated side by side. Their number does not depend on the threads, so neither does the work.
const BATCH: RangeInclusive<usize> = 8..=2048;
/// About the bytes of a puzzle.
const PUZZLE_BYTES: u64 = 1024;

/// Which puzzles [`puzzles`] draws. Start from `PuzzleQuery::default()` and set fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PuzzleQuery {
    /// How many. The default is 10, and the most a million.
    pub count: usize,
    /// Their pegs. The default is from 5 to 19 more than the finish has, as far as the board allows.
    pub sizes: Option<RangeInclusive<usize>>,
    /// The same seed draws the same puzzles, on any machine and with any threads.
    pub seed: u64,
    /// Only starts that have such a symmetry.
    pub symmetric: Option<SymmetryKind>,
    /// Only starts with several legal jumps, of which exactly one wins.
    pub one_winning_jump: bool,
    /// Only starts with exactly one solution, but for the order of its jumps.
    pub unique: bool,
    /// Only starts whose [`Puzzle::difficulty`] lies within this range.
    pub difficulty: Option<RangeInclusive<f64>>,
}

impl Default for PuzzleQuery {
    fn default() -> Self {
        Self {
            count: 10,
            sizes: None,
            seed: 0,
            symmetric: None,
            one_winning_jump: false,
            unique: false,
            difficulty: None,
        }
    }
}

/// Why there are fewer puzzles than were asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shortage {
    /// It is proved that there are no more.
    NoMore,
    /// The time ran out, so there may be more.
    Time,
    /// The memory ran out, so there may be more.
    Memory,
}

crate::named::named!(Shortage: NoMore "no_more", Time "time", Memory "memory");

/// The answer of [`puzzles`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Puzzles {
    /// The easiest first.
    pub puzzles: Vec<Puzzle>,
    /// Why they are fewer than were asked for, if they are.
    pub shortage: Option<Shortage>,
}

/// Draws different starts from which the problem's finish can be reached, with exact ratings.
///
/// No two are images of each other under a symmetry that keeps the finish. Each has the problem's borrowed pegs, and a
/// peg on its survivor's hole; its own start is ignored. Without a time limit it gives up after a minute.
///
/// ```
/// use pegcount::{Options, Problem, PuzzleQuery};
///
/// let mut query = PuzzleQuery::default();
/// (query.count, query.sizes, query.one_winning_jump) = (3, Some(8..=10), true);
/// let drawn = pegcount::puzzles(&Problem::named("english")?.finish_on("d4")?, &query, &Options::default())?;
/// assert_eq!(drawn.puzzles.len(), 3);
/// assert!(drawn.puzzles.iter().all(|puzzle| puzzle.winning_jumps == 1 && puzzle.legal_jumps > 1));
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn puzzles(problem: &Problem, query: &PuzzleQuery, options: &Options) -> Result<Puzzles> {
    problem.board().require_packed("draw puzzles on")?;
    if !(1..=MOST_PUZZLES).contains(&query.count) {
        return Err(Error::input(format!(
            "cannot draw {}; ask for 1 to {}",
            counted(query.count, "puzzle"),
            grouped(MOST_PUZZLES)
        )));
    } else if query.difficulty.as_ref().is_some_and(RangeInclusive::is_empty) {
        return Err(Error::input("no difficulty lies in that range; give the lower end first, as in 8-12"));
    }
    let (sizes, context) = (sizes(problem, query)?, &Context::new(options)?.within_by_default(DEFAULT_TIME));
    let (symmetries, kinds) =
        (symmetries(problem), query.symmetric.map(|kind| kind.symmetries(problem.board())).transpose()?);
    let group = mergeable(symmetries.iter().copied());
    let (ascent, mut puzzles) = (Ascent::new(problem, &group), Vec::new());
    let PuzzleQuery { one_winning_jump, unique, difficulty, seed, .. } = query.clone();
    let rater = Rater::new(
        problem,
        Demands { one_winning_jump, unique, difficulty },
        (&ascent, &group),
        *sizes.end(),
    );
    let mut draw = Draw { problem, symmetries, rater, count: query.count, puzzles: &mut puzzles, context };
    let outcome = context.search(|budget| match &kinds {
        None => draw.from(Sampled::new(&ascent, sizes, seed), budget),
        Some(kinds) => {
            let together = if query.symmetric == Some(SymmetryKind::All) { kinds.len() } else { 1 };
            draw.from(Symmetric::new(problem, kinds.chunks(together), sizes, seed), budget)
        }
    });
    let shortage = match attempt(outcome)? {
        Ok(()) => (puzzles.len() < query.count).then_some(Shortage::NoMore),
        Err(Shortfall::Time) => Some(Shortage::Time),
        Err(_) => Some(Shortage::Memory),
    };
    puzzles.sort_by(|one, other| (&other.chance, &one.position).cmp(&(&one.chance, &other.position)));
    Ok(Puzzles { puzzles, shortage })
}

fn sizes(problem: &Problem, query: &PuzzleQuery) -> Result<RangeInclusive<usize>> {
    let (least, holes) = (problem.finish_pegs().max(1), problem.board().hole_count());
    let fewest = if least + USUAL_JUMPS.start() < holes / 2 + 1 { *USUAL_JUMPS.start() } else { 1 };
    let sizes = query.sizes.clone().unwrap_or(least + fewest..=least + USUAL_JUMPS.end());
    Some(least.max(*sizes.start())..=holes.min(*sizes.end())).filter(|sizes| !sizes.is_empty()).ok_or_else(
        || {
            let range = format!("from the finish's {least} to the board's {holes}, the lower first");
            Error::input("no start has so many pegs").or(Remedy::give(Setting::Sizes, range))
        },
    )
}

/// The symmetries that take a puzzle to the same puzzle.
fn symmetries(problem: &Problem) -> Vec<&Symmetry> {
    let keeps = |symmetry: &&Symmetry| {
        symmetry.keeps(problem.borrowed())
            && problem.survivor().is_none_or(|hole| symmetry.hole(hole) == hole)
            && !matches!(problem.finish(), Finish::Exactly(finish) if !symmetry.keeps(finish))
    };
    problem.board().symmetries().iter().filter(keeps).collect()
}

struct Draw<'a> {
    problem: &'a Problem,
    symmetries: Vec<&'a Symmetry>,
    rater: Rater<'a>,
    count: usize,
    puzzles: &'a mut Vec<Puzzle>,
    context: &'a Context,
}

impl Draw<'_> {
    /// Takes the first starts that make puzzles, until there are enough or no more.
    fn from(&mut self, mut starts: impl Starts, budget: &Budget) -> Result<()> {
        let required = self.problem.borrowed().bits() | self.problem.survivor().map_or(0, Hole::bit);
        let orbit =
            |start: u128| self.symmetries.iter().map(|symmetry| symmetry.bits(start)).fold(start, u128::min);
        let (mut taken, mut tried, mut leases) = (BTreeSet::new(), 0, Vec::new());
        while self.puzzles.len() < self.count {
            // As many as should give the rest, at the rate so far.
            let wanted =
                (self.count - self.puzzles.len()).saturating_mul(tried + 1) / (self.puzzles.len() + 1);
            let (wanted, mut batch, mut orbits) =
                (wanted.min(tried).clamp(*BATCH.start(), *BATCH.end()), Vec::new(), BTreeSet::new());
            while batch.len() < wanted {
                let Some(start) = starts.next(budget)? else { break };
                let is_new = |orbit: u128| !taken.contains(&orbit) && orbits.insert(orbit);
                batch.extend(
                    (start & required == required && Some(orbit(start)).is_some_and(is_new)).then_some(start),
                );
            }
            if batch.is_empty() {
                break;
            }
            tried += batch.len();
            for puzzle in self.rater.rate(&batch, budget, self.context)? {
                let Some(puzzle) = puzzle? else { continue };
                leases.push(budget.reserve(PUZZLE_BYTES)?);
                taken.insert(orbit(puzzle.position.bits()));
                self.puzzles.push(puzzle);
                if self.puzzles.len() == self.count {
                    break;
                }
            }
            let done = self.puzzles.len() as f64 / self.count as f64;
            self.context.report(&Status { stage: "puzzles", pegs: 0, done, positions: tried as u64 });
        }
        Ok(())
    }
}
