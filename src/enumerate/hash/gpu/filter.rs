//! What drops children on the card: a level to keep within, and pagodas.

use super::checker::Checker;
use super::kernels::{MARK, MARK_IN_BITMAP};
use super::maps::Maps;
use super::passes::Transition;
use super::sources::Sources;
use super::table::FilledTable;
use super::tables::Tables;
use crate::board::word::Word;
use crate::enumerate::bitmap::Blocks;
use crate::enumerate::hash::{Layout, Shard};
use crate::error::Result;
use crate::gpu::{Buffer, Call, Stream};
use crate::invariant::filter::PagodaFilter;
use crate::store::PageStore;

pub(super) struct Filter<'a, W: Word> {
    pub within: Option<Allowed<'a, W>>,
    /// Holds the pagoda filters and their tables on the card.
    pub checker: Option<&'a Checker<W>>,
}

/// The level that a new one is kept within.
pub(super) enum Allowed<'a, W: Word> {
    Shards(Sources, &'a PageStore<Shard<W>>),
    /// A level of the bitmap method's, with the map from keys to its packed positions.
    Bits(&'a Blocks, Buffer),
}

impl<'a, W: Word> Allowed<'a, W> {
    pub fn bits(
        stream: &mut Stream,
        (layout, tables): (&Layout<W>, &Tables),
        blocks: &'a Blocks,
    ) -> Result<Self> {
        let mut maps = Maps::new(layout, tables.format);
        maps.push_image(|pegs| bytemuck::cast::<_, u64>(blocks.packed(layout.position(pegs) as u64)).into());
        Ok(Self::Bits(blocks, stream.upload(maps.words.as_flattened())?))
    }
}

impl<W: Word> Filter<'_, W> {
    pub const NONE: Self = Self { within: None, checker: None };

    pub fn filters(&self) -> &[PagodaFilter] {
        self.checker.map_or(&[], |checker| &checker.filters)
    }

    /// Decides which slots of a table stay, and sums them.
    pub fn sift(&self, stream: &mut Stream, job: &Transition<W>, filled: &FilledTable) -> Result<()> {
        self.mark(stream, job, filled)?;
        let pagodas = self.checker.map(|checker| (&checker.maps, checker.pagoda_maps.clone()));
        filled.sift(stream, job, self.within.is_some(), pagodas)
    }

    /// Marks the slots that are allowed, unless all are.
    pub fn mark(&self, stream: &mut Stream, job: &Transition<W>, filled: &FilledTable) -> Result<()> {
        let (FilledTable { table, marks, .. }, format) = (filled, job.tables.format);
        let constants = &[format.constant()];
        match &self.within {
            None => Ok(()),
            Some(Allowed::Shards(sources, host)) => filled.look_up(
                stream,
                sources,
                host,
                |region| region.first_tile as u32,
                |stream, segment, jobs| {
                    let buffers = &[&job.tables.buffer, &segment.buffer, table, marks];
                    stream.run(&Call { kernel: &MARK, constants, args: &[job.limbs as u32], buffers }, jobs)
                },
            ),
            Some(Allowed::Bits(blocks, map)) => {
                let (args, buffers) = (&[job.limbs as u32, format.nibbles()], &[map, table, marks]);
                blocks.search(
                    stream,
                    &Call { kernel: &MARK_IN_BITMAP, constants, args, buffers },
                    &filled.tiles(job.stride()),
                )
            }
        }
    }
}
