//! Counts up to symmetry by Burnside's lemma: the mean, over the symmetries, of the positions that each keeps.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::members::members;
use crate::board::Symmetry;
use crate::board::word::Permutation;
use crate::enumerate::bitmap::directory::OnHost;
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::walk::driver::failed_check;
use crate::error::Result;

/// Ranges of [`Burnside::unions`], keyed by their pegs, their class, and how many unions each stands for.
type Bins = BTreeMap<(usize, usize, u64), Range<usize>>;

/// The positions that one symmetry keeps are the unions of its cycles. Each is a union from `low` with one from
/// `high`. Both are filed by pegs and class, so only those of the right level and class are ever formed.
/// The symmetries that commute with this one map its positions among themselves, so `low` has one of each orbit.
struct FixedPositions {
    /// How many symmetries are conjugate to this one; they all keep as many positions.
    conjugates: u64,
    low: Bins,
    high: Bins,
}

pub(crate) struct Burnside {
    order: u64,
    kept: Vec<FixedPositions>,
    pub unions: Vec<u64>,
}

impl Burnside {
    /// `group` starts with the identity.
    pub fn new(space: &Space, group: &[Symmetry]) -> Self {
        let holes = space.board.holes();
        let conjugate = |a: &Symmetry, b: &Symmetry| {
            group.iter().any(|by| holes.clone().all(|hole| by.hole(a.hole(hole)) == b.hole(by.hole(hole))))
        };
        let firsts =
            (1..group.len()).filter(|&at| !group[..at].iter().any(|earlier| conjugate(earlier, &group[at])));
        let mut unions = Vec::new();
        let mut file = |cycles: &[u64], merged: &[&Symmetry]| -> Bins {
            let mut lists: BTreeMap<_, Vec<u64>> = BTreeMap::new();
            let images = Vec::from_iter(merged.iter().map(|symmetry| {
                Permutation::<u64>::new(cycles.len(), |cycle| symmetry.bits(cycles[cycle].into()))
            }));
            let (mut chosen, mut class) = (0, 0);
            // In the order of a Gray code, each union differs from the last by one cycle.
            for next in 1..=1u64 << cycles.len() {
                let union = images[0].apply(chosen);
                if images[1..].iter().all(|image| image.apply(chosen) >= union) {
                    let orbit =
                        merged.len() / images.iter().filter(|image| image.apply(chosen) == union).count();
                    lists.entry((union.count_ones() as usize, class, orbit as u64)).or_default().push(union);
                }
                chosen ^= 1 << next.trailing_zeros();
                class ^=
                    cycles.get(next.trailing_zeros() as usize).map_or(0, |&cycle| space.cut.class_of(cycle));
            }
            let append = |(name, list): (_, Vec<u64>)| {
                unions.extend(&list);
                (name, unions.len() - list.len()..unions.len())
            };
            lists.into_iter().map(append).collect()
        };
        let kept = firsts.map(|at| {
            let mut cycles: Vec<u64> = (0..space.board.hole_count())
                .map(|hole| group[at].cycle(hole) as u64)
                .enumerate()
                .filter(|(hole, cycle)| cycle.ilog2() as usize == *hole)
                .map(|(_, cycle)| cycle)
                .collect();
            let commutes = |other: &&Symmetry| {
                holes.clone().all(|hole| other.hole(group[at].hole(hole)) == group[at].hole(other.hole(hole)))
            };
            let commuting: Vec<&Symmetry> = group.iter().filter(commutes).collect();
            let orbit =
                |&cycle: &u64| commuting.iter().fold(0, |orbit, other| orbit | other.bits(cycle.into()));
            cycles.sort_by_key(|cycle| (Reverse(orbit(cycle).count_ones()), orbit(cycle)));
            let half = cycles.get(cycles.len() / 2).map(orbit);
            let (low, high) =
                cycles.split_at(cycles.iter().take_while(|cycle| Some(orbit(cycle)) != half).count());
            let conjugates = group.iter().filter(|other| conjugate(other, &group[at])).count() as u64;
            FixedPositions { conjugates, low: file(low, &commuting), high: file(high, &[&group[0]]) }
        });
        Self { order: group.len() as u64, kept: kept.collect(), unions }
    }

    /// The pairs of lists whose unions are the symmetric patterns with so many pegs, each after its weight.
    pub fn pairs(
        &self,
        space: &Space,
        pegs: usize,
    ) -> impl Iterator<Item = (u64, Range<usize>, Range<usize>)> {
        let start_class = space.start_class;
        self.kept.iter().flat_map(move |kept| {
            kept.low.iter().filter_map(move |(&(low_pegs, class, orbit), low)| {
                let high = kept.high.get(&(pegs.checked_sub(low_pegs)?, class ^ start_class, 1))?;
                Some((kept.conjugates * orbit, low.clone(), high.clone()))
            })
        })
    }

    /// Sums, over the symmetries but the identity, the positions on the host that each keeps. `batch` positions are
    /// looked up at once.
    pub fn fixed(&self, space: &Space, level: OnHost, pegs: usize, batch: usize) -> Result<u64> {
        let rows = self.pairs(space, pegs).flat_map(|(weight, low, high)| {
            self.unions[low].iter().map(move |&low| (weight, low, &self.unions[high.clone()]))
        });
        let (mut rows, mut some, mut sum) = (rows.peekable(), Vec::new(), 0);
        while level.len() > 0 && rows.peek().is_some() {
            let mut runs = Vec::new();
            some.clear();
            while let Some((weight, low, high)) = rows.next_if(|_| some.len() < batch) {
                runs.push((weight, some.len()..some.len() + high.len()));
                some.extend(high.iter().map(|high| low | high));
            }
            let found = members(space, level, &some)?;
            let count = |(weight, run): (u64, Range<usize>)| {
                weight * found[run].iter().filter(|&&found| found).count() as u64
            };
            sum += runs.into_iter().map(count).sum::<u64>();
        }
        Ok(sum)
    }

    /// The orbits of a level with `pegs` pegs, from its number of positions and the sum that [`Self::fixed`] gives.
    pub fn orbits(&self, pegs: usize, positions: u64, fixed: u64) -> Result<u64> {
        let sum = positions + fixed;
        if !sum.is_multiple_of(self.order) {
            return Err(failed_check(format!(
                "symmetry check failed at {pegs} pegs: the level is not symmetric"
            )));
        }
        Ok(sum / self.order)
    }
}
