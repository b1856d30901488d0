//! Where a run's time went.

use std::sync::Arc;

use crate::gpu::Usage;

#[derive(Clone, Debug, Default)]
pub(crate) struct Profile {
    /// The processor time of the run's own threads, planning included. A driver's own threads are left out,
    /// and so is its start-up.
    pub host_seconds: f64,
    /// On the CPU back end it has no submissions.
    pub device: Usage,
    /// What all the ranks sent one another.
    pub sent_bytes: u64,
}

impl Profile {
    pub fn add(&mut self, other: &Self) {
        self.host_seconds += other.host_seconds;
        self.sent_bytes += other.sent_bytes;
        self.device.add(&other.device);
    }
}

/// Takes the profile of each run as it ends.
pub(crate) type Profiler = Arc<dyn Fn(&Profile) + Send + Sync>;
