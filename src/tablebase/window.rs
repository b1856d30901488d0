//! A bit for each number in a range of pages, which many threads set at once.
//!
//! The pages are dealt out to stripes, each under a lock. Plain writes in a batch overlap their cache misses, where
//! atomic ones would each wait for theirs.

use std::sync::Mutex;

use super::numbering::Pages;
use crate::enumerate::walk::session::Session;
use crate::error::Result;
use crate::runtime::machine::prefetch;
use crate::runtime::{Lease, Words, lock};

/// A word is fetched so many writes ahead.
const AHEAD: usize = 32;
const ABSENT: u32 = u32::MAX;

pub(super) struct Window {
    first: u64,
    /// For each page from `first`, its place among those that are held.
    slots: Vec<u32>,
    page_bits: u32,
    /// The low bits of a slot name its stripe.
    stripe_bits: u32,
    stripes: Vec<Mutex<Words>>,
    _lease: Lease,
}

impl Window {
    /// As many pages from `first` on as the budget has room for. A quarter of what is free is left for reading levels.
    pub fn new(session: &Session, pages: &Pages, first: u64) -> Self {
        let (mut slots, mut held, max_bytes) = (Vec::new(), 0, session.budget.free() / 4 * 3);
        // A vector that doubles may hold twice what it needs.
        let bytes = |slots: usize, held: u32| 8 * slots as u64 + (u64::from(held) << pages.bits) / 8;
        for page in u128::from(first)..pages.count {
            let is_possible = pages.is_possible(page);
            if is_possible && held > 0 && bytes(slots.len(), held + 1) > max_bytes {
                break;
            }
            slots.push(if is_possible { held } else { ABSENT });
            held += u32::from(is_possible);
        }
        session.budget.make_way(bytes(slots.len(), held));
        let _lease = session.budget.lease(bytes(slots.len(), held));
        let count = (4 * session.context.threads).next_power_of_two().min(64);
        let stripe = |_| Mutex::new(Words::zeroed((held as usize).div_ceil(count) << (pages.bits - 6)));
        let stripes = (0..count).map(stripe).collect();
        Self { first, slots, page_bits: pages.bits, stripe_bits: count.ilog2(), stripes, _lease }
    }

    /// The pages that it spans.
    pub fn len(&self) -> u64 {
        self.slots.len() as u64
    }

    /// A slot's stripe, and its first bit there.
    #[inline]
    fn place(&self, slot: u32) -> (usize, usize) {
        (slot as usize % (1 << self.stripe_bits), (slot as usize >> self.stripe_bits) << self.page_bits)
    }

    /// Sets the numbers that lie on its pages. The builder's count would show any that lay on no window's.
    pub fn set(&self, numbers: &[u64]) {
        let list = |_| Vec::with_capacity((2 * numbers.len()) >> self.stripe_bits);
        let mut lists: Vec<Vec<usize>> = self.stripes.iter().map(list).collect();
        for &number in numbers {
            let slot = self.slots.get((number >> self.page_bits).wrapping_sub(self.first) as usize);
            if let Some(&slot) = slot.filter(|&&slot| slot != ABSENT) {
                let (stripe, first) = self.place(slot);
                lists[stripe].push(first + number as usize % (1 << self.page_bits));
            }
        }
        // A busy stripe is passed over the first time.
        for waits in [false, true] {
            for (bits, stripe) in lists.iter_mut().zip(&self.stripes).filter(|(bits, _)| !bits.is_empty()) {
                if let Some(mut words) = if waits { Some(lock(stripe)) } else { stripe.try_lock().ok() } {
                    let words = &mut words[..];
                    for (at, bit) in bits.iter().enumerate() {
                        bits.get(at + AHEAD)
                            .inspect(|coming| prefetch(words.as_ptr().wrapping_add(*coming / 64)));
                        words[bit / 64] |= 1 << (bit % 64);
                    }
                    bits.clear();
                }
            }
        }
    }

    /// Passes on each page that it holds, in order, with its words.
    pub fn try_for_each_page(&self, mut each: impl FnMut(u64, &[u64]) -> Result<()>) -> Result<()> {
        (self.first..).zip(&self.slots).filter(|(_, slot)| **slot != ABSENT).try_for_each(|(page, &slot)| {
            let (stripe, first) = self.place(slot);
            each(page, &lock(&self.stripes[stripe])[first / 64..][..1 << (self.page_bits - 6)])
        })
    }
}
