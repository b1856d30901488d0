//! `pegcount replay`.

use std::path::Path;

use serde_json::json;

use super::drawn_play::PictureArgs;
use super::output::OutputArgs;
use super::problem::ProblemArgs;
use crate::check::play::{Illegal, Replay};
use crate::error::{Error, Result};
use crate::formats::{file, values};
use crate::report::text::explanation::wrap;
use crate::report::text::play as words;
use crate::runtime::{Context, Options};

/// Check a list of moves, and show the board after each
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount replay english --moves d2-d4,f3-d3,e1-e3
  pegcount replay triangle:4 --vacate a2 --moves a4-a2,a1-a3,c4-a4-a2,c3-a3-a1-c3,d4-b2
  pegcount replay french --vacate c1 --moves moves.txt --svg moves.svg

The exit status is 1 if a jump is illegal.")]
pub(super) struct Args {
    /// Moves such as d2-d4,c5-e5-e3, hole numbers, or from-over-to triples; or a file of them or of the JSON
    /// that `solve` prints; or - for standard input
    #[arg(long, value_name = "LIST|FILE")]
    moves: String,
    /// Give the verdict without the boards
    #[arg(long)]
    no_boards: bool,
    /// The most memory to use, such as 512M [default: a safe share of what is free]
    #[arg(long, value_name = "SIZE", value_parser = values::parse_bytes)]
    memory: Option<u64>,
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
    let problem = args.problem.resolve()?;
    let board = problem.board();
    args.picture.check(&problem)?;
    let moves = move_text(&args.moves)?;
    Context::new(&Options { threads: Some(1), memory: args.memory, ..Options::default() })?;
    let Replay { jumps, end, illegal, solved } = crate::questions::replay(&problem, &moves)?;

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
    let mut text = if args.no_boards { String::new() } else { words::boards(&problem, &jumps) };
    if !text.is_empty() {
        text = text.split_off(1) + "\n";
    }
    text += &wrap(&verdict.replacen("jump ", "Jump ", usize::from(fault.is_some())));
    let fields = json!({
        "legal": fault.is_none(),
        "solved": solved,
        "moves": board.moves(&jumps),
        "jumps": jumps.len(),
        "pegs_left": end.peg_count(),
        "pegs": board.names(&end),
        "illegal": fault.as_ref().map(|((from, to), reason)| json!({ "number": jumps.len() + 1, "jump": board.name(*from) + "-" + &board.name(*to), "reason": reason })),
    });
    let printed = args.output.answer(&problem, &text, fields);
    args.picture.write(&problem, &jumps, "").and(printed)?;
    fault.map_or(Ok(()), |_| Err(problem.notation.advised_on_a_jump(Error::check(verdict), &moves)))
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
