//! What takes a call to the operating system. `no_system.rs` stands in for it on WebAssembly.

use std::path::Path;

/// Stands for an operating system, with its threads, files and GPUs. On WebAssembly the type has no value, so the compiler
/// leaves out the code of whatever holds one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct System;

impl System {
    /// Tells the compiler that what follows needs one, where only a reference is at hand.
    pub fn is_here(self) {}
}

pub(crate) const SYSTEM: Option<System> = Some(System);

pub(super) fn free_memory() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // For macOS, `available_memory` counts the pages that other programs have in active use.
    let unused = if cfg!(target_os = "macos") {
        system.total_memory().saturating_sub(system.used_memory())
    } else {
        u64::MAX
    };
    Some(system.available_memory().min(unused)).filter(|&bytes| bytes > 0)
}

pub(super) fn physical_cores() -> Option<usize> {
    sysinfo::System::physical_core_count()
}

pub(super) fn thread_seconds() -> Option<f64> {
    Some(cpu_time::ThreadTime::try_now().ok()?.as_duration().as_secs_f64())
}

pub(super) fn free_disk(folder: &Path) -> Option<u64> {
    std::path::absolute(folder).ok()?.ancestors().find_map(|folder| fs4::available_space(folder).ok())
}
