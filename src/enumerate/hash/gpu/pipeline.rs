//! Takes a level's passes through the device. Two tables take turns, so that while the host sorts one pass,
//! the next is waiting in its table and the one after that is being expanded.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::super::engine::{Emit, Expansion};
use super::format::Format;
use super::parents::{self, Resident, Run, Segment};
use super::passes::{LEAST_SLOTS, Pass, Passes, Region, Routes, Target, Yields};
use super::{COMPACT, EXPAND, Held};
use crate::board::word::Word;
use crate::enumerate::walk::driver::ADVICE;
use crate::gpu::{Buffer, Jobs, Pending, Stream};
use crate::{Error, Result};

/// An invocation lists its legal jumps in two words.
const ROUTES_A_JOB: usize = 64;
/// A whole shard, in the units in which its slices are added up.
const WHOLE: u64 = 1 << 32;

struct Pipeline<'a, W> {
    job: &'a Expansion<'a, W>,
    format: Format,
    /// The limbs of a child's count.
    limbs: usize,
    stream: &'a mut Stream,
    held: &'a mut Held,
    parents: &'a Resident,
    /// The old level's shards that each pass must upload for itself.
    streamed: Vec<usize>,
    inbox: Buffer,
    outbox: Buffer,
    children: Resident,
    /// The entries so far of each shard that comes in slices, and how much of it they are.
    slices: FxHashMap<u64, (Vec<u32>, u64)>,
}

/// A pass that has been sent to the device.
struct Launched {
    pass: Pass,
    table: Buffer,
    claims: Pending,
    claims_buffer: Buffer,
}

/// Emits the job's shards, and returns those that stay on the device.
pub(super) fn run<W: Word>(
    job: &Expansion<W>,
    emit: Emit<W>,
    format: Format,
    stream: &mut Stream,
    held: &mut Held,
    parents: &Resident,
    yields: &mut Yields,
) -> Result<Resident> {
    // A class is reached at most once by each jump into each of its images.
    let terms = job.layout.rules(job.direction).len() * job.layout.symmetries.len();
    let bits = job.count_bits.max(1) + terms.next_power_of_two().ilog2();
    let limbs = u64::from(bits).min(job.total.bits()).div_ceil(32).max(1) as usize;
    let stride = format.key_words + limbs;
    let entries: u64 = (0..job.from.len()).map(|index| job.from.items(index)).sum();
    let wanted = (8 * entries as usize + LEAST_SLOTS * job.targets.len()) * stride;
    let [first, second, inbox, outbox] = stream.working(wanted, LEAST_SLOTS * stride)?;
    let mut passes = Passes::new(job, stride, first.words(), stream.piece(), stream.tuning.cramped);
    let (streamed, slices) = (parents.missing(job), FxHashMap::default());
    let children = Resident::new((job.direction, job.direction.pegs_after(job.pegs, 1)));
    let mut pipeline =
        Pipeline { job, format, limbs, stream, held, parents, streamed, inbox, outbox, children, slices };

    let (mut free, mut launched, mut packed) = (vec![first, second], VecDeque::new(), None);
    loop {
        while let Some(table) = free.last()
            && let Some(pass) = passes.next(yields)
        {
            launched.push_back(pipeline.launch(pass, table.clone())?);
            free.pop();
        }
        if let Some((regions, entries)) = packed.take() {
            pipeline.collect(regions, entries, yields, emit)?;
            (job.tick)(passes.done());
        }
        let Some(oldest) = launched.pop_front() else { return Ok(pipeline.children) };
        free.push(oldest.table.clone());
        packed = Some(pipeline.compact(oldest, &mut passes)?);
    }
}

impl<W: Word> Pipeline<'_, W> {
    fn stride(&self) -> usize {
        self.format.key_words + self.limbs
    }

    /// Fills a table with the children of a pass.
    fn launch(&mut self, pass: Pass, table: Buffer) -> Result<Launched> {
        let (job, format) = (self.job, self.format);
        let images = match &self.held.images {
            Some(images) => images.clone(),
            None => {
                let words = format.images(job.layout);
                let images = self.stream.grown(&mut self.held.images, words.len())?;
                self.stream.write(&images, [&words[..]])?;
                images
            }
        };
        let routes = pass.routes(job, format);
        let words = routes.records.as_flattened().as_flattened();
        let routes_buffer = self.stream.grown(&mut self.held.routes, words.len())?;
        let claims = self.stream.grown(&mut self.held.claims, 2 * pass.regions.len())?;
        self.stream.write(&routes_buffer, [words])?;
        self.stream.clear(&table, pass.words)?;
        self.stream.clear(&claims, 2 * pass.regions.len())?;

        let constants = [("KEY_WORDS", format.key_words as u32), ("CANONICALIZE", format.on_device.into())];
        let expand = |stream: &mut Stream, segment: &Segment| {
            let jobs = expansion_jobs(job, format, self.limbs, segment, &routes);
            stream.run(
                &EXPAND,
                &constants,
                &jobs,
                &[&table, &segment.buffer, &routes_buffer, &images, &claims],
            )
        };
        self.parents.segments.iter().try_for_each(|segment| expand(self.stream, segment))?;
        let needed: Vec<usize> =
            self.streamed.iter().copied().filter(|index| routes.by_source.contains_key(index)).collect();
        for batch in parents::batches(job, format, &needed, self.inbox.words()) {
            let segment = batch.upload(job, format, self.stream, self.inbox.clone())?;
            expand(self.stream, &segment)?;
        }
        Ok(Launched {
            claims: self.stream.read(&claims, 2 * pass.regions.len())?,
            claims_buffer: claims,
            pass,
            table,
        })
    }

    /// Packs the regions that did not overflow, and starts to read them back. Gives each with its entries.
    fn compact(
        &mut self,
        launched: Launched,
        passes: &mut Passes<W>,
    ) -> Result<(Vec<(Region, Run)>, Pending)> {
        let Launched { pass, table, claims, claims_buffer: placed } = launched;
        let (claims, stride) = (self.stream.receive(claims, |claims| Ok(claims.to_vec()))?, self.stride());
        let (mut jobs, mut filled, mut words) = (Jobs::default(), Vec::new(), 0);
        for (region, &[claimed, refused]) in pass.regions.into_iter().zip(claims.as_chunks().0) {
            if refused > 0 {
                passes.retry(region)?;
                continue;
            }
            if claimed as usize > region.slots {
                return Err(Error::Check(format!("a table on the GPU has more keys than slots; {ADVICE}")));
            }
            let record = [[region.first, region.slots, stride, filled.len()], [words, 0, 0, 0]];
            jobs.add(
                &record.map(|four| four.map(|word| word as u32)),
                if claimed > 0 { region.slots } else { 0 },
            );
            let run = Run { prefix: region.shard.prefix, first: words, entries: claimed as usize };
            words += run.entries * stride;
            filled.push((region, run));
        }
        // The next level's parents are these entries, unless the host will merge, drop or pass on some of them.
        let job = self.job;
        let reusable =
            self.format.on_device && job.within.is_none() && !job.pruned && job.session.team.size() == 1;
        let kept = if reusable && words > 0 { self.stream.keep(words) } else { None };
        let output = kept.as_ref().unwrap_or(&self.outbox);
        self.stream.clear(&placed, filled.len())?;
        self.stream.run(
            &COMPACT,
            &[("KEY_WORDS", self.format.key_words as u32)],
            &jobs,
            &[&table, output, &placed],
        )?;
        let entries = self.stream.read(output, words)?;
        if let Some(buffer) = kept {
            let whole = filled.iter().filter(|(region, run)| region.slice == 1 && run.entries > 0);
            let runs = whole.map(|(_, run)| *run).collect();
            self.children.segments.push(Segment { buffer, limbs: self.limbs, runs });
        }
        Ok((filled, entries))
    }

    /// Emits the shards that a pass completes.
    fn collect(
        &mut self,
        filled: Vec<(Region, Run)>,
        entries: Pending,
        yields: &mut Yields,
        emit: Emit<W>,
    ) -> Result<()> {
        let (layout, format, limbs, stride) = (self.job.layout, self.format, self.limbs, self.stride());
        self.stream.receive(entries, |words| {
            let mut complete: Vec<(Arc<Target>, Cow<[u32]>)> = Vec::new();
            for (Region { shard, slice, .. }, run) in filled {
                let own = &words[run.first..][..run.entries * stride];
                if slice == 1 {
                    complete.push((shard, own.into()));
                    continue;
                }
                let (mut so_far, share) = self.slices.remove(&run.prefix).unwrap_or_default();
                so_far.extend(own);
                match share + (WHOLE >> slice.ilog2()) {
                    WHOLE => complete.push((shard, so_far.into())),
                    share => _ = self.slices.insert(run.prefix, (so_far, share)),
                }
            }
            complete.iter().for_each(|(shard, words)| yields.record(shard, words.len() / stride));
            complete.par_iter().filter(|(_, words)| !words.is_empty()).try_for_each(|(shard, words)| {
                emit(shard.prefix, format.unpack(layout, shard.prefix, words, limbs)?)
            })
        })
    }
}

/// The jobs of shaders/hash_expand.wgsl for the runs of a segment that have children in a pass.
fn expansion_jobs<W: Word>(
    job: &Expansion<W>,
    format: Format,
    limbs: usize,
    segment: &Segment,
    routes: &Routes,
) -> Jobs {
    // A plain set that stayed on the device still has the counts that checked it.
    let (stride, used) = (format.key_words + segment.limbs, job.count_bits.div_ceil(32) as usize);
    let mut jobs = Jobs::default();
    for run in &segment.runs {
        let Some(own) = job.from.find(run.prefix).and_then(|index| routes.by_source.get(&index)) else {
            continue;
        };
        for first in own.clone().step_by(ROUTES_A_JOB) {
            let record = [
                [run.first, run.entries, stride, used],
                [first, ROUTES_A_JOB.min(own.end - first), limbs, 0],
            ];
            jobs.add(&record.map(|four| four.map(|word| word as u32)), run.entries);
        }
    }
    jobs
}
