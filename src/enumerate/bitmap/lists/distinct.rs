//! Collects the cells of a page, line by line and each once.

use super::lines::SideLines;
use super::list::Page;
use crate::error::{Error, Remedy, Result, Setting};
use crate::runtime::{Budget, Words};

/// What a [`Distinct`] works in: a bit for each index, all zero between lines, and room for cells.
#[derive(Default)]
pub(super) struct Marks {
    bits: Vec<u64>,
    cells: Room,
}

/// Memory that is used again and again, and so is worth having in huge pages.
#[derive(Default)]
pub(super) struct Room(Option<Words>);

impl Room {
    /// At least so many items. Those that are new are zero.
    #[inline(always)]
    pub fn of<T: bytemuck::Pod>(&mut self, items: usize) -> &mut [T] {
        let words = (items * size_of::<T>()).div_ceil(8);
        if self.0.as_ref().is_none_or(|known| known.len() < words) {
            self.grow(words);
        }
        self.0.as_deref_mut().map_or(&mut [], bytemuck::cast_slice_mut)
    }

    #[cold]
    fn grow(&mut self, words: usize) {
        let (mut new, old) = (Words::zeroed(words.next_power_of_two()), self.0.as_deref().unwrap_or(&[]));
        new[..old.len()].copy_from_slice(old);
        self.0 = Some(new);
    }
}

pub(super) struct Distinct<'a> {
    bits: &'a mut [u64],
    cells: &'a mut Room,
    index: u32,
    /// The line in hand has the cells between these places.
    first: usize,
    pub end: usize,
}

impl<'a> Distinct<'a> {
    pub fn new(side: &SideLines, Marks { bits, cells }: &'a mut Marks) -> Self {
        bits.resize(bits.len().max(side.index as usize / 64 + 1), 0);
        Self { bits, cells, index: side.index, first: 0, end: 0 }
    }

    /// Adds each item's cell to the line in hand, unless it is there.
    #[inline(always)]
    pub fn add<T>(&mut self, items: &[T], cell: impl Fn(&T) -> u32) {
        let (bits, index, mut end) = (&mut *self.bits, self.index, self.end);
        let list = self.cells.of(end + items.len());
        for cell in items.iter().map(cell) {
            let (word, bit) = (&mut bits[(cell & index) as usize / 64], 1 << ((cell & index) % 64));
            list[end] = cell;
            end += usize::from(*word & bit == 0);
            *word |= bit;
        }
        self.end = end;
    }

    /// Whether the line in hand has a cell.
    #[inline(always)]
    pub fn has(&self, cell: u32) -> bool {
        self.bits[(cell & self.index) as usize / 64] >> ((cell & self.index) % 64) & 1 == 1
    }

    /// Ends a line. `keep` moves the cells that are to stay to the front, and says how many they are.
    #[inline(always)]
    pub fn end_line(&mut self, keep: impl FnOnce(&mut [u32]) -> Result<usize>) -> Result<&[u32]> {
        let (cells, bits, index) =
            (&mut self.cells.of::<u32>(self.end)[self.first..self.end], &mut *self.bits, self.index);
        cells.iter().for_each(|cell| bits[(cell & index) as usize / 64] = 0);
        let kept = keep(cells)?;
        (self.first, self.end) = (self.first + kept, self.first + kept);
        Ok(&cells[..kept])
    }

    /// Forgets the lines that have ended.
    pub fn clear(&mut self) {
        (self.first, self.end) = (0, 0);
    }

    /// The page of all its lines, which end at those places.
    pub fn into_page(self, ends: Vec<u32>, budget: &Budget) -> Result<Page> {
        let too_long = |_| {
            Error::resources("a page of a list has over four billion cells")
                .or(Remedy::give(Setting::WorkDir, "to use blocks instead"))
        };
        u32::try_from(self.end).map_err(too_long)?;
        Ok(Page::new(ends, &self.cells.of(self.end)[..self.end], budget))
    }
}
