//! The account of host memory that every page and every large scratch buffer is charged to.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Deadline;
use super::gauge::{Command, Gauge, Reading};
use crate::error::{Error, Remedy, Result, Setting};

/// A limit and what is charged against it. Clones share the account.
///
/// In the command, a run's budget also follows the resident size, and charges itself whatever else is in memory: gaps
/// between pages, and what an earlier step still holds. So pages are spilled before the process passes its limit.
///
/// It has the run's deadline too. Every loop over a level reads or writes pages, so that is where most of them stop.
#[derive(Clone, Debug)]
pub(crate) struct Budget(Arc<Account>);

#[derive(Debug, Default)]
struct Account {
    limit: u64,
    deadline: Deadline,
    used: AtomicU64,
    /// The part of the charges that is for the lists of pages, and so can never be spilled.
    listed: AtomicU64,
    gauge: Option<Gauge>,
    /// What is resident but not charged.
    uncharged: AtomicU64,
    spilled_bytes: AtomicU64,
    spilled_items: AtomicU64,
}

impl Budget {
    pub fn new(limit: u64, deadline: Deadline) -> Self {
        Self(Arc::new(Account { limit, deadline, ..Account::default() }))
    }

    /// A budget that follows the resident size, beside which `others` bytes may be resident.
    pub(super) fn watched(limit: u64, others: u64, deadline: Deadline) -> Self {
        let gauge = Some(Gauge::new(Command(others), limit));
        let this = Self(Arc::new(Account { limit, deadline, gauge, ..Account::default() }));
        this.make_way(limit / 2);
        this
    }

    /// Looks at the resident size, and hands freed memory back to the system if `bytes` more would pass the limit. The
    /// budget counts that as free, but the heap of pages and the allocator cannot use each other's.
    pub fn make_way(&self, bytes: u64) {
        if let Some(reading) = self.0.gauge.as_ref().and_then(|gauge| gauge.look(bytes)) {
            self.0.uncharged.store(self.uncharged(reading), Relaxed);
        }
    }

    /// As [`Self::make_way`], for bytes that are asked for while a lease is out. Call it before using much of a lease
    /// at once: until then that part is not resident, and freed memory may have taken its place. Says
    /// whether the bytes would have passed the limit.
    pub fn watch(&self, bytes: u64) -> bool {
        self.0.gauge.as_ref().and_then(|gauge| gauge.glance(bytes)).is_some_and(|reading| {
            // The part of a lease that is not resident makes the uncharged memory seem less than it is.
            self.0.uncharged.fetch_max(self.uncharged(reading), Relaxed);
            !reading.has_room
        })
    }

    /// What is resident but not charged, as far as that matters.
    fn uncharged(&self, Reading { resident, has_room }: Reading) -> u64 {
        let excess = resident.saturating_sub(self.0.used.load(Relaxed));
        if has_room { excess.min(self.0.uncharged.load(Relaxed)) } else { excess }
    }

    /// What work should be sized by.
    pub fn limit(&self) -> u64 {
        self.0.limit
            - (self.0.uncharged.load(Relaxed) + self.0.listed.load(Relaxed)).min(self.0.limit / 3 * 2)
    }

    pub fn used(&self) -> u64 {
        self.0.used.load(Relaxed) + self.0.uncharged.load(Relaxed)
    }

    pub fn free(&self) -> u64 {
        self.0.limit.saturating_sub(self.used())
    }

    /// How much must be freed for so many bytes to fit.
    pub fn lacking(&self, bytes: u64) -> u64 {
        self.used().saturating_add(bytes).saturating_sub(self.0.limit)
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

    /// As [`Self::try_lease`], for a search. A search cannot spill, so memory that does not fit is an error.
    pub fn reserve(&self, bytes: u64) -> Result<Lease> {
        let full = || Error::resources("the search ran out of memory").or(Remedy::Raise(Setting::Memory));
        self.try_lease(bytes).ok_or_else(full)
    }

    /// The compressed bytes and the entries written to disk so far.
    pub fn spilled(&self) -> (u64, u64) {
        (self.0.spilled_bytes.load(Relaxed), self.0.spilled_items.load(Relaxed))
    }

    pub fn deadline(&self) -> &Deadline {
        &self.0.deadline
    }

    pub fn charge(&self, bytes: u64) {
        self.0.used.fetch_add(bytes, Relaxed);
    }

    /// Charges a line of a list of pages. It fails if those leave too little for the work.
    pub fn charge_listed(&self, bytes: u64) -> Result<()> {
        self.charge(bytes);
        match self.0.listed.fetch_add(bytes, Relaxed) + bytes > self.0.limit / 3 * 2 {
            true => Err(Error::resources(
                "the levels have far more pages than were forecast, and their lists would pass the budget",
            )
            .or(Remedy::give(Setting::Memory, "twice as large"))),
            false => Ok(()),
        }
    }

    pub fn refund_listed(&self, bytes: u64) {
        self.0.listed.fetch_sub(bytes, Relaxed);
        self.refund(bytes);
    }

    pub fn try_charge(&self, bytes: u64) -> bool {
        self.watch(bytes);
        let limit = self.0.limit.saturating_sub(self.0.uncharged.load(Relaxed));
        let within = |used: u64| Some(used + bytes).filter(|&sum| sum <= limit);
        self.0.used.fetch_update(Relaxed, Relaxed, within).is_ok()
    }

    pub fn refund(&self, bytes: u64) {
        self.0.used.fetch_sub(bytes, Relaxed);
    }

    pub fn record_spill(&self, bytes: u64, items: u64) {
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
