//! Expansion by a card that has failed a check. Conservation would not see a count that went to the wrong child, so
//! the CPU makes the children too, and the two must agree.

use std::sync::Mutex;

use num_bigint::BigUint;

use super::Shard;
use super::cpu::CpuExpander;
use super::expander::{Emit, Expander, Expansion};
use crate::board::word::Word;
use crate::enumerate::walk::driver::failed_check;
use crate::enumerate::walk::fingerprint;
use crate::error::Result;
use crate::runtime::lock;

pub(super) struct Supervised<E>(pub E);

/// The sum of each count times a 64-bit hash of its key. It does not depend on how a level is divided.
fn digest<W: Word>(shard: &Shard<W>) -> BigUint {
    let hashes = Vec::from_iter(shard.keys.iter().map(|key| fingerprint::of(key.wide())));
    let part = |shift: u32| shard.counts.dot(hashes.iter().map(|hash| (hash >> shift) as u16)) << shift;
    [0, 16, 32, 48].into_iter().map(part).sum()
}

/// Expands, and gives the digest of all that was emitted.
fn digest_of<W: Word>(expander: &mut dyn Expander<W>, job: &Expansion<W>, emit: Emit<W>) -> Result<BigUint> {
    let sum = Mutex::new(BigUint::ZERO);
    expander.expand(job, &|id, shard| {
        let of_shard = digest(&shard);
        *lock(&sum) += of_shard;
        emit(id, shard)
    })?;
    Ok(std::mem::take(&mut *lock(&sum)))
}

impl<W: Word, E: Expander<W>> Expander<W> for Supervised<E> {
    fn expand(&mut self, job: &Expansion<W>, emit: Emit<W>) -> Result<()> {
        let expected = digest_of(&mut CpuExpander::default(), job, &|_, _| Ok(()))?;
        match digest_of(&mut self.0, job, emit)? == expected {
            true => Ok(()),
            false => Err(failed_check(format!(
                "expansion check failed at {} pegs: the GPU and the CPU made different levels",
                job.pegs
            ))),
        }
    }
}
