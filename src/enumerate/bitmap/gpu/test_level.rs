//! A small level of random bits, on the host and on the card, for the kernels' tests.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::enumerate::bitmap::block::{Block, Shape};
use crate::enumerate::bitmap::card::blocks::{Blocks, Placed};
use crate::enumerate::bitmap::card::tables::Tables;
use crate::enumerate::bitmap::geometry::space::Space;
use crate::error::Result;
use crate::gpu::Stream;

const BLOCKS: usize = 8;
/// The bits that are set in each, where it has room. Each costs the host a fingerprint.
const BITS: usize = 200;
/// A row of so many columns is shared by two invocations of the jumps.
const COLUMNS: usize = 257;

pub(crate) struct TestLevel {
    pub pegs: usize,
    pub on_card: Blocks,
    /// The host's copies of the blocks, in the card's order.
    pub(super) blocks: Vec<(Shape, Block)>,
    /// Positions with `pegs` pegs, each with whether the level has it. Some lie in blocks that the level lacks.
    pub asked: Vec<(u64, bool)>,
}

/// Random blocks with so many pegs, as they would be stored, in order of key.
fn shapes((space, tables): (&Space, &Tables), pegs: usize, random: &mut Rng) -> Vec<Shape> {
    let draw = |_| {
        space.shape(
            pegs,
            random.u32(..space.middle.patterns() as u32),
            0,
            random.u16(..space.sides[1].members.len() as u16),
        )
    };
    let mut drawn = Vec::from_iter((0..1000).filter_map(draw).filter(|&shape| space.size(shape, 0).1 > 0));
    // The largest blocks exercise the most of a kernel.
    drawn.sort_by_key(|&shape| {
        std::cmp::Reverse(space.size(shape, 0).0.min(space.size(shape, 0).1).min(COLUMNS))
    });
    let stored = drawn.into_iter().map(|shape| space.stored(shape).0).take(2 * BLOCKS);
    BTreeMap::from_iter(stored.map(|shape| (tables.key(shape.id()), shape))).into_values().collect()
}

impl TestLevel {
    /// Fills `on_card`, which must have no blocks yet.
    pub(super) fn new(stream: &mut Stream, space: &Space, mut on_card: Blocks) -> Result<Self> {
        let (random, holes) = (&mut Rng::with_seed(0), space.board.hole_count());
        // Each side gets the fewest pegs that give rows of `COLUMNS` bits, or else its longest rows.
        let (columns, wanted) = (&space.sides[1].members, space.largest_groups().1.min(COLUMNS));
        let side_pegs =
            columns.iter().position(|group| group.len() >= wanted).unwrap_or(0) >> space.cut.class_bits;
        let usual = (2 * side_pegs + space.cut.middle.count_ones() as usize / 2).min(holes);
        let mut levels = (0..=holes)
            .cycle()
            .skip(usual)
            .take(holes + 1)
            .map(|pegs| (pegs, shapes((space, &on_card.tables), pegs, random)));
        let (pegs, shapes) = levels.find(|(_, shapes)| !shapes.is_empty()).unwrap_or_default();

        let (mut blocks, mut asked) = (Vec::new(), Vec::new());
        for (number, &shape) in shapes.iter().enumerate() {
            let (rows, columns) = space.size(shape, 0);
            let mut block = Block::zeroed((rows, columns));
            for drawn in 0..BITS.min(rows * columns).div_ceil(2) * 2 {
                let (row, column) = (random.usize(..rows), random.usize(..columns));
                let symmetry = &space.cut.symmetries[random.usize(..space.symmetries.len())];
                asked.extend(
                    (drawn < 16).then(|| symmetry.bits(space.position(shape, row, column).into()) as u64),
                );
                if drawn % 2 == 0 {
                    block.set(row, column);
                }
            }
            blocks.extend((number % 2 == 0).then_some((shape, block)));
        }
        let is_there = |position: u64| {
            let spot = space.locate(position);
            blocks
                .iter()
                .any(|(shape, block)| shape.id() == spot.id && block.get(spot.row.into(), spot.column.into()))
        };
        let asked = asked.into_iter().map(|position| (position, is_there(position))).collect();

        let placed =
            Vec::from_iter(blocks.iter().map(|&(shape, _)| Placed::new(shape.id(), space.size(shape, 0))));
        on_card.add_segment(stream, &placed, usize::MAX, |stream, words| {
            stream.working(words, words).map(Some)
        })?;
        for segment in &on_card.segments {
            let words = blocks.iter().map(|(_, block)| bytemuck::cast_slice(&block.words));
            stream.write(&segment.buffer, 2 * blocks.len(), words)?;
        }
        Ok(Self { pegs, on_card, blocks, asked })
    }
}
