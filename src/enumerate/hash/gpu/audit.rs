//! Checks a filter by sample: the host decides some slots of each pass again, by the plain rule.

use super::filter::{Allowed, Filter};
use super::kernels::{AUDIT, TILE};
use super::passes::{Pass, Region, Transition};
use super::table::{AUDITED_TILES, FilledTable, REPORT_WORDS, Sifted};
use crate::board::word::Word;
use crate::enumerate::walk::driver::failed_check;
use crate::error::Result;
use crate::gpu::{Buffer, Call, Jobs, Stream};
use crate::runtime::parallel::prelude::*;

/// As in shaders/hash/audit.wgsl.
pub(super) const STAYS: u32 = 2;
pub(super) const FOUND: u32 = 4;

/// The sampled tiles, each with its region. A sample may take a scan of a whole shard, so they are few.
pub(super) fn tiles(pass: &Pass) -> impl Iterator<Item = (&Region, usize)> {
    let mut random = fastrand::Rng::with_seed(pass.words as u64);
    let tiles = (0..AUDITED_TILES).map(move |_| random.usize(..pass.tiles));
    tiles.map(|tile| (&pass.regions[pass.regions.partition_point(|region| region.tiles().end <= tile)], tile))
}

impl<W: Word> Filter<'_, W> {
    /// Whether there is a filter to sample. Keeping within a bitmap level is checked in full instead: the new level
    /// must have as many positions as the bitmap.
    fn is_audited(&self) -> bool {
        matches!(self.within, Some(Allowed::Shards(..))) || !self.filters().is_empty()
    }

    /// Has the samples of a sifted table reported in its ledger.
    pub fn sample(&self, stream: &mut Stream, job: &Transition<W>, filled: &FilledTable) -> Result<()> {
        if !self.is_audited() {
            return Ok(());
        }
        let heads = tiles(&filled.pass).enumerate().map(|(at, (region, tile))| {
            let (word, slots) = region.tile(tile, job.stride());
            (u64::from(region.shard.prefix), [word, slots, tile as u32, filled.report(at) as u32])
        });
        let heads: Vec<(u64, [u32; 4])> = heads.collect();
        let scan = |stream: &mut Stream,
                    entries: &Buffer,
                    runs: &mut dyn Iterator<Item = ([u32; 4], u32, u32)>| {
            let mut jobs = Jobs::default();
            for ([a, b, c, d], first, count) in runs {
                (0..count.max(1)).step_by(TILE).for_each(|start| {
                    jobs.push([a, b, c, d, first, count, start], 1, TILE * job.tables.format.key_words)
                });
            }
            let (constants, buffers) =
                (&[job.tables.format.constant()], &[entries, &filled.table, &filled.marks, &filled.ledger]);
            stream.run(&Call { kernel: &AUDIT, constants, args: &[job.limbs as u32], buffers }, &jobs)
        };
        scan(stream, &filled.table, &mut heads.iter().map(|&(_, head)| (head, 0, 0)))?;
        let Some(Allowed::Shards(sources, host)) = &self.within else { return Ok(()) };
        let items = heads.iter().filter_map(|&(prefix, head)| Some((sources.find(prefix)?, head)));
        sources.with_runs(stream, host, [items].into_par_iter(), |stream, segment, runs| {
            scan(
                stream,
                &segment.buffer,
                &mut runs.iter().flatten().map(|(run, head)| (*head, run.first, run.entries)),
            )
        })
    }

    /// Decides the reported slots again.
    pub fn audit(&self, job: &Transition<W>, pass: &Pass, sifted: &Sifted) -> Result<()> {
        let is_right = |((region, tile), reports): ((&Region, usize), &[u32])| {
            let agrees = |&[a, b, c, d, flags]: &[u32; 5]| {
                let position = job.layout.position(job.tables.format.key(region.shard.prefix, [a, b, c, d]));
                let is_allowed = self.within.is_none() || flags & FOUND != 0;
                (flags & STAYS != 0)
                    == (is_allowed && !self.filters().iter().any(|filter| filter.rules_out(position)))
            };
            let mut reported =
                reports.as_chunks().0.iter().filter(|report: &&[u32; 5]| report[4] != 0).peekable();
            // A region that overflowed counts as empty.
            sifted.taken[tile] == 0 || (reported.peek().is_some() && reported.all(agrees))
        };
        if !self.is_audited() || tiles(pass).zip(sifted.reports.chunks(REPORT_WORDS)).all(is_right) {
            return Ok(());
        }
        Err(failed_check(format!(
            "filter check failed at {} pegs: a sampled position was wrongly kept or dropped",
            job.pegs
        )))
    }
}
