//! An analysis, which its jobs take turns with.

use std::sync::{Arc, Mutex};

use pegcount::Options;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::job::Job;
use crate::keywords::Keywords;
use crate::problem::Problem;
use crate::questions::{Hint, Solution};
use crate::review::Review;

#[pyclass(frozen, module = "pegcount._native")]
pub struct Analysis(Arc<Mutex<pegcount::Analysis>>);

impl Analysis {
    fn ask<T: for<'py> IntoPyObject<'py> + Send + 'static>(
        &self,
        keywords: Keywords,
        question: fn(&mut pegcount::Analysis, &str, &Options) -> pegcount::Result<T>,
    ) -> PyResult<Job> {
        let (analysis, moves) = (self.0.clone(), keywords.text("moves")?.unwrap_or_default());
        Job::answer(keywords.settings()?, move |options| {
            question(&mut analysis.lock().unwrap(), &moves, options)
        })
    }
}

#[pymethods]
impl Analysis {
    #[new]
    fn new(problem: &Problem) -> Self {
        Self(Arc::new(pegcount::Analysis::new(problem.0.clone()).into()))
    }

    #[pyo3(signature = (**given))]
    fn solve<'py>(&self, py: Python<'py>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
        self.ask(Keywords::new(py, given)?, |analysis, moves, options| {
            Ok(Solution::of(analysis.problem().after_moves(moves)?, analysis.solve(moves, options)?))
        })
    }

    #[pyo3(signature = (**given))]
    fn verdicts<'py>(&self, py: Python<'py>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
        self.ask(Keywords::new(py, given)?, |analysis, moves, options| {
            analysis.verdicts(moves, options).map(|hint| Hint::of(analysis.problem().board(), hint))
        })
    }

    #[pyo3(signature = (**given))]
    fn hint<'py>(&self, py: Python<'py>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
        self.ask(Keywords::new(py, given)?, |analysis, moves, options| {
            analysis.hint(moves, options).map(|hint| Hint::of(analysis.problem().board(), hint))
        })
    }

    #[pyo3(signature = (**given))]
    fn review<'py>(&self, py: Python<'py>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
        self.ask(Keywords::new(py, given)?, |analysis, moves, options| {
            let review = analysis.review(moves, options)?;
            Review::of(analysis.problem(), review)
        })
    }
}
