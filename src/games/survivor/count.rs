//! Counts solutions level by level, from the full block forwards and from the lone survivor backwards.
//!
//! Only the survivor's identity matters, so each home is counted apart. A stone keeps the parities of its
//! coordinates, its colour. A level is split into shards by the stones of each colour and the survivor's cell.
//! A shard is fed by few others, in known ways, so each is built alone, in a table that stays in cache.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Block;
use super::frame::{Frame, Line, Stones, Way, colour};
use crate::Result;
use crate::control::Deadline;
use crate::games::Point;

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

/// Positions, each with the paths between it and one end.
type Positions = Vec<(Stones, u64)>;
type Level = BTreeMap<Shard, Positions>;
type Source<'a> = (u8, Feed, &'a Positions);

pub(super) fn solutions(block: Block, deadline: &Deadline) -> Result<BigUint> {
    let frame = Frame::new(block);
    let mut homes = BTreeMap::<Point, u32>::new();
    for (x, y) in block.cells() {
        let (x, y) = (x.min(block.width - 1 - x), y.min(block.height - 1 - y));
        let least_image = if block.width == block.height { (x.min(y), x.max(y)) } else { (x, y) };
        *homes.entry(least_image).or_default() += 1;
    }
    let of_home = |(done, (&home, &images))| match count(&frame, block, home, deadline) {
        Ok(solutions) => Ok(BigUint::from(solutions) * images),
        Err(_) => {
            Err(deadline.stopped(&format!(" with {done} of the survivor's {} cells counted", homes.len())))
        }
    };
    homes.iter().enumerate().map(of_home).sum()
}

fn count(frame: &Frame, block: Block, home: Point, deadline: &Deadline) -> Result<u128> {
    let end = |cells: Vec<Point>| {
        let colours =
            std::array::from_fn(|own| cells.iter().filter(|&&cell| colour(cell) == own).count() as i32);
        Level::from([(Shard { colours, survivor: frame.index(home) }, vec![(frame.stones(cells), 1)])])
    };
    let (mut near, mut far) = (end(block.cells().collect()), end(vec![home]));
    let full = near.keys().next().expect("an end has one shard").colours;
    let mut way = Way::Forwards;
    for jumps_apart in (1..block.stones()).rev() {
        let size = |level: &Level| level.values().map(Vec::len).sum::<usize>();
        if size(&far) < size(&near) {
            (near, far, way) = (far, near, way.reversed());
        }
        let targets = sources(frame, &near, way, full).into_par_iter();
        // The last jump joins the two levels, so the widest is never stored.
        if jumps_apart == 1 {
            return targets
                .filter_map(|(shard, sources)| Some(join(frame, way, &sources, far.get(&shard)?, deadline)))
                .sum();
        }
        near = targets
            .map(|(shard, sources)| Ok((shard, merge(frame, way, &sources, deadline)?)))
            .collect::<Result<_>>()?;
        near.retain(|_, positions| !positions.is_empty());
    }
    Ok(1)
}

/// The shards of the next level, each with what feeds it.
fn sources<'a>(
    frame: &Frame,
    level: &'a Level,
    way: Way,
    full: [i32; 4],
) -> BTreeMap<Shard, Vec<Source<'a>>> {
    let mut sources = BTreeMap::<Shard, Vec<Source>>::new();
    for ((shard, positions), taken) in level.iter().flat_map(|shard| (0..4).map(move |taken| (shard, taken)))
    {
        let mut colours = shard.colours;
        colours[taken] += if way == Way::Forwards { -1 } else { 1 };
        if (0..=full[taken]).contains(&colours[taken]) {
            let own = frame.lines(shard.survivor, taken).map(|line| (line.far, Feed::Survivor(line)));
            for (survivor, feed) in own.chain([(shard.survivor, Feed::Over(taken))]) {
                sources.entry(Shard { colours, survivor }).or_default().push((
                    shard.survivor,
                    feed,
                    positions,
                ));
            }
        }
    }
    sources
}

fn children(
    frame: &Frame,
    way: Way,
    sources: &[Source],
    deadline: &Deadline,
    mut visit: impl FnMut(Stones, u64),
) -> Result<()> {
    for &(survivor, feed, positions) in sources {
        deadline.check()?;
        for &(stones, paths) in positions {
            match feed {
                Feed::Survivor(line) if line.open(stones, way) => visit(stones ^ line.cells, paths),
                Feed::Survivor(_) => {}
                Feed::Over(taken) => {
                    frame.children(stones, survivor, taken, way, |child| visit(child, paths))
                }
            }
        }
    }
    Ok(())
}

fn merge(frame: &Frame, way: Way, sources: &[Source], deadline: &Deadline) -> Result<Positions> {
    let mut merged = FxHashMap::<Stones, u64>::default();
    children(frame, way, sources, deadline, |child, paths| {
        let sum = merged.entry(child).or_default();
        *sum = sum.checked_add(paths).expect("half a game of 16 stones has far fewer than 2^64 paths");
    })?;
    Ok(merged.into_iter().collect())
}

fn join(
    frame: &Frame,
    way: Way,
    sources: &[Source],
    others: &Positions,
    deadline: &Deadline,
) -> Result<u128> {
    let others: FxHashMap<Stones, u64> = others.iter().copied().collect();
    let mut total = 0;
    children(frame, way, sources, deadline, |child, paths| {
        total += others.get(&child).map_or(0, |&onwards| u128::from(paths) * u128::from(onwards));
    })?;
    Ok(total)
}
