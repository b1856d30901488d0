//! `pegcount tablebase`.

use std::io::Write;
use std::path::PathBuf;
use web_time::Instant;

use serde_json::{Value, json};

use super::output::{Format, OutputArgs};
use super::positions;
use super::problem::ProblemArgs;
use super::run::{RunArgs, WorkArgs, dry_run};
use crate::error::{Error, Result};
use crate::questions::Question;
use crate::report::text;
use crate::runtime::Context;
use crate::tablebase::Tablebase;
use crate::units::{counted, grouped, size};

/// The most memory for each position that waits for its answer.
const PROBE_BYTES: u64 = 80;

/// Store whether each position of a board can reach the finish, and look positions up
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount tablebase build english --finish d4 --output english.pegtb
  pegcount tablebase probe english.pegtb --positions positions.txt
  pegcount tablebase verify english.pegtb
  pegcount hint --tablebase english.pegtb --moves d2-d4,d5-d3")]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Build(Box<Build>),
    Probe(Probe),
    Info(Info),
    Verify(Verify),
}

/// Enumerate the positions that can reach the finish, and write them to a file
#[derive(clap::Args)]
struct Build {
    /// The file to write; it replaces any other only once it is whole
    #[arg(
        id = "written",
        long = "output",
        short = 'o',
        value_name = "FILE",
        required_unless_present = "dry_run"
    )]
    file: Option<PathBuf>,
    /// Only the positions with up to so many pegs; of any other, a probe says `unknown`
    #[arg(long, value_name = "N")]
    max_pegs: Option<usize>,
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

/// Say of each position whether it can reach the finish, as CSV
#[derive(clap::Args)]
#[command(mut_arg("format", |format| format.default_value("csv")))]
struct Probe {
    /// A file that `build` wrote
    #[arg(value_name = "TABLEBASE")]
    file: PathBuf,
    /// A file of lines as `export` prints them, or - for standard input
    #[arg(long, value_name = "FILE")]
    positions: PathBuf,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    output: OutputArgs,
}

/// Say what a file holds, and confirm its checksums
#[derive(clap::Args)]
struct Info {
    /// A file that `build` wrote
    #[arg(value_name = "TABLEBASE")]
    file: PathBuf,
    #[command(flatten)]
    output: OutputArgs,
}

/// Confirm a whole file by the move rule, with code that the builder does not share
#[derive(clap::Args)]
struct Verify {
    /// A file that `build` wrote
    #[arg(value_name = "TABLEBASE")]
    file: PathBuf,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    match args.action {
        Action::Build(args) => build(&args),
        Action::Probe(args) => probe(&args),
        Action::Info(Info { file, output }) => {
            output.allow(&[])?;
            let tablebase = Tablebase::open(file)?;
            tablebase.require_whole()?;
            describe(&tablebase, &output, "", None)
        }
        Action::Verify(Verify { file, work, output }) => {
            output.allow(&[])?;
            let tablebase = Tablebase::open(file)?;
            tablebase.verify(&work.options(&output))?;
            let verdict = format!(
                "\nVerified: it holds exactly the positions{} that can reach the finish.\n",
                cap(&tablebase)
            );
            describe(&tablebase, &output, &verdict, Some(("valid", true.into())))
        }
    }
}

fn build(args: &Build) -> Result<()> {
    args.output.allow(&[])?;
    let (problem, options) = (args.problem.resolve_unless(true)?, args.run.options(&args.output));
    let Some(file) = args.file.as_ref().filter(|_| !args.dry_run) else {
        return dry_run(
            &problem,
            crate::questions::estimate(
                &problem,
                args.max_pegs.map_or(Question::Tablebase, Question::TablebaseUpTo),
                &options,
            ),
            &args.output,
        );
    };
    let (tablebase, run) =
        Tablebase::build_up_to(&problem, args.max_pegs.unwrap_or(usize::MAX), file, &options)?;
    drop(options);
    describe(&tablebase, &args.output, "", Some(("run", text::run::json(&run))))?;
    args.output.note(&text::run::sentence(&run));
    Ok(())
}

fn cap(tablebase: &Tablebase) -> String {
    tablebase.max_pegs().map_or(String::new(), |most| format!(" of up to {}", counted(most, "peg")))
}

fn describe(
    tablebase: &Tablebase,
    output: &OutputArgs,
    verdict: &str,
    more: Option<(&str, Value)>,
) -> Result<()> {
    let (positions, orbits, bytes) = (tablebase.positions(), tablebase.up_to_symmetry(), tablebase.bytes());
    let (version, cap) = (tablebase.version(), cap(tablebase));
    let text = format!(
        "solvable positions{cap}: {}\nup to symmetry: {}\nfile: {}, format {version}\n{verdict}",
        grouped(positions),
        grouped(orbits),
        size(bytes as f64)
    );
    let mut fields = json!({
        "positions": positions.to_string(),
        "up_to_symmetry": orbits.to_string(),
        "bytes": bytes,
        "tablebase_version": version,
        "max_pegs": tablebase.max_pegs(),
    });
    output.name_group(&tablebase.problem().backward()?, &mut fields);
    more.into_iter().for_each(|(name, value)| fields[name] = value);
    output.backward_answer(tablebase.problem(), &text, fields)
}

fn probe(args: &Probe) -> Result<()> {
    if !matches!(args.output.format, Format::Table | Format::Csv) {
        return Err(Error::input("probe prints only CSV; drop --format"));
    }
    let (tablebase, options) = (Tablebase::open(&args.file)?, args.work.options(&args.output));
    let (holes, mut out) = (tablebase.problem().board().hole_count(), std::io::stdout().lock());
    // Many positions at once let a large tablebase unpack each block once for all of them, but a pipe must not wait.
    let (context, began) = (Context::new(&options)?, Instant::now());
    let most = (context.level_bytes() / 2 / PROBE_BYTES).min(4 << 20) as usize;
    let (most, mut positions) = (if args.positions.is_file() { most } else { 0 }, Vec::new());
    let mut text = b"position,solvable\n".to_vec();
    let mut answer = |positions: &mut Vec<u128>| {
        let answers = tablebase.look_up_bits(positions, &options.after(began.elapsed()))?;
        for (position, is_solvable) in positions.drain(..).zip(answers) {
            positions::write(position, holes, &mut text);
            text.extend(is_solvable.map_or(&b",unknown\n"[..], |is_solvable| {
                if is_solvable { b",true\n" } else { b",false\n" }
            }));
            if text.len() > 1 << 16 {
                out.write_all(&std::mem::take(&mut text)).map_err(Error::output)?;
            }
        }
        out.write_all(&std::mem::take(&mut text)).and_then(|()| out.flush()).map_err(Error::output)
    };
    let read = positions::read(&args.positions, holes, &context.deadline, |mut lines| {
        (&mut lines).try_for_each(|(_, position)| position.map(|position| positions.push(position)))?;
        if positions.len() >= most { answer(&mut positions) } else { Ok(()) }
    });
    // The lines before a bad one are answered.
    if positions.is_empty() && read.is_err() { read } else { answer(&mut positions).and(read) }
}
