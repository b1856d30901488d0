//! Joins the two halves of a search that meets in the middle. The twin of `sets::join`.

use num_bigint::BigUint;

use super::Card;
use super::filter::Filter;
use super::kernels::{self, JOIN};
use super::passes::{Making, Yields};
use super::sweep::Sweep;
use super::tables::Change;
use crate::board::word::Word;
use crate::enumerate::hash::Level;
use crate::enumerate::walk::driver::ADVICE;
use crate::enumerate::walk::tally::Tally;
use crate::gpu::Call;
use crate::{Error, Result};

/// As in shaders/hash/join.wgsl.
const PRIME: u64 = 65_521;
const DIGITS: usize = 2;

impl<W: Word> Card<W> {
    /// The complements of `far` go into tables, in which the positions of `near` find theirs. Those have `pegs` pegs.
    pub fn join(&self, near: (&Level<W>, &Tally), far: (&Level<W>, &Tally), pegs: usize) -> Result<BigUint> {
        let (stream, layout, tables) = (&mut *self.gpu.stream(), &*self.layout, &self.tables);
        let [own, from] = [near, far].map(|(level, row)| self.sources(level, row.count_bits));
        let [own_limbs, limbs] = [near, far].map(|(_, row)| row.count_bits.div_ceil(32) as usize);
        let job = Making { layout, tables, from: &from, change: Change::Complement, pegs, limbs };
        let (targets, yields) = (job.change.targets(layout, &from.prefixes), &mut Yields::default());
        let mut sweep = Sweep::new(job, &far.0.host, &targets, Filter::NONE, yields);
        let words = 2 * (DIGITS + 2 * (own_limbs + limbs));
        let ledger = stream.zeros(words)?;
        while sweep.launch(stream)? {
            for filled in sweep.collect(stream)? {
                filled.look_up(
                    stream,
                    &own,
                    &near.0.host,
                    |region| region.shard.stabilizer,
                    |stream, segment, jobs| {
                        let (args, buffers) = (
                            &[limbs as u32, segment.limbs as u32],
                            &[&tables.buffer, &segment.buffer, &filled.table, &ledger],
                        );
                        stream.run(
                            &Call { kernel: &JOIN, constants: &[tables.format.constant()], args, buffers },
                            jobs,
                        )
                    },
                )?;
            }
        }
        let sums = kernels::sums(&stream.fetch(&ledger, words)?);
        let (sum, entries) = (kernels::carried(sums[DIGITS..].iter()), own.entries.iter().sum::<u64>());
        let all_met = sweep.received == far.1.paths && sweep.distinct == entries && sums[0] == entries;
        if !all_met || &sum % PRIME != (sums[1] % PRIME).into() {
            return Err(Error::Check(format!(
                "join check failed: the two halves of the search do not meet; {ADVICE}"
            )));
        }
        // Each count is a whole orbit's, so each product has the orbit's size in it once too often.
        Ok(sum / layout.symmetries.len())
    }
}
