//! The processes that share a run: one alone, or the ranks of an MPI job. Nothing here knows about pegs.

#[cfg(feature = "mpi")]
mod world;

use std::sync::{Arc, OnceLock};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// Moves bytes between ranks. Every rank must make the same calls in the same order.
pub(crate) trait Link: Send + Sync {
    fn rank(&self) -> usize;

    fn size(&self) -> usize;

    /// This rank's place among those on its machine, and how many they are.
    fn on_machine(&self) -> (usize, usize);

    /// Sends `outgoing[r]` to rank `r`, and returns what each rank sent here. Fails if any rank has failed.
    fn exchange(&self, outgoing: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>>;
}

/// Runs `work`, as one rank of an MPI job if a launcher started the process. All ranks then `report` the same
/// outcome, before any of them leaves the job.
pub(crate) fn as_rank<T>(work: impl FnOnce() -> Result<()>, report: impl FnOnce(Result<()>) -> T) -> T {
    #[cfg(feature = "mpi")]
    match world::World::join() {
        Ok(Some(world)) => return report(world.conclude(work())),
        Ok(None) => {}
        Err(error) => return report(Err(error)),
    }
    report(work())
}

static JOB: OnceLock<Arc<dyn Link>> = OnceLock::new();

/// This process's view of the ranks.
#[derive(Clone)]
pub(crate) struct Team(Option<Arc<dyn Link>>);

impl Team {
    /// The MPI job that the binary joined at its start, or else this process alone.
    pub fn current() -> Self {
        Self(JOB.get().cloned())
    }

    /// This process, whatever job it is part of.
    pub fn alone() -> Self {
        Self(None)
    }

    /// Whether a launcher started the process.
    pub fn is_launched(&self) -> bool {
        self.0.is_some()
    }

    pub fn rank(&self) -> usize {
        self.0.as_ref().map_or(0, |link| link.rank())
    }

    pub fn is_first(&self) -> bool {
        self.rank() == 0
    }

    pub fn size(&self) -> usize {
        self.0.as_ref().map_or(1, |link| link.size())
    }

    /// This rank's place among those on its machine, and how many they are.
    pub fn on_machine(&self) -> (usize, usize) {
        self.0.as_ref().map_or((0, 1), |link| link.on_machine())
    }

    /// See [`Link::exchange`].
    pub fn exchange(&self, outgoing: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
        match &self.0 {
            Some(link) => link.exchange(outgoing),
            None => Ok(outgoing),
        }
    }

    /// Every rank's value, in order of rank. It is also a barrier.
    pub fn gather<T: Serialize + DeserializeOwned>(&self, value: T) -> Result<Vec<T>> {
        if self.size() == 1 {
            return Ok(vec![value]);
        }
        let garbled = |error| {
            Error::Check(format!(
                "a message between ranks is garbled ({error}); run one build on all of them"
            ))
        };
        let messages = self.exchange(vec![serde_json::to_vec(&value).map_err(garbled)?; self.size()])?;
        messages.iter().map(|message| serde_json::from_slice(message).map_err(garbled)).collect()
    }
}
