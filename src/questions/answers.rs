//! The answers that the strategy builds up: a solution, a hint and a puzzle.

use std::time::Duration;

use num_bigint::BigUint;
use num_rational::Ratio;
use num_traits::{One, ToPrimitive};

use crate::board::{Jump, Position, Problem};
use crate::check::certificate::OtherStarts;
use crate::check::play::is_solution;
use crate::invariant::sieve::Reason;
use crate::search::outcome::Shortfall;

/// Which solution [`solve`](crate::solve()) looks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// The first that is found.
    #[default]
    Any,
    /// One with the fewest moves.
    Shortest,
    /// One drawn uniformly from all of them. The same seed draws the same one.
    Random(u64),
    /// One with the most jumps in one move.
    LongestSweep,
    /// One with the most jumps in its last move.
    LongestLastSweep,
    /// No solution, but a game that ends with no jump and the most pegs. The finish is ignored.
    Worst,
}

/// The answer of [`solve`](crate::solve()).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Solution {
    /// Proved either way, or `None` if the search gave up or the objective is [`Objective::Worst`].
    pub solvable: Option<bool>,
    /// A solution, which has been replayed. If there is none and the finish is [`Finish::Any`](crate::Finish::Any), the play that
    /// leaves the fewest pegs that were found. If the search gave up, the play that came nearest to the finish.
    /// `None` if a fair draw was given up.
    pub jumps: Option<Vec<Jump>>,
    /// Whether no play meets the objective better or, if there is no solution, leaves fewer pegs. False if that was
    /// not asked, or not settled.
    pub proved: bool,
    /// No solution has fewer moves. It is given for [`Objective::Shortest`], unless there is no solution.
    pub lower_bound: Option<usize>,
    /// How many solutions have the fewest moves, or how many a random one was drawn from.
    pub solutions: Option<BigUint>,
    /// Why the search or the objective was given up.
    pub(crate) shortfall: Option<Shortfall>,
    /// The quick proof that there is no solution, if it took no search.
    pub(crate) reason: Option<Reason>,
    /// Whether a tablebase says that there is none.
    pub(crate) is_looked_up: bool,
    pub(crate) other_starts: Option<OtherStarts>,
    /// At least so many pegs must remain.
    pub(crate) floor: usize,
}

/// The answer of [`hint`](crate::hint()). `None` stands for what was not settled in the time.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hint {
    /// Whether the finish can be reached.
    pub solvable: Option<bool>,
    /// The solutions.
    pub solutions: Option<BigUint>,
    /// The chance of a solution, if each legal jump is always as likely as any other.
    pub chance: Option<Ratio<BigUint>>,
    /// Each legal jump, in the order of [`Problem::legal_jumps`].
    pub jumps: Vec<Prospect>,
    /// If the solutions were not counted for want of time, a time limit within which they should be.
    pub time_to_count: Option<Duration>,
}

/// What follows one jump. `None` stands for what was not settled in the time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prospect {
    /// The jump.
    pub jump: Jump,
    /// Whether the finish can be reached after it.
    pub winning: Option<bool>,
    /// The solutions that begin with it.
    pub solutions: Option<BigUint>,
    /// The chance that random play wins after it.
    pub chance: Option<Ratio<BigUint>>,
}

/// A start that can be solved, with its ratings. All are exact.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Puzzle {
    /// The start.
    pub position: Position,
    /// The sequences of jumps from it to the finish.
    pub solutions: BigUint,
    /// How many first jumps win.
    pub winning_jumps: usize,
    /// How many are legal.
    pub legal_jumps: usize,
    /// The chance of a solution, if each legal jump is always as likely as any other.
    pub chance: Ratio<BigUint>,
    /// Minus the logarithm of that chance to base 2, to six decimal places.
    pub difficulty: f64,
    /// The fewest moves of any solution.
    pub fewest_moves: usize,
    /// A solution with so few, which has been replayed.
    pub jumps: Vec<Jump>,
}

impl Puzzle {
    /// The rounding keeps it the same on every machine.
    pub(crate) fn difficulty_of(chance: &Ratio<BigUint>) -> f64 {
        let log = |number: &BigUint| {
            let dropped = number.bits().saturating_sub(64);
            (number >> dropped).to_f64().unwrap_or(1.0).log2() + dropped as f64
        };
        ((log(chance.denom()) - log(chance.numer())) * 1e6).round() / 1e6
    }
}

impl Hint {
    /// Sums up what is known of each legal jump.
    pub(crate) fn of(problem: &Problem, jumps: Vec<Prospect>) -> Self {
        if is_solution(problem, &[]) {
            return Self {
                solvable: Some(true),
                solutions: Some(One::one()),
                chance: Some(One::one()),
                jumps,
                time_to_count: None,
            };
        }
        let solutions = jumps.iter().map(|after| after.solutions.as_ref()).sum();
        let chances: Option<Ratio<BigUint>> = jumps.iter().map(|after| after.chance.as_ref()).sum();
        let any_is = |verdict| jumps.iter().any(|prospect| prospect.winning == verdict);
        let solvable = if any_is(Some(true)) { Some(true) } else { (!any_is(None)).then_some(false) };
        Self {
            solvable,
            solutions,
            chance: chances.map(|sum| sum / BigUint::from(jumps.len().max(1))),
            jumps,
            time_to_count: None,
        }
    }
}
