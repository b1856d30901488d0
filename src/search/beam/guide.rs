//! The score by which a beam ranks positions. It only ranks them, so a bad score costs time but cannot cause a wrong
//! verdict.
//!
//! It knows no board by name. A narrow pass from the other end of the problem samples the positions that
//! reach this pass's target, and a peg costs the log-odds against its hole being filled in that sample.
//! A second term counts the pegs that border on empty holes, since scattered pegs cannot be gathered.

use crate::board::rules::Rules;
use crate::board::word::{Word, ones};
use crate::board::{Board, Jump};

/// Costs are in hundredths of a unit of log-odds.
const UNIT: f32 = 100.0;
/// Keeps the log-odds finite for a hole that is filled in all or none of the sample.
const SMOOTHING: f32 = 0.03;

pub(super) struct Guide<W> {
    /// For each level, the cost of a peg in each hole. The last serves for all later levels.
    costs: Vec<Vec<i32>>,
    neighbours: Vec<W>,
    /// The cost of a peg beside an empty hole.
    pub edge: i32,
    /// The most that is added at random, so that each pass breaks ties its own way.
    noise: u64,
}

impl<W: Word> Guide<W> {
    /// A guide that is mostly noise, so that a pass keeps a nearly random sample of each level.
    pub fn random(board: &Board) -> Self {
        let mut neighbours = vec![W::ZERO; board.hole_count()];
        for jump in board.jumps() {
            for (one, other) in [(jump.from, jump.over), (jump.over, jump.from)] {
                neighbours[one.index()] = neighbours[one.index()] | W::narrow(other.bit());
            }
        }
        Self { costs: vec![vec![0; board.hole_count()]], neighbours, edge: 5, noise: 100 }
    }

    /// Steers a pass of `depth` jumps. `opposite` holds the levels of a pass that played backwards from
    /// the target, which is forwards on the complement.
    pub fn towards(board: &Board, rules: &Rules<W>, opposite: &[Vec<W>], depth: usize) -> Self {
        let costs = |level: usize| {
            let sample = &opposite[(depth - level).min(opposite.len() - 1)];
            let mut empty = vec![0.0; board.hole_count()];
            let share = 1.0 / (sample.len() * rules.orbits.order()) as f32;
            for &position in sample {
                for image in &rules.orbits.images(position)[..rules.orbits.order()] {
                    ones(image.wide()).for_each(|hole| empty[hole] += share);
                }
            }
            empty
                .iter()
                .map(|empty| (UNIT * ((empty + SMOOTHING) / (1.0 - empty + SMOOTHING)).ln()) as i32)
                .collect()
        };
        Self { costs: (0..=depth).map(costs).collect(), edge: 60, noise: 30, ..Self::random(board) }
    }

    /// The cost of a position, by the measure of `level`.
    #[inline(always)]
    pub fn cost(&self, level: usize, position: W) -> i32 {
        let costs = self.costs_at(level);
        let edges = |hole: usize| (self.neighbours[hole] & !position).wide().count_ones() as i32;
        ones(position.wide()).map(|hole| costs[hole] + self.edge * edges(hole)).sum()
    }

    /// What a jump adds to [`Self::cost`].
    #[inline(always)]
    pub fn change(&self, level: usize, mut position: W, jump: Jump) -> i32 {
        let mut change = 0;
        for (hole, sign) in [(jump.from, -1), (jump.over, -1), (jump.to, 1)] {
            let beside = self.neighbours[hole.index()];
            let (empty, filled) =
                ((beside & !position).wide().count_ones(), (beside & position).wide().count_ones());
            change +=
                sign * (self.costs_at(level)[hole.index()] + self.edge * (empty as i32 - filled as i32));
            position = position ^ W::narrow(hole.bit());
        }
        change
    }

    #[inline(always)]
    pub fn noise(&self, position: W, salt: u64) -> i32 {
        (((position.scatter().wrapping_mul(2 * salt + 1) >> 32) * self.noise) >> 32) as i32
    }

    #[inline(always)]
    fn costs_at(&self, level: usize) -> &[i32] {
        &self.costs[level.min(self.costs.len() - 1)]
    }
}
