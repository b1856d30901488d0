//! Counts the solutions with the fewest moves. `strategy` has what is tried.

use num_bigint::BigUint;

use super::strategy::{self, Found, Wanted};
use crate::board::Problem;
use crate::enumerate::Run;
use crate::error::Result;
use crate::runtime::{Context, Options};
use crate::search::bounded::Bounds;
use crate::search::outcome::disagreement;

/// The answer of [`count_shortest`] and [`count_distinct_shortest`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shortest {
    /// The fewest moves of any solution, proved; `None` if there is no solution.
    pub moves: Option<usize>,
    /// How many solutions have so few. Symmetric copies count separately.
    pub solutions: BigUint,
    /// How many of them are distinct, if that was asked.
    pub distinct: Option<u64>,
    /// The enumeration, if it took one.
    pub run: Option<Run>,
}

/// Finds the fewest moves, and counts the solutions that have so few. A move is a run of jumps by one peg.
///
/// ```
/// # use pegcount::{Options, Problem};
/// let shortest = pegcount::count_shortest(&Problem::named("triangle:5")?, &Options::default())?;
/// assert_eq!((shortest.moves, shortest.solutions), (Some(10), 1900u32.into()));
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn count_shortest(problem: &Problem, options: &Options) -> Result<Shortest> {
    count(problem, Wanted::Count, options)
}

/// As [`count_shortest`], and counts the distinct ones too. Two solutions are the same if they have the same moves in
/// any order, under a symmetry of the problem. A move is its first hole, its last hole and the set of holes jumped.
///
/// ```
/// # use pegcount::{Options, Problem};
/// let problem = Problem::named("triangle:5")?.finish_on("a1")?;
/// assert_eq!(pegcount::count_distinct_shortest(&problem, &Options::default())?.distinct, Some(15));
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn count_distinct_shortest(problem: &Problem, options: &Options) -> Result<Shortest> {
    count(problem, Wanted::Distinct, options)
}

fn count(problem: &Problem, wanted: Wanted, options: &Options) -> Result<Shortest> {
    let context = &Context::unchecked(options)?;
    if wanted == Wanted::Distinct {
        problem.refuse_survivor("a count of distinct solutions")?;
    } else if problem.survivor().is_some() {
        let (shortest, run) = strategy::survivor::shortest(problem, context)?;
        let (moves, solutions) = shortest.unzip();
        return Ok(Shortest {
            moves,
            solutions: solutions.unwrap_or_default(),
            distinct: None,
            run: Some(run),
        });
    }
    let Found { bounds, solutions, distinct, run, .. } =
        strategy::fewest_moves(problem, wanted, Bounds::default(), context)?;
    Ok(Shortest { moves: bounds.proved(), solutions: solutions.ok_or_else(disagreement)?, distinct, run })
}
