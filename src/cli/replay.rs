//! `pegcount replay`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::drawn_play::PictureArgs;
use super::output::OutputArgs;
use super::problem::ProblemArgs;
use super::run::WorkArgs;
use crate::board::{Jump, Problem};
use crate::check::play::{Illegal, Replay};
use crate::error::{Error, Result};
use crate::formats::file;
use crate::questions::{self, Loss, Review};
use crate::report::text::explanation::wrap;
use crate::report::text::table::{Table, cells};
use crate::report::text::{diagram, play as words, review};
use crate::runtime::{Context, Options};
use crate::tablebase::Tablebase;

const TIME_LIMIT: &str = "With --review, give up after this long, with what is known so far [default: 60]";

/// Check a list of moves, show the board after each, and find the jump that lost
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount replay english --moves d2-d4,f3-d3,e1-e3
  pegcount replay triangle:4 --vacate a2 --moves a4-a2,a1-a3,c4-a4-a2,c3-a3-a1-c3,d4-b2
  pegcount replay french --vacate c1 --moves moves.txt --svg moves.svg
  pegcount replay english --finish d4 --moves game.txt --review

The exit status is 1 if a jump is illegal.")]
#[command(mut_arg("time_limit", |limit| limit.help(TIME_LIMIT)))]
pub(super) struct Args {
    /// Moves such as d2-d4,c5-e5-e3, hole numbers, or from-over-to triples; or a file of them or of the JSON
    /// that `solve` prints; or - for standard input
    #[arg(long, value_name = "LIST|FILE")]
    moves: String,
    /// Give the verdict without the boards
    #[arg(long)]
    no_boards: bool,
    /// Judge every jump, and name the one that lost and those that still won there
    #[arg(long)]
    review: bool,
    /// Judge from this file, which `tablebase build` wrote; with no board named, for the file's own problem
    #[arg(long, value_name = "FILE", requires = "review")]
    tablebase: Option<PathBuf>,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[])?;
    if args.moves == "-" && args.problem.board() == "-" {
        return Err(Error::input(
            "standard input can hold the board or the moves; put one of them in a file",
        ));
    }
    let tablebase = args.tablebase.as_ref().map(Tablebase::open).transpose()?;
    let problem = args.problem.resolve_with(tablebase.as_ref())?;
    let board = problem.board();
    args.picture.check(&problem)?;
    let moves = move_text(&args.moves)?;
    let options = args.work.options(&args.output);
    let review = match &tablebase {
        Some(tablebase) => Some(tablebase.review(&problem, &moves, &options)?),
        None if args.review => Some(questions::review(&problem, &moves, &options)?),
        None => Context::new(&Options { threads: Some(1), ..options.clone() }).map(|_| None)?,
    };
    drop(options);
    let replay = review
        .as_ref()
        .map_or_else(|| questions::replay(&problem, &moves), |review| Ok(review.replay.clone()));
    let Replay { jumps, end, illegal, solved } = replay?;

    let fault = illegal.map(|Illegal { from, to, reason }| ((from, to), reason));
    let verdict = match &fault {
        Some(((from, to), reason)) => format!(
            "jump {}, {}-{}, is illegal: {reason}",
            jumps.len() + 1,
            problem.written(*from),
            problem.written(*to)
        ),
        None if solved => format!("Solved in {}.", words::summary(&problem, &jumps)),
        None => format!("Legal, but not a solution: {}.", words::summary(&problem, &jumps)),
    };
    let mut text =
        if args.no_boards || args.review { String::new() } else { words::boards(&problem, &jumps) };
    if !text.is_empty() {
        text = text.split_off(1) + "\n";
    }
    text += &wrap(&verdict.replacen("jump ", "Jump ", usize::from(fault.is_some())));
    let mut fields = json!({
        "legal": fault.is_none(),
        "solved": solved,
        "moves": board.moves(&jumps),
        "jumps": jumps.len(),
        "pegs_left": end.peg_count(),
        "pegs": board.names(&end),
        "illegal": fault.as_ref().map(|((from, to), reason)| json!({ "number": jumps.len() + 1, "jump": board.name(*from) + "-" + &board.name(*to), "reason": reason })),
    });
    if let Some(review) = &review {
        text = judged(&args, &problem, review, &mut fields) + &text;
    }
    let printed = args.output.answer(&problem, &text, fields);
    match &review {
        Some(review) => args.picture.write_review(&problem, review),
        None => args.picture.write(&problem, &jumps, ""),
    }
    .and(printed)?;
    fault.map_or(Ok(()), |_| Err(problem.notation.advised_on_a_jump(board, Error::check(verdict), &moves)))
}

/// Adds a review's fields, and gives its text: a row for each jump, and the board on which the game was lost.
fn judged(args: &Args, problem: &Problem, review: &Review, fields: &mut Value) -> String {
    let (jumps, mut table, mut rows) =
        (&review.replay.jumps, Table::new(["number", "jump", "verdict"]), Vec::new());
    let names =
        |jumps: &[Jump]| Vec::from_iter(jumps.iter().flat_map(|&jump| problem.board().moves(&[jump])));
    for ((&jump, name), number) in jumps.iter().zip(names(jumps)).zip(1usize..) {
        table.push(cells![number, problem.written_moves(&[jump]).concat(), review::word(review, number)]);
        rows.push(json!({ "jump": name, "winning": review.winning[number] }));
    }
    fields["lost_at"] = match review.loss {
        Loss::Nowhere => Value::Null,
        Loss::At(number) => number.into(),
        Loss::Unsettled => "unknown".into(),
    };
    (fields["better"], fields["unsettled"], fields["review"]) =
        (json!(names(&review.better)), json!(names(&review.unsettled)), rows.into());
    let board = match review.loss {
        Loss::At(number @ 1..) if !args.no_boards => {
            let before = problem.played(&jumps[..number - 1]);
            format!("Before jump {number}:\n\n{}\n", diagram::position(problem.labelled(), before.start()))
        }
        _ => String::new(),
    };
    let table = if jumps.is_empty() { String::new() } else { table.text() + "\n" };
    table + &board + &wrap(&review::verdict(problem, review))
}

/// The move list itself, from wherever the option points.
pub(super) fn move_text(source: &str) -> Result<String> {
    let is_file_name = Path::new(source)
        .extension()
        .is_some_and(|end| end.len() > 1 && end.to_string_lossy().chars().all(char::is_alphabetic));
    if source == "-" || is_file_name || Path::new(source).exists() {
        return file::read(source, crate::formats::moves::MAX_BYTES, crate::formats::moves::GROWTH)?
            .ok_or_else(crate::formats::moves::too_long);
    }
    Ok(source.into())
}
