//! Works slabs on a GPU. A round turns its sources into place, ORs their rows, and turns the results into
//! the new level. That level stays on the device as far as there is room, and the rest is streamed.

pub(in crate::enumerate) mod kernels;
mod parcel;
mod round;

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::kernels::{OR_ROWS, Turns, footprint, words};
use self::parcel::{Contents, Courier, WHOLE};
use self::round::{Part, Round, View};
use super::engine::{Advance, Emit, Stepper};
use crate::Result;
use crate::enumerate::bitmap::geometry::slab::Halves;
use crate::gpu::{Buffer, Gpu, Stream};

pub(super) struct GpuStepper {
    gpu: Arc<Gpu>,
    /// The level that the last step made.
    kept: Resident,
}

/// The blocks of a level that are on the device.
#[derive(Default)]
struct Resident {
    segments: Vec<(Buffer, Contents)>,
    /// Each block's segment, and its first word there.
    places: FxHashMap<u64, (usize, usize)>,
}

impl GpuStepper {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        Self { gpu, kept: Resident::default() }
    }
}

impl Stepper for GpuStepper {
    fn advance(&mut self, job: &Advance, emit: Emit) -> Result<()> {
        let (stream, from) = (&mut *self.gpu.stream(), job.from);
        let [rows, columns] =
            [0, 1].map(|side| job.space.sides[side].members.iter().map(Vec::len).max().unwrap_or(0));
        let least = footprint((rows, columns));
        // Twice the sources' words lets a level that fits go in one round.
        let total: u64 = job.slabs.iter().map(|slab| slab.bytes).sum();
        let wanted = (total as usize / 2 + 1024 * job.slabs.len()).max(least);
        let _blocks = job.session.reserve(
            8 * least as u64 * rayon::current_num_threads() as u64 + job.list_bytes(),
            from,
            "for the bitmap method on this board",
        )?;
        stream.settle()?;
        let [mail, between, views, parts] = stream.working(wanted, least)?;
        let mut work = Work {
            job,
            stream,
            segment_words: wanted.min(views.words()),
            mail,
            between,
            views,
            parts,
            old: std::mem::take(&mut self.kept),
            new: Resident::default(),
            has_room: true,
            courier: Courier::new(emit, job.session.filler()),
        };

        let mut last_slab = vec![0; from.len()];
        for (at, slab) in job.slabs.iter().enumerate() {
            slab.sources.iter().for_each(|source| last_slab[source.index] = at);
        }
        let (mut round, mut finished, mut done) = (Round::default(), 0, 0);
        for (at, slab) in job.slabs.iter().enumerate() {
            let Halves { halves, inputs } = slab.halves(job.space, job.pegs, job.within);
            for half in halves {
                let mut next = half.inputs.start;
                loop {
                    next = round.take(at, &slab.sources, &inputs, &half, next, work.views.words());
                    if next == half.inputs.end {
                        break;
                    }
                    work.carry_out(&std::mem::take(&mut round))?;
                    let used = job.slabs[finished..at].iter().flat_map(|slab| &slab.sources);
                    let used_up = used.filter(|source| job.consume && last_slab[source.index] < at);
                    used_up.for_each(|source| from.release(source.index));
                    finished = at;
                    (job.tick)(done as f64 / total as f64);
                }
            }
            done += slab.bytes;
        }
        work.carry_out(&round)?;
        (0..from.len()).filter(|_| job.consume).for_each(|index| from.release(index));

        let Work { stream, between, new, mut courier, .. } = work;
        new.segments
            .iter()
            .try_for_each(|(buffer, contents)| courier.send(stream, buffer, contents, &between))?;
        courier.finish(stream)?;
        // The engine masks a level that is kept within another, so the device's copy would not be that level.
        if job.within.is_none() {
            self.kept = new;
        }
        Ok(())
    }

    fn rest(&mut self) {
        self.kept = Resident::default();
    }
}

/// One step's use of the device.
struct Work<'a> {
    job: &'a Advance<'a>,
    stream: &'a mut Stream,
    /// Takes a round's streamed blocks: first the old ones coming in, then the new ones going out.
    mail: Buffer,
    between: Buffer,
    views: Buffer,
    parts: Buffer,
    old: Resident,
    new: Resident,
    segment_words: usize,
    /// Once one block has been streamed, so are all later ones: its other half must not be kept instead.
    has_room: bool,
    courier: Courier<'a>,
}

impl Work<'_> {
    fn carry_out(&mut self, round: &Round) -> Result<()> {
        if round.parts.is_empty() {
            return Ok(());
        }
        self.stream.clear(&self.views, round.view_words)?;
        self.stream.clear(&self.parts, round.part_words)?;
        self.lay_out(&round.views)?;
        self.stream.run(&OR_ROWS, &[], &round.jumps, &[&self.views, &self.parts])?;
        self.put_away(&round.parts)
    }

    /// Turns the old level's blocks into views, uploading those that are not on the device.
    fn lay_out(&mut self, views: &[View]) -> Result<()> {
        let from = self.job.from;
        let mut turns: BTreeMap<Option<usize>, Turns> = BTreeMap::new();
        let (mut uploads, mut uploaded, mut end) = (Vec::new(), FxHashMap::default(), 0);
        for &View { index, turn, first } in views {
            let (segment, source) = match self.old.places.get(&from.ids()[index]) {
                Some(&(segment, source)) => (Some(segment), source),
                None => {
                    let append = || {
                        let source = end;
                        uploads.push(index);
                        end += words((turn.rows.to.len(), turn.columns.to.len()));
                        source
                    };
                    (None, *uploaded.entry(index).or_insert_with(append))
                }
            };
            turns.entry(segment).or_default().add(source, first, turn);
        }
        let blocks: Vec<_> = uploads.par_iter().map(|&index| from.get(index)).collect::<Result<_>>()?;
        self.stream.write(&self.mail, blocks.iter().map(|block| bytemuck::cast_slice(&block.words)))?;
        drop(blocks);
        turns.iter().try_for_each(|(segment, turns)| {
            let source = segment.map_or(&self.mail, |segment| &self.old.segments[segment].0);
            turns.run(self.stream, source, &self.views, &self.between)
        })
    }

    /// Turns the parts into the new level's blocks, and sends off those that cannot stay.
    fn put_away(&mut self, parts: &[Part]) -> Result<()> {
        let mut turns: BTreeMap<Option<usize>, Turns> = BTreeMap::new();
        let (mut outgoing, mut listed) = (Contents::default(), FxHashMap::default());
        for part in parts {
            let size = part.turn.image_size();
            let (segment, first) = match self.home(part.id, size) {
                Some((segment, first)) => (Some(segment), first),
                None => {
                    let index = *listed.entry(part.id).or_insert_with(|| outgoing.push(part.id, size, 0));
                    outgoing.blocks[index].halves += part.halves;
                    (None, outgoing.blocks[index].first)
                }
            };
            for turn in [Some(part.turn), part.twin].into_iter().flatten() {
                turns.entry(segment).or_default().add(part.first, first, turn);
            }
        }
        if outgoing.words > 0 {
            self.stream.clear(&self.mail, outgoing.words)?;
        }
        for (segment, turns) in &turns {
            let target = segment.map_or(&self.mail, |segment| &self.new.segments[segment].0);
            turns.run(self.stream, &self.parts, target, &self.between)?;
        }
        if outgoing.words > 0 {
            self.courier.send(self.stream, &self.mail, &outgoing, &self.between)?;
        }
        Ok(())
    }

    /// The segment and the first word of a block of the new level, if it stays on the device.
    fn home(&mut self, id: u64, size: (usize, usize)) -> Option<(usize, usize)> {
        let Resident { segments, places } = &mut self.new;
        if self.has_room && !places.contains_key(&id) {
            if segments.last().is_none_or(|(_, contents)| contents.words + words(size) > self.segment_words) {
                let buffer = self.stream.keep(self.segment_words);
                self.has_room = buffer.is_some();
                segments.push((buffer?, Contents::default()));
            }
            let segment = segments.len() - 1;
            places.insert(id, (segment, segments[segment].1.words));
            segments[segment].1.push(id, size, WHOLE);
        }
        places.get(&id).copied()
    }
}
