//! Works slabs on the CPU.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::advance::{Advance, Emit};
use super::block::{Block, Shape};
use super::geometry::slab::{self, Half, Halves, Jumps, Slab, Source};
use super::geometry::space::Space;
use super::kernels::rows::{or_all, or_rows, prefetch};
use crate::Result;
use crate::board::word::Word;
use crate::store::{Filler, Parked, Shelf, Words, lock};

/// Up to this size, each thread works a slab of its own, within its cache. All threads share a larger one.
const PRIVATE_BYTES: u64 = 8 << 20;
const LOCKS: usize = 256;

/// Emits each stored block of the level after `job.from` that has a child exactly once, whole, from any thread.
pub(super) fn advance(job: &Advance, jumps: &Jumps, emit: Emit) -> Result<()> {
    let (from, threads) = (&job.from.host, rayon::current_num_threads());
    let (slabs, within) =
        (slab::slabs(job.space, jumps, from.ids(), job.pegs), job.within.map(|within| &within.host));
    let largest_slab = slabs.iter().map(|slab| slab.bytes).max().unwrap_or(0);
    let largest_block = (0..from.len()).map(|index| from.bytes(index)).max().unwrap_or(0);
    let private =
        largest_slab <= PRIVATE_BYTES && largest_slab * threads as u64 <= job.session.budget.limit() / 4;
    let workers = if private { threads } else { 1 };
    let scratch = largest_slab * workers as u64 + 6 * largest_block * threads as u64;
    let _scratch = job.reserve(scratch, from.len())?;

    let uses: Vec<AtomicU8> = (0..from.len()).map(|_| AtomicU8::new(0)).collect();
    slabs
        .iter()
        .flat_map(|slab| &slab.sources)
        .for_each(|source| _ = uses[source.index].fetch_add(1, Relaxed));
    let halves = (0..LOCKS).map(|_| Mutex::default()).collect();
    let work = Work { job, emit, uses, parking: job.session.filler(), halves };
    let (next, done, total) =
        (AtomicUsize::new(0), AtomicU64::new(0), slabs.iter().map(|slab| slab.bytes).sum::<u64>());
    let plan = |at: usize| slabs.get(at).map(|slab| (slab, slab.halves(job.space, job.pegs, within)));
    (0..workers).into_par_iter().try_for_each(|_| {
        let (mut at, mut views) = (next.fetch_add(1, Relaxed), Words::zeroed(largest_slab as usize / 8));
        let mut planned = plan(at);
        while let Some((slab, halves)) = planned {
            let outcome;
            if private {
                outcome = work.slab(slab, &halves, &mut views, usize::MAX);
                planned = plan(next.fetch_add(1, Relaxed));
            } else {
                at += 1;
                let coming = slabs.get(at).into_iter().flat_map(|slab| &slab.sources);
                coming.for_each(|source| from.announce(source.index));
                (outcome, planned) = rayon::join(|| work.slab(slab, &halves, &mut views, 1), || plan(at));
            }
            outcome.inspect_err(|_| next.store(slabs.len(), Relaxed))?;
            (job.tick)(done.fetch_add(slab.bytes, Relaxed) as f64 / total as f64);
        }
        Result::<()>::Ok(())
    })?;
    // The other half of each of these had no children.
    work.halves
        .into_par_iter()
        .try_for_each(|halves| lock(&halves).drain().try_for_each(|(id, half)| emit(id, half.take()?)))
}

/// Emits the blocks of a list of positions.
pub(super) fn blocks_of(space: &Space, positions: &[u128], emit: Emit) -> Result<()> {
    let mut blocks = BTreeMap::new();
    for spot in positions.iter().map(|&position| space.locate(position as u64)) {
        let block =
            blocks.entry(spot.id).or_insert_with(|| Block::zeroed(space.size(Shape::from_id(spot.id), 0)));
        block.set(spot.row.into(), spot.column.into());
    }
    blocks.into_iter().try_for_each(|(id, block)| emit(id, block))
}

/// Emits the blocks of the complements of a level's positions.
pub(super) fn complement(space: &Space, level: &Shelf<Block>, emit: Emit) -> Result<()> {
    let complement = space.complement();
    (0..level.len()).into_par_iter().try_for_each(|index| {
        let shape = Shape::from_id(level.ids()[index]);
        let (opposite, block) = (complement.shape(shape), level.get(index)?);
        let (stored, symmetry) = space.stored(opposite);
        let across = complement.turn(shape, 0, 1).block(&block.words);
        emit(stored.id(), symmetry.turn(opposite, 1, 0).block(&across.words))
    })
}

struct Work<'a> {
    job: &'a Advance<'a>,
    emit: Emit<'a>,
    /// How many more times each block of the old level is needed.
    uses: Vec<AtomicU8>,
    parking: Filler<Block>,
    /// The blocks that have one of their two halves so far.
    halves: Vec<Mutex<FxHashMap<u64, Parked<Block>>>>,
}

/// Starts to fetch a block that will soon be read out of order, unless it would flood the cache.
fn warm(block: &Block) {
    if block.words.len() <= 16 << 10 {
        prefetch(&block.words);
    }
}

/// A source as its slab needs it.
enum View<'a> {
    AsStored(Arc<Block>),
    Turned(&'a [u64]),
}

impl Work<'_> {
    /// `room` takes the turned sources, and a thread takes at least `grain` blocks.
    fn slab(
        &self,
        slab: &Slab,
        Halves { halves, inputs: all }: &Halves,
        mut room: &mut [u64],
        grain: usize,
    ) -> Result<()> {
        let mut needed = vec![false; slab.sources.len()];
        all.iter().for_each(|input| needed[input.0] = true);
        let words = |source: &Source, needed: bool| {
            if needed && !source.turn.changes_nothing() { source.turn.image_words() } else { 0 }
        };
        let place = |(source, needed)| {
            (source, needed, room.split_off_mut(..words(source, needed)).unwrap_or_default())
        };
        let places: Vec<_> = slab.sources.iter().zip(needed).map(place).collect();
        let views = places
            .into_par_iter()
            .with_min_len(grain)
            .map(|(source, needed, room)| self.view(source, needed, room));
        let views = views.collect::<Result<Vec<_>>>()?;
        let views: Vec<&[u64]> = views
            .iter()
            .map(|view| match view {
                View::AsStored(block) => &*block.words,
                View::Turned(words) => *words,
            })
            .collect();
        halves.par_iter().with_min_len(grain).try_for_each_init(Default::default, |scratch, half| {
            let (inputs, children): &mut (Vec<_>, Vec<u64>) = scratch;
            self.job.session.deadline().check()?;
            let width = half.size.1.div_ceil(64);
            inputs.clear();
            inputs.extend(all[half.inputs.clone()].iter().map(|&(place, pairs)| (views[place], pairs)));
            children.clear();
            children.resize(half.size.0 * width, 0);
            let other = lock(self.waiting(half)).remove(&half.id).map(Parked::take).transpose()?;
            other.iter().for_each(warm);
            or_rows(children, width, inputs);
            self.deliver(half, children, other)
        })
    }

    fn view<'a>(&self, source: &Source, needed: bool, room: &'a mut [u64]) -> Result<View<'a>> {
        let stored = needed.then(|| self.job.from.host.get(source.index)).transpose()?;
        if self.uses[source.index].fetch_sub(1, AcqRel) == 1 && self.job.consume {
            self.job.from.host.release(source.index);
        }
        stored.iter().for_each(|stored| warm(stored));
        match stored {
            Some(stored) if source.turn.changes_nothing() => return Ok(View::AsStored(stored)),
            Some(stored) => {
                room.fill(0);
                source.turn.or_into(room, &stored.words);
            }
            None => {}
        }
        Ok(View::Turned(room))
    }

    fn waiting(&self, half: &Half) -> &Mutex<FxHashMap<u64, Parked<Block>>> {
        &self.halves[half.id.scatter() as usize >> 16 & (LOCKS - 1)]
    }

    /// Joins the children to their block's other half if that has come, or leaves them for it.
    fn deliver(&self, half: &Half, children: &[u64], other: Option<Block>) -> Result<()> {
        if let Some(mut whole) = other {
            half.turn.or_into(&mut whole.words, children);
            return (self.emit)(half.id, whole);
        }
        if children.chunks(32).all(|words| words.iter().fold(0, |any, word| any | word) == 0) {
            return Ok(());
        }
        if let Some(twin) = half.twin {
            let mut whole = half.turn.block(children);
            twin.or_into(&mut whole.words, children);
            return (self.emit)(half.id, whole);
        }
        let own = self.parking.park(half.turn.block(children))?;
        let mut waiting = lock(self.waiting(half));
        // Another thread may have brought the other half in the meantime.
        let Some(other) = waiting.remove(&half.id) else {
            waiting.insert(half.id, own);
            return Ok(());
        };
        drop(waiting);
        let mut whole = other.take()?;
        or_all(&mut whole.words, &own.take()?.words);
        (self.emit)(half.id, whole)
    }
}
