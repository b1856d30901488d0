//! A table with a pass in it: the kernels that fill it and sift it, and what they report.

use std::ops::Range;

use num_bigint::BigUint;

use super::kernels::{self, EXPAND, SIFT, TILE};
use super::passes::{Pass, Region, Transition};
use super::shards::{Run, Segment};
use super::sources::Sources;
use crate::board::word::Word;
use crate::enumerate::hash::Shard;
use crate::error::Result;
use crate::gpu::{Buffer, Call, Jobs, Pending, Stream};
use crate::runtime::parallel::prelude::*;
use crate::store::PageStore;

/// The parents that one workgroup tries a jump on.
const PARENTS_A_JOB: u32 = 8192;
/// The regions whose feeds one thread lists at a time.
const REGIONS_A_LIST: usize = 64;
/// The tiles of a pass that an audit samples, and the words of each one's report: see shaders/hash/audit.wgsl.
pub(super) const AUDITED_TILES: usize = 2;
pub(super) const REPORT_WORDS: usize = 64 * 5;

/// A table on the card with one pass in it, and the buffers that its kernels report in.
pub(super) struct FilledTable {
    /// The pass in the table. Once it has ended, it lists only the regions that did not overflow.
    pub pass: Pass,
    pub table: Buffer,
    /// A bit for each slot that stays.
    pub marks: Buffer,
    /// The sums, a flag for each region, the limbs of the largest count, a word for each tile, and an audit's reports.
    pub ledger: Buffer,
    /// The word of the first flag.
    flags: usize,
    /// How many slots stay in each tile, and the limbs of the largest count among them.
    pub staying: Vec<u32>,
    pub limbs: usize,
}

/// A ledger that has been read back.
pub(super) struct Sifted {
    /// The sum of all children's counts, and of those that stay.
    pub received: BigUint,
    pub kept: BigUint,
    /// For each region, other than 0 if it overflowed.
    pub overflowed: Vec<u32>,
    pub limbs: usize,
    /// For each tile, the slots that are taken and those that stay.
    pub taken: Vec<u32>,
    pub staying: Vec<u32>,
    pub reports: Vec<u32>,
}

impl FilledTable {
    /// Makes the marks and the ledger for a pass whose counts have `limbs` limbs. `table` need not be empty.
    pub fn new(stream: &mut Stream, pass: Pass, table: Buffer, limbs: usize) -> Result<Self> {
        let (flags, marks) = (8 * limbs, stream.zeros(pass.tiles * TILE / 32)?);
        let ledger =
            stream.zeros(flags + pass.regions.len() + 1 + pass.tiles + AUDITED_TILES * REPORT_WORDS)?;
        Ok(Self { pass, table, marks, ledger, flags, staying: Vec::new(), limbs: 0 })
    }

    /// The ledger's word for the region with that number.
    pub fn flag(&self, region: usize) -> usize {
        self.flags + region
    }

    /// The ledger's word for the limbs of the largest count.
    fn widest(&self) -> usize {
        self.flag(self.pass.regions.len())
    }

    /// The ledger's first word for the report on the audited tile with that number.
    pub fn report(&self, number: usize) -> usize {
        self.widest() + 1 + self.pass.tiles + number * REPORT_WORDS
    }

    /// Empties the table, and pulls the children into it. `host` is the page store of `job.from`.
    pub fn expand<W: Word>(
        &self,
        stream: &mut Stream,
        job: &Transition<W>,
        host: &PageStore<Shard<W>>,
    ) -> Result<()> {
        let Transition { tables, from, limbs, .. } = *job;
        stream.clear(&self.table, self.pass.words)?;
        let lists = self.pass.regions.par_chunks(REGIONS_A_LIST).enumerate().map(|(list, regions)| {
            ((list * REGIONS_A_LIST) as u32..).zip(regions).flat_map(|(number, region)| {
                region.shard.feeds.iter().map(move |&(source, way)| (source as usize, (number, way)))
            })
        });
        from.with_runs(stream, host, lists, |stream, parents, lists| {
            let mut words = 0;
            let firsts = Vec::from_iter(lists.iter().map(|ways| (words, words += 3 * ways.len()).0));
            let listed = lists.par_iter().zip(firsts);
            let (feeds, jobs): (Vec<_>, Vec<_>) =
                listed.map(|(ways, first)| self.feeds(ways, first, tables.format.key_words)).unzip();
            let uploaded = stream.working(words, words)?;
            stream.write(&uploaded, 0, feeds.iter().map(Vec::as_slice))?;
            let args = &[limbs as u32, parents.limbs as u32, tables.rules];
            let buffers = &[&tables.buffer, &parents.buffer, &uploaded, &self.table, &self.ledger];
            [false, true].into_iter().try_for_each(|is_perfect| {
                let call =
                    Call { kernel: &EXPAND, constants: &tables.format.expansion(is_perfect), args, buffers };
                stream.run(&call, &Jobs::joined(jobs.iter().map(|jobs| &jobs[usize::from(is_perfect)])))
            })
        })
    }

    /// The `feeds` of shaders/hash/expand.wgsl from the word `first` on, and the jobs that take them into probed regions
    /// and into perfect ones. Each run comes with its region's number and the last word of its feed.
    fn feeds(&self, ways: &[(Run, (u32, u32))], first: usize, key_words: usize) -> (Vec<u32>, [Jobs<9>; 2]) {
        let (mut feeds, mut jobs) = (Vec::with_capacity(3 * ways.len()), <[Jobs<9>; 2]>::default());
        for region_ways in ways.chunk_by(|a, b| a.1.0 == b.1.0) {
            let number = region_ways[0].1.0 as usize;
            let (region, flag) = (&self.pass.regions[number], self.flag(number) as u32);
            // The parents that are still without a job, and how many of the next feed's the last job takes.
            let (mut left, mut taken) =
                (region_ways.iter().map(|(run, _)| u64::from(run.entries)).sum::<u64>(), 0);
            for (run, (_, way)) in region_ways {
                while taken < run.entries {
                    let parents = left.min(PARENTS_A_JOB.into()) as u32;
                    let rest = [region.shard.stabilizer, flag, (first + feeds.len()) as u32, taken, parents];
                    let keys = parents as usize * key_words;
                    jobs[usize::from(region.is_perfect())].push(region.record(&rest), 1, keys);
                    (left, taken) = (left - u64::from(parents), taken + parents);
                }
                taken -= run.entries;
                feeds.extend([run.first, run.entries, *way]);
            }
        }
        (feeds, jobs)
    }

    /// A job for each tile, as shaders/hash/sift.wgsl takes them.
    pub fn tiles(&self, stride: usize) -> Jobs<4> {
        let mut tiles = Jobs::default();
        for (number, region) in self.pass.regions.iter().enumerate() {
            for (first, slots) in region.tiles().map(|tile| region.tile(tile, stride)) {
                tiles.push(
                    [first, slots, self.flag(number) as u32, region.shard.prefix],
                    1,
                    slots as usize * stride,
                );
            }
        }
        tiles
    }

    /// Sums what has arrived, and marks what stays: what is marked already if `is_masked`, less what the pagodas in
    /// those maps rule out.
    pub fn sift<W>(
        &self,
        stream: &mut Stream,
        job: &Transition<W>,
        is_masked: bool,
        pagodas: Option<(&Buffer, Range<u32>)>,
    ) -> Result<()> {
        let ((maps, filters), format) = (pagodas.unwrap_or((&job.tables.buffer, 0..0)), job.tables.format);
        let args = &[
            job.limbs as u32,
            is_masked.into(),
            format.nibbles(),
            filters.start,
            filters.len() as u32,
            self.widest() as u32,
        ];
        let buffers = &[maps, &self.table, &self.marks, &self.ledger];
        stream.run(
            &Call { kernel: &SIFT, constants: &[format.constant()], args, buffers },
            &self.tiles(job.stride()),
        )
    }

    /// Starts to read the ledger back.
    pub fn read(&self, stream: &mut Stream) -> Result<Pending> {
        stream.read(&self.ledger, 0..self.report(AUDITED_TILES))
    }

    pub fn receive(&self, stream: &mut Stream, pending: Pending) -> Result<Sifted> {
        stream.receive(pending, |ledger| {
            let (sums, tiles) =
                (kernels::sums(&ledger[..self.flags]), &ledger[self.widest() + 1..self.report(0)]);
            Ok(Sifted {
                received: kernels::interleaved(&sums, 2, 0),
                kept: kernels::interleaved(&sums, 2, 1),
                overflowed: ledger[self.flags..self.widest()].to_vec(),
                limbs: ledger[self.widest()] as usize,
                taken: tiles.iter().map(|counts| counts >> 16).collect(),
                staying: tiles.iter().map(|counts| counts & 0xffff).collect(),
                reports: ledger[self.report(0)..].to_vec(),
            })
        })
    }

    /// Gives `each` the jobs that look another level's entries up in the regions of their shards: the region, the
    /// word that `about` gives, a run and the first entry to take.
    pub fn look_up<W: Word>(
        &self,
        stream: &mut Stream,
        sources: &Sources,
        host: &PageStore<Shard<W>>,
        about: impl Fn(&Region) -> u32,
        each: impl Fn(&mut Stream, &Segment, &Jobs<8>) -> Result<()>,
    ) -> Result<()> {
        let regions = self
            .pass
            .regions
            .iter()
            .filter_map(|region| Some((sources.find(region.shard.prefix.into())?, region)));
        sources.with_runs(stream, host, [regions].into_par_iter(), |stream, segment, runs| {
            let mut jobs = Jobs::default();
            for (run, region) in runs.iter().flatten() {
                for (start, entries) in run.tiles() {
                    jobs.push(
                        region.record(&[about(region), run.first, run.entries, start]),
                        1,
                        entries * sources.stride(),
                    );
                }
            }
            each(stream, segment, &jobs)
        })
    }
}
