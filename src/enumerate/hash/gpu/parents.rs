//! The shards of a level that are on the device, and the batches in which the others get there.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::super::engine::Expansion;
use super::format::Format;
use crate::Result;
use crate::board::word::Word;
use crate::enumerate::walk::direction::Direction;
use crate::gpu::{Buffer, Stream};

/// Entries of one shard that lie together in a buffer.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub prefix: u64,
    /// The first word.
    pub first: usize,
    pub entries: usize,
}

pub(super) struct Segment {
    pub buffer: Buffer,
    /// The limbs of each count.
    pub limbs: usize,
    pub runs: Vec<Run>,
}

/// As much of a level as is on the device. A shard is there whole or not at all.
pub(super) struct Resident {
    /// The direction and the pegs of the expansion whose parents these are.
    pub serves: (Direction, usize),
    pub segments: Vec<Segment>,
}

/// Runs of the old level that fit one buffer: each shard's index, and which of its entries.
pub(super) struct Batch {
    parts: Vec<(usize, Range<usize>)>,
    words: usize,
}

/// Cuts shards, given by their indices, into batches of at most `most` words.
pub(super) fn batches<W: Word>(
    job: &Expansion<W>,
    format: Format,
    shards: &[usize],
    most: usize,
) -> Vec<Batch> {
    let stride = format.key_words + limbs(job);
    let mut batches: Vec<Batch> = Vec::new();
    for &index in shards {
        let entries = job.from.items(index) as usize;
        for first in (0..entries).step_by(most / stride) {
            let range = first..entries.min(first + most / stride);
            let words = range.len() * stride;
            match batches.last_mut().filter(|batch| batch.words + words <= most) {
                Some(batch) => {
                    batch.words += words;
                    batch.parts.push((index, range));
                }
                None => batches.push(Batch { parts: vec![(index, range)], words }),
            }
        }
    }
    batches
}

fn limbs<W>(job: &Expansion<W>) -> usize {
    job.count_bits.div_ceil(32) as usize
}

impl Batch {
    pub fn upload<W: Word>(
        &self,
        job: &Expansion<W>,
        format: Format,
        stream: &mut Stream,
        buffer: Buffer,
    ) -> Result<Segment> {
        let limbs = limbs(job);
        let pack = |(index, range): &(usize, Range<usize>)| {
            Ok(format.pack(&*job.from.get(*index)?, range.clone(), limbs))
        };
        let packed: Vec<Vec<u32>> = self.parts.par_iter().map(pack).collect::<Result<_>>()?;
        stream.write(&buffer, packed.iter().map(Vec::as_slice))?;
        let mut end = 0;
        let run = |((index, range), words): (&(usize, Range<usize>), &Vec<u32>)| {
            end += words.len();
            Run { prefix: job.from.ids()[*index], first: end - words.len(), entries: range.len() }
        };
        Ok(Segment { buffer, limbs, runs: self.parts.iter().zip(&packed).map(run).collect() })
    }
}

impl Resident {
    pub fn new(serves: (Direction, usize)) -> Self {
        Self { serves, segments: Vec::new() }
    }

    /// The indices of the old level's shards that are not here.
    pub fn missing<W: Word>(&self, job: &Expansion<W>) -> Vec<usize> {
        let here: FxHashSet<u64> =
            self.segments.iter().flat_map(|segment| &segment.runs).map(|run| run.prefix).collect();
        (0..job.from.len()).filter(|&index| !here.contains(&job.from.ids()[index])).collect()
    }

    /// Uploads missing shards while there is room. Several passes read each, so they come before the new level.
    pub fn top_up<W: Word>(&mut self, job: &Expansion<W>, format: Format, stream: &mut Stream) -> Result<()> {
        let (most, mut room, mut shards) = (stream.piece(), stream.room(), self.missing(job));
        shards.retain(|&index| {
            let words = job.from.items(index) as usize * (format.key_words + limbs(job));
            words <= most && room.checked_sub(words).map(|left| room = left).is_some()
        });
        for batch in batches(job, format, &shards, most) {
            let Some(buffer) = stream.keep(batch.words) else { break };
            self.segments.push(batch.upload(job, format, stream, buffer)?);
        }
        Ok(())
    }
}
