//! What a call runs under: the user's [`Options`], and the one `Context` of threads, memory, clock and progress.

mod budget;
mod context;
mod deadline;
mod gauge;
mod heap;
pub(crate) mod machine;
mod memo;
mod options;
#[cfg_attr(target_family = "wasm", path = "serial.rs")]
pub(crate) mod parallel;
pub(crate) mod process;
mod progress;

pub(crate) use budget::{Budget, Lease};
pub(crate) use context::Context;
pub use deadline::Cancel;
pub(crate) use deadline::{Deadline, NEVER};
pub(crate) use heap::Words;
pub(crate) use memo::Memo;
pub use options::{Backend, Canonicalize, Method, Options};
pub use progress::{Progress, Status};

/// Locks a mutex. A poisoned one means that a panic is already on its way up.
pub(crate) fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
