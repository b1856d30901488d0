//! The bitmap method on a GPU. The host says which blocks go where; the card derives the rest from its tables.
//!
//! A round turns its sources into place, makes the jumps, and turns the results into the new level. That level is
//! counted and checked where it lies. docs/kernels.md gives the reasoning.

mod builder;
mod checker;
mod numbering;
mod round;
mod test_level;
mod turns;
pub(super) mod twins;

use std::sync::Arc;

use self::builder::{Arrivals, Builder};
use self::numbering::Numbering;
use self::round::OpenSlab;
use super::advance::{Advance, Emit};
use super::block::Shape;
use super::card::blocks::{IndexedLevel, Place, Placed};
use super::card::kernels::{cells, footprint};
use super::card::tables::Tables;
use super::check::Findings;
use super::check::burnside::Burnside;
use super::geometry::halves::Halves;
use super::geometry::jumps::Jumps;
use super::geometry::slab::{self, Slab};
use super::geometry::space::Space;
use crate::enumerate::walk::enumerator::Workload;
use crate::error::Result;
use crate::gpu::{Gpu, Stream};
use crate::runtime::parallel::prelude::*;

use super::card::blocks::Blocks;
pub(super) use checker::Checker;
pub(crate) use test_level::TestLevel;

/// What the method has set up on a device.
pub(super) struct SetUp {
    tables: Arc<Tables>,
    /// Whether the kernels that make a level have passed their tests, and those that check one. Without the second,
    /// every level goes to the host to be checked.
    makes: bool,
    checks: bool,
    /// The words of a working buffer, and whether every segment gets as many, so that any buffer can serve as any other.
    buffer_words: usize,
    is_uniform: bool,
    /// How many such buffers the run should need.
    buffers: usize,
}

impl SetUp {
    /// Sizes the buffers, and uploads the tables. No kernel has passed its test yet.
    pub fn new(stream: &mut Stream, space: &Space, workload: Workload) -> Result<Self> {
        let least = 2 * footprint(space.largest_groups());
        stream.require(least)?;
        let widest = workload.widest_bytes as usize / 4;
        let buffer_words = widest.max(least + 2).min(stream.piece());
        // Where levels are dropped, two are there at a time.
        let segments = match workload.keeps_levels {
            true => workload.all_bytes as usize / 4 / buffer_words,
            false => 2 * widest.div_ceil(buffer_words),
        };
        let is_uniform = !workload.keeps_levels && (segments + 2) * buffer_words <= stream.room();
        let segments = if is_uniform { segments } else { segments.min(stream.room() / buffer_words / 2) };
        let tables = Arc::new(Tables::new(stream, space)?);
        Ok(Self { tables, makes: false, checks: false, buffer_words, is_uniform, buffers: 2 + segments })
    }

    /// Tests the kernels, and starts to allocate the buffers. That comes last, since no other buffer can be allocated
    /// while a large one is.
    pub fn tested(self, gpu: &Gpu, stream: &mut Stream, space: &Space, workload: Workload) -> Result<Self> {
        let level = self.test_level(gpu, stream, space)?;
        let (makes, checks) = twins::test(stream, space, &level, workload)?;
        stream.order(self.buffer_words, self.buffers, self.is_uniform);
        Ok(Self { makes, checks, ..self })
    }

    pub fn test_level(&self, gpu: &Gpu, stream: &mut Stream, space: &Space) -> Result<TestLevel> {
        TestLevel::new(stream, space, Blocks::new(gpu, &self.tables))
    }
}

/// A GPU on which the kernels that make a level have passed their tests.
pub(super) struct Card {
    gpu: Gpu,
    set_up: Arc<SetUp>,
}

/// The ids of a level's blocks, and where each is.
fn list(space: &Space, level: IndexedLevel) -> (Vec<u64>, Vec<Place>) {
    let on_card = level.card.map_or(&[][..], |card| &card.placed);
    let mut ids = Vec::from_iter(on_card.iter().map(|block| block.id));
    let mut places = Vec::from_iter(on_card.iter().map(|block| Place::Card(block.segment, block.first)));
    for (index, &id) in
        (0..).zip(level.host.ids()).filter(|(_, id)| !level.card.is_some_and(|card| card.has(**id)))
    {
        ids.push(id);
        places.push(Place::Host(index, cells(space.size(Shape::from_id(id), 0)) as u32));
    }
    (ids, places)
}

/// For each block on the host, the last slab that needs it and the block's index; the latest first.
fn last_uses(slabs: &[Slab], old: &[Place], on_host: usize) -> Vec<(usize, usize)> {
    let mut uses: Vec<(usize, usize)> = (0..on_host).map(|index| (0, index)).collect();
    for (number, slab) in slabs.iter().enumerate().filter(|_| on_host > 0) {
        for place in slab.batches.iter().flat_map(|batch| &old[batch.indices.clone()]) {
            if let Place::Host(index, _) = *place {
                uses[index as usize].0 = number;
            }
        }
    }
    uses.sort_unstable_by(|a, b| b.cmp(a));
    uses
}

impl Card {
    /// Fails if the card's failures leave it no way to make a level.
    pub fn new(gpu: &Gpu, stream: &Stream, set_up: Arc<SetUp>) -> Result<Self> {
        match set_up.makes {
            true => Ok(Self { gpu: gpu.clone(), set_up }),
            false => Err(stream.no_route("bitmap")),
        }
    }

    /// Gets ready to check a walk's levels, unless the host must.
    pub fn checker<'a>(
        &self,
        space: &'a Space,
        fingerprint: bool,
        burnside: Option<&'a Burnside>,
    ) -> Result<Option<Checker<'a>>> {
        let new =
            || Checker::new(&mut self.gpu.stream(), (space, &self.set_up.tables), fingerprint, burnside);
        self.set_up.checks.then(new).transpose()
    }

    /// A level of random positions, to test another method's kernel with.
    pub fn test_level(&self, space: &Space) -> Result<TestLevel> {
        self.set_up.test_level(&self.gpu, &mut self.gpu.stream(), space)
    }

    /// Makes the level after `job.from`. It emits the blocks that have no room on the card, and gives the rest.
    pub fn advance(&self, job: &Advance, jumps: &Jumps, emit: Emit) -> Result<Blocks> {
        let (stream, Advance { space, from, pegs, within, .. }) = (&mut *self.gpu.stream(), *job);
        let (ids, old) = list(space, from);
        let _lists = job.reserve(job.block_bytes(), ids.len())?;
        let (slabs, tables) = (slab::in_batches(space, jumps, &ids, pegs), &*self.set_up.tables);
        let halves_of = |slab: &Slab| {
            let sources = slab.batches.iter().flat_map(|batch| batch.middles(&ids));
            Halves::of(space, slab, sources, pegs, |id| within.is_none_or(|within| within.has_block(id)))
        };
        let halves: Vec<Halves> = slabs.par_iter().with_min_len(8).map(halves_of).collect();
        let (numbering, all) = &Numbering::new(space, &tables.ranks, pegs, &halves);
        let lists = halves.iter().flat_map(Halves::lists);
        let blocks = lists.flat_map(|(alike, middles)| {
            middles.iter().map(|&[_, stored]| numbering.of(alike.stored[1], stored))
        });
        let mut builder = self.builder(stream, job, all, blocks, emit)?;
        let (mut round, args) = (builder.round(tables, from), &tables.jump_args(jumps.direction, pegs));

        let mut to_free = if job.consume { last_uses(&slabs, &old, from.host.len()) } else { Vec::new() };
        let mut free_before = |slab: usize| {
            while let Some((_, index)) = to_free.pop_if(|(last, _)| *last < slab) {
                from.host.release(index);
            }
        };
        for (number, (slab, halves)) in slabs.iter().zip(&halves).enumerate() {
            let (sources, may_leave, mut inputs) = (Default::default(), builder.has_leaving(), 0);
            let open = OpenSlab { space, slab, number, sources, ids: &ids, old: &old, may_leave };
            for (alike, mut middles) in halves.lists() {
                while !middles.is_empty() {
                    let taken = round.take(&open, alike, middles, &mut inputs);
                    middles = &middles[taken..];
                    if taken == 0 {
                        builder.carry_out(&mut round, from, Some((numbering, args)))?;
                        free_before(number);
                        (job.tick)(number as f64 / slabs.len() as f64);
                    }
                }
            }
        }
        builder.carry_out(&mut round, from, Some((numbering, args)))?;
        free_before(usize::MAX);
        builder.finish()
    }

    /// As [`Self::advance`], but makes a first level: `job.from` itself, or its complement.
    pub fn seed(&self, job: &Advance, complement: bool, emit: Emit) -> Result<Blocks> {
        let (stream, space) = (&mut *self.gpu.stream(), job.space);
        let (ids, old) = list(space, job.from);
        let _lists = job.reserve(job.block_bytes(), ids.len())?;
        let (transform, rows) = if complement { (&space.complement, 1) } else { (&space.symmetries[0], 0) };
        let seed = |(id, place): (u64, Place)| {
            let (shape, image) = (Shape::from_id(id), transform.shape(Shape::from_id(id)));
            let (stored, symmetry) = space.stored(image);
            let turns = [transform.turn(shape, 0, rows), symmetry.turn(image, rows, 0)];
            (Placed::new(stored.id(), space.size(stored, 0)), place, turns)
        };
        let mut seeds: Vec<_> = ids.into_iter().zip(old).map(seed).collect();
        seeds.retain(|seed| job.within.is_none_or(|within| within.has_block(seed.0.id)));
        seeds.sort_unstable_by_key(|seed| self.set_up.tables.key(seed.0.id));
        let all = Vec::from_iter(seeds.iter().map(|seed| seed.0));
        let mut builder = self.builder(stream, job, &all, 0..all.len(), emit)?;
        let mut round = builder.round(&self.set_up.tables, job.from);
        for (block, &(_, place, turns)) in (0..).zip(&seeds) {
            while !round.take_seed(block, place, turns) {
                builder.carry_out(&mut round, job.from, None)?;
            }
        }
        builder.carry_out(&mut round, job.from, None)?;
        builder.finish()
    }

    /// A builder for those blocks, which are in order of key. `halves` gives the number of each half's block.
    fn builder<'a>(
        &self,
        stream: &'a mut Stream,
        job: &Advance<'a>,
        all: &[Placed],
        halves: impl Iterator<Item = usize>,
        emit: Emit<'a>,
    ) -> Result<Builder<'a>> {
        let SetUp { ref tables, checks, buffer_words, is_uniform, .. } = *self.set_up;
        // Buffers grow only for a level that is far beyond its forecast.
        let usual = buffer_words.max(all.iter().map(Placed::cells).sum::<usize>() / 2).min(stream.piece());
        let least = 2 * footprint(job.space.largest_groups());
        let working = [stream.working(usual, least)?, stream.working(usual, least)?];
        let mut kept = Blocks::new(&self.gpu, tables);
        while checks && kept.placed.len() < all.len() {
            let (is_uniform, rest) = (is_uniform && usual <= stream.room(), &all[kept.placed.len()..]);
            let (most, least) =
                if is_uniform { (usual, usual) } else { (stream.piece().min(stream.room()), 0) };
            if kept.add_segment(stream, rest, most, |stream, words| stream.keep(words.max(least)))? == 0 {
                break;
            }
        }
        let (staying, mut leaving) = (kept.placed.len(), Vec::new());
        if staying < all.len() {
            leaving.extend(all[staying..].iter().map(|&block| (block, 0)));
            halves.filter_map(|block| block.checked_sub(staying)).for_each(|at| leaving[at].1 += 1);
        }
        let arrivals = Arrivals { emit, parking: job.session.writer(), unfinished: Default::default() };
        Ok(Builder::new(stream, (kept, leaving), job.within, working, arrivals))
    }

    /// Counts and checks the blocks that a step left on the card, and looks up the lists of a move check.
    pub fn check(
        &self,
        checker: &Checker,
        job: &Advance,
        level: &mut Blocks,
        asked: [&[u64]; 3],
    ) -> Result<Findings> {
        let stream = &mut *self.gpu.stream();
        let others = [Some(job.from), job.within].map(|level| level.and_then(|level| level.card));
        let findings = checker.check(stream, (level, job.pegs), others, asked)?;
        checker.sample(stream, level, job.pegs)?;
        level._listed = Some(job.session.budget.lease(size_of_val(&level.placed[..]) as u64));
        Ok(findings)
    }
}
