//! One bit matrix of a level, and its name.

use crate::store::{Page, Words, take_u64};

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

    pub fn from_id(id: u64) -> Self {
        Self { middle: id as u32, groups: [(id >> 32) as u16, (id >> 48) as u16] }
    }
}

/// A bit matrix whose rows are padded with zeros to whole words. A stored one has side 0 as its rows.
pub(crate) struct Block {
    /// The words in a row.
    pub width: usize,
    pub words: Words,
    /// The set bits, once the block is finished.
    pub count: u64,
}

impl Block {
    pub fn zeroed((rows, columns): (usize, usize)) -> Self {
        let width = columns.div_ceil(64);
        Self { width, words: Words::zeroed(rows * width), count: 0 }
    }

    pub fn has(&self, row: usize, column: usize) -> bool {
        self.words[row * self.width + column / 64] >> (column % 64) & 1 == 1
    }

    pub fn set(&mut self, row: usize, column: usize) {
        self.words[row * self.width + column / 64] |= 1 << (column % 64);
    }

    pub fn copy(&self) -> Self {
        let mut words = Words::zeroed(self.words.len());
        words.copy_from_slice(&self.words);
        Self { words, ..*self }
    }
}

impl Page for Block {
    const EFFORT: i32 = 1;

    fn bytes(&self) -> usize {
        self.words.bytes()
    }

    fn items(&self) -> u64 {
        self.count
    }

    fn encode(&self, out: &mut Vec<u8>) {
        out.reserve(16 + size_of_val(&*self.words));
        out.extend([self.width as u64, self.count].into_iter().flat_map(u64::to_le_bytes));
        out.extend(self.words.iter().flat_map(|word| word.to_le_bytes()));
    }

    fn decode(mut bytes: &[u8]) -> Option<Self> {
        let (width, count) = (take_u64(&mut bytes)? as usize, take_u64(&mut bytes)?);
        let mut words = Words::zeroed(bytes.len() / 8);
        words
            .iter_mut()
            .zip(bytes.as_chunks().0)
            .for_each(|(word, &bytes)| *word = u64::from_le_bytes(bytes));
        (bytes.len().is_multiple_of(8) && words.len().is_multiple_of(width)).then_some(Self {
            width,
            words,
            count,
        })
    }
}
