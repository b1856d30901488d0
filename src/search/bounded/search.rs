//! Decides whether a play has at most so many moves, by a search from both ends.
//!
//! Each end keeps the positions that it has reached by whole moves, and those not yet expanded are open. A play that
//! has not been found passes through an open position of each end, one before the other. So a bucket is dropped when no
//! bucket of the other end can follow it within the cutoff, and the search is over when one end has none left. Any
//! order of expansion is sound. The buckets with the least waste go first, at the end where they cost less.

use super::bound::DEAD;
use super::expansion::{Expansion, Meeting, heaviest};
use super::frontier::{Bucket, Frontier, Label, Weights, is_at_least};
use super::setup::Setup;
use super::table::Batch;
use crate::board::word::Word;
use crate::error::Result;
use crate::search::ends::End;

pub(super) struct Search<'a, W> {
    pub setup: &'a Setup<'a, W>,
    pub cutoff: usize,
    pub frontiers: [Frontier<W>; 2],
    /// Makes every play within the cutoff pass through a meeting, and not just one of them.
    pub wants_all: bool,
    /// The meetings so far whose moves are within the cutoff.
    pub meetings: Vec<Meeting<W>>,
    /// The moves that have been made.
    pub work: u64,
}

impl<'a, W: Word> Search<'a, W> {
    /// The ends are at least one jump apart.
    pub fn new(setup: &'a Setup<'a, W>, cutoff: usize) -> Result<Self> {
        let frontier = |end: End| {
            let mut frontier = Frontier::new(setup.ends.length(), setup.budget)?;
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
                frontier.tables[0].improve(&mut batch, 0, setup.budget, |_, _| ())?;
                for chunk in positions.chunks(1024) {
                    let chunks = vec![(chunk.to_vec(), setup.budget.reserve(size_of_val(chunk) as u64)?)];
                    let cost = chunk.iter().map(|&position| setup.cost(end, position)).sum();
                    frontier.add(label, Bucket { chunks, heaviest: heaviest(setup, end, chunk), cost });
                }
            }
            Ok(frontier)
        };
        let [start, finish]: [Result<Frontier<W>>; 2] = End::BOTH.map(frontier);
        Ok(Self {
            setup,
            cutoff,
            frontiers: [start?, finish?],
            wants_all: false,
            meetings: Vec::new(),
            work: 0,
        })
    }

    fn expansion(&self, end: End, label: Label) -> Expansion<'_, W> {
        let (own, other) = (&self.frontiers[end as usize], &self.frontiers[end.opposite() as usize]);
        Expansion {
            setup: self.setup,
            end,
            own,
            other,
            cutoff: self.cutoff,
            wants_all: self.wants_all,
            label,
        }
    }

    /// Drops an end's first buckets while they cannot be in a play, and gives the floors of the first that can.
    fn first(&mut self, end: End) -> Option<Weights> {
        loop {
            let (&label, bucket) = self.frontiers[end as usize].open.first_key_value()?;
            let floors = self.expansion(end, label).floors(label);
            if floors.is_some_and(|floors| is_at_least(&bucket.heaviest, &floors)) {
                return floors;
            }
            self.frontiers[end as usize].open.pop_first();
        }
    }

    /// Expands one bucket. `false` if none was left: if any play is within the cutoff, there has then been a meeting.
    pub fn advance(&mut self) -> Result<bool> {
        let [Some(start), Some(finish)] = End::BOTH.map(|end| self.first(end)) else { return Ok(false) };
        let is_forward = self.frontiers[0].next_cost() <= self.frontiers[1].next_cost();
        let (end, floors) = if is_forward { (End::Start, start) } else { (End::Finish, finish) };
        let Some((label, bucket)) = self.frontiers[end as usize].open.pop_first() else { return Ok(false) };
        let successors = self.expansion(end, label).expand(&bucket, &floors)?;
        successors
            .buckets
            .into_iter()
            .for_each(|(label, bucket)| self.frontiers[end as usize].add(label, bucket));
        self.meetings.extend(successors.meetings);
        self.work += successors.moves_made;
        Ok(true)
    }
}
