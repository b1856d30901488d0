//! Expansion on the CPU. Each new shard is made whole by one thread, in a table that stays in its cache,
//! so children are never stored and nothing is locked.

mod probing;
mod select;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use self::probing::Probing;
use super::Shard;
use super::counts::Sums;
use super::expander::{Children, Emit, Expander, Expansion};
use super::layout::Feed;
use super::perfect::PerfectHash;
use crate::Result;
use crate::board::word::Word;
use crate::store::machine;

/// Parents are taken this many at a time, so that they and their children's slots stay in the first-level cache.
const BATCH: usize = 1024;
/// A perfect table is cleared and scanned whole, which pays once it is offered a key for this many slots.
const SLOTS_PER_KEY: usize = 8;

#[derive(Default)]
pub(super) struct CpuExpander {
    /// For the last job's length of suffix.
    hash: Option<PerfectHash>,
}

impl<W: Word> Expander<W> for CpuExpander {
    fn expand(&mut self, job: &Expansion<W>, emit: Emit<W>) -> Result<()> {
        self.hash =
            self.hash.take().filter(|hash| hash.suits(job.layout)).or_else(|| PerfectHash::new(job.layout));
        let hash = self.hash.as_ref();
        let (from, threads) = (job.from, rayon::current_num_threads());
        let largest = (0..from.len()).map(|index| from.bytes(index)).max().unwrap_or(0);
        // A perfect table is bounded. A probed shard may outgrow its largest source, and costs a multiple of it.
        let (shared, each) = if hash.is_some() {
            (PerfectHash::BYTES.min(from.total_bytes()), 3 * largest)
        } else {
            (0, 24 * largest)
        };
        let _scratch =
            job.session.reserve(shared + each * threads as u64, from, "for the tables of this level")?;
        let done = AtomicUsize::new(0);
        let mut rest = job.targets;
        while !rest.is_empty() {
            let pass;
            (pass, rest) = rest.split_at(bring_in(job, rest)?);
            // Threads take the shards in order, so that neighbours find their common sources still in cache.
            let next = AtomicUsize::new(0);
            (0..threads).into_par_iter().try_for_each(|_| {
                let mut tables =
                    Tables { sums: Sums::default(), probing: Probing::new(), occupied: Vec::new() };
                while let Some(&target) = pass.get(next.fetch_add(1, Relaxed)) {
                    let outcome = tables
                        .merge(job, hash, target)
                        .and_then(|shard| shard.map_or(Ok(()), |shard| emit(target, shard)));
                    outcome.inspect_err(|_| next.store(pass.len(), Relaxed))?;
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
    machine::release_freed_memory();
    missing.into_par_iter().try_for_each(|index| from.load(index))?;
    // A shard whose sources do not fit together reads them one at a time.
    Ok(served.max(rayon::current_num_threads()).min(targets.len()))
}

/// One thread's scratch space.
struct Tables<W> {
    sums: Sums,
    probing: Probing<W>,
    occupied: Vec<u32>,
}

impl<W: Word> Tables<W> {
    /// Makes the shard `target`, if any child falls in it.
    fn merge(
        &mut self,
        job: &Expansion<W>,
        hash: Option<&PerfectHash>,
        target: u64,
    ) -> Result<Option<Shard<W>>> {
        let (layout, from) = (job.layout, job.from);
        let feeds = layout.feeds(target, job.direction);
        let by_source = feeds.chunk_by(|a, b| a.source == b.source);
        let sources: Vec<(usize, &[Feed])> =
            by_source.filter_map(|feeds| Some((from.find(feeds[0].source)?, feeds))).collect();
        let offered: usize =
            sources.iter().map(|(index, feeds)| from.items(*index) as usize * feeds.len()).sum();
        let stabilizer = layout.stabilizer(target);
        let perfect = hash.and_then(|hash| Some((hash, hash.group(target, job.pegs)?)));
        let perfect = perfect.filter(|(_, group)| offered * SLOTS_PER_KEY >= group.size());

        // Each feed reaches a slot at most once for each symmetry that keeps the prefix.
        self.sums.reset(job.count_bits, feeds.len() * (stabilizer.len() + 1));
        self.sums.grow(perfect.map_or(0, |(_, group)| group.size()));
        self.probing.clear();
        let (mut places, mut slots) = ([0; BATCH], [0; BATCH]);
        for (index, feeds) in sources {
            let source: Arc<Shard<W>> = from.get(index)?;
            for (batch, keys) in source.keys.chunks(BATCH).enumerate() {
                job.session.deadline().check()?;
                for feed in feeds {
                    let rule = layout.rules(job.direction)[feed.jump];
                    let found = select::legal(keys, rule, (batch * BATCH) as u32, &mut places);
                    let (places, slots) = (&places[..found], &mut slots[..found]);
                    let children = Children {
                        parents: &source.keys,
                        places,
                        flip: rule.mask,
                        symmetry: feed.symmetry,
                        stabilizer: &stabilizer,
                    };
                    if let Some((hash, group)) = perfect {
                        hash.slots(group, &children, slots);
                    } else {
                        self.probing.slots(children.canonical(job), slots);
                        self.sums.grow(self.probing.len());
                    }
                    self.sums.add(slots, &source.counts, places);
                }
            }
        }

        let shard = if let Some((hash, group)) = perfect {
            self.sums.occupied(&mut self.occupied);
            let (suffixes, high) = (hash.suffixes(group), layout.keys_of(target..target + 1).0);
            let keys =
                self.occupied.iter().map(|&slot| high | W::narrow(suffixes[slot as usize].into())).collect();
            Shard { keys, counts: self.sums.pick(&self.occupied) }
        } else {
            let (keys, slots) = self.probing.sorted();
            Shard { keys, counts: self.sums.pick(&slots) }
        };
        Ok(Some(shard).filter(|shard| !shard.keys.is_empty()))
    }
}

impl<W: Word> Children<'_, W> {
    fn canonical(&self, job: &Expansion<W>) -> impl ExactSizeIterator<Item = W> {
        let symmetries = &job.layout.symmetries;
        self.places.iter().map(move |&place| {
            let child = self.parents[place as usize] ^ self.flip;
            let child = if self.symmetry == 0 { child } else { symmetries[self.symmetry].apply(child) };
            self.stabilizer.iter().fold(child, |least, &other| least.min(symmetries[other].apply(child)))
        })
    }
}
