//! One thread's tables, in which it merges a shard's children.

use super::probing::Probing;
use super::select;
use crate::board::word::Word;
use crate::enumerate::hash::counts::Sums;
use crate::enumerate::hash::expander::{Children, Emit, Expansion};
use crate::enumerate::hash::layout::{Feed, Rule};
use crate::enumerate::hash::perfect::PerfectHash;
use crate::enumerate::hash::{Shard, slices};
use crate::error::Result;

/// Parents are taken this many at a time, so that they and their children's slots stay in the first-level cache.
const BATCH: usize = 1024;
/// A perfect table is cleared and scanned whole, which pays once it is offered a key for this many slots.
const SLOTS_PER_KEY: usize = 8;

pub(super) struct Tables<'a, W> {
    job: &'a Expansion<'a, W>,
    hash: Option<&'a PerfectHash>,
    /// The most entries in a probed slice.
    most: usize,
    sums: Sums,
    probing: Probing<W>,
    occupied: Vec<u32>,
}

/// The ways into a shard.
struct Inflow<'a> {
    /// Each page that has parents, by its index, with its feeds.
    sources: Vec<(usize, &'a [Feed])>,
    stabilizer: &'a [usize],
    /// The most children that a slot gets: one for each feed and each symmetry that keeps the prefix.
    terms: usize,
}

impl<'a, W: Word> Tables<'a, W> {
    pub fn new(job: &'a Expansion<'a, W>, hash: Option<&'a PerfectHash>, most: usize) -> Self {
        Self { job, hash, most, sums: Sums::default(), probing: Probing::new(), occupied: Vec::new() }
    }

    /// Emits the shard `target`, if any child falls in it.
    pub fn make(&mut self, target: u64, emit: Emit<W>) -> Result<()> {
        let Expansion { layout, from, direction, pegs, count_bits, .. } = *self.job;
        let (feeds, stabilizer) = (layout.feeds(target, direction), &layout.stabilizer(target));
        let by_source = feeds.chunk_by(|a, b| a.source == b.source);
        let sources =
            by_source.flat_map(|feeds| slices::of(from, feeds[0].source).map(move |index| (index, feeds)));
        let inflow =
            Inflow { sources: sources.collect(), stabilizer, terms: feeds.len() * (stabilizer.len() + 1) };
        let offered: usize =
            inflow.sources.iter().map(|(index, feeds)| from.items(*index) as usize * feeds.len()).sum();
        let emit = |id: u64, shard: Shard<W>| if shard.keys.is_empty() { Ok(()) } else { emit(id, shard) };

        let perfect = self.hash.and_then(|hash| Some((hash, hash.group(target, pegs)?)));
        if let Some((hash, group)) = perfect.filter(|(_, group)| offered * SLOTS_PER_KEY >= group.size()) {
            self.sums.reset(count_bits, inflow.terms);
            self.sums.grow(group.size());
            let (sums, mut slots) = (&mut self.sums, [0; BATCH]);
            inflow.each(self.job, |source, feed, batch, places| {
                let children = inflow.children(self.job, source, feed, batch, places);
                let slots = &mut slots[..children.places.len()];
                hash.slots(group, &children, slots);
                sums.add(slots, &source.counts, children.places);
            })?;
            self.sums.occupied(&mut self.occupied);
            let (suffixes, high) = (hash.suffixes(group), layout.keys_of(target..target + 1).0);
            let keys =
                self.occupied.iter().map(|&slot| high | W::narrow(suffixes[slot as usize].into())).collect();
            return emit(target, Shard { keys, counts: self.sums.pick(&self.occupied) });
        }
        let mut floor = Some(W::ZERO);
        for slice in 0.. {
            let Some(least) = floor else { break };
            floor = self.probe(&inflow, least)?;
            emit(slices::id(target, slice), self.sorted())?;
        }
        Ok(())
    }

    /// Merges the children from `floor` up, as far as they fit. Gives the first key that did not.
    fn probe(&mut self, inflow: &Inflow, floor: W) -> Result<Option<W>> {
        let (job, mut ceiling, mut slots, mut keys) = (self.job, None, [0; BATCH], [W::ZERO; BATCH]);
        self.sums.reset(job.count_bits, inflow.terms);
        self.probing.clear();
        inflow.each(job, |source, feed, batch, places| {
            let is_sliced = floor > W::ZERO || ceiling.is_some();
            let is_wanted = |low: W, high: W| high >= floor && ceiling.is_none_or(|ceiling| low < ceiling);
            // A feed with no symmetry adds the same number to every key, so a batch's two ends bound its children.
            if is_sliced && feed.symmetry == 0 && inflow.stabilizer.is_empty() {
                let rule = job.layout.rules(job.direction)[feed.jump];
                let [low, high] = [batch, (batch + BATCH).min(source.keys.len()) - 1]
                    .map(|at| after(source.keys[at], rule));
                if !is_wanted(low, high) {
                    return;
                }
            }
            let children = inflow.children(job, source, feed, batch, places);
            let mut found = children.places.len();
            keys.iter_mut().zip(children.canonical(job)).for_each(|(key, child)| *key = child);
            if is_sliced {
                for at in 0..std::mem::take(&mut found) {
                    (keys[found], places[found]) = (keys[at], places[at]);
                    found += usize::from(is_wanted(keys[found], keys[found]));
                }
            }
            self.probing.slots(&keys[..found], &mut slots[..found]);
            self.sums.grow(self.probing.len());
            self.sums.add(&slots[..found], &source.counts, &places[..found]);
            if self.probing.len() > self.most {
                ceiling = Some(self.put_off_some(inflow.terms));
            }
        })?;
        Ok(ceiling)
    }

    /// Drops the greatest third of the probed keys, and gives the least of those.
    fn put_off_some(&mut self, terms: usize) -> W {
        let Shard { keys, counts } = self.sorted();
        let kept = 2 * keys.len() / 3;
        let mut slots = vec![0; kept];
        self.probing.clear();
        self.probing.slots(&keys[..kept], &mut slots);
        self.sums.reset(self.job.count_bits, terms);
        self.sums.grow(kept);
        self.sums.add(&slots, &counts, &slots);
        keys[kept]
    }

    fn sorted(&self) -> Shard<W> {
        let (keys, slots) = self.probing.sorted();
        Shard { keys, counts: self.sums.pick(&slots) }
    }
}

/// What a jump would make of a key if it allowed it.
fn after<W: Word>(key: W, Rule { needs, mask }: Rule<W>) -> W {
    let (key, lost, gained) = (key.wide(), needs.wide(), (mask ^ needs).wide());
    let sum = key.saturating_add(gained.saturating_sub(lost)).saturating_sub(lost.saturating_sub(gained));
    W::narrow(sum.min(W::narrow(u128::MAX).wide()))
}

impl Inflow<'_> {
    /// Calls `batch` with each source, each of its feeds, the place of each batch's first parent, and room for places.
    #[inline(always)]
    fn each<W: Word>(
        &self,
        job: &Expansion<W>,
        mut batch: impl FnMut(&Shard<W>, Feed, usize, &mut [u32]),
    ) -> Result<()> {
        let mut places = [0; BATCH];
        for &(index, feeds) in &self.sources {
            let source = job.from.get(index)?;
            for first in (0..source.keys.len()).step_by(BATCH) {
                job.session.deadline().check()?;
                feeds.iter().for_each(|&feed| batch(&source, feed, first, &mut places));
            }
        }
        Ok(())
    }

    /// The children that a feed gives a batch.
    #[inline(always)]
    fn children<'b, W: Word>(
        &'b self,
        job: &Expansion<W>,
        source: &'b Shard<W>,
        feed: Feed,
        first: usize,
        places: &'b mut [u32],
    ) -> Children<'b, W> {
        let (parents, rule) = (&source.keys, job.layout.rules(job.direction)[feed.jump]);
        let found =
            select::legal(&parents[first..parents.len().min(first + BATCH)], rule, first as u32, places);
        Children {
            parents,
            places: &places[..found],
            flip: rule.mask,
            symmetry: feed.symmetry,
            stabilizer: self.stabilizer,
        }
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
