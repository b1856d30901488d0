//! Problems and positions.

use std::hash::{Hash, Hasher};

use num_bigint::BigInt;
use pegcount::{BigUint, Finish, pictures};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{InputError, raise};
use crate::keywords::{Keywords, text};

/// A board, a start and a finish.
///
/// `board` is a name, a path, a drawing, a Pegs game ID, a dict of holes and jumps, a `Position`, or another problem to change.
#[pyclass(frozen, eq, hash, module = "pegcount")]
pub struct Problem(pub pegcount::Problem);

/// The pegs on a board. It prints as `export` lists it. In place of a board, it is its problem from there on.
#[pyclass(frozen, eq, hash, module = "pegcount")]
pub struct Position(pub pegcount::Problem);

/// What `pickle` calls, and with what.
type Reduced<'py> = PyResult<(Bound<'py, PyAny>, (String, String))>;

fn reduced<'py>(py: Python<'py>, problem: &pegcount::Problem, restore: &str) -> Reduced<'py> {
    // A start within a game might not be valid afresh, so the problem is stated from a full board.
    let full = from_line(problem, &"o".repeat(problem.board().hole_count()))?;
    Ok((py.import("pegcount._native")?.getattr(restore)?, (full.to_json(), problem.start().to_string())))
}

fn from_line(problem: &pegcount::Problem, line: &str) -> PyResult<pegcount::Problem> {
    problem.board().position_from_line(line).and_then(|position| problem.in_position(position)).map_err(raise)
}

impl PartialEq for Problem {
    fn eq(&self, other: &Self) -> bool {
        let [this, other] = [self, other].map(|Self(problem)| {
            (problem.board(), problem.start(), problem.finish(), problem.borrowed(), problem.survivor())
        });
        this == other
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        (self.0.board(), self.0.start(), self.0.survivor())
            == (other.0.board(), other.0.start(), other.0.survivor())
    }
}

impl Hash for Problem {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.start().hash(state);
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.start().hash(state);
    }
}

fn legal_jumps(problem: &pegcount::Problem) -> Vec<String> {
    problem.legal_jumps().into_iter().flat_map(|jump| problem.board().moves(&[jump])).collect()
}

#[pymethods]
impl Problem {
    #[new]
    #[pyo3(signature = (board = None, **keywords))]
    fn new<'py>(
        py: Python<'py>,
        board: Option<Bound<'py, PyAny>>,
        keywords: Option<Bound<'py, PyDict>>,
    ) -> PyResult<Self> {
        let keywords = Keywords::new(py, keywords)?;
        let problem = keywords
            .problem(&board.unwrap_or_else(|| pyo3::intern!(py, "english").clone().into_any()), false)?;
        keywords.finish().map(|()| Self(problem))
    }

    /// The names of the holes, in reading order.
    #[getter]
    fn holes(&self) -> Vec<String> {
        self.0.board().holes().map(|hole| self.0.board().name(hole)).collect()
    }

    /// `square`, `diagonal`, `triangular`, or `none` for a list of jumps.
    #[getter]
    fn lattice(&self) -> String {
        self.0.board().lattice().to_string()
    }

    #[getter]
    fn start(&self) -> PyResult<Position> {
        Position::on(&self.0, self.0.start().clone())
    }

    /// The hole of the peg that is never jumped, if there is one.
    #[getter]
    fn survivor(&self) -> Option<String> {
        self.0.survivor().map(|hole| self.0.board().name(hole))
    }

    /// `None` is one peg anywhere.
    #[getter]
    fn finish(&self) -> PyResult<Option<Position>> {
        match self.0.finish() {
            Finish::Exactly(finish) => Position::on(&self.0, finish.clone()).map(Some),
            _ => Ok(None),
        }
    }

    /// The position of a line as `export` lists it, or with pegs in the holes given. `bits` is the inverse of `int`.
    #[pyo3(signature = (pegs = None, *, bits = None))]
    fn position(&self, pegs: Option<&Bound<PyAny>>, bits: Option<BigInt>) -> PyResult<Position> {
        let holes = self.0.board().hole_count() as u64;
        let line =
            |bits: &BigUint| String::from_iter((0..holes).map(|hole| if bits.bit(hole) { 'o' } else { '.' }));
        let pegs = match (pegs, bits.map(|bits| bits.to_biguint().filter(|bits| bits.bits() <= holes))) {
            (Some(pegs), None) => text(pegs)?,
            (None, Some(Some(bits))) => line(&bits),
            _ => {
                return Err(InputError::new_err(format!(
                    "give either pegs, or bits from 0 to 2**{holes} - 1"
                )));
            }
        };
        match pegs.trim() {
            "" => from_line(&self.0, &line(&BigUint::ZERO)).map(Position),
            line if line.chars().all(|letter| "o.".contains(letter)) => {
                from_line(&self.0, line).map(Position)
            }
            holes => Position::on(&self.0, self.0.holes(holes).map_err(raise)?),
        }
    }

    /// The jumps that the start allows, such as `d2-d4`.
    fn legal_jumps(&self) -> Vec<String> {
        legal_jumps(&self.0)
    }

    /// The same problem from the position after a move or a list of them.
    fn after(&self, moves: &Bound<PyAny>) -> PyResult<Self> {
        self.0.after_moves(&text(moves)?).map(Self).map_err(raise)
    }

    fn __str__(&self) -> String {
        format!("{}\n\n{}", pictures::sentence(&self.0), pictures::diagram(&self.0).trim_end())
    }

    fn __repr__(&self) -> String {
        format!("<Problem {}>", pictures::sentence(&self.0))
    }

    fn _repr_svg_(&self) -> String {
        pictures::start(&self.0, &pictures::sentence(&self.0))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduced(py, &self.0, "restore_problem")
    }
}

impl Position {
    pub fn on(problem: &pegcount::Problem, position: pegcount::Position) -> PyResult<Self> {
        problem.in_position(position).map(Self).map_err(raise)
    }
}

#[pymethods]
impl Position {
    /// The holes that hold pegs, in reading order.
    #[getter]
    pub fn pegs(&self) -> Vec<String> {
        self.0.start().pegs().map(|hole| self.0.board().name(hole)).collect()
    }

    /// The jumps that it allows, such as `d2-d4`.
    fn legal_jumps(&self) -> Vec<String> {
        legal_jumps(&self.0)
    }

    /// The position after a move or a list of them.
    fn after(&self, moves: &Bound<PyAny>) -> PyResult<Self> {
        self.0.wherever_after(&text(moves)?).map(Self).map_err(raise)
    }

    /// Pegs where the empty holes are.
    fn complement(&self) -> PyResult<Self> {
        Self::on(&self.0, self.0.start().complement())
    }

    /// A bit for each peg, the first hole's lowest.
    fn __int__(&self) -> BigUint {
        self.0.start().pegs().map(|hole| BigUint::from(1u8) << hole.index()).sum()
    }

    fn __str__(&self) -> String {
        self.0.start().to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Position {}>", self.0.start())
    }

    fn _repr_svg_(&self) -> String {
        pictures::start(&self.0, "")
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduced(py, &self.0, "restore_position")
    }
}

#[pyfunction]
pub fn restore_problem(json: &str, start: &str) -> PyResult<Problem> {
    from_line(&pegcount::Problem::from_json(json).map_err(raise)?, start).map(Problem)
}

#[pyfunction]
pub fn restore_position(json: &str, start: &str) -> PyResult<Position> {
    from_line(&pegcount::Problem::from_json(json).map_err(raise)?, start).map(Position)
}

#[pyfunction]
pub fn draw_play(problem: &Problem, moves: &Bound<PyAny>, animate: bool) -> PyResult<Option<String>> {
    let jumps = match text(moves)? {
        moves if moves.is_empty() => Vec::new(),
        moves => pegcount::replay(&problem.0, &moves).map_err(raise)?.jumps,
    };
    Ok(pictures::play(&problem.0, &jumps, animate).ok())
}
