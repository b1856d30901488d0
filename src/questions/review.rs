//! Judges the jumps of a game. `strategy` has what is tried.

use super::replay::replay;
use super::strategy::{self, Judged, Source};
use crate::board::{Jump, Problem};
use crate::check::play::Replay;
use crate::error::Result;
use crate::runtime::{Context, Options};
use crate::tablebase::Tablebase;

/// Where a game was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// Nowhere: the finish has been reached, or still can be.
    Nowhere,
    /// After the jump with this number, from 1, the finish could no longer be reached. 0 means that it never could.
    At(usize),
    /// The time ran out. [`Review::winning`] has what is known.
    Unsettled,
}

/// The answer of [`review`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The game, whose legal jumps are judged.
    pub replay: Replay,
    /// Whether the finish can be reached from the start, and then after each jump. `None` was not settled in the time.
    pub winning: Vec<Option<bool>>,
    /// The jump that lost.
    pub loss: Loss,
    /// The jumps that still won in its place.
    pub better: Vec<Jump>,
    /// Those that may have, but were not settled in the time.
    pub unsettled: Vec<Jump>,
}

/// Plays a list of moves as [`replay`](crate::replay()) does, and says which jump lost the game and which still won there.
///
/// Without a time limit it gives up after a minute.
///
/// ```
/// use pegcount::{Loss, Options, Problem};
///
/// let problem = Problem::named("triangle:5")?;
/// let review = pegcount::review(&problem, "a3-a1, c3-a3, a4-a2, c5-c3", &Options::default())?;
/// assert_eq!(review.loss, Loss::At(4));
/// assert!(review.better.len() > 0 && review.unsettled.is_empty());
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn review(problem: &Problem, moves: &str, options: &Options) -> Result<Review> {
    judge(problem, moves, None, options)
}

impl Tablebase {
    /// As [`review`], from the file as far as it knows. The problem has the file's board and finish, and any start.
    pub fn review(&self, problem: &Problem, moves: &str, options: &Options) -> Result<Review> {
        self.require_for(problem)?;
        judge(problem, moves, Some(self), options)
    }
}

fn judge(problem: &Problem, moves: &str, source: Option<&dyn Source>, options: &Options) -> Result<Review> {
    let (context, replay) = (Context::new(options)?, replay(problem, moves)?);
    Ok(Review::of(strategy::review(problem, &replay.jumps, source, &context)?, replay))
}

impl Review {
    pub(super) fn of(Judged { winning, choices }: Judged, replay: Replay) -> Self {
        let loss = match winning.iter().position(|&verdict| verdict != Some(true)) {
            None => Loss::Nowhere,
            Some(number) if winning[number].is_some() => Loss::At(number),
            Some(_) => Loss::Unsettled,
        };
        let those = |verdict| {
            Vec::from_iter(choices.iter().filter(|choice| choice.1 == verdict).map(|choice| choice.0))
        };
        Self { replay, winning, loss, better: those(Some(true)), unsettled: those(None) }
    }
}
