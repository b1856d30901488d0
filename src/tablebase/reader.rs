//! Opens a file, and finds a number in it. No byte is used before its checksum has been confirmed.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use xxhash_rust::xxh3::xxh3_64;

use super::format::{
    BLOCK_BYTES, Block, DESCRIPTION_BYTES, Description, Entry, FOOTER_BYTES, HEADER_BYTES, MAGIC, ROW_BITS,
    VERSION, version,
};
use crate::board::word::low_bits;
use crate::board::{MAX_PACKED_HOLES, Problem};
use crate::error::{Error, Remedy, Result, Topic};
use crate::formats::file;
use crate::runtime::{lock, process};
use crate::store::{frames, positioned};

/// The most blocks that stay unpacked.
const CACHED: usize = (128 << 20) / BLOCK_BYTES;
/// No block grows by more when it is packed.
const FRAME_BYTES: u64 = 2 * BLOCK_BYTES as u64;

pub(super) struct Reader {
    pub path: PathBuf,
    file: File,
    pub bytes: u64,
    pub version: u64,
    pub description: Description,
    pub problem: Problem,
    pub index: Vec<Entry>,
    /// Where the last block ends.
    pub end: u64,
    /// Block `i` goes in slot `i` modulo their number.
    cache: Vec<Mutex<Option<(usize, Block)>>>,
}

fn damaged(path: &Path, reason: impl Into<String>) -> Error {
    Error::Damaged { path: path.into(), reason: reason.into(), remedy: "copy it again, or build it anew" }
}

fn read(file: &File, path: &Path, offset: u64, length: u64) -> Result<Vec<u8>> {
    let mut bytes = vec![0; length as usize];
    match positioned::read(file, &mut bytes, offset) {
        Ok(()) => Ok(bytes),
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(damaged(path, "it is cut short")),
        Err(error) => Err(Error::io("read", path)(error)),
    }
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        let name = file::name(&path.to_string_lossy());
        let unreadable = |error| Error::input(format!("cannot read {name}: {error}; check the path"));
        let foreign = || Error::input(format!("{name} is not a tablebase")).or(Remedy::See(Topic::Tablebase));
        let facts = path.metadata().map_err(unreadable)?;
        if !facts.is_file() {
            return Err(Error::input(format!(
                "{name} is not a tablebase, which must be a plain file, and no folder or pipe"
            )));
        }
        let bytes = facts.len();
        let file = File::open(path).map_err(unreadable)?;
        let header = read(&file, path, 0, bytes.min(HEADER_BYTES))?;
        let footer = read(&file, path, bytes.saturating_sub(FOOTER_BYTES), bytes.min(FOOTER_BYTES))?;
        if !MAGIC.iter().zip(&header).all(|(expected, found)| expected == found) && !footer.ends_with(&MAGIC)
        {
            return Err(foreign());
        }
        if bytes < HEADER_BYTES + FOOTER_BYTES || !footer.ends_with(&MAGIC) {
            return Err(damaged(path, "it is cut short, or its end is altered"));
        }
        let word = |bytes: &[u8], at: usize| u64::from_le_bytes(bytes.as_chunks().0[at]);
        let [end, index_at, checksum] = [0, 1, 2].map(|at| word(&footer, at));
        // A block is longer than a quarter of its line, which keeps a wrong offset from pulling in a whole large file.
        let is_in_order = [HEADER_BYTES, end, index_at, bytes - FOOTER_BYTES].is_sorted();
        if !is_in_order || index_at - end > DESCRIPTION_BYTES || (bytes - index_at) / 4 > end {
            return Err(damaged(path, "its end is altered"));
        }
        let checked = [&header[..], &read(&file, path, end, bytes - 16 - end)?].concat();
        if xxh3_64(&checked) != checksum {
            return Err(damaged(path, "its index fails its checksum"));
        }
        if !(1..=VERSION).contains(&word(&header, 1)) {
            return Err(Error::input(format!(
                "{name} is a tablebase of format {}, and this release reads up to format {VERSION}; use a newer pegcount",
                word(&header, 1)
            )));
        }

        let (description, index) =
            checked[header.len()..checked.len() - 16].split_at((index_at - end) as usize);
        let unsound = |cause: String| damaged(path, format!("its description is unsound: {cause}"));
        let description: Description =
            serde_json::from_slice(description).map_err(|error| unsound(error.to_string()))?;
        let holes = description.problem.holes.len();
        if holes > MAX_PACKED_HOLES
            || !description.numbering.fits(holes)
            || !ROW_BITS.contains(&description.row_bits)
        {
            return Err(unsound("its numbering does not fit its board".into()));
        }
        let problem = description.problem.problem().map_err(unsound)?;
        if word(&header, 1) < version(&description.problem, description.max_pegs)
            || problem.survivor().is_some()
        {
            return Err(unsound("it has more than its format can hold".into()));
        }
        let (lines, rest) = index.as_chunks();
        let index = Vec::from_iter(lines.iter().map(Entry::decode));
        let offsets = || index.iter().map(|entry| entry.offset).chain([end]);
        let is_sound = rest.is_empty()
            && !index.is_empty()
            && offsets().next() == Some(HEADER_BYTES)
            && offsets().is_sorted_by(|&offset, &next| offset < next && next - offset <= FRAME_BYTES)
            && index.is_sorted_by(|entry, next| entry.first_row < next.first_row);
        if !is_sound {
            return Err(damaged(path, "its index is out of order"));
        }
        process::require(3 * (bytes - end), "for the index of this tablebase")?;
        let affordable = process::budget().map_or(CACHED, |budget| (budget / 12) as usize / BLOCK_BYTES);
        let cache = (0..index.len().min(CACHED).min(affordable.max(1))).map(|_| Mutex::default()).collect();
        Ok(Self {
            path: path.into(),
            file,
            bytes,
            version: word(&header, 1),
            description,
            problem,
            index,
            end,
            cache,
        })
    }

    /// A block as it is stored.
    pub fn frame(&self, block: usize) -> Result<Vec<u8>> {
        let Entry { offset, checksum, .. } = self.index[block];
        let end = self.index.get(block + 1).map_or(self.end, |next| next.offset);
        let frame = Some(read(&self.file, &self.path, offset, end - offset)?);
        frame
            .filter(|frame| xxh3_64(frame) == checksum)
            .ok_or_else(|| damaged(&self.path, "a block fails its checksum"))
    }

    pub fn block(&self, at: usize) -> Result<Block> {
        let frame = self.frame(at)?;
        let plain = frames::decompress(&frame, Some(BLOCK_BYTES));
        let rows = (low_bits(self.problem.board().hole_count()) >> self.description.row_bits) + 1;
        let next = self.index.get(at + 1).map_or(rows, |next| next.first_row.min(rows));
        plain
            .and_then(|plain| Block::decode(&plain, self.index[at].first_row, self.description.row_bits))
            .filter(|block| block.rows.last() < Some(&next))
            .ok_or_else(|| damaged(&self.path, "a block does not decode"))
    }

    pub fn has(&self, number: u128) -> Result<bool> {
        let row_bits = self.description.row_bits;
        let after = self.index.partition_point(|entry| entry.first_row <= number >> row_bits);
        let Some(at) = after.checked_sub(1) else { return Ok(false) };
        Ok(match &mut *lock(&self.cache[at % self.cache.len()]) {
            Some((held, block)) if *held == at => block.has(number, row_bits),
            slot => slot.insert((at, self.block(at)?)).1.has(number, row_bits),
        })
    }
}
