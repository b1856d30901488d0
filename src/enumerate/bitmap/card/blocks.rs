//! The blocks of a level that are on the card, and the upload of those that are on the host.

use std::sync::Arc;

use super::kernels::cells;
use super::tables::Tables;
use crate::enumerate::bitmap::bundle::Bundle;
use crate::enumerate::bitmap::directory::{Directory, OnHost};
use crate::enumerate::walk::level::{OnCard, Split};
use crate::error::Result;
use crate::gpu::{Buffer, Call, Downloads, Gpu, Jobs, Stream};
use crate::runtime::parallel::prelude::*;
use crate::runtime::{Lease, Words};
use crate::store::PageWriter;

/// A block in a buffer.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub id: u64,
    pub segment: u32,
    pub first: u32,
    rows: u16,
    columns: u16,
    /// Its set bits, once they have been counted.
    pub count: u32,
}

impl Placed {
    pub fn new(id: u64, (rows, columns): (usize, usize)) -> Self {
        Self { id, segment: 0, first: 0, rows: rows as u16, columns: columns as u16, count: 0 }
    }

    /// This block, moved to start at the cell `first`.
    pub fn at(self, first: u32) -> Self {
        Self { first, ..self }
    }

    pub fn size(&self) -> (usize, usize) {
        (self.rows.into(), self.columns.into())
    }

    pub fn cells(&self) -> usize {
        cells(self.size())
    }

    /// Its place in the buffer, in words.
    pub fn words(&self) -> std::ops::Range<usize> {
        2 * self.first as usize..2 * (self.first as usize + self.cells())
    }

    /// Copies the block out of the words that were read back.
    pub fn block(&self, words: &[u32]) -> Words {
        let mut block = Words::used(self.cells());
        bytemuck::cast_slice_mut(&mut block).copy_from_slice(words);
        block
    }
}

/// One buffer of blocks on the card. It begins with their index.
pub(crate) struct Segment {
    pub buffer: Buffer,
    /// `Segment` in shaders/bitmap/locate.wgsl.
    index: [u32; 4],
}

pub(crate) struct Blocks {
    pub(crate) gpu: Gpu,
    pub(crate) tables: Arc<Tables>,
    pub(crate) segments: Vec<Segment>,
    /// In order of key. Once the level is counted, the empty ones are left out.
    pub(crate) placed: Vec<Placed>,
    /// Some of its positions, for the next level's move check.
    pub samples: Vec<u64>,
    pub(crate) _listed: Option<Lease>,
}

impl Blocks {
    pub(crate) fn new(gpu: &Gpu, tables: &Arc<Tables>) -> Self {
        let (segments, placed, samples) = Default::default();
        Self { gpu: gpu.clone(), tables: tables.clone(), segments, placed, samples, _listed: None }
    }

    /// Puts as many of `blocks`, which are in order of key, as fit `most` words into a new segment, and says how
    /// many. `allocate` makes a buffer of a given number of words.
    pub(crate) fn add_segment(
        &mut self,
        stream: &mut Stream,
        blocks: &[Placed],
        most: usize,
        allocate: impl FnOnce(&mut Stream, usize) -> Result<Option<Buffer>>,
    ) -> Result<usize> {
        let ends = blocks.iter().scan(0, |words, block| {
            *words += 2 * (1 + block.cells());
            Some(*words)
        });
        let Some((last, words)) = ends.take_while(|&words| words <= most).enumerate().last() else {
            return Ok(0);
        };
        let Some(buffer) = allocate(stream, words)? else { return Ok(0) };
        let (mut first, mut index) = (last as u32 + 1, Vec::with_capacity(2 * last + 2));
        self.placed.reserve(last + 1);
        for block in &blocks[..=last] {
            self.placed.push(Placed { segment: self.segments.len() as u32, first, ..*block });
            index.extend([self.tables.key(block.id), first]);
            first += block.cells() as u32;
        }
        stream.write(&buffer, 0, [&index[..]])?;
        self.segments.push(Segment { buffer, index: [last as u32 + 1, index[0], index[2 * last], 0] });
        Ok(last + 1)
    }

    pub(crate) fn find(&self, id: u64) -> Option<&Placed> {
        let key = |id: u64| self.tables.key(id);
        self.placed.binary_search_by_key(&key(id), |block| key(block.id)).ok().map(|at| &self.placed[at])
    }

    pub fn has(&self, id: u64) -> bool {
        self.find(id).is_some()
    }

    /// A position as [`Self::search`]'s kernels take it.
    pub fn packed(&self, position: u64) -> [u32; 2] {
        self.tables.packed(position)
    }

    /// Runs a kernel that includes shaders/bitmap/locate.wgsl once for each segment. The call has the arguments
    /// and the buffers that follow that file's.
    pub fn search<const N: usize>(&self, stream: &mut Stream, call: &Call, jobs: &Jobs<N>) -> Result<()> {
        self.segments.iter().try_for_each(|segment| {
            let args = &self.tables.args(&[&segment.index, call.args].concat());
            let buffers = &[&[&self.tables.buffer, &segment.buffer], call.buffers].concat();
            stream.run(&Call { args, buffers, ..*call }, jobs)
        })
    }

    /// Each segment's buffer with its blocks.
    pub(crate) fn by_segment(&self) -> impl Iterator<Item = (&Buffer, &[Placed])> {
        let together = self.placed.chunk_by(|a, b| a.segment == b.segment);
        together.map(|blocks| (&self.segments[blocks[0].segment as usize].buffer, blocks))
    }
}

impl OnCard for Blocks {
    type Page = Bundle;

    fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    fn bytes(&self) -> u64 {
        self.segments.iter().map(|segment| 4 * segment.buffer.words() as u64).sum()
    }

    fn download(&self, into: &PageWriter<Bundle>) -> Result<()> {
        let (stream, mut downloads) = (&mut *self.gpu.stream(), Downloads::new());
        let deliver = &mut |arrived: Vec<(&Placed, &[u32])>| {
            arrived.into_par_iter().try_for_each(|(placed, words)| {
                into.put(placed.id, Bundle::single(placed.block(words), placed.count.into()))
            })
        };
        for (buffer, blocks) in self.by_segment() {
            downloads.start(stream, buffer, blocks.iter().map(|block| (block, block.words())), deliver)?;
        }
        downloads.finish(stream, deliver)
    }
}

/// Where a block of a level is.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    /// Its segment and its first cell.
    Card(u32, u32),
    /// Its index in the directory, and its cells.
    Host(u32, u32),
}

impl Place {
    pub fn of(level: IndexedLevel, id: u64, size: (usize, usize)) -> Option<Self> {
        let on_card = level.card.and_then(|card| card.find(id));
        let on_host = || level.host.find(id).map(|index| Self::Host(index as u32, cells(size) as u32));
        on_card.map(|block| Self::Card(block.segment, block.first)).or_else(on_host)
    }

    #[inline]
    pub fn segment(self) -> Option<usize> {
        if let Self::Card(segment, _) = self { Some(segment as usize) } else { None }
    }

    /// Its first cell, if it is on the card.
    #[inline]
    pub fn first(self) -> u32 {
        let (Self::Card(_, first) | Self::Host(_, first)) = self;
        first
    }
}

/// Calls `each` with buffers that between them have the blocks that the items need, uploading those that are on
/// the host. It gets the items that a buffer serves, each with its block's first cell.
pub(crate) fn with_blocks<T: Copy + Sync>(
    stream: &mut Stream,
    level: IndexedLevel,
    items: impl Iterator<Item = (Place, T)>,
    mut each: impl FnMut(&mut Stream, &Buffer, &[(u32, T)]) -> Result<()>,
) -> Result<()> {
    let segments = level.card.map_or(&[][..], |card| &card.segments);
    let (mut on_card, mut on_host) = (vec![Vec::new(); segments.len()], Vec::new());
    for (place, item) in items {
        match place {
            Place::Card(segment, first) => on_card[segment as usize].push((first, item)),
            Place::Host(index, cells) => on_host.push((index as usize, cells, item)),
        }
    }
    for (segment, items) in segments.iter().zip(on_card).filter(|(_, items)| !items.is_empty()) {
        each(stream, &segment.buffer, &items)?;
    }
    on_host.sort_by_key(|item| item.0);
    let mut by_block = on_host.chunk_by(|a, b| a.0 == b.0).peekable();
    while by_block.peek().is_some() {
        let (mut indices, mut items, mut end, most) =
            (Vec::new(), Vec::new(), 0, stream.transfer() as u32 / 2);
        while let Some(uses) = by_block.next_if(|uses| end == 0 || end + uses[0].1 <= most) {
            indices.push(uses[0].0);
            items.extend(uses.iter().map(|&(_, _, item)| (end, item)));
            end += uses[0].1;
        }
        let blocks: Vec<_> = indices.par_iter().map(|&index| level.host.get(index)).collect::<Result<_>>()?;
        let inbox = stream.passage(2 * end as usize)?;
        stream.write(&inbox, 0, blocks.iter().map(|block| bytemuck::cast_slice(block.words())))?;
        each(stream, &inbox, &items)?;
    }
    Ok(())
}

/// A level whose blocks can be found, wherever they are.
#[derive(Clone, Copy)]
pub(crate) struct IndexedLevel<'a> {
    pub host: OnHost<'a>,
    pub card: Option<&'a Blocks>,
}

impl<'a> IndexedLevel<'a> {
    pub fn new(level: &'a Split<Blocks>, directory: &'a Directory) -> Self {
        Self { host: OnHost { pages: &level.host, directory }, card: level.card.as_ref() }
    }

    pub fn has_block(self, id: u64) -> bool {
        self.card.is_some_and(|card| card.has(id)) || self.host.find(id).is_some()
    }
}
