//! The options that say how an enumeration is carried out.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::fault::BreakArgs;
use super::output::OutputArgs;
use crate::board::Problem;
use crate::enumerate::{Overrides, Profile, Profiler};
use crate::error::Result;
use crate::formats::values;
use crate::questions::Estimate;
use crate::report::text::{progress, run};
use crate::runtime::{Backend, Canonicalize, Method, Options};

#[derive(clap::Args)]
#[command(next_help_heading = "Run")]
pub(super) struct RunArgs {
    /// Which processor does the work
    #[arg(long, value_enum, default_value = "auto")]
    backend: Backend,
    /// An index from `pegcount devices`, or part of a name; implies --backend gpu
    #[arg(long, value_name = "N|NAME")]
    device: Option<String>,
    /// How a level is held
    #[arg(long, value_enum, default_value = "auto")]
    method: Method,
    /// Where children are put in canonical form; implies --backend gpu --method hash
    #[arg(long, value_enum)]
    canonicalize: Option<Canonicalize>,
    /// Worker threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// The most host memory to use, such as 512M [default: a safe share of what is free]
    #[arg(long, value_name = "SIZE", value_parser = values::parse_bytes)]
    memory: Option<u64>,
    /// The most device memory to use, such as 8G [default: a safe share of the card's]
    #[arg(long, value_name = "SIZE", value_parser = values::parse_bytes)]
    gpu_memory: Option<u64>,
    /// Keep spill files and checkpoints here; the same command resumes from them
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,
    /// Store every symmetric image: the same figures by a different route
    #[arg(long)]
    no_symmetry: bool,
    /// Stop after this many jumps
    #[arg(long, value_name = "JUMPS")]
    depth: Option<usize>,
    /// Stop after this long, say how far the run came, and fail
    #[arg(long, value_name = "SECONDS", value_parser = values::parse_seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// Start even if the estimate says that the job cannot fit, or the work folder cannot be locked
    #[arg(long)]
    force: bool,
    /// Show where the time went: in each stage, in each GPU kernel and on the bus
    #[arg(long)]
    pub profile: bool,
    #[command(flatten)]
    fault: BreakArgs,
    /// Make --backend auto hold its trial for any job, and even on a software adapter
    #[arg(long, hide_short_help = true)]
    always_try_gpu: bool,
}

impl RunArgs {
    /// As [`OutputArgs::options`].
    pub fn options(&self, output: &OutputArgs) -> Options {
        let options = output.options(self.time_limit);
        let bar = options.progress.clone();
        // A profile has been asked for, so --quiet does not drop it.
        let profiler = move |profile: &Profile| {
            let text = run::profile_text(profile);
            bar.as_ref().map_or_else(|| progress::note(&text), |bar| bar.note(&text))
        };
        let options = Options {
            backend: self.backend,
            device: self.device.clone(),
            method: self.method,
            canonicalize: self.canonicalize,
            threads: self.threads.map(usize::from),
            memory: self.memory,
            gpu_memory: self.gpu_memory,
            work_dir: self.work_dir.clone(),
            no_symmetry: self.no_symmetry,
            depth: self.depth,
            force: self.force,
            ..options
        };
        let options = options
            .with(self.fault.tuning())
            .with(Overrides { tries_any: self.always_try_gpu, ..Overrides::default() });
        if self.profile { options.with(Arc::new(profiler) as Profiler) } else { options }
    }
}

/// The options of work that has only one route.
#[derive(clap::Args)]
pub(super) struct WorkArgs {
    /// Worker threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// The most memory to use, such as 512M [default: a safe share of what is free]
    #[arg(long, value_name = "SIZE", value_parser = values::parse_bytes)]
    memory: Option<u64>,
    /// Stop after this long, and fail
    #[arg(long, value_name = "SECONDS", value_parser = values::parse_seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
}

impl WorkArgs {
    pub fn options(&self, output: &OutputArgs) -> Options {
        Options {
            threads: self.threads.map(usize::from),
            memory: self.memory,
            ..output.options(self.time_limit)
        }
    }
}

/// What a dry run adds if the enumeration may never be needed.
pub(super) const SEARCH_FIRST: &str =
    "A search goes first. It cannot be forecast, and most often it spares the enumeration.";

/// Prints what `--dry-run` asks for.
pub(super) fn dry_run(problem: &Problem, estimate: Result<Estimate>, output: &OutputArgs) -> Result<()> {
    output.allow(&[])?;
    let estimate = estimate?;
    let answer = if estimate.is_backward { OutputArgs::backward_answer } else { OutputArgs::answer };
    answer(
        output,
        problem,
        &run::plan_text(&estimate),
        serde_json::json!({ "plan": run::plan_json(&estimate) }),
    )
}
