//! One bit matrix of a level, and its name.

use crate::runtime::Words;

/// Names a block: the middle's pattern and each side's group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub middle: u32,
    pub groups: [u16; 2],
}

impl Shape {
    /// Of a block's images, the one with the least id is stored. The column group leads, as it does in the
    /// choice among slabs, so that half the time a stored block is used as it lies.
    pub fn id(self) -> u64 {
        u64::from(self.groups[1]) << 48 | u64::from(self.groups[0]) << 32 | u64::from(self.middle)
    }

    /// Whether two ids differ in their middles at most.
    pub fn have_same_groups(one: u64, other: u64) -> bool {
        one >> 32 == other >> 32
    }

    pub fn from_id(id: u64) -> Self {
        Self { middle: id as u32, groups: [(id >> 32) as u16, (id >> 48) as u16] }
    }
}

/// A bit matrix whose rows are padded with zeros to whole words. A stored one has side 0 as its rows.
pub(crate) struct Block {
    /// The words in a row.
    width: usize,
    pub words: Words,
}

impl Block {
    pub fn zeroed(size: (usize, usize)) -> Self {
        Self { width: size.1.div_ceil(64), words: Words::zeroed(words_of(size)) }
    }

    pub fn get(&self, row: usize, column: usize) -> bool {
        self.words[row * self.width + column / 64] >> (column % 64) & 1 == 1
    }

    pub fn set(&mut self, row: usize, column: usize) {
        self.words[row * self.width + column / 64] |= 1 << (column % 64);
    }
}

/// The words of a block with so many rows and columns.
pub(crate) fn words_of((rows, columns): (usize, usize)) -> usize {
    rows * columns.div_ceil(64)
}
