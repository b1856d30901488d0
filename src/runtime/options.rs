//! How a run is carried out. No option changes a figure.

use std::any::Any;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{Cancel, Progress};
use crate::named::named;

/// Which processor does the work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Backend {
    /// A hardware GPU if it wins a timed trial on a long job, otherwise the CPU.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// Any adapter, a software one included.
    Gpu,
}

/// How a level is held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Method {
    /// The fastest route to the figures asked for.
    #[default]
    Auto,
    /// An entry for each orbit, with its paths. Suits any board.
    Hash,
    /// A bit for each pattern. Suits boards of up to 50 holes that fill their space.
    Bitmap,
    /// A sorted list of every child. It is slow, and is for checking the other two.
    Sort,
}

/// Where the hash method on a GPU puts children in canonical form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Canonicalize {
    /// In the shader, from the host's tables.
    Device,
    /// On the CPU, after the device has merged identical children.
    Host,
}

named!(Backend: Auto "auto", Cpu "cpu", Gpu "gpu");
named!(Method: Auto "auto", Hash "hash", Bitmap "bitmap", Sort "sort");
named!(Canonicalize: Device "device", Host "host");

/// How a run is carried out. Start from `Options::default()` and set fields.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Which processor does the work.
    pub backend: Backend,
    /// An adapter's index, or part of its name. Implies the GPU.
    pub device: Option<String>,
    /// How a level is held.
    pub method: Method,
    /// Where children are put in canonical form. Implies the GPU and the hash method.
    pub canonicalize: Option<Canonicalize>,
    /// Worker threads; all cores by default. No more are started than 64, or 8 for each core.
    pub threads: Option<usize>,
    /// The most host memory to use, in bytes; a safe share of what is free by default.
    pub memory: Option<u64>,
    /// The most device memory to use, in bytes.
    pub gpu_memory: Option<u64>,
    /// Keep spill files and checkpoints here, and resume from them.
    pub work_dir: Option<PathBuf>,
    /// Store every symmetric image: the same figures by a different route.
    pub no_symmetry: bool,
    /// Stop after this many jumps, or moves for [`levels_by_moves`](crate::levels_by_moves).
    pub depth: Option<usize>,
    /// Start even if the estimate says that the job cannot fit, or the work folder cannot be locked.
    pub force: bool,
    /// Make [`count`](crate::count), [`count_games`](crate::count_games) and [`levels`](crate::levels) answer by two
    /// routes that share no expansion code, and fail with [`Error::Check`](crate::Error::Check) if they differ.
    pub double_check: bool,
    /// Receives progress and notes.
    pub progress: Option<Arc<dyn Progress>>,
    /// Stop about so long after the call began. A question with no partial answer then fails with
    /// [`Error::Stopped`](crate::Error::Stopped), and any other leaves open what it has not settled.
    /// Only searches have a limit by default, which [`Duration::MAX`] lifts.
    pub time_limit: Option<Duration>,
    /// Stop in the same way when this is cancelled.
    pub cancel: Option<Cancel>,
    /// What only the command and the tests set, such as a profiler or faults to inject. Each is found by its type,
    /// which belongs to the layer that heeds it.
    pub(crate) extras: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Options {
    /// These options, with an extra in place of any other of its type.
    pub(crate) fn with<T: Any + Send + Sync>(mut self, extra: T) -> Self {
        self.remove::<T>();
        self.extras.push(Arc::new(extra));
        self
    }

    pub(crate) fn remove<T: Any>(&mut self) {
        self.extras.retain(|extra| !extra.is::<T>());
    }

    pub(crate) fn extra<T: Any>(&self) -> Option<&T> {
        self.extras.iter().find_map(|extra| extra.downcast_ref())
    }

    /// A copy of the extra of that type, or its default.
    pub(crate) fn extra_or_default<T: Any + Copy + Default>(&self) -> T {
        self.extra().copied().unwrap_or_default()
    }

    /// Whether the GPU is demanded, in so many words or by an option that implies it.
    pub(crate) fn names_a_gpu(&self) -> bool {
        self.backend == Backend::Gpu || self.device.is_some() || self.canonicalize.is_some()
    }

    /// These options, with only what is left of the time limit after `spent`: for several calls that share one limit.
    pub fn after(&self, spent: Duration) -> Self {
        Self { time_limit: self.time_limit.map(|limit| limit.saturating_sub(spent)), ..self.clone() }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Options");
        macro_rules! show {
            ($($name:ident)*) => { $(fields.field(stringify!($name), &self.$name);)* };
        }
        show!(backend device method canonicalize threads memory gpu_memory work_dir no_symmetry depth force);
        show!(double_check time_limit cancel);
        fields.finish_non_exhaustive()
    }
}
