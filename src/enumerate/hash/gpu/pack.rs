//! Packs what stays of a table into runs.

use super::kernels::PACK;
use super::passes::{Region, Transition};
use super::shards::{Run, Segment};
use super::table::FilledTable;
use crate::error::Result;
use crate::gpu::{Call, Jobs, Stream};

pub(super) struct Packed<'a> {
    pub segment: Segment,
    /// Whether the segment has its room among the levels. Otherwise it must be sent on, and dropped.
    pub is_kept: bool,
    pub runs: Vec<(Run, &'a Region)>,
}

impl FilledTable {
    /// Packs the keys, and with `counted` their counts. With `keep`, the segment stays on the card if there is room.
    pub fn pack<W>(
        &self,
        stream: &mut Stream,
        job: &Transition<W>,
        counted: bool,
        keep: bool,
    ) -> Result<Packed<'_>> {
        let (format, limbs) = (job.tables.format, if counted { self.limbs } else { 0 });
        let (mut jobs, mut runs, mut words) = (Jobs::default(), Vec::new(), 0);
        for region in &self.pass.regions {
            let (entries, mut next) = (self.staying[region.tiles()].iter().sum(), words as u32);
            for tile in region.tiles().filter(|&tile| self.staying[tile] > 0) {
                let moved = self.staying[tile] as usize * (job.stride() + format.key_words + limbs);
                jobs.push([region.tile(tile, job.stride()).0, tile as u32, next, entries], 1, moved);
                next += self.staying[tile];
            }
            let run = Run {
                prefix: region.shard.prefix,
                slice: region.slice,
                segment: 0,
                first: words as u32,
                entries,
            };
            runs.extend((entries > 0).then_some((run, region)));
            words += entries as usize * (format.key_words + limbs);
        }
        let kept = if keep && words > 0 { stream.keep(words)? } else { None };
        let (is_kept, buffer) = (kept.is_some(), kept.map_or_else(|| stream.passage(words), Ok)?);
        let (args, buffers) = (&[job.limbs as u32, limbs as u32], &[&self.table, &self.marks, &buffer]);
        stream.run(&Call { kernel: &PACK, constants: &[format.constant()], args, buffers }, &jobs)?;
        Ok(Packed { segment: Segment { buffer, limbs }, is_kept, runs })
    }
}
