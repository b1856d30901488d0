//! Fills tables with the passes of a level, as many at a time as the card has room for, with one wait for them all.

use num_bigint::BigUint;

use super::audit::AUDIT_WORDS;
use super::filter::{Filled, Filter};
use super::kernels::{self, EXPAND, SIFT, TILE};
use super::passes::{LEAST_SLOTS, Making, Pass, Passes, Region, Yields};
use crate::board::word::Word;
use crate::enumerate::hash::Shard;
use crate::enumerate::walk::driver::ADVICE;
use crate::gpu::{Buffer, Call, Jobs, Pending, Stream};
use crate::store::Shelf;
use crate::{Error, Result};

/// The parents that one workgroup tries a jump on.
const PARENTS_A_JOB: u32 = 8192;
/// The tables that the limits set aside. Any more take their room from the levels.
const WORKING_TABLES: usize = 2;

pub(super) struct Sweep<'a, W: Word> {
    job: Making<'a, W>,
    host: &'a Shelf<Shard<W>>,
    filter: Filter<'a, W>,
    passes: Passes<'a, W>,
    launched: Vec<(Filled, Pending)>,
    /// The sum of all children's counts so far and of those that stay, and how many distinct keys all had.
    pub received: BigUint,
    pub staying: BigUint,
    pub distinct: u64,
}

impl<'a, W: Word> Sweep<'a, W> {
    /// Makes the shards `targets`. `host` is the shelf of `job.from`.
    pub fn new(
        job: Making<'a, W>,
        host: &'a Shelf<Shard<W>>,
        targets: &'a [u64],
        filter: Filter<'a, W>,
        yields: &'a mut Yields,
    ) -> Self {
        let passes = Passes::new(job, targets, yields);
        Self {
            job,
            host,
            filter,
            passes,
            launched: Vec::new(),
            received: BigUint::ZERO,
            staying: BigUint::ZERO,
            distinct: 0,
        }
    }

    /// The share of the level that has been launched.
    pub fn done(&self) -> f64 {
        self.passes.done()
    }

    /// Starts the next passes, and says whether there were any.
    pub fn launch(&mut self, stream: &mut Stream) -> Result<bool> {
        let least = LEAST_SLOTS * self.job.stride();
        stream.require(least)?;
        // The room to leave for what the tables will be packed into.
        let (mut reserved, level) = (0, 2 * self.job.from.words());
        // The host holds the launched passes' lists, in no more room than it has for a transfer.
        let mut listed = 0;
        while (self.launched.len() < WORKING_TABLES || listed < stream.transfer())
            && let Some(pass) = self.passes.next(stream)
        {
            reserved += pass.words;
            listed += pass.regions.iter().map(Region::host_words).sum::<usize>();
            let table = match self.launched.len() {
                ..WORKING_TABLES => Some(stream.working(pass.words, least.min(pass.words))?),
                _ if stream.room() >= pass.words + level.min(reserved) => stream.keep(pass.words)?,
                _ => None,
            };
            match table {
                Some(table) if table.words() >= pass.words => self.fill(stream, pass, table)?,
                // The driver has refused, so the passes are dealt again for smaller tables.
                Some(_) => self.passes.put_back(pass),
                None => {
                    self.passes.put_back(pass);
                    break;
                }
            }
        }
        Ok(!self.launched.is_empty())
    }

    /// The word of a pass's ledger that has the limbs of its largest count. Before it come the sums and a flag for
    /// each region; after it, a word for each tile and the samples.
    fn widest(&self, pass: &Pass) -> usize {
        8 * self.job.limbs + pass.regions.len()
    }

    fn fill(&mut self, stream: &mut Stream, pass: Pass, table: Buffer) -> Result<()> {
        let (Making { tables, from, limbs, .. }, widest) = (self.job, self.widest(&pass));
        let samples = widest + 1 + pass.tiles;
        let (ledger, marks) = (stream.zeros(samples + AUDIT_WORDS)?, stream.zeros(pass.tiles * TILE / 32)?);
        let flag = |number: usize| (8 * limbs + number) as u32;
        stream.clear(&table, pass.words)?;

        let ways = pass.regions.iter().enumerate().flat_map(|(number, region)| {
            region.shard.feeds.iter().map(move |&(source, way)| (source as usize, (number as u32, way)))
        });
        from.with_runs(stream, self.host, ways, |stream, parents, ways| {
            let (mut feeds, mut jobs) =
                (Vec::with_capacity(3 * ways.len()), [Jobs::<9>::default(), Jobs::default()]);
            for own in ways.chunk_by(|a, b| a.1.0 == b.1.0) {
                let (number, region) = (own[0].1.0 as usize, &pass.regions[own[0].1.0 as usize]);
                // The parents that are still without a job, and how many of the next feed's the last job takes.
                let (mut left, mut taken) =
                    (own.iter().map(|(run, _)| u64::from(run.entries)).sum::<u64>(), 0);
                for (run, (_, way)) in own {
                    while taken < run.entries {
                        let parents = left.min(PARENTS_A_JOB.into()) as u32;
                        let rest =
                            [region.shard.stabilizer, flag(number), feeds.len() as u32, taken, parents];
                        jobs[usize::from(region.is_perfect())].push(region.record(&rest), 1);
                        (left, taken) = (left - u64::from(parents), taken + parents);
                    }
                    taken -= run.entries;
                    feeds.extend([run.first, run.entries, *way]);
                }
            }
            let args = &[limbs as u32, parents.limbs as u32, tables.rules];
            let buffers = &[&tables.buffer, &parents.buffer, &stream.upload(&feeds)?, &table, &ledger];
            (0..).zip(&jobs).try_for_each(|(perfect, jobs)| {
                let constants = &[
                    tables.format.constant(),
                    ("CANONICALIZE", tables.format.on_device.into()),
                    ("PERFECT", perfect),
                ];
                stream.run(&Call { kernel: &EXPAND, constants, args, buffers }, jobs)
            })
        })?;

        let mut tiles = Jobs::default();
        for (number, region) in pass.regions.iter().enumerate() {
            for (first, slots) in region.tiles().map(|tile| region.tile(tile, self.job.stride())) {
                tiles.push([first, slots, flag(number), region.shard.prefix], 1);
            }
        }
        let filled = Filled { pass, table, marks, staying: Vec::new(), limbs: 0 };
        let is_masked = self.filter.mark(stream, &self.job, &filled, &tiles)?;
        let (maps, guards) =
            self.filter.examiner.map_or((&tables.buffer, 0..0), |own| (&own.maps, own.guard_maps.clone()));
        let args = &[
            limbs as u32,
            is_masked.into(),
            tables.format.nibbles(),
            guards.start,
            guards.len() as u32,
            widest as u32,
        ];
        let buffers = &[maps, &filled.table, &filled.marks, &ledger];
        stream.run(&Call { kernel: &SIFT, constants: &[tables.format.constant()], args, buffers }, &tiles)?;
        self.filter.sample(stream, &self.job, &filled, (&ledger, samples))?;
        let pending = stream.read(&ledger, 0..samples + AUDIT_WORDS)?;
        self.launched.push((filled, pending));
        Ok(())
    }

    /// Waits for the passes that were launched. Regions that overflowed are left to later ones.
    pub fn collect(&mut self, stream: &mut Stream) -> Result<Vec<Filled>> {
        stream.settle()?;
        let launched = std::mem::take(&mut self.launched);
        let read = |(mut filled, pending): (Filled, Pending)| {
            let ledger = stream.receive(pending, |words| Ok(words.to_vec()))?;
            let (head, tail) = ledger.split_at(self.widest(&filled.pass));
            let ((sums, flags), (counts, samples)) =
                (head.split_at(8 * self.job.limbs), tail[1..].split_at(filled.pass.tiles));
            self.filter.audit(&self.job, &filled.pass, samples, |tile| counts[tile] >> 16)?;
            let sums = kernels::sums(sums);
            self.received += kernels::interleaved(&sums, 2, 0);
            self.staying += kernels::interleaved(&sums, 2, 1);
            (filled.limbs, filled.staying) =
                (tail[0] as usize, counts.iter().map(|count| count & 0xffff).collect());
            if filled.limbs > self.job.limbs
                || counts.iter().any(|count| count >> 16 > TILE as u32 || count & 0xffff > count >> 16)
            {
                return Err(Error::Check(format!("a table on the GPU has more in it than fits; {ADVICE}")));
            }
            let mut sound: Vec<Region> = Vec::new();
            for (region, &is_full) in filled.pass.regions.drain(..).zip(flags) {
                if is_full != 0 {
                    self.passes.retry(region)?;
                    continue;
                }
                let keys = counts[region.tiles()].iter().map(|count| (count >> 16) as usize).sum();
                self.passes.yields.record(&region, keys);
                self.distinct += keys as u64;
                sound.push(region);
            }
            filled.pass.regions = sound;
            Ok(filled)
        };
        launched.into_iter().map(read).collect()
    }
}
