//! Decides whether a play has at most so many moves, by a search from both ends.
//!
//! Each end keeps the positions that it has reached by whole moves, and those not yet expanded are open. A play that
//! has not been found passes through an open position of each end, one before the other. So a cell is dropped when no
//! cell of the other end can follow it within the cutoff, and the search is over when one end has none left. Any order
//! of expansion is sound. The cells with the least waste go first, at the end where they cost less.

use super::bound::DEAD;
use super::front::{Cell, Front, Label, Weights, is_at_least};
use super::round::{Meeting, Round, heaviest};
use super::setup::Setup;
use super::table::Batch;
use crate::board::word::Word;
use crate::error::Result;
use crate::search::ends::End;

pub(super) struct Search<'a, W> {
    pub setup: &'a Setup<'a, W>,
    pub cutoff: usize,
    pub fronts: [Front<W>; 2],
    /// Makes every play within the cutoff pass through a meeting, and not just one of them.
    pub wants_all: bool,
    /// Those within the cutoff.
    pub meetings: Vec<Meeting<W>>,
    /// The moves that have been made.
    pub work: u64,
}

impl<'a, W: Word> Search<'a, W> {
    /// The ends are at least one jump apart.
    pub fn new(setup: &'a Setup<'a, W>, cutoff: usize) -> Result<Self> {
        let front = |end: End| {
            let mut front = Front::new(setup.ends.length(), setup.budget)?;
            let mut seeds = std::collections::BTreeMap::<Label, Vec<W>>::new();
            for position in setup.ends.at(end).iter().map(|&position| W::narrow(position)) {
                let distances = setup.bound.of(position);
                if setup.rules.orbits.canonical(position) == position && !distances.contains(&DEAD) {
                    seeds.entry(Label::new(end, 0, 0, distances)).or_default().push(position);
                }
            }
            for (label, positions) in seeds {
                let mut batch = Batch::new();
                batch.entries.extend(positions.iter().map(|&position| (position, 0)));
                front.tables[0].improve(&mut batch, 0, setup.budget, |_, _| ())?;
                for chunk in positions.chunks(1024) {
                    let chunks = vec![(chunk.to_vec(), setup.budget.reserve(size_of_val(chunk) as u64)?)];
                    let cost = chunk.iter().map(|&position| setup.cost(end, position)).sum();
                    front.add(label, Cell { chunks, heaviest: heaviest(setup, end, chunk), cost });
                }
            }
            Ok(front)
        };
        let [start, finish]: [Result<Front<W>>; 2] = End::BOTH.map(front);
        Ok(Self { setup, cutoff, fronts: [start?, finish?], wants_all: false, meetings: Vec::new(), work: 0 })
    }

    fn round(&self, end: End, label: Label) -> Round<'_, W> {
        let (own, other) = (&self.fronts[end as usize], &self.fronts[end.opposite() as usize]);
        Round { setup: self.setup, end, own, other, cutoff: self.cutoff, wants_all: self.wants_all, label }
    }

    /// The floors of an end's first cell, once those that are of no use have been dropped.
    fn first(&mut self, end: End) -> Option<Weights> {
        loop {
            let (&label, cell) = self.fronts[end as usize].open.first_key_value()?;
            let floors = self.round(end, label).floors(label);
            if floors.is_some_and(|floors| is_at_least(&cell.heaviest, &floors)) {
                return floors;
            }
            self.fronts[end as usize].open.pop_first();
        }
    }

    /// Expands one cell. `false` if there was none: if any play is within the cutoff, there has then been a meeting.
    pub fn advance(&mut self) -> Result<bool> {
        let [Some(start), Some(finish)] = End::BOTH.map(|end| self.first(end)) else { return Ok(false) };
        let is_forward = self.fronts[0].next_cost() <= self.fronts[1].next_cost();
        let (end, floors) = if is_forward { (End::Start, start) } else { (End::Finish, finish) };
        let Some((label, cell)) = self.fronts[end as usize].open.pop_first() else { return Ok(false) };
        let harvest = self.round(end, label).expand(&cell, &floors)?;
        harvest.cells.into_iter().for_each(|(label, cell)| self.fronts[end as usize].add(label, cell));
        self.meetings.extend(harvest.meetings);
        self.work += harvest.moves_made;
        Ok(true)
    }
}
