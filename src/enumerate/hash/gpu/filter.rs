//! What drops children on the card: a level to keep within, and pagodas.

use super::examiner::Examiner;
use super::kernels::{MARK, MARK_IN_BITMAP, TILE};
use super::passes::{Making, Pass, Region};
use super::shards::Segment;
use super::sources::Sources;
use crate::Result;
use crate::board::word::Word;
use crate::enumerate::bitmap::Blocks;
use crate::enumerate::hash::Shard;
use crate::gpu::{Buffer, Call, Jobs, Stream};
use crate::invariant::guards::Guard;
use crate::store::Shelf;

pub(super) struct Filter<'a, W: Word> {
    pub within: Option<Allowed<'a, W>>,
    /// Has the pagodas.
    pub examiner: Option<&'a Examiner<W>>,
}

pub(super) enum Allowed<'a, W: Word> {
    Shards(Sources, &'a Shelf<Shard<W>>),
    /// With the map from keys to packed positions.
    Bits(&'a Blocks, Buffer),
}

impl<W: Word> Filter<'_, W> {
    pub const NONE: Self = Self { within: None, examiner: None };

    pub fn guards(&self) -> &[Guard] {
        self.examiner.map_or(&[], |examiner| &examiner.guards)
    }

    /// Marks the slots that are allowed, unless all are. `tiles` are the jobs of the sift kernel.
    pub fn mark(
        &self,
        stream: &mut Stream,
        job: &Making<W>,
        filled: &Filled,
        tiles: &Jobs<4>,
    ) -> Result<bool> {
        let (Filled { table, marks, .. }, format) = (filled, job.tables.format);
        let constants = &[format.constant()];
        match &self.within {
            None => return Ok(false),
            Some(Allowed::Shards(sources, host)) => {
                filled.look_up(
                    stream,
                    sources,
                    host,
                    |region| region.first_tile as u32,
                    |stream, segment, jobs| {
                        let buffers = &[&job.tables.buffer, &segment.buffer, table, marks];
                        stream
                            .run(&Call { kernel: &MARK, constants, args: &[job.limbs as u32], buffers }, jobs)
                    },
                )?;
            }
            Some(Allowed::Bits(blocks, map)) => {
                let (args, buffers) = (&[job.limbs as u32, format.nibbles()], &[map, table, marks]);
                blocks.search(stream, &Call { kernel: &MARK_IN_BITMAP, constants, args, buffers }, tiles)?;
            }
        }
        Ok(true)
    }
}

/// A table with a pass in it.
pub(super) struct Filled {
    /// Once the pass has ended, only the regions that did not overflow.
    pub pass: Pass,
    pub table: Buffer,
    /// A bit for each slot that stays.
    pub marks: Buffer,
    /// How many slots stay in each tile, and the limbs of the largest count among them.
    pub staying: Vec<u32>,
    pub limbs: usize,
}

impl Filled {
    /// Gives `each` the jobs that look another level's entries up in the regions of their shards: the region, the
    /// word that `about` gives, a run and the first entry to take.
    pub fn look_up<W: Word>(
        &self,
        stream: &mut Stream,
        sources: &Sources,
        host: &Shelf<Shard<W>>,
        about: impl Fn(&Region) -> u32,
        each: impl Fn(&mut Stream, &Segment, &Jobs<8>) -> Result<()>,
    ) -> Result<()> {
        let regions = self
            .pass
            .regions
            .iter()
            .filter_map(|region| Some((sources.find(region.shard.prefix.into())?, region)));
        sources.with_runs(stream, host, regions, |stream, segment, runs| {
            let mut jobs = Jobs::default();
            for (run, region) in runs {
                (0..run.entries).step_by(TILE).for_each(|start| {
                    jobs.push(region.record(&[about(region), run.first, run.entries, start]), 1)
                });
            }
            each(stream, segment, &jobs)
        })
    }
}
