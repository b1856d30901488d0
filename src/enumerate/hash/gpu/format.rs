//! Shards as the shaders see them, and back. The twin of shaders/helpers/key.wgsl.
//!
//! The symmetries map a prefix's holes among themselves, and the host settles all that depends on the prefix.
//! So only the rest of a key crosses the bus: one word on boards of up to 45 holes.

use std::ops::Range;

use super::super::counts::{Counts, add_limbs};
use super::super::{Layout, Shard};
use crate::board::word::{Word, low_bits};
use crate::enumerate::Canonicalize;
use crate::enumerate::walk::driver::ADVICE;
use crate::{Error, Result};

const WORD_BITS: u32 = 31;
/// A child that the host will canonicalize carries, above its holes, the symmetry that its prefix calls for.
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

    /// What to XOR into a parent to make a child that `symmetry` will give the right prefix.
    pub fn flips<W: Word>(self, mask: W, symmetry: usize) -> [u32; 4] {
        split(self.suffix(mask) | if self.on_device { 0 } else { (symmetry as u128) << self.suffix_bits })
    }

    /// `images` in shaders/hash_expand.wgsl.
    pub fn images<W: Word>(self, layout: &Layout<W>) -> Vec<u32> {
        let mut images = Vec::new();
        for symmetry in layout.symmetries.iter().filter(|_| self.on_device) {
            for byte in 0..4 * self.key_words as u32 {
                for value in 0..256u32 {
                    let word = u128::from(value << (byte % 4 * 8)) & low_bits(WORD_BITS as usize);
                    let image = symmetry.apply(W::narrow(word << (byte / 4 * WORD_BITS)));
                    images.extend(&self.words(image)[..self.key_words]);
                }
            }
        }
        images
    }

    /// Some of a shard's entries, with counts of so many limbs.
    pub fn pack<W: Word>(self, shard: &Shard<W>, range: Range<usize>, limbs: usize) -> Vec<u32> {
        let mut words = vec![0; range.len() * (self.key_words + limbs)];
        for (index, entry) in range.zip(words.chunks_exact_mut(self.key_words + limbs)) {
            let (key, count) = entry.split_at_mut(self.key_words);
            key.iter_mut().zip(self.words(shard.keys[index])).for_each(|(word, own)| *word = own);
            let halves: &[u32] = bytemuck::cast_slice(shard.counts.limbs_of(index));
            count.iter_mut().zip(halves).for_each(|(limb, own)| *limb = *own);
        }
        words
    }

    /// The shard that the device's entries make. What the device has canonicalized is only sorted, so that
    /// a key that it stored twice reaches the uniqueness check.
    pub fn unpack<W: Word>(
        self,
        layout: &Layout<W>,
        prefix: u64,
        entries: &[u32],
        limbs: usize,
    ) -> Result<Shard<W>> {
        let (stride, stabilizer) = (self.key_words + limbs, layout.stabilizer(prefix));
        let is_sound = |entry: &[u32]| {
            let (key, count) = entry.split_at(self.key_words);
            let labels = if self.on_device { 1 } else { layout.symmetries.len() };
            join(key) >> self.suffix_bits < labels as u128 && count.iter().any(|&limb| limb != 0)
        };
        if !entries.chunks_exact(stride).all(is_sound) {
            return Err(Error::Check(format!(
                "the GPU returned an entry that no jump can have made; {ADVICE}"
            )));
        }
        let suffixes = entries.chunks_exact(stride).map(|entry| {
            let key = join(&entry[..self.key_words]);
            if self.on_device {
                return W::narrow(key);
            }
            let placed =
                layout.symmetries[(key >> self.suffix_bits) as usize].apply(W::narrow(self.suffix(key)));
            stabilizer.iter().fold(placed, |least, &other| least.min(layout.symmetries[other].apply(placed)))
        });
        let (high, wide) = (layout.keys_of(prefix..prefix + 1).0, limbs.div_ceil(2));
        let (mut keys, mut counts) = (Vec::with_capacity(suffixes.len()), vec![0; suffixes.len() * wide]);
        let mut term = vec![0u64; wide];
        in_order(suffixes, self.suffix_bits, |suffix, index| {
            for (limb, halves) in
                term.iter_mut().zip(entries[index * stride..][self.key_words..stride].chunks(2))
            {
                *limb = halves.iter().rev().fold(0, |high, &half| high << 32 | u64::from(half));
            }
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
fn join(words: &[u32]) -> u128 {
    words.iter().rev().fold(0, |high, &word| high << WORD_BITS | u128::from(word))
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
