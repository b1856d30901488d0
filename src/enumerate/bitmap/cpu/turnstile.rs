//! Lets numbered tasks wait until all those with lower numbers have passed a point.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Condvar, Mutex, PoisonError};

use crate::runtime::lock;

/// Most waits are shorter than it takes to sleep and be woken, so a task first looks this many times.
const SPINS: usize = 4000;

/// An ordered barrier: a task waits only for the tasks before it, not for all.
pub(super) struct Turnstile {
    /// Which tasks have passed, and how many are asleep.
    state: Mutex<(Vec<bool>, usize)>,
    /// The first task that has not passed. It changes only under the lock.
    first: AtomicUsize,
    moved: Condvar,
}

/// A task that has yet to pass. Dropped, it counts as passed, so that a task that fails holds up no other.
pub(super) struct Ticket<'a>(&'a Turnstile, usize);

impl Turnstile {
    pub fn new(tasks: usize) -> Self {
        Self { state: Mutex::new((vec![false; tasks], 0)), first: 0.into(), moved: Condvar::new() }
    }

    /// A task's ticket. All tasks with lower numbers must have been started, or waiting would never end.
    pub fn ticket(&self, task: usize) -> Ticket<'_> {
        Ticket(self, task)
    }
}

impl Ticket<'_> {
    /// Passes, and waits for the earlier tasks.
    pub fn wait(self) {
        let Self(Turnstile { state, first, moved }, task) = self;
        drop(self);
        let must_wait = || first.load(Acquire) < task;
        (0..SPINS).take_while(|_| must_wait()).for_each(|_| std::hint::spin_loop());
        if must_wait() {
            let mut state = lock(state);
            state.1 += 1;
            moved.wait_while(state, |_| must_wait()).unwrap_or_else(PoisonError::into_inner).1 -= 1;
        }
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        let Self(Turnstile { state, first, moved }, task) = *self;
        let (passed, sleepers) = &mut *lock(state);
        passed[task] = true;
        first.fetch_add(passed[first.load(Relaxed)..].iter().take_while(|&&passed| passed).count(), Release);
        if *sleepers > 0 {
            moved.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_task_goes_on_before_the_earlier_ones_have_passed_or_given_up() {
        let (turnstile, arrived) = (&Turnstile::new(6), &Mutex::new(Vec::new()));
        std::thread::scope(|scope| {
            for task in (0..6).rev() {
                scope.spawn(move || {
                    let ticket = turnstile.ticket(task);
                    lock(arrived).push(task);
                    if task != 2 {
                        ticket.wait();
                        assert!((0..task).all(|earlier| lock(arrived).contains(&earlier)));
                    }
                });
                while !lock(arrived).contains(&task) {
                    std::thread::yield_now();
                }
            }
        });
    }
}
