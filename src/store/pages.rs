//! A level's pages, each in memory, in a file, or both.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::file::{Extent, Listed};
use super::stretch::{Appender, Stored, Stretch};
use super::{Folder, LevelFile, Page, Part};
use crate::error::{Error, Result};
use crate::runtime::parallel::prelude::*;
use crate::runtime::{Budget, Lease, lock};

/// What a page in memory costs beside its data: its reference count, its vectors and their headers.
const PAGE_OVERHEAD: u64 = 144;

/// Pages in order of their ids. Methods name a page by its index in that order.
pub(crate) struct PageStore<P> {
    ids: Vec<u64>,
    slots: Vec<Slot<P>>,
    home: Arc<Home>,
}

struct Slot<P> {
    id: u64,
    items: u64,
    bytes: u64,
    place: Mutex<Place<P>>,
}

struct Place<P> {
    page: Option<Arc<P>>,
    stored: Option<Stored>,
}

/// The budget that a store is charged to, and the file that takes what does not fit.
struct Home {
    budget: Budget,
    appender: Appender,
}

impl Home {
    fn write<P: Page>(&self, page: &P) -> Result<Stored> {
        self.budget.deadline().check()?;
        let stored = self.appender.append(page)?;
        self.budget.record_spill(stored.extent.length, page.items());
        Ok(stored)
    }
}

impl<P: Page> PageStore<P> {
    pub fn ids(&self) -> &[u64] {
        &self.ids
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn find(&self, id: u64) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }

    pub fn items(&self, index: usize) -> u64 {
        self.slots[index].items
    }

    /// What the page is charged while it is in memory.
    pub fn bytes(&self, index: usize) -> u64 {
        self.slots[index].bytes
    }

    pub fn total_bytes(&self) -> u64 {
        self.slots.iter().map(|slot| slot.bytes).sum()
    }

    pub fn resident_bytes(&self) -> u64 {
        (0..self.len()).filter(|&index| self.is_resident(index)).map(|index| self.bytes(index)).sum()
    }

    pub fn is_resident(&self, index: usize) -> bool {
        lock(&self.slots[index].place).page.is_some()
    }

    /// The page, if it is in memory.
    pub fn resident(&self, index: usize) -> Option<Arc<P>> {
        lock(&self.slots[index].place).page.clone()
    }

    /// The page. One that is not in memory is read for the caller alone, and is not charged.
    pub fn get(&self, index: usize) -> Result<Arc<P>> {
        self.home.budget.deadline().check()?;
        let place = lock(&self.slots[index].place);
        if let Some(page) = &place.page {
            return Ok(page.clone());
        }
        let stored = place.stored.clone();
        drop(place);
        let stored =
            stored.ok_or_else(|| Error::check("a page was used after its release; please report this"))?;
        Ok(Arc::new(stored.read()?))
    }

    /// The pages, for a caller that keeps them beyond the run. It fails if any has had to leave memory.
    pub fn take_out(&self) -> Result<Vec<Arc<P>>> {
        let pages: Option<_> = (0..self.len()).map(|index| self.resident(index)).collect();
        pages.ok_or_else(|| Error::resources("the levels do not all fit in memory"))
    }

    /// Brings a page into memory. The caller has made room.
    pub fn load(&self, index: usize) -> Result<()> {
        let page = self.get(index)?;
        if lock(&self.slots[index].place).page.replace(page).is_none() {
            self.home.budget.charge(self.bytes(index));
        }
        Ok(())
    }

    /// Starts reading a spilled page in the background.
    pub fn announce(&self, index: usize) {
        if let Place { page: None, stored: Some(stored) } = &*lock(&self.slots[index].place) {
            stored.announce();
        }
    }

    /// Frees a page's memory, writing it out first if no file has it.
    pub fn evict(&self, index: usize) -> Result<()> {
        self.store(index)?;
        self.unload(index);
        Ok(())
    }

    /// Evicts pages, the last first, until the budget has `bytes` free or none is left.
    pub fn make_room(&self, bytes: u64) -> Result<()> {
        let mut lacking = self.home.budget.lacking(bytes);
        let mut chosen = Vec::new();
        for index in (0..self.len()).rev() {
            if lacking == 0 {
                break;
            }
            if self.is_resident(index) {
                lacking = lacking.saturating_sub(self.bytes(index));
                chosen.push(index);
            }
        }
        chosen.into_par_iter().try_for_each(|index| self.evict(index))
    }

    /// Frees the memory and the disk of a page that will not be asked for again.
    pub fn release(&self, index: usize) {
        self.unload(index);
        lock(&self.slots[index].place).stored = None;
    }

    #[cfg(all(test, target_os = "linux"))]
    pub(super) fn disk_bytes(&self) -> u64 {
        self.home.appender.file().unwrap().disk_bytes()
    }

    fn unload(&self, index: usize) {
        if lock(&self.slots[index].place).page.take().is_some() {
            self.home.budget.refund(self.bytes(index));
        }
    }

    fn store(&self, index: usize) -> Result<Option<Extent>> {
        let mut place = lock(&self.slots[index].place);
        if let Place { page: Some(page), stored: None } = &*place {
            place.stored = Some(self.home.write(&**page)?);
        }
        Ok(place.stored.as_ref().map(|stored| stored.extent))
    }

    /// Adds the pages that `fill` gives.
    pub fn extend(&mut self, fill: impl FnOnce(&PageWriter<P>) -> Result<()>) -> Result<()> {
        let writer = PageWriter::at(self.home.clone());
        std::mem::swap(self, &mut lock(&writer.store));
        fill(&writer)?;
        *self = writer.finish()?;
        Ok(())
    }

    /// Completes the checkpoint that [`PageWriter::checkpointed`] began.
    pub fn seal(&self, folder: &Folder, part: Part, summary: &[u8]) -> Result<()> {
        let listed = |index: usize| {
            let extent =
                self.store(index)?.ok_or_else(|| Error::check("a page was released before it was saved"))?;
            Ok(Listed { id: self.ids[index], items: self.items(index), bytes: self.bytes(index), extent })
        };
        let pages: Vec<Listed> = (0..self.len()).into_par_iter().map(listed).collect::<Result<_>>()?;
        self.home.appender.file()?.seal(part.identity(), &pages, summary, &folder.sealed(part))
    }

    /// Opens every part of a checkpoint, and returns its summary too. `share` is given the (id, items) of all
    /// pages in order and says which this process takes; those are read once to check them.
    pub fn open(
        folder: &Folder,
        parts: &[Part],
        budget: &Budget,
        share: impl Fn(&[(u64, u64)]) -> Vec<bool>,
    ) -> Result<(Self, Vec<u8>)> {
        let open = |part: &Part| LevelFile::open(&folder.sealed(*part), part.identity());
        let files = parts.iter().map(open).collect::<Result<Vec<_>>>()?;
        let mut all: Vec<(u64, u64)> =
            files.iter().flat_map(|file| &file.1).map(|page| (page.id, page.items)).collect();
        all.sort_unstable();
        let mine = share(&all);
        let summary = files.first().map(|file| file.2.clone()).unwrap_or_default();
        let writer = PageWriter::new(budget, folder.path().to_owned());
        for (file, mut pages, own_summary) in files {
            if own_summary != summary {
                return Err(file.damaged("it disagrees with the other parts of its level"));
            }
            pages.retain(|page| mine[all.partition_point(|other| other.0 < page.id)]);
            pages
                .par_iter()
                .try_for_each(|page| budget.deadline().check().and_then(|()| file.verify(page)))?;
            let stretch = Stretch::first(file);
            for Listed { id, items, bytes, extent } in pages {
                let place =
                    Place { page: None, stored: Some(Stored { stretch: stretch.clone(), extent }) }.into();
                writer.push(Slot { id, items, bytes, place })?;
            }
        }
        Ok((writer.finish()?, summary))
    }
}

/// What a store's own lists cost for each page, in memory or not.
pub(crate) const SLOT_BYTES: u64 = 80;

impl<P> Drop for PageStore<P> {
    fn drop(&mut self) {
        self.home.budget.refund(
            self.slots.iter().filter(|slot| lock(&slot.place).page.is_some()).map(|slot| slot.bytes).sum(),
        );
        self.home.budget.refund_listed(SLOT_BYTES * self.slots.len() as u64);
    }
}

/// Collects the pages of a [`PageStore`] from many threads, in any order.
pub(crate) struct PageWriter<P> {
    home: Arc<Home>,
    store: Mutex<PageStore<P>>,
    spill_all: AtomicBool,
}

impl<P: Page> PageWriter<P> {
    /// What does not fit the budget goes to a nameless file in `folder`.
    pub fn new(budget: &Budget, folder: PathBuf) -> Self {
        Self::at(Arc::new(Home { budget: budget.clone(), appender: Appender::new(folder, None) }))
    }

    fn at(home: Arc<Home>) -> Self {
        let store = PageStore { ids: Vec::new(), slots: Vec::new(), home: home.clone() }.into();
        Self { home, store, spill_all: false.into() }
    }

    /// What does not fit goes to the file that [`PageStore::seal`] will complete, so no page is written twice.
    pub fn checkpointed(budget: &Budget, folder: &Folder, part: Part) -> Result<Self> {
        let appender = Appender::new(folder.path().into(), Some(LevelFile::create(&folder.partial(part))?));
        Ok(Self::at(Arc::new(Home { budget: budget.clone(), appender })))
    }

    /// Sends every further page to the file, leaving the budget to the pages being read.
    pub fn spill_all(&self) {
        self.spill_all.store(true, Relaxed);
    }

    pub fn put(&self, id: u64, page: P) -> Result<()> {
        self.home.budget.deadline().check()?;
        let (items, bytes) = (page.items(), page.bytes() as u64 + PAGE_OVERHEAD);
        let place = if !self.spill_all.load(Relaxed) && self.home.budget.try_charge(bytes) {
            Place { page: Some(Arc::new(page)), stored: None }
        } else {
            Place { page: None, stored: Some(self.home.write(&page)?) }
        };
        self.push(Slot { id, items, bytes, place: place.into() })
    }

    /// Holds an unfinished page, in memory if the budget allows. It is no part of the store.
    pub fn park(&self, page: P) -> Result<Parked<P>> {
        Ok(Parked(match self.home.budget.try_lease(page.bytes() as u64 + PAGE_OVERHEAD) {
            Some(lease) => Parking::Held(page, lease),
            None => Parking::Stored(self.home.write(&page)?),
        }))
    }

    fn push(&self, slot: Slot<P>) -> Result<()> {
        let mut store = lock(&self.store);
        store.ids.push(slot.id);
        store.slots.push(slot);
        self.home.budget.charge_listed(SLOT_BYTES)
    }

    pub fn finish(self) -> Result<PageStore<P>> {
        let mut store = self.store.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner);
        // The budget may be full, and the lists of millions of pages have no room for a copy.
        store.ids.sort_unstable();
        store.slots.sort_unstable_by_key(|slot| slot.id);
        match store.ids.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => {
                Err(Error::check(format!("uniqueness check failed: page {} was made twice", pair[0])))
            }
            None => Ok(store),
        }
    }
}

/// A page set aside by [`PageWriter::park`].
pub(crate) struct Parked<P>(Parking<P>);

enum Parking<P> {
    Held(P, Lease),
    Stored(Stored),
}

impl<P: Page> Parked<P> {
    pub fn take(self) -> Result<P> {
        match self.0 {
            Parking::Held(page, _lease) => Ok(page),
            Parking::Stored(stored) => stored.read(),
        }
    }

    /// The page, which stays parked for others.
    pub fn open(&self) -> Result<Opened<'_, P>> {
        match &self.0 {
            Parking::Held(page, _) => Ok(Opened::Held(page)),
            Parking::Stored(stored) => stored.read().map(Opened::Read),
        }
    }
}

pub(crate) enum Opened<'a, P> {
    Held(&'a P),
    Read(P),
}

impl<P> std::ops::Deref for Opened<'_, P> {
    type Target = P;

    fn deref(&self) -> &P {
        match self {
            Self::Held(page) => page,
            Self::Read(page) => page,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Deadline;
    use crate::store::noise::Noise;

    #[test]
    fn the_lists_of_pages_are_sorted_within_what_they_are_charged() {
        assert!((size_of::<u64>() + size_of::<Slot<Noise>>()) as u64 <= SLOT_BYTES);
        let writer = PageWriter::new(&Budget::new(1 << 20, Deadline::default()), PathBuf::new());
        (0..1000).map(|at| at * 387 % 1000).for_each(|id| writer.put(id, Noise::new(id, 1)).unwrap());
        let addresses = |store: &PageStore<Noise>| (store.ids.as_ptr(), store.slots.as_ptr());
        let before = addresses(&lock(&writer.store));
        let store = writer.finish().unwrap();
        assert_eq!(addresses(&store), before);
        assert!(store.ids().iter().copied().eq(0..1000));
        assert!((0..1000).all(|index| *store.get(index).unwrap() == Noise::new(index as u64, 1)));
    }
}
