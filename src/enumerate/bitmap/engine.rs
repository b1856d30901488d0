//! One step of the bitmap method, whichever back end works the slabs: blocks are counted, checked and shelved here.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::Cut;
use super::block::{Block, Shape};
use super::check::burnside::Burnside;
use super::check::spot_check::SpotCheck;
use super::cpu::CpuStepper;
use super::geometry::slab::{self, Jumps, Slab};
use super::geometry::space::Space;
use super::gpu::GpuStepper;
use super::kernels::rows;
use crate::Result;
use crate::board::Problem;
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::{self, Engine, Step, Walk, Walked};
use crate::enumerate::walk::fingerprint;
use crate::enumerate::walk::route::{Figures, Route, Seed};
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::sorted::Sink;
use crate::enumerate::walk::stage::stored_list;
use crate::enumerate::walk::tally::Tally;
use crate::store::{Lease, Shelf};

/// Works the slabs of a level.
pub(super) trait Stepper: Send + Sync {
    /// Emits each stored block of the new level that has a child exactly once, whole, from any thread.
    fn advance(&mut self, job: &Advance, emit: Emit) -> Result<()>;

    /// Forgets what it kept from the last step, which the next will not continue.
    fn rest(&mut self) {}
}

/// Takes a finished block and its id. It counts the block's bits unless `Block::count` already has them.
pub(super) type Emit<'a> = &'a (dyn Fn(u64, Block) -> Result<()> + Sync);

/// A level to advance from.
pub(super) struct Advance<'a> {
    pub session: &'a Session<'a>,
    pub space: &'a Space<'a>,
    pub from: &'a Shelf<Block>,
    pub slabs: &'a [Slab<'a>],
    /// The pegs in each child.
    pub pegs: usize,
    /// Whether the blocks of `from` may be released as they are used up.
    pub consume: bool,
    /// The level that the new one will be kept within; `Emit` does the masking.
    pub within: Option<&'a Shelf<Block>>,
    pub tick: &'a (dyn Fn(f64) + Sync),
}

impl Advance<'_> {
    /// What a step takes for each block, spilled or not: its places in two slabs, among the waiting halves,
    /// and in the new level's index while that is sorted.
    pub fn list_bytes(&self) -> u64 {
        320 * self.from.len() as u64
    }
}

pub(crate) struct BitmapRoute<'a> {
    session: &'a Session<'a>,
    space: Space<'a>,
    stepper: Box<dyn Stepper>,
    _tables: Lease,
}

impl<'a> BitmapRoute<'a> {
    pub fn new(session: &'a Session, problem: &'a Problem, cut: Cut) -> Result<Self> {
        let bytes = cut.table_bytes(problem.board());
        session.allowance.require(bytes, "for the bitmap method on this board")?;
        Ok(Self {
            session,
            _tables: session.budget.lease(bytes),
            space: Space::new(problem, cut),
            stepper: match &session.gpu {
                Some(gpu) => Box::new(GpuStepper::new(gpu.clone())),
                None => Box::new(CpuStepper),
            },
        })
    }
}

/// Passes on a level's positions: with `images` all of them, otherwise at least one of each symmetry class.
fn visit(space: &Space, level: &Shelf<Block>, images: bool, each: Sink) -> Result<()> {
    (0..level.len()).into_par_iter().try_for_each(|index| {
        space.positions(Shape::from_id(level.ids()[index]), &*level.get(index)?, images, each);
        Ok(())
    })
}

impl BitmapRoute<'_> {
    /// Gives at least one position of each of a level's symmetry classes.
    pub fn classes<'b>(&'b self) -> impl Fn(&Shelf<Block>, Sink) -> Result<()> + Sync + 'b {
        let space = &self.space;
        move |level, each| visit(space, level, false, each)
    }
}

impl Route for BitmapRoute<'_> {
    type Page = Block;

    const MEETS_IN_THE_MIDDLE: bool = true;

    fn walk(
        &mut self,
        direction: Direction,
        seed: Seed<Block>,
        figures: Figures,
        walk: Walk<Block>,
    ) -> Result<Walked<Block, Tally>> {
        let first_pegs = match &seed {
            Seed::Positions(seeds) => seeds.first().map_or(0, |seed| seed.count_ones() as usize),
            Seed::ComplementOf(_, pegs) => *pegs,
        };
        let mut engine = BitmapEngine {
            session: self.session,
            space: &self.space,
            stepper: &mut *self.stepper,
            jumps: Jumps::new(direction),
            burnside: (!figures.group.is_empty()).then(|| Burnside::new(&self.space, figures.group)),
            figures,
            seed: Some(seed),
            first_pegs,
        };
        let walked = driver::walk(self.session, &mut engine, walk);
        self.stepper.rest();
        walked
    }

    fn visit(&self, level: &Shelf<Block>, each: Sink) -> Result<()> {
        visit(&self.space, level, true, each)
    }
}

struct BitmapEngine<'a> {
    session: &'a Session<'a>,
    space: &'a Space<'a>,
    stepper: &'a mut dyn Stepper,
    jumps: Jumps,
    burnside: Option<Burnside>,
    figures: Figures<'a>,
    /// Taken by the first step, so that a level that it refers to can be freed.
    seed: Option<Seed<'a, Block>>,
    first_pegs: usize,
}

fn sow(space: &Space, seed: Seed<Block>, emit: Emit) -> Result<()> {
    match seed {
        Seed::Positions(seeds) => {
            let mut blocks = BTreeMap::new();
            for spot in seeds.iter().map(|&seed| space.locate(seed as u64)) {
                let block = blocks
                    .entry(spot.id)
                    .or_insert_with(|| Block::zeroed(space.size(Shape::from_id(spot.id), 0)));
                block.set(spot.row.into(), spot.column.into());
            }
            blocks.into_iter().try_for_each(|(id, block)| emit(id, block))
        }
        Seed::ComplementOf(level, _) => {
            let complement = space.complement();
            (0..level.len()).into_par_iter().try_for_each(|index| {
                let shape = Shape::from_id(level.ids()[index]);
                let (opposite, block) = (complement.shape(shape), level.get(index)?);
                let (stored, symmetry) = space.stored(opposite);
                let across = Block::turned(&block.words, complement.turn(shape, 0, 1));
                emit(stored.id(), Block::turned(&across.words, symmetry.turn(opposite, 1, 0)))
            })
        }
    }
}

impl Engine for BitmapEngine<'_> {
    type Page = Block;
    type Row = Tally;

    fn identity(&self) -> String {
        let Cut { sides, symmetries, class_bits, .. } = &self.space.cut;
        format!(
            "bitmap {}, sides {}, classes {class_bits}, symmetries {}, {}",
            self.jumps.direction.stored_name(),
            stored_list(sides.map(|side| format!("{side:x}"))),
            symmetries.len(),
            self.figures.identity()
        )
    }

    fn step(&mut self, step: Step<Block, Tally>) -> Result<(Shelf<Block>, Tally)> {
        let (session, space, pegs, fingerprinted) =
            (self.session, self.space, self.pegs(step.index), self.figures.fingerprint);
        let (positions, print) = (AtomicU64::new(0), AtomicU64::new(0));
        let settle = |id: u64, mut block: Block| {
            if let Some(within) = step.within {
                let Some(allowed) = within.get_by_id(id)? else { return Ok(()) };
                block.words.iter_mut().zip(&*allowed.words).for_each(|(word, allowed)| *word &= allowed);
            }
            if block.count == 0 || step.within.is_some() {
                block.count = rows::count(&block.words);
            }
            let shape = Shape::from_id(id);
            positions.fetch_add(block.count * space.copies(shape), Relaxed);
            if fingerprinted {
                let sum = |batch: &[u128]| {
                    batch.iter().fold(0u64, |sum, &position| sum.wrapping_add(fingerprint::of(position)))
                };
                space.positions(shape, &block, true, |batch| _ = print.fetch_add(sum(batch), Relaxed));
            }
            if block.count == 0 { Ok(()) } else { step.into.put(id, block) }
        };
        let (mut check, seed) = (None, self.seed.take());
        if let Some((from, _)) = step.from {
            drop(seed);
            check = Some(SpotCheck::draw(space, self.jumps.direction, from, step.within, pegs as u64)?);
            let slabs = slab::slabs(space, &self.jumps, from, pegs);
            let job = Advance {
                session,
                space,
                from,
                slabs: &slabs,
                pegs,
                consume: step.consume,
                within: step.within,
                tick: step.tick,
            };
            self.stepper.advance(&job, &settle)?;
        } else if let Some(seed) = seed {
            sow(space, seed, &settle)?;
        }
        let level = step.into.finish()?;
        check.map_or(Ok(()), |check| check.verify(space, &level, pegs))?;
        let mut tally =
            Tally { positions: positions.into_inner(), fingerprint: print.into_inner(), ..Tally::default() };
        if let Some(burnside) = &self.burnside {
            // A look-up takes 40 bytes, and the scratch space of the step has just been freed.
            let batch = (session.budget.free() / 40).clamp(1 << 15, 1 << 23) as usize;
            session.make_way(40 * batch as u64);
            tally.up_to_symmetry = burnside.classes(space, &level, pegs, tally.positions, batch)?;
        }
        Ok((level, tally))
    }

    fn positions(row: &Tally) -> u64 {
        row.positions
    }

    fn pegs(&self, steps: usize) -> usize {
        self.jumps.direction.pegs_after(self.first_pegs, steps)
    }
}
