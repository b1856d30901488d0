//! Takes cells to their other lines. A *letter* is a word with a line's ordinal above a cell, and then any digits of a
//! count.

use std::sync::Mutex;

use super::lines::{Line, Lines};
use crate::runtime::{Budget, Lease, Words, lock};

/// A thread holds back so many words for each page. All of them together should fit its cache.
const HELD_WORDS: usize = 256;

/// The letters for each page.
pub(super) struct Post<'a> {
    boxes: Vec<Mutex<Vec<(Words, Lease)>>>,
    budget: &'a Budget,
    /// The words of a letter.
    width: usize,
}

/// The letters that one thread has yet to post, by page.
#[derive(Default)]
pub(super) struct Outbox(Vec<Vec<u64>>);

impl<'a> Post<'a> {
    pub fn new(lines: &Lines, digits: usize, budget: &'a Budget) -> Self {
        Self { boxes: (0..lines.pages()).map(|_| Mutex::default()).collect(), budget, width: 1 + digits }
    }

    /// Gets an outbox ready for [`Self::send`].
    pub fn open(&self, outbox: &mut Outbox) {
        outbox.0.resize(self.boxes.len(), Vec::new());
    }

    #[inline(always)]
    pub fn send(&self, outbox: &mut Outbox, line: Line, cell: u32, digits: &[u64]) {
        let held = &mut outbox.0[usize::from(line.page)];
        held.push(u64::from(line.ordinal) << 32 | u64::from(cell));
        digits.iter().for_each(|&digit| held.push(digit));
        if held.len() + digits.len() >= HELD_WORDS {
            self.take(line.page.into(), held);
        }
    }

    #[cold]
    fn take(&self, page: usize, held: &mut Vec<u64>) {
        let letters = (Words::copy_of(held), self.budget.lease(8 * held.len() as u64));
        lock(&self.boxes[page]).push(letters);
        held.clear();
    }

    /// Takes all that an outbox still has.
    pub fn empty(&self, outbox: &mut Outbox) {
        outbox
            .0
            .iter_mut()
            .enumerate()
            .filter(|(_, held)| !held.is_empty())
            .for_each(|(page, held)| self.take(page, held));
    }

    /// About how much a page has been sent.
    pub fn waiting(&self, page: usize) -> usize {
        lock(&self.boxes[page]).len() * HELD_WORDS
    }

    /// Moves a page's letters to `sorted`, in order of line. Gives the word where each line's start, and where the last
    /// end.
    #[inline(always)]
    pub fn deliver(&self, (page, lines): (usize, usize), width: usize, sorted: &mut Vec<u64>) -> Vec<usize> {
        debug_assert_eq!(width, self.width);
        let (all, mut starts) = (std::mem::take(&mut *lock(&self.boxes[page])), vec![0; lines + 2]);
        for (letters, _) in &all {
            letters.chunks_exact(width).for_each(|letter| starts[(letter[0] >> 32) as usize + 2] += width);
        }
        (1..starts.len()).for_each(|line| starts[line] += starts[line - 1]);
        sorted.resize(sorted.len().max(starts[lines + 1]), 0);
        for (letters, _) in &all {
            for letter in letters.chunks_exact(width) {
                let next = &mut starts[(letter[0] >> 32) as usize + 1];
                sorted[*next..*next + width].copy_from_slice(letter);
                *next += width;
            }
        }
        starts
    }
}
