//! The shards of a level that are on the card, and their way to the host.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::format::Format;
use super::kernels::TILE;
use crate::board::word::Word;
use crate::enumerate::hash::counts::Counts;
use crate::enumerate::hash::expander::Emit;
use crate::enumerate::hash::{Layout, Shard};
use crate::enumerate::walk::level::OnCard;
use crate::error::Result;
use crate::gpu::{Buffer, Downloads, Gpu, Stream};
use crate::runtime::Lease;
use crate::runtime::parallel::prelude::*;
use crate::store::PageWriter;

/// A whole shard, in the units in which its slices are added up.
const WHOLE: u64 = 1 << 32;

/// A shard, or a slice of one, in a buffer. It is never empty.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub prefix: u32,
    /// Which slice of the shard this is: see `Region` in shaders/hash/region.wgsl.
    pub slice: u32,
    pub segment: u32,
    /// The run's first word in its segment.
    pub first: u32,
    pub entries: u32,
}

impl Run {
    /// The first entry that each workgroup takes, and how many.
    pub fn tiles(self) -> impl Iterator<Item = (u32, usize)> {
        (0..self.entries).step_by(TILE).map(move |start| (start, TILE.min((self.entries - start) as usize)))
    }
}

#[derive(Clone)]
pub(super) struct Segment {
    pub buffer: Buffer,
    /// The limbs of each count.
    pub limbs: usize,
}

pub(crate) struct Shards<W> {
    pub(super) gpu: Gpu,
    pub(super) layout: Arc<Layout<W>>,
    pub(super) format: Format,
    pub(super) segments: Vec<Segment>,
    /// In order of segment and place.
    pub(super) runs: Vec<Run>,
    pub(super) _listed: Option<Lease>,
}

impl<W: Word> Shards<W> {
    /// Sends the chosen runs to the host.
    pub(super) fn send(
        &self,
        stream: &mut Stream,
        inbound: &mut Inbound<W>,
        chosen: impl Fn(&Run) -> bool,
    ) -> Result<()> {
        self.runs.chunk_by(|a, b| a.segment == b.segment).try_for_each(|runs| {
            inbound.start(
                stream,
                &self.segments[runs[0].segment as usize],
                runs.iter().copied().filter(&chosen),
            )
        })
    }
}

impl<W: Word> OnCard for Shards<W> {
    type Page = Shard<W>;

    fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    fn bytes(&self) -> u64 {
        self.segments.iter().map(|segment| 4 * segment.buffer.words() as u64).sum()
    }

    fn download(&self, into: &PageWriter<Shard<W>>) -> Result<()> {
        let (stream, put) = (&mut *self.gpu.stream(), |prefix, shard| into.put(prefix, shard));
        let mut inbound = Inbound::new(&self.layout, self.format, &put);
        self.send(stream, &mut inbound, |_| true)?;
        inbound.finish(stream)
    }
}

/// Runs on their way to the host, where they are sorted and joined into shards.
pub(super) struct Inbound<'a, W> {
    /// Each run is tagged with the limbs of its counts.
    downloads: Downloads<(Run, usize)>,
    assembly: Assembly<'a, W>,
}

struct Assembly<'a, W> {
    layout: &'a Layout<W>,
    format: Format,
    emit: Emit<'a, W>,
    /// The slices so far of each unfinished shard, and how much of it they are.
    slices: FxHashMap<u32, (Vec<Shard<W>>, u64)>,
}

impl<'a, W: Word> Inbound<'a, W> {
    pub fn new(layout: &'a Layout<W>, format: Format, emit: Emit<'a, W>) -> Self {
        Self {
            downloads: Downloads::new(),
            assembly: Assembly { layout, format, emit, slices: FxHashMap::default() },
        }
    }

    pub fn start(
        &mut self,
        stream: &mut Stream,
        segment: &Segment,
        runs: impl Iterator<Item = Run>,
    ) -> Result<()> {
        let stride = self.assembly.format.key_words + segment.limbs;
        let items = runs.map(|run| {
            ((run, segment.limbs), run.first as usize..run.first as usize + run.entries as usize * stride)
        });
        self.downloads.start(stream, &segment.buffer, items, &mut |arrived| self.assembly.take(arrived))
    }

    /// Waits for the runs that have been started, and emits the shards that they complete.
    pub fn deliver(&mut self, stream: &mut Stream) -> Result<()> {
        self.downloads.finish(stream, &mut |arrived| self.assembly.take(arrived))
    }

    /// The shards of which only some slices have been delivered, in order.
    pub fn unfinished(&self) -> Vec<u32> {
        let mut prefixes: Vec<u32> = self.assembly.slices.keys().copied().collect();
        prefixes.sort_unstable();
        prefixes
    }

    /// Emits all that is left. The slices that have not come were empty.
    pub fn finish(mut self, stream: &mut Stream) -> Result<()> {
        self.deliver(stream)?;
        let Assembly { emit, slices, .. } = self.assembly;
        slices.into_par_iter().try_for_each(|(prefix, (slices, _))| emit_joined(emit, prefix, slices))
    }
}

impl<W: Word> Assembly<'_, W> {
    fn take(&mut self, arrived: Vec<((Run, usize), &[u32])>) -> Result<()> {
        let unpack = |((run, limbs), words): ((Run, usize), &[u32])| {
            let shard = self.format.unpack(self.layout, run.prefix.into(), words, limbs)?;
            if run.slice == 1 {
                (self.emit)(run.prefix.into(), shard).map(|()| None)
            } else {
                Ok(Some((run, shard)))
            }
        };
        let (slices, mut whole) =
            (arrived.into_par_iter().map(unpack).collect::<Result<Vec<_>>>()?, Vec::new());
        for (run, slice) in slices.into_iter().flatten() {
            let (so_far, share) = self.slices.entry(run.prefix).or_default();
            so_far.push(slice);
            *share += WHOLE >> run.slice.ilog2();
            if *share == WHOLE {
                whole.extend(self.slices.remove_entry(&run.prefix));
            }
        }
        whole.into_par_iter().try_for_each(|(prefix, (slices, _))| emit_joined(self.emit, prefix, slices))
    }
}

fn emit_joined<W: Word>(emit: Emit<W>, prefix: u32, slices: Vec<Shard<W>>) -> Result<()> {
    let is_set = slices.iter().all(|slice| slice.counts == Counts::ONES);
    let Some(whole) = slices.into_par_iter().with_max_len(1).reduce_with(|a, b| a.merged(&b)) else {
        return Ok(());
    };
    emit(prefix.into(), if is_set { Shard { counts: Counts::ONES, ..whole } } else { whole })
}
