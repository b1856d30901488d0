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

use std::sync::{Arc, Mutex, MutexGuard};

use crate::error::{Error, Result};
use crate::runtime::lock;
use crate::runtime::machine::{SYSTEM, System};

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

/// An open adapter. Its clones share the device.
#[derive(Clone)]
pub(crate) struct Gpu {
    pub adapter: &'static Adapter,
    /// The host memory that it may take.
    pub host_bytes: u64,
    stream: Arc<Mutex<Stream>>,
    system: System,
}

impl Gpu {
    pub fn open(adapter: &'static Adapter, settings: Settings) -> Result<Self> {
        Ok(Self {
            system: SYSTEM.ok_or_else(|| Error::gpu("this platform has no GPU"))?,
            adapter,
            host_bytes: settings.limits.host,
            stream: Arc::new(Stream::open(adapter, settings)?.into()),
        })
    }

    /// The device's queue, for one step of one method.
    #[inline(always)]
    pub fn stream(&self) -> MutexGuard<'_, Stream> {
        self.system.is_here();
        lock(&self.stream)
    }
}
