//! The positions that one end has reached with some number of jumps, each with the fewest moves so far.
//!
//! Positions come in batches, which are sorted by shard so that a lock is taken once for many.

use std::marker::PhantomData;
use std::sync::Mutex;

use crate::board::word::Word;
use crate::error::Result;
use crate::runtime::parallel;
use crate::runtime::{Budget, Lease, Words, lock, machine};

const SHARD_BITS: u32 = 5;
const SHARDS: usize = 1 << SHARD_BITS;
/// How many entries ahead the slots are prefetched.
const AHEAD: usize = 24;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, packed)]
struct Slot<W> {
    position: W,
    /// One more than the moves, so that zeros are a free slot.
    mark: u8,
}

/// Linear probing, at most three quarters full.
struct Shard<W> {
    words: Words,
    capacity: usize,
    len: usize,
    _lease: Lease,
    slot: PhantomData<W>,
}

impl<W: Word> Shard<W> {
    fn new(capacity: usize, budget: &Budget) -> Result<Self> {
        let words = (capacity * size_of::<Slot<W>>()).div_ceil(8);
        // What smaller tables have left behind in the heap is not all used again.
        let lease = budget.reserve(words as u64 * 10)?;
        Ok(Self { words: Words::zeroed(words), capacity, len: 0, _lease: lease, slot: PhantomData })
    }

    #[inline(always)]
    fn slots(&self) -> &[Slot<W>] {
        bytemuck::cast_slice(
            &bytemuck::cast_slice::<u64, u8>(&self.words)[..self.capacity * size_of::<Slot<W>>()],
        )
    }

    #[inline(always)]
    fn slots_mut(&mut self) -> &mut [Slot<W>] {
        let bytes = bytemuck::cast_slice_mut::<u64, u8>(&mut self.words);
        bytemuck::cast_slice_mut(&mut bytes[..self.capacity * size_of::<Slot<W>>()])
    }

    /// Makes room for so many more.
    fn reserve(&mut self, more: usize, budget: &Budget) -> Result<()> {
        if 4 * (self.len + more) > 3 * self.capacity {
            let mut larger = Self { len: self.len, ..Self::new(5 * (self.len + more) / 2, budget)? };
            let slots = larger.slots_mut();
            for slot in self.slots().iter().filter(|slot| slot.mark != 0) {
                slots[find(slots, slot.position)] = *slot;
            }
            *self = larger;
        }
        Ok(())
    }
}

#[inline(always)]
fn home<W: Word>(slots: &[Slot<W>], position: W) -> usize {
    ((u128::from(position.scatter() << SHARD_BITS) * slots.len() as u128) >> 64) as usize
}

/// The position's slot, or the free one that it would take.
#[inline(always)]
fn find<W: Word>(slots: &[Slot<W>], position: W) -> usize {
    let mut place = home(slots, position);
    while (slots[place].mark != 0) & ({ slots[place].position } != position) {
        place = if place + 1 == slots.len() { 0 } else { place + 1 };
    }
    place
}

#[inline(always)]
fn shard_of<W: Word>(position: W) -> usize {
    (position.scatter() >> (64 - SHARD_BITS)) as usize
}

/// Positions to look up or store, each with a tag that is passed back to the caller.
pub(super) struct Batch<W> {
    pub entries: Vec<(W, u16)>,
    sorted: Vec<(W, u16)>,
}

impl<W: Word> Batch<W> {
    pub fn new() -> Self {
        Self { entries: Vec::new(), sorted: Vec::new() }
    }

    /// Takes the entries out, and gives each shard's.
    #[inline(always)]
    fn by_shard(&mut self) -> impl Iterator<Item = (usize, &[(W, u16)])> {
        let mut ends = [0; SHARDS + 1];
        self.entries.iter().for_each(|entry| ends[shard_of(entry.0) + 1] += 1);
        (0..SHARDS).for_each(|shard| ends[shard + 1] += ends[shard]);
        let mut next = ends;
        self.sorted.resize(self.sorted.len().max(self.entries.len()), (W::ZERO, 0));
        for entry in self.entries.drain(..) {
            let next = &mut next[shard_of(entry.0)];
            (self.sorted[*next], *next) = (entry, *next + 1);
        }
        // Threads begin at different shards, so that they do not queue behind each other.
        let (first, sorted) = (parallel::current_thread_index().unwrap_or(0) * 17, &self.sorted);
        (first..first + SHARDS)
            .map(move |shard| (shard % SHARDS, &sorted[ends[shard % SHARDS]..ends[shard % SHARDS + 1]]))
            .filter(|(_, entries)| !entries.is_empty())
    }
}

/// Prefetches the slots of the entry with that index, if there is one. Probing often runs into the next cache line.
#[inline(always)]
fn fetch<W: Word>(slots: &[Slot<W>], entries: &[(W, u16)], index: usize) {
    if let Some(&(position, _)) = entries.get(index) {
        let first = slots.as_ptr().wrapping_add(home(slots, position));
        machine::prefetch(first);
        machine::prefetch(first.wrapping_add(3));
    }
}

/// A hash table from positions to moves, in shards that each have a lock.
pub(super) struct Table<W>(Vec<Mutex<Shard<W>>>);

impl<W: Word> Table<W> {
    pub fn new(budget: &Budget) -> Result<Self> {
        (0..SHARDS).map(|_| Shard::new(1, budget).map(Mutex::new)).collect::<Result<_>>().map(Self)
    }

    pub fn get(&self, position: W) -> Option<u8> {
        let shard = lock(&self.0[shard_of(position)]);
        shard.slots()[find(shard.slots(), position)].mark.checked_sub(1)
    }

    /// Empties the batch, and calls `found` with each entry that the table has, and its moves.
    #[inline(always)]
    pub fn look_up(&self, batch: &mut Batch<W>, mut found: impl FnMut(W, u8)) {
        for (shard, entries) in batch.by_shard() {
            let shard = lock(&self.0[shard]);
            let slots = shard.slots();
            (0..AHEAD.min(entries.len())).for_each(|index| fetch(slots, entries, index));
            for (index, &(position, _)) in entries.iter().enumerate() {
                fetch(slots, entries, index + AHEAD);
                slots[find(slots, position)]
                    .mark
                    .checked_sub(1)
                    .into_iter()
                    .for_each(|moves| found(position, moves));
            }
        }
    }

    /// Empties the batch into a table that counts no moves, and gives the positions that are new to it.
    pub fn take_in(&self, batch: &mut Batch<W>, budget: &Budget) -> Result<(Vec<W>, Lease)> {
        let mut fresh = Vec::new();
        self.improve(batch, 0, budget, |position, _| fresh.push(position))?;
        fresh.shrink_to_fit();
        budget.reserve(size_of_val(&fresh[..]) as u64 + 64).map(|lease| (fresh, lease))
    }

    /// Empties the batch into the table, and calls `better` with each entry that had more moves or none.
    #[inline(always)]
    pub fn improve(
        &self,
        batch: &mut Batch<W>,
        moves: u8,
        budget: &Budget,
        mut better: impl FnMut(W, u16),
    ) -> Result<()> {
        for (shard, entries) in batch.by_shard() {
            let mut shard = lock(&self.0[shard]);
            shard.reserve(entries.len(), budget)?;
            let (slots, mut added) = (shard.slots_mut(), 0);
            (0..AHEAD.min(entries.len())).for_each(|index| fetch(slots, entries, index));
            for (index, &(position, number)) in entries.iter().enumerate() {
                fetch(slots, entries, index + AHEAD);
                let slot = &mut slots[find(slots, position)];
                if slot.mark.wrapping_sub(1) > moves {
                    added += usize::from(slot.mark == 0);
                    *slot = Slot { position, mark: moves + 1 };
                    better(position, number);
                }
            }
            shard.len += added;
        }
        Ok(())
    }
}
