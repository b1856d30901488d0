//! The GPU as an expander: it makes the children and merges the equal ones, and the host does the rest.
//! That is `--canonicalize host`, and the route of a rank, whose shards must go to other ranks.

use super::fill::Fill;
use super::filter::Filter;
use super::passes::Transition;
use super::shards::Inbound;
use super::sources::Sources;
use super::tables::Change;
use super::{Card, limbs};
use crate::board::word::Word;
use crate::enumerate::hash::Shard;
use crate::enumerate::hash::expander::{Emit, Expander, Expansion, not_unique};
use crate::enumerate::walk::direction::Direction;
use crate::error::Result;

pub(in crate::enumerate::hash) struct GpuExpander<W> {
    card: Card<W>,
    /// The level being expanded, with the direction and pegs that identify it. Across ranks one level takes several
    /// calls, which share these parents.
    parents: Option<((Direction, usize), Sources)>,
}

impl<W> GpuExpander<W> {
    pub fn new(card: Card<W>) -> Self {
        Self { card, parents: None }
    }
}

impl<W: Word> Expander<W> for GpuExpander<W> {
    fn expand(&mut self, job: &Expansion<W>, emit: Emit<W>) -> Result<()> {
        let Card { gpu, tables, yields, .. } = &mut self.card;
        let (stream, serves, layout) = (&mut *gpu.stream(), (job.direction, job.pegs), job.layout);
        let from = match self.parents.take().filter(|parents| parents.0 == serves) {
            Some((_, from)) => from,
            None => {
                yields.age();
                let mut from = Sources::new(tables.format, job.from, None, job.count_bits);
                from.top_up(stream, job.from).map(|()| from)?
            }
        };
        let limbs = limbs(layout, job.count_bits, job.total);
        let transition = Transition {
            layout,
            tables,
            from: &from,
            change: Change::Jump(job.direction),
            pegs: job.pegs,
            limbs,
        };
        let mut fill = Fill::new(transition, job.from, job.targets, Filter::NONE, yields);
        // Conservation does not see a key that has lost or gained a peg.
        let checked = |prefix: u64, shard: Shard<W>| match shard
            .keys
            .iter()
            .all(|key| key.wide().count_ones() as usize == job.pegs)
        {
            true => emit(prefix, shard),
            false => Err(not_unique(job.pegs)),
        };
        let mut inbound = Inbound::new(layout, tables.format, &checked);
        while fill.launch(stream)? {
            inbound.deliver(stream)?;
            for filled in fill.collect(stream)? {
                let packed = filled.pack(stream, &transition, true, false)?;
                inbound.start(stream, &packed.segment, packed.runs.iter().map(|(run, _)| *run))?;
            }
            (job.tick)(fill.done());
        }
        self.parents = Some((serves, from));
        inbound.finish(stream)
    }
}
