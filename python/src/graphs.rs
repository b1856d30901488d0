//! The census of graphs.

use std::ops::ControlFlow;
use std::path::PathBuf;

use pegcount::Error;
use pegcount::games::graphs::{self, Figures};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::job::Job;
use crate::keywords::Keywords;

#[derive(IntoPyObject)]
struct Row {
    graph: String,
    vertices: Option<usize>,
    edges: Option<usize>,
    solvable: Option<bool>,
    freely_solvable: Option<bool>,
    winning_vacancies: Option<usize>,
    fewest_left: Option<usize>,
    most_left: Option<usize>,
    error: Option<String>,
}

impl Row {
    fn of(row: &graphs::Row) -> Self {
        let figures = row.answer.as_ref().ok();
        Self {
            graph: row.graph.into(),
            vertices: figures.map(|figures| figures.vertices),
            edges: figures.map(|figures| figures.edges),
            solvable: figures.map(Figures::solvable),
            freely_solvable: figures.map(Figures::freely_solvable),
            winning_vacancies: figures.map(|figures| figures.winning_vacancies),
            fewest_left: figures.map(|figures| figures.fewest_left),
            most_left: figures.map(|figures| figures.most_left),
            error: row.answer.as_ref().err().map(|fault| format!("line {}: {fault}", row.line)),
        }
    }
}

/// Each answer is some rows.
#[pyfunction(signature = (path, **given))]
pub fn graph_rows<'py>(py: Python<'py>, path: PathBuf, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
    Job::stream(Keywords::new(py, given)?.settings()?, move |options, outlet| {
        graphs::each(path, options, |rows| match outlet.send(Vec::from_iter(rows.iter().map(Row::of))) {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        })
    })
}

#[derive(IntoPyObject)]
struct Totals {
    vertices: usize,
    graphs: u64,
    solvable: u64,
    freely_solvable: u64,
}

#[pyfunction(signature = (path, **given))]
pub fn graph_summary<'py>(
    py: Python<'py>,
    path: PathBuf,
    given: Option<Bound<'py, PyDict>>,
) -> PyResult<Job> {
    Job::answer(Keywords::new(py, given)?.settings()?, move |options| {
        let summary = graphs::summary(path, options, |line, fault| {
            Err(Error::Input(format!("line {line}: {fault}").into()))
        })?;
        let row = |graphs::Totals { vertices, graphs, solvable, freely_solvable, .. }| Totals {
            vertices,
            graphs,
            solvable,
            freely_solvable,
        };
        Ok(Vec::from_iter(summary.into_iter().map(row)))
    })
}
