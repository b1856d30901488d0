//! An open-addressing table that numbers a shard's keys as they first appear. It suits any board.

use crate::board::word::Word;

pub(super) struct Probing<W> {
    /// One more than a key's slot, or 0 where there is no key. At most half are taken.
    buckets: Vec<u32>,
    keys: Vec<W>,
}

impl<W: Word> Probing<W> {
    pub fn new() -> Self {
        Self { buckets: Vec::new(), keys: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.buckets.clear();
        self.keys.clear();
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// Writes each key's slot, giving new keys the next free ones.
    pub fn slots(&mut self, keys: &[W], slots: &mut [u32]) {
        let needed = 2 * (self.keys.len() + keys.len());
        if needed > self.buckets.len() {
            self.buckets.clear();
            self.buckets.resize((2 * needed).next_power_of_two(), 0);
            for slot in 0..self.keys.len() {
                let bucket = self.bucket(self.keys[slot]);
                self.buckets[bucket] = slot as u32 + 1;
            }
        }
        for (&key, slot) in keys.iter().zip(slots) {
            let bucket = self.bucket(key);
            if self.buckets[bucket] == 0 {
                self.keys.push(key);
                self.buckets[bucket] = self.keys.len() as u32;
            }
            *slot = self.buckets[bucket] - 1;
        }
    }

    /// The bucket that has the key, or the empty one where it belongs.
    #[inline(always)]
    fn bucket(&self, key: W) -> usize {
        let mut bucket = (key.scatter() >> (64 - self.buckets.len().trailing_zeros())) as usize;
        while self.buckets[bucket] != 0 && self.keys[self.buckets[bucket] as usize - 1] != key {
            bucket = (bucket + 1) & (self.buckets.len() - 1);
        }
        bucket
    }

    /// The keys in rising order, and the slot of each.
    pub fn sorted(&self) -> (Vec<W>, Vec<u32>) {
        let mut entries: Vec<(W, u32)> = self.keys.iter().copied().zip(0..).collect();
        entries.sort_unstable_by_key(|entry| entry.0);
        (entries.iter().map(|entry| entry.0).collect(), entries.iter().map(|entry| entry.1).collect())
    }
}
