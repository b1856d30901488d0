//! One file of compressed pages. Sealed, it is a checkpoint in which a checksum covers every byte.
//!
//! Workers compress their own pages and write them at reserved offsets, so no thread waits for another.
//! The kernel then writes them out, and reads ahead the ones that are announced, in the background.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use xxhash_rust::xxh3::xxh3_64;

use super::{FORMAT, Page, frames, take_u64};
use crate::error::{Error, Result};
use crate::runtime::lock;
use crate::runtime::machine;

const MAGIC: u64 = u64::from_le_bytes(*b"PEGCOUNT");
pub(super) const HEADER_BYTES: u64 = 24;
const FOOTER_BYTES: u64 = 24;

/// Where a page lies in a file, and what it is when read back.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub offset: u64,
    pub length: u64,
    pub checksum: u64,
}

/// A line of a sealed file's index.
pub(super) struct Listed {
    pub id: u64,
    pub items: u64,
    pub bytes: u64,
    pub extent: Extent,
}

/// A file that pages are appended to and read from by many threads at once.
#[derive(Debug)]
pub(crate) struct LevelFile {
    file: File,
    /// For messages; it changes when the file is sealed.
    path: Mutex<PathBuf>,
    is_checkpoint: bool,
}

impl LevelFile {
    /// A file with no name, which the system removes however the process ends.
    pub(super) fn nameless(folder: &Path) -> Result<Self> {
        machine::SYSTEM
            .ok_or_else(|| Error::resources("the job has outgrown the memory, and there is no disk"))?;
        let file = tempfile::tempfile_in(folder).map_err(Error::io("make a spill file in", folder))?;
        Ok(Self { file, path: folder.join("(spill file)").into(), is_checkpoint: false })
    }

    pub(super) fn create(path: &Path) -> Result<Self> {
        let file = File::options().read(true).write(true).create(true).truncate(true).open(path);
        Ok(Self {
            file: file.map_err(Error::io("create", path))?,
            path: path.to_owned().into(),
            is_checkpoint: true,
        })
    }

    pub(super) fn write(&self, frame: &[u8], offset: u64) -> Result<Extent> {
        self.write_at(frame, offset)?;
        Ok(Extent { offset, length: frame.len() as u64, checksum: xxh3_64(frame) })
    }

    pub(super) fn read<P: Page>(&self, extent: Extent) -> Result<P> {
        let plain = frames::decompress(&self.checked_frame(extent)?, None);
        plain.and_then(|plain| P::decode(&plain)).ok_or_else(|| self.damaged("a page does not decode"))
    }

    /// Gives a spill file's bytes back to the disk, on Linux. Otherwise they go when the file does.
    pub(super) fn discard(&self, _offset: u64, _length: u64) {
        if !self.is_checkpoint {
            #[cfg(target_os = "linux")]
            {
                use rustix::fs::{FallocateFlags as Flags, fallocate};
                let _ = fallocate(&self.file, Flags::PUNCH_HOLE | Flags::KEEP_SIZE, _offset, _length);
            }
        }
    }

    #[cfg(all(test, target_os = "linux"))]
    pub(super) fn disk_bytes(&self) -> u64 {
        512 * std::os::unix::fs::MetadataExt::blocks(&self.file.metadata().unwrap())
    }

    /// Asks the system to start reading a page that will soon be wanted.
    pub(super) fn announce(&self, _extent: Extent) {
        #[cfg(target_os = "linux")]
        let _ = rustix::fs::fadvise(
            &self.file,
            _extent.offset,
            _extent.length.try_into().ok(),
            rustix::fs::Advice::WillNeed,
        );
    }

    /// Writes the header, and the index and the summary after the last of the pages. Then it syncs, and only then
    /// gives the file its name.
    pub(super) fn seal(&self, identity: u64, pages: &[Listed], summary: &[u8], name: &Path) -> Result<()> {
        let mut words = vec![MAGIC, FORMAT.into(), identity];
        for Listed { id, items, bytes, extent } in pages {
            words.extend([*id, *items, *bytes, extent.offset, extent.length, extent.checksum]);
        }
        let mut bytes: Vec<u8> = words.into_iter().flat_map(u64::to_le_bytes).collect();
        let ends = pages.iter().map(|page| page.extent.offset + page.extent.length);
        let index_at = ends.max().unwrap_or(HEADER_BYTES);
        bytes.extend(summary);
        bytes.extend([index_at, pages.len() as u64].into_iter().flat_map(u64::to_le_bytes));
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        let (header, trailer) = bytes.split_at(HEADER_BYTES as usize);
        self.write_at(header, 0)?;
        self.write_at(trailer, index_at)?;
        let mut path = lock(&self.path);
        super::replace::put_in_place(&self.file, &path, name)?;
        *path = name.to_owned();
        Ok(())
    }

    /// Opens a sealed file and checks its index. Returns the index and the summary with it.
    pub(super) fn open(path: &Path, identity: u64) -> Result<(Self, Vec<Listed>, Vec<u8>)> {
        let file = File::open(path).map_err(Error::io("open", path))?;
        let size = file.metadata().map_err(Error::io("open", path))?.len();
        let this = Self { file, path: path.to_owned().into(), is_checkpoint: true };
        let footer = this.read_at(size.saturating_sub(FOOTER_BYTES), FOOTER_BYTES)?;
        let footer = &mut &footer[..];
        let [index_at, count, checksum] = [(); 3].map(|()| take_u64(footer).unwrap_or(0));
        // The bound on the trailer keeps a damaged offset from pulling the whole file into memory.
        let trailer = size
            .checked_sub(index_at)
            .filter(|&bytes| bytes >= FOOTER_BYTES && bytes.saturating_sub(1 << 24) / 48 <= count);
        let trailer = trailer
            .filter(|bytes| count <= bytes / 48)
            .ok_or_else(|| this.damaged("its end is missing or altered"))?;
        let bytes = [this.read_at(0, HEADER_BYTES)?, this.read_at(index_at, trailer - 8)?].concat();
        if xxh3_64(&bytes) != checksum {
            return Err(this.damaged("its index fails its checksum"));
        }
        let rest = &mut &bytes[..bytes.len() - 16];
        let mut next = || take_u64(rest).unwrap_or(0);
        let (magic, version, stored_identity) = (next(), next(), next());
        super::require_known_format(version, path)?;
        if (magic, stored_identity) != (MAGIC, identity) {
            return Err(this.damaged("it holds another level than its name says"));
        }
        let pages = (0..count).map(|_| {
            let [id, items, bytes, offset, length, checksum] = [(); 6].map(|()| next());
            Listed { id, items, bytes, extent: Extent { offset, length, checksum } }
        });
        let pages = pages.collect();
        Ok((this, pages, rest.to_vec()))
    }

    /// Reads the pages to see that each still has its checksum.
    pub(super) fn verify(&self, page: &Listed) -> Result<()> {
        self.checked_frame(page.extent).map(drop)
    }

    fn checked_frame(&self, extent: Extent) -> Result<Vec<u8>> {
        let frame = self.read_at(extent.offset, extent.length)?;
        if xxh3_64(&frame) == extent.checksum {
            Ok(frame)
        } else {
            Err(self.damaged("a page fails its checksum"))
        }
    }

    fn read_at(&self, offset: u64, length: u64) -> Result<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        match positioned::read(&self.file, &mut bytes, offset) {
            Ok(()) => Ok(bytes),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Err(self.damaged("it is cut short"))
            }
            Err(error) => Err(self.failed("read", error)),
        }
    }

    fn write_at(&self, bytes: &[u8], offset: u64) -> Result<()> {
        positioned::write(&self.file, bytes, offset).map_err(|error| self.failed("write", error))
    }

    fn failed(&self, verb: &str, error: io::Error) -> Error {
        Error::io(verb, &lock(&self.path))(error)
    }

    pub(super) fn damaged(&self, reason: &str) -> Error {
        let remedy = "run the same command again to recompute it";
        Error::Damaged { path: lock(&self.path).clone(), reason: reason.into(), remedy }
    }
}

#[cfg(unix)]
pub(crate) mod positioned {
    use std::fs::File;
    use std::io::Result;
    use std::os::unix::fs::FileExt;

    pub fn read(file: &File, bytes: &mut [u8], offset: u64) -> Result<()> {
        file.read_exact_at(bytes, offset)
    }

    pub fn write(file: &File, bytes: &[u8], offset: u64) -> Result<()> {
        file.write_all_at(bytes, offset)
    }
}

#[cfg(not(unix))]
pub(crate) mod positioned {
    use std::fs::File;
    use std::io::{Read, Result, Seek, SeekFrom, Write};

    /// Keeps each seek with its transfer.
    static CURSOR: std::sync::Mutex<()> = std::sync::Mutex::new(());

    pub fn read(mut file: &File, bytes: &mut [u8], offset: u64) -> Result<()> {
        let _held = super::lock(&CURSOR);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(bytes)
    }

    pub fn write(mut file: &File, bytes: &[u8], offset: u64) -> Result<()> {
        let _held = super::lock(&CURSOR);
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(bytes)
    }
}
