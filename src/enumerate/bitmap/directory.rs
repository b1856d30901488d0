//! Finds a level's blocks among its pages. Only the levels of the step in hand have a directory.

use std::ops::Range;
use std::sync::Arc;

use super::block::Shape;
use super::bundle::{Bundle, Entry};
use super::geometry::space::Space;
use crate::error::Result;
use crate::runtime::parallel::prelude::*;
use crate::store::PageStore;

#[derive(Default)]
pub(crate) struct Directory {
    /// The blocks' ids, in rising order. The methods below name a block by its index here.
    ids: Vec<u64>,
    /// Each block's page, and its first and last word there.
    places: Vec<[u32; 3]>,
    /// For each column group, the index of its first block.
    groups: Vec<u32>,
}

impl Directory {
    /// Takes each page's id and entries, in order.
    pub fn new(pages: &[(u64, Box<[Entry]>)]) -> Self {
        let blocks = pages.iter().map(|(_, entries)| entries.len()).sum();
        let (mut ids, mut places, mut groups) =
            (Vec::with_capacity(blocks), Vec::with_capacity(blocks), Vec::new());
        for (page, (first, entries)) in (0..).zip(pages) {
            groups.resize(groups.len().max((first >> 48) as usize + 1), ids.len() as u32);
            for (id, words) in Entry::spans(entries, *first) {
                ids.push(id);
                places.push([page, words.start as u32, words.end as u32]);
            }
        }
        groups.push(ids.len() as u32);
        Self { ids, places, groups }
    }

    pub fn read(store: &PageStore<Bundle>) -> Result<Self> {
        let page = |page: usize| Ok((store.ids()[page], store.get(page)?.entries.clone()));
        Ok(Self::new(&(0..store.len()).into_par_iter().map(page).collect::<Result<Vec<_>>>()?))
    }

    pub fn ids(&self) -> &[u64] {
        &self.ids
    }

    pub fn len(&self) -> usize {
        self.ids().len()
    }

    /// The indices of a column group's blocks.
    pub fn group(&self, group: u16) -> Range<usize> {
        match self.groups.get(usize::from(group)..) {
            Some(&[first, end, ..]) => first as usize..end as usize,
            _ => 0..0,
        }
    }

    #[inline]
    pub fn find(&self, id: u64) -> Option<usize> {
        let group = self.group((id >> 48) as u16);
        self.ids()[group.clone()].binary_search(&id).ok().map(|at| group.start + at)
    }

    /// A block's page, and its words there.
    #[inline]
    pub fn place(&self, index: usize) -> (usize, Range<usize>) {
        let [page, first, end] = self.places[index].map(|number| number as usize);
        (page, first..end)
    }

    /// Where a position's bit is, unless the level lacks its whole block.
    #[inline]
    pub fn bit_of(&self, space: &Space, position: u64) -> Option<Bit> {
        let spot = space.locate(position);
        let (page, words) = self.place(self.find(spot.id)?);
        let width = space.size(Shape::from_id(spot.id), 0).1.div_ceil(64);
        let word = words.start + usize::from(spot.row) * width + usize::from(spot.column) / 64;
        Some(Bit { page: page as u32, word: word as u32, bit: u32::from(spot.column) % 64 })
    }

    pub fn page_count(&self) -> usize {
        self.places.last().map_or(0, |place| place[0] as usize + 1)
    }
}

/// The place of one bit among a level's pages.
#[derive(Clone, Copy)]
pub(crate) struct Bit {
    pub page: u32,
    word: u32,
    bit: u32,
}

impl Bit {
    pub fn is_set(self, page: &Bundle) -> bool {
        page.words[self.word as usize] >> self.bit & 1 == 1
    }
}

/// The blocks of a level that are on the host.
#[derive(Clone, Copy)]
pub(crate) struct OnHost<'a> {
    pub pages: &'a PageStore<Bundle>,
    pub directory: &'a Directory,
}

/// A block, with the page that has it.
pub(crate) struct BlockRef(Arc<Bundle>, Range<usize>);

impl BlockRef {
    pub fn words(&self) -> &[u64] {
        &self.0.words[self.1.clone()]
    }
}

impl std::ops::Deref for OnHost<'_> {
    type Target = Directory;

    fn deref(&self) -> &Directory {
        self.directory
    }
}

impl OnHost<'_> {
    pub fn get(self, index: usize) -> Result<BlockRef> {
        let (page, words) = self.place(index);
        Ok(BlockRef(self.pages.get(page)?, words))
    }

    /// As [`Self::get`], but `last` caches the page, so that a run of blocks in one page fetches it once.
    pub fn get_after(self, index: usize, last: &mut Option<(usize, Arc<Bundle>)>) -> Result<&[u64]> {
        let (page, words) = self.place(index);
        let held = match last.take().filter(|last| last.0 == page) {
            Some(held) => held,
            None => (page, self.pages.get(page)?),
        };
        Ok(&last.insert(held).1.words[words])
    }

    /// Frees a block that will not be asked for again, if it has a page to itself.
    pub fn release(self, index: usize) {
        let (page, words) = self.place(index);
        if words.start == 0 && (index + 1 == self.len() || self.place(index + 1).0 != page) {
            self.pages.release(page);
        }
    }
}
