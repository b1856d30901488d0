//! One step of the sort method. The children are filed by hash, as many buckets in each pass as fit the budget.

use std::sync::{Arc, Mutex};

use num_bigint::BigUint;

use super::bucket::{Bucket, Entry};
use crate::board::word::{Permutation, Word};
use crate::board::{Board, Symmetry};
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::{Engine, Step};
use crate::enumerate::walk::enumerator::Figures;
use crate::enumerate::walk::fingerprint;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::tally::{Tally, Watched};
use crate::error::{Error, Result};
use crate::runtime::lock;
use crate::runtime::parallel::prelude::*;
use crate::store::PageStore;

/// About the most children in a bucket.
const BUCKET_CHILDREN: u64 = 1 << 14;

type Level<W> = PageStore<Bucket<W>>;

/// A jump: what its holes must hold, and those holes under each symmetry, the identity first.
struct Rule<W> {
    needs: W,
    masks: Vec<W>,
}

pub(super) struct SortEngine<'a, W> {
    session: &'a Session<'a>,
    direction: Direction,
    seeds: &'a [u128],
    figures: Figures<'a>,
    rules: Vec<Rule<W>>,
    /// The symmetries that are merged, and those that `up_to_symmetry` merges.
    merged: Vec<Permutation<W>>,
    counted: Vec<Permutation<W>>,
}

/// A sum of limbs, with a column for each place.
#[derive(Default)]
struct Sum(Vec<u128>);

impl Sum {
    fn add<W>(&mut self, entry: &Entry<W>, times: usize) {
        self.0.resize(self.0.len().max(entry.limb as usize + 1), 0);
        self.0[entry.limb as usize] += u128::from(entry.value) * times as u128;
    }

    fn value(&self) -> BigUint {
        self.0.iter().rev().fold(BigUint::ZERO, |high, &column| (high << 64) + column)
    }
}

impl<'a, W: Word> SortEngine<'a, W> {
    pub fn new(
        session: &'a Session,
        (board, group): (&Board, &[Symmetry]),
        direction: Direction,
        seeds: &'a [u128],
        figures: Figures<'a>,
    ) -> Self {
        let tabulate = |group: &[Symmetry]| {
            group
                .iter()
                .map(|symmetry| Permutation::new(board.hole_count(), |hole| symmetry.bits(1 << hole)))
                .collect()
        };
        let rules = board.jumps().iter().map(|&jump| Rule {
            needs: W::narrow(direction.needs(jump)),
            masks: group.iter().map(|symmetry| W::narrow(symmetry.bits(jump.mask()))).collect(),
        });
        let (merged, counted) = (tabulate(group), tabulate(figures.group));
        Self { session, direction, seeds, figures, rules: rules.collect(), merged, counted }
    }

    fn legal(&self, position: W) -> impl Iterator<Item = &Rule<W>> {
        self.rules.iter().filter(move |rule| position & rule.masks[0] == rule.needs)
    }

    fn least(&self, position: W) -> W {
        self.merged.iter().fold(position, |least, symmetry| least.min(symmetry.apply(position)))
    }

    /// Passes on each child of each entry, as the least of its images.
    fn children(&self, bucket: &Bucket<W>, mut each: impl FnMut(Entry<W>)) {
        let mut images = Vec::new();
        for &entry in &bucket.0 {
            images.clear();
            images.extend(self.merged.iter().map(|symmetry| symmetry.apply(entry.position)));
            for rule in self.legal(entry.position) {
                let children = images.iter().zip(&rule.masks).map(|(&image, &mask)| image ^ mask);
                each(Entry { position: children.fold(!W::ZERO, W::min), ..entry });
            }
        }
    }

    /// Adds up the children of each orbit that is allowed. Gives the sum of them all too.
    fn merge(&self, mut children: Vec<Entry<W>>, allowed: impl Fn(W) -> bool) -> (Bucket<W>, BigUint) {
        children.sort_unstable_by_key(|child| child.position);
        let (mut entries, mut received, mut sum) = (Vec::new(), Sum::default(), Sum::default());
        for equal in children.chunk_by(|a, b| a.position == b.position) {
            equal.iter().for_each(|child| received.add(child, 1));
            let position = equal[0].position;
            if !allowed(position) {
                continue;
            }
            sum.0.clear();
            match self.figures.paths {
                true => equal.iter().for_each(|child| sum.add(child, 1)),
                false => sum.0.push(1),
            }
            let mut carry = 0;
            for (limb, column) in (0..).zip(sum.0.iter().chain(&[0])) {
                carry += column;
                entries.extend((carry as u64 > 0).then_some(Entry { position, limb, value: carry as u64 }));
                carry >>= 64;
            }
        }
        entries.shrink_to_fit();
        (Bucket(entries), received.value())
    }

    fn tally(&self, bucket: &Bucket<W>) -> Tally {
        let ([mut paths, mut ending, mut outflow], mut tally, mut images) =
            (<[Sum; 3]>::default(), Tally::default(), Vec::new());
        for orbit in bucket.orbits() {
            let (position, legal) = (orbit[0].position, self.legal(orbit[0].position).count());
            images.clear();
            images.extend(self.merged.iter().map(|symmetry| symmetry.apply(position)));
            images.sort_unstable();
            images.dedup();
            tally.positions += images.len() as u64;
            tally.up_to_symmetry +=
                u64::from(self.counted.iter().all(|symmetry| symmetry.apply(position) >= position));
            tally.dead_ends += if legal == 0 { images.len() as u64 } else { 0 };
            for image in images.iter().filter(|_| self.figures.fingerprint) {
                tally.fingerprint = tally.fingerprint.wrapping_add(fingerprint::of(image.wide()));
            }
            for entry in orbit {
                paths.add(entry, 1);
                ending.add(entry, usize::from(legal == 0));
                outflow.add(entry, legal);
            }
            for (place, _) in self
                .figures
                .watched
                .iter()
                .enumerate()
                .filter(|(_, watched)| images.contains(&W::narrow(**watched)))
            {
                tally.watched.push(Watched { place, paths: bucket.paths(position) / images.len() });
            }
        }
        Tally { paths: paths.value(), games_ending: ending.value(), outflow: outflow.value(), ..tally }
    }
}

impl<W: Word> Engine for SortEngine<'_, W> {
    type Level = Level<W>;
    type Within = Arc<Level<W>>;
    type Row = Tally;

    fn identity(&self) -> String {
        format!(
            "sort {}, symmetries {}, {}",
            self.direction.stored_name(),
            self.merged.len(),
            self.figures.identity()
        )
    }

    fn step(&mut self, step: Step<Self>) -> Result<(Level<W>, Tally)> {
        let (budget, from) = (&self.session.budget, step.from.map(|(from, _)| from));
        let pages = || {
            from.into_par_iter().flat_map(|from| (0..from.len()).into_par_iter().map(|page| from.get(page)))
        };
        let legal = |bucket: Arc<Bucket<W>>| {
            bucket.0.iter().map(|entry| self.legal(entry.position).count() as u64).sum::<u64>()
        };
        let children = pages().map(|bucket| bucket.map(legal)).sum::<Result<u64>>()?;
        let buckets = children.div_ceil(BUCKET_CHILDREN).next_power_of_two();
        let bucket_of = |position: W| ((u128::from(position.scatter()) * u128::from(buckets)) >> 64) as u64;
        let capacity = children / buckets * 9 / 8 + 64;
        let bytes = capacity * size_of::<Entry<W>>() as u64;
        let pass = (budget.limit() / 3 / bytes).clamp(1, buckets);
        let _children =
            from.map(|from| self.session.reserve(pass * bytes, from, "to sort in")).transpose()?;

        let totals = Mutex::new((Tally::default(), BigUint::ZERO));
        for first in (0..buckets).step_by(pass as usize) {
            (step.tick)(first as f64 / buckets as f64);
            let lists =
                (first..buckets.min(first + pass)).map(|_| Mutex::new(Vec::with_capacity(capacity as usize)));
            let lists: Vec<_> = lists.collect();
            let file = |child: Entry<W>| {
                lists
                    .get(bucket_of(child.position).wrapping_sub(first) as usize)
                    .inspect(|list| lock(list).push(child));
            };
            pages().try_for_each(|bucket| bucket.map(|bucket| self.children(&bucket, file)))?;
            let seeds = self.seeds.iter().filter(|_| from.is_none());
            seeds.for_each(|&seed| file(Entry { position: self.least(W::narrow(seed)), limb: 0, value: 1 }));
            lists.into_par_iter().enumerate().try_for_each(|(at, list)| {
                let [id, end] =
                    [0, 1].map(|next| (u128::from(first + at as u64 + next) << 64) / u128::from(buckets));
                let allowed = step.within.map(|within| overlapping(within, id as u64, end)).transpose()?;
                let is_allowed = |position: W| {
                    allowed.as_ref().is_none_or(|pages| {
                        let after = pages.partition_point(|(id, _)| *id <= position.scatter());
                        after > 0 && pages[after - 1].1.has(position)
                    })
                };
                let (bucket, received) = self.merge(std::mem::take(&mut lock(&list)), is_allowed);
                let tally = self.tally(&bucket);
                let mut totals = lock(&totals);
                totals.0 += tally;
                totals.1 += received;
                drop(totals);
                if bucket.0.is_empty() { Ok(()) } else { step.into.put(id as u64, bucket) }
            })?;
        }
        let (mut tally, received) = std::mem::take(&mut *lock(&totals));
        if step.from.is_some_and(|(_, before)| before.outflow != received) {
            let pegs = self.pegs(step.index);
            return Err(Error::check(format!(
                "conservation check failed at {pegs} pegs; the hardware may be faulty, so try again"
            )));
        }
        tally.watched.sort_by_key(|watched| watched.place);
        Ok((step.into.finish()?, tally))
    }

    fn pegs(&self, steps: usize) -> usize {
        self.direction.pegs_after(self.seeds.first().map_or(0, |seed| seed.count_ones() as usize), steps)
    }
}

/// The pages of a level, with their ids, that could have a hash from `first` to before `end`.
fn overlapping<W: Word>(level: &Level<W>, first: u64, end: u128) -> Result<Vec<(u64, Arc<Bucket<W>>)>> {
    let ids = level.ids();
    let pages = ids.partition_point(|&id| id <= first).saturating_sub(1)
        ..ids.partition_point(|&id| u128::from(id) < end);
    pages.map(|page| Ok((ids[page], level.get(page)?))).collect()
}
