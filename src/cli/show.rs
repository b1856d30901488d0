//! `pegcount show`.

use std::path::PathBuf;

use serde_json::json;

use super::output::{Format, OutputArgs, draw, print};
use super::problem::ProblemArgs;
use crate::Result;
use crate::board::Finish;
use crate::report::{self, svg::picture, text::diagram};
use crate::units::counted;

/// The largest bounding box that is drawn. That of a cross grows with the square of its holes.
const MAX_DRAWN_CELLS: i64 = 1_000_000;

/// Draw a board as it was understood
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount show french --vacate c1
  pegcount show triangle:5 --numbers
  pegcount show 5x3:OPPPOPPHPPOPPPO --format json
  pegcount show english:pyramid --svg pyramid.svg")]
pub(super) struct Args {
    /// Also draw the holes' numbers
    #[arg(long)]
    numbers: bool,
    /// Also draw the start in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[])?;
    let problem = args.problem.resolve()?;
    let (board, start) = (problem.board(), problem.start());
    let symmetries = problem.start_symmetries().len();
    draw(&args.svg, || picture::position(board, start, &report::text::problem::sentence(&problem)))?;
    if args.output.format == Format::Json {
        let stated = report::text::problem::json(&problem);
        let fields = json!({ "lattice": stated["lattice"], "holes": stated["holes"], "pegs": stated["pegs"], "symmetries": symmetries });
        return args.output.answer(&problem, "", fields);
    }
    let (columns, rows) = board.extent();
    if i64::from(columns) * i64::from(rows) > MAX_DRAWN_CELLS {
        return args.output.answer(
            &problem,
            "The board is too large to draw as text; --format json lists its holes.\n",
            json!({}),
        );
    }
    let mut text = format!(
        "{}\n\n{}\n{}; symmetries that keep the start: {symmetries}\n",
        report::text::problem::sentence(&problem),
        diagram::position(board, start),
        counted(start.peg_count(), "peg"),
    );
    if let Finish::Exactly(finish) = problem.finish() {
        text += &format!("\nThe finish:\n{}", diagram::position(board, finish));
    }
    if args.numbers {
        text += &format!("\n{}", diagram::labelled(board, |hole| (hole.index() + 1).to_string()));
    }
    print(&text)
}
