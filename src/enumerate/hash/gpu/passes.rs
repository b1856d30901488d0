//! Deals a level's shards out to passes. A pass fills one table, in which each of its shards has a region.
//!
//! A region's size is a guess. One that proves too small is thrown away and made again in a later pass:
//! larger, or as two slices of its keys once it would outgrow the table.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::super::engine::Expansion;
use super::format::Format;
use crate::board::word::Word;
use crate::enumerate::walk::driver::ADVICE;
use crate::{Error, Result};

/// `PROBES` in shaders/helpers/table.wgsl.
pub(super) const LEAST_SLOTS: usize = 64;
/// A route has sixteen bits for its region's number.
pub(super) const MOST_REGIONS: usize = 1 << 16;
/// Slots for each key expected. A region works up to about four fifths full, so the guess may be half the truth.
const HEADROOM: f64 = 2.5;
/// How many shards' feeds are worked out at a time.
const LOOKAHEAD: usize = 256;
const ROUTE_WORDS: usize = 12;

/// Keys for each (parent, jump) offered to a shard. It changes slowly, so the last level predicts the next.
#[derive(Default)]
pub(super) struct Yields {
    by_prefix: FxHashMap<u64, f32>,
    /// Keys and offers over all shards, the older levels counting for less.
    overall: (f64, f64),
}

impl Yields {
    pub fn record(&mut self, shard: &Target, keys: usize) {
        self.overall = (self.overall.0 + keys as f64, self.overall.1 + shard.offered as f64);
        // A small shard says little about its successor.
        if keys >= LEAST_SLOTS {
            self.by_prefix.insert(shard.prefix, keys as f32 / shard.offered as f32);
        }
    }

    pub fn age(&mut self) {
        self.overall = (self.overall.0 / 8.0, self.overall.1 / 8.0);
    }

    fn slots(&self, shard: &Target) -> usize {
        let unknown = 2.0 * (self.overall.0 + 1.0) / (self.overall.1 + 16.0);
        let share = self.by_prefix.get(&shard.prefix).map_or(unknown, |&share| share.into());
        (share.min(1.0) * shard.offered as f64 * HEADROOM) as usize
    }
}

/// A shard of the new level.
pub(super) struct Target {
    pub prefix: u64,
    /// The source's index in the old level, the jump and the symmetry.
    feeds: Vec<(u32, u16, u16)>,
    offered: u64,
    /// A bit for each symmetry that keeps the prefix, the identity apart.
    stabilizer: u32,
}

/// The part of a table that takes a shard, or a slice of one.
#[derive(Clone)]
pub(super) struct Region {
    pub shard: Arc<Target>,
    /// A 1, and below it the hash bits that its keys have. The whole shard is 1.
    pub slice: u32,
    pub slots: usize,
    /// Its first word in the table.
    pub first: usize,
}

pub(super) struct Pass {
    pub regions: Vec<Region>,
    /// How much of the table they take.
    pub words: usize,
}

/// `Route` in shaders/hash_expand.wgsl for each feed of a pass, and which of them belong to each source.
pub(super) struct Routes {
    pub records: Vec<[[u32; 4]; 3]>,
    pub by_source: FxHashMap<usize, Range<usize>>,
}

pub(super) struct Passes<'a, W> {
    job: &'a Expansion<'a, W>,
    /// The words in a slot, and the slots in a table.
    stride: usize,
    capacity: usize,
    most_routes: usize,
    cramped: bool,
    unseen: &'a [u64],
    waiting: VecDeque<Region>,
}

impl<'a, W: Word> Passes<'a, W> {
    /// Tables have `words` words, and no buffer more than `piece`.
    pub fn new(job: &'a Expansion<'a, W>, stride: usize, words: usize, piece: usize, cramped: bool) -> Self {
        let (capacity, most_routes) = (words / stride, piece / 4 / ROUTE_WORDS);
        Self { job, stride, capacity, most_routes, cramped, unseen: job.targets, waiting: VecDeque::new() }
    }

    /// The share of the shards that have been dealt out.
    pub fn done(&self) -> f64 {
        1.0 - ((self.unseen.len() + self.waiting.len()) as f64 / self.job.targets.len() as f64).min(1.0)
    }

    pub fn next(&mut self, yields: &Yields) -> Option<Pass> {
        let (mut regions, mut slots, mut routes) = (Vec::new(), 0, 0);
        while regions.len() < MOST_REGIONS && routes <= self.most_routes {
            while self.waiting.is_empty() && !self.unseen.is_empty() {
                self.look_ahead(yields);
            }
            let Some(region) = self.waiting.pop_front() else { break };
            if slots + region.slots > self.capacity {
                self.waiting.push_front(region);
                break;
            }
            let first = slots * self.stride;
            (slots, routes) = (slots + region.slots, routes + region.shard.feeds.len());
            regions.push(Region { first, ..region });
        }
        (!regions.is_empty()).then_some(Pass { regions, words: slots * self.stride })
    }

    fn look_ahead(&mut self, yields: &Yields) {
        let Expansion { layout, from, direction, .. } = *self.job;
        let target = |&prefix: &u64| {
            let present = layout.feeds(prefix, direction).into_iter().filter_map(|feed| {
                Some((from.find(feed.source)? as u32, feed.jump as u16, feed.symmetry as u16))
            });
            let feeds: Vec<_> = present.collect();
            let offered = feeds.iter().map(|feed| from.items(feed.0 as usize)).sum();
            let stabilizer = layout.stabilizer(prefix).into_iter().map(|symmetry| 1 << symmetry).sum();
            (offered > 0).then(|| Arc::new(Target { prefix, feeds, offered, stabilizer }))
        };
        let some;
        (some, self.unseen) = self.unseen.split_at(self.unseen.len().min(LOOKAHEAD));
        for shard in some.par_iter().with_min_len(8).filter_map(target).collect::<Vec<_>>() {
            let slots = LEAST_SLOTS + if self.cramped { 0 } else { yields.slots(&shard) };
            let slices = slots.div_ceil(self.capacity).next_power_of_two();
            let (slots, slices) = ((slots / slices).max(LEAST_SLOTS), slices as u32..2 * slices as u32);
            self.waiting.extend(slices.map(|slice| Region { shard: shard.clone(), slice, slots, first: 0 }));
        }
    }

    /// Puts a region that overflowed back in line, with more room.
    pub fn retry(&mut self, region: Region) -> Result<()> {
        if region.slots < self.capacity {
            self.waiting.push_front(Region { slots: self.capacity.min(4 * region.slots), ..region });
            return Ok(());
        }
        // No table is full that has more slots than its shard has children.
        let top = 1 << region.slice.ilog2();
        if top > 1 << 30 || u64::from(top) > 16 * region.shard.offered {
            return Err(Error::Check(format!("a table on the GPU stays full at any size; {ADVICE}")));
        }
        for slice in [region.slice + top, region.slice + 2 * top] {
            self.waiting.push_front(Region { slice, ..region.clone() });
        }
        Ok(())
    }
}

impl Pass {
    pub fn routes<W: Word>(&self, job: &Expansion<W>, format: Format) -> Routes {
        let of_region = |(number, region): (usize, &'_ Region)| -> Vec<_> {
            region
                .shard
                .feeds
                .iter()
                .map(|&(source, jump, symmetry)| (source, jump, symmetry, number as u32))
                .collect()
        };
        let mut feeds: Vec<_> =
            self.regions.par_iter().enumerate().with_min_len(64).flat_map_iter(of_region).collect();
        feeds.par_sort_unstable_by_key(|feed| (feed.0, feed.1));
        let (mut by_source, mut first) = (FxHashMap::default(), 0);
        for feeds in feeds.chunk_by(|a, b| a.0 == b.0) {
            by_source.insert(feeds[0].0 as usize, first..first + feeds.len());
            first += feeds.len();
        }
        let record = |&(_, jump, symmetry, number): &(u32, u16, u16, u32)| {
            let (rule, region) =
                (job.layout.rules(job.direction)[usize::from(jump)], &self.regions[number as usize]);
            let about = number | u32::from(symmetry) << 16 | region.shard.stabilizer << 20;
            let place = [region.first as u32, region.slots as u32, about, region.slice];
            [format.words(rule.needs), format.flips(rule.mask, symmetry.into()), place]
        };
        Routes { records: feeds.par_iter().with_min_len(1024).map(record).collect(), by_source }
    }
}
