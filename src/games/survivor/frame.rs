//! The part of the grid that a small block's solutions can use, as a bitboard.

use std::hash::{Hash, Hasher};
use std::ops::BitXor;

use super::Block;
use crate::board::Lattice;
use crate::games::Point;
use crate::games::jump::directions;

/// No stone of a solution goes further than this from a block of 20 stones or fewer. Weigh the block 1 a stone,
/// and the lines beyond one side 2, 3, 5, 8, 13: no jump gains weight. A stone on the fifth line would next
/// meet one on the fourth or beyond, and those two weigh 21.
const MARGIN: i32 = 4;

/// A bit for each cell of the frame.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Stones(pub [u64; 3]);

impl Stones {
    fn holds(&self, cell: u8) -> bool {
        self.0[usize::from(cell / 64)] >> (cell % 64) & 1 == 1
    }

    #[inline(always)]
    fn each(self, mut visit: impl FnMut(usize)) {
        for word in 0..3 {
            let mut bits = self.0[word];
            while bits != 0 {
                visit(64 * word + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }

    /// Each cell gets the bit of the cell `offset` further on, which is not 0 and less than a word.
    #[inline(always)]
    fn ahead(self, offset: i32) -> [u64; 3] {
        let ([low, middle, high], by) = (self.0, offset.unsigned_abs() % 64);
        let pair = |high: u64, low: u64| u128::from(high) << 64 | u128::from(low);
        if offset > 0 {
            [(pair(middle, low) >> by) as u64, (pair(high, middle) >> by) as u64, high >> by]
        } else {
            [low << by, (pair(middle, low) << by >> 64) as u64, (pair(high, middle) << by >> 64) as u64]
        }
    }
}

impl BitXor for Stones {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }
}

impl Hash for Stones {
    /// The words are sparse, so the high half of each product is folded in.
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let fold = |hash: u64, word: &u64| {
            let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
            product as u64 ^ (product >> 64) as u64
        };
        state.write_u64(self.0.iter().fold(0, fold));
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Forwards,
    Backwards,
}

impl Way {
    pub fn reversed(self) -> Self {
        if self == Self::Forwards { Self::Backwards } else { Self::Forwards }
    }
}

/// Sums that no jump raises: the block cannot reach a position that has more of one than it has itself.
type Pagodas = [i16; 8];

/// Three cells in line, from the one where a stone stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Line {
    middle: u8,
    pub far: u8,
    pub cells: Stones,
    /// What undoing a jump along the line adds to the pagodas.
    gain: Pagodas,
}

impl Line {
    /// Whether the stone can jump along the line, or can have come along it.
    pub fn open(&self, stones: Stones, way: Way) -> bool {
        !stones.holds(self.far) && stones.holds(self.middle) == (way == Way::Forwards)
    }
}

/// The lines in one direction.
struct Direction {
    /// From the bit of a cell to that of the next.
    offset: i32,
    /// By the colour of the middle cell, where a line starts that stays within the frame.
    starts: [Stones; 4],
    lines: Vec<Line>,
}

pub(super) struct Frame {
    block: Block,
    directions: Vec<Direction>,
    weights: Vec<Pagodas>,
    most: Pagodas,
}

/// The parities of a cell's coordinates, which a stone keeps.
pub(super) fn colour((x, y): Point) -> usize {
    (x & 1 | (y & 1) << 1) as usize
}

impl Frame {
    pub fn fits(block: Block) -> bool {
        block.stones() <= 20 && (block.width + 2 * MARGIN) * (block.height + 2 * MARGIN) <= 192
    }

    pub fn new(block: Block) -> Self {
        assert!(Self::fits(block), "the caller checks the size");
        let span = |side: i32| -MARGIN..side + MARGIN;
        let cells: Vec<Point> =
            span(block.height).flat_map(|y| span(block.width).map(move |x| (x, y))).collect();
        let most = std::array::from_fn(|pagoda| block.cells().map(|cell| weights(block, cell)[pagoda]).sum());
        let each_weight = cells.iter().map(|&cell| weights(block, cell)).collect();
        let mut frame = Self { block, directions: Vec::new(), weights: each_weight, most };
        for (dx, dy) in directions(Lattice::Diagonal) {
            let (mut starts, mut lines) = ([Stones::default(); 4], vec![Line::default(); cells.len()]);
            for (&(x, y), slot) in cells.iter().zip(&mut lines) {
                let line = [0, 1, 2].map(|steps| (x + steps * dx, y + steps * dy));
                if cells.contains(&line[2]) {
                    let [near, middle, far] = line.map(|cell| weights(block, cell));
                    let gain = std::array::from_fn(|pagoda| far[pagoda] + middle[pagoda] - near[pagoda]);
                    let [_, middle, far] = line.map(|cell| frame.index(cell));
                    *slot = Line { middle, far, cells: frame.stones(line), gain };
                    starts[colour(line[1])] = starts[colour(line[1])] ^ frame.stones([(x, y)]);
                }
            }
            frame.directions.push(Direction { offset: dy * (block.width + 2 * MARGIN) + dx, starts, lines });
        }
        frame
    }

    pub fn index(&self, (x, y): Point) -> u8 {
        ((y + MARGIN) * (self.block.width + 2 * MARGIN) + x + MARGIN) as u8
    }

    pub fn stones(&self, cells: impl IntoIterator<Item = Point>) -> Stones {
        let mut stones = Stones::default();
        cells
            .into_iter()
            .map(|cell| self.index(cell))
            .for_each(|cell| stones.0[usize::from(cell / 64)] |= 1 << (cell % 64));
        stones
    }

    pub fn lines(&self, cell: u8, middle_colour: usize) -> impl Iterator<Item = Line> {
        let inside =
            self.directions.iter().filter(move |direction| direction.starts[middle_colour].holds(cell));
        inside.map(move |direction| direction.lines[usize::from(cell)])
    }

    /// Makes or undoes each jump over the colour `taken` that leaves the survivor alone.
    #[inline(always)]
    pub fn children(
        &self,
        stones: Stones,
        survivor: u8,
        taken: usize,
        way: Way,
        mut visit: impl FnMut(Stones),
    ) {
        let mut others = stones;
        others.0[usize::from(survivor / 64)] ^= 1 << (survivor % 64);
        let middles = if way == Way::Forwards { others } else { Stones(stones.0.map(|word| !word)) };
        let mut spare = self.most;
        if way == Way::Backwards {
            stones.each(|cell| {
                spare = std::array::from_fn(|pagoda| spare[pagoda].wrapping_sub(self.weights[cell][pagoda]))
            });
        }
        for Direction { offset, starts, lines } in &self.directions {
            let (middle, far) = (middles.ahead(*offset), stones.ahead(2 * offset));
            let open = |word: usize| others.0[word] & starts[taken].0[word] & middle[word] & !far[word];
            Stones([open(0), open(1), open(2)]).each(|cell| {
                let line = &lines[cell];
                if way == Way::Forwards || (0..8).fold(true, |all, i| all & (line.gain[i] <= spare[i])) {
                    visit(stones ^ line.cells);
                }
            });
        }
    }
}

/// Fibonacci numbers that grow outwards: all round, across, along, and towards each side. Their indices change
/// by at most 1 a step, which makes them pagodas.
fn weights(block: Block, (x, y): Point) -> Pagodas {
    let [left, right, down, up] = [-x, x + 1 - block.width, -y, y + 1 - block.height];
    let (along, across) = (left.max(right), down.max(up));
    let round = along.max(across);
    let indices = [round, round + 1, along + 1, across, left + 3, right + 3, down + 2, up + 2];
    indices.map(|index| (0..index).fold((1, 1), |(this, last), _| (this + last, this)).0)
}
