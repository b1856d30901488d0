//! A level as the kernels read it: from the card where its shards are there, and otherwise uploaded in batches.

use std::ops::Range;

use super::format::Format;
use super::shards::{Run, Segment, Shards};
use crate::board::word::Word;
use crate::enumerate::hash::Shard;
use crate::error::Result;
use crate::gpu::{Buffer, Stream};
use crate::runtime::parallel::prelude::*;
use crate::store::PageStore;

enum Place {
    /// A range of `Sources::runs`.
    Card(Range<usize>),
    /// An index in the host's page store.
    Host(usize),
}

/// A level's shards, numbered in order of prefix. Its page store is passed to each call that may read it.
pub(super) struct Sources {
    format: Format,
    /// The limbs with which counts are uploaded.
    limbs: usize,
    pub prefixes: Vec<u64>,
    pub entries: Vec<u64>,
    places: Vec<Place>,
    segments: Vec<Segment>,
    runs: Vec<Run>,
}

/// Some entries of shards on the host that fit one buffer, each part with its shard's number.
#[derive(Default)]
struct Batch {
    parts: Vec<(usize, Range<usize>)>,
    words: usize,
}

impl Sources {
    /// Lists a level's shards. Their counts are uploaded too, unless `count_bits` is 0.
    pub fn new<W: Word>(
        format: Format,
        host: &PageStore<Shard<W>>,
        card: Option<&Shards<W>>,
        count_bits: u32,
    ) -> Self {
        let (segments, mut runs) =
            card.map(|card| (card.segments.clone(), card.runs.clone())).unwrap_or_default();
        runs.sort_by_key(|run| run.prefix);
        let mut first = 0;
        let on_card = runs.chunk_by(|a, b| a.prefix == b.prefix).map(|shard_runs| {
            first += shard_runs.len();
            (
                shard_runs[0].prefix.into(),
                (
                    shard_runs.iter().map(|run| u64::from(run.entries)).sum(),
                    Place::Card(first - shard_runs.len()..first),
                ),
            )
        });
        let on_host =
            (0..host.len()).map(|index| (host.ids()[index], (host.items(index), Place::Host(index))));
        let mut all: Vec<(u64, (u64, Place))> = on_card.chain(on_host).collect();
        // The sort is stable, so of a shard that is in both places the card's copy stays.
        all.sort_by_key(|shard| shard.0);
        all.dedup_by_key(|shard| shard.0);
        let (prefixes, (entries, places)) = all.into_iter().unzip();
        Self { format, limbs: count_bits.div_ceil(32) as usize, prefixes, entries, places, segments, runs }
    }

    /// A level with no shard.
    pub fn none(format: Format) -> Self {
        let (prefixes, entries, places, segments, runs) = Default::default();
        Self { format, limbs: 0, prefixes, entries, places, segments, runs }
    }

    pub fn find(&self, prefix: u64) -> Option<usize> {
        self.prefixes.binary_search(&prefix).ok()
    }

    /// The words that the whole level takes on the card.
    pub fn words(&self) -> usize {
        self.entries.iter().sum::<u64>() as usize * self.stride()
    }

    /// About the host's memory that a step takes for the lists of these shards and of those that they lead to.
    pub fn list_bytes(&self) -> u64 {
        160 * self.prefixes.len() as u64
    }

    pub fn stride(&self) -> usize {
        self.format.key_words + self.limbs
    }

    /// Moves shards to the card while there is room. Many passes read each, so they get room before the new level does.
    pub fn top_up<W: Word>(&mut self, stream: &mut Stream, host: &PageStore<Shard<W>>) -> Result<()> {
        let (most, mut room) = (stream.transfer(), stream.room());
        let fits = |&number: &usize| {
            let words = self.entries[number] as usize * self.stride();
            matches!(self.places[number], Place::Host(_))
                && words <= most
                && room.checked_sub(words).map(|left| room = left).is_some()
        };
        for batch in self.batches((0..self.places.len()).filter(fits), most) {
            let Some(buffer) = stream.keep(batch.words)? else { break };
            let (segment, runs) = self.upload(stream, host, &batch, buffer)?;
            for ((number, _), run) in batch.parts.iter().zip(runs) {
                self.places[*number] = Place::Card(self.runs.len()..self.runs.len() + 1);
                self.runs.push(Run { segment: self.segments.len() as u32, ..run });
            }
            self.segments.push(segment);
        }
        Ok(())
    }

    /// Calls `each` with segments that between them have the shards that the items need, by their numbers. It gets
    /// the items that a segment serves, in their order, once for each run of their shard that is there. They come and
    /// go in lists, so that threads can share the work.
    pub fn with_runs<W: Word, T: Copy + Send>(
        &self,
        stream: &mut Stream,
        host: &PageStore<Shard<W>>,
        lists: impl ParallelIterator<Item: Iterator<Item = (usize, T)>>,
        mut each: impl FnMut(&mut Stream, &Segment, &[Vec<(Run, T)>]) -> Result<()>,
    ) -> Result<()> {
        let dealt = lists.map(|items| {
            let (mut on_card, mut on_host) = (vec![Vec::new(); self.segments.len()], Vec::new());
            for (number, item) in items {
                match &self.places[number] {
                    Place::Card(runs) => self.runs[runs.clone()]
                        .iter()
                        .for_each(|&run| on_card[run.segment as usize].push((run, item))),
                    Place::Host(_) => on_host.push((number, item)),
                }
            }
            (on_card, on_host)
        });
        let (mut on_card, on_host): (Vec<_>, Vec<_>) = dealt.unzip();
        for (number, segment) in self.segments.iter().enumerate() {
            let lists = on_card.iter_mut().map(|by_segment| std::mem::take(&mut by_segment[number]));
            let lists = Vec::from_iter(lists.filter(|items| !items.is_empty()));
            if !lists.is_empty() {
                each(stream, segment, &lists)?;
            }
        }
        let on_host = on_host.into_iter().flatten().enumerate();
        let mut on_host = Vec::from_iter(on_host.map(|(order, (number, item))| (number, order, item)));
        on_host.sort_by_key(|item| item.0);
        for batch in
            self.batches(on_host.chunk_by(|a, b| a.0 == b.0).map(|items| items[0].0), stream.transfer())
        {
            let inbox = stream.passage(batch.words)?;
            let ((segment, runs), mut items) = (self.upload(stream, host, &batch, inbox)?, Vec::new());
            for (&(number, _), run) in batch.parts.iter().zip(runs) {
                let uses = on_host[on_host.partition_point(|item| item.0 < number)..]
                    .iter()
                    .take_while(|item| item.0 == number);
                items.extend(uses.map(|&(_, order, item)| (order, (run, item))));
            }
            items.sort_by_key(|item| item.0);
            each(stream, &segment, &[items.into_iter().map(|item| item.1).collect()])?;
        }
        Ok(())
    }

    /// Cuts shards into batches of at most `most` words. One that fits a batch is not cut.
    fn batches(&self, numbers: impl Iterator<Item = usize>, most: usize) -> Vec<Batch> {
        let (stride, mut batches) = (self.stride(), Vec::<Batch>::new());
        for number in numbers {
            let entries = self.entries[number] as usize;
            for range in
                (0..entries).step_by(most / stride).map(|first| first..entries.min(first + most / stride))
            {
                let words = range.len() * stride;
                match batches.last_mut().filter(|batch| batch.words + words <= most) {
                    Some(batch) => {
                        batch.words += words;
                        batch.parts.push((number, range));
                    }
                    None => batches.push(Batch { parts: vec![(number, range)], words }),
                }
            }
        }
        batches
    }

    /// Uploads a batch into `buffer`, and gives a run for each of its parts.
    fn upload<W: Word>(
        &self,
        stream: &mut Stream,
        host: &PageStore<Shard<W>>,
        batch: &Batch,
        buffer: Buffer,
    ) -> Result<(Segment, Vec<Run>)> {
        let pack = |(number, range): &(usize, Range<usize>)| match self.places[*number] {
            Place::Host(index) => Ok(self.format.pack(&*host.get(index)?, range.clone(), self.limbs)),
            Place::Card(_) => unreachable!("a batch has only shards that are on the host"),
        };
        let packed: Vec<Vec<u32>> = batch.parts.par_iter().map(pack).collect::<Result<_>>()?;
        stream.write(&buffer, 0, packed.iter().map(Vec::as_slice))?;
        let mut end = 0;
        let run = |((number, range), words): (&(usize, Range<usize>), &Vec<u32>)| {
            let first = end;
            end += words.len() as u32;
            Run {
                prefix: self.prefixes[*number] as u32,
                slice: 1,
                segment: 0,
                first,
                entries: range.len() as u32,
            }
        };
        Ok((Segment { buffer, limbs: self.limbs }, batch.parts.iter().zip(&packed).map(run).collect()))
    }
}
