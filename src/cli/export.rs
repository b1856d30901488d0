//! `pegcount export`.

use std::io::{BufWriter, Write};
use std::ops::ControlFlow;

use super::output::{Format, OutputArgs};
use super::problem::ProblemArgs;
use super::run::{RunArgs, dry_run};
use crate::board::SymmetryKind;
use crate::enumerate::{Detail, Selection};
use crate::error::{Error, Result};
use crate::questions::Question;
use crate::report::text;

/// List a level's positions, sorted, one a line: o or . for each hole in reading order
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount export english --level 30
  pegcount export triangle:5 --finish a1 --level 4 --winning --up-to-symmetry
  pegcount export english --level 17 --symmetric quarter-turn
  pegcount export english --finish d4 --backward --level 5 --columns paths")]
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
    /// List all the positions that can reach the finish, whatever the start
    #[arg(long)]
    backward: bool,
    /// Only the positions that such a symmetry keeps
    #[arg(long, value_name = "KIND", value_enum, ignore_case = true)]
    symmetric: Option<SymmetryKind>,
    /// Print CSV, with any of paths, solutions, legal_jumps and orbit_size after each position, or all
    #[arg(long, value_name = "LIST")]
    columns: Option<String>,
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
    let problem = args.problem.resolve_unless(args.backward)?;
    let Args { level: pegs, winning, up_to_symmetry, backward, symmetric, .. } = args;
    let selection = Selection { pegs, winning, up_to_symmetry, backward, symmetric };
    let columns = args.columns.as_deref().map(Detail::parse_list).transpose()?.unwrap_or_default();
    let options = args.run.options(&args.output);
    if args.dry_run {
        let estimate =
            crate::questions::estimate(&problem, Question::ExportColumns(selection, &columns), &options);
        return dry_run(&problem, estimate, &args.output);
    }
    if !matches!(args.output.format, Format::Table | Format::Csv) {
        return Err(Error::input(
            "export prints one position a line, bare or as CSV; drop --format, or give csv",
        ));
    }
    // The header waits for the first position, so that a run that fails prints nothing.
    let names = ["position"].into_iter().chain(columns.iter().map(|column| column.name()));
    let has_header = args.columns.is_some() || args.output.format == Format::Csv;
    let mut line =
        if has_header { (Vec::from_iter(names).join(",") + "\n").into_bytes() } else { Vec::new() };
    let (mut out, mut written) = (BufWriter::with_capacity(1 << 16, std::io::stdout()), Ok(()));
    let run =
        crate::questions::export_columns(&problem, selection, &columns, &options, |position, figures| {
            line.extend(position.letters());
            figures.iter().for_each(|figure| line.extend(format!(",{figure}").bytes()));
            line.push(b'\n');
            written = out.write_all(&line);
            line.clear();
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
    written.and_then(|()| out.write_all(&line)).and_then(|()| out.flush()).map_err(Error::output)?;
    drop(options);
    if up_to_symmetry || columns.contains(&Detail::OrbitSize) {
        args.output.name_group(
            &if backward { problem.backward()? } else { problem.clone() },
            &mut Default::default(),
        );
    }
    let sentence = if backward { text::problem::backward_sentence } else { text::problem::sentence };
    args.output.note(&[sentence(&problem), text::run::sentence(&run)].join("\n"));
    Ok(())
}
