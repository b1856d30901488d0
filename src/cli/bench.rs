//! `pegcount bench`.

use std::path::PathBuf;

use serde_json::json;

use super::files::draw;
use super::output::{Format, OutputArgs, print};
use super::problem::ProblemArgs;
use super::run::RunArgs;
use crate::audit::bench::{self, Job, Timing};
use crate::board::Problem;
use crate::error::{Error, Result};
use crate::report::svg::bars;
use crate::report::text::problem::sentence;
use crate::report::text::progress::note;
use crate::report::text::run;
use crate::report::text::table::{Table, cells};
use crate::runtime::Context;
use crate::units::{counted, duration, size};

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
    let mut timings = Vec::new();
    let outcome = bench::measure(
        args.job,
        &problem,
        &Context::unchecked(&args.run.options(&args.output))?,
        args.runs.into(),
        &mut timings,
    );
    let is_complete = outcome.is_ok();
    if !is_complete && (timings.is_empty() || !matches!(outcome, Err(Error::Stopped(_)))) {
        return outcome;
    }
    let mut table = for_machines(args.job, &problem, &timings);
    let incomplete = if is_complete { "" } else { "Incomplete: the time ran out after these routes.\n" };
    let mut routes = table.json();
    for (at, timing) in timings.iter().enumerate().filter(|_| args.run.profile) {
        note(&format!("{}\n{}\n", timing.label(), run::profile_text(&timing.profile)));
        routes[at]["profile"] = run::profile_json(&timing.profile);
    }
    if !is_complete {
        table.mark_incomplete();
    }
    let printed = match args.output.format {
        Format::Csv => print(&table.csv()),
        _ => args.output.answer(
            &problem,
            &(for_people(&timings) + incomplete),
            json!({ "routes": routes, "complete": is_complete }),
        ),
    };
    outcome.and_then(|()| draw(&args.svg, || bars::svg(&sentence(&problem), &timings))).and(printed)
}

/// The positions a second, for a job that lists them all.
fn rate(timing: &Timing) -> Option<u64> {
    timing.positions.map(|positions| (positions / timing.median()) as u64)
}

fn for_machines(job: Job, problem: &Problem, timings: &[Timing]) -> Table {
    let columns = "board,backend,adapter,software_adapter,method,runs,startup_s,median_s,min_s,max_s,positions_per_s,peak_bytes,canonicalize,job,host_s,device_s";
    let mut table = Table::new(columns.split(','));
    for timing in timings {
        let Timing { run, seconds, profile, .. } = timing;
        table.push(cells![
            problem.name(),
            run.backend.to_string(),
            run.adapter.clone(),
            run.software_adapter,
            run.method.to_string(),
            seconds.len(),
            timing.startup,
            timing.median(),
            seconds[0],
            seconds[seconds.len() - 1],
            rate(timing),
            timing.peak_bytes,
            timing.canonicalize.map(|place| place.to_string()),
            job.name(),
            profile.host_seconds,
            profile.device.device_seconds(),
        ]);
    }
    table
}

fn for_people(timings: &[Timing]) -> String {
    let columns = "route,start-up,median,fastest,slowest,positions a second,peak memory,host,device";
    let mut table = Table::new(columns.split(','));
    for timing in timings {
        let Timing { seconds, profile, .. } = timing;
        let [startup, median, fastest, slowest, host] =
            [timing.startup, timing.median(), seconds[0], seconds[seconds.len() - 1], profile.host_seconds]
                .map(duration);
        let peak = timing.peak_bytes.map(|bytes| size(bytes as f64));
        let device = profile.device.device_seconds().map(duration);
        table.push(cells![
            timing.label(),
            startup,
            median,
            fastest,
            slowest,
            rate(timing),
            peak,
            host,
            device
        ]);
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
