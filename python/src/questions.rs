//! The questions about a problem.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::time::Instant;

use num_bigint::BigInt;
use pegcount::pictures;
use pegcount::{BigUint, Column, Detail, Error, FinishQuery, Objective, Proof, Ratio, Selection};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{InputError, raise};
use crate::job::Job;
use crate::keywords::{Keywords, text};
use crate::problem::{Position, Problem};
use crate::tablebase::Tablebase;

#[derive(IntoPyObject)]
struct Count {
    solutions: BigUint,
    by_finish: Vec<(String, BigUint)>,
    games: Option<BigUint>,
    fewest_moves: Option<usize>,
    shortest_solutions: Option<BigUint>,
    distinct_shortest_solutions: Option<u64>,
}

#[pyfunction(signature = (board, **given))]
pub fn count<'py>(board: &Bound<'py, PyAny>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
    let keywords = Keywords::new(board.py(), given)?;
    let problem = keywords.problem(board, false)?;
    let (games, distinct) = (keywords.flag("games")?, keywords.flag("distinct")?);
    let (shortest, double_check) = (keywords.flag("shortest")? || distinct, keywords.flag("double_check")?);
    if shortest && double_check {
        return Err(InputError::new_err("the shortest solutions have no double check; drop one of the two"));
    }
    let mut settings = keywords.settings()?;
    settings.0.double_check = double_check;
    Job::answer(settings, move |options| {
        let began = Instant::now();
        let count = if games { pegcount::count_games } else { pegcount::count }(&problem, options)?;
        let count_shortest =
            if distinct { pegcount::count_distinct_shortest } else { pegcount::count_shortest };
        let shortest =
            shortest.then(|| count_shortest(&problem, &options.after(began.elapsed()))).transpose()?;
        Ok(Count {
            solutions: count.solutions,
            by_finish: count
                .by_finish
                .into_iter()
                .map(|(hole, paths)| (problem.board().name(hole), paths))
                .collect(),
            games: count.games,
            fewest_moves: shortest.as_ref().and_then(|shortest| shortest.moves),
            distinct_shortest_solutions: shortest.as_ref().and_then(|shortest| shortest.distinct),
            shortest_solutions: shortest.map(|shortest| shortest.solutions),
        })
    })
}

/// Its answer is the names of the columns, and the rows.
#[pyfunction(signature = (board, **given))]
pub fn levels<'py>(board: &Bound<'py, PyAny>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
    let keywords = Keywords::new(board.py(), given)?;
    let (backward, by_moves) = (keywords.flag("backward")?, keywords.flag("by_moves")?);
    let (problem, double_check) = (keywords.problem(board, backward)?, keywords.flag("double_check")?);
    let usual = vec![Column::Positions, Column::UpToSymmetry];
    let columns = keywords.parsed("columns", |list| Column::parse_list(list, backward))?;
    let columns = columns.unwrap_or(usual.clone());
    if by_moves && (double_check || !columns.iter().all(|column| usual.contains(column))) {
        return Err(InputError::new_err(
            "by_moves has only the columns positions and up_to_symmetry, and no double check",
        ));
    }
    let mut settings = keywords.settings()?;
    settings.0.double_check = double_check;
    Job::answer(settings, move |options| {
        let names: &[&str] = if by_moves { &["moves"] } else { &["jumps", "pegs"] };
        let names = Vec::from_iter(names.iter().copied().chain(columns.iter().map(|column| column.name())));
        if by_moves {
            let table =
                if backward { pegcount::levels_backward_by_moves } else { pegcount::levels_by_moves }(
                    &problem, options,
                )?;
            let of = |&column: &Column| {
                if column == Column::Positions { &table.positions } else { &table.up_to_symmetry }
            };
            let row = |moves: usize| {
                [moves.into()]
                    .into_iter()
                    .chain(columns.iter().map(|column| of(column)[moves].into()))
                    .collect()
            };
            return Ok((names, (0..table.positions.len()).map(row).collect::<Vec<Vec<BigUint>>>()));
        }
        let table =
            if backward { pegcount::levels_backward } else { pegcount::levels }(&problem, &columns, options)?;
        let row = |row: pegcount::Level| {
            [row.jumps.into(), row.pegs.into()].into_iter().chain(row.figures).collect()
        };
        Ok((names, table.rows.into_iter().map(row).collect()))
    })
}

/// Each answer is some lines, and the name and the figures of each column.
#[pyfunction(signature = (board, **given))]
pub fn export<'py>(board: &Bound<'py, PyAny>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
    let keywords = Keywords::new(board.py(), given)?;
    let mut selection = Selection::level(
        keywords.number("level")?.ok_or_else(|| InputError::new_err("give a level, by its pegs"))?,
    );
    (selection.winning, selection.up_to_symmetry) =
        (keywords.flag("winning")?, keywords.flag("up_to_symmetry")?);
    (selection.backward, selection.symmetric) = (keywords.flag("backward")?, keywords.choice("symmetric")?);
    let columns: Vec<Detail> = keywords.parsed("columns", Detail::parse_list)?.unwrap_or_default();
    let most = keywords.number::<std::num::NonZeroUsize>("chunk_size")?.map_or(usize::MAX, usize::from);
    let problem = keywords.problem(board, selection.backward)?;
    Job::stream(keywords.settings()?, move |options, outlet| {
        let empty =
            || (String::new(), Vec::from_iter(columns.iter().map(|column| (column.name(), Vec::new()))));
        let (mut chunk, mut count) = (empty(), 0);
        pegcount::export_columns(&problem, selection, &columns, options, |position, figures| {
            _ = writeln!(chunk.0, "{position}");
            chunk.1.iter_mut().zip(figures).for_each(|((_, column), figure)| column.push(figure.clone()));
            count += 1;
            let is_wanted = count % most != 0 || outlet.send(std::mem::replace(&mut chunk, empty()));
            if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        if !chunk.0.is_empty() {
            outlet.send(chunk);
        }
        Ok(())
    })
}

/// The problem after any `moves`, and any `tablebase`.
fn game(board: &Bound<PyAny>, keywords: &Keywords) -> PyResult<(pegcount::Problem, Option<Py<Tablebase>>)> {
    let (problem, tablebase) = (keywords.problem(board, false)?, keywords.take("tablebase")?);
    match keywords.text("moves")?.filter(|moves| !moves.is_empty()) {
        Some(moves) => Ok((problem.after_moves(&moves).map_err(raise)?, tablebase)),
        None => Ok((problem, tablebase)),
    }
}

#[derive(IntoPyObject)]
pub struct Solution {
    problem: Problem,
    solvable: Option<bool>,
    moves: Vec<String>,
    pegs_left: Option<usize>,
    proved: bool,
    lower_bound: Option<usize>,
    solutions: Option<BigUint>,
}

impl Solution {
    pub fn of(problem: pegcount::Problem, found: pegcount::Solution) -> Self {
        Self {
            solvable: found.solvable,
            moves: problem.board().moves(found.jumps.as_deref().unwrap_or_default()),
            pegs_left: found.jumps.map(|jumps| problem.start().peg_count() - jumps.len()),
            proved: found.proved,
            lower_bound: found.lower_bound,
            solutions: found.solutions,
            problem: Problem(problem),
        }
    }
}

#[pyfunction(signature = (board, **given))]
pub fn solve<'py>(board: &Bound<'py, PyAny>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
    let keywords = Keywords::new(board.py(), given)?;
    let (problem, tablebase) = game(board, &keywords)?;
    let sweep = |name: &str| match name {
        "any" | "True" => Ok(Some(Objective::LongestSweep)),
        "last" => Ok(Some(Objective::LongestLastSweep)),
        "False" => Ok(None),
        _ => Err(Error::Input("give \"any\" or \"last\"".into())),
    };
    let objectives = [
        keywords.flag("shortest")?.then_some(Objective::Shortest),
        keywords.number("seed")?.map(Objective::Random),
        keywords.parsed("longest_sweep", sweep)?.flatten(),
        keywords.flag("worst")?.then_some(Objective::Worst),
    ];
    let objective = match Vec::from_iter(objectives.into_iter().flatten())[..] {
        [] => Objective::Any,
        [objective] => objective,
        _ => return Err(InputError::new_err("give only one of shortest, random, longest_sweep and worst")),
    };
    Job::answer(keywords.settings()?, move |options| {
        let found = match tablebase {
            Some(tablebase) => tablebase.get().0.solve(&problem, objective, options)?,
            None => pegcount::solve(&problem, objective, options)?,
        };
        Ok(Solution::of(problem, found))
    })
}

pub fn fraction(chance: Ratio<BigUint>) -> Ratio<BigInt> {
    let (wins, games) = chance.into_raw();
    Ratio::new_raw(wins.into(), games.into())
}

#[derive(IntoPyObject)]
struct Prospect {
    jump: String,
    winning: Option<bool>,
    solutions: Option<BigUint>,
    chance: Option<Ratio<BigInt>>,
}

#[derive(IntoPyObject)]
pub struct Hint {
    solvable: Option<bool>,
    solutions: Option<BigUint>,
    chance: Option<Ratio<BigInt>>,
    jumps: Vec<Prospect>,
    seconds_to_count: Option<u64>,
}

impl Hint {
    pub fn of(board: &pegcount::Board, hint: pegcount::Hint) -> Self {
        let named = |pegcount::Prospect { jump, winning, solutions, chance, .. }| Prospect {
            jump: board.moves(&[jump]).concat(),
            winning,
            solutions,
            chance: chance.map(fraction),
        };
        Self {
            solvable: hint.solvable,
            solutions: hint.solutions,
            chance: hint.chance.map(fraction),
            jumps: hint.jumps.into_iter().map(named).collect(),
            seconds_to_count: hint.time_to_count.map(|time| time.as_secs()),
        }
    }
}

#[pyfunction(signature = (board, **given))]
pub fn hint<'py>(board: &Bound<'py, PyAny>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
    let keywords = Keywords::new(board.py(), given)?;
    let (problem, tablebase) = game(board, &keywords)?;
    Job::answer(keywords.settings()?, move |options| {
        let hint = match tablebase {
            Some(tablebase) => tablebase.get().0.hint(&problem)?,
            None => pegcount::hint(&problem, options)?,
        };
        Ok(Hint::of(problem.board(), hint))
    })
}

#[derive(IntoPyObject)]
pub struct Replay {
    solved: bool,
    end: Position,
    moves: Vec<String>,
    illegal: Option<String>,
}

impl Replay {
    pub fn of(problem: &pegcount::Problem, replay: pegcount::Replay) -> pegcount::Result<Self> {
        Ok(Self {
            solved: replay.solved,
            end: Position(problem.after_jumps(&replay.jumps)?),
            moves: problem.board().moves(&replay.jumps),
            illegal: replay.illegal.map(|illegal| illegal.reason),
        })
    }
}

#[pyfunction]
pub fn replay(problem: &Problem, moves: &Bound<PyAny>) -> PyResult<Replay> {
    pegcount::replay(&problem.0, &text(moves)?)
        .and_then(|replay| Replay::of(&problem.0, replay))
        .map_err(raise)
}

#[derive(IntoPyObject)]
struct Pair {
    vacate: String,
    finish: String,
    solvable: Option<bool>,
    solutions: Option<BigUint>,
    fewest_moves: Option<usize>,
    lower_bound: Option<usize>,
}

#[pyfunction(signature = (board, **given))]
pub fn finishes<'py>(board: &Bound<'py, PyAny>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
    let (keywords, mut query) = (Keywords::new(board.py(), given)?, FinishQuery::default());
    let board = keywords.problem(board, true)?.board().clone();
    (query.count, query.shortest) = (keywords.flag("count")?, keywords.flag("shortest")?);
    (query.complement, query.best) = (keywords.flag("complement")?, keywords.flag("best")?);
    query.from =
        keywords.parsed("from_", |holes| Ok(board.position(holes)?.pegs().collect()))?.unwrap_or_default();
    Job::answer(keywords.settings()?, move |options| {
        let named = |pair: pegcount::Pair| Pair {
            vacate: board.name(pair.vacate),
            finish: board.name(pair.finish),
            solvable: pair.solvable,
            solutions: pair.solutions,
            fewest_moves: pair.fewest_moves,
            lower_bound: pair.lower_bound,
        };
        Ok(Vec::from_iter(pegcount::finishes(&board, &query, options)?.into_iter().map(named)))
    })
}

fn stated(proof: Proof) -> (Option<bool>, Option<&'static str>, String, bool) {
    (proof.solvable(), proof.kind(), proof.to_json(), proof.is_checked())
}

#[pyfunction(signature = (board, **given))]
pub fn prove<'py>(board: &Bound<'py, PyAny>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
    let keywords = Keywords::new(board.py(), given)?;
    let problem = keywords.problem(board, false)?;
    Job::answer(keywords.settings()?, move |options| pegcount::prove(&problem, options).map(stated))
}

#[pyfunction(signature = (certificate, **given))]
pub fn check<'py>(py: Python<'py>, certificate: String, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
    Job::answer(Keywords::new(py, given)?.settings()?, move |options| {
        Proof::check(&certificate, options).map(stated)
    })
}

#[pyfunction]
pub fn explain(certificate: &str, is_picture: bool) -> PyResult<String> {
    let explain = if is_picture { pictures::proof } else { pictures::proof_text };
    explain(certificate).map_err(raise)
}
