//! `pegcount bench`.

use std::path::PathBuf;

use serde_json::json;

use super::output::{Format, OutputArgs, print, write_file};
use super::problem::ProblemArgs;
use super::run::RunArgs;
use crate::audit::bench::{self, Job, Timing};
use crate::report::text::table::{Cell, Table};
use crate::units::{counted, duration, size};
use crate::{Problem, Result, report};

/// Time the back ends and methods against one another on this machine
///
/// Each route does the same job, and all must agree. --backend, --method and
/// --canonicalize narrow the routes down.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount bench triangle:6 --backend cpu
  pegcount bench english --finish d4 --job count --profile
  pegcount bench french --runs 5 --svg bench.svg")]
pub(super) struct Args {
    /// What to time
    #[arg(long, value_enum, default_value = "levels")]
    job: Job,
    /// Timed runs of each route, after one to warm up
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=1000))]
    runs: u16,
    /// Draw the times as bars in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[Format::Csv])?;
    let problem = args.problem.resolve()?;
    let timings = bench::measure(args.job, &problem, &args.run.options(&args.output), args.runs.into())?;
    let table = for_machines(args.job, &problem, &timings);
    let mut routes = table.json();
    for (at, timing) in timings.iter().enumerate().filter(|_| args.run.profile) {
        report::text::progress::note(&format!(
            "{}\n{}\n",
            timing.label(),
            report::text::run::profile_text(&timing.profile)
        ));
        routes[at]["profile"] = report::text::run::profile_json(&timing.profile);
    }
    let printed = match args.output.format {
        Format::Csv => print(&table.csv()),
        _ => args.output.answer(&problem, &for_people(&timings), json!({ "routes": routes })),
    };
    let draw = |path: PathBuf| {
        write_file(&path, &report::svg::bars::svg(&report::text::problem::sentence(&problem), &timings))
    };
    args.svg.map_or(Ok(()), draw).and(printed)
}

/// The positions a second, for a job that lists them all.
fn rate(timing: &Timing) -> Cell {
    timing.positions.map_or(Cell::Empty, |positions| Cell::Number((positions / timing.median()) as u64))
}

fn for_machines(job: Job, problem: &Problem, timings: &[Timing]) -> Table {
    let columns = "board,backend,adapter,software_adapter,method,runs,startup_s,median_s,min_s,max_s,positions_per_s,peak_bytes,canonicalize,job,host_s,device_s";
    let mut table = Table::new(columns.split(','));
    for timing in timings {
        let Timing { run, seconds, .. } = timing;
        table.push([
            Cell::text(problem.name()),
            Cell::text(run.backend),
            run.adapter.as_ref().map_or(Cell::Empty, Cell::text),
            Cell::Bool(run.software_adapter),
            Cell::text(run.method),
            Cell::Number(seconds.len() as u64),
            Cell::Real(timing.startup),
            Cell::Real(timing.median()),
            Cell::Real(seconds[0]),
            Cell::Real(seconds[seconds.len() - 1]),
            rate(timing),
            timing.peak_bytes.map_or(Cell::Empty, Cell::Number),
            timing.canonicalize.map_or(Cell::Empty, Cell::text),
            Cell::text(job.name()),
            Cell::Real(timing.profile.host_seconds),
            timing.profile.device.device_seconds().map_or(Cell::Empty, Cell::Real),
        ]);
    }
    table
}

fn for_people(timings: &[Timing]) -> String {
    let mut table = Table::new([
        "route",
        "start-up",
        "median",
        "fastest",
        "slowest",
        "positions a second",
        "peak memory",
        "host",
        "device",
    ]);
    for timing in timings {
        let times =
            [timing.startup, timing.median(), timing.seconds[0], timing.seconds[timing.seconds.len() - 1]];
        let peak = timing.peak_bytes.map_or(Cell::Empty, |bytes| Cell::Text(size(bytes as f64)));
        table.push(
            [timing.label()]
                .into_iter()
                .chain(times.map(duration))
                .map(Cell::Text)
                .chain([rate(timing), peak])
                .chain(
                    [Some(timing.profile.host_seconds), timing.profile.device.device_seconds()]
                        .map(|seconds| seconds.map_or(Cell::Empty, |seconds| Cell::Text(duration(seconds)))),
                ),
        );
    }
    let adapter = timings
        .iter()
        .find_map(|timing| timing.run.adapter.as_ref())
        .map_or(String::new(), |name| format!("Adapter: {name}\n"));
    let runs = counted(timings.first().map_or(0, |timing| timing.seconds.len()), "run");
    let whole: Vec<String> = timings.iter().filter(|timing| timing.has_start_up).map(Timing::label).collect();
    let whole = match whole.is_empty() {
        true => String::new(),
        false => format!("Too short to take the start-up off: {}.\n", whole.join("; ")),
    };
    format!("{}\n{adapter}{runs} of each route; all gave the same figures.\n{whole}", table.text())
}
