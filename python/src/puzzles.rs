//! Puzzles.

use num_bigint::BigInt;
use pegcount::{BigUint, PuzzleQuery, Ratio, Shortage, parse_difficulty, parse_sizes, pictures};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::job::Job;
use crate::keywords::Keywords;
use crate::problem::Position;
use crate::questions::fraction;

/// The most puzzles that come with their sheet.
const MOST_DRAWN: usize = 1000;

#[derive(IntoPyObject)]
struct Puzzle {
    position: Position,
    pegs: usize,
    solutions: BigUint,
    winning_jumps: usize,
    legal_jumps: usize,
    chance: Ratio<BigInt>,
    difficulty: f64,
    fewest_moves: usize,
    moves: Vec<String>,
}

/// Its answer is the puzzles, any shortage, and their sheet.
#[pyfunction(signature = (board, **given))]
pub fn puzzles<'py>(board: &Bound<'py, PyAny>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
    let (keywords, mut query) = (Keywords::new(board.py(), given)?, PuzzleQuery::default());
    query.count = keywords.number("count")?.unwrap_or(query.count);
    query.seed = keywords.number("seed")?.unwrap_or(query.seed);
    query.sizes = keywords.parsed("sizes", parse_sizes)?;
    query.difficulty = keywords.parsed("difficulty", parse_difficulty)?;
    query.symmetric = keywords.choice("symmetric")?;
    (query.one_winning_jump, query.unique) = (keywords.flag("one_winning_jump")?, keywords.flag("unique")?);
    let problem = keywords.problem(board, true)?;
    Job::answer(keywords.settings()?, move |options| {
        let drawn = pegcount::puzzles(&problem, &query, options)?;
        let sheet = (drawn.puzzles.len() <= MOST_DRAWN).then(|| pictures::puzzles(&problem, &drawn.puzzles));
        let named = |puzzle: pegcount::Puzzle| {
            Ok(Puzzle {
                pegs: puzzle.position.peg_count(),
                position: Position(problem.in_position(puzzle.position)?),
                solutions: puzzle.solutions,
                winning_jumps: puzzle.winning_jumps,
                legal_jumps: puzzle.legal_jumps,
                chance: fraction(puzzle.chance),
                difficulty: puzzle.difficulty,
                fewest_moves: puzzle.fewest_moves,
                moves: problem.board().moves(&puzzle.jumps),
            })
        };
        let puzzles = drawn.puzzles.into_iter().map(named).collect::<pegcount::Result<Vec<_>>>()?;
        Ok((puzzles, drawn.shortage.map(Shortage::name), sheet))
    })
}
