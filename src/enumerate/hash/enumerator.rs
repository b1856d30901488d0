//! The hash method's walks, on the back end that the plan chose.

use std::sync::Arc;

use num_bigint::BigUint;

use super::cpu::CpuExpander;
use super::engine::{Executor, HashEngine, Task};
use super::expander::Expander;
use super::gpu::{Card, GpuExpander, Job, SetUp};
use super::ranks::Distributed;
use super::supervised::Supervised;
use super::{Layout, Level, Shard, Within, prefixes, sets};
use crate::board::word::Word;
use crate::board::{Problem, Symmetry};
use crate::cluster::Team;
use crate::enumerate::bitmap::TestLevel;
use crate::enumerate::profile::{DRIVER, KERNEL_TESTS};
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::{self, Walk, Walked};
use crate::enumerate::walk::enumerator::{Enumerator, Figures, Seed, Workload};
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::sorted::Sink;
use crate::enumerate::walk::stage::Stage;
use crate::enumerate::walk::tally::Tally;
use crate::error::Result;
use crate::gpu::{Gpu, Stream};
use crate::runtime::Canonicalize;
use crate::store::PageStore;

pub(crate) struct HashEnumerator<'a, W> {
    session: &'a Session<'a>,
    layout: Arc<Layout<W>>,
    /// The layout with the prefix that a GPU works with.
    gpu_layout: Arc<Layout<W>>,
    executor: Executor<W>,
}

/// Sets the card up, unless a trial has done so, for as much of the job as its kernels pass their tests for: all of
/// it, or else the expansion alone with the host to canonicalize and check. `None` if they cannot even do that.
fn set_up<W: Word>(session: &Session, stream: &mut Stream, job: Job<W>) -> Result<Option<Arc<SetUp>>> {
    if let Some(set_up) = stream.set_up.get() {
        return Ok(Some(set_up));
    }
    session.enter(DRIVER);
    if !stream.checksum_passes()? {
        return Ok(None);
    }
    let on_host = Job { canonicalize: Canonicalize::Host, checks: false, ..job };
    let is_open = job.canonicalize == Canonicalize::Device && stream.is_trusted();
    for job in is_open.then_some(job).into_iter().chain([on_host]) {
        session.enter(DRIVER);
        if let Some(set_up) = job.set_up(stream, || session.enter(KERNEL_TESTS))? {
            return Ok(Some(stream.set_up.put(set_up)));
        }
    }
    Ok(None)
}

/// Tests every kernel of the method on a board. Those of a sum over the winning set need a level of the bitmap's.
pub(crate) fn test_kernels<W: Word>(gpu: &Gpu, problem: &Problem, bitmap: Option<&TestLevel>) -> Result<()> {
    let layout = &Layout::<W>::new(problem, &problem.start_symmetries());
    for (canonicalize, checks) in [(Canonicalize::Device, true), (Canonicalize::Host, false)] {
        Job { layout, workload: Workload::ALL, canonicalize, checks, bitmap }
            .set_up(&mut gpu.stream(), || ())?;
    }
    Ok(())
}

impl<'a, W: Word> HashEnumerator<'a, W> {
    /// `group` is the symmetries to merge. `bitmap` is given for a walk over the winning set that the bitmap method
    /// found on the card. The CPU makes that walk if the card cannot.
    pub fn new(
        session: &'a Session,
        (problem, group): (&Problem, &[Symmetry]),
        workload: Workload,
        bitmap: Option<&TestLevel>,
    ) -> Result<Self> {
        let layout = session.tables(|| Layout::for_run(problem, group, &session.context));
        let on_host = |local: Box<dyn Expander<W>>| {
            Executor::Host(if session.team.size() > 1 {
                Box::new(Distributed::new(local, session.team.size()))
            } else {
                local
            })
        };
        let Some(gpu) = &session.gpu else {
            let executor = on_host(Box::<CpuExpander>::default());
            return Ok(Self { session, gpu_layout: layout.clone(), layout, executor });
        };
        let gpu_bits = prefixes::for_gpu(&session.context, &layout, workload.widest_bytes);
        let gpu_layout = Arc::new(layout.with_prefix(gpu_bits).into_owned());
        let (stream, canonicalize) =
            (&mut *gpu.stream(), session.context.options.canonicalize.unwrap_or(Canonicalize::Device));
        // A rank's shards must reach the others. Its trial runs alone, but must time the route that the ranks will take.
        let job =
            Job { layout: &gpu_layout, workload, canonicalize, checks: Team::current().size() == 1, bitmap };
        let executor = match set_up(session, stream, job)? {
            Some(set_up) if set_up.checks => Executor::Card(Box::new(Card::new(gpu, &gpu_layout, &set_up))),
            Some(set_up) => {
                let expander = GpuExpander::new(Card::new(gpu, &gpu_layout, &set_up));
                on_host(if stream.is_trusted() { Box::new(expander) } else { Box::new(Supervised(expander)) })
            }
            None if bitmap.is_some() => on_host(Box::<CpuExpander>::default()),
            None => return Err(stream.no_route("hash")),
        };
        Ok(Self { session, layout, gpu_layout, executor })
    }

    /// Whether levels are made, checked and tallied on the card.
    pub fn is_on_card(&self) -> bool {
        matches!(self.executor, Executor::Card(_))
    }

    /// The solutions of a complement problem, from the paths to the two middle levels of its winning set. `near` is
    /// the level nearer to the finish, and has `pegs` pegs.
    pub fn join(&self, near: (&Level<W>, &Tally), far: (&Level<W>, &Tally), pegs: usize) -> Result<BigUint> {
        self.session.enter(Stage::WinningPaths.label(false));
        // A level from a checkpoint may be divided for the other back end.
        let (session, layout) = (self.session, &*self.gpu_layout);
        let divided = |level: &Level<W>| -> Result<Option<Level<W>>> {
            let None = level.card else { return Ok(None) };
            let bits = prefixes::of(session, layout, &level.host)?;
            Ok(prefixes::divide(session, layout, (&level.host, bits), false)?.map(Level::from))
        };
        let anew = [divided(near.0)?, divided(far.0)?];
        let [near, far] = [(&anew[0], near), (&anew[1], far)]
            .map(|(anew, (level, row))| (anew.as_ref().unwrap_or(level), row));
        match &self.executor {
            Executor::Card(card) => card.join(near, far, pegs),
            Executor::Host(_) => sets::join(session, layout, [&near.0.host, &far.0.host]),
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
        let layout = (&*self.layout, self.gpu_layout.prefix_bits());
        driver::walk(
            self.session,
            &mut HashEngine::new(self.session, layout, &mut self.executor, task)?,
            walk,
        )
    }

    fn visit(&self, level: &PageStore<Shard<W>>, each: Sink) -> Result<()> {
        sets::visit(&self.layout, level, each)
    }

    fn paths(&self, level: &PageStore<Shard<W>>, positions: &[u128]) -> Result<Vec<BigUint>> {
        sets::paths(&self.layout, level, positions)
    }
}
