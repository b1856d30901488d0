//! A level as lists of positions, each with the paths to it.

use multiversion::multiversion;
use num_bigint::BigUint;

use crate::enumerate::bitmap::block::Shape;
use crate::enumerate::bitmap::bundle::{Bundle, Entry};
use crate::enumerate::bitmap::digits::{DIGIT_BITS, carry, value};
use crate::enumerate::bitmap::directory::Directory;
use crate::enumerate::bitmap::geometry::space::Space;
use crate::error::Result;
use crate::runtime::Words;
use crate::runtime::parallel::prelude::*;
use crate::store::PageStore;

/// A position's row and column in its block.
pub(super) type Cell = [u16; 2];

/// A level with a count of paths for each position. Its pages match the bitmap's, but a block's place in a page is
/// counted in cells.
pub(super) struct Counted {
    pub directory: Directory,
    /// For each page, its blocks' cells in order, and their counts of `digits` words each.
    pub cells: Vec<Words>,
    pub counts: Vec<Words>,
    pub digits: usize,
}

impl Counted {
    /// The positions of a level, whose pages it frees, with no paths yet.
    pub fn new(space: &Space, level: &PageStore<Bundle>, digits: usize) -> Result<Self> {
        let list = |page: usize| {
            let (first, bundle) = (level.ids()[page], level.get(page)?);
            let (mut words, mut entries, mut end) =
                (Words::used(bundle.count.div_ceil(2) as usize), Vec::new(), 0);
            let cells: &mut [Cell] = bytemuck::cast_slice_mut(&mut words);
            for (id, block) in bundle.blocks(first) {
                end += list_cells(block, space.size(Shape::from_id(id), 0).1.div_ceil(64), &mut cells[end..]);
                entries.push(Entry::new(first, id, end));
            }
            drop(bundle);
            level.release(page);
            Ok(((first, entries.into()), (words, Words::zeroed(end * digits))))
        };
        let (pages, (cells, counts)): (Vec<_>, _) =
            (0..level.len()).into_par_iter().map(list).collect::<Result<_>>()?;
        Ok(Self { directory: Directory::new(&pages), cells, counts, digits })
    }

    pub fn cells(&self, block: usize) -> &[Cell] {
        let (page, cells) = self.directory.place(block);
        &bytemuck::cast_slice(&self.cells[page])[cells]
    }

    /// The digits of each cell's count.
    pub fn counts(&self, block: usize) -> &[u64] {
        let (page, cells) = self.directory.place(block);
        &self.counts[page][cells.start * self.digits..cells.end * self.digits]
    }

    /// The page of a position's count and its first digit there, if the level has the position.
    fn find(&self, space: &Space, position: u64) -> Option<(usize, usize)> {
        let spot = space.locate(position);
        let block = self.directory.find(spot.id)?;
        let at = self.cells(block).binary_search(&[spot.row, spot.column]).ok()?;
        let (page, cells) = self.directory.place(block);
        Some((page, (cells.start + at) * self.digits))
    }

    pub fn paths(&self, space: &Space, position: u64) -> BigUint {
        let found = self.find(space, position);
        found.map_or(BigUint::ZERO, |(page, first)| value(&self.counts[page][first..][..self.digits]))
    }

    /// The paths to all its positions, their images included.
    pub fn total(&self, space: &Space) -> BigUint {
        let of_block = |(block, &id): (usize, &u64)| {
            let column = |digit: usize| {
                self.counts(block)
                    .iter()
                    .skip(digit)
                    .step_by(self.digits)
                    .map(|&word| u128::from(word))
                    .sum::<u128>()
            };
            let sum = (0..self.digits)
                .rev()
                .fold(BigUint::ZERO, |high, digit| (high << DIGIT_BITS) + column(digit));
            sum * space.copies(Shape::from_id(id))
        };
        self.directory.ids().par_iter().enumerate().map(of_block).sum()
    }

    /// Passes on the carries of a step's sums. Gives the bits of the largest count, unless one is zero.
    pub fn carry(&mut self) -> Option<u32> {
        self.counts
            .par_iter_mut()
            .map(|counts| carry(counts, self.digits))
            .reduce_with(|a, b| Some(a?.max(b?)))
            .unwrap_or(Some(0))
    }
}

/// Lists a block's set bits, and says how many there are. Its rows are `width` words long.
#[multiversion(targets("x86_64+avx512f+avx512vl+bmi1+bmi2+popcnt", "x86_64+avx2+bmi1+bmi2+popcnt"))]
fn list_cells(block: &[u64], width: usize, cells: &mut [Cell]) -> usize {
    let mut found = 0;
    // Most words are zero, unpredictably, so the others are found 64 at a time without a branch.
    for (first, words) in (0..).step_by(64).zip(block.chunks(64)) {
        let mut used = words.iter().rev().fold(0u64, |used, &word| used << 1 | u64::from(word != 0));
        while used != 0 {
            let at = first + used.trailing_zeros();
            let (mut word, row, column) = (block[at as usize], at / width as u32, at % width as u32 * 64);
            while word != 0 {
                cells[found] = [row as u16, (column + word.trailing_zeros()) as u16];
                (found, word) = (found + 1, word & (word - 1));
            }
            used &= used - 1;
        }
    }
    found
}
