//! Answers a file of graphs as it arrives, on all threads and in constant memory.

use std::ops::ControlFlow;
use std::path::Path;

use multiversion::multiversion;

use super::graph::{Figures, Graph, MAX_VERTICES};
use crate::error::{Error, Result};
use crate::formats::file::{self, Arrivals, LONE_RETURN};
use crate::formats::graph6::without_header;
use crate::runtime::parallel::prelude::*;
use crate::runtime::{Budget, Context, Lease, Options};

/// A longer line ends the run, since it might never end.
const LINE_BYTES: usize = 1 << 20;
/// The lines that a thread takes at once, and the most whose answers are held.
const SHARE: usize = 64;
const HELD: usize = 16 << 10;
/// Graphs with up to so many vertices take too little time and memory to keep account of.
const SMALL: usize = 12;

/// A line of the input, with its answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row<'a, T = Figures> {
    /// Its number, from 1.
    pub line: u64,
    /// The graph as it was given.
    pub graph: &'a str,
    /// Its figures, or why it is no graph that can be answered.
    pub answer: Result<T, String>,
}

/// The counts of the graphs with one number of vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// That number.
    pub vertices: usize,
    /// How many graphs there were.
    pub graphs: u64,
    /// Those on which some vacancy can be played to one peg.
    pub solvable: u64,
    /// Those on which every vacancy can.
    pub freely_solvable: u64,
}

/// The answer of [`summary`]: a row for each number of vertices that occurs, from the least.
pub type Summary = Vec<Totals>;

/// Passes on the figures of each graph of a file, or of standard input for `-`, until `each` breaks off.
///
/// The rows come in the file's order, in batches, as soon as their lines have arrived. Blank lines and `#` comments have
/// none. Of the options it takes the threads, the memory, the time limit and the [`Cancel`](crate::Cancel).
pub fn each(
    path: impl AsRef<Path>,
    options: &Options,
    each: impl FnMut(&[Row]) -> ControlFlow<()> + Send,
) -> Result<()> {
    answer_all(path.as_ref(), &Context::new(options)?, Graph::figures_in, each)
}

/// Counts the graphs of a file that are solvable, and those that are freely so. That is far quicker than [`each`].
///
/// A line that is no graph is left out of the counts, and given to `bad` with its number and its fault. An error from
/// `bad` ends the run.
pub fn summary(
    path: impl AsRef<Path>,
    options: &Options,
    mut bad: impl FnMut(u64, &str) -> Result<()> + Send,
) -> Result<Summary> {
    let (mut totals, mut outcome) = ([Totals::default(); MAX_VERTICES + 1], Ok(()));
    let verdict =
        |graph: &Graph, scratch: &mut Vec<u64>| (graph.vertices(), graph.winning_vacancies(scratch));
    let mut add = |row: &Row<(usize, usize)>| match &row.answer {
        &Ok((vertices, winning)) => {
            let totals = &mut totals[vertices];
            (totals.vertices, totals.graphs) = (vertices, totals.graphs + 1);
            totals.solvable += u64::from(winning > 0);
            totals.freely_solvable += u64::from(winning == vertices);
            Ok(())
        }
        Err(fault) => bad(row.line, fault),
    };
    answer_all(path.as_ref(), &Context::new(options)?, verdict, |rows| {
        outcome = rows.iter().try_for_each(&mut add);
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    outcome.map(|()| totals.into_iter().filter(|totals| totals.graphs > 0).collect())
}

fn answer_all<T: Send>(
    path: &Path,
    context: &Context,
    answer: impl Fn(&Graph, &mut Vec<u64>) -> T + Sync,
    mut each: impl FnMut(&[Row<T>]) -> ControlFlow<()> + Send,
) -> Result<()> {
    let (mut arrivals, mut done) = (Arrivals::open(path)?, 0);
    context.search(|budget| {
        while let Some(text) = arrivals.next()? {
            for lines in Vec::from_iter(text.lines()).chunks(HELD) {
                let shares = lines.par_chunks(SHARE).enumerate().map_init(
                    Scratch::default,
                    |scratch, (share, lines)| {
                        answer_lines((done + (share * SHARE) as u64 + 1, lines), &answer, scratch, budget)
                    },
                );
                let late = || context.deadline.stopped(&format!(" after {done} lines"));
                let shares = shares.collect::<Result<Vec<_>>>();
                let shares =
                    shares.map_err(|error| if context.deadline.has_passed() { late() } else { error })?;
                if shares.iter().try_for_each(|rows| each(rows)).is_break() {
                    return Ok(());
                }
                done += lines.len() as u64;
            }
            if arrivals.unfinished().len() > LINE_BYTES {
                let (name, line) = (file::name(&path.to_string_lossy()), done + 1);
                let cause = if arrivals.unfinished().contains('\r') {
                    LONE_RETURN
                } else {
                    "it is longer than 1 MiB"
                };
                return Err(Error::input(format!("{name}, line {line}: {cause}; give one graph a line")));
            }
        }
        Ok(())
    })
}

/// A bit for each position of a graph, and the charge for the most vertices so far.
#[derive(Default)]
struct Scratch {
    words: Vec<u64>,
    vertices: usize,
    lease: Option<Lease>,
}

/// Answers some lines, which come after the number of the first.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn answer_lines<'a, T, F: Fn(&Graph, &mut Vec<u64>) -> T>(
    (first, lines): (u64, &[&'a str]),
    answer: &F,
    scratch: &mut Scratch,
    budget: &Budget,
) -> Result<Vec<Row<'a, T>>> {
    budget.deadline().check()?;
    let mut rows = Vec::with_capacity(lines.len());
    for (line, text) in (first..).zip(lines) {
        let graph = without_header(text.trim_ascii().trim_start_matches('\u{feff}'));
        if graph.is_empty() || graph.starts_with('#') {
            continue;
        }
        let read = Graph::read(graph);
        if let Some(vertices) = read.as_ref().ok().map(Graph::vertices).filter(|&vertices| vertices > SMALL) {
            budget.deadline().check()?;
            if vertices > scratch.vertices {
                *scratch = Scratch::default();
                (scratch.lease, scratch.vertices) = (Some(budget.reserve((1 << vertices) / 8)?), vertices);
            }
        }
        rows.push(Row { line, graph, answer: read.map(|graph| answer(&graph, &mut scratch.words)) });
    }
    Ok(rows)
}
