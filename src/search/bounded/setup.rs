//! What a search works with: the ends, the rules, the bounds and the pagodas.

use super::bound::Bound;
use super::frontier::{LANES, Weights};
use super::mover::Mover;
use crate::board::rules::Rules;
use crate::board::word::{Word, low_bits};
use crate::invariant::filter::PagodaFilter;
use crate::invariant::pruner::Pruner;
use crate::runtime::Budget;
use crate::search::ends::{End, Ends};

/// What all the threads of one search share and never change.
pub(super) struct Setup<'a, W> {
    pub ends: &'a Ends<'a>,
    pub budget: &'a Budget,
    pub rules: &'a Rules<W>,
    pub movers: [Mover<'a, W>; 2],
    pub bound: Bound<W>,
    pub has_pagodas: bool,
    pagodas: Pruner<'a, LANES>,
    /// The weights of the full board. A position weighs this less its complement, which converts between the two ends.
    pub whole: Weights,
}

impl<'a, W: Word> Setup<'a, W> {
    pub fn new(
        ends: &'a Ends,
        rules: &'a Rules<W>,
        budget: &'a Budget,
        bound: Bound<W>,
        weights: &[Vec<i16>],
    ) -> Self {
        let mut pagodas = Pruner::new(ends.board, ends.board.holes());
        weights.iter().for_each(|weights| pagodas.add(PagodaFilter { weights: weights.clone(), floor: 0 }));
        let whole = pagodas.slack(low_bits(ends.board.hole_count())).unwrap_or([0; _]);
        let movers = End::BOTH.map(|end| Mover::new(ends.board, rules, end));
        Self { ends, budget, rules, movers, bound, has_pagodas: !weights.is_empty(), pagodas, whole }
    }

    #[inline(always)]
    pub fn weigh(&self, position: W) -> Weights {
        self.pagodas.slack(position).unwrap_or([0; _])
    }

    /// About the work of expanding a position.
    pub fn cost(&self, end: End, position: W) -> f64 {
        1.0 + self.movers[end as usize].count_moves(position)
    }
}
