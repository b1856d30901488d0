//! Follows a list of moves.

use crate::board::{Jump, Position, Problem};
use crate::check::play::{Illegal, Replay, play};
use crate::error::{Error, Result};
use crate::formats::moves;

/// Plays a list of moves such as `d2-d4, c5-e5-e3`, or in any other form that the command reads.
///
/// An illegal jump is part of the answer. Only a list that cannot be read is an error.
///
/// ```
/// let replay = pegcount::replay(&pegcount::Problem::named("english")?, "d2-d4, d1-d3")?;
/// assert_eq!((replay.jumps.len(), replay.end.peg_count()), (1, 31));
/// assert_eq!(replay.illegal.unwrap().reason, "d2 has no peg to jump over");
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn replay(problem: &Problem, moves: &str) -> Result<Replay> {
    problem.standing_survivor()?;
    Ok(play(problem, &moves::read(problem.board(), problem.notation, moves)?))
}

impl Problem {
    /// The position after a list of moves, as [`replay`] reads them. All must be legal, but they may go past the finish.
    pub fn position_after(&self, moves: &str) -> Result<Position> {
        Ok(self.wherever_after(moves)?.start().clone())
    }

    /// The same problem from the position after a list of moves, as [`replay`] reads them. All must be legal.
    pub fn after_moves(&self, moves: &str) -> Result<Self> {
        self.wherever_after(moves)?.short_of_the_finish()
    }

    /// As [`Self::after_moves`], but the moves may go past the finish. Such a problem has no solution.
    pub fn wherever_after(&self, moves: &str) -> Result<Self> {
        Ok(self.played(&self.jumps_of(moves)?))
    }

    /// The jumps of a list of moves, as [`replay`] reads them. All must be legal.
    pub fn jumps_of(&self, moves: &str) -> Result<Vec<Jump>> {
        let Replay { illegal, jumps, .. } = replay(self, moves)?;
        let Some(Illegal { reason, .. }) = illegal else { return Ok(jumps) };
        let error = Error::input(format!("jump {} of the moves is illegal: {reason}", jumps.len() + 1));
        Err(self.notation.advised_on_a_jump(self.board(), error, moves))
    }
}
