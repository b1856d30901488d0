//! Shares a level's pages out among the ranks.

/// The rank for each of the (id, weight) pairs, in the given shares by weight, cut in order of the ids' keys.
pub(in crate::enumerate) fn owners<K: Ord>(
    pages: &[(u64, u64)],
    shares: &[u64],
    key: impl Fn(u64) -> K,
) -> Vec<usize> {
    let mut order: Vec<usize> = (0..pages.len()).collect();
    order.sort_by_cached_key(|&index| key(pages[index].0));
    let total: u128 = pages.iter().map(|page| u128::from(page.1) + 1).sum();
    let ends =
        Vec::from_iter((1..=shares.len()).map(|ranks| u128::from(shares[..ranks].iter().sum::<u64>())));
    let (mut owners, mut before) = (vec![0; pages.len()], 0);
    for index in order {
        owners[index] = ends.partition_point(|end| end * total <= before * ends[ends.len() - 1]);
        before += u128::from(pages[index].1) + 1;
    }
    owners
}

/// An even share, and the least and the most that a rank is given. Its memory goes with its share.
const EVEN: u64 = 1000;
const SHARES: (u64, u64) = (800, 1200);
/// A step of fewer microseconds says nothing of a rank's pace.
const LEAST_MICROS: u64 = 20_000;

/// Gives less of each level to the ranks that were slow with the last ones. Equal bytes are not equal work.
pub(in crate::enumerate) struct Pace {
    /// The shares of the level that is being expanded, and of the one that is being made.
    old: Vec<u64>,
    new: Vec<u64>,
}

impl Pace {
    pub fn new(ranks: usize) -> Self {
        Self { old: vec![EVEN; ranks], new: vec![EVEN; ranks] }
    }

    pub fn shares(&self) -> &[u64] {
        &self.new
    }

    /// Takes the microseconds for which each rank worked on the old level. Whole numbers round alike on every rank.
    pub fn record(&mut self, micros: &[u64]) {
        let old = std::mem::replace(&mut self.old, self.new.clone());
        if micros.iter().all(|&micros| micros >= LEAST_MICROS) {
            let paces =
                Vec::from_iter(old.iter().zip(micros).map(|(share, micros)| (share << 32) / micros + 1));
            let mean = paces.iter().sum::<u64>() / paces.len() as u64;
            for (share, pace) in self.new.iter_mut().zip(paces) {
                *share = share.midpoint(pace * EVEN / mean).clamp(SHARES.0, SHARES.1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_rank_comes_to_get_less_within_bounds() {
        for (slowness, expected) in [(120, 45), (500, 40)] {
            let (mut pace, mut held) = (Pace::new(2), vec![EVEN; 2]);
            for _ in 0..20 {
                let coming = pace.shares().to_vec();
                pace.record(&[held[0] * slowness, held[1] * 100]);
                held = coming;
            }
            let owners = owners(&Vec::from_iter((0..100).map(|id| (id, 9))), pace.shares(), |id| id);
            assert!(owners.is_sorted() && owners.partition_point(|&rank| rank == 0).abs_diff(expected) <= 1);
        }
    }
}
