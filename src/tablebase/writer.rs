//! Packs rows into blocks, and writes the file under another name until it is whole.

use std::path::Path;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::format::{Block, Description, Entry, HEADER_BYTES, MAGIC};
use crate::error::{Error, Result};
use crate::runtime::Deadline;
use crate::runtime::parallel::prelude::*;
use crate::store::{Draft, frames};

/// The zstd level. The highest would save only a twentieth, and double the time of a build.
const EFFORT: i32 = 6;
/// So many blocks are packed at once.
const BATCH: usize = 128;

pub(super) struct Writer<'a> {
    path: &'a Path,
    file: Draft,
    deadline: &'a Deadline,
    header: [u8; HEADER_BYTES as usize],
    row_bits: u32,
    /// The blocks that are not yet packed. All are full but the last.
    waiting: Vec<Block>,
    index: Vec<Entry>,
    end: u64,
    /// The bits that are set.
    pub count: u64,
}

impl<'a> Writer<'a> {
    pub fn new(path: &'a Path, version: u64, row_bits: u32, deadline: &'a Deadline) -> Result<Self> {
        let (file, waiting, index) = (Draft::beside(path)?, Vec::new(), Vec::new());
        let header = bytemuck::cast([MAGIC, version.to_le_bytes()]);
        let mut this = Self { path, file, deadline, header, row_bits, waiting, index, end: 0, count: 0 };
        this.write(&header)?;
        Ok(this)
    }

    /// Adds a row past all that came before, unless it is empty.
    pub fn push_row(&mut self, row: u128, words: &[u64]) -> Result<()> {
        let count: u32 = words.iter().map(|word| word.count_ones()).sum();
        if count > 0 {
            self.count += u64::from(count);
            self.block_for(row)?.words.extend(words);
        }
        Ok(())
    }

    /// Adds a number past all that came before. A row is one word.
    pub fn push_number(&mut self, number: u128) -> Result<()> {
        let (row, bit) = (number / 64, 1 << (number % 64));
        match self.waiting.last_mut().filter(|block| block.rows.last() == Some(&row)) {
            Some(block) => block.words[block.rows.len() - 1] |= bit,
            None => self.block_for(row)?.words.push(bit),
        }
        self.count += 1;
        Ok(())
    }

    /// Begins a row.
    fn block_for(&mut self, row: u128) -> Result<&mut Block> {
        if self.waiting.last().is_none_or(|block| block.rows.len() == Block::capacity(self.row_bits)) {
            if self.waiting.len() == BATCH {
                self.flush()?;
            }
            self.waiting.push(Block::default());
        }
        let last = self.waiting.len() - 1;
        self.waiting[last].rows.push(row);
        Ok(&mut self.waiting[last])
    }

    fn flush(&mut self) -> Result<()> {
        self.deadline.check()?;
        let pack = |block: &Block| Ok((block.rows[0], frames::compress(&block.encode(), EFFORT)?));
        let packed: std::io::Result<Vec<_>> =
            std::mem::take(&mut self.waiting).par_iter().map(pack).collect();
        let mut bytes = Vec::new();
        for (first_row, frame) in packed.map_err(Error::io("compress a block for", self.path))? {
            self.index.push(Entry {
                first_row,
                offset: self.end + bytes.len() as u64,
                checksum: xxh3_64(&frame),
            });
            bytes.extend(frame);
        }
        self.write(&bytes)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.end += bytes.len() as u64;
        self.file.write(bytes)
    }

    /// Writes the rest, syncs, and only then gives the file its name.
    pub fn finish(mut self, description: &Description) -> Result<()> {
        self.flush()?;
        let mut rest = serde_json::json!(description).to_string().into_bytes();
        let places = [self.end, self.end + rest.len() as u64];
        rest.extend(
            self.index
                .iter()
                .flat_map(|entry| entry.encode())
                .chain(places.into_iter().flat_map(u64::to_le_bytes)),
        );
        let mut checksum = Xxh3::new();
        [&self.header[..], &rest].into_iter().for_each(|part| checksum.update(part));
        rest.extend(checksum.digest().to_le_bytes().into_iter().chain(MAGIC));
        self.write(&rest)?;
        self.file.finish()
    }
}
