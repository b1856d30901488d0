//! `pegcount show`.

use std::path::PathBuf;

use serde_json::json;

use super::each;
use super::files::draw;
use super::output::{Answer, OutputArgs};
use super::problem::ProblemArgs;
use crate::board::{Finish, Notation, Problem};
use crate::error::Result;
use crate::report;
use crate::report::svg::picture;
use crate::report::text::diagram;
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
    #[arg(long, help = each::HELP, conflicts_with_all = ["svg"])]
    each: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    if args.each {
        let columns = ["lattice", "holes", "pegs", "symmetries"];
        return each::ManyArgs::of_drawings()
            .run((&args.problem, None), &args.output, &columns, |problem| Ok(answer(&args, problem)));
    }
    args.output.allow(&[])?;
    let problem = args.problem.resolve()?;
    let printed = args.output.give(&problem, answer(&args, &problem));
    let first = args.numbers.then(|| problem.notation.first());
    draw(&args.svg, || picture::position(&problem, &report::text::problem::sentence(&problem), first))
        .and(printed)
}

fn answer(args: &Args, problem: &Problem) -> Answer {
    let (board, symmetries) = (problem.board(), problem.all_start_symmetries().count());
    let stated = report::text::problem::json(problem);
    let mut fields = json!({ "lattice": stated["lattice"], "holes": stated["holes"], "pegs": stated["pegs"], "symmetries": symmetries });
    if board.is_listed() {
        fields["all_symmetries"] = json!(!board.has_more_symmetries());
    }
    let (columns, rows) = board.extent();
    if i64::from(columns) * i64::from(rows) > MAX_DRAWN_CELLS {
        return Answer {
            text: "The board is too large to draw as text; --format json lists its holes.\n".into(),
            fields,
        };
    }
    let mut text = String::new();
    if !report::text::problem::is_drawn(problem) {
        text += &(diagram::position(problem.labelled(), problem.start()) + "\n");
    }
    text += &format!(
        "{}; symmetries that keep the start: {}{symmetries}\n",
        counted(problem.start().peg_count(), "peg"),
        if board.has_more_symmetries() { "at least " } else { "" }
    );
    if let Finish::Exactly(finish) = problem.finish() {
        text += &format!("\nThe finish:\n{}", diagram::position(problem.labelled(), finish));
    }
    if args.numbers {
        text += &format!(
            "\n{}",
            diagram::labelled((board, Notation::default()), |hole| (hole.index() + problem.notation.first())
                .to_string())
        );
    }
    Answer { text, fields }
}
