//! `pegcount finishes`.

use serde_json::json;

use super::output::{Format, OutputArgs, print, print_json};
use super::problem::ProblemArgs;
use super::run::RunArgs;
use crate::report::text::diagram;
use crate::report::text::table::{Table, cells};
use crate::units::{counted, grouped};
use crate::{FinishQuery, Pair, Position, Result};

const TIME_LIMIT: &str =
    "Stop after this long, and leave the unsettled cells empty [default: 60 for each verdict]";

/// Tabulate which single vacancy can be played to which single peg, up to symmetry
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount finishes english
  pegcount finishes triangle:5 --count --shortest --format csv")]
#[command(mut_arg("time_limit", |limit| limit.help(TIME_LIMIT)))]
pub(super) struct Args {
    /// Also count each problem's solutions
    #[arg(long)]
    count: bool,
    /// Also find each problem's fewest moves
    #[arg(long)]
    shortest: bool,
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
    let (board, query) = (&entry.board, FinishQuery { count: args.count, shortest: args.shortest });
    let rows = crate::finishes(board, query, &args.run.options(&args.output))?;

    let table = |keep: fn(&Pair) -> bool| {
        let extra = [args.count.then_some("solutions"), args.shortest.then_some("fewest_moves")];
        let mut table =
            Table::new(["vacate", "finish", "solvable"].into_iter().chain(extra.into_iter().flatten()));
        for row in rows.iter().filter(|row| keep(row)) {
            let mut cells = cells![board.name(row.vacate), board.name(row.finish), row.solvable];
            cells.extend(args.count.then(|| row.solutions.clone().into()));
            cells.extend(args.shortest.then(|| row.fewest_moves.into()));
            table.push(cells);
        }
        table
    };
    let full = Position::of(board.hole_count(), board.holes());
    match args.output.format {
        Format::Csv => print(&table(|_| true).csv()),
        Format::Json => {
            let stated = json!({ "board": entry.name, "lattice": board.lattice().to_string(), "holes": board.names(&full) });
            print_json(stated, json!({ "finishes": table(|_| true).json() }))
        }
        _ => print(&format!(
            "{}: {}, {} lattice\n\n{}\n{}\n{}\n",
            entry.name.replace(char::is_control, " "),
            counted(board.hole_count(), "hole"),
            board.lattice(),
            diagram::position(board, &full),
            table(|row| row.solvable != Some(false)).text(),
            summary(&rows, query)
        )),
    }
}

fn summary(rows: &[Pair], query: FinishQuery) -> String {
    let with = |verdict| rows.iter().filter(move |row| row.solvable == verdict);
    let (solvable, undecided) = (with(Some(true)).count(), with(None).count());
    let mut text =
        format!("Solvable: {} of {} up to symmetry.", grouped(solvable), counted(rows.len(), "problem"));
    let lacks =
        |row: &Pair| query.count && row.solutions.is_none() || query.shortest && row.fewest_moves.is_none();
    if undecided > 0 {
        text += &format!(" Undecided: {}; give a larger --time-limit.", grouped(undecided));
    } else if with(Some(true)).any(lacks) {
        text += " The empty cells need a larger --time-limit.";
    } else if let Some(moves) = rows.iter().filter_map(|row| row.fewest_moves).min() {
        text += &format!(" The shortest takes {}.", counted(moves, "move"));
    }
    text
}
