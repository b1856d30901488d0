//! The sort method: list every child, sort, and add up the equal ones.
//!
//! It is many times slower than the other two, and is there to check them. So it takes the board's jumps and symmetries
//! as they are, and uses no part of either.

mod bucket;
mod engine;

use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::sync::Arc;

use num_bigint::BigUint;

use self::bucket::Bucket;
use self::engine::SortEngine;
use super::walk::direction::Direction;
use super::walk::driver::{self, Walk, Walked};
use super::walk::enumerator::{Enumerator, Figures, Seed};
use super::walk::session::Session;
use super::walk::sorted::Sink;
use super::walk::tally::Tally;
use crate::board::word::Word;
use crate::board::{Problem, Symmetry};
use crate::error::Result;
use crate::runtime::parallel::prelude::*;
use crate::store::PageStore;

pub(super) struct SortEnumerator<'a, W> {
    session: &'a Session<'a>,
    problem: &'a Problem,
    /// The symmetries to merge.
    group: &'a [Symmetry],
    width: PhantomData<W>,
}

impl<'a, W> SortEnumerator<'a, W> {
    pub fn new(session: &'a Session, problem: &'a Problem, group: &'a [Symmetry]) -> Self {
        Self { session, problem, group, width: PhantomData }
    }
}

impl<W: Word> Enumerator for SortEnumerator<'_, W> {
    type Level = PageStore<Bucket<W>>;
    type Within = Arc<Self::Level>;

    const MEETS_IN_THE_MIDDLE: bool = false;

    fn walk(
        &mut self,
        direction: Direction,
        seed: Seed<Self::Level>,
        figures: Figures,
        walk: Walk<Self::Within>,
    ) -> Result<Walked<Self::Level, Tally>> {
        let Seed::Positions(seeds) = seed else {
            unreachable!("the sort method does not meet in the middle")
        };
        let mut engine =
            SortEngine::new(self.session, (self.problem.board(), self.group), direction, seeds, figures);
        driver::walk(self.session, &mut engine, walk)
    }

    fn visit(&self, level: &Self::Level, each: Sink) -> Result<()> {
        (0..level.len()).into_par_iter().try_for_each(|page| {
            let bucket = level.get(page)?;
            let images = bucket
                .orbits()
                .flat_map(|orbit| self.group.iter().map(|symmetry| symmetry.bits(orbit[0].position.wide())));
            let mut positions = Vec::from_iter(images);
            positions.sort_unstable();
            positions.dedup();
            positions.chunks(4096).for_each(each);
            Ok(())
        })
    }

    fn paths(&self, level: &Self::Level, positions: &[u128]) -> Result<Vec<BigUint>> {
        let of = |&position: &u128| {
            let images = BTreeSet::from_iter(self.group.iter().map(|symmetry| symmetry.bits(position)));
            let least = W::narrow(images.first().copied().unwrap_or(position));
            let page = level.ids().partition_point(|&id| id <= least.scatter()).saturating_sub(1);
            Ok(level.get(page)?.paths(least) / images.len())
        };
        positions.par_iter().map(of).collect()
    }
}
