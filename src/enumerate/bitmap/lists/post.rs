//! Takes cells to their other lines. A *letter* is a word with a line's ordinal above a cell, and then any digits of a
//! count.

use std::sync::Mutex;

use super::distinct::Room;
use super::lines::{Line, Lines};
use crate::runtime::machine::prefetch;
use crate::runtime::{Budget, Lease, Words, lock};

/// The words of a sack. Smaller ones would spend a tenth of a step in the allocator.
pub(super) const SACK_WORDS: usize = 2048;

/// Letters for one page.
struct Sack {
    words: Words,
    len: usize,
    _memory: Option<Lease>,
}

/// The full sacks for each page.
pub(super) struct Post<'a> {
    boxes: Vec<Mutex<Vec<Sack>>>,
    budget: &'a Budget,
}

/// The sack that one thread is filling for each page.
pub(super) struct Outbox(Vec<Sack>);

impl Sack {
    fn none() -> Self {
        Self { words: Words::used(0), len: 0, _memory: None }
    }
}

impl Outbox {
    pub fn new(lines: &Lines) -> Self {
        Self((0..lines.pages()).map(|_| Sack::none()).collect())
    }
}

impl<'a> Post<'a> {
    pub fn new(lines: &Lines, budget: &'a Budget) -> Self {
        Self { boxes: (0..lines.pages()).map(|_| Mutex::default()).collect(), budget }
    }

    #[inline(always)]
    pub fn send(&self, outbox: &mut Outbox, line: Line, cell: u32, digits: &[u64]) {
        let sack = &mut outbox.0[usize::from(line.page)];
        if sack.len + 1 + digits.len() > sack.words.len() {
            self.replace(line.page.into(), sack);
        }
        let letter = &mut sack.words[sack.len..][..1 + digits.len()];
        letter[0] = u64::from(line.ordinal) << 32 | u64::from(cell);
        letter[1..].copy_from_slice(digits);
        sack.len += 1 + digits.len();
        prefetch(sack.words.as_ptr().wrapping_add(sack.len + 16));
    }

    #[cold]
    fn replace(&self, page: usize, sack: &mut Sack) {
        let _memory = Some(self.budget.lease(8 * SACK_WORDS as u64));
        let full = std::mem::replace(sack, Sack { words: Words::used(SACK_WORDS), len: 0, _memory });
        lock(&self.boxes[page]).push(full);
    }

    /// Takes all that an outbox still has.
    pub fn empty(&self, outbox: &mut Outbox) {
        for (sacks, sack) in self.boxes.iter().zip(&mut outbox.0).filter(|(_, sack)| sack.len > 0) {
            lock(sacks).push(std::mem::replace(sack, Sack::none()));
        }
    }

    /// The words that a page has been sent.
    pub fn waiting(&self, page: usize) -> usize {
        lock(&self.boxes[page]).iter().map(|sack| sack.len).sum()
    }

    /// A page's letters, of `width` words each, in order of line. Gives the word where each line's start too, and where
    /// the last end.
    #[inline(always)]
    pub fn deliver<'b>(
        &self,
        (page, lines): (usize, usize),
        width: usize,
        room: &'b mut Room,
    ) -> (&'b [u64], Vec<usize>) {
        let (sacks, mut starts) = (std::mem::take(&mut *lock(&self.boxes[page])), vec![0; lines + 2]);
        for (at, sack) in sacks.iter().enumerate() {
            for (letter, first) in sack.words[..sack.len].chunks_exact(width).zip((0..).step_by(width)) {
                // The processor cannot guess where the next sack is.
                sacks.get(at + 1).inspect(|coming| prefetch(coming.words.as_ptr().wrapping_add(first)));
                starts[(letter[0] >> 32) as usize + 2] += width;
            }
        }
        (1..starts.len()).for_each(|line| starts[line] += starts[line - 1]);
        let sorted: &mut [u64] = room.of(starts[lines + 1]);
        for sack in sacks {
            for letter in sack.words[..sack.len].chunks_exact(width) {
                let next = &mut starts[(letter[0] >> 32) as usize + 1];
                sorted[*next..*next + width].copy_from_slice(letter);
                prefetch(sorted.as_ptr().wrapping_add(*next + 8));
                *next += width;
            }
        }
        (sorted, starts)
    }
}
