//! The bitmap method's walks, on the back end that the plan chose.

use std::sync::Arc;

use num_bigint::BigUint;

use super::block::Shape;
use super::bundle::Bundle;
use super::check::burnside::Burnside;
use super::engine::BitmapEngine;
use super::geometry::jumps::Jumps;
use super::geometry::owners::Owners;
use super::geometry::space::Space;
use super::gpu::{Card, SetUp, TestLevel, twins};
use super::lists::Lister;
use super::{Cut, InBlocks, Level, paths};
use crate::board::Problem;
use crate::enumerate::profile::{DRIVER, KERNEL_TESTS, TABLES};
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::{self, Walk, Walked};
use crate::enumerate::walk::enumerator::{Enumerator, Figures, Seed, Workload};
use crate::enumerate::walk::level::Level as _;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::sorted::Sink;
use crate::enumerate::walk::stage::Stage;
use crate::enumerate::walk::tally::Tally;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::runtime::Lease;
use crate::runtime::parallel::prelude::*;
use crate::store::PageStore;

pub(crate) struct BitmapEnumerator<'a> {
    session: &'a Session<'a>,
    space: Arc<Space>,
    owners: Owners,
    card: Option<Card>,
    _tables: Lease,
}

/// The card's set-up, unless a trial has left it there. The kernels are compiled while the tables are built.
fn set_up(session: &Session, gpu: &Gpu, space: impl Fn() -> Arc<Space>, workload: Workload) -> Result<Card> {
    let stream = &mut *gpu.stream();
    // This method checks only samples, which is not enough for a card that has failed a check.
    if !stream.is_trusted() {
        return Err(stream.no_route("bitmap"));
    }
    if let Some(set_up) = stream.set_up.get() {
        return Card::new(gpu, stream, set_up);
    }
    let space = stream.compile_beside(&twins::kernels(workload), || (space(), session.enter(DRIVER)).0);
    session.enter(TABLES);
    let set_up = SetUp::new(stream, &space, workload)?;
    session.enter(KERNEL_TESTS);
    if !stream.checksum_passes()? {
        return Err(stream.no_route("bitmap"));
    }
    let set_up = set_up.tested(gpu, stream, &space, workload)?;
    Card::new(gpu, stream, stream.set_up.put(set_up))
}

/// Tests every kernel of the method on a board that it takes, and gives a level to test the hash method's with.
pub(crate) fn test_kernels(gpu: &Gpu, problem: &Problem, cut: Cut) -> Result<TestLevel> {
    let (stream, workload) = (&mut *gpu.stream(), Workload::ALL);
    let space = stream.compile_beside(&twins::kernels(workload), || Space::new(problem, cut));
    SetUp::new(stream, &space, workload)?
        .tested(gpu, stream, &space, workload)?
        .test_level(gpu, stream, &space)
}

impl<'a> BitmapEnumerator<'a> {
    pub fn new(session: &'a Session, problem: &Problem, cut: &Cut, workload: Workload) -> Result<Self> {
        let bytes = cut.table_bytes(problem.board());
        session.context.require(bytes, "for the bitmap method on this board")?;
        let (_tables, space) =
            (session.budget.lease(bytes), || session.tables(|| Space::new(problem, cut.clone())));
        let card = session.gpu.as_ref().map(|gpu| set_up(session, gpu, space, workload)).transpose()?;
        let space = space();
        Ok(Self { session, owners: Owners::new(&space, session.team.size()), space, card, _tables })
    }

    /// A level of random positions on the card, if there is one, to test the hash method's kernels with.
    pub fn test_level(&self) -> Result<Option<TestLevel>> {
        self.card.as_ref().map(|card| card.test_level(&self.space)).transpose()
    }

    /// These levels, for a caller that can work on their blocks.
    pub fn in_blocks<'b>(&'b self, levels: &'b [PageStore<Bundle>]) -> InBlocks<'b> {
        InBlocks { space: &self.space, levels }
    }

    /// What makes this cut's levels as lists, unless its lines are too long.
    pub fn lister(&self, problem: &'a Problem) -> Option<Lister<'a>> {
        Lister::new(self.session, problem, self.space.clone())
    }

    /// Passes on at least one position of each of a level's orbits.
    pub fn orbits(&self, level: &PageStore<Bundle>, each: Sink) -> Result<()> {
        self.positions(level, false, each)
    }

    /// Whether [`Self::sum_paths`] suits this run and these winning levels, which are on the host.
    pub fn can_sum(&self, levels: &[Level]) -> bool {
        let Session { folder, budget, team, .. } = self.session;
        team.size() == 1
            && folder.is_none()
            && paths::memory(levels.iter().map(|level| &level.host)) <= budget.limit() / 2
    }

    /// The paths to each finish over the winning levels, the one furthest from the start first. For a double check it
    /// gives the paths to each level too.
    pub fn sum_paths(
        &self,
        problem: &Problem,
        levels: Vec<PageStore<Bundle>>,
        finishes: &[u128],
    ) -> Result<(Vec<BigUint>, Vec<BigUint>)> {
        paths::sum(self.session, &self.space, problem, levels, finishes)
    }

    /// The rows of the reachable levels, with their paths and dead ends, as deep as the walk goes.
    pub fn tabulate(
        &mut self,
        problem: &Problem,
        figures: Figures,
        steps: usize,
        work: &[f64],
    ) -> Result<Vec<Tally>> {
        let walk = Walk { stage: Stage::ReachableAllKept, steps, keep: 0..usize::MAX, within: None, work };
        let Walked { mut rows, kept, .. } =
            self.walk(Direction::Forward, Seed::Positions(&problem.starts()), figures, walk)?;
        let levels = kept.into_iter().rev().map(Level::into_pages).collect::<Result<_>>()?;
        paths::tabulate(self.session, &self.space, problem, levels, &mut rows).map(|()| rows)
    }

    fn positions(&self, level: &PageStore<Bundle>, images: bool, each: Sink) -> Result<()> {
        (0..level.len()).into_par_iter().try_for_each(|index| {
            for (id, block) in level.get(index)?.blocks(level.ids()[index]) {
                self.space.positions(Shape::from_id(id), block, images, each);
            }
            Ok(())
        })
    }
}

impl Enumerator for BitmapEnumerator<'_> {
    type Level = Level;
    type Within = Arc<Level>;

    const MEETS_IN_THE_MIDDLE: bool = true;

    fn walk(
        &mut self,
        direction: Direction,
        seed: Seed<Level>,
        figures: Figures,
        walk: Walk<Arc<Level>>,
    ) -> Result<Walked<Level, Tally>> {
        let (session, space, is_trial) = (self.session, &*self.space, matches!(walk.stage, Stage::Trial));
        session.enter(TABLES);
        // A trial leaves its jumps to the run, whose first walk goes forwards too.
        let jumps = session.shared.tables.take().unwrap_or_else(|| Arc::new(Jumps::new(direction)));
        if is_trial {
            session.shared.tables.put::<Jumps>(jumps.clone());
        }
        let burnside = (!figures.group.is_empty()).then(|| Burnside::new(space, figures.group));
        let burnside = burnside.as_ref();
        let with_checker =
            |card| Card::checker(card, space, figures.fingerprint, burnside).map(|checker| (card, checker));
        let mut engine = BitmapEngine {
            session,
            space,
            owners: &self.owners,
            card: self.card.as_ref().map(with_checker).transpose()?,
            jumps: &jumps,
            burnside,
            figures,
            first_pegs: match &seed {
                Seed::Positions(seeds) => seeds.first().map_or(0, |seed| seed.count_ones() as usize),
                Seed::ComplementOf(_, pegs) => *pegs,
            },
            seed: Some(seed),
            newest: None,
            view_buffers: Default::default(),
        };
        driver::walk(session, &mut engine, walk)
    }

    fn visit(&self, level: &PageStore<Bundle>, each: Sink) -> Result<()> {
        self.positions(level, true, each)
    }
}
