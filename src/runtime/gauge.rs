//! Follows the resident size, and hands freed memory back to the system before that passes a limit.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::process;
use crate::runtime::parallel;

/// What a gauge measures.
pub(super) trait Memory {
    /// `None` if the size is not known.
    fn resident(&self) -> Option<u64>;
    /// Hands back what has been freed. This is slow when there are many gaps.
    fn release(&self);
}

/// The command's memory, less so many bytes that are not the gauge's concern.
#[derive(Debug)]
pub(super) struct Command(pub u64);

impl Memory for Command {
    fn resident(&self) -> Option<u64> {
        Some(process::resident_data()?.saturating_sub(self.0))
    }

    fn release(&self) {
        // An eighth of the slack stays, so that the buffers of spilled pages are not mapped anew for each.
        let kept = process::budget().unwrap_or(0) / (8 * process::SLACK);
        process::keep_freed_memory(kept / parallel::current_num_threads() as u64);
        process::release_freed_memory();
    }
}

#[derive(Debug)]
pub(super) struct Gauge<M = Command> {
    memory: M,
    limit: u64,
    /// The bytes that have been asked for since the last look.
    unwatched: AtomicU64,
    /// The least resident size since freed memory was last handed back.
    settled: AtomicU64,
}

#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub resident: u64,
    /// Whether the bytes fitted with nothing handed back.
    pub has_room: bool,
}

impl<M: Memory> Gauge<M> {
    pub fn new(memory: M, limit: u64) -> Self {
        Self { memory, limit, unwatched: 0.into(), settled: 0.into() }
    }

    /// The bytes that are asked for between two looks. [`process::SLACK`] leaves room for two such steps.
    fn step(&self) -> u64 {
        (self.limit / (2 * process::SLACK)).max(256 << 10)
    }

    /// Makes way for so many bytes to become resident.
    pub fn look(&self, bytes: u64) -> Option<Reading> {
        self.unwatched.store(0, Relaxed);
        let mut resident = self.memory.resident()?;
        let has_room = resident.saturating_add(bytes) <= self.limit;
        let has_grown = resident > self.settled.fetch_min(resident, Relaxed) + self.step() / 2;
        if !has_room && (has_grown || bytes > self.step()) {
            self.memory.release();
            resident = self.memory.resident()?;
            self.settled.store(resident, Relaxed);
        }
        Some(Reading { resident, has_room })
    }

    /// As [`Self::look`], if a step has been asked for since the last.
    pub fn glance(&self, bytes: u64) -> Option<Reading> {
        let is_due = self.unwatched.fetch_add(bytes, Relaxed) + bytes > self.step();
        is_due.then(|| self.look(bytes.max(self.step())))?
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    const LIMIT: u64 = 1 << 30;

    /// A heap that never reuses what is freed.
    #[derive(Default)]
    struct Wasteful {
        held: u64,
        freed: Cell<u64>,
        releases: Cell<u64>,
    }

    impl Memory for Wasteful {
        fn resident(&self) -> Option<u64> {
            Some(self.held + self.freed.get())
        }

        fn release(&self) {
            self.freed.set(0);
            self.releases.update(|releases| releases + 1);
        }
    }

    /// Asks for each size in turn, and uses and frees one part in `parts` of it. Gives the peak and the releases.
    fn churn(held: u64, sizes: impl Iterator<Item = u64>, parts: u64) -> (u64, u64) {
        let (gauge, mut peak) = (Gauge::new(Wasteful { held, ..Wasteful::default() }, LIMIT), 0);
        for bytes in sizes {
            gauge.glance(bytes);
            gauge.memory.freed.update(|freed| freed + bytes / parts);
            peak = peak.max(gauge.memory.resident().unwrap());
        }
        (peak, gauge.memory.releases.get())
    }

    #[test]
    fn neither_large_requests_nor_slow_growth_pass_the_limit() {
        let mut random = fastrand::Rng::with_seed(3);
        let large = (0..1000).map(|_| random.u64(..LIMIT / 4));
        assert!(churn(LIMIT / 4 * 3, large, 1).0 <= LIMIT + LIMIT / process::SLACK);
        for parts in [1, 10] {
            let (peak, _) = churn(LIMIT, std::iter::repeat_n(32 << 10, 100_000), parts);
            assert!((LIMIT..=LIMIT + LIMIT / process::SLACK).contains(&peak), "{parts}: {peak}");
        }
    }

    #[test]
    fn nothing_is_handed_back_while_there_is_room_or_nothing_to_gain() {
        let pages = || std::iter::repeat_n(32 << 10, 10_000);
        assert_eq!(churn(LIMIT / 2, pages(), 1).1, 0);
        assert_eq!(churn(LIMIT, pages(), u64::MAX).1, 1);
    }
}
