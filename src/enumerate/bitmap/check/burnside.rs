//! Counts up to symmetry by Burnside's lemma: the mean, over the symmetries, of the positions that each keeps.

use rustc_hash::FxHashMap;

use super::members::members;
use crate::board::Symmetry;
use crate::board::word::ones;
use crate::enumerate::bitmap::block::Block;
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::walk::driver::ADVICE;
use crate::store::Shelf;
use crate::{Error, Result};

/// The positions that one symmetry keeps are the unions of its cycles. Each is a union from `low` with one from
/// `high`, which is filed by pegs and class, so only those of the right level and class are ever formed.
struct Kept {
    /// How many symmetries are conjugate to this one; they all keep as many positions.
    conjugates: u64,
    low: Vec<(u64, usize)>,
    high: FxHashMap<(usize, usize), Vec<u64>>,
}

pub(crate) struct Burnside {
    order: u64,
    kept: Vec<Kept>,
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
        let kept = firsts.map(|at| {
            let cycles: Vec<u64> = (0..space.board.hole_count())
                .map(|hole| group[at].cycle(hole) as u64)
                .enumerate()
                .filter(|(hole, cycle)| cycle.ilog2() as usize == *hole)
                .map(|(_, cycle)| cycle)
                .collect();
            let unions = |cycles: &[u64]| -> Vec<(u64, usize)> {
                let union = |chosen: u128| ones(chosen).map(|cycle| cycles[cycle]).sum();
                (0..1 << cycles.len()).map(union).map(|union| (union, space.cut.class_of(union))).collect()
            };
            let (low, rest) = cycles.split_at(cycles.len() / 2);
            let mut high: FxHashMap<_, Vec<u64>> = FxHashMap::default();
            unions(rest).into_iter().for_each(|(union, class)| {
                high.entry((union.count_ones() as usize, class)).or_default().push(union)
            });
            Kept {
                conjugates: group.iter().filter(|other| conjugate(other, &group[at])).count() as u64,
                low: unions(low),
                high,
            }
        });
        Self { order: group.len() as u64, kept: kept.collect() }
    }

    /// The symmetry classes of a level with so many pegs and positions. `batch` positions are looked up at once.
    pub fn classes(
        &self,
        space: &Space,
        level: &Shelf<Block>,
        pegs: usize,
        positions: u64,
        batch: usize,
    ) -> Result<u64> {
        let mut sum = positions;
        for kept in &self.kept {
            let mut candidates = kept.low.iter().flat_map(|&(low, class)| {
                let high = pegs
                    .checked_sub(low.count_ones() as usize)
                    .and_then(|pegs| kept.high.get(&(pegs, class ^ space.start_class)));
                high.into_iter().flatten().map(move |high| low | high)
            });
            loop {
                let some: Vec<u64> = candidates.by_ref().take(batch).collect();
                if some.is_empty() {
                    break;
                }
                sum += kept.conjugates
                    * members(space, level, &some)?.into_iter().filter(|&member| member).count() as u64;
            }
        }
        if !sum.is_multiple_of(self.order) {
            return Err(Error::Check(format!(
                "symmetry check failed at {pegs} pegs: the level is not symmetric; {ADVICE}"
            )));
        }
        Ok(sum / self.order)
    }
}
