//! Tablebases.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{InputError, raise};
use crate::job::Job;
use crate::keywords::Keywords;
use crate::problem::{Position, Problem};

#[pyclass(frozen, module = "pegcount._native")]
pub struct Tablebase(pub pegcount::Tablebase);

impl Tablebase {
    /// From a `Position` or its line.
    fn position(&self, position: &Bound<PyAny>) -> PyResult<pegcount::Position> {
        let problem = self.0.problem();
        match position.cast::<Position>().map(|position| &position.get().0) {
            Ok(own) if own.board() == problem.board() => Ok(own.start().clone()),
            Ok(_) => Err(InputError::new_err("the position belongs to another board than the tablebase's")),
            Err(_) => problem.board().position_from_line(&position.str()?.to_cow()?).map_err(raise),
        }
    }
}

#[pymethods]
impl Tablebase {
    #[new]
    fn new(path: PathBuf) -> PyResult<Self> {
        pegcount::Tablebase::open(path).map(Self).map_err(raise)
    }

    fn facts(&self) -> (Problem, u64, u64, u64, Option<usize>) {
        let Self(file) = self;
        (
            Problem(file.problem().clone()),
            file.positions(),
            file.up_to_symmetry(),
            file.bytes(),
            file.max_pegs(),
        )
    }

    fn probe(&self, position: &Bound<PyAny>) -> PyResult<Option<bool>> {
        self.0.look_up(&self.position(position)?).map_err(raise)
    }

    /// Each position as a byte for each hole.
    fn rows(&self, positions: &Bound<PyAny>) -> PyResult<Vec<u8>> {
        let (holes, mut rows) = (self.0.problem().board().holes(), Vec::new());
        for (index, position) in positions.try_iter()?.enumerate() {
            let named = |error: PyErr| {
                InputError::new_err(format!("at index {index}: {}", error.value(positions.py())))
            };
            let position = self.position(&position?).map_err(named)?;
            rows.extend(holes.clone().map(|hole| u8::from(position.has_peg(hole))));
            positions.py().check_signals()?;
        }
        Ok(rows)
    }

    /// Its answer has a byte for each row: 0, 1, or 2 if it is not known.
    #[pyo3(signature = (rows, **given))]
    fn probe_rows<'py>(
        this: Py<Self>,
        py: Python<'py>,
        rows: &[u8],
        given: Option<Bound<'py, PyDict>>,
    ) -> PyResult<Job> {
        let bits = |row: &[u8]| row.iter().rev().fold(0, |bits, &peg| bits << 1 | u128::from(peg != 0));
        let rows = Vec::from_iter(rows.chunks(this.get().0.problem().board().hole_count()).map(bits));
        Job::answer(Keywords::new(py, given)?.settings()?, move |options| {
            Ok(Vec::from_iter(
                this.get()
                    .0
                    .look_up_bits(&rows, options)?
                    .into_iter()
                    .map(|verdict| verdict.map_or(2, u8::from)),
            ))
        })
    }

    #[pyo3(signature = (**given))]
    fn verify<'py>(this: Py<Self>, py: Python<'py>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
        Job::answer(Keywords::new(py, given)?.settings()?, move |options| this.get().0.verify(options))
    }
}

#[pyfunction(signature = (board, output, **given))]
pub fn build<'py>(
    board: &Bound<'py, PyAny>,
    output: PathBuf,
    given: Option<Bound<'py, PyDict>>,
) -> PyResult<Job> {
    let keywords = Keywords::new(board.py(), given)?;
    let (problem, max_pegs) =
        (keywords.problem(board, true)?, keywords.number("max_pegs")?.unwrap_or(usize::MAX));
    Job::answer(keywords.settings()?, move |options| {
        pegcount::Tablebase::build_up_to(&problem, max_pegs, output, options).map(drop)
    })
}
