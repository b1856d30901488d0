//! Counts and checks the blocks on the card, with kernels that share no code with the jumps.

use std::ops::Range;

use crate::enumerate::bitmap::block::Shape;
use crate::enumerate::bitmap::card::blocks::{Blocks, Placed};
use crate::enumerate::bitmap::card::kernels::{BURNSIDE, COUNT, FINGERPRINT, LOOK_UP, SAMPLE};
use crate::enumerate::bitmap::card::tables::Tables;
use crate::enumerate::bitmap::check::Findings;
use crate::enumerate::bitmap::check::burnside::Burnside;
use crate::enumerate::bitmap::check::spot_check::SAMPLES;
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::walk::driver::failed_check;
use crate::error::Result;
use crate::gpu::{Buffer, Call, Jobs, Stream};

/// A *ledger* is the buffer that these kernels report in. It begins with the fingerprint and the fixed positions,
/// of two words each.
const FIXED: usize = 2;
pub(super) const SUMS: usize = 4;

/// The fingerprint and the fixed positions.
pub(super) fn sums(ledger: &[u32]) -> [u64; 2] {
    [0, FIXED].map(|at| u64::from(ledger[at + 1]) << 32 | u64::from(ledger[at]))
}

/// The kernels that check a level. Each adds to a ledger, which begins as zeros.
impl Blocks {
    /// Sets a word, from the word `first` on, for each of the positions that is there.
    pub(super) fn look_up(
        &self,
        stream: &mut Stream,
        positions: &[u64],
        ledger: &Buffer,
        first: usize,
    ) -> Result<()> {
        let (args, count) = (&[positions.len() as u32, first as u32], positions.len());
        let buffers = &[&stream.upload(&self.tables.all_packed(positions))?, ledger];
        self.search(
            stream,
            &Call { kernel: &LOOK_UP, constants: &[], args, buffers },
            &Jobs::one([], count, 3 * count),
        )
    }

    /// Counts each block's set bits, from the word `first` on.
    pub(super) fn count(
        &self,
        stream: &mut Stream,
        pegs: usize,
        ledger: &Buffer,
        mut first: usize,
    ) -> Result<()> {
        for (segment, blocks) in self.by_segment() {
            let (args, buffers) =
                (&self.tables.args(&[pegs as u32, first as u32]), &[&self.tables.buffer, segment, ledger]);
            stream.run(&Call { kernel: &COUNT, constants: &[], args, buffers }, &block_jobs(blocks, 1))?;
            first += blocks.len();
        }
        Ok(())
    }

    pub(super) fn fingerprint(
        &self,
        stream: &mut Stream,
        pegs: usize,
        images: &Buffer,
        ledger: &Buffer,
    ) -> Result<()> {
        self.by_segment().try_for_each(|(segment, blocks)| {
            let (args, buffers) =
                (&self.tables.args(&[pegs as u32]), &[&self.tables.buffer, segment, images, ledger]);
            stream.run(&Call { kernel: &FINGERPRINT, constants: &[], args, buffers }, &block_jobs(blocks, 2))
        })
    }

    /// Counts the unions that are there, of those that [`Burnside::pairs`] describes.
    pub(super) fn count_fixed(
        &self,
        stream: &mut Stream,
        pairs: impl Iterator<Item = (u64, Range<usize>, Range<usize>)>,
        unions: &Buffer,
        ledger: &Buffer,
    ) -> Result<()> {
        let mut jobs = Jobs::default();
        for (weight, low, high) in pairs {
            let record = [low.start, low.len(), high.start, high.len(), weight as usize];
            jobs.push(record.map(|word| word as u32), low.len() * high.len(), 2 * (low.len() + high.len()));
        }
        let (args, buffers) = (&[FIXED as u32], &[unions, ledger]);
        self.search(stream, &Call { kernel: &BURNSIDE, constants: &[], args, buffers }, &jobs)
    }

    /// Recounts the drawn blocks, which are in order of segment. Gives each one's set bits, and the distance from
    /// its starting word to its next set bit, going round the block's end.
    pub(super) fn sample(&self, stream: &mut Stream, drawn: &[(Placed, usize)]) -> Result<Vec<[u32; 2]>> {
        let (ledger, mut next) = (stream.zeros(2 * drawn.len())?, 0);
        for together in drawn.chunk_by(|a, b| a.0.segment == b.0.segment) {
            let (mut jobs, segment) =
                (Jobs::default(), &self.segments[together[0].0.segment as usize].buffer);
            for (words, start) in together.iter().map(|(block, start)| (block.words(), *start)) {
                jobs.push(
                    [words.start, words.len(), start, next].map(|word| word as u32),
                    words.len(),
                    words.len(),
                );
                next += 2;
            }
            stream.run(
                &Call { kernel: &SAMPLE, constants: &[], args: &[], buffers: &[segment, &ledger] },
                &jobs,
            )?;
        }
        let found = stream.fetch(&ledger, next)?;
        Ok(found.as_chunks().0.iter().map(|&[count, nearest]| [count, !nearest]).collect())
    }
}

/// A job for each block, known by its number alone.
fn block_jobs(blocks: &[Placed], elements_a_cell: usize) -> Jobs<0> {
    let mut jobs = Jobs::default();
    blocks.iter().for_each(|block| jobs.push([], elements_a_cell * block.cells(), 2 * block.cells()));
    jobs
}

/// What one walk needs on the card to check its levels.
pub(in crate::enumerate::bitmap) struct Checker<'a> {
    space: &'a Space,
    /// The images of packed positions, if fingerprints are wanted.
    images: Option<Buffer>,
    /// If orbits are wanted, the unions of cycles, packed.
    burnside: Option<(&'a Burnside, Vec<u32>)>,
}

impl<'a> Checker<'a> {
    pub(super) fn new(
        stream: &mut Stream,
        (space, tables): (&'a Space, &Tables),
        fingerprint: bool,
        burnside: Option<&'a Burnside>,
    ) -> Result<Self> {
        let images = fingerprint.then(|| stream.tables(&[&tables.images(space)])).transpose()?;
        let burnside = burnside.map(|burnside| (burnside, tables.all_packed(&burnside.unions)));
        Ok(Self { space, images, burnside })
    }

    /// Counts a new level's blocks and drops the empty ones from its list. The three lists of positions are looked
    /// up in `from`, in `within` and in the new level, where those have blocks on the card.
    pub(super) fn check(
        &self,
        stream: &mut Stream,
        (level, pegs): (&mut Blocks, usize),
        [from, within]: [Option<&Blocks>; 2],
        asked: [&[u64]; 3],
    ) -> Result<Findings> {
        let counts = SUMS + asked.iter().map(|list| list.len()).sum::<usize>();
        let words = counts + level.placed.len();
        let (ledger, mut next) = (stream.zeros(words)?, SUMS);
        for (blocks, positions) in [from, within, Some(&*level)].into_iter().zip(asked) {
            blocks.map_or(Ok(()), |blocks| blocks.look_up(stream, positions, &ledger, next))?;
            next += positions.len();
        }
        level.count(stream, pegs, &ledger, counts)?;
        if let Some(images) = &self.images {
            level.fingerprint(stream, pegs, images, &ledger)?;
        }
        if let Some((burnside, unions)) = &self.burnside {
            let unions = stream.upload(unions)?;
            level.count_fixed(stream, burnside.pairs(self.space, pegs), &unions, &ledger)?;
        }

        let ledger = stream.fetch(&ledger, words)?;
        let (mut found, [fingerprint, fixed]) = (ledger[SUMS..].iter(), sums(&ledger));
        level.placed.iter_mut().zip(&ledger[counts..]).for_each(|(block, &count)| block.count = count);
        level.placed.retain(|block| block.count > 0);
        level.placed.shrink_to_fit();
        let positions = |alike: &[Placed]| {
            self.space.positions_of(alike[0].id, alike.iter().map(|block| (block.id, block.count.into())))
        };
        Ok(Findings {
            positions: level.placed.chunk_by(|a, b| Shape::have_same_groups(a.id, b.id)).map(positions).sum(),
            fingerprint,
            fixed,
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
        for ((block, start), [count, nearest]) in drawn.iter().zip(level.sample(stream, &drawn)?) {
            let (bit, (rows, columns)) =
                ((32 * start + nearest as usize) % (64 * block.cells()), block.size());
            let (row, column) = (bit / columns.next_multiple_of(64), bit % columns.next_multiple_of(64));
            if count != block.count || row >= rows || column >= columns {
                return Err(failed_check(format!(
                    "count check failed at {pegs} pegs: two kernels disagree on a block's positions"
                )));
            }
            level.samples.push(self.space.position(Shape::from_id(block.id), row, column));
        }
        Ok(())
    }
}
