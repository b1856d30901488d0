//! Expansion on the CPU. Each new shard is made whole by one thread, in a table that stays in its cache,
//! so children are never stored and nothing is locked.

mod probing;
mod select;
mod tables;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use self::tables::Tables;
use super::expander::{Emit, Expander, Expansion};
use super::perfect::PerfectHash;
use super::slices;
use crate::board::word::Word;
use crate::error::Result;
use crate::runtime::parallel::{self, prelude::*};

/// A probed shard may outgrow its largest source. Its tables take at most about this many times that source's bytes.
const GROWTH: u64 = 24;
/// As [`GROWTH`], for a perfect table. It allows for a source being read back and the new shard being written out.
const PERFECT_GROWTH: u64 = 8;

#[derive(Default)]
pub(super) struct CpuExpander {
    /// The perfect hash for the last job's length of suffix, kept in case the next job has the same.
    hash: Option<PerfectHash>,
}

impl<W: Word> Expander<W> for CpuExpander {
    fn expand(&mut self, job: &Expansion<W>, emit: Emit<W>) -> Result<()> {
        let (from, session) = (job.from, job.session);
        let most = slices::most_entries::<W>(session, job.count_bits);
        let bytes = (0..from.len()).map(|index| from.bytes(index)).max().unwrap_or(0);
        // A perfect table makes only whole shards, and a level that is in slices has shards too large for that.
        let fits = !slices::is_sliced(from)
            && PerfectHash::BYTES.min(from.total_bytes()) + PERFECT_GROWTH * bytes <= session.budget.limit();
        self.hash = self
            .hash
            .take()
            .filter(|hash| fits && hash.suits(job.layout))
            .or_else(|| fits.then(|| PerfectHash::new(job.layout))?);
        let hash = self.hash.as_ref();
        let (shared, each) = match hash {
            Some(_) => (PerfectHash::BYTES.min(from.total_bytes()), PERFECT_GROWTH * bytes),
            None => (
                0,
                (GROWTH * bytes).min((most as u64).saturating_mul(slices::entry_bytes::<W>(job.count_bits))),
            ),
        };
        // A checkpoint may have larger pages than this budget would have made.
        let each = each.max(3 * bytes).max(1);
        let threads = (session.budget.limit().saturating_sub(shared) / each)
            .clamp(1, parallel::current_num_threads() as u64);
        let _scratch = session.reserve(shared + each * threads, from, "for the tables of this level")?;
        let done = AtomicUsize::new(0);
        let mut rest = job.targets;
        while !rest.is_empty() {
            let pass;
            (pass, rest) = rest.split_at(bring_in(job, rest)?);
            // Threads take the shards in order, so that neighbours find their common sources still in cache.
            let next = AtomicUsize::new(0);
            (0..threads).into_par_iter().try_for_each(|_| {
                let mut tables = Tables::new(job, hash, most);
                while let Some(&target) = pass.get(next.fetch_add(1, Relaxed)) {
                    tables.make(target, emit).inspect_err(|_| next.store(pass.len(), Relaxed))?;
                    let done = done.fetch_add(1, Relaxed);
                    if done.is_multiple_of(256) {
                        (job.tick)(done as f64 / job.targets.len() as f64);
                    }
                }
                Result::<()>::Ok(())
            })?;
        }
        Ok(())
    }
}

/// Brings into memory the sources of as many of the first `targets` as the budget allows, and says how many.
fn bring_in<W: Word>(job: &Expansion<W>, targets: &[u64]) -> Result<usize> {
    let (from, budget) = (job.from, &job.session.budget);
    let resident = from.resident_bytes();
    if resident == from.total_bytes() {
        return Ok(targets.len());
    }
    budget.make_way(from.total_bytes() - resident);
    let room = resident + budget.free();
    let (mut wanted, mut bytes, mut served) = (vec![true; from.len()], from.total_bytes(), targets.len());
    if bytes > room {
        job.into.spill_all();
        (bytes, served) = (0, 0);
        wanted.fill(false);
        for &target in targets {
            let mut sources = job.sources(target);
            sources.retain(|&index| !wanted[index]);
            let more: u64 = sources.iter().map(|&index| from.bytes(index)).sum();
            if bytes + more > room {
                break;
            }
            sources.iter().for_each(|&index| wanted[index] = true);
            (bytes, served) = (bytes + more, served + 1);
        }
    }
    let missing: Vec<usize> =
        (0..from.len()).filter(|&index| wanted[index] && !from.is_resident(index)).collect();
    missing.iter().for_each(|&index| from.announce(index));
    // What is not wanted stays if there is room: a later pass may want it.
    let mut spare = room - bytes;
    let mut unwanted: Vec<usize> =
        (0..from.len()).rev().filter(|&index| !wanted[index] && from.is_resident(index)).collect();
    unwanted.retain(|&index| spare.checked_sub(from.bytes(index)).map(|left| spare = left).is_none());
    unwanted.into_par_iter().try_for_each(|index| from.evict(index))?;
    budget.make_way(missing.iter().map(|&index| from.bytes(index)).sum());
    missing.into_par_iter().try_for_each(|index| from.load(index))?;
    // A shard whose sources do not fit together reads them one at a time.
    Ok(served.max(parallel::current_num_threads()).min(targets.len()))
}
