//! The figures of a level, summed shard by shard while each is still in cache.

use std::iter::repeat_n;

use multiversion::multiversion;

use super::layout::Rule;
use super::{Layout, Shard};
use crate::board::word::{Permutation, Word};
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::fingerprint;
use crate::enumerate::walk::tally::{Tally, Watched};

/// What to tally beyond the figures that come free.
pub(super) struct Tallier<W> {
    pub direction: Direction,
    /// The symmetries that `up_to_symmetry` merges, if they are more than the layout does.
    pub wider: Option<Vec<Permutation<W>>>,
    pub fingerprint: bool,
    /// The canonical key of each watched position.
    pub watched: Vec<W>,
}

impl<W: Word> Tallier<W> {
    pub fn tally(&self, layout: &Layout<W>, prefix: u64, shard: &Shard<W>) -> Tally {
        let Shard { keys, counts } = shard;
        let rules: Vec<Rule<W>> = layout.possible(prefix, self.direction).map(|(_, rule)| rule).collect();
        let legal = legal_jumps(keys, &rules, layout.suffix_bits);
        let (stabilizer, whole) = (layout.stabilizer(prefix), layout.symmetries.len());
        let orbit_size = |key: W| match stabilizer
            .iter()
            .filter(|&&other| layout.symmetries[other].apply(key) == key)
            .count()
        {
            0 => whole as u64,
            fixing => (whole / (fixing + 1)) as u64,
        };
        let mut tally = Tally {
            positions: if stabilizer.is_empty() {
                (keys.len() * whole) as u64
            } else {
                keys.iter().map(|&key| orbit_size(key)).sum()
            },
            up_to_symmetry: match &self.wider {
                // The least image under the wider group is the least under the narrower too, so it is stored.
                Some(wider) => keys
                    .iter()
                    .filter(|&&key| wider.iter().all(|symmetry| symmetry.apply(key) >= key))
                    .count() as u64,
                None => keys.len() as u64,
            },
            count_bits: counts.bits(),
            paths: counts.dot(repeat_n(1, keys.len())),
            outflow: counts.dot(legal.iter().copied()),
            ..Tally::default()
        };
        if legal.contains(&0) {
            tally.dead_ends = keys
                .iter()
                .zip(&legal)
                .filter(|(_, legal)| **legal == 0)
                .map(|(&key, _)| orbit_size(key))
                .sum();
            tally.games_ending = counts.dot(legal.iter().map(|&legal| u16::from(legal == 0)));
        }
        if self.fingerprint {
            for &key in keys {
                super::sets::for_each_image(layout, key, |position| {
                    tally.fingerprint = tally.fingerprint.wrapping_add(fingerprint::of(position))
                });
            }
        }
        for (place, &key) in self.watched.iter().enumerate().filter(|(_, key)| layout.prefix(**key) == prefix)
        {
            let found = keys.binary_search(&key).ok();
            tally
                .watched
                .extend(found.map(|index| Watched { place, paths: counts.get(index) / orbit_size(key) }));
        }
        tally
    }
}

/// How many of the jumps each key allows. It shares no code with any expansion, whose check it is.
fn legal_jumps<W: Word>(keys: &[W], rules: &[Rule<W>], suffix_bits: u32) -> Vec<u16> {
    if suffix_bits <= 32 {
        // The rules already fit the prefix, so the low word decides, and twice as many fit a vector.
        let low = |word: W| word.wide() as u32;
        let rules: Vec<Rule<u32>> =
            rules.iter().map(|rule| Rule { needs: low(rule.needs), mask: low(rule.mask) }).collect();
        return count_matches(&keys.iter().map(|&key| low(key)).collect::<Vec<_>>(), &rules);
    }
    count_matches(keys, rules)
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn count_matches<T: Copy + Eq + std::ops::BitAnd<Output = T>>(keys: &[T], rules: &[Rule<T>]) -> Vec<u16> {
    const LANES: usize = 64;
    let mut counts = Vec::with_capacity(keys.len());
    let (blocks, rest) = keys.as_chunks::<LANES>();
    for block in blocks {
        let mut found = [0u32; LANES];
        for rule in rules {
            for lane in 0..LANES {
                found[lane] += u32::from(block[lane] & rule.mask == rule.needs);
            }
        }
        counts.extend(found.map(|count| count as u16));
    }
    counts.extend(
        rest.iter().map(|&key| rules.iter().filter(|rule| key & rule.mask == rule.needs).count() as u16),
    );
    counts
}
