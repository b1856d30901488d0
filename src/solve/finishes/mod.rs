//! The one-vacancy, one-survivor problems of a board, up to symmetry.
//!
//! Every verdict is sought before any count, so that a time limit costs the dearest figures first.

mod best;
mod fewest;
mod table;

use num_bigint::BigUint;

use self::table::Table;
use crate::board::{Board, Hole, Jump};
use crate::{Error, Options, Result};

/// Which problems [`finishes`] lists, and what it finds beside the verdicts. The default is all of them, and nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FinishQuery {
    /// Each problem's solutions.
    pub count: bool,
    /// Each problem's fewest moves.
    pub shortest: bool,
    /// Only these vacancies, unless there are none.
    pub from: Vec<Hole>,
    /// Only the problems that end where they began.
    pub complement: bool,
    /// Only one problem with the fewest moves of all, and those moves. If the time runs out, it is the one with the
    /// shortest play that was found, and its lower bound holds for them all. With no play found, they are all listed.
    pub best: bool,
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
    /// No solution has fewer moves.
    pub lower_bound: Option<usize>,
    /// The shortest solution that the search for the fewest moves found.
    pub jumps: Option<Vec<Jump>>,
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
/// let pairs = pegcount::finishes(problem.board(), &FinishQuery::default(), &Options::default())?;
/// assert_eq!(pairs.iter().filter(|pair| pair.solvable == Some(true)).count(), 21);
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn finishes(board: &Board, query: &FinishQuery, options: &Options) -> Result<Vec<Pair>> {
    board.require_packed("search")?;
    if board.hole_count() < 2 {
        return Err(Error::input(
            "a board of one hole has no start with a vacancy and a peg; choose a larger one",
        ));
    }
    if query.from.iter().any(|hole| hole.index() >= board.hole_count()) {
        return Err(Error::input("a vacancy belongs to another board; take it from this board's holes"));
    }
    let mut table = Table::new(board, query, options.started());
    if query.best {
        table.keep_best(query.complement)?;
    } else {
        // Under a time limit, each round gives the hard problems what the easy ones left.
        while table.decide_all()? && options.time_limit.is_some() {}
    }
    for at in (0..table.pairs.len()).filter(|_| query.count) {
        table.count(at)?;
    }
    if query.shortest && !query.best {
        table.shorten_all()?;
    }
    for pair in table.pairs.iter_mut().filter(|pair| pair.solvable == Some(false)) {
        (pair.solutions, pair.lower_bound) = (query.count.then_some(BigUint::ZERO), None);
    }
    Ok(table.pairs)
}
