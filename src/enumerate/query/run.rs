//! How an answer was computed.

use std::collections::BTreeSet;
use web_time::Instant;

use crate::enumerate::Profile;
use crate::enumerate::walk::origin::Origin;
use crate::error::{Error, Remedy, Result, Setting};
use crate::runtime::{Backend, Context, Method};
use crate::units::counted;

/// How an answer was computed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// `Gpu` if kernels worked on the levels, and otherwise `Cpu`.
    pub backend: Backend,
    /// The method that was taken; never `Auto`.
    pub method: Method,
    /// The GPU's name.
    pub adapter: Option<String>,
    /// Whether that GPU is a program on the CPU, whose times say nothing about real ones.
    pub software_adapter: bool,
    /// The time from the end of planning to the answer.
    pub seconds: f64,
    /// The jumps of the checkpoint that the run took up, if it did.
    pub resumed_at: Option<usize>,
    /// The back ends that made the levels that it took up.
    pub resumed_from: Vec<Origin>,
    /// The kernels that failed their test on the GPU, and whose work the host did.
    pub on_host: Vec<&'static str>,
    /// The compressed bytes that this process wrote to disk, and the entries in them.
    pub(crate) spilled: (u64, u64),
    /// The GPU's failure, if the work had to be done again.
    pub(crate) retried: Option<String>,
    /// Why `auto` took that back end.
    pub(crate) reason: Option<String>,
    pub(crate) profile: Option<Profile>,
}

impl Run {
    /// The record of a walk through hash tables in memory, which had no plan.
    pub(crate) fn hashed_since(began: Instant) -> Self {
        Self {
            backend: Backend::Cpu,
            method: Method::Hash,
            adapter: None,
            software_adapter: false,
            seconds: began.elapsed().as_secs_f64(),
            resumed_at: None,
            resumed_from: Vec::new(),
            on_host: Vec::new(),
            spilled: (0, 0),
            retried: None,
            reason: None,
            profile: None,
        }
    }

    /// What did the work. A software adapter is never called a GPU.
    pub(crate) fn place(&self) -> String {
        match &self.adapter {
            Some(name) if self.software_adapter => format!("{name}, a software adapter and not a real GPU"),
            Some(name) => format!("the GPU {name}"),
            None => "the CPU".into(),
        }
    }

    /// Such as `the hash method on the CPU`.
    pub(crate) fn route(&self) -> String {
        format!("the {} method on {}", self.method, self.place())
    }

    /// Takes in a run that the same answer needed.
    pub(crate) fn include(&mut self, other: &Self) {
        self.seconds += other.seconds;
        self.resumed_from =
            Vec::from_iter(BTreeSet::from_iter(self.resumed_from.iter().chain(&other.resumed_from).cloned()));
        self.on_host =
            Vec::from_iter(BTreeSet::from_iter(self.on_host.iter().chain(&other.on_host).copied()));
        self.profile.iter_mut().zip(&other.profile).for_each(|(profile, other)| profile.add(other));
    }
}

/// Refuses a depth that stops short of the level that `what` needs.
pub(super) fn require_depth(context: &Context, jumps: usize, what: &str) -> Result<()> {
    match context.options.depth.filter(|&depth| depth < jumps) {
        Some(depth) => Err(Error::input(format!(
            "{what} lies {} deep, past the depth of {depth}",
            counted(jumps, "jump")
        ))
        .or(Remedy::RaiseTo(Setting::Depth, jumps.to_string()))
        .or(Remedy::Drop(Setting::Depth))),
        None => Ok(()),
    }
}
