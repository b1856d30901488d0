//! `pegcount export`.

use super::output::{Format, OutputArgs, print};
use super::problem::ProblemArgs;
use super::run::{RunArgs, dry_run};
use crate::enumerate::{self, Selection};
use crate::{Error, Result, report};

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
        return dry_run(
            &problem,
            &enumerate::plan_export(&problem, selection, &options)?,
            &options,
            &args.output,
        );
    }
    if args.output.format != Format::Table {
        return Err(Error::input("export prints one position a line and has no other format; drop --format"));
    }
    let holes = problem.board().hole_count();
    let line = |&position: &u128| {
        (0..holes).map(move |hole| if position >> hole & 1 == 1 { 'o' } else { '.' }).chain(['\n'])
    };
    let run = enumerate::export(&problem, selection, &options, &mut |positions| {
        print(&positions.iter().flat_map(line).collect::<String>())
    })?;
    drop(options);
    args.output.note(&format!(
        "{}\n{}",
        report::text::problem::sentence(&problem),
        report::text::run::sentence(&run)
    ));
    Ok(())
}
