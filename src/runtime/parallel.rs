//! Work on several threads: what this crate uses of rayon. `serial.rs` takes its place on WebAssembly.

pub(crate) use rayon::{current_num_threads, current_thread_index, join, prelude};

/// Runs `work` once on each thread of the pool.
pub(crate) fn on_each_thread<T: Send>(work: impl Fn() -> T + Sync) -> Vec<T> {
    rayon::broadcast(|_| work())
}

/// Runs `work` in a new pool, or says why that could not be started.
pub(crate) fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> Result<T, String> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map(|pool| pool.install(work)).map_err(|error| error.to_string())
}
