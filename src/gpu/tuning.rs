//! What the tests change to reach the paths that a healthy, roomy adapter never takes.

use std::sync::LazyLock;

use super::Record;
use crate::runtime::Context;

/// The default changes nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tuning {
    /// Replace the fields of [`super::Limits`].
    pub piece: Option<u64>,
    pub resident: Option<u64>,
    /// Start every table at its least size, however much is expected in it.
    pub cramped: bool,
    /// Give a software adapter the workgroups of a card.
    pub wide: bool,
    pub faults: Faults,
    /// Whether the faults come back when the device is opened again.
    pub lasting: bool,
    /// Replaces the process's record, so that one test's faults are not held against the adapter in another.
    pub private_record: Option<&'static Record>,
}

impl Tuning {
    pub fn of(context: &Context) -> Self {
        context.options.extra_or_default()
    }

    pub fn record(&self) -> &'static Record {
        static RECORD: LazyLock<Record> = LazyLock::new(Record::default);
        self.private_record.unwrap_or(&RECORD)
    }

    /// The tuning for a device that is opened again after a failure.
    pub fn again(self) -> Self {
        Self { faults: if self.lasting { self.faults } else { Faults::default() }, ..self }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Faults {
    /// A kernel, and one of the switches in shaders/helpers/faults.wgsl.
    pub in_kernel: Option<(&'static str, &'static str)>,
    /// Keep that switch, and any edit, out of the kernel's test, and before this submission.
    pub hidden_until: Option<u64>,
    /// A kernel, a piece of its text, and what replaces that.
    pub edit: Option<(&'static str, &'static str, &'static str)>,
    /// What befalls the device, and before which submission.
    pub device_fault: Option<(DeviceFault, u64)>,
    /// Make the driver refuse every device buffer of more bytes than this.
    pub refuse_above: Option<u64>,
    /// Make the driver refuse any buffer that would take the total past this many bytes.
    pub capacity: Option<u64>,
}

/// A failure of the whole device, for a test to inject.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(test), expect(dead_code, reason = "only the tests inject faults"))]
pub(crate) enum DeviceFault {
    /// The device is destroyed, which wgpu reports through its callbacks.
    Destroyed,
    /// The next poll panics, as wgpu's does when a driver reports a loss.
    PollPanics,
    /// No work ends within the time-out.
    Hangs,
}
