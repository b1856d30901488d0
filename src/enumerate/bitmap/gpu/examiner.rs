//! Counts and checks the blocks on the card, with kernels that share no code with the jumps.

use super::blocks::Blocks;
use super::kernels::{BURNSIDE, COUNT, FINGERPRINT, LOOK_UP, SAMPLE};
use super::tables::Tables;
use crate::enumerate::bitmap::block::Shape;
use crate::enumerate::bitmap::check::Findings;
use crate::enumerate::bitmap::check::burnside::Burnside;
use crate::enumerate::bitmap::check::spot_check::SAMPLES;
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::walk::driver::ADVICE;
use crate::gpu::{Buffer, Call, Jobs, Stream};
use crate::{Error, Result};

/// The ledger begins with the fingerprint and the fixed positions, of two words each.
const SUMS: usize = 4;

/// What one walk needs on the card to examine its levels.
pub(in crate::enumerate::bitmap) struct Examiner<'a> {
    pub(super) space: &'a Space<'a>,
    /// The images of packed positions, if fingerprints are wanted.
    pub(super) images: Option<Buffer>,
    /// If orbits are wanted, the unions of cycles, packed.
    pub(super) burnside: Option<(&'a Burnside, Buffer)>,
}

impl<'a> Examiner<'a> {
    pub(super) fn new(
        stream: &mut Stream,
        (space, tables): (&'a Space<'a>, &Tables),
        fingerprint: bool,
        burnside: Option<&'a Burnside>,
    ) -> Result<Self> {
        let images = fingerprint.then(|| stream.tables(&tables.images(space))).transpose()?;
        let upload = |burnside: &'a Burnside| {
            let packed: Vec<u32> = burnside.unions.iter().flat_map(|&union| tables.packed(union)).collect();
            stream.tables(&packed).map(|buffer| (burnside, buffer))
        };
        Ok(Self { space, images, burnside: burnside.map(upload).transpose()? })
    }

    /// Counts a new level's blocks and drops the empty ones from its list. The three lists of positions are looked
    /// up in `from`, in `within` and in the new level, where those have blocks on the card.
    pub(super) fn examine(
        &self,
        stream: &mut Stream,
        (level, pegs): (&mut Blocks, usize),
        [from, within]: [Option<&Blocks>; 2],
        asked: [&[u64]; 3],
    ) -> Result<Findings> {
        let (tables, counts) = (&level.tables, SUMS + asked.iter().map(|list| list.len()).sum::<usize>());
        let words = counts + level.placed.len();
        let (ledger, mut next) = (stream.zeros(words)?, SUMS);
        for (blocks, positions) in [from, within, Some(&*level)].into_iter().zip(asked) {
            if let Some(blocks) = blocks {
                let packed: Vec<u32> =
                    positions.iter().flat_map(|&position| tables.packed(position)).collect();
                let (args, buffers) =
                    (&[positions.len() as u32, next as u32], &[&stream.upload(&packed)?, &ledger]);
                blocks.search(
                    stream,
                    &Call { kernel: &LOOK_UP, constants: &[], args, buffers },
                    &Jobs::one([], positions.len()),
                )?;
            }
            next += positions.len();
        }
        for (segment, blocks) in level.by_segment() {
            let jobs = |elements_a_cell: usize| {
                let mut jobs = Jobs::default();
                blocks.iter().for_each(|block| jobs.push([], elements_a_cell * block.cells()));
                jobs
            };
            let (args, buffers) =
                (&tables.args(&[pegs as u32, next as u32]), &[&tables.buffer, segment, &ledger]);
            stream.run(&Call { kernel: &COUNT, constants: &[], args, buffers }, &jobs(1))?;
            if let Some(images) = &self.images {
                let (args, buffers) =
                    (&tables.args(&[pegs as u32]), &[&tables.buffer, segment, images, &ledger]);
                stream.run(&Call { kernel: &FINGERPRINT, constants: &[], args, buffers }, &jobs(2))?;
            }
            next += blocks.len();
        }
        if let Some((burnside, unions)) = &self.burnside {
            let mut jobs = Jobs::default();
            for (weight, low, high) in burnside.pairs(self.space, pegs) {
                let record = [low.start, low.len(), high.start, high.len(), weight as usize];
                jobs.push(record.map(|word| word as u32), low.len() * high.len());
            }
            level.search(
                stream,
                &Call { kernel: &BURNSIDE, constants: &[], args: &[2], buffers: &[unions, &ledger] },
                &jobs,
            )?;
        }

        let ledger = stream.fetch(&ledger, words)?;
        let (mut found, wide) =
            (ledger[SUMS..].iter(), |at: usize| u64::from(ledger[at + 1]) << 32 | u64::from(ledger[at]));
        level.placed.iter_mut().zip(&ledger[counts..]).for_each(|(block, &count)| block.count = count);
        level.placed.retain(|block| block.count > 0);
        level.placed.shrink_to_fit();
        let copies = |id: u64| self.space.copies(Shape::from_id(id));
        Ok(Findings {
            positions: level.placed.iter().map(|block| u64::from(block.count) * copies(block.id)).sum(),
            fingerprint: wide(0),
            fixed: wide(2),
            found: asked.map(|list| found.by_ref().take(list.len()).map(|&word| word != 0).collect()),
        })
    }

    /// Has some blocks counted again by another kernel, and takes a position from each.
    pub(super) fn sample(&self, stream: &mut Stream, level: &mut Blocks, pegs: usize) -> Result<()> {
        let (mut random, blocks) = (fastrand::Rng::with_seed(pegs as u64), &level.placed);
        let mut draw = || {
            let block = blocks[random.usize(..blocks.len())];
            (block, random.usize(..block.words().len()))
        };
        let mut drawn: Vec<_> = (0..SAMPLES.min(blocks.len())).map(|_| draw()).collect();
        drawn.sort_by_key(|(block, _)| block.segment);
        let (ledger, mut next) = (stream.zeros(2 * SAMPLES)?, 0);
        for together in drawn.chunk_by(|a, b| a.0.segment == b.0.segment) {
            let (mut jobs, segment) =
                (Jobs::default(), &level.segments[together[0].0.segment as usize].buffer);
            for (block, start) in together {
                let words = block.words();
                jobs.push([words.start, words.len(), *start, next].map(|word| word as u32), words.len());
                next += 2;
            }
            stream.run(
                &Call { kernel: &SAMPLE, constants: &[], args: &[], buffers: &[segment, &ledger] },
                &jobs,
            )?;
        }
        for ((block, start), &[count, nearest]) in
            drawn.iter().zip(stream.fetch(&ledger, 2 * SAMPLES)?.as_chunks().0)
        {
            let (bit, (rows, columns)) =
                ((32 * start + !nearest as usize) % (64 * block.cells()), block.size());
            let (row, column) = (bit / columns.next_multiple_of(64), bit % columns.next_multiple_of(64));
            if count != block.count || row >= rows || column >= columns {
                return Err(Error::Check(format!(
                    "count check failed at {pegs} pegs: two kernels disagree on a block's positions; {ADVICE}"
                )));
            }
            level.samples.push(self.space.position(Shape::from_id(block.id), row, column));
        }
        Ok(())
    }
}
