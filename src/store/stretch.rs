//! Appends pages to a file in stretches, so that a spill file can give back the disk of those that are used up.
//!
//! A page is too small to free by itself. But neighbours in a file are read at about the same time.

use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::file::{Extent, HEADER_BYTES, LevelFile};
use super::{Page, frames};
use crate::error::{Error, Result};
use crate::runtime::lock;

/// A stretch takes no more pages once it is this long.
const STRETCH_BYTES: u64 = 512 << 10;

/// Neighbouring pages of a file. Each of them holds it, and when the last lets go its bytes are discarded.
pub(super) struct Stretch {
    file: Arc<LevelFile>,
    start: u64,
    length: AtomicU64,
}

impl Stretch {
    fn at(file: Arc<LevelFile>, start: u64) -> Arc<Self> {
        Arc::new(Self { file, start, length: 0.into() })
    }

    /// A file's first stretch, which holds all the pages of a sealed one.
    pub fn first(file: LevelFile) -> Arc<Self> {
        Self::at(Arc::new(file), HEADER_BYTES)
    }
}

impl Drop for Stretch {
    fn drop(&mut self) {
        self.file.discard(self.start, *self.length.get_mut());
    }
}

/// A page in a file.
#[derive(Clone)]
pub(super) struct Stored {
    pub stretch: Arc<Stretch>,
    pub extent: Extent,
}

impl Stored {
    pub fn read<P: Page>(&self) -> Result<P> {
        self.stretch.file.read(self.extent)
    }

    pub fn announce(&self) {
        self.stretch.file.announce(self.extent);
    }
}

/// The growing end of a file.
pub(super) struct Appender {
    /// Where a nameless file is made, should one be needed.
    folder: PathBuf,
    last: Mutex<Option<Arc<Stretch>>>,
}

impl Appender {
    pub fn new(folder: PathBuf, file: Option<LevelFile>) -> Self {
        Self { folder, last: Mutex::new(file.map(Stretch::first)) }
    }

    /// Gives the last stretch to `act`, while no other thread can.
    fn with_last<T>(&self, act: impl FnOnce(&mut Arc<Stretch>) -> T) -> Result<T> {
        let mut last = lock(&self.last);
        Ok(act(match &mut *last {
            Some(last) => last,
            none => none.insert(Stretch::first(LevelFile::nameless(&self.folder)?)),
        }))
    }

    pub fn file(&self) -> Result<Arc<LevelFile>> {
        self.with_last(|last| last.file.clone())
    }

    /// Writes a page as one zstd frame.
    pub fn append<P: Page>(&self, page: &P) -> Result<Stored> {
        let mut plain = Vec::new();
        page.encode(&mut plain);
        let frame =
            frames::compress(&plain, P::EFFORT).map_err(Error::io("compress a page for", &self.folder))?;
        let (offset, stretch) = self.with_last(|last| {
            let length = last.length.load(Relaxed);
            if length >= STRETCH_BYTES {
                *last = Stretch::at(last.file.clone(), last.start + length);
            }
            (last.start + last.length.fetch_add(frame.len() as u64, Relaxed), last.clone())
        })?;
        Ok(Stored { extent: stretch.file.write(&frame, offset)?, stretch })
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::runtime::{Budget, Deadline};
    use crate::store::PageWriter;
    use crate::store::noise::Noise;

    #[test]
    fn a_spill_file_gives_back_the_disk_of_released_pages() {
        let folder = tempfile::tempdir().unwrap();
        let writer = PageWriter::new(&Budget::new(1 << 20, Deadline::default()), folder.path().into());
        writer.spill_all();
        (0..1000).for_each(|seed| writer.put(seed, Noise::new(seed, 1000)).unwrap());
        let store = writer.finish().unwrap();
        assert!(store.disk_bytes() >= 8_000_000);
        let (kept, used): (Vec<usize>, _) = (0..1000).partition(|index| index % 250 == 100);
        used.into_iter().for_each(|index| store.release(index));
        assert!(store.disk_bytes() < 6 * STRETCH_BYTES);
        for index in kept {
            assert_eq!(*store.get(index).unwrap(), Noise::new(index as u64, 1000));
        }
    }

    #[test]
    fn a_checkpoint_keeps_every_page() {
        let folder = tempfile::tempdir().unwrap();
        let file = LevelFile::create(&folder.path().join("level")).unwrap();
        let appender = Appender::new(folder.path().into(), Some(file));
        let extents =
            Vec::from_iter((0..200).map(|seed| appender.append(&Noise::new(seed, 1000)).unwrap().extent));
        for (seed, extent) in (0..).zip(extents) {
            assert_eq!(appender.file().unwrap().read::<Noise>(extent).unwrap(), Noise::new(seed, 1000));
        }
    }
}
