//! How a run is carried out. No option changes a figure.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

/// Which processor does the work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Method {
    /// The fastest route to the figures asked for.
    #[default]
    Auto,
    /// An entry for each orbit, with its paths. Suits any board.
    Hash,
    /// A bit for each pattern. Suits boards of up to 50 holes that fill their space.
    Bitmap,
}

/// Where the hash method on a GPU puts children in canonical form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Canonicalize {
    /// In the shader, from the host's tables.
    Device,
    /// On the CPU, after the device has merged identical children.
    Host,
}

macro_rules! display_as_option {
    ($($choice:ty),*) => {$(
        impl fmt::Display for $choice {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&format!("{self:?}").to_lowercase())
            }
        }
    )*};
}
display_as_option!(Backend, Method, Canonicalize);

/// How far a run has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Status {
    /// What is being walked, such as `reachable positions`.
    pub stage: &'static str,
    /// The pegs in the level being computed.
    pub pegs: usize,
    /// The estimated share of the stage that is done, from 0 to 1.
    pub done: f64,
    /// The positions in the stage's finished levels.
    pub positions: u64,
}

/// Receives news of a run, from any thread.
pub trait Progress: Send + Sync {
    /// The run has advanced.
    fn status(&self, _status: &Status) {}

    /// Something that the user should know, such as a damaged checkpoint.
    fn note(&self, _message: &str) {}
}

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
    /// Worker threads; all cores by default.
    pub threads: Option<usize>,
    /// The most host memory to use, in bytes; a safe share of what is free by default.
    pub memory: Option<u64>,
    /// The most device memory to use, in bytes.
    pub gpu_memory: Option<u64>,
    /// Keep spill files and checkpoints here, and resume from them.
    pub work_dir: Option<PathBuf>,
    /// Store every symmetric image: the same figures by a different route.
    pub no_symmetry: bool,
    /// Stop after this many jumps.
    pub depth: Option<usize>,
    /// Start even if the estimate says that the job cannot fit.
    pub force: bool,
    /// Receives progress and notes.
    pub progress: Option<Arc<dyn Progress>>,
    pub(crate) profile: Option<super::Profiler>,
    pub(crate) tuning: crate::gpu::Tuning,
}

impl Options {
    pub(crate) fn note(&self, message: &str) {
        if let Some(progress) = &self.progress {
            progress.note(message);
        }
    }
}
