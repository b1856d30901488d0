//! Soldiers, pennies and the survivor.

use pegcount::games::army::infinite::Window;
use pegcount::games::pennies::{Move, Obstacle, Strip};
use pegcount::games::survivor::Block;
use pegcount::games::{self, Jump, Point};
use pegcount::{BigUint, Options};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::InputError;
use crate::job::Job;
use crate::keywords::Keywords;

fn ends(jump: Jump) -> (Point, Point) {
    (jump.from, jump.to)
}

fn required<T>(name: &str, value: PyResult<Option<T>>) -> PyResult<T> {
    value?.ok_or_else(|| InputError::new_err(format!("{name} cannot be None")))
}

#[derive(Default, IntoPyObject)]
struct Army {
    reachable: Option<bool>,
    soldiers: Option<usize>,
    lower_bound: Option<u32>,
    proved: bool,
    start: Vec<Point>,
    jumps: Vec<(Point, Point)>,
}

#[pyfunction(signature = (**given))]
pub fn army<'py>(py: Python<'py>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
    let keywords = Keywords::new(py, given)?;
    let (level, lattice) = (required("level", keywords.number("level"))?, keywords.choice("lattice")?);
    Job::answer(keywords.settings()?, move |options| {
        let games::army::Answer::Searched(found) =
            games::army::smallest(level, lattice.unwrap_or_default(), options)?
        else {
            return Ok(Army { reachable: Some(false), proved: true, ..Army::default() });
        };
        let (proved, soldiers) = (found.proved(), found.army.as_ref().map(|army| army.start.len()));
        let (start, jumps) = found.army.map(|army| (army.start, army.jumps)).unwrap_or_default();
        let (lower_bound, jumps) = (Some(found.lower_bound), jumps.into_iter().map(ends).collect());
        Ok(Army { reachable: soldiers.map(|_| true), soldiers, lower_bound, proved, start, jumps })
    })
}

#[pyfunction(signature = (**given))]
pub fn infinite_army<'py>(py: Python<'py>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
    let keywords = Keywords::new(py, given)?;
    let (radius, part) = (required("window", keywords.number("window"))?, keywords.choice("part")?);
    Job::answer(keywords.settings()?, move |_: &Options| {
        let window = Window::new(part.unwrap_or_default(), radius)?;
        Ok(Vec::from_iter(window.jumps().iter().map(|&(time, jump)| (time.to_string(), ends(jump)))))
    })
}

#[derive(Default, IntoPyObject)]
struct Pennies {
    possible: bool,
    moves: Vec<(&'static str, i32)>,
    shortest_ways: Option<BigUint>,
    obstacle: Option<&'static str>,
}

#[pyfunction(signature = (**given))]
pub fn pennies<'py>(py: Python<'py>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
    let keywords = Keywords::new(py, given)?;
    let stacks = |name| required(name, keywords.parsed(name, str::parse));
    let (from, to) = (stacks("start")?, stacks("finish")?);
    let strip = if keywords.flag("two_way")? { Strip::TwoWay } else { Strip::OneWay };
    Job::answer(keywords.settings()?, move |_| {
        let named = |step: &Move| match *step {
            Move::Split(square) => ("split", square),
            Move::Fuse(square) => ("fuse", square),
            _ => unreachable!("the binding is built with the library"),
        };
        let obstacle = match games::pennies::solve(&from, &to, strip)? {
            games::pennies::Answer::Possible(route) => {
                let (moves, shortest_ways) = (route.moves.iter().map(named).collect(), route.shortest_ways);
                return Ok(Pennies { possible: true, moves, shortest_ways, obstacle: None });
            }
            games::pennies::Answer::Impossible(Obstacle::StuckStart) => "stuck_start",
            games::pennies::Answer::Impossible(Obstacle::StuckFinish) => "stuck_finish",
            _ => "invariant",
        };
        Ok(Pennies { obstacle: Some(obstacle), ..Pennies::default() })
    })
}

#[derive(IntoPyObject)]
struct Survivor {
    possible: bool,
    survivor: Option<Point>,
    jumps: Vec<(Point, Point)>,
    solutions: Option<BigUint>,
}

#[pyfunction(signature = (**given))]
pub fn survivor<'py>(py: Python<'py>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
    let keywords = Keywords::new(py, given)?;
    let block: Block = required("block", keywords.parsed("block", |text| text.replace(',', "x").parse()))?;
    let count = keywords.flag("count")?;
    Job::answer(keywords.settings()?, move |options| {
        let (solutions, found) = (count.then(|| block.count(options)).transpose()?, block.solve()?);
        let jumps = found.iter().flat_map(|found| found.jumps().map(ends)).collect();
        Ok(Survivor {
            possible: found.is_some(),
            survivor: found.map(|found| found.survivor()),
            jumps,
            solutions,
        })
    })
}
