//! Carries rounds out. The new level stays on the card as far as there is room, and the rest goes to the host.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::blocks::{Blocks, Place, Placed, key, with_blocks};
use super::kernels::{JUMP, MASK, MERGE, cells};
use super::round::{Origin, Round};
use super::turns::Turns;
use crate::Result;
use crate::enumerate::bitmap::advance::Emit;
use crate::enumerate::bitmap::block::Shape;
use crate::enumerate::bitmap::bundle::Bundle;
use crate::enumerate::bitmap::directory::Listed;
use crate::enumerate::bitmap::geometry::halves::Half;
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::bitmap::kernels::rows::or_all;
use crate::gpu::{Buffer, Call, Downloads, Jobs, Stream};
use crate::store::{Filler, Parked};

/// A share of a block in the outbox, and whether it completes the block.
type Leaving = (Placed, bool);

pub(super) struct Builder<'a> {
    stream: &'a mut Stream,
    /// The first blocks of `all`, which stay on the card.
    kept: Blocks,
    all: Vec<Placed>,
    /// For each block, the halves still to come, and for a kept one whether it has been written to.
    awaited: Vec<u8>,
    written: Vec<bool>,
    within: Option<Listed<'a>>,
    views: Buffer,
    parts: Buffer,
    downloads: Downloads<Leaving>,
    arrivals: Arrivals<'a>,
}

/// Joins the shares of the blocks that the card has no room for.
pub(super) struct Arrivals<'a> {
    pub emit: Emit<'a>,
    pub parking: Filler<Bundle>,
    pub unfinished: FxHashMap<u64, Parked<Bundle>>,
}

impl<'a> Builder<'a> {
    /// `all` is the new level's blocks in order of key, with the halves of each. `kept` has none yet.
    pub fn new(
        stream: &'a mut Stream,
        mut kept: Blocks,
        (all, awaited): (Vec<Placed>, Vec<u8>),
        within: Option<Listed<'a>>,
        [views, parts]: [Buffer; 2],
        arrivals: Arrivals<'a>,
    ) -> Result<Self> {
        loop {
            let (rest, most) = (&all[kept.placed.len()..], stream.piece().min(stream.room()));
            if kept.add_segment(stream, rest, most, Stream::keep)? == 0 {
                break;
            }
        }
        let (written, downloads) = (vec![false; kept.placed.len()], Downloads::new());
        Ok(Self { stream, kept, all, awaited, written, within, views, parts, downloads, arrivals })
    }

    /// An empty round that fits the buffers.
    pub fn round<'b>(&self) -> Round<'b> {
        Round::new(self.views.words().min(self.parts.words()) / 2, self.stream.transfer() / 2)
    }

    /// Whether the block with that number has no place on the card.
    pub fn leaves(&self, block: usize) -> bool {
        block >= self.kept.placed.len()
    }

    /// Makes a round's shares from `from`, and empties it. `jump_args` are those of the jump kernel.
    pub fn carry_out(&mut self, round: &mut Round, from: Listed, jump_args: &[u32]) -> Result<()> {
        let (tables, views, parts) = (self.kept.tables.clone(), self.views.clone(), self.parts.clone());
        with_blocks(self.stream, from, round.views.iter().copied(), |stream, source, items| {
            let mut turns = Turns::default();
            items.iter().for_each(|&(first, (turn, view))| turns.add(&tables, first, view, turn));
            turns.run(stream, &tables, [source, &parts, &views])
        })?;

        // For each segment and then the outbox: what is made in place, turned from parts, and turned from views.
        let mut jobs: Vec<(Jobs<2>, Turns, Turns)> =
            (0..=self.kept.segments.len()).map(|_| Default::default()).collect();
        let (mut across, mut part, mut outgoing) = (Jobs::default(), 0, Outgoing::default());
        // In the order in which the kernels run, since the first to reach a block overwrites it.
        let in_place = |origin: Origin| matches!(origin, Origin::Jumps { turn: None, .. });
        let shares = |first: bool| round.shares.iter().filter(move |share| in_place(share.origin) == first);
        for share in shares(true).chain(shares(false)) {
            self.awaited[share.block] -= u8::from(share.is_last);
            let (home, first, merges) = match self.kept.placed.get(share.block) {
                Some(block) => (
                    block.segment as usize,
                    block.first,
                    std::mem::replace(&mut self.written[share.block], true),
                ),
                None => {
                    let (first, merges) =
                        outgoing.place(self.all[share.block], self.awaited[share.block] == 0);
                    (self.kept.segments.len(), first, merges)
                }
            };
            let to = if merges { first | MERGE } else { first };
            match share.origin {
                Origin::Jumps { name, size, turn } => {
                    let invocations = size.0 * size.1.div_ceil(256);
                    let Some(turn) = turn else {
                        jobs[home].0.push([to, name], invocations);
                        continue;
                    };
                    across.push([part, name], invocations);
                    jobs[home].1.add(&tables, part, to, turn);
                    part += cells(size) as u32;
                }
                Origin::View(view, turn) => jobs[home].2.add(&tables, view, to, turn),
            }
        }

        let (stream, words) = (&mut *self.stream, 2 * outgoing.cells as usize);
        let (slabs, outbox) = (stream.upload(&round.slabs)?, stream.working(words, words)?);
        let jump = |stream: &mut Stream, to: &Buffer, jobs: &Jobs<2>| {
            let buffers = &[&tables.buffer, &slabs, &views, to];
            stream.run(&Call { kernel: &JUMP, constants: &[], args: jump_args, buffers }, jobs)
        };
        jump(stream, &parts, &across)?;
        let homes = self.kept.segments.iter().map(|segment| &segment.buffer).chain([&outbox]);
        for (home, (in_place, from_parts, from_views)) in homes.zip(&jobs) {
            jump(stream, home, in_place)?;
            from_parts.run(stream, &tables, [&parts, &views, home])?;
            from_views.run(stream, &tables, [&views, &parts, home])?;
        }
        round.clear();

        // The host masks what it gets with the blocks that it holds itself.
        mask(stream, self.within, &outbox, outgoing.blocks.iter().map(|(block, _)| block), false)?;
        let items = outgoing.blocks.into_iter().map(|item| (item, item.0.words()));
        self.downloads.start(stream, &outbox, items, &mut |arrived| self.arrivals.take(arrived))?;
        stream.flush()
    }

    /// Delivers all that leaves the card, and gives what stays.
    pub fn finish(mut self) -> Result<Blocks> {
        for (buffer, blocks) in self.kept.by_segment() {
            mask(self.stream, self.within, buffer, blocks.iter(), true)?;
        }
        self.downloads.finish(self.stream, &mut |arrived| self.arrivals.take(arrived))?;
        Ok(self.kept)
    }
}

/// Keeps of some blocks of a buffer only what `within` has too: on the card, or with `uploading` anywhere.
fn mask<'a>(
    stream: &mut Stream,
    within: Option<Listed>,
    buffer: &Buffer,
    blocks: impl Iterator<Item = &'a Placed>,
    uploading: bool,
) -> Result<()> {
    let Some(within) = within else { return Ok(()) };
    let items = blocks.filter_map(|block| Some((Place::of(within, block.id, block.size())?, block)));
    let items = items.filter(|(place, _)| uploading || matches!(place, Place::Card(..)));
    with_blocks(stream, within, items, |stream, allowed, items| {
        let mut jobs = Jobs::default();
        items
            .iter()
            .for_each(|&(first, block)| jobs.push([first, block.first, block.cells() as u32], block.cells()));
        stream.run(
            &Call { kernel: &MASK, constants: &[("MASK", 1)], args: &[], buffers: &[allowed, buffer] },
            &jobs,
        )
    })
}

/// The blocks in a round's outbox.
#[derive(Default)]
struct Outgoing {
    blocks: Vec<Leaving>,
    by_id: FxHashMap<u64, usize>,
    cells: u32,
}

impl Outgoing {
    /// A block's first cell, and whether the round has placed it before.
    fn place(&mut self, block: Placed, is_whole: bool) -> (u32, bool) {
        let at = *self.by_id.entry(block.id).or_insert(self.blocks.len());
        let is_known = at < self.blocks.len();
        if !is_known {
            self.blocks.push((block.at(self.cells), false));
            self.cells += block.cells() as u32;
        }
        self.blocks[at].1 = is_whole;
        (self.blocks[at].0.first, is_known)
    }
}

impl Arrivals<'_> {
    fn take(&mut self, arrived: Vec<(Leaving, &[u32])>) -> Result<()> {
        let earlier: Vec<_> =
            arrived.iter().map(|((placed, _), _)| self.unfinished.remove(&placed.id)).collect();
        let join = |(((placed, is_whole), words), earlier): ((Leaving, &[u32]), Option<Parked<Bundle>>)| {
            let mut block = placed.block(words);
            if let Some(earlier) = earlier {
                or_all(&mut block, &earlier.take()?.words);
            }
            match is_whole {
                true => (self.emit)(placed.id, block).map(|()| None),
                false => Ok(Some((placed.id, self.parking.park(Bundle::single(block, 0))?))),
            }
        };
        let unfinished = arrived.into_par_iter().zip(earlier).map(join).collect::<Result<Vec<_>>>()?;
        self.unfinished.extend(unfinished.into_iter().flatten());
        Ok(())
    }
}

/// The blocks that the halves make, in order of key, each with its number of halves. The halves get their numbers.
pub(super) fn number(space: &Space, halves: &mut [Vec<Half>]) -> (Vec<Placed>, Vec<u8>) {
    let mut all: Vec<&mut Half> = halves.iter_mut().flatten().collect();
    let mut order: Vec<u64> =
        (0..).zip(&all).map(|(at, half)| u64::from(key(half.block)) << 32 | at).collect();
    order.sort();
    let (mut blocks, mut counts) = (Vec::new(), Vec::new());
    for together in order.chunk_by(|a, b| a >> 32 == b >> 32) {
        let id = all[together[0] as u32 as usize].block;
        together.iter().for_each(|&at| all[at as u32 as usize].block = blocks.len() as u64);
        blocks.push(Placed::new(id, space.size(Shape::from_id(id), 0)));
        counts.push(together.len() as u8);
    }
    (blocks, counts)
}
