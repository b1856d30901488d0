//! The command line: arguments to library calls, one file a command.

mod army;
mod bench;
mod boards;
mod completions;
mod count;
mod crosses;
mod devices;
mod drawn_play;
mod each;
mod export;
mod fault;
mod files;
mod finishes;
mod graphs;
mod hint;
mod levels;
mod man;
mod output;
mod pennies;
mod positions;
mod problem;
mod prove;
mod puzzles;
mod replay;
mod run;
mod show;
mod solve;
mod stream;
mod survivor;
mod tablebase;
mod verify;

use std::io::ErrorKind;
use std::process::ExitCode;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use self::output::Format;
use crate::cluster::{self, Team};
use crate::error::{Error, Result};
use crate::formats::file;
use crate::report::text::diagram;
use crate::report::text::progress::note;
use crate::report::text::wording::with_flags;
use crate::runtime::process;

/// Counts, solves and proves peg solitaire, on the GPU or the CPU.
#[derive(Parser)]
#[command(name = "pegcount", version, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  pegcount count english --finish d4
  pegcount levels french --format csv
  pegcount solve triangle:5";

#[derive(Subcommand)]
enum Command {
    Count(count::Args),
    Levels(levels::Args),
    Export(export::Args),
    Prove(prove::Args),
    Crosses(crosses::Args),
    Solve(solve::Args),
    Hint(hint::Args),
    Replay(replay::Args),
    Puzzles(puzzles::Args),
    Finishes(finishes::Args),
    Graphs(graphs::Args),
    Tablebase(tablebase::Args),
    Army(army::Args),
    Pennies(pennies::Args),
    Survivor(survivor::Args),
    Verify(verify::Args),
    Bench(bench::Args),
    Show(show::Args),
    Boards(boards::Args),
    Devices(devices::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    fn run(self) -> Result<()> {
        let shared = match &self {
            Self::Count(args) => !args.shortest && !args.many.is_given(),
            Self::Levels(args) => !args.by_moves,
            _ => false,
        };
        if Team::current().size() > 1 && !shared {
            return Err(Error::input(
                "only `count` and `levels` run across MPI ranks, and without --shortest, --by-moves, --each or --positions; start this one without mpirun",
            ));
        }
        match self {
            Self::Count(args) => count::run(args),
            Self::Levels(args) => levels::run(args),
            Self::Export(args) => export::run(args),
            Self::Prove(args) => prove::run(args),
            Self::Crosses(args) => crosses::run(args),
            Self::Solve(args) => solve::run(args),
            Self::Hint(args) => hint::run(args),
            Self::Finishes(args) => finishes::run(args),
            Self::Puzzles(args) => puzzles::run(args),
            Self::Graphs(args) => graphs::run(args),
            Self::Replay(args) => replay::run(args),
            Self::Completions(args) => completions::run(args),
            Self::Man(args) => man::run(args),
            Self::Tablebase(args) => tablebase::run(args),
            Self::Army(args) => army::run(args),
            Self::Pennies(args) => pennies::run(args),
            Self::Survivor(args) => survivor::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Bench(args) => bench::run(args),
            Self::Show(args) => show::run(args),
            Self::Boards(args) => boards::run(args),
            Self::Devices(args) => devices::run(args),
        }
    }
}

/// Runs the command in the process's arguments. The status is 0 for any answer, 1 when a run or a
/// check fails, and 2 for bad input.
pub fn main() -> ExitCode {
    crate::gpu::quieten_lost_devices();
    crate::gpu::free_memory_late();
    cluster::as_rank(run, |outcome| match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants, as with `| head`.
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            note(&format!("error: {}", with_flags(&error.message())));
            ExitCode::from(if error.is_refusal() { 2 } else { 1 })
        }
    })
}

/// The grammar, in whose help each command lists only the formats that it has.
fn grammar() -> clap::Command {
    fn narrowed(command: clap::Command) -> clap::Command {
        let formats: &[Format] = match command.get_name() {
            "levels" => Format::value_variants(),
            "export" => &[Format::Table, Format::Csv],
            "probe" => &[Format::Csv],
            "count" | "hint" | "puzzles" | "finishes" | "graphs" | "crosses" | "verify" | "bench"
            | "boards" | "devices"
                if !command.get_arguments().any(|arg| arg.get_id() == "file") =>
            {
                &[Format::Table, Format::Csv, Format::Json]
            }
            _ => &[Format::Table, Format::Json],
        };
        let value =
            |format: &Format| format.to_possible_value().map(|value| value.hide(!formats.contains(format)));
        let parser = PossibleValuesParser::new(Format::value_variants().iter().filter_map(value));
        let parser = parser.try_map(|name| Format::from_str(&name, false));
        let narrow =
            |arg: clap::Arg| if arg.get_id() == "format" { arg.value_parser(parser.clone()) } else { arg };
        command.mut_args(narrow).mut_subcommands(narrowed)
    }
    narrowed(Cli::command())
}

/// What holds for the whole command, whichever it is.
fn prepare(matches: &ArgMatches) -> Result<()> {
    if let Some((_, inner)) = matches.subcommand() {
        return prepare(inner);
    }
    let is_many = matches!(matches.try_contains_id("many"), Ok(true));
    if let Some(&limit) = matches.try_get_one::<Duration>("time_limit").ok().flatten().filter(|_| !is_many) {
        file::wait_at_most(limit);
    }
    if let Ok(Some(&memory)) = matches.try_get_one::<u64>("memory") {
        process::limit(memory);
    }
    files::require_sound(matches)
}

fn run() -> Result<()> {
    process::take_charge();
    // A launcher gives its ranks a terminal even when its own output goes to a file.
    let colours = match Team::current().is_launched() {
        true => AutoStream::choice(&Vec::new()),
        false => AutoStream::choice(&std::io::stdout()),
    };
    diagram::use_colour(colours != ColorChoice::Never);
    let parsed =
        grammar().try_get_matches().and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    match parsed {
        Ok((cli, matches)) => {
            if let Some(ranks) =
                cluster::unjoined_ranks().filter(|_| !matches!(cli.command, Command::Devices(_)))
            {
                let remedy = if cfg!(feature = "mpi") {
                    "start it with mpirun, or srun --mpi=pmix"
                } else {
                    "build with --features mpi"
                };
                return Err(Error::input(format!(
                    "this is one of {ranks}, but has no MPI, so each would do the whole job with the whole machine. To \
                     share one job, {remedy}; for jobs of their own, unset that variable and give each --memory"
                )));
            }
            prepare(&matches)?;
            cli.command.run()
        }
        Err(error)
            if Team::current().size() == 1
                && (!error.use_stderr() || error.to_string().lines().all(|line| line.len() < 600)) =>
        {
            error.exit()
        }
        Err(error) if error.use_stderr() => {
            Err(Error::input(error.to_string().trim_start_matches("error: ").trim_end()))
        }
        Err(help) => output::print(&help.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_in_the_help_and_the_manual_parses() {
        let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
        let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
        let pages = pages.chain(["README.md", "results/README.md"].map(|page| root.join(page)));
        let fenced = |text: String| text.split("```").skip(1).step_by(2).collect();
        let mut texts: Vec<String> =
            pages.map(|page| fenced(std::fs::read_to_string(page).unwrap())).collect();
        texts.extend(
            Cli::command().get_subcommands().map(|command| command.get_after_help().unwrap().to_string()),
        );
        let mut parsed = 0;
        for line in texts.iter().flat_map(|text| text.lines()) {
            let launched = ["pegcount ", "cargo run --release -- ", "mpirun ", "srun "]
                .iter()
                .any(|start| line.trim().starts_with(start));
            let arguments = line.split_once("pegcount ").or(line.split_once(" -- ")).filter(|_| launched);
            let Some((_, arguments)) = arguments.filter(|(_, rest)| !rest.starts_with("COMMAND")) else {
                continue;
            };
            let words = shlex::split(arguments.split('>').next().unwrap()).unwrap();
            let outcome = Cli::try_parse_from(["pegcount".to_owned()].into_iter().chain(words));
            assert!(outcome.is_ok(), "{line}");
            parsed += 1;
        }
        assert!(parsed > 60);
    }
}
