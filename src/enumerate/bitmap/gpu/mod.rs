//! The bitmap method on a GPU. The host says which blocks go where; the card derives the rest from its tables.
//!
//! A round turns its sources into place, makes the jumps, and turns the results into the new level. That level is
//! counted and checked where it lies. docs/gpu.md gives the reasoning.

mod blocks;
mod builder;
mod decoy;
mod examiner;
pub(in crate::enumerate) mod kernels;
mod round;
mod tables;
mod turns;

use std::sync::Arc;

use rayon::prelude::*;

pub(crate) use self::blocks::Blocks;
use self::blocks::{Place, Placed, key};
use self::builder::{Arrivals, Builder};
pub(super) use self::examiner::Examiner;
use self::kernels::{cells, footprint};
use self::round::Open;
use self::tables::Tables;
use super::advance::{Advance, Emit};
use super::block::Shape;
use super::check::Findings;
use super::check::burnside::Burnside;
use super::directory::Listed;
use super::geometry::halves;
use super::geometry::jumps::Jumps;
use super::geometry::slab::{self, Slab};
use super::geometry::space::Space;
use crate::Result;
use crate::enumerate::walk::session::Session;
use crate::gpu::{Gpu, Stream};

pub(super) struct Card {
    gpu: Arc<Gpu>,
    tables: Arc<Tables>,
}

/// The ids of a level's blocks, and where each is.
fn list(space: &Space, level: Listed) -> (Vec<u64>, Vec<Place>) {
    let on_card = level.card.iter().flat_map(|card| &card.placed);
    let on_host =
        (0..).zip(level.host.ids()).filter(|(_, id)| !level.card.is_some_and(|card| card.has(**id)));
    let on_host =
        on_host.map(|(index, &id)| (id, Place::Host(index, cells(space.size(Shape::from_id(id), 0)) as u32)));
    on_card.map(|block| (block.id, Place::Card(block.segment, block.first))).chain(on_host).unzip()
}

/// For each of so many blocks on the host, the last slab that needs it and its index; the latest first.
fn last_uses(slabs: &[Slab], old: &[Place], shelved: usize) -> Vec<(usize, usize)> {
    let mut uses: Vec<(usize, usize)> = (0..shelved).map(|index| (0, index)).collect();
    for (number, slab) in slabs.iter().enumerate().filter(|_| shelved > 0) {
        for source in &slab.sources {
            if let Place::Host(index, _) = old[source.index] {
                uses[index as usize].0 = number;
            }
        }
    }
    uses.sort_unstable_by(|a, b| b.cmp(a));
    uses
}

impl Card {
    pub fn new(gpu: &Arc<Gpu>, space: &Space) -> Result<Self> {
        let stream = &mut *gpu.stream();
        stream.require(2 * footprint(space.largest_groups()))?;
        Ok(Self { gpu: gpu.clone(), tables: Arc::new(Tables::new(stream, space)?) })
    }

    /// Gets ready to examine a walk's levels, and tests the kernels that will.
    pub fn examiner<'a>(
        &self,
        session: &Session,
        space: &'a Space,
        fingerprint: bool,
        burnside: Option<&'a Burnside>,
    ) -> Result<Examiner<'a>> {
        let stream = &mut *self.gpu.stream();
        let examiner = Examiner::new(stream, (space, &self.tables), fingerprint, burnside)?;
        examiner.test(session, stream, Blocks::new(&self.gpu, &self.tables)).map(|()| examiner)
    }

    /// Makes the level after `job.from`. It emits the blocks that have no room on the card, and gives the rest.
    pub fn advance(&self, job: &Advance, jumps: &Jumps, emit: Emit) -> Result<Blocks> {
        let (stream, Advance { space, from, pegs, within, .. }) = (&mut *self.gpu.stream(), *job);
        let (ids, old) = list(space, from);
        let _lists = job.reserve(job.block_bytes(), ids.len())?;
        let slabs = slab::slabs(space, jumps, &ids, pegs);
        let wanted = |id: u64| within.is_none_or(|within| within.has_block(id));
        let mut halves: Vec<_> = slabs
            .par_iter()
            .map(|slab| halves::of_slab(space, (slab, &slab.places(space)), pegs, wanted))
            .collect();
        let blocks = builder::number(space, &mut halves);
        let footprints: Vec<usize> = slabs
            .iter()
            .map(|slab| slab.sources.iter().map(|source| footprint(source.turn.image_size())).sum())
            .collect();
        let (total, mut done) = (footprints.iter().sum::<usize>(), 0);
        let mut builder = self.builder(stream, job, blocks, total, emit)?;
        let (mut round, args) = (builder.round(), self.tables.jump_args(jumps.direction, pegs));

        let mut to_free = if job.consume { last_uses(&slabs, &old, from.host.len()) } else { Vec::new() };
        let mut free_before = |slab: usize| {
            while let Some((_, index)) = to_free.pop_if(|(last, _)| *last < slab) {
                from.host.release(index);
            }
        };
        for (number, (slab, halves)) in slabs.iter().zip(&halves).enumerate() {
            let open = Open {
                space,
                slab,
                number,
                places: Default::default(),
                footprint: footprints[number],
                old: &old,
            };
            for half in halves {
                let mut inputs = 0;
                while !round.take(&open, half, builder.leaves(half.block as usize), &mut inputs) {
                    builder.carry_out(&mut round, from, &args)?;
                    free_before(number);
                    (job.tick)(done as f64 / total as f64);
                }
            }
            done += footprints[number];
        }
        builder.carry_out(&mut round, from, &args)?;
        free_before(usize::MAX);
        builder.finish()
    }

    /// As [`Self::advance`], but makes a first level: `job.from` itself, or its complement.
    pub fn seed(&self, job: &Advance, complement: bool, emit: Emit) -> Result<Blocks> {
        let (stream, space) = (&mut *self.gpu.stream(), job.space);
        let (ids, old) = list(space, job.from);
        let _lists = job.reserve(job.block_bytes(), ids.len())?;
        let (transform, rows) = if complement { (space.complement(), 1) } else { (&space.symmetries[0], 0) };
        let seed = |(id, place): (u64, Place)| {
            let (shape, image) = (Shape::from_id(id), transform.shape(Shape::from_id(id)));
            let (stored, symmetry) = space.stored(image);
            let turns = [transform.turn(shape, 0, rows), symmetry.turn(image, rows, 0)];
            (Placed::new(stored.id(), space.size(stored, 0)), place, turns)
        };
        let mut seeds: Vec<_> = ids.into_iter().zip(old).map(seed).collect();
        seeds.retain(|seed| job.within.is_none_or(|within| within.has_block(seed.0.id)));
        seeds.sort_unstable_by_key(|seed| key(seed.0.id));
        let total = seeds.iter().map(|seed| footprint(seed.0.size())).sum();
        let mut builder =
            self.builder(stream, job, seeds.iter().map(|seed| (seed.0, 1)).unzip(), total, emit)?;
        let mut round = builder.round();
        for (block, &(_, place, turns)) in seeds.iter().enumerate() {
            while !round.take_seed(block, place, turns) {
                builder.carry_out(&mut round, job.from, &[])?;
            }
        }
        builder.carry_out(&mut round, job.from, &[])?;
        builder.finish()
    }

    /// A builder for those blocks, whose working buffers would best hold so many cells.
    fn builder<'a>(
        &self,
        stream: &'a mut Stream,
        job: &Advance<'a>,
        blocks: (Vec<Placed>, Vec<u8>),
        wanted: usize,
        emit: Emit<'a>,
    ) -> Result<Builder<'a>> {
        let wanted = wanted.max(blocks.0.iter().map(|block| footprint(block.size())).sum());
        let (wanted, least) = ((2 * wanted).next_power_of_two(), 2 * footprint(job.space.largest_groups()));
        let working = [stream.working(wanted, least)?, stream.working(wanted, least)?];
        let arrivals = Arrivals { emit, parking: job.session.filler(), unfinished: Default::default() };
        Builder::new(stream, Blocks::new(&self.gpu, &self.tables), blocks, job.within, working, arrivals)
    }

    /// Counts and checks the blocks that a step left on the card, and looks up the lists of a move check.
    pub fn examine(
        &self,
        examiner: &Examiner,
        job: &Advance,
        level: &mut Blocks,
        asked: [&[u64]; 3],
    ) -> Result<Findings> {
        let stream = &mut *self.gpu.stream();
        let others = [Some(job.from), job.within].map(|level| level.and_then(|level| level.card));
        let findings = examiner.examine(stream, (level, job.pegs), others, asked)?;
        examiner.sample(stream, level, job.pegs)?;
        level._listed = Some(job.session.budget.lease(size_of_val(&level.placed[..]) as u64));
        Ok(findings)
    }
}
