//! WebAssembly has no operating system to ask, and no disk, so a job that would spill is refused.

#[derive(Clone, Copy, Debug)]
pub(crate) enum System {}

impl System {
    #[inline(always)]
    pub fn is_here(self) {
        match self {}
    }
}

pub(crate) const SYSTEM: Option<System> = None;

pub(super) fn free_memory() -> Option<u64> {
    None
}

pub(super) fn physical_cores() -> Option<usize> {
    None
}

pub(super) fn thread_seconds() -> Option<f64> {
    None
}

pub(super) fn free_disk(_: &std::path::Path) -> Option<u64> {
    Some(0)
}
