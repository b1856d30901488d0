//! `pegcount export`.

use std::io::{BufWriter, Write};
use std::ops::ControlFlow;

use super::output::{Format, OutputArgs};
use super::problem::ProblemArgs;
use super::run::{RunArgs, dry_run};
use crate::report::text;
use crate::{Error, Question, Result, Selection};

/// List a level's positions, sorted, one a line: o or . for each hole in reading order
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount export english --level 30
  pegcount export triangle:5 --finish a1 --level 4 --winning --up-to-symmetry")]
pub(super) struct Args {
    /// The level, by its pegs
    #[arg(long, value_name = "PEGS")]
    level: usize,
    /// Only the positions from which the finish can be reached
    #[arg(long)]
    winning: bool,
    /// Only the first position of each orbit
    #[arg(long)]
    up_to_symmetry: bool,
    /// Print the plan and its estimated memory, disk and time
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
    let problem = args.problem.resolve()?;
    let selection =
        Selection { pegs: args.level, winning: args.winning, up_to_symmetry: args.up_to_symmetry };
    let options = args.run.options(&args.output);
    if args.dry_run {
        let estimate = crate::estimate(&problem, Question::Export(selection), &options);
        return dry_run(&problem, estimate, &args.output);
    }
    if args.output.format != Format::Table {
        return Err(Error::input("export prints one position a line and has no other format; drop --format"));
    }
    let (mut out, mut line, mut written) =
        (BufWriter::with_capacity(1 << 16, std::io::stdout()), Vec::new(), Ok(()));
    let run = crate::export(&problem, selection, &options, |position| {
        line.clear();
        line.extend(position.letters().chain([b'\n']));
        written = out.write_all(&line);
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    written.and_then(|()| out.flush()).map_err(Error::output)?;
    drop(options);
    args.output.note(&[text::problem::sentence(&problem), text::run::sentence(&run)].join("\n"));
    Ok(())
}
