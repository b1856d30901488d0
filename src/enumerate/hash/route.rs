//! The hash method's walks, on the back end that the plan chose.

use num_bigint::BigUint;

use super::cpu::CpuExpander;
use super::engine::{Expander, HashEngine, Task};
use super::gpu::GpuExpander;
use super::ranks::Shared;
use super::{Layout, Shard, sets};
use crate::Result;
use crate::board::word::Word;
use crate::board::{Problem, Symmetry};
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::{self, Walk, Walked};
use crate::enumerate::walk::route::{Figures, Route, Seed};
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::sorted::Sink;
use crate::enumerate::walk::tally::Tally;
use crate::store::Shelf;

pub(crate) struct HashRoute<'a, W> {
    session: &'a Session<'a>,
    layout: Layout<W>,
    expander: Box<dyn Expander<W>>,
}

impl<'a, W: Word> HashRoute<'a, W> {
    /// `group` is the symmetries to merge.
    pub fn new(session: &'a Session, problem: &Problem, group: &[Symmetry]) -> Result<Self> {
        let layout = Layout::new(problem, group);
        let local: Box<dyn Expander<W>> = match &session.gpu {
            Some(gpu) => Box::new(GpuExpander::new(gpu.clone(), &layout, session.options.canonicalize)),
            None => Box::new(CpuExpander::default()),
        };
        let expander = if session.team.size() > 1 { Box::new(Shared::new(local)) } else { local };
        Ok(Self { session, layout, expander })
    }

    /// The solutions of a complement problem, from the paths to the two middle levels of its winning set.
    pub fn join(&self, near: &Shelf<Shard<W>>, far: &Shelf<Shard<W>>) -> Result<BigUint> {
        sets::join(&self.layout, near, far)
    }
}

impl<W: Word> Route for HashRoute<'_, W> {
    type Page = Shard<W>;

    const MEETS_IN_THE_MIDDLE: bool = false;

    fn walk(
        &mut self,
        direction: Direction,
        seed: Seed<Shard<W>>,
        figures: Figures,
        walk: Walk<Shard<W>>,
    ) -> Result<Walked<Shard<W>, Tally>> {
        let Seed::Positions(seeds) = seed else {
            unreachable!("the hash method does not meet in the middle")
        };
        let task = Task { direction, seeds, figures };
        driver::walk(
            self.session,
            &mut HashEngine::new(self.session, &self.layout, &mut *self.expander, task),
            walk,
        )
    }

    fn visit(&self, level: &Shelf<Shard<W>>, each: Sink) -> Result<()> {
        sets::visit(&self.layout, level, each)
    }
}
