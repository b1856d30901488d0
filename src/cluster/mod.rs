//! The processes that share a run: one alone, or the ranks of an MPI job. Nothing here knows about pegs.

#[cfg(feature = "mpi")]
mod world;

use std::sync::{Arc, OnceLock};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::runtime::Words;
use crate::store::take_u64;

/// Moves bytes between ranks. Every rank must make the same calls in the same order.
pub(crate) trait Link: Send + Sync {
    fn rank(&self) -> usize;

    fn size(&self) -> usize;

    /// This rank's place among those on its machine, and how many they are.
    fn on_machine(&self) -> (usize, usize);

    /// Sends `outgoing[r]` to rank `r`, and returns what each rank sent here. Fails if any rank has failed.
    fn exchange(&self, outgoing: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>>;

    /// Moves buffers whose sizes an exchange has just announced. Each comes with the rank at its other end.
    fn transfer(&self, outgoing: Vec<(usize, &[u8])>, incoming: Vec<(usize, &mut [u8])>);

    /// The bytes that this rank has sent to others.
    fn sent(&self) -> u64;

    /// Whether an exchange has failed because another rank had.
    fn is_broken(&self) -> bool;
}

/// Words that go from one rank's memory straight into another's.
pub(crate) struct Message {
    /// Where it is going, or once it has arrived, where it came from.
    pub rank: usize,
    /// What the words are.
    pub label: Vec<u64>,
    pub words: Words,
}

/// For a message that no rank of this build can have sent.
pub(crate) fn garbled() -> Error {
    Error::check("a message between ranks is garbled; run one build on all of them")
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

/// The variables in which launchers say how many processes they have started.
const SIZES: [&str; 3] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"];

/// Says how many processes a launcher has started, if this is one of several and has joined no job.
pub(crate) fn unjoined_ranks() -> Option<String> {
    let stated = |name: &str| {
        let size = std::env::var(name).ok()?.parse::<usize>().ok()?;
        (size > 1 && Team::current().size() == 1).then(|| format!("{size} processes, by {name}"))
    };
    SIZES.into_iter().find_map(stated)
}

/// Keeps a child from taking itself for a rank of this process's job.
pub(crate) fn keep_out_of_the_job(child: &mut std::process::Command) {
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if ["OMPI_", "PMIX_", "PMI_"].iter().chain(&SIZES).any(|start| text.starts_with(start)) {
            child.env_remove(&name);
        }
    }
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
        self.0.as_ref().filter(|_| cfg!(feature = "mpi")).map_or(1, |link| link.size())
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

    /// Sends the messages, and gives those for this rank.
    pub fn deliver(&self, messages: Vec<Message>) -> Result<Vec<Message>> {
        let Some(link) = &self.0 else { return Ok(messages) };
        let (to_self, outgoing): (Vec<_>, Vec<_>) =
            messages.into_iter().partition(|message| message.rank == self.rank());
        let mut lists = vec![Vec::new(); self.size()];
        for Message { rank, label, words } in &outgoing {
            let sizes = [words.len() as u64, label.len() as u64];
            lists[*rank].extend(sizes.iter().chain(label).flat_map(|number| number.to_le_bytes()));
        }
        let mut incoming = Vec::new();
        for (rank, list) in link.exchange(lists)?.iter().enumerate() {
            let list = &mut &list[..];
            while let Some((words, label)) = take_u64(list).zip(take_u64(list)) {
                let label = (0..label).map_while(|_| take_u64(list)).collect();
                incoming.push(Message { rank, label, words: Words::used(words as usize) });
            }
        }
        link.transfer(
            outgoing.iter().map(|sent| (sent.rank, bytemuck::cast_slice(&sent.words))).collect(),
            incoming.iter_mut().map(|due| (due.rank, bytemuck::cast_slice_mut(&mut due.words))).collect(),
        );
        incoming.extend(to_self);
        Ok(incoming)
    }

    /// The bytes that this rank has sent to others.
    pub fn sent(&self) -> u64 {
        self.0.as_ref().map_or(0, |link| link.sent())
    }

    /// See [`Link::is_broken`].
    pub fn is_broken(&self) -> bool {
        self.0.as_ref().is_some_and(|link| link.is_broken())
    }

    /// Every rank's value, in order of rank. It is also a barrier.
    pub fn gather<T: Serialize + DeserializeOwned>(&self, value: T) -> Result<Vec<T>> {
        if self.size() == 1 {
            return Ok(vec![value]);
        }
        let messages =
            self.exchange(vec![serde_json::to_vec(&value).map_err(|_| garbled())?; self.size()])?;
        messages.iter().map(|message| serde_json::from_slice(message).map_err(|_| garbled())).collect()
    }

    /// The least of every rank's number.
    pub fn least(&self, number: u64) -> Result<u64> {
        Ok(self.gather(number)?.into_iter().fold(number, u64::min))
    }

    /// The greatest.
    pub fn greatest(&self, number: u64) -> Result<u64> {
        Ok(self.gather(number)?.into_iter().fold(number, u64::max))
    }
}
