//! One wgpu device, and whether it has failed.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::Adapter;
use super::pipelines::Pipelines;
use crate::error::{Error, Remedy, Result, Setting};
use crate::runtime::lock;
use crate::units::duration;

/// How long a failed device is given to end its work.
const LAST_WAIT: Duration = Duration::from_secs(10);

/// Healthy devices that no run is using. A program that runs many enumerations starts up and compiles once.
static IDLE: Mutex<Vec<Arc<Link>>> = Mutex::new(Vec::new());

/// Whether a card's memory is left as it is when a run ends.
static FREES_LATE: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// Whether this thread is in [`Link::catch_loss`].
    static CATCHING_LOSS: Cell<bool> = const { Cell::new(false) };
}

/// Closes the idle devices, so that the next run pays the whole start-up.
pub(crate) fn close_idle() {
    lock(&IDLE).clear();
}

/// Lets the answer be printed before a card's memory is freed, which takes the driver as long as to allocate it. The
/// next session, on either back end, or the process's end does that. A program that goes on to other work would not want it, so only the
/// binary calls this.
pub(crate) fn free_memory_late() {
    FREES_LATE.store(true, Relaxed);
}

/// Frees what runs that have ended left on their cards.
pub(crate) fn free_leftovers() {
    lock(&IDLE).retain(|link| link.free(&std::mem::take(&mut *lock(&link.leftovers))).is_ok());
}

/// Keeps wgpu's panic on a lost device, which is caught and reported as an error, from being printed too.
/// This changes the whole process, so only the binary calls it.
pub(crate) fn quieten_lost_devices() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !CATCHING_LOSS.get() {
            print(info);
        }
    }));
}

/// An open wgpu device and its compiled kernels. It outlives a run, so that the next can use it.
pub(super) struct Link {
    pub adapter: &'static Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first failure. After a loss, submitting and polling may still succeed, so only the callbacks tell.
    failure: Arc<OnceLock<String>>,
    /// Whether it has been seen to have no work left after that.
    is_drained: AtomicBool,
    pub pipelines: Pipelines,
    leftovers: Mutex<Vec<wgpu::Buffer>>,
}

impl Link {
    pub fn take(adapter: &'static Adapter) -> Result<Arc<Self>> {
        let mut idle = lock(&IDLE);
        idle.retain(|link| link.check().is_ok());
        match idle.iter().position(|link| std::ptr::eq(link.adapter, adapter)) {
            Some(at) => Ok(idle.swap_remove(at)),
            None => Self::open(adapter),
        }
    }

    /// Polling also frees the buffers that have been dropped.
    fn free(&self, buffers: &[wgpu::Buffer]) -> Result<()> {
        buffers.iter().for_each(wgpu::Buffer::destroy);
        self.poll()
    }

    /// Leaves a device that has finished its work to the next run, or gives up one that has failed. The buffers are
    /// those of the run.
    pub fn give_back(self: &Arc<Self>, mut buffers: Vec<wgpu::Buffer>) {
        if FREES_LATE.load(Relaxed) && !self.adapter.shares_host_memory() && self.check().is_ok() {
            lock(&self.leftovers).append(&mut buffers);
        }
        if self.free(&buffers).is_ok() {
            return lock(&IDLE).push(self.clone());
        }
        // Its memory is freed only by a poll that finds no work left.
        let wait = wgpu::PollType::Wait { submission_index: None, timeout: Some(LAST_WAIT) };
        let polled = self.catch_loss(|| {
            self.device.destroy();
            self.device.poll(wait)
        });
        self.is_drained.store(matches!(polled, Ok(Ok(wgpu::PollStatus::QueueEmpty))), Relaxed);
    }

    fn open(adapter: &'static Adapter) -> Result<Arc<Self>> {
        // The allocator's whole blocks count against the budget, so where they are host memory they are kept small.
        let memory_hints = match adapter.shares_host_memory() {
            true => wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: 4 << 20..8 << 20 },
            false => wgpu::MemoryHints::MemoryUsage,
        };
        let wanted = wgpu::DeviceDescriptor {
            required_features: adapter.raw.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.raw.limits(),
            memory_hints,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.raw.request_device(&wanted)).map_err(|error| {
            Error::gpu(format!("cannot open {} ({error})", adapter.info.name))
                .or(Remedy::Change(Setting::Device))
                .or(Remedy::set(Setting::Backend, "cpu"))
        })?;
        let failure = Arc::new(OnceLock::new());
        let (lost, failed) = (failure.clone(), failure.clone());
        device.set_device_lost_callback(move |reason, detail| {
            _ = lost.set(format!("the device was lost: {reason:?} {detail}"));
        });
        device.on_uncaptured_error(Arc::new(move |error| _ = failed.set(error.to_string())));
        let (is_drained, pipelines, leftovers) = Default::default();
        Ok(Arc::new(Self { adapter, device, queue, failure, is_drained, pipelines, leftovers }))
    }

    /// The device's first failure, on one line.
    pub fn failure(&self) -> Option<String> {
        self.failure.get().map(|reason| Vec::from_iter(reason.split_whitespace()).join(" "))
    }

    /// Marks the device as failed, and gives the error for its first failure.
    pub fn fail(&self, reason: impl ToString) -> Error {
        self.failure.get_or_init(|| reason.to_string());
        Error::gpu(format!("{} failed ({})", self.adapter.info.name, self.failure().unwrap_or_default()))
            .or(Remedy::Lower(Setting::GpuMemory))
            .or(Remedy::set(Setting::Backend, "cpu"))
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |reason| Err(self.fail(reason)))
    }

    /// Makes a call in which wgpu panics if the driver has lost the device, and turns that panic into an error.
    pub fn catch_loss<T>(&self, call: impl FnOnce() -> T) -> Result<T> {
        CATCHING_LOSS.set(true);
        let outcome = panic::catch_unwind(AssertUnwindSafe(call));
        CATCHING_LOSS.set(false);
        outcome.map_err(|panic| {
            self.fail(panic.downcast_ref::<String>().map_or("the device was lost", String::as_str))
        })
    }

    pub fn poll(&self) -> Result<()> {
        self.catch_loss(|| self.device.poll(wgpu::PollType::Poll))?.map_err(|error| self.fail(error))?;
        self.check()
    }

    /// Waits for one submission.
    pub fn wait(&self, submission: wgpu::SubmissionIndex, patience: Duration) -> Result<()> {
        self.check()?;
        let wait = wgpu::PollType::Wait { submission_index: Some(submission), timeout: Some(patience) };
        self.catch_loss(|| self.device.poll(wait))?.map_err(|error| match error {
            wgpu::PollError::Timeout => self.hung(patience),
            error => self.fail(error),
        })?;
        self.check()
    }

    pub fn hung(&self, patience: Duration) -> Error {
        self.fail(format!("it gave no answer in {}", duration(patience.as_secs_f64())))
    }

    /// A new buffer, or `None` if the driver refuses. A refusal leaves the device healthy.
    pub fn allocate(&self, size: u64, usage: wgpu::BufferUsages) -> Option<wgpu::Buffer> {
        let invalid = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let exhausted = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: usage.contains(wgpu::BufferUsages::MAP_WRITE),
        });
        let errors = [pollster::block_on(exhausted.pop()), pollster::block_on(invalid.pop())];
        errors.iter().all(Option::is_none).then_some(buffer)
    }

    /// The error for an allocation that cannot be done without.
    pub fn refusal(&self, bytes: u64) -> Error {
        // A loss is reported by the next poll, and would explain it.
        _ = self.poll();
        self.fail(format!("it cannot allocate {}", crate::units::size(bytes as f64)))
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        // Dropping a queue waits for it with no time-out, and panics if work is left, so one that may have any is leaked.
        if self.failure.get().is_some() && !self.is_drained.load(Relaxed) {
            #[cfg_attr(target_family = "wasm", allow(clippy::forget_non_drop))]
            std::mem::forget(self.queue.clone());
        }
    }
}
