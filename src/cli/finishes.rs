//! `pegcount finishes`.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::Zero;
use serde_json::json;

use super::output::{Format, OutputArgs, print, print_json};
use super::problem::ProblemArgs;
use super::run::RunArgs;
use super::time_limit;
use crate::play::exact;
use crate::play::finishes::Pair;
use crate::proof::Judge;
use crate::report::text::table::{Cell, Table};
use crate::report::{self, text::diagram};
use crate::units::{counted, grouped};
use crate::{Error, Options, Position, Problem, Result, enumerate};

/// A problem that takes longer than this is reported as it is settled.
const PATIENCE: Duration = Duration::from_secs(2);

/// Tabulate which single vacancy can be played to which single peg, up to symmetry
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount finishes english
  pegcount finishes triangle:5 --count --shortest --format csv")]
pub(super) struct Args {
    /// Also count each problem's solutions
    #[arg(long)]
    count: bool,
    /// Also find each problem's fewest moves
    #[arg(long)]
    shortest: bool,
    /// Leave a problem undecided after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = time_limit::parse, allow_negative_numbers = true)]
    time_limit: Duration,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone)]
struct Row {
    solvable: Option<bool>,
    solutions: Option<BigUint>,
    fewest_moves: Option<usize>,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[Format::Csv])?;
    args.problem.require_board_alone()?;
    let entry = args.problem.entry()?;
    let board = &entry.board;
    board.require_packed("search")?;
    if board.hole_count() < 2 {
        return Err(Error::input(
            "a board of one hole has no start with a vacancy and a peg; choose a larger one",
        ));
    }
    let mut rows: BTreeMap<Pair, Row> = BTreeMap::new();
    let mut judge = Judge::default();
    for pair in Pair::all(board) {
        let started = Instant::now();
        let mut options = args.run.options(&args.output);
        // A work folder belongs to one problem.
        let name = format!("{}-to-{}", board.name(pair.vacate), board.name(pair.finish));
        options.work_dir = options.work_dir.map(|folder| folder.join(&name));
        let known = match rows.get(&pair.reversed(board)).filter(|row| row.solvable.is_some()) {
            Some(reversed) => Row { fewest_moves: None, ..reversed.clone() },
            None => Row {
                solvable: judge.decide(board, pair, &options, args.time_limit)?,
                solutions: None,
                fewest_moves: None,
            },
        };
        let row = settle(&args, &pair.problem(board)?, known, &options)?;
        drop(options);
        if started.elapsed() > PATIENCE {
            let verdict =
                row.solvable.map_or("undecided", |solvable| if solvable { "solvable" } else { "unsolvable" });
            args.output.note(&format!("{}: {verdict}", name.replace('-', " ")));
        }
        rows.insert(pair, row);
    }

    let table = |keep: fn(&Row) -> bool| {
        let extra = [args.count.then_some("solutions"), args.shortest.then_some("fewest_moves")];
        let mut table =
            Table::new(["vacate", "finish", "solvable"].into_iter().chain(extra.into_iter().flatten()));
        for (pair, row) in rows.iter().filter(|(_, row)| keep(row)) {
            let mut cells = vec![
                Cell::Text(board.name(pair.vacate)),
                Cell::Text(board.name(pair.finish)),
                row.solvable.map_or(Cell::Empty, Cell::Bool),
            ];
            cells.extend(args.count.then(|| row.solutions.clone().map_or(Cell::Empty, Cell::Count)));
            cells.extend(
                args.shortest
                    .then(|| row.fewest_moves.map_or(Cell::Empty, |moves| Cell::Number(moves as u64))),
            );
            table.push(cells);
        }
        table
    };
    let full = Position::of(board.hole_count(), board.holes());
    match args.output.format {
        Format::Csv => print(&table(|_| true).csv()),
        Format::Json => {
            let mut stated = report::text::problem::json(&Problem::new(&entry.name, board.clone(), full));
            stated.as_object_mut().into_iter().for_each(|stated| {
                stated.retain(|key, _| ["board", "lattice", "holes"].contains(&key.as_str()))
            });
            print_json(stated, json!({ "finishes": table(|_| true).json() }))
        }
        _ => print(&format!(
            "{}: {}, {} lattice\n\n{}\n{}\n{}\n",
            entry.name.replace(char::is_control, " "),
            counted(board.hole_count(), "hole"),
            board.lattice(),
            diagram::position(board, &full),
            table(|row| row.solvable != Some(false)).text(),
            summary(&rows)
        )),
    }
}

/// Adds the figures that were asked for and that the row lacks.
fn settle(args: &Args, problem: &Problem, mut row: Row, options: &Options) -> Result<Row> {
    if row.solvable == Some(false) {
        return Ok(Row { solutions: Some(BigUint::ZERO), ..row });
    }
    let mut verdicts = Vec::from_iter(row.solvable);
    if args.count && row.solutions.is_none() {
        verdicts.push(!row.solutions.insert(enumerate::count(problem, options)?.solutions).is_zero());
    }
    if args.shortest {
        row.fewest_moves = exact::shortest(problem, options)?.0.map(|shortest| shortest.moves);
        verdicts.push(row.fewest_moves.is_some());
    }
    if verdicts.contains(&true) && verdicts.contains(&false) {
        return Err(Error::Check(
            "the search and the enumeration disagree; please report this as a bug".into(),
        ));
    }
    Ok(Row { solvable: verdicts.pop(), ..row })
}

fn summary(rows: &BTreeMap<Pair, Row>) -> String {
    let with = |verdict| rows.values().filter(|row| row.solvable == verdict).count();
    let mut text = format!(
        "Solvable: {} of {} up to symmetry.",
        grouped(with(Some(true))),
        counted(rows.len(), "problem")
    );
    if with(None) > 0 {
        text += &format!(" Undecided: {}; give a larger --time-limit.", grouped(with(None)));
    }
    if let Some(moves) = rows.values().filter_map(|row| row.fewest_moves).min() {
        text += &format!(" The shortest takes {}.", counted(moves, "move"));
    }
    text
}
