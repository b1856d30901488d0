//! Fills tables with the passes of a level, as many at a time as the card has room for, with one wait for them all.

use num_bigint::BigUint;

use super::filter::Filter;
use super::kernels::TILE;
use super::passes::{LEAST_SLOTS, Pass, Passes, Region, Transition, Yields};
use super::table::{FilledTable, Sifted};
use crate::board::word::Word;
use crate::enumerate::hash::Shard;
use crate::enumerate::walk::driver::failed_check;
use crate::error::Result;
use crate::gpu::{Buffer, Pending, Stream};
use crate::store::PageStore;

/// The memory limits set room aside for this many tables. Any more take their room from the levels.
const WORKING_TABLES: usize = 2;

pub(super) struct Fill<'a, W: Word> {
    job: Transition<'a, W>,
    host: &'a PageStore<Shard<W>>,
    filter: Filter<'a, W>,
    passes: Passes<'a, W>,
    launched: Vec<(FilledTable, Pending)>,
    /// So far: the sum of all children's counts, the sum of those that the filter keeps, and the distinct keys
    /// before filtering.
    pub received: BigUint,
    pub staying: BigUint,
    pub distinct: u64,
}

impl<'a, W: Word> Fill<'a, W> {
    /// Makes the shards `targets`. `host` is the page store of `job.from`.
    pub fn new(
        job: Transition<'a, W>,
        host: &'a PageStore<Shard<W>>,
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

    fn fill(&mut self, stream: &mut Stream, pass: Pass, table: Buffer) -> Result<()> {
        let filled = FilledTable::new(stream, pass, table, self.job.limbs)?;
        filled.expand(stream, &self.job, self.host)?;
        self.filter.sift(stream, &self.job, &filled)?;
        self.filter.sample(stream, &self.job, &filled)?;
        let pending = filled.read(stream)?;
        self.launched.push((filled, pending));
        Ok(())
    }

    /// Waits for the passes that were launched. Regions that overflowed are left to later ones.
    pub fn collect(&mut self, stream: &mut Stream) -> Result<Vec<FilledTable>> {
        stream.settle()?;
        let launched = std::mem::take(&mut self.launched);
        let read = |(mut filled, pending): (FilledTable, Pending)| {
            let sifted = filled.receive(stream, pending)?;
            self.filter.audit(&self.job, &filled.pass, &sifted)?;
            let Sifted { received, kept, overflowed, limbs, taken, staying, .. } = sifted;
            let is_overfull = |(&taken, &staying): (&u32, &u32)| taken > TILE as u32 || staying > taken;
            if limbs > self.job.limbs || taken.iter().zip(&staying).any(is_overfull) {
                return Err(failed_check("a table on the GPU has more in it than fits"));
            }
            self.received += received;
            self.staying += kept;
            (filled.limbs, filled.staying) = (limbs, staying);
            let mut sound: Vec<Region> = Vec::new();
            for (region, is_full) in filled.pass.regions.drain(..).zip(overflowed) {
                if is_full != 0 {
                    self.passes.retry(region)?;
                    continue;
                }
                let keys = taken[region.tiles()].iter().map(|&slots| slots as usize).sum();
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
