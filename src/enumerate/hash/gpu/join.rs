//! Joins the two halves of a search that meets in the middle. The twin of `sets::join`.

use num_bigint::BigUint;

use super::Card;
use super::fill::Fill;
use super::filter::Filter;
use super::kernels::{self, JOIN};
use super::passes::{Transition, Yields};
use super::sources::Sources;
use super::table::FilledTable;
use super::tables::Change;
use crate::board::word::Word;
use crate::enumerate::hash::{Level, Shard};
use crate::enumerate::walk::driver::failed_check;
use crate::enumerate::walk::tally::Tally;
use crate::error::Result;
use crate::gpu::{Buffer, Call, Stream};
use crate::store::PageStore;

/// As in shaders/hash/join.wgsl.
pub(super) const PRIME: u64 = 65_521;
const DIGITS: usize = 2;

/// The sums of products, as they grow on the card.
pub(super) struct Products {
    ledger: Buffer,
    words: usize,
}

impl Products {
    /// The two counts of a product have so many limbs together.
    pub fn new(stream: &mut Stream, limbs: usize) -> Result<Self> {
        let words = 2 * (DIGITS + 2 * limbs);
        Ok(Self { ledger: stream.zeros(words)?, words })
    }

    /// Multiplies the counts of a level's entries by those that a table has for their keys.
    pub fn add<W: Word>(
        &self,
        stream: &mut Stream,
        (job, filled): (&Transition<W>, &FilledTable),
        (level, host): (&Sources, &PageStore<Shard<W>>),
    ) -> Result<()> {
        filled.look_up(
            stream,
            level,
            host,
            |region| region.shard.stabilizer,
            |stream, segment, jobs| {
                let (constants, args) =
                    (&[job.tables.format.constant()], &[job.limbs as u32, segment.limbs as u32]);
                let buffers = &[&job.tables.buffer, &segment.buffer, &filled.table, &self.ledger];
                stream.run(&Call { kernel: &JOIN, constants, args, buffers }, jobs)
            },
        )
    }

    /// The entries that found their keys, the sum, and the separately computed sum modulo the prime.
    pub fn close(self, stream: &mut Stream) -> Result<(u64, BigUint, u64)> {
        let sums = kernels::sums(&stream.fetch(&self.ledger, self.words)?);
        Ok((sums[0], kernels::carried(sums[DIGITS..].iter()), sums[1] % PRIME))
    }
}

impl<W: Word> Card<W> {
    /// Sums the paths to each position of `near`, which has `pegs` pegs, times those to its complement in `far`.
    /// The complements of `far` go into tables, in which `near` is looked up.
    pub fn join(&self, near: (&Level<W>, &Tally), far: (&Level<W>, &Tally), pegs: usize) -> Result<BigUint> {
        let (stream, layout, tables) = (&mut *self.gpu.stream(), &*self.layout, &*self.tables);
        let [near_sources, from] = [near, far].map(|(level, row)| self.sources(level, row.count_bits));
        let [near_limbs, limbs] = [near, far].map(|(_, row)| row.count_bits.div_ceil(32) as usize);
        let job = Transition { layout, tables, from: &from, change: Change::Complement, pegs, limbs };
        let (targets, yields) = (job.change.targets(layout, &from.prefixes), &mut Yields::default());
        let mut fill = Fill::new(job, &far.0.host, &targets, Filter::NONE, yields);
        let products = Products::new(stream, near_limbs + limbs)?;
        while fill.launch(stream)? {
            for filled in fill.collect(stream)? {
                products.add(stream, (&job, &filled), (&near_sources, &near.0.host))?;
            }
        }
        let ((matched, sum, residue), entries) =
            (products.close(stream)?, near_sources.entries.iter().sum::<u64>());
        let all_met = fill.received == far.1.paths && fill.distinct == entries && matched == entries;
        if !all_met || &sum % PRIME != residue.into() {
            return Err(failed_check("join check failed: the two halves of the search do not meet"));
        }
        // Each count is a whole orbit's, so each product has the orbit's size in it once too often.
        Ok(sum / layout.symmetries.len())
    }
}
