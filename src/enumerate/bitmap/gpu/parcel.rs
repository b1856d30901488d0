//! Blocks of the new level on their way from the device to the engine.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::super::block::Block;
use super::super::engine::Emit;
use super::kernels::{COUNT, words};
use crate::enumerate::bitmap::kernels::rows::{count, or_all};
use crate::enumerate::walk::driver::ADVICE;
use crate::gpu::{Buffer, Jobs, Pending, Stream};
use crate::store::{Filler, Parked};
use crate::{Error, Result};

/// How many halves make a block.
pub(super) const WHOLE: u8 = 2;

/// A block, or part of one, in a buffer.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub id: u64,
    /// Its first word, and its rows and columns.
    pub first: usize,
    pub size: (usize, usize),
    /// How many of the block's halves it completes.
    pub halves: u8,
}

/// The blocks that lie one after another in a buffer.
#[derive(Default)]
pub(super) struct Contents {
    pub blocks: Vec<Placed>,
    pub words: usize,
}

impl Contents {
    /// Appends a block, and gives its index.
    pub fn push(&mut self, id: u64, size: (usize, usize), halves: u8) -> usize {
        self.blocks.push(Placed { id, first: self.words, size, halves });
        self.words += words(size);
        self.blocks.len() - 1
    }
}

struct Parcel {
    blocks: Vec<Placed>,
    counts: Pending,
    words: Pending,
}

/// Reads buffers back, one behind the device, and joins the parts of blocks that it had no room to keep.
pub(super) struct Courier<'a> {
    emit: Emit<'a>,
    parking: Filler<Block>,
    under_way: Option<Parcel>,
    unfinished: FxHashMap<u64, (Parked<Block>, u8)>,
}

impl<'a> Courier<'a> {
    pub fn new(emit: Emit<'a>, parking: Filler<Block>) -> Self {
        Self { emit, parking, under_way: None, unfinished: FxHashMap::default() }
    }

    /// Starts to count and read a buffer's blocks, and meanwhile delivers those of the last call.
    pub fn send(
        &mut self,
        stream: &mut Stream,
        buffer: &Buffer,
        contents: &Contents,
        counts: &Buffer,
    ) -> Result<()> {
        let (blocks, mut jobs) = (contents.blocks.clone(), Jobs::default());
        for (index, block) in blocks.iter().enumerate() {
            let elements = words(block.size) / 2;
            jobs.add(&[[block.first, elements, index, 0].map(|word| word as u32)], elements);
        }
        stream.clear(counts, blocks.len())?;
        stream.run(&COUNT, &[], &jobs, &[buffer, counts])?;
        let (counts, words) = (stream.read(counts, blocks.len())?, stream.read(buffer, contents.words)?);
        let earlier = self.under_way.replace(Parcel { blocks, counts, words });
        earlier.map_or(Ok(()), |parcel| self.deliver(stream, parcel))
    }

    /// Delivers all that is left.
    pub fn finish(mut self, stream: &mut Stream) -> Result<()> {
        self.under_way.take().map_or(Ok(()), |parcel| self.deliver(stream, parcel))?;
        // The other half of each of these had no children.
        self.unfinished.into_par_iter().try_for_each(|(id, (block, _))| (self.emit)(id, block.take()?))
    }

    fn deliver(&mut self, stream: &mut Stream, parcel: Parcel) -> Result<()> {
        let counts = stream.receive(parcel.counts, |counts| Ok(counts.to_vec()))?;
        let with_earlier =
            |(placed, count): (Placed, u32)| (placed, count, self.unfinished.remove(&placed.id));
        let arrivals: Vec<_> = parcel.blocks.into_iter().zip(counts).map(with_earlier).collect();
        let (emit, parking) = (self.emit, &self.parking);
        let unfinished = stream.receive(parcel.words, |all| {
            let arrive = |(placed, counted, earlier): (Placed, u32, Option<(Parked<Block>, u8)>)| {
                let mut block = Block::zeroed(placed.size);
                bytemuck::cast_slice_mut(&mut block.words).copy_from_slice(&all[placed.first..][..words(placed.size)]);
                block.count = count(&block.words);
                if block.count != u64::from(counted) {
                    return Err(Error::Check(format!(
                        "transfer check failed: the GPU counted {counted} positions in a block, but {} arrived; {ADVICE}",
                        block.count
                    )));
                }
                let mut halves = placed.halves;
                if let Some((earlier, its_halves)) = earlier {
                    or_all(&mut block.words, &earlier.take()?.words);
                    (block.count, halves) = (count(&block.words), halves + its_halves);
                }
                if halves >= WHOLE {
                    return emit(placed.id, block).map(|()| None);
                }
                Ok(Some((placed.id, (parking.park(block)?, halves))))
            };
            arrivals.into_par_iter().map(arrive).collect::<Result<Vec<_>>>()
        })?;
        self.unfinished.extend(unfinished.into_iter().flatten());
        Ok(())
    }
}
