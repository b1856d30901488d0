//! Which line a position is listed in, and as which cell.
//!
//! A *cell* is what a line leaves open: the other side's pattern, and above it the middle's. The lines of one group
//! of one side are a page.

use std::sync::Arc;

use crate::board::word::{Permutation, ones};
use crate::enumerate::bitmap::Cut;
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::walk::direction::Direction;
use crate::runtime::machine::prefetch;
use crate::runtime::parallel::prelude::*;

/// The cells whose jumps are listed at once.
pub(super) const BATCH: usize = 128;
/// A thread's table has at most two to this power entries.
const MOST_INDEX_BITS: u32 = 24;

/// A line, by its page and its pattern's ordinal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Line {
    pub page: u16,
    pub ordinal: u16,
}

/// The stored image of a line, and a bit for each symmetry that gives it.
#[derive(Clone, Copy)]
struct Home {
    line: Line,
    symmetries: u16,
}

pub(super) struct Lines {
    pub space: Arc<Space>,
    /// For each side, what its lines need.
    pub sides: [SideLines; 2],
    /// For each symmetry, what it makes of the middle's bits of a cell.
    middles: Vec<Vec<u16>>,
}

pub(super) struct SideLines {
    /// For each pattern.
    homes: Vec<Home>,
    to_cell: Permutation<u64>,
    pub from_cell: Permutation<u64>,
    /// The bits of a cell that are the other side's.
    pub other_bits: u32,
    /// The pegs and the class of a level fix a cell's top bits. The rest, under this mask, are its *index*.
    pub index: u32,
    /// By direction: the jumps that touch the other side, and those within the middle.
    rules: [[Vec<Rules>; 2]; 2],
}

/// Up to 64 jumps, as they act on cells.
pub(super) struct Rules {
    /// For each byte of a cell, a bit for each jump that it allows.
    allowed: Box<[[u64; 256]; 4]>,
    /// The holes of each jump. The last entry is for no jump.
    holes: [u32; 65],
    /// Each jump's holes, and the pegs that it needs there.
    pub jumps: Vec<[u32; 2]>,
}

/// The middle's holes, with those last that a level's pegs and class fix, and how many those are.
fn middle_holes(cut: &Cut) -> (Vec<usize>, u32) {
    let (mut free, mut fixed, mut basis) = (Vec::new(), Vec::new(), Vec::new());
    for hole in ones(cut.middle.into()) {
        let vector = u16::from(cut.classes[hole]) << 1 | 1;
        match basis.iter().fold(vector, |vector: u16, known: &u16| vector.min(vector ^ known)) {
            0 => free.push(hole),
            new => {
                basis.push(new);
                fixed.push(hole);
            }
        }
    }
    ([free, fixed].concat(), basis.len() as u32)
}

impl Cut {
    /// The memory of the lists' tables for so many threads, unless a cell or its index would have too many bits.
    pub fn list_bytes(&self, threads: usize) -> Option<u64> {
        let side_bits = self.sides.map(u64::count_ones).into_iter().fold(0, u32::max);
        let cell_bits = side_bits + self.middle.count_ones();
        let index_bits = cell_bits - middle_holes(self).1;
        (cell_bits < u32::BITS && index_bits <= MOST_INDEX_BITS)
            .then(|| (12 << side_bits) + threads as u64 * (5 << index_bits))
    }
}

impl Lines {
    pub fn new(space: Arc<Space>) -> Self {
        let (middle, fixed) = middle_holes(&space.cut);
        let sides = [0, 1].map(|side| SideLines::new(&space, side, (&middle, fixed)));
        let SideLines { to_cell, from_cell, other_bits, .. } = &sides[0];
        let middles = space.cut.symmetries.iter().map(|symmetry| {
            let image = |bits: u64| symmetry.bits(from_cell.apply(bits << other_bits).into()) as u64;
            (0..1 << middle.len()).map(|bits| (to_cell.apply(image(bits)) >> other_bits) as u16).collect()
        });
        Self { middles: middles.collect(), sides, space }
    }

    pub fn exchanges_sides(&self) -> bool {
        self.space.symmetries.iter().any(|symmetry| symmetry.swap == 1)
    }

    pub fn pages(&self) -> usize {
        2 * self.space.groups()
    }

    /// The side and the group of a page's lines.
    pub fn of_page(page: usize) -> (usize, u16) {
        (page % 2, (page / 2) as u16)
    }

    /// The patterns of a page's lines.
    pub fn patterns(&self, page: usize) -> &[u32] {
        let (side, group) = Self::of_page(page);
        &self.space.sides[side].members[usize::from(group)]
    }

    fn pattern(&self, line: Line) -> u32 {
        self.patterns(line.page.into())[usize::from(line.ordinal)]
    }

    /// The pegs that a line's positions share.
    pub fn shared(&self, page: usize, ordinal: usize) -> u64 {
        self.space.sides[page % 2].part.position(self.patterns(page)[ordinal] as usize)
    }

    /// How many lines a stored one stands for.
    pub fn copies(&self, page: usize, ordinal: usize) -> u64 {
        let Home { symmetries, .. } = self.sides[page % 2].homes[self.patterns(page)[ordinal] as usize];
        (self.middles.len() as u32 / symmetries.count_ones()).into()
    }

    /// What each symmetry makes of a line's pattern.
    pub fn images(&self, page: usize, ordinal: usize) -> [u32; 16] {
        let mut patterns = [0; 16];
        for (pattern, image) in patterns.iter_mut().zip(images(&self.space, page, ordinal)) {
            *pattern = self.pattern(image);
        }
        patterns
    }

    /// Starts to fetch what [`Self::across`] needs for some cells.
    #[inline(always)]
    pub fn announce(&self, side: usize, cells: &[u32]) {
        let (homes, other) = (self.sides[side ^ 1].homes.as_ptr(), (1 << self.sides[side].other_bits) - 1);
        cells.iter().for_each(|cell| prefetch(homes.wrapping_add((cell & other) as usize)));
    }

    /// Passes on each place where a cell of a line of that side is listed in its other line. There are several only
    /// if a symmetry keeps that line.
    #[inline(always)]
    pub fn across(&self, side: usize, images: &[u32; 16], cell: u32, mut each: impl FnMut(Line, u32)) {
        let (own, other) = (&self.sides[side], &self.sides[side ^ 1]);
        let Home { line, mut symmetries } = other.homes[(cell & ((1 << own.other_bits) - 1)) as usize];
        while symmetries != 0 {
            let symmetry = symmetries.trailing_zeros() as usize;
            let middle = u32::from(self.middles[symmetry][(cell >> own.other_bits) as usize]);
            each(line, images[symmetry % 16] | middle << other.other_bits);
            symmetries &= symmetries - 1;
        }
    }

    /// The stored line that has the complements of a line's positions, and what takes the pegs of a cell to the
    /// complement's cell there. `all` is every hole.
    pub fn complement(&self, page: usize, ordinal: usize, all: u64) -> (Line, impl Fn(u64) -> u32) {
        let pattern = self.space.sides[page % 2].part.pattern(self.shared(page, ordinal) ^ all);
        let Home { line, symmetries } = self.sides[page % 2].homes[pattern];
        let symmetry = &self.space.on_positions[symmetries.trailing_zeros() as usize];
        let to_cell = &self.sides[usize::from(line.page % 2)].to_cell;
        (line, move |pegs| to_cell.apply(symmetry.apply(pegs ^ all)) as u32)
    }

    /// Passes on each place where a position is listed in its line of that side.
    pub fn places(&self, side: usize, position: u64, mut each: impl FnMut(Line, u32)) {
        let Home { line, symmetries } = self.sides[side].homes[self.space.sides[side].part.pattern(position)];
        for symmetry in ones(symmetries.into()) {
            let image = self.space.on_positions[symmetry].apply(position);
            each(line, self.sides[usize::from(line.page % 2)].to_cell.apply(image) as u32);
        }
    }
}

/// What each symmetry makes of a line.
fn images(space: &Space, page: usize, ordinal: usize) -> impl Iterator<Item = Line> + Clone {
    let (side, group) = Lines::of_page(page);
    space.symmetries.iter().map(move |symmetry| {
        let reorder = symmetry.reorder(side, group);
        let page = 2 * reorder.group + (side ^ symmetry.swap) as u16;
        Line { page, ordinal: space.ordinals.to(reorder.number)[ordinal] }
    })
}

impl SideLines {
    fn new(space: &Space, side: usize, (middle, fixed): (&[usize], u32)) -> Self {
        let (own, other) = (&space.sides[side], space.cut.sides[side ^ 1]);
        let home = |(&group, &ordinal): (&u16, &u16)| {
            let images = images(space, 2 * usize::from(group) + side, ordinal.into());
            let line = images.clone().fold(Line { page: u16::MAX, ordinal }, Line::min);
            Home {
                line,
                symmetries: (0..).zip(images).map(|(at, image)| u16::from(image == line) << at).sum(),
            }
        };
        let holes = Vec::from_iter(ones(other.into()).chain(middle.iter().copied()));
        let bit = |hole: usize| holes.iter().position(|&known| known == hole).map_or(0, |bit| 1 << bit);
        let to_cell = Permutation::new(space.board.hole_count(), bit);
        let rules = |direction: Direction, in_middle: bool| {
            let jumps = space.board.jumps().iter().filter(|jump| {
                jump.mask() as u64 & own.part.holes == 0 && (jump.mask() as u64 & other == 0) == in_middle
            });
            let jumps = jumps.map(|&jump| {
                [jump.mask(), direction.needs(jump)].map(|bits| to_cell.apply(bits as u64) as u32)
            });
            jumps.collect::<Vec<_>>().chunks(64).map(Rules::new).collect()
        };
        Self {
            homes: own.group.par_iter().zip(&own.ordinal).map(home).collect(),
            rules: [Direction::Forward, Direction::Backward]
                .map(|way| [false, true].map(|in_middle| rules(way, in_middle))),
            from_cell: Permutation::new(holes.len(), |bit| 1 << holes[bit]),
            to_cell,
            other_bits: other.count_ones(),
            index: (1 << (holes.len() as u32 - fixed)) - 1,
        }
    }

    /// The jumps that touch the other side, and those within the middle.
    pub fn rules(&self, direction: Direction) -> &[Vec<Rules>; 2] {
        &self.rules[usize::from(direction == Direction::Backward)]
    }
}

impl Rules {
    /// Takes each jump's holes, and the pegs that it needs there.
    fn new(jumps: &[[u32; 2]]) -> Self {
        let allowed = |byte: usize, value: usize| {
            let allows = |&[holes, needs]: &[u32; 2]| {
                (holes >> (8 * byte)) as u8 & value as u8 == (needs >> (8 * byte)) as u8
            };
            jumps.iter().rfold(0, |bits, jump| bits << 1 | u64::from(allows(jump)))
        };
        Self {
            allowed: Box::new(std::array::from_fn(|byte| std::array::from_fn(|value| allowed(byte, value)))),
            jumps: jumps.to_vec(),
            holes: std::array::from_fn(|at| jumps.get(at).map_or(0, |jump| jump[0])),
        }
    }

    /// Lists each legal jump of some cells, as its cell's place and the cell that it leads to. `wanted` gives a bit
    /// for each jump that a cell may make.
    ///
    /// It writes `USUAL` jumps for each cell, whether or not there are as many, since a loop over the true number would
    /// be mispredicted every time.
    #[inline(always)]
    pub fn list<'a, const USUAL: usize>(
        &self,
        cells: &[u32],
        wanted: impl Fn(u32) -> u64,
        jumps: &'a mut Vec<[u32; 2]>,
    ) -> &'a mut [[u32; 2]] {
        jumps.resize(jumps.len().max(64 * cells.len() + USUAL), [0; 2]);
        let mut end = 0;
        for (at, &cell) in (0..).zip(cells) {
            let bytes = cell.to_le_bytes().into_iter().zip(self.allowed.iter());
            let mut legal =
                bytes.fold(wanted(cell), |legal, (byte, allowed)| legal & allowed[usize::from(byte)]);
            let mut next = end;
            end += legal.count_ones() as usize;
            loop {
                for jump in &mut jumps[next..next + USUAL] {
                    *jump = [at, cell ^ self.holes[legal.trailing_zeros() as usize]];
                    legal &= legal.wrapping_sub(1);
                }
                next += USUAL;
                if legal == 0 {
                    break;
                }
            }
        }
        &mut jumps[..end]
    }
}
