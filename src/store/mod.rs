//! Levels as numbered pages, in memory while the budget allows and in compressed files beyond it.
//! Nothing here knows about pegs. docs/formats.md describes the format.

mod file;
mod folder;
pub(crate) mod frames;
#[cfg(test)]
mod noise;
mod pages;
mod replace;
mod stretch;

use std::path::Path;

use crate::error::{Error, Remedy, Result, Setting};

pub(crate) use file::{LevelFile, positioned};
pub(crate) use folder::{Folder, Part};
pub(crate) use pages::{PageStore, PageWriter, Parked, SLOT_BYTES};
pub(crate) use replace::{Draft, is_stream, write_file};

/// The version of everything written to a work folder.
const FORMAT: u32 = 3;

/// The unit in which a level is held, spilled and read back.
pub(crate) trait Page: Send + Sync + Sized {
    /// The zstd level at which more effort stops paying for pages of this kind.
    const EFFORT: i32;

    /// The heap memory that the page holds.
    fn bytes(&self) -> usize;

    /// How many entries it has; known without reading the page back.
    fn items(&self) -> u64;

    /// Appends a little-endian form that compresses well.
    fn encode(&self, out: &mut Vec<u8>);

    /// The inverse of `encode`; `None` for anything that it cannot have written.
    fn decode(bytes: &[u8]) -> Option<Self>;
}

/// Takes a little-endian number off the front of a slice.
pub(crate) fn take_u64(bytes: &mut &[u8]) -> Option<u64> {
    let (number, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(u64::from_le_bytes(*number))
}

fn require_known_format(version: u64, path: &Path) -> Result<()> {
    if version <= FORMAT.into() {
        return Ok(());
    }
    Err(Error::input(format!(
        "{} is in format {version}, newer than the {FORMAT} that this pegcount reads",
        path.display()
    ))
    .or("upgrade")
    .or(Remedy::Change(Setting::WorkDir)))
}
