//! One step of the hash method. A level is checked and tallied on the card, or here as an expander emits it.

use std::iter::repeat_n;
use std::sync::Mutex;

use num_bigint::BigUint;

use super::counts::Counts;
use super::gpu::{Advance, Card, Examiner, Shards};
use super::pruner::Pruner;
use super::tallier::Tallier;
use super::{Layout, Level, Shard, Within};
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

/// Where a method's levels are made, checked and tallied.
pub(super) enum Maker<W> {
    /// On the host, which an expander hands every shard.
    Host(Box<dyn Expander<W>>),
    Card(Box<Card<W>>),
}

/// The same, set up for one walk.
enum Worker<'a, W> {
    Host(&'a mut dyn Expander<W>, Option<Pruner>),
    Card(&'a mut Card<W>, Examiner<W>),
}

/// The shards that stay on the card, the level's tally, and the sum of the counts that it received.
type Made<W> = (Option<Shards<W>>, Tally, BigUint);

pub(super) struct HashEngine<'a, W> {
    session: &'a Session<'a>,
    layout: &'a Layout<W>,
    worker: Worker<'a, W>,
    task: Task<'a>,
    tallier: Tallier<W>,
}

impl<'a, W: Word> HashEngine<'a, W> {
    pub fn new(
        session: &'a Session,
        layout: &'a Layout<W>,
        maker: &'a mut Maker<W>,
        task: Task<'a>,
    ) -> Result<Self> {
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
        let guards = task.figures.guards.unwrap_or_default();
        let worker = match maker {
            Maker::Host(expander) => Worker::Host(&mut **expander, Pruner::new(layout, guards)),
            Maker::Card(card) => {
                let examiner = card.examiner(&tallier, guards)?;
                Worker::Card(card, examiner)
            }
        };
        Ok(Self { session, layout, worker, task, tallier })
    }

    /// The shards of the first level, before any filter.
    fn seeds(&self) -> Vec<(u64, Shard<W>)> {
        let layout = self.layout;
        let mut keys: Vec<W> =
            self.task.seeds.iter().map(|&seed| layout.canonical(layout.key(seed))).collect();
        keys.sort_unstable();
        keys.dedup();
        let shard = |keys: &[W]| {
            let counts = Counts::new(1, keys.iter().map(|&key| layout.class_size(key) as u64).collect());
            (layout.prefix(keys[0]), Shard { keys: keys.to_vec(), counts })
        };
        keys.chunk_by(|&a, &b| layout.prefix(a) == layout.prefix(b)).map(shard).collect()
    }

    fn make(&mut self, step: &Step<Self>, pegs: usize) -> Result<Made<W>> {
        let (session, layout, direction, paths) =
            (self.session, self.layout, self.task.direction, self.task.figures.paths);
        let (seeds, tallier) = (if step.from.is_none() { self.seeds() } else { Vec::new() }, &self.tallier);
        let (expander, pruner) = match &mut self.worker {
            Worker::Host(expander, pruner) => (expander, pruner.as_ref()),
            Worker::Card(card, examiner) => {
                let shelf = session.filler();
                seeds.into_iter().try_for_each(|(prefix, shard)| shelf.put(prefix, shard))?;
                let (seeds, total) = (Level::from(shelf.finish()?), BigUint::from(self.task.seeds.len()));
                let from = step.from.map_or((&seeds, total.bits() as u32, &total), |(from, row)| {
                    (from, row.count_bits, &row.outflow)
                });
                let direction = step.from.map(|_| direction);
                let job = Advance {
                    session,
                    examiner,
                    from,
                    direction,
                    pegs,
                    paths,
                    within: step.within,
                    tick: step.tick,
                };
                let (shards, tally, received) =
                    card.advance(&job, &|prefix, shard| step.into.put(prefix, shard))?;
                return Ok((Some(shards), tally, received));
            }
        };
        let within = step.within.map(|within| match within {
            Within::Shards(level) => &level.host,
            Within::Bits(..) => unreachable!("only a walk on the card is given a bitmap"),
        });
        let kept_whole = paths && within.is_none() && pruner.is_none();
        let totals = Mutex::new((Tally::default(), Tally::default()));
        let settle = |prefix: u64, mut shard: Shard<W>| {
            check_uniqueness(layout, prefix, &shard.keys, pegs)?;
            // Unfiltered paths are summed by the tally, so only a level that loses some sums them beforehand.
            let received = (!kept_whole).then(|| shard.counts.dot(repeat_n(1, shard.keys.len())));
            if !paths {
                shard.counts = Counts::ONES;
            }
            if let Some(within) = within {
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
            // A rank has the seeds that it must filter, or else the first has them all.
            None if within.is_none() && !session.team.is_first() => {}
            None => seeds.into_iter().try_for_each(|(prefix, shard)| settle(prefix, shard))?,
            Some((from, before)) => {
                let job = Expansion {
                    session,
                    layout,
                    direction,
                    from: &from.host,
                    targets: &layout.targets(from.host.ids(), direction),
                    pegs,
                    count_bits: before.count_bits,
                    total: &before.outflow,
                    within,
                    into: &step.into,
                    tick: step.tick,
                };
                expander.expand(&job, &settle)?;
            }
        }
        let (mut received, mut tally) = (BigUint::ZERO, Tally::default());
        for (its_received, its_tally) in session.team.gather(std::mem::take(&mut *lock(&totals)))? {
            received += its_received.paths;
            tally += its_tally;
        }
        tally.watched.sort_by_key(|watched| watched.place);
        Ok((None, tally, received))
    }
}

impl<W: Word> Engine for HashEngine<'_, W> {
    type Level = Level<W>;
    type Within = Within<W>;
    type Row = Tally;

    fn identity(&self) -> String {
        format!(
            "hash {}, {}, {}",
            self.task.direction.stored_name(),
            self.layout.identity(),
            self.task.figures.identity()
        )
    }

    fn step(&mut self, step: Step<Self>) -> Result<(Level<W>, Tally)> {
        let pegs = self.pegs(step.index);
        let (card, tally, received) = self.make(&step, pegs)?;
        if let Some((_, before)) = step.from.filter(|(_, before)| before.outflow != received) {
            return Err(Error::Check(format!(
                "conservation check failed at {pegs} pegs: {} paths left the level before, but {received} arrived; {ADVICE}",
                before.outflow
            )));
        }
        Ok((Level::new(step.into.finish()?, card), tally))
    }

    fn positions(row: &Tally) -> u64 {
        row.positions
    }

    fn pegs(&self, steps: usize) -> usize {
        self.task
            .direction
            .pegs_after(self.task.seeds.first().map_or(0, |seed| seed.count_ones() as usize), steps)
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
    Err(not_unique(pegs))
}

pub(super) fn not_unique(pegs: usize) -> Error {
    Error::Check(format!(
        "uniqueness check failed at {pegs} pegs: a position is stored twice or out of place; {ADVICE}"
    ))
}
