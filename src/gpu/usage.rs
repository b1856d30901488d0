//! What a run has asked of its device.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub(crate) struct Usage {
    /// The processor time that went on loading the driver and compiling kernels.
    pub start_up_seconds: f64,
    pub uploaded_bytes: u64,
    pub downloaded_bytes: u64,
    pub submissions: u64,
    /// The times that the host blocked on the device.
    pub waits: u64,
    /// The buffers that were made in the device's memory, and those of them that a spare one was too small for.
    pub allocations: u64,
    pub regrown: u64,
    pub kernels: BTreeMap<&'static str, KernelUsage>,
    /// The seconds in transfers, if the device has timestamps.
    pub bus_seconds: Option<f64>,
    /// Whether a kernel has run other than in its test.
    pub has_worked: bool,
    /// The kernels that were wanted and had failed a test, each with the difference.
    pub failed: BTreeMap<&'static str, String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct KernelUsage {
    /// By the device's timestamps, and 0 without those.
    pub seconds: f64,
    pub dispatches: u64,
    /// Those of its jobs' inputs and outputs, each counted once. Look-ups in tables are left out.
    pub bytes: u64,
}

impl Usage {
    pub fn device_seconds(&self) -> Option<f64> {
        self.bus_seconds.map(|_| self.kernels.values().map(|kernel| kernel.seconds).sum())
    }

    pub fn add(&mut self, other: &Self) {
        self.start_up_seconds += other.start_up_seconds;
        self.uploaded_bytes += other.uploaded_bytes;
        self.downloaded_bytes += other.downloaded_bytes;
        self.submissions += other.submissions;
        self.waits += other.waits;
        self.allocations += other.allocations;
        self.regrown += other.regrown;
        for (name, more) in &other.kernels {
            let total = self.kernels.entry(name).or_default();
            total.seconds += more.seconds;
            total.dispatches += more.dispatches;
            total.bytes += more.bytes;
        }
        self.bus_seconds = self.bus_seconds.into_iter().chain(other.bus_seconds).reduce(|a, b| a + b);
        self.has_worked |= other.has_worked;
        self.failed.extend(other.failed.clone());
    }
}
