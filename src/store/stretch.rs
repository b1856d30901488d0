//! Appends pages to a file in stretches, so that a spill file can give back the disk of those that are used up.
//!
//! A page is too small to free by itself. But neighbours in a file are read at about the same time.

use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::Page;
use super::file::{Extent, LevelFile};
use crate::error::Result;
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
        Self::at(Arc::new(file), 0)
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

    pub fn append<P: Page>(&self, page: &P) -> Result<Stored> {
        let file = self.file()?;
        let frame = file.pack(page)?;
        let (stretch, offset) = self.with_last(|last| {
            let offset = file.reserve(frame.len() as u64);
            if last.length.load(Relaxed) >= STRETCH_BYTES {
                *last = Stretch::at(file.clone(), offset);
            }
            last.length.fetch_add(frame.len() as u64, Relaxed);
            (last.clone(), offset)
        })?;
        Ok(Stored { stretch, extent: file.write(&frame, offset)? })
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use xxhash_rust::xxh3::xxh3_64;

    use super::*;

    /// Bytes that do not compress.
    #[derive(Debug, PartialEq)]
    struct Noise(Vec<u8>);

    fn noise(seed: u64) -> Noise {
        Noise((0..1000).flat_map(|at| xxh3_64(&(seed << 32 | at).to_le_bytes()).to_le_bytes()).collect())
    }

    impl Page for Noise {
        const EFFORT: i32 = 1;

        fn bytes(&self) -> usize {
            self.0.len()
        }

        fn items(&self) -> u64 {
            0
        }

        fn encode(&self, out: &mut Vec<u8>) {
            out.extend(&self.0);
        }

        fn decode(bytes: &[u8]) -> Option<Self> {
            Some(Self(bytes.into()))
        }
    }

    /// Appends 8 MB of pages, and keeps one in 250. Gives the bytes of disk that the file still takes.
    fn disk_left(appender: &Appender) -> u64 {
        let mut pages = Vec::from_iter((0..1000).map(|seed| (seed, appender.append(&noise(seed)).unwrap())));
        assert!(appender.file().unwrap().disk_bytes() >= 8_000_000);
        pages.retain(|(seed, _)| seed % 250 == 100);
        for (seed, page) in &pages {
            assert_eq!(page.read::<Noise>().unwrap(), noise(*seed));
        }
        appender.file().unwrap().disk_bytes()
    }

    #[test]
    fn a_spill_file_gives_back_the_disk_of_used_pages_and_a_checkpoint_keeps_it() {
        let folder = tempfile::tempdir().unwrap();
        assert!(disk_left(&Appender::new(folder.path().into(), None)) < 6 * STRETCH_BYTES);
        let checkpoint = LevelFile::create(&folder.path().join("level")).unwrap();
        assert!(disk_left(&Appender::new(folder.path().into(), Some(checkpoint))) >= 8_000_000);
    }
}
