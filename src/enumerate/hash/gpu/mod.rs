//! The hash method on a GPU. The host plans the passes; the card makes the children, merges, filters and packs them,
//! and checks and tallies the result where it lies. docs/kernels.md gives the reasoning.

mod audit;
mod checker;
mod expander;
mod fill;
mod filter;
mod fixture;
mod format;
mod join;
pub(in crate::enumerate) mod kernels;
mod maps;
mod pack;
mod passes;
mod set_up;
mod shards;
mod sources;
mod table;
mod tables;
mod twins;

use std::sync::Arc;

use num_bigint::BigUint;

use self::fill::Fill;
use self::filter::{Allowed, Filter};
use self::passes::{Transition, Yields};
use self::shards::{Inbound, Run};
use self::sources::Sources;
use self::tables::{Change, Tables};
use super::expander::{Emit, not_unique};
use super::tallier::Tallier;
use super::{Layout, Level, Within};
use crate::board::word::Word;
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::failed_check;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::tally::Tally;
use crate::error::Result;
use crate::gpu::{Gpu, Stream};
use crate::invariant::filter::PagodaFilter;

pub(super) use checker::Checker;
pub(super) use expander::GpuExpander;
pub(super) use set_up::{Job, SetUp};
pub(crate) use shards::Shards;

/// A GPU that is set up for the hash method on one layout.
pub(super) struct Card<W> {
    gpu: Gpu,
    layout: Arc<Layout<W>>,
    tables: Arc<Tables>,
    yields: Yields,
}

/// A level to make on the card.
#[derive(Clone, Copy)]
pub(super) struct Advance<'a, W: Word> {
    pub session: &'a Session<'a>,
    pub checker: &'a Checker<W>,
    /// The level before, with the bits of its largest count and the sum that its children's must come to.
    pub from: (&'a Level<W>, u32, &'a BigUint),
    /// `None` for a first level, which is `from` itself.
    pub direction: Option<Direction>,
    pub pegs: usize,
    /// Whether the new level keeps its counts.
    pub paths: bool,
    pub within: Option<&'a Within<W>>,
    pub tick: &'a (dyn Fn(f64) + Sync),
}

/// The limbs of a child's count, from the bits of the largest parent's and the sum of all children's.
fn limbs<W: Word>(layout: &Layout<W>, count_bits: u32, total: &BigUint) -> usize {
    // An orbit is reached at most once by each jump into each of its images.
    let terms = layout.rules(Direction::Forward).len() * layout.symmetries.len();
    let bits = count_bits.max(1) + terms.next_power_of_two().ilog2();
    u64::from(bits).min(total.bits()).div_ceil(32).max(1) as usize
}

impl<W: Word> Card<W> {
    pub fn new(gpu: &Gpu, layout: &Arc<Layout<W>>, set_up: &SetUp) -> Self {
        Self {
            gpu: gpu.clone(),
            layout: layout.clone(),
            tables: set_up.tables.clone(),
            yields: Yields::default(),
        }
    }

    /// Gets ready to check a walk's levels.
    pub fn checker(&self, tallier: &Tallier<W>, filters: &[PagodaFilter]) -> Result<Checker<W>> {
        Checker::new(&mut self.gpu.stream(), (&self.layout, self.tables.format), tallier, filters)
    }

    fn sources(&self, level: &Level<W>, count_bits: u32) -> Sources {
        Sources::new(self.tables.format, &level.host, level.card.as_ref(), count_bits)
    }

    fn allowed<'a>(&self, stream: &mut Stream, within: &'a Within<W>) -> Result<Allowed<'a, W>> {
        match within {
            Within::Shards(level) => Ok(Allowed::Shards(self.sources(level, 0), &level.host)),
            Within::Bits(blocks, _) => Allowed::bits(stream, (&self.layout, &self.tables), blocks),
        }
    }

    /// Makes, checks and tallies a level. It emits the shards that have no room on the card, and gives the rest,
    /// the tally of all, and the sum of the counts that it received.
    pub fn advance(&mut self, job: &Advance<W>, emit: Emit<W>) -> Result<(Shards<W>, Tally, BigUint)> {
        let (gpu, Advance { checker, from: (level, count_bits, total), pegs, .. }) = (self.gpu.clone(), *job);
        let (stream, mut from) = (&mut *gpu.stream(), self.sources(level, count_bits));
        level.host.make_room(from.list_bytes())?;
        let _lists = job.session.budget.lease(from.list_bytes());
        from.top_up(stream, &level.host)?;
        let within = job.within.map(|within| self.allowed(stream, within)).transpose()?;
        let is_filtered = within.is_some() || !checker.filters.is_empty();
        let filter = Filter { within, checker: Some(checker) };
        let Self { layout, tables, yields, .. } = self;
        yields.age();
        let (change, limbs) =
            (job.direction.map_or(Change::Nothing, Change::Jump), limbs(layout, count_bits, total));
        let (transition, targets) = (
            Transition { layout, tables, from: &from, change, pegs, limbs },
            change.targets(layout, &from.prefixes),
        );

        let mut fill = Fill::new(transition, &level.host, &targets, filter, yields);
        let (mut ledger, mut inbound) =
            (checker.open(stream, pegs, limbs)?, Inbound::new(layout, tables.format, emit));
        let (segments, runs, format) = (Vec::new(), Vec::new(), tables.format);
        let mut kept =
            Shards { gpu: gpu.clone(), layout: layout.clone(), format, segments, runs, _listed: None };
        while fill.launch(stream)? {
            inbound.deliver(stream)?;
            for filled in fill.collect(stream)? {
                let packed = filled.pack(stream, &transition, job.paths, true)?;
                let described = packed
                    .runs
                    .iter()
                    .map(|(run, region)| (*run, region.shard.stabilizer, region.is_perfect()));
                checker.tally(stream, &mut ledger, &packed.segment, described)?;
                let unsorted =
                    packed.runs.iter().filter(|(_, region)| !region.is_perfect()).map(|(run, _)| *run);
                checker.find_repeats(stream, &ledger, (&packed.segment, &filled.table), unsorted)?;
                let runs =
                    packed.runs.iter().map(|(run, _)| Run { segment: kept.segments.len() as u32, ..*run });
                if packed.is_kept {
                    kept.runs.extend(runs);
                    kept.segments.push(packed.segment);
                } else {
                    inbound.start(stream, &packed.segment, runs)?;
                }
            }
            (job.tick)(fill.done());
        }
        // No shard is left with slices in both places.
        inbound.deliver(stream)?;
        let unfinished = inbound.unfinished();
        let follows = |run: &Run| unfinished.binary_search(&run.prefix).is_ok();
        kept.send(stream, &mut inbound, follows)?;
        kept.runs.retain(|run| !follows(run));
        inbound.finish(stream)?;
        kept._listed = Some(job.session.budget.lease(size_of_val(&kept.runs[..]) as u64));

        let findings = checker.close(stream, &ledger)?;
        if findings.flaws != [0; 4] || targets.iter().any(|&prefix| layout.canonical_prefix(prefix) != prefix)
        {
            return Err(not_unique(pegs));
        }
        if matches!(job.within, Some(Within::Bits(_, positions)) if *positions != findings.tally.positions) {
            return Err(failed_check(format!(
                "filter check failed at {pegs} pegs: the two methods disagree on the winning set"
            )));
        }
        let is_whole = is_filtered || (ledger.entries == fill.distinct && fill.staying == fill.received);
        if !is_whole
            || findings.entries != ledger.entries
            || (job.paths && findings.tally.paths != fill.staying)
        {
            return Err(failed_check(format!(
                "conservation check failed at {pegs} pegs: what was tallied is not what was in the tables"
            )));
        }
        Ok((kept, findings.tally, fill.received))
    }
}
