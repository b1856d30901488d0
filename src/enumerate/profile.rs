//! Where a run's time went.

use std::sync::Arc;
use web_time::Instant;

use crate::gpu::Usage;

/// The names of the stages outside any walk. A walk's stage is named by its label on the progress bar.
pub(crate) const PLANNING: &str = "planning";
pub(crate) const DRIVER: &str = "driver";
pub(crate) const TABLES: &str = "tables";
pub(crate) const KERNEL_TESTS: &str = "kernel tests";
pub(crate) const CHECKPOINTS: &str = "checkpoints";
pub(crate) const OTHER: &str = "other";

#[derive(Clone, Debug, Default)]
pub(crate) struct Profile {
    /// The processor time of the run's own threads, planning included. A driver's own threads are left out,
    /// and so is its start-up.
    pub host_seconds: f64,
    pub stages: Stages,
    /// How many times a method's tables were built.
    pub table_builds: u32,
    /// The use of the GPU. On the CPU back end it has no submissions.
    pub device: Usage,
    /// What all the ranks sent one another.
    pub sent_bytes: u64,
}

impl Profile {
    pub fn add(&mut self, other: &Self) {
        self.host_seconds += other.host_seconds;
        other.stages.0.iter().for_each(|&(stage, seconds)| self.stages.add(stage, seconds));
        self.table_builds += other.table_builds;
        self.sent_bytes += other.sent_bytes;
        self.device.add(&other.device);
    }
}

/// Takes the profile of each run as it ends.
pub(crate) type Profiler = Arc<dyn Fn(&Profile) + Send + Sync>;

/// The seconds of each stage by the clock, in the order in which they were first entered.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stages(pub Vec<(&'static str, f64)>);

impl Stages {
    pub fn add(&mut self, stage: &'static str, seconds: f64) {
        match self.0.iter_mut().find(|known| known.0 == stage) {
            Some(known) => known.1 += seconds,
            None => self.0.push((stage, seconds)),
        }
    }
}

/// Charges every moment of a run to one stage.
pub(crate) struct Clock {
    pub stages: Stages,
    current: (&'static str, Instant),
}

impl Clock {
    pub fn new(planning_seconds: f64) -> Self {
        Self { stages: Stages(vec![(PLANNING, planning_seconds)]), current: (PLANNING, Instant::now()) }
    }

    pub fn enter(&mut self, stage: &'static str) {
        let (left, since) = std::mem::replace(&mut self.current, (stage, Instant::now()));
        self.stages.add(left, (self.current.1 - since).as_secs_f64());
    }
}
