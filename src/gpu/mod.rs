//! A GPU as a queue of uploads, kernels and read-backs, within a memory limit. Nothing here knows about pegs.
//! docs/kernels.md gives the reasoning.

mod adapter;
mod command;
mod downloads;
mod kernel;
mod limits;
mod link;
mod pipelines;
mod pool;
mod queue;
mod record;
mod staging;
mod stopwatch;
mod stream;
mod tuning;
pub(crate) mod twin;
mod usage;

use std::sync::{Mutex, MutexGuard};

use crate::error::Result;
use crate::runtime::lock;

pub(crate) use adapter::{Adapter, adapters, choose, hardware};
pub(crate) use downloads::Downloads;
pub(crate) use kernel::{Access, Constants, Jobs, Kernel, LANES, wgsl};
pub(crate) use limits::Limits;
pub(crate) use link::{close_idle, free_leftovers, free_memory_late, quieten_lost_devices};
pub(crate) use pool::Buffer;
pub(crate) use record::Record;
pub(crate) use stream::{CHECKSUM, Call, Pending, Settings, Stream};
#[cfg(test)]
pub(crate) use tuning::DeviceFault;
pub(crate) use tuning::{Faults, Tuning};
pub(crate) use usage::{KernelUsage, Usage};

/// An open adapter.
pub(crate) struct Gpu {
    pub adapter: &'static Adapter,
    /// The host memory that it may take.
    pub host_bytes: u64,
    stream: Mutex<Stream>,
}

impl Gpu {
    pub fn open(adapter: &'static Adapter, settings: Settings) -> Result<Self> {
        Ok(Self {
            adapter,
            host_bytes: settings.limits.host,
            stream: Stream::open(adapter, settings)?.into(),
        })
    }

    /// The device's queue, for one step of one method.
    pub fn stream(&self) -> MutexGuard<'_, Stream> {
        lock(&self.stream)
    }
}
