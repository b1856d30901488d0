//! Deals a level's shards out to passes. A pass fills one table, in which each of its shards has a region.
//!
//! A shard that is dense enough is placed by ordinal, and always fits. Any other is probed for, in a region whose
//! size is a guess. One that proves too small is thrown away and made again in a later pass: larger, or as two
//! slices of its keys once it would outgrow a transfer.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::kernels::TILE;
use super::sources::Sources;
use super::tables::{Change, Tables};
use crate::board::word::Word;
use crate::enumerate::hash::Layout;
use crate::enumerate::walk::driver::failed_check;
use crate::error::Result;
use crate::gpu::Stream;
use crate::runtime::parallel::prelude::*;

/// `PROBES` in shaders/hash/region.wgsl.
pub(super) const LEAST_SLOTS: usize = 64;
/// Slots for each key expected. A region works up to about four fifths full, so the guess may be half the truth.
const HEADROOM: f64 = 2.5;
/// How many shards' feeds are worked out at a time.
const LOOKAHEAD: usize = 2048;

/// Keys for each (parent, jump) offered to a shard. It changes slowly, so the last level predicts the next.
#[derive(Default)]
pub(super) struct Yields {
    by_prefix: FxHashMap<u32, f32>,
    /// Keys and offers over all shards, the older levels counting for less.
    overall: (f64, f64),
}

impl Yields {
    pub fn record(&mut self, region: &Region, keys: usize) {
        let offered = region.shard.offered as f64 / f64::from(1u32 << region.slice.ilog2());
        self.overall = (self.overall.0 + keys as f64, self.overall.1 + offered);
        // A small shard says little about its successor.
        if keys >= LEAST_SLOTS {
            self.by_prefix.insert(region.shard.prefix, (keys as f64 / offered) as f32);
        }
    }

    pub fn age(&mut self) {
        self.overall = (self.overall.0 / 8.0, self.overall.1 / 8.0);
    }

    fn slots(&self, shard: &Target) -> usize {
        let unknown = 2.0 * (self.overall.0 + 1.0) / (self.overall.1 + 16.0);
        let share = self.by_prefix.get(&shard.prefix).map_or(unknown, |&share| share.into());
        // A small region costs about the same at any size, and a generous one spares the wait for a second try.
        ((share.min(1.0) * shard.offered as f64 * HEADROOM) as usize)
            .max((shard.offered as usize).min(TILE / 4))
    }
}

/// A shard of the new level.
pub(super) struct Target {
    pub prefix: u32,
    /// The number of each source, and the last word of its feed in shaders/hash/expand.wgsl.
    pub feeds: Vec<(u32, u32)>,
    offered: u64,
    /// A bit for each symmetry that keeps the prefix, the identity apart.
    pub stabilizer: u32,
}

impl Target {
    /// Finds the shard's feeds. `offered` is 0 if no parent leads to it.
    pub fn new<W: Word>(Transition { layout, from, change, .. }: Transition<W>, prefix: u64) -> Self {
        let (all, mut feeds, mut offered) = (change.feeds(layout, prefix), Vec::new(), 0);
        for same in all.chunk_by(|a, b| a.source == b.source) {
            let Some(number) = from.find(same[0].source) else { continue };
            feeds.extend(same.iter().map(|feed| (number as u32, (feed.jump << 4 | feed.symmetry) as u32)));
            offered += from.entries[number] * same.len() as u64;
        }
        Self { prefix: prefix as u32, feeds, offered, stabilizer: layout.stabilizer_bits(prefix) }
    }
}

/// The part of a table that takes a shard, or a slice of one.
#[derive(Clone)]
pub(super) struct Region {
    pub shard: Arc<Target>,
    pub slots: usize,
    /// As in shaders/hash/region.wgsl.
    pub ordinals: u32,
    pub slice: u32,
    /// Its first word in the table, and its first tile.
    pub first: usize,
    pub first_tile: usize,
}

impl Region {
    /// A probed region for a whole shard.
    pub fn new(shard: Arc<Target>, slots: usize) -> Self {
        Self { shard, slots, ordinals: 0, slice: 1, first: 0, first_tile: 0 }
    }

    pub fn is_perfect(&self) -> bool {
        self.ordinals != 0
    }

    /// About the host's memory that it takes, in words.
    pub fn host_words(&self) -> usize {
        (size_of::<Self>() + size_of::<Target>()) / 4 + 2 * self.shard.feeds.capacity()
    }

    pub fn tiles(&self) -> std::ops::Range<usize> {
        self.first_tile..self.first_tile + self.slots.div_ceil(TILE)
    }

    /// The first word of one of the region's tiles, and its slots, in a table with `stride` words to a slot.
    pub fn tile(&self, tile: usize, stride: usize) -> (u32, u32) {
        let slot = (tile - self.first_tile) * TILE;
        ((self.first + slot * stride) as u32, TILE.min(self.slots - slot) as u32)
    }

    /// A job that begins with this region, and goes on with `rest`.
    pub fn record<const N: usize>(&self, rest: &[u32]) -> [u32; N] {
        let mut record = [0; N];
        record[..4].copy_from_slice(&[self.first as u32, self.slots as u32, self.ordinals, self.slice]);
        record[4..].copy_from_slice(rest);
        record
    }
}

#[derive(Default)]
pub(super) struct Pass {
    pub regions: Vec<Region>,
    /// The words and the tiles that the regions take.
    pub words: usize,
    pub tiles: usize,
}

impl Pass {
    /// Gives a region its place after the others, in a table with `stride` words to a slot.
    pub fn push(&mut self, region: Region, stride: usize) {
        let region = Region { first: self.words, first_tile: self.tiles, ..region };
        (self.words, self.tiles) = (self.words + region.slots * stride, region.tiles().end);
        self.regions.push(region);
    }
}

/// How a level is made from another, and what every kernel needs to know of the two.
#[derive(Clone, Copy)]
pub(super) struct Transition<'a, W> {
    pub layout: &'a Layout<W>,
    pub tables: &'a Tables,
    pub from: &'a Sources,
    pub change: Change,
    /// The pegs in each new position, and the limbs that its count may need.
    pub pegs: usize,
    pub limbs: usize,
}

impl<W> Transition<'_, W> {
    /// The words in a slot.
    pub fn stride(&self) -> usize {
        self.tables.format.key_words + self.limbs
    }
}

pub(super) struct Passes<'a, W> {
    job: Transition<'a, W>,
    pub yields: &'a mut Yields,
    targets: &'a [u64],
    seen: usize,
    waiting: VecDeque<Region>,
}

impl<'a, W: Word> Passes<'a, W> {
    pub fn new(job: Transition<'a, W>, targets: &'a [u64], yields: &'a mut Yields) -> Self {
        Self { job, yields, targets, seen: 0, waiting: VecDeque::new() }
    }

    /// The share of the shards that have been dealt out.
    pub fn done(&self) -> f64 {
        self.seen.saturating_sub(self.waiting.len()) as f64 / self.targets.len().max(1) as f64
    }

    pub fn next(&mut self, stream: &Stream) -> Option<Pass> {
        let (mut pass, mut feeds, stride) = (Pass::default(), 0, self.job.stride());
        // A feed takes three words of an upload.
        while 12 * feeds <= stream.transfer() {
            while self.waiting.is_empty() && self.seen < self.targets.len() {
                self.look_ahead(stream.tuning.cramped);
            }
            let Some(region) = self.waiting.pop_front() else { break };
            if region.slots * stride > stream.transfer() && region.is_perfect() {
                self.waiting.push_front(self.probed(region.shard, stream.tuning.cramped));
            } else if region.slots * stride > stream.transfer() {
                self.slice(Region { slots: (region.slots / 2).max(LEAST_SLOTS), ..region });
            } else if pass.words + region.slots * stride > stream.piece() {
                self.waiting.push_front(region);
                break;
            } else {
                feeds += region.shard.feeds.len();
                pass.push(region, stride);
            }
        }
        (!pass.regions.is_empty()).then_some(pass)
    }

    /// Takes back a pass for which no table could be allocated.
    pub fn put_back(&mut self, pass: Pass) {
        pass.regions.into_iter().rev().for_each(|region| self.waiting.push_front(region));
    }

    fn look_ahead(&mut self, cramped: bool) {
        let job @ Transition { tables, pegs, .. } = self.job;
        let target =
            |&prefix: &u64| Some(Target::new(job, prefix)).filter(|shard| shard.offered > 0).map(Arc::new);
        let some = &self.targets[self.seen..self.targets.len().min(self.seen + LOOKAHEAD)];
        self.seen += some.len();
        for shard in some.par_iter().with_min_len(128).filter_map(target).collect::<Vec<_>>() {
            // A region placed by ordinal is cleared and scanned whole, which pays once it is offered a parent for
            // each slot.
            let ordinals = tables
                .ordinals(shard.prefix.into(), pegs)
                .filter(|&(_, size)| shard.offered >= size as u64 && !cramped);
            let region = self.probed(shard, cramped);
            self.waiting.push_back(match ordinals {
                Some((ordinals, slots)) => Region { ordinals, slots, ..region },
                None => region,
            });
        }
    }

    fn probed(&self, shard: Arc<Target>, cramped: bool) -> Region {
        let slots = match self.job.change {
            _ if cramped => 0,
            Change::Jump(_) => self.yields.slots(&shard),
            Change::Nothing | Change::Complement => 2 * shard.offered as usize,
        };
        Region::new(shard, LEAST_SLOTS + slots)
    }

    fn slice(&mut self, region: Region) {
        let top = 1 << region.slice.ilog2();
        for slice in [region.slice + top, region.slice + 2 * top] {
            self.waiting.push_front(Region { slice, ..region.clone() });
        }
    }

    /// Puts a region that overflowed back in line, with more room.
    pub fn retry(&mut self, region: Region) -> Result<()> {
        // A region with far more slots than its shard has children cannot be full, so the card is at fault.
        if region.is_perfect()
            || region.slice >= 1 << 24
            || (region.slots as u64) << region.slice.ilog2() > 1024 * region.shard.offered
        {
            return Err(failed_check("a table on the GPU stays full at any size"));
        }
        self.waiting.push_front(Region { slots: 4 * region.slots, ..region });
        Ok(())
    }
}
