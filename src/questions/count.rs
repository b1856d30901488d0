//! Counts solutions and games.

use super::strategy::survivor;
use crate::board::Problem;
use crate::enumerate::{self, Count};
use crate::error::Result;
use crate::runtime::{Context, Options};

/// Counts the solutions.
///
/// ```
/// # use pegcount::{Options, Problem};
/// let count = pegcount::count(&Problem::named("triangle:5")?, &Options::default())?;
/// assert_eq!((count.solutions, count.by_finish.len()), (29760u32.into(), 4));
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn count(problem: &Problem, options: &Options) -> Result<Count> {
    count_paths(problem, false, options)
}

/// Counts the solutions and the games. That needs the paths to every position, the losing ones too.
///
/// ```
/// # use pegcount::{Options, Problem};
/// let count = pegcount::count_games(&Problem::named("triangle:5")?, &Options::default())?;
/// assert_eq!(count.games, Some(568630u32.into()));
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn count_games(problem: &Problem, options: &Options) -> Result<Count> {
    count_paths(problem, true, options)
}

fn count_paths(problem: &Problem, games: bool, options: &Options) -> Result<Count> {
    let count = if problem.survivor().is_some() { survivor::count } else { enumerate::count };
    count(problem, games, &Context::unchecked(options)?)
}
