//! Counts solutions level by level, from the full block forwards and from the lone survivor backwards.
//!
//! Only the survivor's identity matters, so each home is counted apart. A stone keeps the parities of its
//! coordinates, its colour. A level is split into shards by the stones of each colour and the survivor's cell.
//! A shard is fed by few others, in known ways, so each is built alone, in a table that stays in cache.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::Block;
use super::frame::{Frame, Line, Stones, Way, colour};
use crate::error::{Error, Result};
use crate::games::Point;
use crate::runtime::parallel::prelude::*;
use crate::runtime::{Budget, Context, machine};
use crate::store::{Page, PageStore, PageWriter, take_u64};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Shard {
    colours: [i32; 4],
    survivor: u8,
}

/// A kind of jump, which leads from all of one shard into one other.
#[derive(Clone, Copy)]
enum Feed {
    /// Any stone but the survivor jumps one of this colour.
    Over(usize),
    Survivor(Line),
}

/// The memory for each position of a page while it is made: its table as that grows, itself, and a source read back.
const WORKING_BYTES: u64 = 320;

/// Positions, each with the paths between it and one end.
struct Positions(Vec<(Stones, u64)>);

impl Page for Positions {
    const EFFORT: i32 = 1;

    fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    fn items(&self) -> u64 {
        self.0.len() as u64
    }

    fn encode(&self, out: &mut Vec<u8>) {
        let words = self.0.iter().flat_map(|(stones, paths)| stones.0.iter().chain([paths]));
        out.extend(words.flat_map(|word| word.to_le_bytes()));
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let position = |mut field: &[u8]| {
            let mut next = || take_u64(&mut field).unwrap_or(0);
            (Stones(std::array::from_fn(|_| next())), next())
        };
        Some(Self(bytes.chunks_exact(size_of::<(Stones, u64)>()).map(position).collect()))
    }
}

/// A level's pages, and the ids of the pages of each shard.
struct Level {
    pages: PageStore<Positions>,
    shards: BTreeMap<Shard, Vec<u64>>,
}

type Source<'a> = (u8, Feed, &'a [u64]);

impl Level {
    fn page(&self, id: u64) -> Result<Arc<Positions>> {
        self.pages.get(self.pages.find(id).expect("a shard lists only its level's pages"))
    }

    fn size(&self) -> u64 {
        (0..self.pages.len()).map(|index| self.pages.items(index)).sum()
    }
}

/// What a count works with. What does not fit the budget is spilled.
struct Counter {
    frame: Frame,
    budget: Budget,
    /// The most positions on a page.
    most: usize,
}

pub(super) fn solutions(block: Block, context: &Context) -> Result<BigUint> {
    let (budget, deadline) = (context.budget(0), &context.deadline);
    let (_working, most) =
        (budget.lease(budget.limit() / 2), budget.limit() / 2 / WORKING_BYTES / context.threads as u64);
    let counter = Counter { frame: Frame::new(block), budget, most: most as usize };
    let mut homes = BTreeMap::<Point, u32>::new();
    for (x, y) in block.cells() {
        let (x, y) = (x.min(block.width - 1 - x), y.min(block.height - 1 - y));
        let least_image = if block.width == block.height { (x.min(y), x.max(y)) } else { (x, y) };
        *homes.entry(least_image).or_default() += 1;
    }
    let of_home = |(done, (&home, &images))| match counter.count(block, home) {
        Err(Error::Stopped(_)) => {
            Err(deadline.stopped(&format!(" with {done} of the survivor's {} cells counted", homes.len())))
        }
        solutions => Ok(BigUint::from(solutions?) * images),
    };
    context.install(|| homes.iter().enumerate().map(of_home).sum())
}

impl Counter {
    fn count(&self, block: Block, home: Point) -> Result<u128> {
        let (frame, writer) = (&self.frame, || PageWriter::new(&self.budget, machine::spill_folder()));
        let end = |cells: Vec<Point>| {
            let colours = std::array::from_fn(|wanted| {
                cells.iter().filter(|&&cell| colour(cell) == wanted).count() as i32
            });
            let (shard, pages) = (Shard { colours, survivor: frame.index(home) }, writer());
            pages.put(0, Positions(vec![(frame.stones(cells), 1)]))?;
            Ok::<_, Error>(Level { pages: pages.finish()?, shards: [(shard, vec![0])].into() })
        };
        let (mut near, mut far) = (end(block.cells().collect())?, end(vec![home])?);
        let full = near.shards.keys().next().expect("an end has one shard").colours;
        let mut way = Way::Forwards;
        for jumps_apart in (1..block.stones()).rev() {
            if far.size() < near.size() {
                (near, far, way) = (far, near, way.reversed());
            }
            let targets = sources(frame, &near, way, full).into_par_iter();
            // The last jump joins the two levels, so the widest is never stored.
            if jumps_apart == 1 {
                let join = |sources: &[Source], id: u64| self.join(&near, way, sources, &*far.page(id)?);
                let of_shard = |(shard, sources): (Shard, Vec<Source>)| {
                    far.shards
                        .get(&shard)
                        .into_iter()
                        .flatten()
                        .map(|&id| join(&sources, id))
                        .sum::<Result<u128>>()
                };
                return targets.map(of_shard).sum();
            }
            let (pages, next) = (writer(), AtomicU64::new(0));
            let of_shard = |(shard, sources): (Shard, Vec<Source>)| {
                let mut ids = Vec::new();
                self.merge(&near, way, &sources, |page| {
                    ids.push(next.fetch_add(1, Relaxed));
                    pages.put(ids[ids.len() - 1], page)
                })?;
                Ok((shard, ids))
            };
            let mut shards: BTreeMap<Shard, Vec<u64>> = targets.map(of_shard).collect::<Result<_>>()?;
            shards.retain(|_, ids| !ids.is_empty());
            near = Level { pages: pages.finish()?, shards };
        }
        Ok(1)
    }

    fn children(
        &self,
        level: &Level,
        way: Way,
        sources: &[Source],
        mut visit: impl FnMut(Stones, u64),
    ) -> Result<()> {
        for (survivor, feed, id) in
            sources.iter().flat_map(|&(survivor, feed, ids)| ids.iter().map(move |&id| (survivor, feed, id)))
        {
            for &(stones, paths) in &level.page(id)?.0 {
                match feed {
                    Feed::Survivor(line) if line.open(stones, way) => visit(stones ^ line.cells, paths),
                    Feed::Survivor(_) => {}
                    Feed::Over(taken) => {
                        self.frame.children(stones, survivor, taken, way, |child| visit(child, paths))
                    }
                }
            }
        }
        Ok(())
    }

    /// Makes a shard's pages, each of a range of hashes. When one overflows, its upper half is put off.
    fn merge(
        &self,
        level: &Level,
        way: Way,
        sources: &[Source],
        mut emit: impl FnMut(Positions) -> Result<()>,
    ) -> Result<()> {
        let (mut range, end) = (0..1 << 63, 1 << 63);
        while range.start < end {
            let mut merged = FxHashMap::<Stones, u64>::default();
            let mut is_whole = range == (0..end);
            self.children(level, way, sources, |child, paths| {
                if is_whole || range.contains(&hash(&child)) {
                    let sum = merged.entry(child).or_default();
                    *sum = sum
                        .checked_add(paths)
                        .expect("half a game of 16 stones has far fewer than 2^64 paths");
                    if merged.len() > self.most {
                        halve(&mut merged, &mut range);
                        is_whole = false;
                    }
                }
            })?;
            range = range.end..end.min(range.end.saturating_add(range.end - range.start));
            if !merged.is_empty() {
                emit(Positions(merged.into_iter().collect()))?;
            }
        }
        Ok(())
    }

    fn join(&self, level: &Level, way: Way, sources: &[Source], others: &Positions) -> Result<u128> {
        let (others, mut total) = (FxHashMap::from_iter(others.0.iter().copied()), 0);
        self.children(level, way, sources, |child, paths| {
            total += others.get(&child).map_or(0, |&onwards| u128::from(paths) * u128::from(onwards));
        })?;
        Ok(total)
    }
}

#[inline(never)]
fn hash(stones: &Stones) -> u64 {
    xxh3_64(bytemuck::cast_slice(&stones.0)) >> 1
}

#[cold]
fn halve(merged: &mut FxHashMap<Stones, u64>, range: &mut Range<u64>) {
    range.end = range.start + (range.end - range.start).div_ceil(2);
    *merged = std::mem::take(merged).into_iter().filter(|entry| range.contains(&hash(&entry.0))).collect();
}

/// The shards of the next level, each with what feeds it.
fn sources<'a>(
    frame: &Frame,
    level: &'a Level,
    way: Way,
    full: [i32; 4],
) -> BTreeMap<Shard, Vec<Source<'a>>> {
    let mut sources = BTreeMap::<Shard, Vec<Source>>::new();
    for ((shard, ids), taken) in level.shards.iter().flat_map(|shard| (0..4).map(move |taken| (shard, taken)))
    {
        let mut colours = shard.colours;
        colours[taken] += if way == Way::Forwards { -1 } else { 1 };
        if (0..=full[taken]).contains(&colours[taken]) {
            let by_survivor = frame.lines(shard.survivor, taken).map(|line| (line.far, Feed::Survivor(line)));
            for (survivor, feed) in by_survivor.chain([(shard.survivor, Feed::Over(taken))]) {
                sources.entry(Shard { colours, survivor }).or_default().push((shard.survivor, feed, ids));
            }
        }
    }
    sources
}
