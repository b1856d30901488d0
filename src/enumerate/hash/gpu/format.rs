//! Shards as the shaders see them, and back. The twin of shaders/hash/key.wgsl.
//!
//! The symmetries map a prefix's holes among themselves, and the host settles all that depends on the prefix.
//! So only the rest of a key is on the card, and that is often one word.

use std::ops::Range;

use crate::board::word::{Word, low_bits};
use crate::enumerate::hash::counts::{Counts, add_limbs};
use crate::enumerate::hash::{Layout, Shard};
use crate::enumerate::walk::driver::failed_check;
use crate::error::Result;
use crate::gpu::Constants;
use crate::runtime::Canonicalize;

pub(super) const WORD_BITS: u32 = 31;
/// A child that the host will canonicalize carries the symmetry for its prefix at the top of its last word.
const LABEL_BITS: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Format {
    suffix_bits: u32,
    pub key_words: usize,
    pub on_device: bool,
}

impl Format {
    pub fn new<W: Word>(layout: &Layout<W>, canonicalize: Canonicalize) -> Self {
        let (suffix_bits, on_device) = (layout.suffix_bits, canonicalize == Canonicalize::Device);
        let bits = suffix_bits + if on_device { 0 } else { LABEL_BITS };
        assert!(bits <= 4 * WORD_BITS, "a large board's prefix has more than eight holes");
        Self { suffix_bits, key_words: bits.div_ceil(WORD_BITS).max(1) as usize, on_device }
    }

    #[inline]
    fn suffix<W: Word>(self, key: W) -> u128 {
        key.wide() & low_bits(self.suffix_bits as usize)
    }

    #[inline]
    pub fn words<W: Word>(self, key: W) -> [u32; 4] {
        split(self.suffix(key))
    }

    /// The inverse of [`Self::words`], for a key with that prefix.
    pub fn key<W: Word>(self, prefix: u32, words: [u32; 4]) -> W {
        W::narrow(u128::from(prefix) << self.suffix_bits | join(words.into_iter()))
    }

    /// Sets the width of a kernel's keys.
    pub fn constant(self) -> (&'static str, u32) {
        ("KEY_WORDS", self.key_words as u32)
    }

    /// The constants of the expansion into regions that are placed by ordinal, or into the others.
    pub fn expansion(self, is_perfect: bool) -> Constants {
        vec![self.constant(), ("CANONICALIZE", self.on_device.into()), ("PERFECT", is_perfect.into())]
    }

    pub fn tally(self, fingerprint: bool) -> Constants {
        vec![self.constant(), ("FINGERPRINT", fingerprint.into())]
    }

    /// How many of a key's nibbles, at eight to a word, can be other than zero.
    pub fn nibbles(self) -> u32 {
        self.suffix_bits / WORD_BITS * 8 + (self.suffix_bits % WORD_BITS).div_ceil(4)
    }

    /// Some of a shard's entries as a run, with counts of so many limbs.
    pub fn pack<W: Word>(self, shard: &Shard<W>, range: Range<usize>, limbs: usize) -> Vec<u32> {
        let mut words = Vec::with_capacity(range.len() * (self.key_words + limbs));
        for word in 0..self.key_words {
            words.extend(shard.keys[range.clone()].iter().map(|&key| self.words(key)[word]));
        }
        for limb in 0..limbs {
            let half = |index: usize| {
                shard.counts.limbs_of(index).get(limb / 2).map_or(0, |wide| wide >> (limb % 2 * 32))
            };
            words.extend(range.clone().map(|index| half(index) as u32));
        }
        words
    }

    /// The shard that a run makes. What the device has canonicalized is only sorted, so that a key that it stored
    /// twice reaches the uniqueness check.
    pub fn unpack<W: Word>(
        self,
        layout: &Layout<W>,
        prefix: u64,
        run: &[u32],
        limbs: usize,
    ) -> Result<Shard<W>> {
        let (entries, stabilizer) = (run.len() / (self.key_words + limbs), layout.stabilizer(prefix));
        let (key_words, count_words) = run.split_at(self.key_words * entries);
        let key = |index: usize| join((0..self.key_words).map(|word| key_words[word * entries + index]));
        let limb = |index: usize, limb: usize| {
            u64::from(count_words.get(limb * entries + index).copied().unwrap_or(0))
        };
        let (label_at, labels) = (self.key_words as u32 * WORD_BITS - LABEL_BITS, layout.symmetries.len());
        let label = |key: u128| if self.on_device { 0 } else { key >> label_at };
        let is_sound = |index: usize| {
            let key = key(index);
            label(key) < labels as u128
                && (key ^ label(key) << label_at) >> self.suffix_bits == 0
                && (limbs == 0 || (0..limbs).any(|at| limb(index, at) != 0))
        };
        if !(0..entries).all(is_sound) {
            return Err(failed_check("the GPU returned an entry that no jump can have made"));
        }
        let suffixes = (0..entries).map(key).map(|key| {
            if self.on_device {
                return W::narrow(key);
            }
            let placed = layout.symmetries[label(key) as usize].apply(W::narrow(self.suffix(key)));
            stabilizer.iter().fold(placed, |least, &other| least.min(layout.symmetries[other].apply(placed)))
        });
        // A run has only the limbs that its own counts need, and the host's sums may need one more.
        let (high, wide) =
            (layout.keys_of(prefix..prefix + 1).0, (limbs + usize::from(!self.on_device)).div_ceil(2));
        let (mut keys, mut counts) = (Vec::with_capacity(suffixes.len()), vec![0; suffixes.len() * wide]);
        let mut term = vec![0u64; wide];
        in_order(suffixes, self.suffix_bits, |suffix, index| {
            term.iter_mut()
                .enumerate()
                .for_each(|(at, wide)| *wide = limb(index, 2 * at + 1) << 32 | limb(index, 2 * at));
            if self.on_device || keys.last() != Some(&(high | suffix)) {
                keys.push(high | suffix);
            }
            add_limbs(&mut counts[(keys.len() - 1) * wide..][..wide], &term);
        });
        counts.truncate(keys.len() * wide);
        keys.shrink_to_fit();
        counts.shrink_to_fit();
        Ok(Shard { keys, counts: Counts::new(wide, counts) })
    }
}

#[inline]
fn split(bits: u128) -> [u32; 4] {
    std::array::from_fn(|word| (bits >> (word as u32 * WORD_BITS)) as u32 & ((1 << WORD_BITS) - 1))
}

#[inline]
fn join(words: impl DoubleEndedIterator<Item = u32>) -> u128 {
    words.rev().fold(0, |high, word| high << WORD_BITS | u128::from(word))
}

/// Passes on keys of so many bits in rising order, each with its index.
fn in_order<W: Word>(keys: impl Iterator<Item = W>, bits: u32, mut each: impl FnMut(W, usize)) {
    if bits <= 32 {
        // A key and its index fit one word, which sorts twice as fast as a pair.
        let mut packed: Vec<u64> =
            keys.zip(0..).map(|(key, index)| (key.wide() as u64) << 32 | index).collect();
        packed.sort_unstable();
        packed.into_iter().for_each(|both| each(W::narrow((both >> 32).into()), both as u32 as usize));
    } else {
        let mut pairs: Vec<(W, usize)> = keys.zip(0..).collect();
        pairs.sort_unstable_by_key(|pair| pair.0);
        pairs.into_iter().for_each(|(key, index)| each(key, index));
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;
    use crate::board::Problem;

    #[test]
    fn counts_that_the_host_merges_may_outgrow_their_run() {
        let problem = Problem::named("english").unwrap();
        let layout = Layout::<u64>::new(&problem, &problem.start_symmetries());
        let format = Format::new(&layout, Canonicalize::Host);
        for limbs in 1..=4 {
            // Two labels on the empty pattern, which every symmetry keeps.
            let run = [vec![0, 1 << (WORD_BITS - LABEL_BITS)], vec![u32::MAX; 2 * limbs]].concat();
            let shard = format.unpack(&layout, 0, &run, limbs).unwrap();
            assert_eq!(
                (shard.keys, shard.counts.get(0)),
                (vec![0], (BigUint::from(2u8) << (32 * limbs)) - 2u8)
            );
        }
    }
}
