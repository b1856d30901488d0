//! The one-vacancy, one-survivor problems of a board, up to symmetry.
//!
//! Every verdict is sought before any count, so that a time limit costs the dearest figures first.

mod best;
mod moves;
mod table;

use num_bigint::BigUint;

use self::table::Table;
use crate::board::{Board, Finish, Hole, Jump, Problem};
use crate::enumerate::{self, Plan, Scope, Selection, values};
use crate::error::{Error, Result};
use crate::runtime::{Context, Options};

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
    let mut table = table(board, query, Context::unchecked(options)?)?;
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

/// The enumerations that [`finishes`] could come to: one for each figure of each problem that position class leaves open,
/// or for the verdicts alone, one for each vacancy. With each is the problem that it walks.
pub(super) fn plans(board: &Board, query: &FinishQuery, context: &Context) -> Result<Vec<(Problem, Plan)>> {
    let (table, mut plans) = (table(board, query, context.clone())?, Vec::new());
    let open = Vec::from_iter((0..table.pairs.len()).filter(|&at| table.pairs[at].solvable.is_none()));
    for rows in open.chunk_by(|&a, &b| table.pairs[a].vacate == table.pairs[b].vacate) {
        for &at in rows {
            let (problem, context) = (table.problem(at)?, &table.context_for(at));
            if query.count && table.twins(at)[0] == at {
                plans.push((problem.clone(), enumerate::plan_count(&problem, false, context)?));
            }
            if query.shortest || query.best {
                plans.push((problem.clone(), values::plan(&problem, Scope::Winning, context)?));
            }
        }
        if !(query.count || query.shortest || query.best) {
            let problem = table.problem(rows[0])?.with_finish(Finish::Any)?;
            plans.push((
                problem.clone(),
                enumerate::plan_export(&problem, Selection::level(1), &[], context)?,
            ));
        }
    }
    Ok(plans)
}

fn table<'a>(board: &'a Board, query: &FinishQuery, context: Context) -> Result<Table<'a>> {
    board.require_packed("search")?;
    if board.hole_count() < 2 {
        return Err(Error::input(
            "a board of one hole has no start with a vacancy and a peg; choose a larger one",
        ));
    }
    if query.from.iter().any(|hole| hole.index() >= board.hole_count()) {
        return Err(Error::input("a vacancy belongs to another board; take it from this board's holes"));
    }
    Ok(Table::new(board, query, context))
}
