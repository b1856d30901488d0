//! One step of the hash method. A level is checked and tallied on the card, or on the host as an expander emits it.

use std::iter::repeat_n;
use std::sync::Mutex;

use num_bigint::BigUint;

use super::counts::Counts;
use super::expander::{Expander, Expansion, check_uniqueness};
use super::gpu::{Advance, Card, Checker, Shards};
use super::tallier::Tallier;
use super::{Layout, Level, Shard, Within, prefixes, slices};
use crate::board::word::Word;
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::{Engine, Step, failed_check};
use crate::enumerate::walk::enumerator::Figures;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::tally::Tally;
use crate::error::Result;
use crate::invariant::filter::MAX_FILTERS;
use crate::invariant::pruner::Pruner;
use crate::runtime::lock;
use crate::store::SLOT_BYTES;

/// What a walk of the hash method computes.
pub(crate) struct Task<'a> {
    pub direction: Direction,
    /// The first level: bitboards with equal numbers of pegs, closed under the layout's symmetries.
    pub seeds: &'a [u128],
    pub figures: Figures<'a>,
}

/// Where a method's levels are made, checked and tallied.
pub(super) enum Executor<W> {
    /// An expander makes the shards, and the host checks and tallies them.
    Host(Box<dyn Expander<W>>),
    Card(Box<Card<W>>),
}

/// An [`Executor`] with the filters and tables that one walk needs.
enum Worker<'a, W> {
    Host(&'a mut dyn Expander<W>, Option<Box<Pruner<'a, MAX_FILTERS>>>),
    Card(&'a mut Card<W>, Checker<W>),
}

/// The shards that stay on the card, the level's tally, and the sum of the counts that it received.
type Made<W> = (Option<Shards<W>>, Tally, BigUint);

pub(super) struct HashEngine<'a, W> {
    session: &'a Session<'a>,
    layout: &'a Layout<W>,
    /// The bits of prefix that a GPU works with.
    gpu_bits: u32,
    worker: Worker<'a, W>,
    task: Task<'a>,
    tallier: Tallier<W>,
}

impl<'a, W: Word> HashEngine<'a, W> {
    pub fn new(
        session: &'a Session,
        (layout, gpu_bits): (&'a Layout<W>, u32),
        executor: &'a mut Executor<W>,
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
                .map(|&position| layout.orbits.canonical(layout.key(position)))
                .collect(),
        };
        let filters = task.figures.filters.unwrap_or_default();
        let worker = match executor {
            Executor::Host(expander) => {
                let mut pruner = Box::new(Pruner::new(&layout.board, layout.order.clone()));
                filters.iter().for_each(|filter| pruner.add(filter.clone()));
                Worker::Host(&mut **expander, (!filters.is_empty()).then_some(pruner))
            }
            Executor::Card(card) => {
                let checker = card.checker(&tallier, filters)?;
                Worker::Card(card, checker)
            }
        };
        Ok(Self { session, layout, gpu_bits, worker, task, tallier })
    }

    /// The shards of the first level, before any filter.
    fn seeds(&self, layout: &Layout<W>) -> Vec<(u64, Shard<W>)> {
        let mut keys: Vec<W> =
            self.task.seeds.iter().map(|&seed| layout.orbits.canonical(layout.key(seed))).collect();
        keys.sort_unstable();
        keys.dedup();
        let shard = |keys: &[W]| {
            let counts = Counts::new(1, keys.iter().map(|&key| layout.orbits.size(key) as u64).collect());
            (layout.prefix(keys[0]), Shard { keys: keys.to_vec(), counts })
        };
        keys.chunk_by(|&a, &b| layout.prefix(a) == layout.prefix(b)).map(shard).collect()
    }

    /// The bits of prefix for the new level, and those of the old level and of the level to keep within.
    fn prefixes(&self, step: &Step<Self>) -> Result<(u32, [Option<u32>; 2])> {
        let (session, layout) = (self.session, self.layout);
        // A level that is partly on the card was made there.
        let bits_of = |level: &Level<W>| match level.card {
            Some(_) => Ok(self.gpu_bits),
            None => prefixes::of(session, layout, &level.host),
        };
        let from = step.from.map(|(from, _)| bits_of(from)).transpose()?;
        let within = step.within.and_then(Within::shards).map(bits_of).transpose()?;
        let bits = match (step.from.zip(from), within) {
            _ if session.team.gather(session.gpu.is_some())?.contains(&true) => self.gpu_bits,
            (_, Some(bits)) => bits,
            (Some(((level, _), old_bits)), None) => prefixes::choose(session, layout, &level.host, old_bits)?,
            (None, None) => layout.prefix_bits(),
        };
        Ok((bits, [from, within]))
    }

    fn make(&mut self, layout: &Layout<W>, step: &Step<Self>, pegs: usize) -> Result<Made<W>> {
        let (session, direction, paths) = (self.session, self.task.direction, self.task.figures.paths);
        let (seeds, tallier) =
            (if step.from.is_none() { self.seeds(layout) } else { Vec::new() }, &self.tallier);
        let (expander, pruner) = match &mut self.worker {
            Worker::Host(expander, pruner) => (expander, pruner.as_ref()),
            Worker::Card(card, checker) => {
                let writer = session.writer();
                seeds.into_iter().try_for_each(|(prefix, shard)| writer.put(prefix, shard))?;
                let (seeds, total) = (Level::from(writer.finish()?), BigUint::from(self.task.seeds.len()));
                let from = step.from.map_or((&seeds, total.bits() as u32, &total), |(from, row)| {
                    (from, row.count_bits, &row.outflow)
                });
                let direction = step.from.map(|_| direction);
                let job = Advance {
                    session,
                    checker,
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
        let within = step.within.and_then(Within::shards).map(|level| &level.host);
        let kept_whole = paths && within.is_none() && pruner.is_none();
        let totals = Mutex::new((Tally::default(), Tally::default()));
        let settle = |id: u64, mut shard: Shard<W>| {
            let prefix = slices::prefix(id);
            check_uniqueness(layout, prefix, &shard.keys, pegs)?;
            // Unfiltered paths are summed by the tally, so only a level that loses some sums them beforehand.
            let received = (!kept_whole).then(|| shard.counts.dot(repeat_n(1, shard.keys.len())));
            if !paths {
                shard.counts = Counts::ONES;
            }
            if let Some(within) = within {
                let kept = slices::of(within, prefix).map(|index| Ok(shard.within(&within.get(index)?.keys)));
                let mut kept = kept.collect::<Result<Vec<_>>>()?;
                kept.retain(|part| !part.keys.is_empty());
                shard = if kept.len() == 1 { kept.remove(0) } else { Shard::joined(&kept) };
            }
            if let Some(pruner) = pruner {
                shard = shard.filtered(|key| pruner.keeps(key));
            }
            let tally = tallier.tally(layout, prefix, &shard);
            let mut totals = lock(&totals);
            totals.0.paths += received.as_ref().unwrap_or(&tally.paths);
            totals.1 += tally;
            drop(totals);
            if shard.keys.is_empty() { Ok(()) } else { step.into.put(id, shard) }
        };
        match step.from {
            // With a level to keep within, every rank filters the seeds by its share. Otherwise the first rank
            // takes them all.
            None if within.is_none() && !session.team.is_first() => {}
            None => seeds.into_iter().try_for_each(|(prefix, shard)| settle(prefix, shard))?,
            Some((from, before)) => {
                let prefixes = Vec::from_iter(from.host.ids().iter().map(|&id| slices::prefix(id)));
                // The new level's list of pages, about as long as the old, grows on after pages have filled the budget.
                let list = SLOT_BYTES * from.host.len() as u64;
                let _list = session.reserve(list, &from.host, "for the list of this level's pages")?;
                let job = Expansion {
                    session,
                    layout,
                    direction,
                    from: &from.host,
                    targets: &layout.targets(&prefixes, direction),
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
        for (rank_received, rank_tally) in session.team.gather(std::mem::take(&mut *lock(&totals)))? {
            received += rank_received.paths;
            tally += rank_tally;
        }
        tally.watched.sort_by_key(|watched| watched.place);
        Ok((None, tally, received))
    }
}

/// See [`Engine::identity`].
pub(crate) fn identity<W: Word>(layout: &Layout<W>, direction: Direction, figures: Figures) -> String {
    format!("hash {}, {}, {}", direction.stored_name(), layout.identity(), figures.identity())
}

impl<W: Word> Engine for HashEngine<'_, W> {
    type Level = Level<W>;
    type Within = Within<W>;
    type Row = Tally;

    fn identity(&self) -> String {
        identity(self.layout, self.task.direction, self.task.figures)
    }

    fn step(&mut self, step: Step<Self>) -> Result<(Level<W>, Tally)> {
        let pegs = self.pegs(step.index);
        let (session, (bits, [from_bits, within_bits])) = (self.session, self.prefixes(&step)?);
        let layout = &*self.layout.with_prefix(bits);
        let divided = |level: Option<&Level<W>>, old_bits: Option<u32>, consume: bool| {
            let Some((level, old_bits)) = level.zip(old_bits).filter(|(level, _)| level.card.is_none())
            else {
                return Ok(None);
            };
            prefixes::divide(session, layout, (&level.host, old_bits), consume)
                .map(|level| level.map(Level::from))
        };
        let from = divided(step.from.map(|(from, _)| from), from_bits, step.consume)?;
        let within = divided(step.within.and_then(Within::shards), within_bits, false)?
            .map(|level| Within::Shards(level.into()));
        let step = Step {
            from: step.from.map(|(level, row)| (from.as_ref().unwrap_or(level), row)),
            within: within.as_ref().or(step.within),
            ..step
        };
        let (card, tally, received) = self.make(layout, &step, pegs)?;
        if let Some((_, before)) = step.from.filter(|(_, before)| before.outflow != received) {
            return Err(failed_check(format!(
                "conservation check failed at {pegs} pegs: {} paths left the level before, but {received} arrived",
                before.outflow
            )));
        }
        Ok((Level::new(step.into.finish()?, card), tally))
    }

    fn pegs(&self, steps: usize) -> usize {
        self.task
            .direction
            .pegs_after(self.task.seeds.first().map_or(0, |seed| seed.count_ones() as usize), steps)
    }
}
