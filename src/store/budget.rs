//! The account of host memory that every page and every large scratch buffer is charged to.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::Result;
use crate::control::Deadline;

/// A limit and what is charged against it. Clones share the account.
///
/// It has the run's deadline too. Every loop over a level reads or writes pages, so that is where most of them stop.
#[derive(Clone, Debug)]
pub(crate) struct Budget(Arc<Account>);

#[derive(Debug, Default)]
struct Account {
    limit: u64,
    deadline: Deadline,
    used: AtomicU64,
    spilled_bytes: AtomicU64,
    spilled_items: AtomicU64,
}

impl Budget {
    pub fn new(limit: u64, deadline: Deadline) -> Self {
        Self(Arc::new(Account { limit, deadline, ..Account::default() }))
    }

    pub fn limit(&self) -> u64 {
        self.0.limit
    }

    pub fn used(&self) -> u64 {
        self.0.used.load(Relaxed)
    }

    pub fn free(&self) -> u64 {
        self.limit().saturating_sub(self.used())
    }

    /// Charges memory that the caller has already made room for.
    pub fn lease(&self, bytes: u64) -> Lease {
        self.charge(bytes);
        Lease { budget: self.clone(), bytes }
    }

    /// Charges memory only if it fits.
    pub fn try_lease(&self, bytes: u64) -> Option<Lease> {
        self.try_charge(bytes).then(|| Lease { budget: self.clone(), bytes })
    }

    /// The compressed bytes and the entries written to disk so far.
    pub fn spilled(&self) -> (u64, u64) {
        (self.0.spilled_bytes.load(Relaxed), self.0.spilled_items.load(Relaxed))
    }

    pub(super) fn check_deadline(&self) -> Result<()> {
        self.0.deadline.check()
    }

    pub(super) fn charge(&self, bytes: u64) {
        self.0.used.fetch_add(bytes, Relaxed);
    }

    pub(super) fn try_charge(&self, bytes: u64) -> bool {
        let within = |used: u64| Some(used + bytes).filter(|&sum| sum <= self.0.limit);
        self.0.used.fetch_update(Relaxed, Relaxed, within).is_ok()
    }

    pub(super) fn refund(&self, bytes: u64) {
        self.0.used.fetch_sub(bytes, Relaxed);
    }

    pub(super) fn record_spill(&self, bytes: u64, items: u64) {
        self.0.spilled_bytes.fetch_add(bytes, Relaxed);
        self.0.spilled_items.fetch_add(items, Relaxed);
    }
}

/// A charge that is refunded when dropped.
#[derive(Debug)]
#[must_use]
pub(crate) struct Lease {
    budget: Budget,
    bytes: u64,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.budget.refund(self.bytes);
    }
}
