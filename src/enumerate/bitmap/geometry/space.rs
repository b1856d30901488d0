//! All the patterns of the start's position class: which block, row and column each one is.

use super::cut::Cut;
use super::side::{Part, Side};
use super::transform::{self, Map, Ordinals, Transform};
use crate::board::word::{Permutation, low_bits, ones};
use crate::board::{Board, Problem};
use crate::enumerate::bitmap::block::Shape;
use crate::runtime::parallel;

const BATCH: usize = 4096;
/// No part of a cut has more holes.
const FIELD_BITS: usize = 20;

pub(crate) struct Space {
    pub board: Board,
    pub cut: Cut,
    pub sides: [Side; 2],
    pub middle: Part,
    pub middle_groups: Vec<u16>,
    /// The middle's patterns, group by group. Blocks that differ only within one such list have the same size and
    /// are turned alike, so a step is planned a list at a time.
    pub middles: Vec<Vec<u32>>,
    pub start_class: usize,
    /// The cut's symmetries, on blocks and on positions.
    pub symmetries: Vec<Transform>,
    pub on_positions: Vec<Permutation<u64>>,
    /// Takes a position to its three patterns, in fields of `FIELD_BITS`.
    to_patterns: Permutation<u64>,
    pub complement: Transform,
    pub ordinals: Ordinals,
}

/// Where a position's bit is stored.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub id: u64,
    pub row: u16,
    pub column: u16,
}

impl Space {
    pub fn new(problem: &Problem, cut: Cut) -> Self {
        let (board, side) = (problem.board(), |side: usize| Side::new(&cut, cut.sides[side]));
        let (sides, middle): ([Side; 2], _) =
            (parallel::join(|| side(0), || side(1)).into(), Part::new(cut.middle));
        let on_positions: Vec<Permutation<u64>> = cut
            .symmetries
            .iter()
            .map(|symmetry| Permutation::new(board.hole_count(), |hole| symmetry.bits(1 << hole)))
            .collect();
        let parts = [&sides[0].part, &sides[1].part, &middle];
        let fields =
            |hole: usize| (0..3).map(|at| (parts[at].pattern(1 << hole) as u128) << (FIELD_BITS * at)).sum();
        let (middle_groups, mut middles) = (middle.groups(&cut), Vec::from_iter(0..middle.patterns() as u32));
        middles.sort_by_key(|&pattern| middle_groups[pattern as usize]);
        let middles = middles.chunk_by(|&a, &b| middle_groups[a as usize] == middle_groups[b as usize]);
        let all = low_bits(board.hole_count()) as u64;
        let turned = Vec::from_iter(on_positions.iter().map(|image| |position: u64| image.apply(position)));
        let opposite = |position: u64| position ^ all;
        let maps = Vec::from_iter(turned.iter().map(|map| map as Map).chain([&opposite as Map]));
        let (mut symmetries, ordinals) = transform::transforms(&sides, &middle, &maps);
        Self {
            board: board.clone(),
            to_patterns: Permutation::new(board.hole_count(), fields),
            complement: symmetries.remove(on_positions.len()),
            symmetries,
            ordinals,
            on_positions,
            middles: middles.map(<[_]>::to_vec).collect(),
            middle_groups,
            start_class: cut.class_of(problem.start().bits() as u64),
            sides,
            middle,
            cut,
        }
    }

    /// The number of groups of the side that has more.
    pub fn groups(&self) -> usize {
        Side::most_groups(&self.sides)
    }

    /// The most rows, and the most columns, of a stored block.
    pub fn largest_groups(&self) -> (usize, usize) {
        self.sides.each_ref().map(|side| side.members.iter().map(Vec::len).max().unwrap_or(0)).into()
    }

    /// The block with so many pegs that has this middle and, on the side other than `rows`, this group.
    #[inline]
    pub fn shape(&self, pegs: usize, middle: u32, rows: usize, column_group: u16) -> Option<Shape> {
        let (bits, known) =
            (self.cut.class_bits, [self.middle_groups[middle as usize], column_group].map(usize::from));
        let class = (self.start_class ^ known[0] ^ known[1]) & ((1 << bits) - 1);
        let mut groups = [column_group; 2];
        groups[rows] = (pegs.checked_sub((known[0] >> bits) + (known[1] >> bits))? << bits | class) as u16;
        (self.sides[rows].size(groups[rows]) > 0).then_some(Shape { middle, groups })
    }

    /// The rows and the columns of a block laid out with side `rows` as its rows.
    #[inline]
    pub fn size(&self, shape: Shape, rows: usize) -> (usize, usize) {
        (self.sides[rows].size(shape.groups[rows]), self.sides[rows ^ 1].size(shape.groups[rows ^ 1]))
    }

    /// The stored image of a block, and the first symmetry that gives it.
    #[inline]
    pub fn stored(&self, shape: Shape) -> (Shape, &Transform) {
        // No id uses bits 16 to 31, so they can carry the symmetry's number, below the middle.
        let tagged = |(number, symmetry): (u64, &Transform)| {
            let id = symmetry.id(shape);
            id >> 32 << 32 | (id & 0xffff) << 16 | number
        };
        let least = (0..).zip(&self.symmetries).map(tagged).fold(u64::MAX, u64::min);
        (Shape::from_id(least >> 32 << 32 | least >> 16 & 0xffff), &self.symmetries[least as usize & 0xffff])
    }

    /// How many blocks a stored one stands for.
    pub fn copies(&self, shape: Shape) -> u64 {
        let keeping = self.symmetries.iter().filter(|symmetry| symmetry.id(shape) == shape.id()).count();
        u64::from(self.symmetries.len() as u8 / keeping as u8)
    }

    /// The positions that stored blocks stand for, given each one's id and set bits. They all have the same groups.
    pub fn positions_of(&self, first: u64, blocks: impl Iterator<Item = (u64, u64)>) -> u64 {
        let keeps_groups =
            |symmetry: &Transform| Shape::have_same_groups(symmetry.id(Shape::from_id(first)), first);
        match self.symmetries[1..].iter().any(keeps_groups) {
            true => blocks.map(|(id, count)| count * self.copies(Shape::from_id(id))).sum(),
            false => blocks.map(|(_, count)| count).sum::<u64>() * self.symmetries.len() as u64,
        }
    }

    #[inline]
    pub fn locate(&self, position: u64) -> Spot {
        let fields = self.to_patterns.apply(position);
        let patterns = [0, 1, 2].map(|at| (fields >> (FIELD_BITS * at)) as usize % (1 << FIELD_BITS));
        let shape = Shape {
            middle: patterns[2] as u32,
            groups: [0, 1].map(|side| self.sides[side].group[patterns[side]]),
        };
        let (stored, symmetry) = self.stored(shape);
        let ordinal = |side: usize| {
            let unturned = self.sides[side].ordinal[patterns[side]];
            self.ordinals.to(symmetry.reorder(side, shape.groups[side]).number)[usize::from(unturned)]
        };
        Spot { id: stored.id(), row: ordinal(symmetry.swap), column: ordinal(symmetry.swap ^ 1) }
    }

    /// The position at a row and column of a stored block.
    pub fn position(&self, shape: Shape, row: usize, column: usize) -> u64 {
        self.middle.position(shape.middle as usize)
            | self.side_position(shape, 0, row)
            | self.side_position(shape, 1, column)
    }

    /// The pegs that a row or a column stands for.
    pub fn side_position(&self, shape: Shape, side: usize, ordinal: usize) -> u64 {
        self.sides[side]
            .part
            .position(self.sides[side].members[usize::from(shape.groups[side])][ordinal] as usize)
    }

    /// Passes on the positions of a stored block in batches; with `images`, those of the blocks it stands for too.
    pub fn positions(&self, shape: Shape, block: &[u64], images: bool, mut each: impl FnMut(&[u128])) {
        let shapes: Vec<Shape> = self
            .symmetries
            .iter()
            .map(|symmetry| symmetry.shape(shape))
            .take(if images { usize::MAX } else { 1 })
            .collect();
        let (mut batch, width) = (Vec::new(), self.size(shape, 0).1.div_ceil(64));
        for image in (0..shapes.len()).filter(|&image| !shapes[..image].contains(&shapes[image])) {
            for (at, &word) in block.iter().enumerate().filter(|(_, word)| **word != 0) {
                let (row, first) = (at / width, at % width * 64);
                let rest = self.middle.position(shape.middle as usize) | self.side_position(shape, 0, row);
                let positions = ones(word.into()).map(|bit| rest | self.side_position(shape, 1, first + bit));
                batch.extend(positions.map(|position| {
                    u128::from(if image == 0 { position } else { self.on_positions[image].apply(position) })
                }));
                if batch.len() >= BATCH {
                    each(&batch);
                    batch.clear();
                }
            }
        }
        each(&batch);
    }
}
