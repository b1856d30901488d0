//! Carries rounds out. The new level stays on the card as far as there is room, and the rest goes to the host.

use std::iter::once;

use rustc_hash::FxHashMap;

use super::numbering::Numbering;
use super::round::{Round, RoundHalves};
use super::turns::Turns;
use crate::enumerate::bitmap::advance::Emit;
use crate::enumerate::bitmap::bundle::Bundle;
use crate::enumerate::bitmap::card::blocks::{Blocks, IndexedLevel, Place, Placed, with_blocks};
use crate::enumerate::bitmap::card::kernels::{JUMP, MASK, MASKING, MERGE, cells};
use crate::enumerate::bitmap::card::tables::Tables;
use crate::enumerate::bitmap::kernels::rows::or_all;
use crate::error::Result;
use crate::gpu::{Buffer, Call, Downloads, Jobs, Stream};
use crate::runtime::parallel::prelude::*;
use crate::store::{PageWriter, Parked};

/// A share of a block in the outbox, and whether it completes the block.
type Leaving = (Placed, bool);

/// The jobs that write to one buffer: jumps in place, and turns from the parts and from the views.
#[derive(Default)]
struct Writes {
    in_place: Jobs<2>,
    from_parts: Turns,
    from_views: Turns,
}

/// Builds one level on the card, round by round.
pub(super) struct Builder<'a> {
    stream: &'a mut Stream,
    /// The new level's first blocks, which stay on the card.
    kept: Blocks,
    /// For each kept block, its segment and its first cell, with `MERGE` once it has been written to.
    homes: Vec<[u32; 2]>,
    /// The new level's other blocks, which go to the host, each with the number of halves still to come.
    leaving: Vec<(Placed, u8)>,
    within: Option<IndexedLevel<'a>>,
    views: Buffer,
    parts: Buffer,
    /// The pending jobs for each segment, and then for the outbox: the buffer of what leaves the card.
    writes: Vec<Writes>,
    /// The jumps that write to `parts`, the buffer of halves that have yet to be transposed.
    across: Jobs<2>,
    downloads: Downloads<Leaving>,
    arrivals: Arrivals<'a>,
}

/// Joins the shares of the blocks that the card has no room for.
pub(super) struct Arrivals<'a> {
    pub emit: Emit<'a>,
    pub parking: PageWriter<Bundle>,
    pub unfinished: FxHashMap<u64, Parked<Bundle>>,
}

/// Adds the jobs that make the jumps into halves of that size.
#[inline(always)]
pub(super) fn add_jumps(jobs: &mut Jobs<2>, records: impl Iterator<Item = [u32; 2]>, size: (usize, usize)) {
    jobs.extend(records, size.0 * size.1.div_ceil(256), 4 * cells(size));
}

impl<'a> Builder<'a> {
    /// `kept` has room for the new level's first blocks, and `leaving` is the others, with the halves of each.
    pub fn new(
        stream: &'a mut Stream,
        (kept, leaving): (Blocks, Vec<(Placed, u8)>),
        within: Option<IndexedLevel<'a>>,
        [views, parts]: [Buffer; 2],
        arrivals: Arrivals<'a>,
    ) -> Self {
        let writes = (0..=kept.segments.len()).map(|_| Writes::default()).collect();
        let homes = kept.placed.iter().map(|block| [block.segment, block.first]).collect();
        let (across, downloads) = (Jobs::default(), Downloads::new());
        Self { stream, kept, homes, leaving, within, views, parts, writes, across, downloads, arrivals }
    }

    /// An empty round from that level that fits the buffers.
    pub fn round<'b>(&self, tables: &'b Tables, from: IndexedLevel) -> Round<'b> {
        let (segments, words) =
            (from.card.map_or(0, |card| card.segments.len()), self.views.words().min(self.parts.words()));
        Round::new(tables, segments, words / 2, self.stream.transfer() / 2)
    }

    /// Whether any block has no place on the card.
    pub fn has_leaving(&self) -> bool {
        !self.leaving.is_empty()
    }

    /// Where a share of the block with that number goes: its place in `writes`, and its first cell there, with `MERGE`
    /// if another share came first. `is_last` says that it completes a half.
    #[inline(always)]
    fn place(&mut self, block: usize, is_last: bool, outgoing: &mut Outgoing) -> (usize, u32) {
        match self.homes.get_mut(block) {
            Some([segment, to]) => (*segment as usize, std::mem::replace(to, *to | MERGE)),
            None => {
                let (block, awaited) = &mut self.leaving[block - self.homes.len()];
                *awaited -= u8::from(is_last);
                (self.kept.segments.len(), outgoing.place(*block, *awaited == 0))
            }
        }
    }

    /// Adds the jobs of a round's halves, in the order in which the kernels run: the first to reach a block overwrites it.
    fn add_halves(&mut self, round: &Round, numbering: &Numbering, outgoing: &mut Outgoing) {
        let (tables, mut part, mut placed) = (&*self.kept.tables.clone(), 0, Vec::new());
        for &RoundHalves { alike, middles, slab, is_last } in round.in_place.iter().chain(&round.turned) {
            placed.clear();
            placed.extend(middles.iter().map(|&[middle, stored]| {
                let (home, to) = self.place(numbering.of(alike.stored[1], stored), is_last, outgoing);
                (home, to, slab << 16 | u32::from(middle))
            }));
            for together in placed.chunk_by(|a, b| a.0 == b.0) {
                let writes = &mut self.writes[together[0].0];
                let Some(turn) = alike.turn else {
                    add_jumps(
                        &mut writes.in_place,
                        together.iter().map(|&(_, to, name)| [to, name]),
                        alike.size(),
                    );
                    continue;
                };
                let step = cells(turn.size()) as u32;
                let parts = || {
                    together
                        .iter()
                        .enumerate()
                        .map(|(at, &(_, to, name))| (part + at as u32 * step, to, name))
                };
                add_jumps(&mut self.across, parts().map(|(part, _, name)| [part, name]), turn.size());
                writes.from_parts.add(tables, turn, parts().map(|(part, to, _)| [part, to]));
                part += together.len() as u32 * step;
            }
        }
    }

    /// Makes a round's shares from `from`, and empties it. Unless this is a first level, `jumps` has the numbering of
    /// the new blocks and the arguments of the jump kernel.
    pub fn carry_out(
        &mut self,
        round: &mut Round,
        from: IndexedLevel,
        jumps: Option<(&Numbering, &[u32])>,
    ) -> Result<()> {
        let (tables, views, parts) = (&*self.kept.tables.clone(), &self.views.clone(), &self.parts.clone());
        for (segment, turns) in from.card.iter().flat_map(|card| &card.segments).zip(&mut round.views) {
            turns.run(self.stream, tables, [&segment.buffer, parts, views])?;
        }
        with_blocks(self.stream, from, round.views_from_host.iter().copied(), |stream, source, items| {
            let mut turns = Turns::default();
            items.iter().for_each(|&(first, (turn, view))| turns.add(tables, turn, once([first, view])));
            turns.run(stream, tables, [source, parts, views])
        })?;

        let mut outgoing = Outgoing::default();
        jumps.inspect(|(numbering, _)| self.add_halves(round, numbering, &mut outgoing));
        for &(block, view, turn) in &round.seeds {
            let (home, to) = self.place(block, true, &mut outgoing);
            self.writes[home].from_views.add(tables, turn, once([view, to]));
        }

        let jump_args = jumps.map_or(&[][..], |(_, args)| args);
        let (stream, words) = (&mut *self.stream, 2 * outgoing.cells as usize);
        let outbox = if words > 0 { stream.passage(words)? } else { parts.clone() };
        let slabs = stream.upload(&round.slabs)?;
        let jump = |stream: &mut Stream, to: &Buffer, jobs: &mut Jobs<2>| {
            let buffers = &[&tables.buffer, &slabs, views, to];
            stream
                .run(&Call { kernel: &JUMP, constants: &[], args: jump_args, buffers }, jobs)
                .map(|()| jobs.clear())
        };
        jump(stream, parts, &mut self.across)?;
        let homes = self.kept.segments.iter().map(|segment| &segment.buffer).chain([&outbox]);
        for (home, Writes { in_place, from_parts, from_views }) in homes.zip(&mut self.writes) {
            jump(stream, home, in_place)?;
            from_parts.run(stream, tables, [parts, views, home])?;
            from_views.run(stream, tables, [views, parts, home])?;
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
    within: Option<IndexedLevel>,
    buffer: &Buffer,
    blocks: impl Iterator<Item = &'a Placed>,
    uploading: bool,
) -> Result<()> {
    let Some(within) = within else { return Ok(()) };
    let items = blocks.filter_map(|block| Some((Place::of(within, block.id, block.size())?, block)));
    let items = items.filter(|(place, _)| uploading || matches!(place, Place::Card(..)));
    with_blocks(stream, within, items, |stream, allowed, items| {
        let mut jobs = Jobs::default();
        for &(first, block) in items {
            jobs.push([first, block.first, block.cells() as u32], block.cells(), 6 * block.cells());
        }
        stream.run(&Call { kernel: &MASK, constants: MASKING, args: &[], buffers: &[allowed, buffer] }, &jobs)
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
    /// A block's first cell, with `MERGE` if the round has placed it before.
    fn place(&mut self, block: Placed, is_whole: bool) -> u32 {
        let at = *self.by_id.entry(block.id).or_insert(self.blocks.len());
        let is_known = at < self.blocks.len();
        if !is_known {
            self.blocks.push((block.at(self.cells), false));
            self.cells += block.cells() as u32;
        }
        self.blocks[at].1 = is_whole;
        self.blocks[at].0.first | if is_known { MERGE } else { 0 }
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
