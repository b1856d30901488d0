//! What one call may spend: threads, memory and time. It also carries the user's options, and reports progress.

use std::time::Duration;

use super::budget::Budget;
use super::deadline::Deadline;
use super::options::Options;
use super::process::{self, LEVEL_BYTES, SLACK, THREAD_BYTES};
use super::progress::Status;
use super::{Backend, heap, machine, parallel};
use crate::error::{Error, Remedy, Result, Setting};

/// A budget below this has no room for what the allocators keep in hand to save time.
const SMALL_BYTES: u64 = 512 << 20;
/// Set aside for the moves in progress on each of a search's threads, beside what an enumeration's thread has.
const SEARCH_THREAD_BYTES: u64 = 2 << 20;

/// Every public question makes one, and hands it down. A part of the work gets a copy with less time or memory.
#[derive(Clone, Debug)]
pub(crate) struct Context {
    /// As the user gave them. The fields below have the defaults filled in.
    pub options: Options,
    pub deadline: Deadline,
    pub threads: usize,
    pub memory: u64,
    /// The part of `memory` that a GPU's driver and buffers take.
    pub for_gpu: u64,
    /// The threads that more memory would bring, unless their number was given.
    cores: Option<usize>,
}

impl Context {
    /// Starts the clock, and refuses a budget too small to work in.
    pub fn new(options: &Options) -> Result<Self> {
        let this = Self::unchecked(options)?;
        this.admit(LEVEL_BYTES, "to work in").map(|()| this)
    }

    /// As [`Self::new`] without the check, for a caller that will say more exactly how much memory it needs.
    pub fn unchecked(options: &Options) -> Result<Self> {
        if options.threads == Some(0) {
            return Err(Error::input("a run needs at least one thread"));
        }
        let (free, cores) = machine::own_part();
        // On a 32-bit machine no slice can be larger.
        let memory = options.memory.unwrap_or(free / 5 * 4).min(isize::MAX as u64);
        let this = Self {
            options: options.clone(),
            deadline: Deadline::new(options.time_limit, options.cancel.clone()),
            threads: options.threads.unwrap_or(1).min(machine::most_threads()),
            memory,
            for_gpu: 0,
            cores: options.threads.is_none().then_some(cores),
        };
        Ok(this.with_memory(memory.min(machine::address_room().unwrap_or(memory))))
    }

    /// A copy with so much memory, and as many threads as that affords unless their number was given.
    pub fn with_memory(&self, memory: u64) -> Self {
        let affordable = memory.saturating_sub(process::program_bytes() + LEVEL_BYTES) / (4 * THREAD_BYTES);
        let threads = self.cores.map_or(self.threads, |cores| (cores as u64).min(affordable).max(1) as usize);
        Self { memory, threads, ..self.clone() }
    }

    pub fn on_one_thread(&self) -> Self {
        Self { threads: 1, cores: None, ..self.clone() }
    }

    /// A copy with other options for the route. The threads, the memory and the clock stay.
    pub fn changed(&self, change: impl FnOnce(&mut Options)) -> Self {
        let mut this = self.clone();
        change(&mut this.options);
        this
    }

    /// A copy with the default route and no progress reports: for work on the side, which the user's options were not
    /// meant for.
    pub fn aside(&self) -> Self {
        let Options { memory, time_limit, .. } = self.options;
        self.changed(|options| {
            *options = Options { memory, time_limit, backend: Backend::Cpu, ..Options::default() }
        })
    }

    /// A copy that ends `time` from now at the latest.
    pub fn within(&self, time: Duration) -> Self {
        Self { deadline: self.deadline.within(time), ..self.clone() }
    }

    /// As [`Self::within`], unless the user has given a time limit.
    pub fn within_by_default(&self, time: Duration) -> Self {
        if self.options.time_limit.is_some() { self.clone() } else { self.within(time) }
    }

    /// A copy with one part in `parts` of the time that is left.
    pub fn share(&self, parts: usize) -> Self {
        Self { deadline: self.deadline.share(parts), ..self.clone() }
    }

    pub fn note(&self, message: &str) {
        self.options.progress.iter().for_each(|progress| progress.note(message));
    }

    pub fn report(&self, status: &Status) {
        self.options.progress.iter().for_each(|progress| progress.status(status));
    }

    /// Suits the allocators to the memory, starts the threads, and runs `work` on them.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        self.suit_allocators();
        parallel::on_threads(self.threads, work).map_err(|error| {
            Error::resources(format!("cannot start {} threads ({error})", self.threads))
                .or(Remedy::Lower(Setting::Threads))
        })?
    }

    /// As [`Self::install`], for a search that charges its memory to a budget. That memory is handed back afterwards.
    pub fn search<T: Send>(&self, work: impl FnOnce(&Budget) -> Result<T> + Send) -> Result<T> {
        self.admit(LEVEL_BYTES, "to work in")?;
        let budget = self.budget(self.threads as u64 * SEARCH_THREAD_BYTES);
        let outcome = self.install(|| work(&budget));
        process::release_freed_memory();
        outcome
    }

    fn suit_allocators(&self) {
        process::keep_freed_memory(if self.memory >= SMALL_BYTES { u64::MAX } else { 0 });
        heap::use_huge_pages(self.memory >= SMALL_BYTES);
    }

    /// The memory that a run takes beside its levels.
    pub fn overhead(&self) -> u64 {
        process::program_bytes() + self.beside_levels()
    }

    fn beside_levels(&self) -> u64 {
        self.threads as u64 * THREAD_BYTES + self.for_gpu
    }

    /// The memory that is available to levels.
    pub fn level_bytes(&self) -> u64 {
        self.memory.saturating_sub(self.overhead() + self.memory / SLACK)
    }

    /// A budget of [`Self::level_bytes`], less so many bytes.
    pub fn budget(&self, less: u64) -> Budget {
        // Scratch is leased by estimates, so a margin is kept where there is room for one.
        let margin = (self.level_bytes().saturating_sub(LEVEL_BYTES) / 10).min(16 << 20);
        Budget::watched(self.level_bytes().saturating_sub(less + margin), self.for_gpu, self.deadline.clone())
    }

    /// The bytes that work on this thread alone may still take, if it keeps no account.
    pub fn free_bytes(&self) -> u64 {
        self.suit_allocators();
        self.on_one_thread().budget(0).free()
    }

    /// As [`Self::require`], before any work.
    pub fn admit(&self, bytes: u64, purpose: &str) -> Result<()> {
        self.require(bytes, purpose).map_err(|error| Error::cannot_fit(error.message()))
    }

    /// Fails, with the minimum, unless `bytes` fit beside the overhead. `purpose` completes "too little ...".
    pub fn require(&self, bytes: u64, purpose: &str) -> Result<()> {
        let least = |context: &Self| process::least_budget(context.beside_levels().saturating_add(bytes));
        if least(self) <= self.memory {
            return Ok(());
        }
        // More memory may bring more threads, which need more.
        let least = (0..8).fold(least(self), |memory, _| {
            least(&self.with_memory(memory.saturating_add(2 << 20))).max(memory)
        });
        Err(Error::Resources(process::too_little(self.memory, least, purpose)))
    }
}
