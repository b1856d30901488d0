//! The parts of the file, as bytes. A change that old files would not survive needs a new [`VERSION`].

use serde::{Deserialize, Serialize};

use super::numbering::Numbering;
use crate::check::certificate::Statement;
use crate::units::decimal;

/// The latest version. A file has the earliest that can hold it: see [`version`].
pub(super) const VERSION: u64 = 2;
/// The bytes that begin the file and end it.
pub(super) const MAGIC: [u8; 8] = *b"PEGTABLE";
/// The magic and the version.
pub(super) const HEADER_BYTES: u64 = 16;
/// Where the description begins, where the index begins, the checksum and the magic.
pub(super) const FOOTER_BYTES: u64 = 32;
/// The most bytes of an unpacked block, and of a description.
pub(super) const BLOCK_BYTES: usize = 8 << 10;
pub(super) const DESCRIPTION_BYTES: u64 = 1 << 20;
/// A row has a bit for each of 2^n numbers, with n in this range.
pub(super) const ROW_BITS: std::ops::RangeInclusive<u32> = 6..=12;

#[derive(Serialize, Deserialize)]
pub(super) struct Description {
    pub problem: Statement,
    #[serde(with = "decimal")]
    pub positions: u64,
    #[serde(with = "decimal")]
    pub up_to_symmetry: u64,
    #[serde(flatten)]
    pub numbering: Numbering,
    pub row_bits: u32,
    /// It says nothing of positions with more pegs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_pegs: Option<usize>,
}

/// A reader of version 1 knows no list of jumps, and would take every position past a cap for a losing one.
pub(super) fn version(problem: &Statement, max_pegs: Option<usize>) -> u64 {
    if problem.jumps.is_some() || max_pegs.is_some() { 2 } else { 1 }
}

/// A line of the index.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub first_row: u128,
    pub offset: u64,
    pub checksum: u64,
}

impl Entry {
    pub const BYTES: usize = 32;

    pub fn encode(self) -> impl Iterator<Item = u8> {
        let words = [self.first_row as u64, (self.first_row >> 64) as u64, self.offset, self.checksum];
        words.into_iter().flat_map(u64::to_le_bytes)
    }

    pub fn decode(bytes: &[u8; Self::BYTES]) -> Self {
        let word = |at: usize| u64::from_le_bytes(bytes.as_chunks().0[at]);
        Self {
            first_row: u128::from(word(1)) << 64 | u128::from(word(0)),
            offset: word(2),
            checksum: word(3),
        }
    }
}

/// Some rows, in rising order, and the bits of each.
#[derive(Default)]
pub(super) struct Block {
    pub rows: Vec<u128>,
    pub words: Vec<u64>,
}

impl Block {
    /// The most rows that a block has room for.
    pub fn capacity(row_bits: u32) -> usize {
        BLOCK_BYTES / Self::row_bytes(row_bits)
    }

    fn row_bytes(row_bits: u32) -> usize {
        size_of::<u128>() + (1 << row_bits) / 8
    }

    /// Each row's distance from the one before, and then the bits.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(BLOCK_BYTES);
        let gaps =
            self.rows.iter().zip(self.rows[..1].iter().chain(&self.rows)).map(|(row, before)| row - before);
        gaps.for_each(|gap| bytes.extend(gap.to_le_bytes()));
        self.words.iter().for_each(|word| bytes.extend(word.to_le_bytes()));
        bytes
    }

    /// `None` for anything that [`Self::encode`] cannot have written.
    pub fn decode(bytes: &[u8], first_row: u128, row_bits: u32) -> Option<Self> {
        let count = bytes.len() / Self::row_bytes(row_bits);
        if count == 0 || !bytes.len().is_multiple_of(Self::row_bytes(row_bits)) {
            return None;
        }
        let (gaps, words) = bytes.split_at(count * size_of::<u128>());
        let (mut rows, mut row) = (Vec::with_capacity(count), first_row);
        for gap in gaps.as_chunks().0.iter().map(|&gap| u128::from_le_bytes(gap)) {
            row = row.checked_add(gap).filter(|_| (gap == 0) == rows.is_empty())?;
            rows.push(row);
        }
        Some(Self { rows, words: words.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect() })
    }

    pub fn has(&self, number: u128, row_bits: u32) -> bool {
        let bit = |row: usize| (row << row_bits) + number as usize % (1 << row_bits);
        self.rows
            .binary_search(&(number >> row_bits))
            .map(bit)
            .is_ok_and(|bit| self.words[bit / 64] >> (bit % 64) & 1 == 1)
    }
}
