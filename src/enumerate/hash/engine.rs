//! One step of the hash method, whichever back end expands it: every shard is checked, tallied and shelved here.

use std::iter::repeat_n;
use std::sync::Mutex;

use num_bigint::BigUint;

use super::counts::Counts;
use super::pruner::Pruner;
use super::tallier::Tallier;
use super::{Layout, Shard};
use crate::board::word::Word;
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::{ADVICE, Engine, Step};
use crate::enumerate::walk::route::Figures;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::tally::Tally;
use crate::store::{Filler, Shelf, lock};
use crate::{Error, Result};

/// Makes the children of a level, puts them in canonical form and merges the equal ones.
pub(crate) trait Expander<W>: Send + Sync {
    /// Emits each of `job.targets` that has a child exactly once, whole and sorted, from any thread.
    /// A child's count is the sum of its parents', a parent in a plain set counting 1.
    fn expand(&mut self, job: &Expansion<W>, emit: Emit<W>) -> Result<()>;

    /// Whether a level that failed so is worth one more try; if so, gets ready for it.
    fn recover(&mut self, _error: &Error) -> bool {
        false
    }
}

/// Takes a finished shard and its prefix.
pub(crate) type Emit<'a, W> = &'a (dyn Fn(u64, Shard<W>) -> Result<()> + Sync);

/// A level to expand.
#[derive(Clone, Copy)]
pub(crate) struct Expansion<'a, W> {
    pub session: &'a Session<'a>,
    pub layout: &'a Layout<W>,
    pub direction: Direction,
    pub from: &'a Shelf<Shard<W>>,
    /// The shards to make, in order. Children that fall in others are left out.
    pub targets: &'a [u64],
    /// The pegs in each child.
    pub pegs: usize,
    /// The bits of the largest count in `from`; 0 if it is a plain set.
    pub count_bits: u32,
    /// The sum of the counts of all the level's children.
    pub total: &'a BigUint,
    /// The level that this one will be kept within.
    pub within: Option<&'a Shelf<Shard<W>>>,
    /// Whether the engine will drop the children that a pagoda rules out.
    pub pruned: bool,
    /// Where the emitted shards end up; only for telling it to spill.
    pub into: &'a Filler<Shard<W>>,
    pub tick: &'a (dyn Fn(f64) + Sync),
}

impl<W: Word> Expansion<'_, W> {
    /// The indices in `from` of the shards that have children in `target`.
    pub fn sources(&self, target: u64) -> Vec<usize> {
        let mut sources: Vec<u64> = self.layout.neighbours(target, self.direction.reversed()).collect();
        sources.sort_unstable();
        sources.dedup();
        sources.into_iter().filter_map(|source| self.from.find(source)).collect()
    }
}

/// What a walk of the hash method computes.
pub(crate) struct Task<'a> {
    pub direction: Direction,
    /// The first level: bitboards with equal numbers of pegs, closed under the layout's symmetries.
    pub seeds: &'a [u128],
    pub figures: Figures<'a>,
}

pub(crate) struct HashEngine<'a, W> {
    session: &'a Session<'a>,
    layout: &'a Layout<W>,
    expander: &'a mut dyn Expander<W>,
    task: Task<'a>,
    tallier: Tallier<W>,
    pruner: Option<Pruner>,
}

impl<'a, W: Word> HashEngine<'a, W> {
    pub fn new(
        session: &'a Session,
        layout: &'a Layout<W>,
        expander: &'a mut dyn Expander<W>,
        task: Task<'a>,
    ) -> Self {
        let wider = task.figures.group.len() > layout.symmetries.len();
        let tallier = Tallier {
            direction: task.direction,
            wider: wider
                .then(|| task.figures.group[1..].iter().map(|symmetry| layout.on_keys(symmetry)).collect()),
            fingerprint: task.figures.fingerprint,
            watched: task
                .figures
                .watched
                .iter()
                .map(|&position| layout.canonical(layout.key(position)))
                .collect(),
        };
        let pruner = task.figures.guards.and_then(|guards| Pruner::new(layout, guards));
        Self { session, layout, expander, task, tallier, pruner }
    }

    /// The first level's shards: those that this rank must filter, or else all of them on the first rank.
    fn seed(&self, within: Option<&Shelf<Shard<W>>>, emit: Emit<W>) -> Result<()> {
        let layout = self.layout;
        let mut keys: Vec<W> =
            self.task.seeds.iter().map(|&seed| layout.canonical(layout.key(seed))).collect();
        keys.sort_unstable();
        keys.dedup();
        for keys in keys.chunk_by(|&a, &b| layout.prefix(a) == layout.prefix(b)) {
            let counts = Counts::new(1, keys.iter().map(|&key| layout.class_size(key) as u64).collect());
            if within.is_some() || self.session.team.is_first() {
                emit(layout.prefix(keys[0]), Shard { keys: keys.to_vec(), counts })?;
            }
        }
        Ok(())
    }
}

impl<W: Word> Engine for HashEngine<'_, W> {
    type Page = Shard<W>;
    type Row = Tally;

    fn identity(&self) -> String {
        format!(
            "hash {}, {}, {}",
            self.task.direction.stored_name(),
            self.layout.identity(),
            self.task.figures.identity()
        )
    }

    fn step(&mut self, step: Step<Shard<W>, Tally>) -> Result<(Shelf<Shard<W>>, Tally)> {
        let (layout, tallier, paths, pegs) =
            (self.layout, &self.tallier, self.task.figures.paths, self.pegs(step.index));
        let pruner = self.pruner.as_ref();
        let kept_whole = paths && step.within.is_none() && pruner.is_none();
        let totals = Mutex::new((Tally::default(), Tally::default()));
        let settle = |prefix: u64, mut shard: Shard<W>| {
            check_uniqueness(layout, prefix, &shard.keys, pegs)?;
            // Unfiltered paths are summed by the tally, so only a level that loses some sums them beforehand.
            let received = (!kept_whole).then(|| shard.counts.dot(repeat_n(1, shard.keys.len())));
            if !paths {
                shard.counts = Counts::ONES;
            }
            if let Some(within) = step.within {
                shard = shard.within(within.get_by_id(prefix)?.as_ref().map_or(&[], |allowed| &allowed.keys));
            }
            if let Some(pruner) = pruner {
                shard = pruner.prune(&shard);
            }
            let tally = tallier.tally(layout, prefix, &shard);
            let mut totals = lock(&totals);
            totals.0.paths += received.as_ref().unwrap_or(&tally.paths);
            totals.1 += tally;
            drop(totals);
            if shard.keys.is_empty() { Ok(()) } else { step.into.put(prefix, shard) }
        };
        match step.from {
            None => self.seed(step.within, &settle)?,
            Some((from, before)) => {
                let job = Expansion {
                    session: self.session,
                    layout,
                    direction: self.task.direction,
                    from,
                    targets: &layout.targets(from.ids(), self.task.direction),
                    pegs,
                    count_bits: before.count_bits,
                    total: &before.outflow,
                    pruned: pruner.is_some(),
                    within: step.within,
                    into: &step.into,
                    tick: step.tick,
                };
                self.expander.expand(&job, &settle)?;
            }
        }
        let (mut received, mut tally) = (BigUint::ZERO, Tally::default());
        for (its_received, its_tally) in self.session.team.gather(std::mem::take(&mut *lock(&totals)))? {
            received += its_received.paths;
            tally += its_tally;
        }
        tally.watched.sort_by_key(|watched| watched.place);
        if let Some((_, before)) = step.from.filter(|(_, before)| before.outflow != received) {
            return Err(Error::Check(format!(
                "conservation check failed at {pegs} pegs: {} paths left the level before, but {received} arrived; {ADVICE}",
                before.outflow
            )));
        }
        Ok((step.into.finish()?, tally))
    }

    fn positions(row: &Tally) -> u64 {
        row.positions
    }

    fn pegs(&self, steps: usize) -> usize {
        self.task
            .direction
            .pegs_after(self.task.seeds.first().map_or(0, |seed| seed.count_ones() as usize), steps)
    }

    fn recover(&mut self, error: &Error) -> bool {
        self.expander.recover(error)
    }
}

/// No class may be stored twice: not as equal keys, not in two shards, and not as two images.
fn check_uniqueness<W: Word>(layout: &Layout<W>, prefix: u64, keys: &[W], pegs: usize) -> Result<()> {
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
    Err(Error::Check(format!(
        "uniqueness check failed at {pegs} pegs: a position is stored twice or out of place; {ADVICE}"
    )))
}
