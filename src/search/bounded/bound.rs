//! Lower bounds on the moves between a position and each end.
//!
//! A move starts in one hole, so the databases of views with no charged hole in common add up. The bound is the
//! greatest of several such sums. One move changes it by at most one towards its end, and the symmetries of the ends
//! do not change it. The search relies on both.

use std::sync::Arc;

use super::lookup::{Distances, Lookup, MOST};
use super::pattern::View;
use crate::board::word::{Permutation, Word, ones};
use crate::error::Result;
use crate::runtime::parallel;
use crate::runtime::{Budget, Lease, Words};
use crate::search::ends::{End, Ends};

/// The bound of a position that is in no play between the ends.
pub(super) const DEAD: u8 = MOST + 1;

/// Pattern databases whose distances can be added up, since their views share no seen hole and no charged one.
pub(super) struct DatabaseSum {
    pub views: Vec<View>,
    /// For each view, the `Distances` of every pattern, in huge pages if the table is large.
    tables: Vec<Words>,
    _lease: Lease,
}

impl DatabaseSum {
    pub fn new(ends: &Ends, views: Vec<View>, budget: &Budget) -> Result<Self> {
        let lease = budget.reserve(views.iter().map(|view| 2 * view.patterns() as u64).sum())?;
        let table = |view: &View| {
            let _lease = budget.reserve(2 * (view.scratch() + view.patterns() as u64))?;
            let fill = |end| view.fill(ends, end, budget.deadline());
            let (start, finish) = parallel::join(|| fill(End::Start), || fill(End::Finish));
            let mut words = Words::used(view.patterns().div_ceil(4));
            let both = start?.into_iter().zip(finish?).map(Distances::from);
            bytemuck::cast_slice_mut(&mut words).iter_mut().zip(both).for_each(|(slot, both)| *slot = both);
            Ok(words)
        };
        let tables = views.iter().map(table).collect::<Result<_>>()?;
        Ok(Self { views, tables, _lease: lease })
    }

    fn tables(&self) -> impl Iterator<Item = &[Distances]> {
        let tables = self.tables.iter().zip(&self.views);
        tables.map(|(words, view)| &bytemuck::cast_slice(words)[..view.patterns()])
    }
}

/// The greatest of several sums of databases. With no sums, it is zero everywhere.
#[derive(Clone)]
pub(super) struct Bound<W> {
    /// Each sum under each symmetry, with a table for each byte of a position that puts its patterns side by side.
    terms: Vec<(Vec<[W; 256]>, Arc<DatabaseSum>)>,
}

impl<W: Word> Bound<W> {
    pub fn zero() -> Self {
        Self { terms: Vec::new() }
    }

    pub fn with(mut self, ends: &Ends, sum: Arc<DatabaseSum>) -> Self {
        let order: Vec<usize> = sum.views.iter().flat_map(|view| ones(view.seen)).collect();
        let mut images: Vec<Vec<View>> = Vec::new();
        for symmetry in &ends.group {
            // Symmetries that give the same views give the same figures.
            let inverse = |holes: u128| {
                ends.board
                    .holes()
                    .filter(|&hole| symmetry.hole(hole).bit() & holes != 0)
                    .map(|hole| hole.bit())
                    .sum()
            };
            let mut image: Vec<View> = sum
                .views
                .iter()
                .map(|view| View { seen: inverse(view.seen), charged: inverse(view.charged) })
                .collect();
            image.sort_unstable();
            if !images.contains(&image) {
                images.push(image);
                let place =
                    |hole: usize| order.iter().position(|&seen| 1 << seen == symmetry.bits(1 << hole));
                let packing = Permutation::new(8 * size_of::<W>(), |hole| {
                    (hole < ends.board.hole_count()).then(|| place(hole)).flatten().map_or(0, |at| 1 << at)
                });
                self.terms.push((packing.into_tables(), sum.clone()));
            }
        }
        self
    }

    /// How many tables each position is looked up in.
    pub fn lookups(&self) -> usize {
        self.terms.iter().map(|(_, sum)| sum.tables.len()).sum()
    }

    pub fn of(&self, position: W) -> Distances {
        let mut lookup = Lookup::default();
        self.measure(&mut lookup, [position], (End::Start, DEAD));
        lookup.measured().next().map_or([DEAD; 2], |(_, distances)| distances)
    }

    /// Leaves in `lookup` the positions whose distance to `end` is at most `most`, with their distances.
    #[inline(always)]
    pub fn measure(
        &self,
        lookup: &mut Lookup<W>,
        positions: impl IntoIterator<Item = W>,
        (end, most): (End, u8),
    ) {
        lookup.load(positions);
        for (number, (packing, sum)) in self.terms.iter().enumerate() {
            lookup.raise(packing, sum.tables());
            lookup.sift((end, most), number + 1 < self.terms.len());
        }
    }
}
