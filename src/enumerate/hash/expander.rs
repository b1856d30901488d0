//! What a step of the hash method asks of a back end, and the check on each shard that it gives.

use num_bigint::BigUint;

use super::{Layout, Shard, slices};
use crate::board::word::Word;
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::failed_check;
use crate::enumerate::walk::session::Session;
use crate::error::{Error, Result};
use crate::store::{PageStore, PageWriter};

/// Makes the children of a level, puts them in canonical form and merges the equal ones.
pub(crate) trait Expander<W>: Send + Sync {
    /// Emits each of `job.targets` that has a child exactly once, sorted and whole or in [`slices`], from any thread.
    /// A child's count is the sum of its parents', a parent in a plain set counting 1.
    fn expand(&mut self, job: &Expansion<W>, emit: Emit<W>) -> Result<()>;
}

/// Takes a finished shard or slice, and its id.
pub(crate) type Emit<'a, W> = &'a (dyn Fn(u64, Shard<W>) -> Result<()> + Sync);

/// A level to expand.
#[derive(Clone, Copy)]
pub(crate) struct Expansion<'a, W> {
    pub session: &'a Session<'a>,
    pub layout: &'a Layout<W>,
    pub direction: Direction,
    pub from: &'a PageStore<Shard<W>>,
    /// The shards to make, in order. Children that fall in others are left out.
    pub targets: &'a [u64],
    /// The pegs in each child.
    pub pegs: usize,
    /// The bits of the largest count in `from`; 0 if it is a plain set.
    pub count_bits: u32,
    /// The sum of the counts of all the level's children.
    pub total: &'a BigUint,
    /// The level that this one will be kept within.
    pub within: Option<&'a PageStore<Shard<W>>>,
    /// Where the emitted shards end up; only for telling it to spill.
    pub into: &'a PageWriter<Shard<W>>,
    pub tick: &'a (dyn Fn(f64) + Sync),
}

impl<W: Word> Expansion<'_, W> {
    /// The indices in `from` of the shards that have children in `target`.
    pub fn sources(&self, target: u64) -> Vec<usize> {
        let mut sources: Vec<u64> = self.layout.neighbours(target, self.direction.reversed()).collect();
        sources.sort_unstable();
        sources.dedup();
        sources.into_iter().flat_map(|source| slices::of(self.from, source)).collect()
    }
}

/// The children that one jump gives a batch of parents.
pub(super) struct Children<'a, W> {
    pub parents: &'a [W],
    pub places: &'a [u32],
    pub flip: W,
    pub symmetry: usize,
    pub stabilizer: &'a [usize],
}

/// No orbit may be stored twice: not as equal keys, not in two shards, and not as two images.
pub(super) fn check_uniqueness<W: Word>(
    layout: &Layout<W>,
    prefix: u64,
    keys: &[W],
    pegs: usize,
) -> Result<()> {
    let rising = keys.iter().zip(keys.iter().skip(1)).fold(true, |rising, (a, b)| rising & (a < b));
    let at_home = [keys.first(), keys.last()].into_iter().flatten().all(|&key| layout.prefix(key) == prefix);
    let least = |other: usize| keys.iter().all(|&key| layout.symmetries[other].apply(key) >= key);
    if rising
        && at_home
        && layout.canonical_prefix(prefix) == prefix
        && layout.stabilizer(prefix).into_iter().all(least)
    {
        return Ok(());
    }
    Err(not_unique(pegs))
}

pub(super) fn not_unique(pegs: usize) -> Error {
    failed_check(format!(
        "uniqueness check failed at {pegs} pegs: a position is stored twice or out of place"
    ))
}
