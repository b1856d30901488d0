//! The bitmap method's page: some blocks of one column group, end to end.
//!
//! A block of a small board is about a kilobyte. To allocate, store and lock each by itself would cost more than
//! its jumps do.

use std::ops::Range;

use crate::runtime::Words;
use crate::store::{Page, take_u64};

/// Where a block lies in its bundle.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// The block's row group and middle, less those of the page's first block. The page's id is that first block's.
    key: u32,
    end: u32,
}

/// The row group and the middle of an id, which order a column group's blocks.
fn key(id: u64) -> u32 {
    ((id >> 16) as u32 & !0xffff) | id as u32
}

impl Entry {
    /// The block `id` of the page `first`, which ends before the word `end`.
    pub fn new(first: u64, id: u64, end: usize) -> Self {
        Self { key: key(id) - key(first), end: end as u32 }
    }

    /// The id and the words of each block of the page `first`.
    pub fn spans(entries: &[Self], first: u64) -> impl Iterator<Item = (u64, Range<usize>)> {
        entries.iter().scan(0, move |start, entry| {
            let (key, end) = (u64::from(key(first) + entry.key), entry.end as usize);
            Some((first >> 48 << 48 | key >> 16 << 32 | key & 0xffff, std::mem::replace(start, end)..end))
        })
    }
}

pub(crate) struct Bundle {
    /// In order of id.
    pub entries: Box<[Entry]>,
    pub words: Words,
    /// The set bits, once the blocks are finished.
    pub count: u64,
}

impl Bundle {
    pub fn single(words: Words, count: u64) -> Self {
        Self { entries: [Entry { key: 0, end: words.len() as u32 }].into(), words, count }
    }

    /// Each block with its id, given the page's.
    pub fn blocks(&self, first: u64) -> impl Iterator<Item = (u64, &[u64])> {
        Entry::spans(&self.entries, first).map(|(id, span)| (id, &self.words[span]))
    }
}

impl Page for Bundle {
    const EFFORT: i32 = 1;

    fn bytes(&self) -> usize {
        self.words.bytes() + size_of_val(&*self.entries)
    }

    fn items(&self) -> u64 {
        self.count
    }

    fn encode(&self, out: &mut Vec<u8>) {
        out.reserve(24 + size_of_val(&*self.entries) + size_of_val(&*self.words));
        out.extend([0, self.count, self.entries.len() as u64].into_iter().flat_map(u64::to_le_bytes));
        out.extend(self.entries.iter().flat_map(|entry| [entry.key, entry.end]).flat_map(u32::to_le_bytes));
        out.extend(self.words.iter().flat_map(|word| word.to_le_bytes()));
    }

    /// A page of format 1 is one block, and has the words in a row where this has its zero.
    fn decode(mut bytes: &[u8]) -> Option<Self> {
        let (width, count) = (take_u64(&mut bytes)?, take_u64(&mut bytes)?);
        let listed = if width == 0 { take_u64(&mut bytes)? } else { 0 };
        let entry = |_| take_u64(&mut bytes).map(|pair| Entry { key: pair as u32, end: (pair >> 32) as u32 });
        let entries: Box<[Entry]> = (0..listed).map(entry).collect::<Option<_>>()?;
        let (whole, []) = bytes.as_chunks() else { return None };
        let mut words = Words::used(whole.len());
        words.iter_mut().zip(whole).for_each(|(word, &bytes)| *word = u64::from_le_bytes(bytes));
        match width as usize {
            0 => (entries.is_sorted_by_key(|entry| entry.end) && entries.last()?.end as usize == words.len())
                .then_some(Self { entries, words, count }),
            width => words.len().is_multiple_of(width).then(|| Self::single(words, count)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::enumerate::bitmap::block::Shape;

    fn blocks(bundle: &Bundle, first: u64) -> Vec<(u64, Vec<u64>)> {
        bundle.blocks(first).map(|(id, words)| (id, words.to_vec())).collect()
    }

    #[test]
    fn a_bundle_keeps_its_ids_and_words_through_a_file() {
        let ids =
            [(3, 0xffff), (4, 0), (300, 7)].map(|(rows, middle)| Shape { middle, groups: [rows, 9] }.id());
        let entries = ids.iter().zip([1, 3, 4]).map(|(&id, end)| Entry::new(ids[0], id, end)).collect();
        let mut bytes = Vec::new();
        Bundle { entries, words: Words::copy_of(&[5, 6, 7, 8]), count: 8 }.encode(&mut bytes);
        let expected = [(ids[0], vec![5]), (ids[1], vec![6, 7]), (ids[2], vec![8])];
        assert_eq!(blocks(&Bundle::decode(&bytes).unwrap(), ids[0]), expected);
        assert!((0..bytes.len()).all(|len| Bundle::decode(&bytes[..len]).is_none()));
    }

    #[test]
    fn a_page_of_format_1_is_a_bundle_of_one_block() {
        let bytes: Vec<u8> = [2u64, 3, 1, 0, 0, 6].into_iter().flat_map(u64::to_le_bytes).collect();
        let (bundle, id) = (Bundle::decode(&bytes).unwrap(), Shape { middle: 5, groups: [17, 16] }.id());
        assert_eq!((blocks(&bundle, id), bundle.count), (vec![(id, vec![1, 0, 0, 6])], 3));
    }
}
