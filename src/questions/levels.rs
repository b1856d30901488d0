//! The table of levels.

use crate::board::Problem;
use crate::enumerate::{self, Column, Levels};
use crate::error::Result;
use crate::runtime::{Context, Options};

/// Tabulates the given figures for each number of pegs.
///
/// ```
/// # use pegcount::{Column, Options, Problem};
/// let levels = pegcount::levels(&Problem::named("english")?, &[Column::Positions], &Options::default())?;
/// assert_eq!((levels.rows[3].pegs, &levels.rows[3].figures[0]), (29, &60u32.into()));
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn levels(problem: &Problem, columns: &[Column], options: &Options) -> Result<Levels> {
    enumerate::levels(problem, columns, &Context::unchecked(options)?)
}

/// Tabulates all the positions from which the finish can be reached, whatever the start, from the finish up.
///
/// The columns are [`Column::Positions`], [`Column::UpToSymmetry`] under the symmetries that keep the finish, and
/// [`Column::Paths`] from the level to the finish.
///
/// ```
/// # use pegcount::{Column, Options, Problem};
/// let problem = Problem::named("triangle:5")?.finish_on("a1")?;
/// let levels = pegcount::levels_backward(&problem, &[Column::Positions], &Options::default())?;
/// assert_eq!((levels.rows[1].pegs, &levels.rows[1].figures[0]), (2, &2u32.into()));
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn levels_backward(problem: &Problem, columns: &[Column], options: &Options) -> Result<Levels> {
    levels(&problem.backward()?, columns, options)
}
