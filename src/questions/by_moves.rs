//! The reachable positions by the fewest moves that reach them.

use super::strategy;
use crate::board::Problem;
use crate::enumerate::Run;
use crate::error::Result;
use crate::runtime::{Context, Options};

/// The answer of [`levels_by_moves`] and [`levels_backward_by_moves`]. Both lists begin at no moves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MoveLevels {
    /// For each number of moves, the positions that so many reach and no fewer do.
    pub positions: Vec<u64>,
    /// Those positions, merged under the symmetries that keep the start.
    pub up_to_symmetry: Vec<u64>,
    /// How they were computed.
    pub run: Run,
}

/// Tabulates the reachable positions by the fewest moves that reach them, up to [`Options::depth`] moves.
///
/// ```
/// # use pegcount::{Options, Problem};
/// let levels = pegcount::levels_by_moves(&Problem::named("triangle:5")?, &Options::default())?;
/// assert_eq!(levels.positions[..3], [1, 2, 8]);
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn levels_by_moves(problem: &Problem, options: &Options) -> Result<MoveLevels> {
    let depth = options.depth.unwrap_or(usize::MAX);
    let (rows, run) = strategy::levels_by_moves(problem, &Context::unchecked(options)?)?;
    let (positions, up_to_symmetry) =
        rows.into_iter().take(depth.saturating_add(1)).map(<(u64, u64)>::from).unzip();
    Ok(MoveLevels { positions, up_to_symmetry, run })
}

/// Tabulates all the positions from which the finish can be reached by the fewest moves that they need, up to
/// [`Options::depth`] moves. Orbits are under the symmetries that keep the finish.
///
/// ```
/// # use pegcount::{Options, Problem};
/// let mut options = Options::default();
/// options.depth = Some(2);
/// let levels = pegcount::levels_backward_by_moves(&Problem::named("english")?.finish_on("d4")?, &options)?;
/// assert_eq!(levels.up_to_symmetry, [1, 1, 16]);
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn levels_backward_by_moves(problem: &Problem, options: &Options) -> Result<MoveLevels> {
    levels_by_moves(&problem.backward()?, options)
}
