//! A heap for pages of plain words, which come in every size and are freed by other threads than made them.
//!
//! glibc spends a fifth of a bitmap run searching its free lists for these, and maps them in small pages, whose
//! addresses are slow to translate. Here they are fitted into a few large regions, with the books kept apart.

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use memmap2::{MmapMut, MmapRaw};
use orderly_allocator::{Allocation, Allocator};

use super::{lock, machine, parallel};

/// Regions are measured in cache lines.
const LINE_WORDS: usize = 8;
const LINE_BYTES: usize = 8 * LINE_WORDS;
/// Every allocator is quick up to this many words.
const SMALL: usize = 64;
/// From this many words on, no gap would fit them, so they get a map of their own.
const LARGE: usize = 1 << 19;
/// A list's first region is too small for a huge page, so that a small job stays small. The next ones double.
const FIRST_REGION_LINES: usize = (1 << 20) / LINE_BYTES;
const DOUBLINGS: usize = 10;

/// So many threads share a list of regions: few enough that they seldom wait, and enough to fill each other's gaps.
const SHARING: usize = 4;
static HEAPS: [Mutex<Vec<Region>>; 32] = [const { Mutex::new(Vec::new()) }; 32];

/// A large map that `Words` are cut from. It is never unmapped, and only they touch its memory.
struct Region {
    map: MmapRaw,
    books: Allocator,
}

/// A slice of words that owns its memory.
pub(crate) struct Words {
    start: NonNull<[u64]>,
    home: Home,
}

enum Home {
    LeakedBox,
    /// The list, the region and the lines.
    Region(u8, u16, Allocation),
    Alone {
        _map: Box<MmapRaw>,
    },
}

// SAFETY: as with a box, nothing else refers to the memory.
unsafe impl Send for Words {}
// SAFETY: as above.
unsafe impl Sync for Words {}

impl Words {
    pub fn zeroed(len: usize) -> Self {
        let mut words = Self::used(len);
        if let Home::Region(..) = words.home {
            words.fill(0);
        }
        words
    }

    pub fn copy_of(words: &[u64]) -> Self {
        let mut copy = Self::used(words.len());
        copy.copy_from_slice(words);
        copy
    }

    /// Words with any values, for a caller that will overwrite them all.
    pub fn used(len: usize) -> Self {
        let mapped = match len {
            ..=SMALL => None,
            LARGE.. => Self::alone(len),
            _ => Self::fitted(len),
        };
        let boxed = || Box::leak(vec![0; len].into_boxed_slice()).into();
        mapped.unwrap_or_else(|| Self { start: boxed(), home: Home::LeakedBox })
    }

    /// Frees all but the first `len`.
    pub fn truncate(&mut self, len: usize) {
        if len >= self.len() {
            return;
        }
        if let Home::Region(heap, at, lines) = &mut self.home
            && let Ok(fewer) = lock(&HEAPS[usize::from(*heap)])[usize::from(*at)]
                .books
                .try_reallocate(*lines, len.div_ceil(LINE_WORDS) as u32)
        {
            (*lines, self.start) = (fewer, NonNull::slice_from_raw_parts(self.start.cast(), len));
        } else {
            *self = Self::copy_of(&self[..len]);
        }
    }

    fn alone(len: usize) -> Option<Self> {
        let map = map(len.div_ceil(LINE_WORDS))?;
        let start = NonNull::slice_from_raw_parts(NonNull::new(map.as_mut_ptr())?.cast(), len);
        Some(Self { start, home: Home::Alone { _map: map.into() } })
    }

    fn fitted(len: usize) -> Option<Self> {
        let lines = u32::try_from(len.div_ceil(LINE_WORDS)).ok()?;
        let heap = parallel::current_thread_index().unwrap_or(0) / SHARING % HEAPS.len();
        let mut regions = lock(&HEAPS[heap]);
        let found =
            regions.iter_mut().enumerate().find_map(|(at, region)| Some((at, region.books.alloc(lines)?)));
        let (at, allocation) = found.or_else(|| {
            let most = machine::address_room().map_or(usize::MAX, |room| room as usize / 32 / LINE_BYTES);
            let mut region =
                Region::new(lines.max(most.min(FIRST_REGION_LINES << regions.len().min(DOUBLINGS)) as u32))?;
            let allocation = region.books.alloc(lines)?;
            regions.push(region);
            Some((regions.len() - 1, allocation))
        })?;
        let home = Home::Region(heap as u8, u16::try_from(at).ok()?, allocation);
        let base = NonNull::new(regions[at].map.as_mut_ptr())?.cast::<u64>();
        drop(regions);
        // SAFETY: the books have just given out these lines, which lie within the writable map and hold `len` words.
        // A map's bytes are never uninitialised: they are zeros, or what earlier words left.
        let start = unsafe { base.add(allocation.range().start * LINE_WORDS) };
        Some(Self { start: NonNull::slice_from_raw_parts(start, len), home })
    }

    /// The memory that they take, with their share of the gaps, which reach a quarter when pages are spilled.
    pub fn bytes(&self) -> usize {
        self.len().div_ceil(LINE_WORDS) * LINE_BYTES / 4 * 5
    }
}

impl Region {
    fn new(lines: u32) -> Option<Self> {
        Some(Self { map: map(lines as usize)?, books: Allocator::new(lines) })
    }
}

static HUGE_PAGES: AtomicBool = AtomicBool::new(true);

/// Whether new maps are to have huge pages. One word in such a page holds two megabytes.
pub(super) fn use_huge_pages(wanted: bool) {
    HUGE_PAGES.store(wanted, Relaxed);
}

/// Maps so many cache lines of zeros.
fn map(lines: usize) -> Option<MmapRaw> {
    let map = MmapRaw::from(MmapMut::map_anon(lines.checked_mul(LINE_BYTES)?).ok()?);
    // Without huge pages it works the same, only slower.
    #[cfg(target_os = "linux")]
    let _ = map.advise(if HUGE_PAGES.load(Relaxed) {
        memmap2::Advice::HugePage
    } else {
        memmap2::Advice::NoHugePage
    });
    Some(map)
}

/// Hands the free parts of the regions back to the system.
pub(super) fn release() {
    #[cfg(unix)]
    for heap in &HEAPS {
        /// A multiple of the page size on every such system.
        const PAGE: usize = if cfg!(target_arch = "x86_64") { 4 << 10 } else { 64 << 10 };
        for Region { map, books } in lock(heap).iter() {
            for lines in books.report_free_regions().map(|free| free.range()) {
                let (start, end) =
                    ((lines.start * LINE_BYTES).next_multiple_of(PAGE), lines.end * LINE_BYTES / PAGE * PAGE);
                if start < end {
                    // SAFETY: no `Words` has these pages, and none can get them while the lock is held.
                    _ = unsafe {
                        map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, start, end - start)
                    };
                }
            }
        }
    }
}

impl Drop for Words {
    fn drop(&mut self) {
        match self.home {
            Home::Region(heap, at, lines) => {
                lock(&HEAPS[usize::from(heap)])[usize::from(at)].books.free(lines)
            }
            // SAFETY: `used` leaked this box.
            Home::LeakedBox => drop(unsafe { Box::from_raw(self.start.as_ptr()) }),
            Home::Alone { .. } => {}
        }
    }
}

impl Deref for Words {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        // SAFETY: the words are initialised, and this value's own until it is dropped.
        unsafe { self.start.as_ref() }
    }
}

impl DerefMut for Words {
    fn deref_mut(&mut self) -> &mut [u64] {
        // SAFETY: as above.
        unsafe { self.start.as_mut() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_behave_as_vectors_do_through_reuse_and_release() {
        let (mut random, mut held) = (fastrand::Rng::with_seed(8), Vec::<(Words, Vec<u64>)>::new());
        for round in 0..1000 {
            let most = 1 << random.usize(4..21);
            let mut words = Words::zeroed(random.usize(..most));
            assert!(words.iter().all(|&word| word == 0));
            words.fill(round + 1);
            let mut twin = words.to_vec();
            let len = random.usize(..=2 * twin.len());
            words.truncate(len);
            twin.truncate(len);
            held.push((words, twin));
            if held.len() > 100 {
                let (words, twin) = held.swap_remove(random.usize(..100));
                assert!(*words == *twin);
            }
            if round % 100 == 0 {
                release();
            }
        }
    }

    #[test]
    fn words_stay_their_own_when_other_threads_free_and_release() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(8 * SHARING).build().unwrap();
        let (held, turn) = (Mutex::new(Vec::new()), std::sync::Barrier::new(pool.current_num_threads()));
        let foreign = pool.broadcast(|thread| {
            let (thread_id, mut foreign) = (thread.index() as u64 + 1, 0);
            let mut random = fastrand::Rng::with_seed(thread_id);
            for round in 0..200 {
                let most = 1 << random.usize(6..16);
                let mut words = Words::zeroed(random.usize(1..most));
                assert!(words.iter().all(|&word| word == 0));
                words.fill(thread_id << 32 | round);
                lock(&held).push((words, thread_id << 32 | round));
                if round == 4 {
                    turn.wait();
                } else if round > 4 {
                    let at = random.usize(..4 * thread.num_threads());
                    let (words, mark) = lock(&held).swap_remove(at);
                    assert!(words.iter().all(|&word| word == mark));
                    foreign += usize::from(mark >> 32 != thread_id);
                }
                if (thread_id + round) % 50 == 0 {
                    release();
                }
            }
            foreign
        });
        assert!(foreign.iter().sum::<usize>() > 100);
    }
}
