//! Makes a slab's halves: those that it leaves for other column groups, and those of its own.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::packing;
use super::slab_threads::SlabThreads;
use super::views::{Received, ViewBacking, Views};
use crate::cluster::Message;
use crate::enumerate::bitmap::advance::Advance;
use crate::enumerate::bitmap::block::{Shape, words_of};
use crate::enumerate::bitmap::bundle::Bundle;
use crate::enumerate::bitmap::geometry::halves::{Half, Halves};
use crate::enumerate::bitmap::geometry::slab::Slab;
use crate::enumerate::bitmap::geometry::transform::Turn;
use crate::enumerate::bitmap::kernels::rows::warm;
use crate::enumerate::bitmap::writer::BlockWriter;
use crate::error::Result;
use crate::runtime::{Words, lock};
use crate::store::{PageWriter, Parked};

/// A page takes blocks up to this many words.
const PAGE_WORDS: usize = 4 << 10;
/// A spilled page is read whole by each slab that needs a row group of it. So where levels may spill, a page of this
/// many words takes no further row group.
const SPILLING_WORDS: usize = 1 << 10;

/// Tells a message of halves from one of sources.
pub(super) const HALVES: u64 = u64::MAX;

/// The state that all the slabs of one step share.
pub(super) struct Work<'a> {
    job: &'a Advance<'a>,
    writer: &'a BlockWriter<'a>,
    slab_threads: SlabThreads<'a>,
    has_room: bool,
    parking: PageWriter<Bundle>,
    /// For each column group, the halves that have been left for it.
    waiting: Vec<Mutex<Vec<Waiting>>>,
    /// Pages of halves for other ranks.
    outgoing: Mutex<Vec<Message>>,
}

/// A slab that has left its halves, and has yet to make its own blocks.
pub(super) struct Begun<'b> {
    views: Views<'b>,
    staying: Vec<u64>,
}

/// A page of halves that a slab has left for other column groups.
struct HalvesPage {
    page: Parked<Bundle>,
    halves: Vec<HalfEntry>,
}

/// The id of a half's block, its words in the page, and how to turn it.
type HalfEntry = (u64, Range<usize>, Turn);

/// The halves in a page that belong to one column group.
type Waiting = (Arc<HalvesPage>, Range<u32>);

/// A block to be made in place. `other` is the half that waits for it: its page's index in the column group's list,
/// and its index in that page.
#[derive(Clone, Copy)]
struct Joined {
    id: u64,
    other: Option<(u32, u32)>,
}

impl<'a> Work<'a> {
    pub fn new(job: &'a Advance<'a>, writer: &'a BlockWriter<'a>, is_shared: bool, has_room: bool) -> Self {
        let waiting = job.space.sides[1].members.iter().map(|_| Mutex::default()).collect();
        let slab_threads = SlabThreads { is_shared, deadline: job.session.deadline() };
        Self {
            job,
            writer,
            slab_threads,
            has_room,
            parking: job.session.writer(),
            waiting,
            outgoing: Mutex::default(),
        }
    }

    /// Makes the halves that a slab leaves for other column groups. `buffer` takes the turned sources.
    pub fn begin<'b>(
        &self,
        (slab, received): (&'b Slab<'a>, &[Received<'b>]),
        (buffer, held): (&'b mut Words, &'b mut ViewBacking),
        wanted: impl Fn(u64) -> bool,
    ) -> Result<Begun<'b>> {
        let Advance { space, owners, from, pegs, .. } = *self.job;
        let sources =
            slab.sources.iter().map(|source| source.middle).chain(received.iter().map(|source| source.0));
        let mut halves = Halves::of(space, slab, sources, pegs, wanted).to_vec();
        halves.sort_unstable_by_key(|half| (half.turn.is_none(), owners.of_block(half.block), half.block));
        if self.job.session.budget.watch(slab.bytes) {
            // The lease has room for one slab, and this one may need pages where the last needed the buffer.
            *buffer = Words::used(0);
        }
        let views =
            Views::new((space, from.host, self.slab_threads), (slab, received), &halves, buffer, held)?;
        let (leaving, staying) = halves.split_at(halves.partition_point(|half| half.turn.is_some()));
        let size = |half: &Half| (half.block, half.turn.map_or(0, packing::most_words));
        let by_rank = leaving.chunk_by(|a, b| owners.of_block(a.block) == owners.of_block(b.block));
        let pages = by_rank.flat_map(|halves| self.pages(halves, size, 48));
        self.slab_threads.each(pages.collect(), |(halves, words)| self.leave(&views, halves, words))?;
        Ok(Begun { views, staying: staying.iter().map(|half| half.block).collect() })
    }

    /// The halves that have been made for other ranks since the last call. Each label begins with [`HALVES`].
    pub fn outgoing(&self) -> Vec<Message> {
        std::mem::take(&mut *lock(&self.outgoing))
    }

    /// Takes the halves that other ranks have made for this one.
    pub fn receive(&self, messages: Vec<Message>) -> Result<()> {
        let space = self.job.space;
        self.slab_threads.each(messages, |Message { label, words, .. }| {
            let half = |&[id, first, end, rows, columns]: &[u64; 5]| {
                (
                    id,
                    first as usize..end as usize,
                    Turn::transposing(&space.ordinals, rows as u16, columns as u16),
                )
            };
            self.park(words, label[1..].as_chunks().0.iter().map(half).collect())
        })
    }

    /// Makes a slab's own blocks. Every slab before it must have been begun, and their halves exchanged.
    pub fn finish(&self, Begun { views, staying }: Begun) -> Result<()> {
        let (Advance { space, from, .. }, slab) = (*self.job, views.slab);
        if slab.rows == 1 {
            return Ok(());
        }
        let waiting = std::mem::take(&mut *lock(&self.waiting[usize::from(slab.column_group)]));
        let others = (0..).zip(&waiting).flat_map(|(page, (left, range))| {
            range.clone().map(move |at| Joined { id: left.halves[at as usize].0, other: Some((page, at)) })
        });
        let mut blocks: Vec<Joined> =
            others.chain(staying.iter().map(|&id| Joined { id, other: None })).collect();
        blocks.sort_unstable_by_key(|block| block.id << 1 | u64::from(block.other.is_none()));
        blocks.dedup_by_key(|block| block.id);
        let size = |block: &Joined| (block.id, words_of(space.size(Shape::from_id(block.id), 0)));
        self.slab_threads.each(self.pages(&blocks, size, 32), |(blocks, words)| {
            self.join(&views, &waiting, blocks, words)
        })?;
        let used_up = from.host.group(slab.column_group);
        if self.job.consume && !used_up.is_empty() {
            let [first, last] = [used_up.start, used_up.end - 1].map(|index| from.host.place(index).0);
            (first..=last).for_each(|page| from.host.pages.release(page));
        }
        Ok(())
    }

    /// Divides blocks among pages, and gives each page's words too. `size` gives a block's id and words, and the
    /// id's bits from `readers` up name the slab that will read it.
    fn pages<'b, T>(
        &self,
        mut blocks: &'b [T],
        size: impl Fn(&T) -> (u64, usize),
        readers: u32,
    ) -> Vec<(&'b [T], usize)> {
        let mut pages = Vec::new();
        while let Some((mut last, mut words)) = blocks.first().map(&size) {
            let fits = |&(id, more): &(u64, usize)| {
                let is_open = self.has_room || words < SPILLING_WORDS || id >> readers == last >> readers;
                let fits = is_open && words + more <= PAGE_WORDS;
                (last, words) = (id, if fits { words + more } else { words });
                fits
            };
            let page;
            (page, blocks) = blocks.split_at(1 + blocks[1..].iter().map(&size).take_while(fits).count());
            pages.push((page, words));
        }
        pages
    }

    /// Makes a page of halves, and leaves them with their column groups.
    fn leave(&self, views: &Views, halves: &[Half], words: usize) -> Result<()> {
        let (mut words, mut made, mut end) = (Words::used(words), Vec::with_capacity(halves.len()), 0);
        let mut inputs = Vec::with_capacity(32);
        for (half, turn) in halves.iter().filter_map(|half| Some((half, half.turn?))) {
            let len = packing::pack(&mut words[end..], (turn, &self.job.space.ordinals), |children| {
                views.jump(children, half.shape, false, &mut inputs)
            });
            made.extend((len > 0).then_some((half.block, end..end + len, turn)));
            end += len;
        }
        let Some(rank) = made.first().map(|half| self.job.owners.of_block(half.0)) else { return Ok(()) };
        if rank == self.job.session.team.rank() {
            // A short page is copied, since to truncate each would leave gaps in the heap that nothing fits.
            return self.park(if end < words.len() { Words::copy_of(&words[..end]) } else { words }, made);
        }
        words.truncate(end);
        let label = made.into_iter().flat_map(|(id, words, turn)| {
            [id, words.start as u64, words.end as u64, turn.rows.into(), turn.columns.into()]
        });
        lock(&self.outgoing).push(Message {
            rank,
            label: std::iter::once(HALVES).chain(label).collect(),
            words,
        });
        Ok(())
    }

    fn park(&self, words: Words, halves: Vec<HalfEntry>) -> Result<()> {
        let left = Arc::new(HalvesPage { page: self.parking.park(Bundle::single(words, 0))?, halves });
        let mut first = 0;
        for halves in left.halves.chunk_by(|a, b| a.0 >> 48 == b.0 >> 48) {
            let end = first + halves.len() as u32;
            lock(&self.waiting[(halves[0].0 >> 48) as usize]).push((left.clone(), first..end));
            first = end;
        }
        Ok(())
    }

    /// Makes a page of the new level.
    fn join(&self, views: &Views, waiting: &[Waiting], blocks: &[Joined], words: usize) -> Result<()> {
        let (mut inputs, mut opened) = (Vec::with_capacity(32), Vec::<(u32, _)>::with_capacity(blocks.len()));
        for (page, _) in blocks.iter().filter_map(|block| block.other) {
            if opened.iter().rev().all(|known| known.0 != page) {
                opened.push((page, waiting[page as usize].0.page.open()?));
            }
        }
        let other = |block: &Joined| {
            let (page, at) = block.other?;
            let (_, words, turn) = &waiting[page as usize].0.halves[at as usize];
            Some((&opened.iter().find(|known| known.0 == page)?.1.words[words.clone()], *turn))
        };
        let mut coming = other(&blocks[0]).inspect(|(half, _)| warm(half));
        self.writer.fill(Words::used(words), blocks.iter().map(|block| block.id), |at, block| {
            let current = std::mem::replace(&mut coming, blocks.get(at + 1).and_then(other));
            coming.inspect(|(half, _)| warm(half));
            match current {
                Some((half, turn)) => packing::unpack(block, half, (turn, &self.job.space.ordinals)),
                None => block.fill(0),
            }
            views.jump(block, Shape::from_id(blocks[at].id), true, &mut inputs);
            Ok(())
        })
    }
}
