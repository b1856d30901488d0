//! Takes a new level's blocks on the host. Each is masked and counted while it is still in cache.

use std::sync::Mutex;

use super::block::{Shape, words_of};
use super::bundle::{Bundle, Entry};
use super::card::blocks::IndexedLevel;
use super::check::{self, Findings};
use super::directory::Directory;
use super::geometry::space::Space;
use super::kernels::rows;
use crate::error::Result;
use crate::runtime::{Words, lock};
use crate::store::{PageStore, PageWriter};

pub(super) struct BlockWriter<'a> {
    space: &'a Space,
    within: Option<IndexedLevel<'a>>,
    fingerprinted: bool,
    into: PageWriter<Bundle>,
    taken: Mutex<Taken>,
}

#[derive(Default)]
struct Taken {
    findings: Findings,
    pages: Vec<(u64, Box<[Entry]>)>,
}

impl<'a> BlockWriter<'a> {
    pub fn new(
        space: &'a Space,
        within: Option<IndexedLevel<'a>>,
        fingerprinted: bool,
        into: PageWriter<Bundle>,
    ) -> Self {
        Self { space, within, fingerprinted, into, taken: Mutex::default() }
    }

    /// Takes one finished block.
    pub fn take(&self, id: u64, block: Words) -> Result<()> {
        self.fill(block, std::iter::once(id), |_, _| Ok(()))
    }

    /// Makes a page in `words`, which has room for the blocks. Their ids rise, with no other block of the level
    /// between them. `make` takes a block's place in the list, and overwrites its words.
    pub fn fill(
        &self,
        mut words: Words,
        ids: impl ExactSizeIterator<Item = u64>,
        mut make: impl FnMut(usize, &mut [u64]) -> Result<()>,
    ) -> Result<()> {
        let (mut entries, mut first, mut end, mut count) = (Vec::with_capacity(ids.len()), None, 0, 0);
        let (mut findings, mut mask_page) = (Findings::default(), None);
        for (at, id) in ids.enumerate() {
            let mask = self.within.and_then(|within| Some((within.host, within.host.find(id)?)));
            // What is kept within a block on the card has been masked there.
            if mask.is_none() && self.within.is_some_and(|within| !within.has_block(id)) {
                continue;
            }
            let mask = mask.map(|(within, index)| within.get_after(index, &mut mask_page)).transpose()?;
            mask.inspect(|mask| rows::warm(mask));
            let block = &mut words[end..][..words_of(self.space.size(Shape::from_id(id), 0))];
            make(at, block)?;
            mask.inspect(|mask| rows::and_all(block, mask));
            let set_bits = rows::count(block);
            if set_bits > 0 {
                let (positions, fingerprint) =
                    check::tally(self.space, id, block, set_bits, self.fingerprinted);
                findings.positions += positions;
                findings.fingerprint = findings.fingerprint.wrapping_add(fingerprint);
                (end, count) = (end + block.len(), count + set_bits);
                entries.push(Entry::new(*first.get_or_insert(id), id, end));
            }
        }
        let Some(first) = first else { return Ok(()) };
        words.truncate(end);
        self.into.put(first, Bundle { entries: entries[..].into(), words, count })?;
        let mut taken = lock(&self.taken);
        taken.findings += findings;
        taken.pages.push((first, entries.into()));
        Ok(())
    }

    /// The new level's pages, their directory, and its positions and fingerprint.
    pub fn finish(self) -> Result<(PageStore<Bundle>, Directory, Findings)> {
        let Taken { findings, mut pages } = std::mem::take(&mut *lock(&self.taken));
        pages.sort_unstable_by_key(|page| page.0);
        Ok((self.into.finish()?, Directory::new(&pages), findings))
    }
}
