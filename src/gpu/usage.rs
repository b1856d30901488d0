//! What a run has asked of its device.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub(crate) struct Usage {
    /// The processor time that the run's own threads spent loading the driver and compiling kernels.
    pub start_up_seconds: f64,
    pub uploaded_bytes: u64,
    pub downloaded_bytes: u64,
    pub submissions: u64,
    /// The times that the host blocked on the device.
    pub waits: u64,
    /// The seconds in each kernel and in transfers, by the device's timestamps. Without those there are none.
    pub kernels: BTreeMap<&'static str, f64>,
    pub bus_seconds: Option<f64>,
}

impl Usage {
    pub fn device_seconds(&self) -> Option<f64> {
        self.bus_seconds.map(|_| self.kernels.values().sum())
    }

    pub fn add(&mut self, other: &Self) {
        self.start_up_seconds += other.start_up_seconds;
        self.uploaded_bytes += other.uploaded_bytes;
        self.downloaded_bytes += other.downloaded_bytes;
        self.submissions += other.submissions;
        self.waits += other.waits;
        other.kernels.iter().for_each(|(name, seconds)| *self.kernels.entry(name).or_default() += seconds);
        self.bus_seconds = self.bus_seconds.into_iter().chain(other.bus_seconds).reduce(|a, b| a + b);
    }
}
