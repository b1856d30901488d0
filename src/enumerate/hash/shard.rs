//! The positions of one level that share a prefix.

use std::iter::repeat;

use super::counts::{Counts, Sums};
use crate::board::word::Word;

/// Canonical keys in rising order, each with the paths into its whole orbit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shard<W> {
    pub keys: Vec<W>,
    pub counts: Counts,
}

impl<W: Word> Shard<W> {
    /// The entries whose keys pass. The loop has no branch, since which keys pass is unpredictable.
    pub fn filtered(&self, passes: impl Fn(W) -> bool) -> Self {
        let (mut places, mut found) = (vec![0; self.keys.len()], 0);
        for (place, &key) in self.keys.iter().enumerate() {
            places[found] = place as u32;
            found += usize::from(passes(key));
        }
        self.pick(&places[..found])
    }

    /// Keeps the keys that `other` has too.
    pub(super) fn within(&self, other: &[W]) -> Self {
        let mut places = vec![0; self.keys.len() + 1];
        let (mut mine, mut theirs, mut found) = (0, 0, 0);
        while mine < self.keys.len() && theirs < other.len() {
            let (a, b) = (self.keys[mine], other[theirs]);
            places[found] = mine as u32;
            found += usize::from(a == b);
            mine += usize::from(a <= b);
            theirs += usize::from(b <= a);
        }
        self.pick(&places[..found])
    }

    /// Keeps the keys at those places.
    pub(super) fn pick(&self, places: &[u32]) -> Self {
        Self {
            keys: places.iter().map(|&place| self.keys[place as usize]).collect(),
            counts: self.counts.pick(places),
        }
    }

    /// One shard from several whose keys rise from each to the next.
    pub(super) fn joined(parts: &[Self]) -> Self {
        let mut keys = Vec::with_capacity(parts.iter().map(|part| part.keys.len()).sum());
        let limbs = parts.iter().map(|part| part.counts.limbs()).max().unwrap_or(0);
        let mut words = Vec::with_capacity(keys.capacity() * limbs);
        for part in parts {
            keys.extend(&part.keys);
            let padded = |at: usize| part.counts.limbs_of(at).iter().copied().chain(repeat(0)).take(limbs);
            words.extend((0..part.keys.len()).flat_map(padded));
        }
        Self { keys, counts: if limbs == 0 { Counts::ONES } else { Counts::new(limbs, words) } }
    }

    /// Merges two parts of one shard, adding the counts of the keys that both have. Plain sets stay so.
    pub(super) fn merged(&self, other: &Self) -> Self {
        let (a, b) = (&self.keys, &other.keys);
        let mut keys = vec![W::ZERO; a.len() + b.len()];
        let (mut a_slots, mut b_slots) = (vec![0; a.len()], vec![0; b.len()]);
        let (mut i, mut j, mut slot) = (0, 0, 0);
        while i < a.len() && j < b.len() {
            let (x, y) = (a[i], b[j]);
            (keys[slot], a_slots[i], b_slots[j]) = (x.min(y), slot as u32, slot as u32);
            i += usize::from(x <= y);
            j += usize::from(y <= x);
            slot += 1;
        }
        for (rest, slots) in [(&a[i..], &mut a_slots[i..]), (&b[j..], &mut b_slots[j..])] {
            for (&key, its_slot) in rest.iter().zip(slots) {
                (keys[slot], *its_slot) = (key, slot as u32);
                slot += 1;
            }
        }
        keys.truncate(slot);
        keys.shrink_to_fit();
        if self.counts.bits().max(other.counts.bits()) == 0 {
            return Self { keys, counts: Counts::ONES };
        }
        let places: Vec<u32> = (0..slot as u32).collect();
        let mut sums = Sums::default();
        sums.reset(self.counts.bits().max(other.counts.bits()), 2);
        sums.grow(slot);
        sums.add(&a_slots, &self.counts, &places);
        sums.add(&b_slots, &other.counts, &places);
        Self { keys, counts: sums.into_counts() }
    }
}
