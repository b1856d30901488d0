//! The paths that a healthy, roomy adapter never takes, and the shaders' other compilers.

mod compilers;
mod failed_checks;
mod failed_kernels;
mod memory;
mod mutations;
mod prefixes;
mod trials;

use std::sync::{Arc, Mutex};

use Job::*;
use num_bigint::BigUint;

use super::{Column, Overrides, Profiler, Run};
use crate::board::Problem;
use crate::error::Result;
use crate::gpu::{Faults, Tuning};
use crate::questions::{count, levels};
use crate::runtime::{Backend, Canonicalize, Method, Options, Progress};

/// Between them the jobs use every kernel.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Job {
    HashLevels,
    HostLevels,
    BitmapLevels,
    /// Pruned by pagodas.
    HashCount,
    /// Meets in the middle.
    BitmapCount,
}

const JOBS: [Job; 5] = [HashLevels, HostLevels, BitmapLevels, HashCount, BitmapCount];

#[derive(Default)]
struct Notes(Mutex<String>);

impl Progress for Notes {
    fn note(&self, message: &str) {
        *self.0.lock().unwrap() += &format!("{message}\n");
    }
}

impl Job {
    fn options(self, backend: Backend, tuning: Tuning) -> Options {
        let method = if matches!(self, BitmapLevels | BitmapCount) { Method::Bitmap } else { Method::Hash };
        let canonicalize = (self == HostLevels && backend == Backend::Gpu).then_some(Canonicalize::Host);
        // `auto` holds a trial, which the adapter wins.
        let overrides = Overrides {
            pagodas: Some(16),
            tries_any: true,
            trial_seconds: Some([0.5, 0.2]),
            ..Overrides::default()
        };
        Options { backend, method, canonicalize, ..Options::default() }.with(tuning).with(overrides)
    }

    fn figures(self, options: &Options) -> Result<(Vec<BigUint>, Run)> {
        let problem = match self {
            HashCount => Problem::named("english:pyramid")?.finish_on("d4")?,
            _ => Problem::named("triangle:6")?.finish_on("a1")?,
        };
        if matches!(self, HashCount | BitmapCount) {
            return count(&problem, options).map(|count| (vec![count.solutions], count.run));
        }
        let columns =
            [Column::UpToSymmetry, Column::Winning, Column::Fingerprint, Column::Paths, Column::DeadEnds];
        let table = levels(&problem, &columns[..if self == BitmapLevels { 3 } else { 5 }], options)?;
        Ok((table.rows.into_iter().flat_map(|row| row.figures).collect(), table.run))
    }

    /// The run, whose figures must be the CPU's, and its notes.
    fn with(self, options: Options) -> (Result<Run>, String) {
        let (expected, _) = self.figures(&self.options(Backend::Cpu, Tuning::default())).unwrap();
        let notes = Arc::new(Notes::default());
        let options =
            Options { progress: Some(notes.clone()), ..options }.with(Arc::new(|_: &_| ()) as Profiler);
        let run = self.figures(&options).map(|(figures, run)| {
            assert_eq!(figures, expected, "{self:?} {:?}", options.extra::<Tuning>());
            run
        });
        (run, notes.0.lock().unwrap().clone())
    }

    fn on(self, backend: Backend, tuning: Tuning) -> (Result<Run>, String) {
        self.with(self.options(backend, tuning))
    }

    fn passes(self, tuning: Tuning) -> Run {
        let (run, notes) = self.on(Backend::Gpu, tuning);
        assert!(run.is_ok() && notes.is_empty(), "{self:?} {tuning:?} {run:?} {notes}");
        run.unwrap()
    }
}

/// A card with those faults, of which nothing is known yet.
fn faulty(faults: Faults) -> Tuning {
    Tuning { faults, lasting: true, private_record: Some(Box::leak(Box::default())), ..Tuning::default() }
}

fn in_kernel(kernel: &'static str, switch: &'static str) -> Tuning {
    faulty(Faults { in_kernel: Some((kernel, switch)), ..Faults::default() })
}

/// As [`in_kernel`], but the fault spares the kernel's test, and the submissions before `submission`.
fn hidden(kernel: &'static str, switch: &'static str, submission: u64) -> Tuning {
    faulty(Faults { in_kernel: Some((kernel, switch)), hidden_until: Some(submission), ..Faults::default() })
}
