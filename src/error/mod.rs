//! The one error type. An error has a cause in words, and remedies as values, which each front end words for itself.

mod message;
mod remedy;

pub use message::Message;
pub use remedy::{Reading, Remedy, Setting, Topic};

use std::io;
use std::path::{Path, PathBuf};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question got no answer. It prints as its [`message`](Self::message) does.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
#[non_exhaustive]
pub enum Error {
    /// The input is malformed, contradictory or past a stated limit.
    Input(Message),
    /// The job does not fit the memory or the disk.
    Resources(Message),
    /// No adapter is present, or the adapter failed.
    Gpu(Message),
    /// A self-check failed, so the figures were withheld.
    Check(Message),
    /// The time limit ran out or the run was cancelled. The message says how far it came.
    Stopped(Message),
    /// A stored file does not match its checksum.
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What was wrong with it.
        reason: String,
        /// What to do about it.
        remedy: &'static str,
    },
    /// The operating system refused a read or a write.
    #[non_exhaustive]
    Io {
        /// What was being attempted, such as `write out.svg`.
        action: String,
        /// The system's error.
        source: io::Error,
    },
}

impl Error {
    /// The cause and the remedies.
    pub fn message(&self) -> Message {
        match self {
            Self::Input(message)
            | Self::Resources(message)
            | Self::Gpu(message)
            | Self::Check(message)
            | Self::Stopped(message) => message.clone(),
            Self::Damaged { path, reason, remedy } => {
                Message::from(format!("{} is damaged ({reason})", path.display())).or(*remedy)
            }
            Self::Io { action, source } => io_advice(source)
                .into_iter()
                .fold(Message::from(format!("cannot {action}: {source}")), Message::or),
        }
    }

    /// Whether the question was turned down before any work: it is bad input, or a job that is forecast not to fit.
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Input(_) | Self::Resources(Message { is_before_work: true, .. }))
    }

    pub(crate) fn input(message: impl Into<Message>) -> Self {
        Self::Input(message.into())
    }

    pub(crate) fn resources(message: impl Into<Message>) -> Self {
        Self::Resources(message.into())
    }

    /// For a job that is turned down before it starts.
    pub(crate) fn cannot_fit(message: impl Into<Message>) -> Self {
        Self::Resources(Message { is_before_work: true, ..message.into() })
    }

    pub(crate) fn gpu(message: impl Into<Message>) -> Self {
        Self::Gpu(message.into())
    }

    pub(crate) fn check(message: impl Into<Message>) -> Self {
        Self::Check(message.into())
    }

    /// Adds a remedy.
    pub(crate) fn or(self, remedy: impl Into<Remedy>) -> Self {
        self.map(|message| message.or(remedy))
    }

    /// Says which input is at fault.
    pub(crate) fn within(self, place: impl std::fmt::Display) -> Self {
        self.map(|message| message.within(place))
    }

    fn map(self, change: impl FnOnce(Message) -> Message) -> Self {
        match self {
            Self::Input(message) => Self::Input(change(message)),
            Self::Resources(message) => Self::Resources(change(message)),
            Self::Gpu(message) => Self::Gpu(change(message)),
            Self::Check(message) => Self::Check(change(message)),
            Self::Stopped(message) => Self::Stopped(change(message)),
            // These name their file, and have their remedy.
            Self::Damaged { .. } | Self::Io { .. } => self,
        }
    }

    /// For `map_err`: names the file and what was being done to it.
    pub(crate) fn io<'a>(verb: &'a str, path: &'a Path) -> impl Fn(io::Error) -> Self + 'a {
        move |source| Self::Io { action: format!("{verb} {}", path.display()), source }
    }

    /// For `map_err` on standard output.
    pub(crate) fn output(source: io::Error) -> Self {
        Self::Io { action: "write the output".into(), source }
    }
}

fn io_advice(error: &io::Error) -> Option<&'static str> {
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            Some("free some space or choose another disk, then run the same command again")
        }
        io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied => {
            Some("check the path and its permissions")
        }
        _ => None,
    }
}

/// The answer of work that may be given up: `None` if it was stopped.
pub(crate) fn unless_stopped<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::Stopped(_)) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// The answer of work that has another way: `None` if it did not fit.
pub(crate) fn unless_full<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::Resources(_)) => Ok(None),
        outcome => outcome.map(Some),
    }
}
