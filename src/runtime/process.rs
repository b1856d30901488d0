//! The memory of the whole process. Only the command takes charge of it: in another program, most is not the library's.

use std::sync::OnceLock;

use super::machine;
use crate::error::{Error, Message, Remedy, Result, Setting};
use crate::units::{size, size_option};

/// What a budget allows for the library's code and small tables, in another program.
const LIBRARY_BYTES: u64 = 8 << 20;
/// What a budget allows for the command's code and tables: usually, and on top of a larger start, as with MPI.
const COMMAND_BYTES: u64 = 17 << 20;
const GROWTH_BYTES: u64 = 10 << 20;
/// The least room for levels in which a run makes headway.
pub(crate) const LEVEL_BYTES: u64 = 9 << 20;
/// Set aside for each thread's stack, small buffers and compressor.
pub(crate) const THREAD_BYTES: u64 = 2 << 20;
/// One part in so many of a budget is for what the allocators take between two looks at the resident size.
pub(crate) const SLACK: u64 = 32;

static PROGRAM_BYTES: OnceLock<u64> = OnceLock::new();
static LIMIT: OnceLock<u64> = OnceLock::new();

/// Takes charge of the allocator and the resident size. Call it once any MPI library has started.
pub(crate) fn take_charge() {
    PROGRAM_BYTES.get_or_init(|| COMMAND_BYTES.max(machine::resident_memory().unwrap_or(0) + GROWTH_BYTES));
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if machine::address_limit().is_some() {
        // SAFETY: mallopt only sets the allocator's thresholds. Each further arena would reserve 64 MiB of addresses.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
    keep_freed_memory(u64::MAX);
}

/// Sets the budget of the command, which is otherwise the memory that is free.
pub(crate) fn limit(bytes: u64) {
    LIMIT.get_or_init(|| bytes.min(machine::address_room().unwrap_or(bytes)));
}

/// The budget that [`limit`] set, if this is the command.
pub(crate) fn budget() -> Option<u64> {
    PROGRAM_BYTES.get().map(|_| *LIMIT.get_or_init(machine::available_memory))
}

/// The part of any budget that the program itself takes.
pub(crate) fn program_bytes() -> u64 {
    PROGRAM_BYTES.get().copied().unwrap_or(LIBRARY_BYTES)
}

/// What the command has resident beside itself.
pub(crate) fn resident_data() -> Option<u64> {
    let program = PROGRAM_BYTES.get()?;
    Some(machine::resident_memory()?.saturating_sub(*program))
}

/// The least budget that holds so many bytes beside the program and the slack.
pub(crate) fn least_budget(bytes: u64) -> u64 {
    program_bytes().saturating_add(bytes).div_ceil(SLACK - 1).saturating_mul(SLACK)
}

/// The error for a budget below `least`. `purpose` completes "too little ...".
pub(crate) fn too_little(budget: u64, least: u64, purpose: &str) -> Message {
    // The program's own size differs a little from run to run.
    let (budget, option) = (size(budget as f64), size_option(least.saturating_add(512 << 10)));
    let cause = format!("{budget} of memory is too little {purpose}");
    match machine::address_room().filter(|&room| room < least) {
        Some(_) => {
            Message::from(format!("{cause}, which needs {option}")).or("raise `ulimit -v` and `ulimit -d`")
        }
        None => Message::from(cause).or(Remedy::RaiseTo(Setting::Memory, option)),
    }
}

/// Refuses to hold so many bytes, if the command's budget would then have no room for a run.
pub(crate) fn require(bytes: u64, purpose: &str) -> Result<()> {
    // Every budget has room for so little, and one that has no room for a run is refused by the run.
    let least = least_budget(bytes + LEVEL_BYTES + THREAD_BYTES);
    match Some(bytes).filter(|&bytes| bytes > 1 << 20).and_then(|_| budget()).filter(|&budget| budget < least)
    {
        Some(budget) => Err(Error::cannot_fit(too_little(budget, least, purpose))),
        None => Ok(()),
    }
}

/// Lets glibc keep about so many freed bytes for each thread, which would otherwise be mapped, faulted in and
/// unmapped anew. What a thread has freed last cannot be handed back in any other way.
pub(crate) fn keep_freed_memory(_bytes: u64) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if PROGRAM_BYTES.get().is_some() {
        let bytes = if machine::address_limit().is_some() { 0 } else { _bytes };
        let kept = bytes.clamp(512 << 10, i32::MAX as u64) as i32;
        let (mapped, ahead) = ((kept / 2).clamp(1 << 20, 32 << 20), (kept / 4).min(64 << 20));
        // SAFETY: mallopt only sets the allocator's thresholds.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, mapped);
            libc::mallopt(libc::M_TRIM_THRESHOLD, kept);
            libc::mallopt(libc::M_TOP_PAD, ahead);
        }
    }
}

/// Returns freed pages to the system, so that the resident size follows the budget.
pub(crate) fn release_freed_memory() {
    super::heap::release();
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: malloc_trim touches only memory that is not allocated.
    unsafe {
        libc::malloc_trim(0);
    }
}
