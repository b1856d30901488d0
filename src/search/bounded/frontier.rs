//! The positions that one end has reached. Those not yet expanded are *open*, and are grouped in *buckets* by their
//! jumps, moves and bounds, so that a whole bucket can be dropped or expanded at once.

use std::array::from_fn;
use std::collections::{BTreeMap, BTreeSet};

use super::lookup::Distances;
use super::table::Table;
use crate::board::word::Word;
use crate::error::Result;
use crate::runtime::{Budget, Lease};
use crate::search::ends::End;

/// The most pagodas of a search. They are weighed at once, one in each lane of a vector.
pub(super) const LANES: usize = 32;

/// A position's weight under each pagoda, as its own end sees it: play from that end never raises it.
pub(super) type Weights = [i16; LANES];

/// What the positions of a bucket share. Labels sort by `waste` first, which is the order of expansion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Label {
    /// The moves that the two bounds failed to foresee, up to a constant. No move lowers it.
    pub waste: i16,
    /// The jumps and the moves made since the frontier's end.
    pub depth: u8,
    pub moves: u8,
    /// Lower bounds on the moves to the other end, and on those back to the frontier's end.
    pub ahead: u8,
    pub behind: u8,
}

impl Label {
    pub fn new(end: End, depth: usize, moves: u8, distances: Distances) -> Self {
        let (ahead, behind) = (distances[end.opposite() as usize], distances[end as usize]);
        let waste = 2 * i16::from(moves) + i16::from(ahead) - i16::from(behind);
        Self { waste, depth: depth as u8, moves, ahead, behind }
    }

    /// A lower bound on the moves of a play through a position with this label and then one with `other`, a label of
    /// the other end. It holds because a move changes each bound by at most one.
    pub fn moves_through(self, other: Self) -> usize {
        let between = self.ahead.saturating_sub(other.behind).max(other.ahead.saturating_sub(self.behind));
        usize::from(self.moves) + usize::from(other.moves) + usize::from(between.max(1))
    }
}

/// Open positions with one label.
pub(super) struct Bucket<W> {
    pub chunks: Vec<(Vec<W>, Lease)>,
    /// Under each pagoda, the most that any symmetric image of these positions weighs.
    pub heaviest: Weights,
    /// About how many moves the positions have in all, which is the work of expanding them.
    pub cost: f64,
}

pub(super) struct Frontier<W> {
    /// Every position that has been reached, with its fewest moves, in a table for each number of jumps.
    pub tables: Vec<Table<W>>,
    pub open: BTreeMap<Label, Bucket<W>>,
    /// The labels of all the buckets so far, open or expanded.
    pub labels: BTreeSet<Label>,
}

impl<W: Word> Frontier<W> {
    pub fn new(length: usize, budget: &Budget) -> Result<Self> {
        Ok(Self {
            tables: (0..=length).map(|_| Table::new(budget)).collect::<Result<_>>()?,
            open: BTreeMap::new(),
            labels: BTreeSet::new(),
        })
    }

    pub fn add(&mut self, label: Label, more: Bucket<W>) {
        self.labels.insert(label);
        let bucket = self.open.entry(label).or_insert_with(|| Bucket {
            chunks: Vec::new(),
            heaviest: more.heaviest,
            cost: 0.0,
        });
        bucket.chunks.extend(more.chunks);
        bucket.heaviest = heavier(&bucket.heaviest, &more.heaviest);
        bucket.cost += more.cost;
    }

    /// What it would cost to expand the buckets with the least waste.
    pub fn next_cost(&self) -> f64 {
        let least = self.open.keys().next().map(|label| label.waste);
        self.open
            .iter()
            .take_while(|(label, _)| Some(label.waste) == least)
            .map(|(_, bucket)| bucket.cost)
            .sum()
    }
}

#[inline(always)]
pub(super) fn heavier(one: &Weights, other: &Weights) -> Weights {
    from_fn(|lane| one[lane].max(other[lane]))
}

/// Whether every lane reaches its floor. The sign bits are ORed together, so that there is no branch.
#[inline(always)]
pub(super) fn is_at_least(weights: &Weights, floors: &Weights) -> bool {
    weights.iter().zip(floors).fold(0, |signs, (weight, floor)| signs | weight.saturating_sub(*floor)) >= 0
}
