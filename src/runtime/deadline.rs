//! Stopping a run.
//!
//! Nothing is interrupted from outside. Each loop asks a [`Deadline`] as it goes and returns early, so no thread
//! outlives a call and everything that the call held is dropped.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use web_time::Instant;

use crate::error::{Error, Message, Remedy, Result, Setting};

/// A handle with which any thread can stop a call. Its clones share one switch, which stays on.
///
/// Cancelling acts as if [`Options::time_limit`](crate::Options::time_limit) had just run out.
///
/// ```
/// use pegcount::{Cancel, Error, Options, Problem};
///
/// let (cancel, mut options) = (Cancel::new(), Options::default());
/// options.cancel = Some(cancel.clone());
/// let problem = Problem::named("diamond")?.vacate("d2")?;
/// let worker = std::thread::spawn(move || pegcount::count(&problem, &options));
/// cancel.cancel();
/// assert!(matches!(worker.join().unwrap(), Err(Error::Stopped(_))));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A handle that has not been used.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every call that has the handle, now or later. It does not wait for them.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`Self::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// When work must stop: at a time, or on being cancelled. Once it has passed, it stays so.
#[derive(Clone, Debug, Default)]
pub(crate) struct Deadline {
    time: Option<Instant>,
    cancel: Option<Cancel>,
}

pub(crate) static NEVER: Deadline = Deadline { time: None, cancel: None };

impl Deadline {
    /// Starts the clock. A limit too long for it is none.
    pub fn new(limit: Option<Duration>, cancel: Option<Cancel>) -> Self {
        Self { time: limit.and_then(|limit| Instant::now().checked_add(limit)), cancel }
    }

    /// A copy that passes `limit` from now at the latest.
    pub fn within(&self, limit: Duration) -> Self {
        let sooner = Self::new(Some(limit), self.cancel.clone());
        Self { time: self.time.into_iter().chain(sooner.time).min(), ..sooner }
    }

    /// A copy with one part in `parts` of the time that is left.
    pub fn share(&self, parts: usize) -> Self {
        self.left().map_or_else(|| self.clone(), |left| self.within(left / parts as u32))
    }

    /// The time left, if there is a limit.
    pub fn left(&self) -> Option<Duration> {
        let left = self.time.map(|time| time.saturating_duration_since(Instant::now()));
        if self.is_cancelled() { Some(Duration::ZERO) } else { left }
    }

    pub fn can_pass(&self) -> bool {
        self.time.is_some() || self.can_be_cancelled()
    }

    pub fn can_be_cancelled(&self) -> bool {
        self.cancel.is_some()
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(Cancel::is_cancelled)
    }

    #[inline]
    pub fn has_passed(&self) -> bool {
        self.can_pass() && self.left() == Some(Duration::ZERO)
    }

    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.has_passed() { Err(self.stopped("")) } else { Ok(()) }
    }

    /// The error of work that has been stopped. `place` goes on from "the time ran out".
    #[cold]
    pub fn stopped(&self, place: &str) -> Error {
        Error::Stopped(match self.is_cancelled() {
            true => format!("the run was cancelled{place}").into(),
            false => Message::from(format!("the time ran out{place}")).or(Remedy::Raise(Setting::TimeLimit)),
        })
    }
}
