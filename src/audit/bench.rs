//! Times every route on one problem, and checks that they all give the same figures.

use std::sync::Arc;
use web_time::Instant;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::board::Problem;
use crate::enumerate::{self, Column, Count, Levels, Plan, Profile, Profiler, Run};
use crate::error::{Error, Result, unless_stopped};
use crate::gpu;
use crate::runtime::{Backend, Canonicalize, Context, Method, machine, process};
use crate::units::counted;

/// What is timed.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Job {
    /// The positions and orbits of every level
    Levels,
    /// The same and the paths, which only the hash method gives
    Paths,
    /// The solutions
    Count,
}

/// What a job gave: its figures, the positions that it listed, and how.
struct Outcome {
    figures: Vec<BigUint>,
    positions: Option<f64>,
    run: Run,
}

impl Job {
    pub fn name(self) -> &'static str {
        match self {
            Self::Levels => "levels",
            Self::Paths => "paths",
            Self::Count => "count",
        }
    }

    fn columns(self) -> &'static [Column] {
        &[Column::Positions, Column::UpToSymmetry, Column::Paths][..2 + usize::from(self == Self::Paths)]
    }

    fn plan(self, problem: &Problem, context: &Context) -> Result<Plan> {
        match self {
            Self::Count => enumerate::plan_count(problem, false, context),
            _ => enumerate::plan_levels(problem, self.columns(), context),
        }
    }

    fn run(self, problem: &Problem, context: &Context) -> Result<Outcome> {
        if self == Self::Count {
            let Count { solutions, run, .. } = enumerate::count(problem, false, context)?;
            return Ok(Outcome { figures: vec![solutions], positions: None, run });
        }
        let Levels { rows, run, .. } = enumerate::levels(problem, self.columns(), context)?;
        let positions = rows.iter().map(|row| row.figures[0].to_f64()).sum();
        Ok(Outcome { figures: rows.into_iter().flat_map(|row| row.figures).collect(), positions, run })
    }

    /// Runs the job only `depth` jumps deep, by the same route.
    fn begin(self, problem: &Problem, context: &Context, depth: usize) -> Result<Outcome> {
        let job = if self == Self::Count { Self::Levels } else { self };
        job.run(problem, &context.changed(|options| options.depth = Some(depth)))
    }
}

const ROUTES: [(Backend, Method, Option<Canonicalize>); 5] = [
    (Backend::Cpu, Method::Bitmap, None),
    (Backend::Cpu, Method::Hash, None),
    (Backend::Gpu, Method::Bitmap, None),
    (Backend::Gpu, Method::Hash, Some(Canonicalize::Device)),
    (Backend::Gpu, Method::Hash, Some(Canonicalize::Host)),
];

/// One route's measurements.
pub(crate) struct Timing {
    pub run: Run,
    pub canonicalize: Option<Canonicalize>,
    /// The time to the first jump: planning, threads, tables, opening the adapter and compiling its shaders.
    pub startup: f64,
    /// The time of each run, least first. The start-up is left out, unless it is too much of a run to take off.
    pub seconds: Vec<f64>,
    pub has_start_up: bool,
    /// From one more run, since timestamps slow a GPU down.
    pub profile: Profile,
    /// The positions, for the jobs that list them all.
    pub positions: Option<f64>,
    /// The process's peak resident size, where the system can tell it for one route alone.
    pub peak_bytes: Option<u64>,
}

impl Timing {
    pub fn median(&self) -> f64 {
        median(&self.seconds)
    }

    /// Such as `GPU, hash (host)`. A software adapter is never called a GPU.
    pub fn label(&self) -> String {
        let place = if self.run.software_adapter {
            "software adapter".into()
        } else {
            self.run.backend.to_string().to_uppercase()
        };
        format!(
            "{place}, {}{}",
            self.run.method,
            self.canonicalize.map_or(String::new(), |place| format!(" ({place})"))
        )
    }
}

fn median(sorted: &[f64]) -> f64 {
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

/// Times, `runs` times each after a warm-up, the routes that `options` leaves open. `runs` is at least 1.
/// Each is added to `timings` when it is done.
pub(crate) fn measure(
    job: Job,
    problem: &Problem,
    context: &Context,
    runs: usize,
    timings: &mut Vec<Timing>,
) -> Result<()> {
    if context.options.work_dir.is_some() {
        return Err(Error::input("a run that resumes cannot be timed; drop --work-dir"));
    }
    // Refuses contradictory options and jobs that cannot be planned, before any route is passed over.
    job.plan(problem, context)?;
    let only_gpu = context.options.names_a_gpu();
    let mut figures = None;
    for (backend, method, canonicalize) in ROUTES {
        let open = [Backend::Auto, backend].contains(&context.options.backend)
            && (backend == Backend::Gpu || !only_gpu)
            && [Method::Auto, method].contains(&context.options.method)
            && (job != Job::Paths || method == Method::Hash)
            && [None, canonicalize].contains(&context.options.canonicalize);
        let route = context.changed(|options| {
            (options.backend, options.method, options.canonicalize) = (backend, method, canonicalize);
            options.remove::<Profiler>();
        });
        if !open {
            continue;
        }
        let begun = match job.plan(problem, &route).and_then(|_| job.begin(problem, &route, 0)) {
            Err(Error::Gpu(reason)) if !only_gpu => {
                context.note(&format!("the GPU routes are left out: {}", reason.cause()));
                break;
            }
            Err(error)
                if error.is_refusal()
                    && method == Method::Bitmap
                    && context.options.method == Method::Auto =>
            {
                context.note(error.message().cause());
                continue;
            }
            begun => begun,
        };
        let timed = begun.and_then(|_| time(job, problem, &route, runs, &mut figures));
        let Some(timing) = unless_stopped(timed)? else {
            let place = format!(" with {} timed", counted(timings.len(), "route"));
            return Err(context.deadline.stopped(&place));
        };
        timings.push(timing);
    }
    Ok(())
}

fn time(
    job: Job,
    problem: &Problem,
    route: &Context,
    runs: usize,
    figures: &mut Option<Vec<BigUint>>,
) -> Result<Timing> {
    let mut checked = |context: &Context| {
        let outcome = job.run(problem, context)?;
        if outcome.figures != *figures.get_or_insert_with(|| outcome.figures.clone()) {
            let (method, backend) = (route.options.method, route.options.backend);
            return Err(Error::check(format!(
                "the {method} method on the {backend} gave other figures than the first route did; run `pegcount verify` on each"
            )));
        }
        Ok(outcome)
    };
    let timed = |work: &mut dyn FnMut() -> Result<Outcome>| {
        gpu::close_idle();
        let started = Instant::now();
        work().map(|_| started.elapsed().as_secs_f64())
    };
    process::release_freed_memory();
    let measurable = machine::reset_peak_memory();
    checked(route)?;
    let (mut startups, mut totals) = (Vec::new(), Vec::new());
    for _ in 0..runs {
        startups.push(timed(&mut || job.begin(problem, route, 1))?);
        totals.push(timed(&mut || checked(route))?);
    }
    let Outcome { positions, run, .. } = checked(
        &route.changed(|options| *options = options.clone().with(Arc::new(|_: &Profile| ()) as Profiler)),
    )?;
    startups.sort_by(f64::total_cmp);
    totals.sort_by(f64::total_cmp);
    let startup = median(&startups);
    let seconds = beyond_start_up(startup, &totals);
    Ok(Timing {
        profile: run.profile.clone().unwrap_or_default(),
        run,
        canonicalize: route.options.canonicalize,
        startup,
        has_start_up: seconds.is_none(),
        seconds: seconds.unwrap_or(totals),
        positions,
        peak_bytes: machine::peak_memory().filter(|_| measurable),
    })
}

/// The times less the start-up, unless that is most of one. The difference would then be mostly noise.
fn beyond_start_up(startup: f64, totals: &[f64]) -> Option<Vec<f64>> {
    totals.iter().map(|total| (*total >= 2.0 * startup).then_some(total - startup)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_start_up_is_not_taken_off_a_run_that_is_mostly_start_up() {
        assert_eq!(beyond_start_up(1.0, &[3.0, 4.0]), Some(vec![2.0, 3.0]));
        for least in [0.9, 1.0, 1.000_000_1] {
            assert_eq!(beyond_start_up(1.0, &[least, 4.0]), None);
        }
    }
}
