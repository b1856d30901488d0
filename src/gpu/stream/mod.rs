//! Buffers, uploads, kernels and read-backs. They take effect in the order of the calls, but only
//! [`Stream::receive`] waits for a result, so the host works while the device does.

mod memory;
mod testing;
mod transfers;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::command::Command;
use super::link::Link;
use super::pipelines::Variant;
use super::pool::{self, Pool};
use super::queue::Queue;
use super::{Adapter, Buffer, Constants, Jobs, Kernel, Limits, Tuning, Usage, stopwatch};
use crate::error::Result;
use crate::runtime::machine::thread_seconds;
use crate::runtime::parallel;
use crate::runtime::{Budget, Deadline, Lease, Memo, Progress};

pub(crate) use transfers::{CHECKSUM, Pending};

/// The jobs of one submission. It has at most 65,535 workgroups, so it seldom needs more.
const SCRIPT_BYTES: u64 = 2 << 20;
/// `Status` in shaders/helpers/jobs.wgsl.
const STATUS_BYTES: u64 = 8;

/// A kernel with all but its jobs.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub kernel: &'static Kernel,
    /// The values of its `override` constants.
    pub constants: &'a [(&'static str, u32)],
    /// The fields of its `Args`, in order.
    pub args: &'a [u32],
    pub buffers: &'a [&'a Buffer],
}

/// How a device is to be used.
pub(crate) struct Settings {
    pub limits: Limits,
    pub tuning: Tuning,
    /// Whether every kernel and transfer is timed, if the adapter has timestamps.
    pub timed: bool,
    pub deadline: Deadline,
    /// Is told of a kernel that fails its test.
    pub progress: Option<Arc<dyn Progress>>,
}

/// One run's ordered queue of work on a device, and the memory that it may use there.
pub(crate) struct Stream {
    /// What a method has set up on the device. A trial leaves it here for the run.
    pub set_up: Memo,
    pub tuning: Tuning,
    queue: Queue,
    pool: Pool,
    limits: Limits,
    progress: Option<Arc<dyn Progress>>,
    resident: Budget,
    /// The part of `resident` that the driver has turned out not to have.
    given_up: Option<(u64, Lease)>,
    /// The most bytes of a spare buffer that may serve for any smaller one to work in.
    stand_in: u64,
    /// Small and large read-back buffers to use again; pinning host memory is slow.
    spare: [Vec<wgpu::Buffer>; 2],
    /// The kernels that have passed a test on this device.
    passed: Vec<&'static str>,
    is_testing: bool,
    takes_checksums: bool,
}

impl Stream {
    pub(super) fn open(adapter: &'static Adapter, settings: Settings) -> Result<Self> {
        let Settings { limits, tuning, timed, deadline, progress } = settings;
        let mut limits = tuning.piece.map_or(limits, |piece| limits.in_pieces(piece));
        limits.resident = tuning.resident.unwrap_or(limits.resident);
        let link = Link::take(adapter)?;
        let mut pool = Pool::new(link.clone());
        let mut fixed = |bytes: u64, usage: wgpu::BufferUsages| {
            let raw = pool.allocate(bytes, usage).ok_or_else(|| link.refusal(bytes))?;
            Result::<_>::Ok(pool.wrap(raw, None))
        };
        let status = match timed {
            true => fixed(stopwatch::STATUS_BYTES, pool::USAGE | wgpu::BufferUsages::QUERY_RESOLVE)?,
            false => fixed(STATUS_BYTES, pool::USAGE)?,
        };
        let buffers = [status, fixed(SCRIPT_BYTES.min(limits.transfer / 4), pool::USAGE)?];
        pool.faults = tuning.faults;
        Ok(Self {
            set_up: Memo::default(),
            tuning,
            queue: Queue::new(link, buffers, limits.transfer, timed, tuning.faults.device_fault, deadline),
            pool,
            limits,
            progress,
            resident: Budget::new(limits.resident, Deadline::default()),
            given_up: None,
            stand_in: 0,
            spare: Default::default(),
            passed: Vec::new(),
            is_testing: false,
            takes_checksums: true,
        })
    }

    pub fn usage(&self) -> Usage {
        Usage { allocations: self.pool.made, ..self.queue.usage.clone() }
    }

    /// Starts the work that is queued.
    pub fn flush(&mut self) -> Result<()> {
        self.queue.submit().map(drop)
    }

    /// Waits for all work.
    pub fn settle(&mut self) -> Result<()> {
        let last = self.queue.submit()?;
        self.queue.wait(last)
    }

    /// Zeroes the first words of a buffer.
    pub fn clear(&mut self, buffer: &Buffer, words: usize) -> Result<()> {
        self.queue.push(Command::Clear { buffer: buffer.raw().clone(), start: 0, bytes: 4 * words as u64 })
    }

    /// The kernel as this adapter is to have it, with any fault that a test has asked for.
    fn variant(&self, kernel: &'static Kernel, constants: &[(&'static str, u32)]) -> Variant {
        let faults = self.tuning.faults;
        let is_hidden =
            faults.hidden_until.is_some_and(|first| self.is_testing || self.queue.usage.submissions < first);
        let fault = faults.in_kernel.filter(|fault| fault.0 == kernel.name && !is_hidden);
        let is_wide = self.tuning.wide || !self.queue.link.adapter.is_software();
        let settings = [fault.map(|(_, switch)| (switch, 1)), is_wide.then_some(("LANES", kernel.lanes))];
        Variant {
            kernel,
            constants: constants.iter().copied().chain(settings.into_iter().flatten()).collect(),
            edit: faults
                .edit
                .filter(|edit| edit.0 == kernel.name && !is_hidden)
                .map(|(_, old, new)| (old, new)),
        }
    }

    /// Has the kernels, and the checksum's, compiled on other threads while this one does `work`.
    pub fn compile_beside<T>(
        &mut self,
        kernels: &[(&'static Kernel, Constants)],
        work: impl FnOnce() -> T,
    ) -> T {
        let variants = kernels.iter().map(|(kernel, constants)| self.variant(kernel, constants));
        let variants = Vec::from_iter(variants.chain([self.variant(&CHECKSUM, &[])]));
        let (link, next) = (&self.queue.link, AtomicUsize::new(0));
        let compile = || {
            while let Some(variant) = variants.get(next.fetch_add(1, Relaxed)) {
                // A failure shows in the kernel's test.
                _ = link.pipelines.get(&link.device, variant);
            }
            thread_seconds()
        };
        let (outcome, seconds) = std::thread::scope(|scope| {
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, compile).ok();
            let threads =
                Vec::from_iter((0..variants.len().min(parallel::current_num_threads())).filter_map(spawn));
            (work(), threads.into_iter().filter_map(|thread| thread.join().ok()).sum::<f64>())
        });
        self.queue.usage.start_up_seconds += seconds;
        outcome
    }

    /// Runs a kernel over its jobs.
    pub fn run<const N: usize>(&mut self, call: &Call, jobs: &Jobs<N>) -> Result<()> {
        if jobs.len() == 0 {
            return Ok(());
        }
        let (Call { kernel, constants, args, buffers }, link) = (*call, &self.queue.link);
        debug_assert!(self.is_testing || self.passed.contains(&kernel.name), "{} is untested", kernel.name);
        let pipeline = link.pipelines.get(&link.device, &self.variant(kernel, constants));
        let pipeline = pipeline.map_err(|error| link.fail(format!("it cannot compile a kernel: {error}")))?;
        self.queue.usage.has_worked |= !self.is_testing;
        self.queue.usage.kernels.entry(kernel.name).or_default().bytes += 4 * jobs.moved as u64;
        self.queue.dispatch(
            (kernel.name, pipeline),
            args,
            buffers,
            (&jobs.records, jobs.splits(kernel.elements_per_workgroup)),
        )
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.set_up.clear();
        _ = self.settle();
        self.queue.unbind();
        self.queue.link.give_back(self.pool.shed(0));
    }
}
