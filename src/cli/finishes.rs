//! `pegcount finishes`.

use serde_json::json;

use super::output::{Format, OutputArgs, print, print_json};
use super::problem::ProblemArgs;
use super::run::RunArgs;
use crate::board::{Board, Notation, Position, Problem};
use crate::error::Result;
use crate::questions::{FinishQuery, Pair, Question};
use crate::report::text::explanation::wrap;
use crate::report::text::run::{plan_json, plan_text};
use crate::report::text::table::{Cell, Table, cells};
use crate::report::text::{diagram, play, problem};
use crate::units::{counted, grouped};

const TIME_LIMIT: &str =
    "Stop after this long, and leave the unsettled cells empty [default: 60 for each verdict]";

/// Tabulate which single vacancy can be played to which single peg, up to symmetry
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount finishes english
  pegcount finishes triangle:5 --count --shortest --format csv
  pegcount finishes french --from c1,d2 --shortest
  pegcount finishes triangle:8 --best
  pegcount finishes french --count --dry-run")]
#[command(mut_arg("time_limit", |limit| limit.help(TIME_LIMIT)))]
pub(super) struct Args {
    /// Also count each problem's solutions
    #[arg(long)]
    count: bool,
    /// Also find each problem's fewest moves
    #[arg(long)]
    shortest: bool,
    /// Only these vacancies
    #[arg(long, value_name = "HOLES")]
    from: Option<String>,
    /// Only the problems that end where they began
    #[arg(long)]
    complement: bool,
    /// Only a problem with the fewest moves of all; implies --shortest
    #[arg(long)]
    best: bool,
    /// Print the plan and the estimates of the enumerations, if every problem came to one
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[Format::Csv])?;
    let entry = args.problem.board_alone()?;
    let Args { count, complement, best, .. } = args;
    let (board, shortest) = (&entry.given.board, args.shortest || best);
    let notation = args.problem.notation();
    let from = args.from.as_ref().map(|holes| notation.position(board, holes)).transpose()?;
    let from = from.iter().flat_map(Position::pegs).collect();
    let (labels, full) = (notation, Position::of(board.hole_count(), board.holes()));
    let notation = if args.output.format == Format::Json { Notation::default() } else { notation };
    let query = FinishQuery { count, shortest, from, complement, best };
    let stated =
        json!({ "board": entry.name, "lattice": board.lattice().to_string(), "holes": board.names(&full) });
    let heading =
        format!("{}\n\n{}", problem::heading(&entry.name, board), diagram::position((board, labels), &full));
    if args.dry_run {
        args.output.allow(&[])?;
        let (problem, options) =
            (Problem::new(&entry.name, board.clone(), full), args.run.options(&args.output));
        let estimate = crate::questions::estimate(&problem, Question::Finishes(&query), &options)?;
        match args.output.format {
            Format::Json => print_json(stated, json!({ "plan": plan_json(&estimate) }))?,
            _ => print(&format!("{heading}\n{}", plan_text(&estimate)))?,
        }
        args.output.note("This is for every problem that position class leaves open. Searches go first, and only a count of a solvable problem is sure to be enumerated.");
        return Ok(());
    }
    let rows = crate::questions::finishes(board, &query, &args.run.options(&args.output))?;

    let is_for_people = args.output.format == Format::Table;
    let extra = [count.then_some("solutions"), shortest.then_some("fewest_moves")];
    let mut table =
        Table::new(["vacate", "finish", "solvable"].into_iter().chain(extra.into_iter().flatten()));
    for row in rows.iter().filter(|row| !is_for_people || row.solvable != Some(false)) {
        let mut cells =
            cells![notation.hole(board, row.vacate), notation.hole(board, row.finish), row.solvable];
        cells.extend(count.then(|| row.solutions.clone().into()));
        cells.extend(
            shortest.then(|| if is_for_people { moves(board, row) } else { row.fewest_moves.into() }),
        );
        table.push(cells);
    }
    let mut fields = json!({});
    args.output.warn_of_images(board, "problems", &mut fields);
    match args.output.format {
        Format::Csv => print(&table.csv()),
        Format::Json => {
            let mut listed = table.json();
            for (at, row) in rows.iter().enumerate().filter(|_| shortest) {
                listed[at]["lower_bound"] = json!(row.lower_bound);
                listed[at]["moves"] = json!(row.jumps.as_ref().map(|jumps| board.moves(jumps)));
            }
            fields["finishes"] = listed;
            print_json(stated, fields)
        }
        _ => print(&format!(
            "{heading}\n{}\n{}",
            table.text(),
            if best { best_summary(board, notation, &rows) } else { wrap(&summary(&rows, &query)) }
        )),
    }
}

/// The fewest moves, or what is known of them.
fn moves(board: &Board, row: &Pair) -> Cell {
    match (row.fewest_moves, row.lower_bound, &row.jumps) {
        (None, Some(..2), Some(jumps)) => format!("at most {}", board.moves(jumps).len()).into(),
        (None, Some(lower), Some(jumps)) => format!("{lower} to {}", board.moves(jumps).len()).into(),
        (None, Some(lower @ 2..), None) => format!("at least {lower}").into(),
        (fewest, ..) => fewest.into(),
    }
}

fn summary(rows: &[Pair], query: &FinishQuery) -> String {
    let with = |verdict| rows.iter().filter(move |row| row.solvable == verdict);
    let (solvable, undecided) = (with(Some(true)).count(), with(None).count());
    let mut text =
        format!("Solvable: {} of {} up to symmetry.", grouped(solvable), counted(rows.len(), "problem"));
    let lacks =
        |row: &Pair| query.count && row.solutions.is_none() || query.shortest && row.fewest_moves.is_none();
    if undecided > 0 {
        text += &format!(" Undecided: {}; give a larger --time-limit.", grouped(undecided));
    } else if with(Some(true)).any(lacks) {
        text += " The open cells need a larger --time-limit or --memory.";
    } else if let Some(moves) = rows.iter().filter_map(|row| row.fewest_moves).min() {
        text += &format!(" The shortest takes {}.", counted(moves, "move"));
    }
    text
}

fn best_summary(board: &Board, notation: Notation, rows: &[Pair]) -> String {
    const REMEDY: &str = "give a larger --time-limit or --memory";
    match rows.first() {
        None => wrap("None of the problems is solvable."),
        Some(Pair { jumps: None, .. }) => wrap(&format!("Gave up before any solution was found; {REMEDY}.")),
        Some(Pair { jumps: Some(jumps), fewest_moves, lower_bound, .. }) => {
            let lower = counted(lower_bound.unwrap_or(0), "move");
            let rest = fewest_moves
                .map_or(format!(" Gave up, so this may not be the shortest; {REMEDY}."), |_| String::new());
            wrap(&format!("None of the problems takes fewer than {lower}.{rest}"))
                + &play::move_list(&notation.moves(board, jumps))
        }
    }
}
