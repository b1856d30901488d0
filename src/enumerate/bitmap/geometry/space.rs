//! All the patterns of the start's position class: which block, row and column each one is.

use std::sync::OnceLock;

use super::cut::Cut;
use super::side::{Part, Side};
use super::transform::{Reorder, Transform};
use crate::board::word::{Permutation, low_bits, ones};
use crate::board::{Board, Problem};
use crate::enumerate::bitmap::block::Shape;

const BATCH: usize = 4096;
/// No part of a cut has more holes.
const FIELD_BITS: usize = 20;

pub(crate) struct Space<'a> {
    pub board: &'a Board,
    pub cut: Cut,
    pub sides: [Side; 2],
    pub middle: Part,
    pub middle_groups: Vec<u16>,
    pub start_class: usize,
    /// The cut's symmetries, on blocks and on positions.
    pub symmetries: Vec<Transform>,
    on_positions: Vec<Permutation<u64>>,
    /// Takes a position to its three patterns, in fields of `FIELD_BITS`.
    to_patterns: Permutation<u64>,
    complement: OnceLock<Transform>,
}

/// Where a position's bit is stored.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub id: u64,
    pub row: u16,
    pub column: u16,
}

impl<'a> Space<'a> {
    pub fn new(problem: &'a Problem, cut: Cut) -> Self {
        use rayon::prelude::*;
        let board = problem.board();
        let (sides, middle) = (cut.sides.map(|holes| Side::new(&cut, holes)), Part::new(cut.middle));
        let on_positions: Vec<Permutation<u64>> = cut
            .symmetries
            .iter()
            .map(|symmetry| Permutation::new(board.hole_count(), |hole| symmetry.bits(1 << hole)))
            .collect();
        let parts = [&sides[0].part, &sides[1].part, &middle];
        let fields =
            |hole: usize| (0..3).map(|at| (parts[at].pattern(1 << hole) as u128) << (FIELD_BITS * at)).sum();
        Self {
            board,
            to_patterns: Permutation::new(board.hole_count(), fields),
            symmetries: on_positions
                .par_iter()
                .enumerate()
                .map(|(number, image)| {
                    Transform::new(number, &sides, &middle, |position| image.apply(position))
                })
                .collect(),
            on_positions,
            complement: OnceLock::new(),
            middle_groups: middle.groups(&cut),
            start_class: cut.class_of(problem.start().bits() as u64),
            sides,
            middle,
            cut,
        }
    }

    pub fn complement(&self) -> &Transform {
        let all = low_bits(self.board.hole_count()) as u64;
        let new =
            || Transform::new(self.symmetries.len(), &self.sides, &self.middle, |position| position ^ all);
        self.complement.get_or_init(new)
    }

    /// The symmetry's reorder with that number.
    pub fn reorder(&self, number: u16) -> &Reorder {
        let (list, group) = (usize::from(number) / self.groups(), usize::from(number) % self.groups());
        self.symmetries[list / 2].reorder(list % 2, group as u16)
    }

    /// The groups of the larger side.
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
            symmetry.reorder(side, shape.groups[side]).to
                [usize::from(self.sides[side].ordinal[patterns[side]])]
        };
        Spot { id: stored.id(), row: ordinal(symmetry.swap), column: ordinal(symmetry.swap ^ 1) }
    }

    /// The position at a row and column of a stored block.
    pub fn position(&self, shape: Shape, row: usize, column: usize) -> u64 {
        self.middle.position(shape.middle as usize)
            | self.side_position(shape, 0, row)
            | self.side_position(shape, 1, column)
    }

    fn side_position(&self, shape: Shape, side: usize, ordinal: usize) -> u64 {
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
