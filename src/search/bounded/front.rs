//! What one end has reached, and the open positions among that, in cells of those that look alike.

use std::array::from_fn;
use std::collections::{BTreeMap, BTreeSet};

use super::lookup::Distances;
use super::table::Table;
use crate::board::word::Word;
use crate::error::Result;
use crate::runtime::{Budget, Lease};
use crate::search::ends::End;

/// The pagodas that are weighed at once.
pub(super) const LANES: usize = 32;

/// A position's weight under each pagoda, as its own end sees it: play from that end never raises it.
pub(super) type Weights = [i16; LANES];

/// What the positions of a cell share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Label {
    /// The moves that each of the two bounds failed to foresee, but for a constant. No move lowers it.
    pub waste: i16,
    /// The jumps from its own end, and the moves.
    pub depth: u8,
    pub moves: u8,
    /// The bounds on the moves to the other end, and from its own.
    pub ahead: u8,
    pub behind: u8,
}

impl Label {
    pub fn new(end: End, depth: usize, moves: u8, distances: Distances) -> Self {
        let (ahead, behind) = (distances[end.opposite() as usize], distances[end as usize]);
        let waste = 2 * i16::from(moves) + i16::from(ahead) - i16::from(behind);
        Self { waste, depth: depth as u8, moves, ahead, behind }
    }

    /// The fewest moves of a play through a position with this label and then one of the other end's. Each bound
    /// must change by no more than one a move between them.
    pub fn moves_through(self, other: Self) -> usize {
        let between = self.ahead.saturating_sub(other.behind).max(other.ahead.saturating_sub(self.behind));
        usize::from(self.moves) + usize::from(other.moves) + usize::from(between.max(1))
    }
}

pub(super) struct Cell<W> {
    pub chunks: Vec<(Vec<W>, Lease)>,
    /// The most that an image of any of the positions weighs.
    pub heaviest: Weights,
    /// About how many moves they have in all.
    pub cost: f64,
}

pub(super) struct Front<W> {
    /// By depth.
    pub tables: Vec<Table<W>>,
    pub open: BTreeMap<Label, Cell<W>>,
    /// Those of every cell that there has been.
    pub labels: BTreeSet<Label>,
}

impl<W: Word> Front<W> {
    pub fn new(length: usize, budget: &Budget) -> Result<Self> {
        Ok(Self {
            tables: (0..=length).map(|_| Table::new(budget)).collect::<Result<_>>()?,
            open: BTreeMap::new(),
            labels: BTreeSet::new(),
        })
    }

    pub fn add(&mut self, label: Label, more: Cell<W>) {
        self.labels.insert(label);
        let cell = self.open.entry(label).or_insert_with(|| Cell {
            chunks: Vec::new(),
            heaviest: more.heaviest,
            cost: 0.0,
        });
        cell.chunks.extend(more.chunks);
        cell.heaviest = heavier(&cell.heaviest, &more.heaviest);
        cell.cost += more.cost;
    }

    /// What it would cost to expand the cells with the least waste.
    pub fn next_cost(&self) -> f64 {
        let least = self.open.keys().next().map(|label| label.waste);
        self.open.iter().take_while(|(label, _)| Some(label.waste) == least).map(|(_, cell)| cell.cost).sum()
    }
}

#[inline(always)]
pub(super) fn heavier(one: &Weights, other: &Weights) -> Weights {
    from_fn(|lane| one[lane].max(other[lane]))
}

#[inline(always)]
pub(super) fn is_at_least(weights: &Weights, floors: &Weights) -> bool {
    weights.iter().zip(floors).fold(0, |signs, (weight, floor)| signs | weight.saturating_sub(*floor)) >= 0
}
