//! The ranks of an MPI job.
//!
//! Every exchange opens with the ranks swapping the sizes of their messages. A rank that has failed or finished
//! takes part in one last such swap, with a marker for a size. So the others learn of it at their next exchange,
//! wherever that is, and no rank is left waiting.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use mpi::Threading;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};

use super::{JOB, Link};
use crate::error::{Error, Message, Result};

/// Longer messages go in pieces, since MPI counts in 32 bits.
const PIECE_BYTES: usize = 1 << 20;
const LEAVING: i64 = -1;

/// This process's membership of a job. Dropping it leaves the job, together with the other ranks.
pub(crate) struct World {
    link: Arc<Ranks>,
    _universe: Universe,
}

struct Ranks {
    rank: usize,
    size: usize,
    on_machine: (usize, usize),
    /// Whether some rank has announced that it is leaving.
    broken: AtomicBool,
    sent: AtomicU64,
}

impl World {
    /// Joins the job, if a launcher started this process.
    pub fn join() -> Result<Option<Self>> {
        if !["OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"]
            .iter()
            .any(|name| std::env::var_os(name).is_some())
        {
            return Ok(None);
        }
        // The driver calls MPI from a worker thread, one call at a time.
        let started = mpi::initialize_with_threading(Threading::Serialized)
            .filter(|(_, level)| *level >= Threading::Serialized);
        let (universe, _) = started.ok_or_else(|| {
            Error::resources("this MPI library lacks MPI_THREAD_SERIALIZED; use one built with threads")
        })?;
        let world = universe.world();
        let machine = world.split_shared(world.rank());
        let on_machine = (machine.rank() as usize, machine.size() as usize);
        drop(machine);
        crate::runtime::machine::share_among(on_machine.1);
        let link = Arc::new(Ranks {
            rank: world.rank() as usize,
            size: world.size() as usize,
            on_machine,
            broken: false.into(),
            sent: 0.into(),
        });
        let _ = JOB.set(link.clone());
        // A rank that unwound would wait for the others to leave while they waited for its messages.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
            SimpleCommunicator::world().abort(1);
        }));
        Ok(Some(Self { link, _universe: universe }))
    }

    /// Gives every rank the same outcome: the error of the first rank that had one of its own, if any did.
    pub fn conclude(&self, outcome: Result<()>) -> Result<()> {
        let link = &self.link;
        let own_error = outcome.err().filter(|_| !link.broken.load(Relaxed));
        if !link.broken.load(Relaxed) {
            link.swap_sizes(&vec![LEAVING; link.size]);
        }
        let stated = own_error.as_ref().map(|error| (error.is_refusal(), error.message()));
        let message = serde_json::to_vec(&stated).unwrap_or_default();
        let messages = link.swap(
            &vec![message.clone(); link.size],
            &link.swap_sizes(&vec![message.len() as i64; link.size]),
        );
        let read = |bytes: &[u8]| serde_json::from_slice::<Option<(bool, Message)>>(bytes).ok().flatten();
        match messages.iter().enumerate().find_map(|(rank, bytes)| Some((rank, read(bytes)?))) {
            Some((rank, (is_refusal, message))) => {
                let error = if is_refusal { Error::Input(message) } else { Error::Check(message) };
                let error = if rank == 0 { error } else { error.within(format!("rank {rank}")) };
                Err(own_error.filter(|_| link.rank == 0).unwrap_or(error))
            }
            None if link.broken.load(Relaxed) => {
                Err(Error::check("one rank finished before the others; give them all the same command"))
            }
            None => Ok(()),
        }
    }
}

impl Ranks {
    fn swap_sizes(&self, sizes: &[i64]) -> Vec<i64> {
        let mut theirs = vec![0; self.size];
        SimpleCommunicator::world().all_to_all_into(sizes, &mut theirs[..]);
        theirs
    }

    fn swap(&self, outgoing: &[Vec<u8>], sizes: &[i64]) -> Vec<Vec<u8>> {
        let mut incoming: Vec<Vec<u8>> = sizes.iter().map(|&size| vec![0; size as usize]).collect();
        self.transfer(
            outgoing.iter().map(Vec::as_slice).enumerate().collect(),
            incoming.iter_mut().map(Vec::as_mut_slice).enumerate().collect(),
        );
        incoming
    }
}

impl Link for Ranks {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.size
    }

    fn on_machine(&self) -> (usize, usize) {
        self.on_machine
    }

    fn exchange(&self, outgoing: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
        if !self.broken.load(Relaxed) {
            let sizes =
                self.swap_sizes(&outgoing.iter().map(|message| message.len() as i64).collect::<Vec<_>>());
            if !sizes.contains(&LEAVING) {
                return Ok(self.swap(&outgoing, &sizes));
            }
        }
        self.broken.store(true, Relaxed);
        Err(Error::check("another rank has stopped"))
    }

    fn transfer(&self, outgoing: Vec<(usize, &[u8])>, incoming: Vec<(usize, &mut [u8])>) {
        let world = SimpleCommunicator::world();
        mpi::request::scope(|scope| {
            let mut requests = Vec::new();
            for (rank, bytes) in incoming {
                let peer = world.process_at_rank(rank as i32);
                requests.extend(
                    bytes.chunks_mut(PIECE_BYTES).map(|piece| peer.immediate_receive_into(scope, piece)),
                );
            }
            for (rank, bytes) in outgoing {
                let peer = world.process_at_rank(rank as i32);
                requests.extend(bytes.chunks(PIECE_BYTES).map(|piece| peer.immediate_send(scope, piece)));
                self.sent.fetch_add(if rank == self.rank { 0 } else { bytes.len() as u64 }, Relaxed);
            }
            requests.into_iter().for_each(|request| request.wait_without_status());
        });
    }

    fn sent(&self) -> u64 {
        self.sent.load(Relaxed)
    }

    fn is_broken(&self) -> bool {
        self.broken.load(Relaxed)
    }
}
