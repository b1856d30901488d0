//! Guesses the bytes of each shard of a coming level, so that the ranks can share it evenly before it exists.
//!
//! A first guess counts the children that a shard will be offered. How many of those are the same position
//! depends mostly on the pegs in its prefix, and changes slowly, so the last level's errors correct it.

use super::expander::Expansion;
use crate::board::word::Word;
use crate::enumerate::walk::direction::Direction;
use crate::runtime::parallel::prelude::*;

/// About this many children are the same position.
const DUPLICATES: f64 = 8.0;

/// Totals over the shards with each number of pegs in their prefix.
type ByPegs = [f64; 65];

#[derive(Default)]
pub(super) struct Forecast {
    /// The direction and the pegs of the last level guessed at, and the first guesses for it.
    last: Option<(Direction, usize, ByPegs)>,
}

impl Forecast {
    /// The (prefix, bytes) of each target. `sources` has those of the whole old level, in order.
    pub fn next<W: Word>(
        &mut self,
        job: &Expansion<W>,
        sources: &[(u64, u64)],
        targets: &[u64],
    ) -> Vec<(u64, u64)> {
        let guesses: Vec<f64> =
            targets.par_iter().map(|&target| offered(job, sources, target) / DUPLICATES).collect();
        let first_guesses = by_pegs(targets.iter().copied().zip(guesses.iter().copied()));
        let last = self.last.replace((job.direction, job.pegs, first_guesses));
        let guessed = last.filter(|&(direction, pegs, _)| {
            (direction, direction.pegs_after(pegs, 1)) == (job.direction, job.pegs)
        });
        let found = by_pegs(sources.iter().map(|&(prefix, bytes)| (prefix, bytes as f64)));
        let correction = |pegs: usize| {
            guessed
                .map_or(1.0, |(_, _, guessed)| ((found[pegs] + 1.0) / (guessed[pegs] + 1.0)).min(DUPLICATES))
        };
        let corrected = |(&target, guess): (&u64, f64)| {
            (target, (guess * correction(target.count_ones() as usize)) as u64)
        };
        targets.iter().zip(guesses).map(corrected).collect()
    }
}

fn by_pegs(shards: impl Iterator<Item = (u64, f64)>) -> ByPegs {
    let mut totals = [0.0; 65];
    shards.for_each(|(prefix, bytes)| totals[prefix.count_ones() as usize] += bytes);
    totals
}

/// The bytes of a shard's children before they are merged, were the pegs below each prefix scattered at random.
fn offered<W: Word>(job: &Expansion<W>, sources: &[(u64, u64)], target: u64) -> f64 {
    let (layout, pegs) = (job.layout, job.direction.reversed().pegs_after(job.pegs, 1));
    let below = |word: W| word.wide().count_ones() - layout.prefix(word).count_ones();
    let of_jump = |jump: usize| {
        let rule = layout.rules(job.direction)[jump];
        let source = layout.canonical_prefix(target ^ layout.prefix(rule.mask));
        let bytes = sources.binary_search_by_key(&source, |source| source.0).map_or(0, |at| sources[at].1);
        let density = (pegs.saturating_sub(source.count_ones() as usize) as f64
            / f64::from(layout.suffix_bits.max(1)))
        .min(1.0);
        // Plain products, since every rank must round alike.
        let chance: f64 = (0..below(rule.mask))
            .map(|hole| if hole < below(rule.needs) { density } else { 1.0 - density })
            .product();
        bytes as f64 * chance
    };
    layout.possible(target, job.direction.reversed()).map(|(jump, _)| of_jump(jump)).sum()
}
