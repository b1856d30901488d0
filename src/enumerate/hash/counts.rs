//! Lists of path counts, as wide as their largest needs.

use num_bigint::BigUint;

/// Counts of equal width, each a run of 64-bit limbs, lowest first. With no limbs at all, every count is 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    /// No count has more bits than this.
    bits: u32,
    words: Vec<u64>,
}

impl Counts {
    /// Every count is 1: a plain set.
    pub const ONES: Self = Self { bits: 0, words: Vec::new() };

    /// Takes counts of `limbs` limbs each, and drops the limbs that all of them leave zero.
    pub fn new(limbs: usize, mut words: Vec<u64>) -> Self {
        let top = |limb: usize| match limbs {
            1 => words.iter().fold(0, |all, word| all | word),
            2 => words
                .as_chunks::<2>()
                .0
                .iter()
                .fold([0; 2], |all, count| [all[0] | count[0], all[1] | count[1]])[limb],
            _ => words.chunks_exact(limbs).fold(0, |all, count| all | count[limb]),
        };
        let highest = (0..limbs).rev().map(|limb| (limb, top(limb))).find(|(_, all)| *all != 0);
        let Some((limb, all)) = highest else {
            return Self { bits: u32::from(!words.is_empty()), words: vec![0; words.len() / limbs.max(1)] };
        };
        if limb == 0 && limbs > 1 {
            words = words.chunks_exact(limbs).map(|count| count[0]).collect();
        } else if limb + 1 < limbs {
            words = words.chunks_exact(limbs).flat_map(|count| &count[..=limb]).copied().collect();
        }
        Self { bits: 64 * limb as u32 + all.ilog2() + 1, words }
    }

    /// The bits that the largest count needs; 0 for [`Self::ONES`].
    pub fn bits(&self) -> u32 {
        self.bits
    }

    pub fn limbs(&self) -> usize {
        self.bits.div_ceil(64) as usize
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// One count's limbs.
    #[inline]
    pub fn limbs_of(&self, index: usize) -> &[u64] {
        match self.limbs() {
            0 => &[1],
            limbs => &self.words[index * limbs..][..limbs],
        }
    }

    pub fn get(&self, index: usize) -> BigUint {
        self.limbs_of(index).iter().rev().fold(BigUint::ZERO, |high, &limb| (high << 64) + limb)
    }

    /// The counts at the given places.
    pub fn pick(&self, places: &[u32]) -> Self {
        match self.limbs() {
            0 => Self::ONES,
            limbs => Self::picked(limbs, &self.words, places),
        }
    }

    fn picked(limbs: usize, words: &[u64], places: &[u32]) -> Self {
        fn of_width<const N: usize>(words: &[u64], places: &[u32]) -> Vec<u64> {
            let counts = words.as_chunks::<N>().0;
            places.iter().map(|&place| counts[place as usize]).collect::<Vec<_>>().into_flattened()
        }
        let words = match limbs {
            1 => of_width::<1>(words, places),
            2 => of_width::<2>(words, places),
            _ => {
                Vec::from_iter(places.iter().map(|&place| &words[place as usize * limbs..][..limbs])).concat()
            }
        };
        Self::new(limbs, words)
    }

    /// The sum of each count times its weight.
    pub fn dot(&self, weights: impl Iterator<Item = u16> + Clone) -> BigUint {
        let limbs = self.limbs();
        if limbs == 0 {
            return weights.map(u64::from).sum::<u64>().into();
        }
        // A limb times a weight has 80 bits, which leaves room for 2^48 terms.
        let column = |limb: usize| -> u128 {
            self.words
                .chunks_exact(limbs)
                .zip(weights.clone())
                .map(|(count, weight)| u128::from(count[limb]) * u128::from(weight))
                .sum()
        };
        (0..limbs).rev().fold(BigUint::ZERO, |high, limb| (high << 64) + column(limb))
    }
}

/// A table's running sums, a count for each slot.
#[derive(Default)]
pub(super) struct Sums {
    limbs: usize,
    words: Vec<u64>,
}

impl Sums {
    /// Empties the table, and makes it wide enough for `terms` counts of `bits` bits in each slot.
    pub fn reset(&mut self, bits: u32, terms: usize) {
        self.limbs = (bits.max(1) + terms.next_power_of_two().ilog2()).div_ceil(64) as usize;
        self.words.clear();
    }

    /// Adds zeros until there are so many slots.
    pub fn grow(&mut self, slots: usize) {
        self.words.resize(slots * self.limbs, 0);
    }

    /// Adds the count at each of `places` to the slot beside it in `slots`.
    pub fn add(&mut self, slots: &[u32], counts: &Counts, places: &[u32]) {
        let pairs = slots.iter().zip(places).map(|(&slot, &place)| (slot as usize, place as usize));
        match (self.limbs, counts.limbs()) {
            // `reset` rules out overflow, and the conservation check would see one.
            (1, 0) => slots.iter().for_each(|&slot| self.words[slot as usize] += 1),
            (1, 1) => pairs.for_each(|(slot, place)| self.words[slot] += counts.words[place]),
            (2, 1) => self.add_wide(pairs.map(|(slot, place)| (slot, counts.words[place].into()))),
            (2, 2) => {
                let wide = counts.words.as_chunks::<2>().0;
                self.add_wide(pairs.map(|(slot, place)| (slot, joined(wide[place]))));
            }
            (limbs, _) => pairs.for_each(|(slot, place)| {
                add_limbs(&mut self.words[slot * limbs..][..limbs], counts.limbs_of(place))
            }),
        }
    }

    #[inline(always)]
    fn add_wide(&mut self, terms: impl Iterator<Item = (usize, u128)>) {
        let sums = self.words.as_chunks_mut::<2>().0;
        for (slot, term) in terms {
            let sum = joined(sums[slot]) + term;
            sums[slot] = [sum as u64, (sum >> 64) as u64];
        }
    }

    /// Lists the slots that are not zero.
    pub fn occupied(&self, slots: &mut Vec<u32>) {
        slots.resize(self.words.len() / self.limbs + 1, 0);
        let mut found = 0;
        let mut record = |slot: usize, used: bool| {
            slots[found] = slot as u32;
            found += usize::from(used);
        };
        match self.limbs {
            1 => self.words.iter().enumerate().for_each(|(slot, &sum)| record(slot, sum != 0)),
            2 => self
                .words
                .chunks_exact(2)
                .enumerate()
                .for_each(|(slot, sum)| record(slot, sum[0] | sum[1] != 0)),
            limbs => self
                .words
                .chunks_exact(limbs)
                .enumerate()
                .for_each(|(slot, sum)| record(slot, sum.iter().any(|&limb| limb != 0))),
        }
        slots.truncate(found);
    }

    /// The sums in the given slots.
    pub fn pick(&self, slots: &[u32]) -> Counts {
        Counts::picked(self.limbs, &self.words, slots)
    }

    /// All the sums.
    pub fn into_counts(self) -> Counts {
        Counts::new(self.limbs, self.words)
    }
}

#[inline(always)]
fn joined([low, high]: [u64; 2]) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

/// Adds `term` to `sum`, which is wide enough for the result.
pub(super) fn add_limbs(sum: &mut [u64], term: &[u64]) {
    let mut carry = 0;
    for (limb, word) in sum.iter_mut().enumerate() {
        carry += u128::from(*word) + u128::from(term.get(limb).copied().unwrap_or(0));
        *word = carry as u64;
        carry >>= 64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_widen_at_every_limb_boundary() {
        for limbs in 1..5 {
            let counts = Counts::new(limbs, vec![u64::MAX; limbs]);
            let mut sums = Sums::default();
            sums.reset(counts.bits(), 3);
            sums.grow(2);
            sums.add(&[1, 1, 1], &counts, &[0, 0, 0]);
            let expected = ((BigUint::from(1u8) << (64 * limbs)) - 1u8) * 3u8;
            assert_eq!(sums.pick(&[1]).get(0), expected);
            assert_eq!(counts.dot([3].into_iter()), expected);
        }
    }
}
