//! The hash method's walks, on the back end that the plan chose.

use std::sync::Arc;

use num_bigint::BigUint;

use super::cpu::CpuExpander;
use super::engine::{HashEngine, Maker, Task};
use super::expander::Expander;
use super::gpu::{Card, GpuExpander};
use super::ranks::Shared;
use super::{Layout, Level, Shard, Within, sets, slices};
use crate::Result;
use crate::board::word::Word;
use crate::board::{Problem, Symmetry};
use crate::cluster::Team;
use crate::enumerate::Canonicalize;
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::{self, Walk, Walked};
use crate::enumerate::walk::enumerator::{Enumerator, Figures, Seed};
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::sorted::Sink;
use crate::enumerate::walk::tally::Tally;
use crate::store::Shelf;

pub(crate) struct HashEnumerator<'a, W> {
    session: &'a Session<'a>,
    layout: Arc<Layout<W>>,
    maker: Maker<W>,
}

impl<'a, W: Word> HashEnumerator<'a, W> {
    /// `group` is the symmetries to merge.
    pub fn new(session: &'a Session, problem: &Problem, group: &[Symmetry]) -> Result<Self> {
        let (layout, canonicalize) = (
            Arc::new(Layout::new(problem, group)),
            session.options.canonicalize.unwrap_or(Canonicalize::Device),
        );
        let on_host = |local: Box<dyn Expander<W>>| {
            Maker::Host(if session.team.size() > 1 {
                Box::new(Shared::new(local, session.team.size()))
            } else {
                local
            })
        };
        let maker = match session.gpu.as_ref().map(|gpu| Card::new(gpu, &layout, canonicalize)).transpose()? {
            None => on_host(Box::<CpuExpander>::default()),
            // A rank's trial runs alone, but must time the route that the ranks will take.
            Some(card) if canonicalize == Canonicalize::Host || Team::current().size() > 1 => {
                on_host(Box::new(GpuExpander::new(card)))
            }
            Some(card) => Maker::Card(Box::new(card)),
        };
        Ok(Self { session, layout, maker })
    }

    /// The solutions of a complement problem, from the paths to the two middle levels of its winning set.
    /// Each comes with its row, and the nearer to the finish has so many pegs.
    pub fn join(&self, near: (&Level<W>, &Tally), far: (&Level<W>, &Tally), pegs: usize) -> Result<BigUint> {
        let hosts = [&near.0.host, &far.0.host];
        match &self.maker {
            Maker::Card(card) if !hosts.into_iter().any(slices::is_sliced) => card.join(near, far, pegs),
            _ => sets::join(self.session, &self.layout, hosts),
        }
    }
}

impl<W: Word> Enumerator for HashEnumerator<'_, W> {
    type Level = Level<W>;
    type Within = Within<W>;

    const MEETS_IN_THE_MIDDLE: bool = false;

    fn walk(
        &mut self,
        direction: Direction,
        seed: Seed<Level<W>>,
        figures: Figures,
        walk: Walk<Within<W>>,
    ) -> Result<Walked<Level<W>, Tally>> {
        let Seed::Positions(seeds) = seed else {
            unreachable!("the hash method does not meet in the middle")
        };
        let task = Task { direction, seeds, figures };
        driver::walk(
            self.session,
            &mut HashEngine::new(self.session, &self.layout, &mut self.maker, task)?,
            walk,
        )
    }

    fn visit(&self, level: &Shelf<Shard<W>>, each: Sink) -> Result<()> {
        sets::visit(&self.layout, level, each)
    }

    fn paths(&self, level: &Shelf<Shard<W>>, positions: &[u128]) -> Result<Vec<BigUint>> {
        sets::paths(&self.layout, level, positions)
    }
}
