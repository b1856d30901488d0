//! Lets numbered tasks wait until all those with lower numbers have passed a point.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::store::lock;

pub(super) struct Turnstile {
    /// Which tasks have passed, and the first that has not.
    passed: Mutex<(Vec<bool>, usize)>,
    moved: Condvar,
}

/// A task that has yet to pass. Dropped, it counts as passed, so that a task that fails holds up no other.
pub(super) struct Ticket<'a>(&'a Turnstile, usize);

impl Turnstile {
    pub fn new(tasks: usize) -> Self {
        Self { passed: Mutex::new((vec![false; tasks], 0)), moved: Condvar::new() }
    }

    /// The tasks with lower numbers must have been begun.
    pub fn ticket(&self, task: usize) -> Ticket<'_> {
        Ticket(self, task)
    }
}

impl Ticket<'_> {
    /// Passes, and waits for the earlier tasks.
    pub fn wait(self) {
        let Self(turnstile, task) = self;
        drop(self);
        let waited = turnstile.moved.wait_while(lock(&turnstile.passed), |passed| passed.1 < task);
        drop(waited.unwrap_or_else(PoisonError::into_inner));
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        let (passed, first) = &mut *lock(&self.0.passed);
        passed[self.1] = true;
        *first += passed[*first..].iter().take_while(|&&passed| passed).count();
        self.0.moved.notify_all();
    }
}
