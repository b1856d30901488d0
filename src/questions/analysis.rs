//! Follows the games of one problem. `strategy` has what is tried, and what is kept.

use std::fmt;

use super::strategy::Memory;
use super::{Hint, Review, Solution, replay};
use crate::board::Problem;
use crate::error::Result;
use crate::runtime::{Context, Options};

/// Answers questions about the games of one problem, and keeps what it learns, so that later answers are quick.
///
/// Each question takes the moves so far, as [`replay`](crate::replay()) reads them. It gives up after a minute unless it
/// has a time limit. On the English board the first one settles every game, and later ones only look positions up.
///
/// ```
/// use pegcount::{Analysis, Options, Problem};
///
/// let (mut analysis, options) = (Analysis::new(Problem::named("triangle:5")?), Options::default());
/// assert_eq!(analysis.hint("a3-a1", &options)?.solutions, Some(14880u32.into()));
/// assert_eq!(analysis.verdicts("a3-a1, c3-a3, a4-a2, c5-c3", &options)?.solvable, Some(false));
/// # Ok::<(), pegcount::Error>(())
/// ```
pub struct Analysis {
    problem: Problem,
    memory: Memory,
}

impl Analysis {
    /// Nothing is worked out until it is asked for.
    pub fn new(problem: Problem) -> Self {
        Self { problem, memory: Memory::default() }
    }

    /// The problem.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Whether the game can still be won, and if so the jumps that win it. If it cannot, there may be no jumps.
    pub fn solve(&mut self, moves: &str, options: &Options) -> Result<Solution> {
        self.memory.solve(&self.problem, &self.problem.jumps_of(moves)?, &Context::new(options)?)
    }

    /// Which jumps still win. Nothing is counted, so it is much quicker than [`Self::hint`].
    pub fn verdicts(&mut self, moves: &str, options: &Options) -> Result<Hint> {
        self.memory.verdicts(&self.problem, &self.problem.jumps_of(moves)?, &Context::new(options)?)
    }

    /// As [`hint`](crate::hint()), after the moves.
    pub fn hint(&mut self, moves: &str, options: &Options) -> Result<Hint> {
        self.memory.hint(&self.problem, &self.problem.jumps_of(moves)?, &Context::new(options)?)
    }

    /// As [`review`](crate::review()).
    pub fn review(&mut self, moves: &str, options: &Options) -> Result<Review> {
        let replay = replay(&self.problem, moves)?;
        Ok(Review::of(self.memory.review(&self.problem, &replay.jumps, &Context::new(options)?)?, replay))
    }
}

impl fmt::Debug for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analysis").field("problem", &self.problem).finish_non_exhaustive()
    }
}
