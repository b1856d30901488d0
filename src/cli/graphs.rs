//! `pegcount graphs`.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::output::{Format, OutputArgs, json_object, print};
use super::run::WorkArgs;
use crate::error::{Error, Result};
use crate::formats::file;
use crate::games::graphs::{self, Figures, Row};
use crate::report::text::progress;
use crate::report::text::table::{Cell, Table, cells};
use crate::units::counted;

const COLUMNS: [&str; 9] = [
    "graph",
    "vertices",
    "edges",
    "solvable",
    "freely_solvable",
    "winning_vacancies",
    "fewest_left",
    "most_left",
    "error",
];
/// So many letters of a bad line are shown, and with `--summary` so many bad lines.
const SHOWN: usize = 100;

/// Play peg solitaire on each graph of a file, from every start with one vacancy
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount graphs trees.s6 --format csv
  geng -c 8 | pegcount graphs - --summary
  pegcount solve graph6:IheA@GUAo --vacate 0")]
pub(super) struct Args {
    /// Graphs in graph6 or sparse6, one a line, as nauty's geng and gentreeg print them; - is standard input
    #[arg(value_name = "FILE")]
    graphs: PathBuf,
    /// Only count the solvable and the freely solvable graphs, for each number of vertices
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    output: OutputArgs,
}

/// The lines that were no graphs.
#[derive(Default)]
struct Faults {
    count: usize,
    first: String,
}

impl Faults {
    /// Counts one, and gives it with its place.
    fn add(&mut self, line: u64, fault: &str) -> String {
        let fault = format!("line {line}: {fault}");
        self.first.extend((self.count == 0).then_some(&*fault));
        self.count += 1;
        fault
    }
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[Format::Csv])?;
    let mut faults = Faults::default();
    if args.summary { summary(&args, &mut faults) } else { rows(&args, &mut faults) }?;
    let (name, lines) = (file::name(&args.graphs.to_string_lossy()), counted(faults.count, "line"));
    match faults.count {
        0 => Ok(()),
        _ => Err(Error::input(format!("{name}: no answer for {lines}; the first is at {}", faults.first))),
    }
}

fn summary(args: &Args, faults: &mut Faults) -> Result<()> {
    let totals = graphs::summary(&args.graphs, &args.work.options(&args.output), |line, fault| {
        let fault = faults.add(line, fault);
        if faults.count <= SHOWN {
            progress::note(&fault);
        }
        Ok(())
    })?;
    let mut table = Table::new(["vertices", "graphs", "solvable", "freely_solvable"]);
    totals
        .iter()
        .for_each(|row| table.push(cells![row.vertices, row.graphs, row.solvable, row.freely_solvable]));
    args.output.listing("summary", &table)
}

fn rows(args: &Args, faults: &mut Faults) -> Result<()> {
    let format = args.output.format;
    // The header waits for the first row, so that a file that cannot be read prints nothing.
    let mut text = match format {
        Format::Csv => Table::new(COLUMNS).csv(),
        Format::Json => String::new(),
        _ => format!("{}  graph\n", COLUMNS[1..8].join("  ").replace('_', " ")),
    };
    let mut printed = Ok(());
    graphs::each(&args.graphs, &args.work.options(&args.output), |rows| {
        for row in rows {
            match &row.answer {
                Ok(figures) => write_row(row, figures, format, &mut text),
                Err(fault) => text += &bad_row(row, faults.add(row.line, fault), format),
            }
        }
        printed = print(&std::mem::take(&mut text));
        if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    printed.and_then(|()| print(&text))
}

/// There may be billions of rows, so they are not made into tables. A graph that has been read has no comma or quote.
fn write_row(Row { graph, line, .. }: &Row, figures: &Figures, format: Format, text: &mut String) {
    let Figures { vertices, edges, winning_vacancies: winning, fewest_left, most_left } = figures;
    let (solvable, freely) = (figures.solvable(), figures.freely_solvable());
    _ = match format {
        Format::Csv => writeln!(
            text,
            "{graph},{vertices},{edges},{solvable},{freely},{winning},{fewest_left},{most_left},"
        ),
        Format::Json => {
            let values = [
                json!(graph),
                json!(vertices),
                json!(edges),
                json!(solvable),
                json!(freely),
                json!(winning),
                json!(fewest_left),
                json!(most_left),
            ];
            let fields = COLUMNS.into_iter().zip(values).chain([("line", json!(line))]).collect();
            writeln!(text, "{}", json_object(Value::Null, fields))
        }
        _ => {
            let [solvable, freely] = [solvable, freely].map(|truth| Cell::from(truth).for_people());
            writeln!(
                text,
                "{vertices:8}  {edges:5}  {solvable:8}  {freely:15}  {winning:17}  {fewest_left:11}  {most_left:9}  {graph}"
            )
        }
    };
}

fn bad_row(row: &Row, fault: String, format: Format) -> String {
    let graph = String::from_iter(row.graph.chars().take(SHOWN)).replace(char::is_control, " ");
    match format {
        Format::Csv => {
            let mut table = Table::new(COLUMNS);
            table.push(
                [graph.into()].into_iter().chain(vec![Cell::Empty; COLUMNS.len() - 2]).chain([fault.into()]),
            );
            table.csv_rows()
        }
        Format::Json => format!(
            "{}\n",
            json_object(Value::Null, json!({ "graph": graph, "line": row.line, "error": fault }))
        ),
        _ => format!("error: {fault}\n"),
    }
}
