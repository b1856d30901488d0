//! Chooses a search's bounds and pagodas by *trials*, which are searches at a lower cutoff. All costs are counted in
//! moves made, so the choice depends on nothing but the problem and the memory.
//!
//! A candidate is a new set of pagodas, a partition of the board into views, or a view of hole types (see `views`).

use std::collections::BTreeSet;
use std::sync::Arc;

use super::bound::{Bound, DatabaseSum};
use super::frontier::LANES;
use super::pattern::View;
use super::search::Search;
use super::setup::Setup;
use super::{pagodas, views};
use crate::board::rules::Rules;
use crate::board::word::{Word, low_bits};
use crate::error::{Result, unless_full};
use crate::runtime::Budget;
use crate::search::ends::Ends;

/// The fewest and the most holes of a view.
const VIEW_HOLES: [usize; 2] = [10, 28];
/// The holes of a part whose database is quickly filled, and stays in cache.
const SMALL_PART: usize = 12;
/// Views of types are few and can prune much, so one may cost this many times what any other candidate may.
const TYPE_SHARE: f64 = 4.0;
/// A trial that makes fewer moves says too little.
const LEAST_TRIAL: u64 = 1000;
/// A budget should pay for about so many trials.
const TRIALS: f64 = 30.0;
/// Tuning stops after this many candidates in a row have failed.
const MISSES: usize = 16;
/// A new partition whose trial costs up to this many times the best may still help beside the present ones.
const NEAR: f64 = 1.5;
/// A change must bring the cost of the trial down to this share.
const GAIN: f64 = 0.9;

/// What prunes a search.
#[derive(Clone, Default)]
pub(super) struct Pruning {
    pub sums: Vec<Arc<DatabaseSum>>,
    pub pagodas: Vec<Vec<i16>>,
}

pub(super) struct Tuner<'a, W> {
    pub ends: &'a Ends<'a>,
    pub rules: &'a Rules<W>,
    pub budget: &'a Budget,
    pub pruning: Pruning,
    /// The work of all the tuning so far, in moves.
    pub spent: f64,
    /// The cutoff at which trials are run.
    cutoff: usize,
    /// The board's Merson regions, found on first use.
    regions: Option<Vec<u128>>,
    tried: BTreeSet<Vec<View>>,
    /// The rounds that the last choice of pagodas had. The next has more.
    pagoda_rounds: usize,
    seed: u64,
}

/// The moves that a trial made, and their cost once the look-ups in databases are priced in.
#[derive(Clone, Copy)]
struct Score {
    work: u64,
    cost: f64,
}

/// About the work of filling a view's database. Beyond 20 holes it leaves the cache.
fn fill_cost(view: &View) -> f64 {
    let (seen, charged) = (f64::from(view.seen.count_ones()), f64::from(view.charged.count_ones()));
    2e3 + seen.exp2() * (0.6 + 0.4 * (seen - 20.0).max(0.0)) * charged / seen
}

impl<'a, W: Word> Tuner<'a, W> {
    pub fn new(ends: &'a Ends, rules: &'a Rules<W>, budget: &'a Budget) -> Self {
        let (pruning, tried) = Default::default();
        Self {
            ends,
            rules,
            budget,
            pruning,
            spent: 0.0,
            cutoff: 0,
            regions: None,
            tried,
            pagoda_rounds: 0,
            seed: 0,
        }
    }

    pub fn setup(&self, pruning: &Pruning) -> Setup<'a, W> {
        let bound = pruning.sums.iter().fold(Bound::zero(), |bound, sum| bound.with(self.ends, sum.clone()));
        Setup::new(self.ends, self.rules, self.budget, bound, &pruning.pagodas)
    }

    /// Improves the pruning for about `budget` more work, by trials at cutoffs up to `refuted`, which no play meets.
    /// Gives the share of a search's work that is expected to be left.
    pub fn improve(&mut self, refuted: usize, budget: f64) -> Result<f64> {
        let (end, mut gain, mut misses) = (self.spent + budget, 1.0, 0);
        let Some(mut best) = self.raise_trial(refuted, budget)? else { return Ok(gain) };
        // A type that was of no use at a lower cutoff has another chance once it is cheap.
        self.tried.retain(|views| views.len() > 1 || fill_cost(&views[0]) > budget / TRIALS);
        while self.spent < end && misses < MISSES {
            let found = match self.candidate((end - self.spent).min(budget / 2.0), misses)? {
                Some(pruning) => self.judge(pruning, best)?,
                None => None,
            };
            misses += 1;
            if let Some((pruning, score)) = found {
                gain *= ((score.cost + 1.0) / (best.cost + 1.0)).clamp(0.1, 1.0);
                (self.pruning, misses) = (pruning, 0);
                best = self.raise_trial(refuted, budget)?.unwrap_or(score);
            }
        }
        Ok(gain)
    }

    /// Tries `whole`, which is the present pruning with one addition, and gives the best subset of it if that beats
    /// `best`. A second partition can do harm, since it also raises the bounds that a search subtracts, so a new one is
    /// first tried without the others.
    fn judge(&mut self, whole: Pruning, best: Score) -> Result<Option<(Pruning, Score)>> {
        let (known, mut pruning) = (self.pruning.sums.len(), whole.clone());
        if whole.sums.get(known).is_some_and(|sum| sum.views.len() > 1) {
            pruning.sums.retain(|sum| sum.views.len() == 1 || Arc::ptr_eq(sum, &whole.sums[known]));
        }
        let alone = self.trial(&pruning, self.cutoff, NEAR * best.cost)?;
        let Some(mut score) = alone else { return Ok(None) };
        if pruning.sums.len() < whole.sums.len()
            && let Some(together) = self.trial(&whole, self.cutoff, GAIN * score.cost.min(best.cost))?
        {
            (pruning, score) = (whole, together);
        }
        for older in (0..pruning.sums.len().saturating_sub(1)).rev() {
            let mut fewer = pruning.clone();
            fewer.sums.remove(older);
            if (LEAST_TRIAL..best.work).contains(&score.work)
                && let Some(without) = self.trial(&fewer, self.cutoff, score.cost)?
            {
                (pruning, score) = (fewer, without);
            }
        }
        // The first sum is taken on trust, since the trials may all be too small to tell.
        Ok((score.cost < GAIN * best.cost || known == 0).then_some((pruning, score)))
    }

    /// Raises the trials' cutoff as far as the budget allows, and further while they are too small to compare. Gives
    /// the present pruning's score at that cutoff.
    fn raise_trial(&mut self, refuted: usize, budget: f64) -> Result<Option<Score>> {
        let pruning = self.pruning.clone();
        let Some(mut score) = self.trial(&pruning, self.cutoff, budget)? else { return Ok(None) };
        while self.cutoff < refuted && (score.work < LEAST_TRIAL || 4.0 * score.cost < budget / TRIALS) {
            let says_little = score.work < LEAST_TRIAL || TRIALS * score.cost < budget / TRIALS;
            let most = if says_little { budget / 4.0 } else { budget / TRIALS };
            let Some(higher) = self.trial(&pruning, self.cutoff + 1, most)? else { break };
            (self.cutoff, score) = (self.cutoff + 1, higher);
        }
        Ok(Some(score))
    }

    /// Runs one trial. `None` if it would cost more than `most`, or does not fit in memory.
    fn trial(&mut self, pruning: &Pruning, cutoff: usize, most: f64) -> Result<Option<Score>> {
        let setup = self.setup(pruning);
        let price = 1.0 + setup.bound.lookups() as f64 / 40.0;
        let mut work = 0;
        let fitted = unless_full(Search::new(&setup, cutoff).and_then(|mut search| {
            while work as f64 * price <= most && search.advance()? {
                work = search.work;
            }
            Ok(())
        }))?;
        let cost = work as f64 * price;
        self.spent += cost + 2e3;
        Ok(fitted.filter(|()| cost <= most).map(|()| Score { work, cost }))
    }

    /// The present pruning with one addition, if a new one can be drawn that costs no more than `left`.
    fn candidate(&mut self, left: f64, misses: usize) -> Result<Option<Pruning>> {
        let (mut pruning, rounds) = (self.pruning.clone(), 2 + 2 * self.pagoda_rounds);
        let programs = rounds as f64 * pagodas::round_work(self.ends);
        if !pruning.sums.is_empty()
            && rounds < LANES / 2
            && programs * ((1 + 4 * self.pagoda_rounds) as f64) < left
        {
            (self.pagoda_rounds, self.spent) = (rounds, self.spent + programs);
            return Ok(Some(Pruning {
                pagodas: pagodas::for_both_ends(self.ends, (rounds, LANES), self.budget.deadline()),
                ..pruning
            }));
        }
        let Some(views) = self.views(left, misses).filter(|views| self.tried.insert(views.clone())) else {
            return Ok(None);
        };
        self.spent += views.iter().map(fill_cost).sum::<f64>();
        Ok(unless_full(DatabaseSum::new(self.ends, views, self.budget))?.map(|sum| {
            pruning.sums.push(Arc::new(sum));
            pruning
        }))
    }

    /// The views of the next candidate. The largest views of types go first. A partition's shape matters more than the
    /// size of its parts, so most are small ones or slight changes of the present one.
    fn views(&mut self, left: f64, misses: usize) -> Option<Vec<View>> {
        let (board, free) = (self.ends.board, self.budget.free() / 2);
        let is_within = |views: &[View], work: f64| {
            let bytes = |view: &View| 4 * view.patterns() as u64 + 2 * view.scratch();
            views.iter().all(|view| view.seen.count_ones() as usize <= VIEW_HOLES[1])
                && views.iter().map(fill_cost).sum::<f64>() <= work
                && views.iter().map(bytes).sum::<u64>() <= free
        };
        let mut types = views::of_types(self.ends).into_iter().map(|view| vec![view]);
        if !self.pruning.sums.is_empty()
            && misses < 3
            && let Some(views) = types.rfind(|views| {
                !self.tried.contains(views)
                    && self.pruning.sums.iter().all(|sum| sum.views != *views)
                    && is_within(views, TYPE_SHARE * left)
            })
        {
            return Some(views);
        }
        let (holes, regions) =
            (board.hole_count(), self.regions.get_or_insert_with(|| views::regions(board)));
        self.seed += 1;
        if let Some(sum) = self.pruning.sums.iter().rfind(|sum| sum.views.len() > 1 && misses % 2 == 1) {
            return views::nudged(board, regions, &sum.views, self.seed)
                .filter(|views| is_within(views, left / 4.0));
        }
        let affordable = |&size: &usize| {
            is_within(&vec![View { seen: low_bits(size), charged: low_bits(size) }; holes / size], left / 2.0)
        };
        let size = (VIEW_HOLES[0].min(holes)..=VIEW_HOLES[1].min(holes)).rfind(affordable);
        let size = size.or(self.pruning.sums.is_empty().then_some(VIEW_HOLES[0]))?;
        let size = if misses.is_multiple_of(8) || misses == 4 {
            size
        } else {
            size.min(SMALL_PART + self.seed as usize % 5)
        };
        self.spent += (holes * board.jumps().len() * 5) as f64;
        Some(views::partition(board, regions, size, self.seed))
    }
}
