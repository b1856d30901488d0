//! Drops the positions that a filter shows to be losing. All the filters are weighed at once, each in a vector's lane.
//!
//! Every parent of a winning position is winning, so the paths into those are untouched.

use std::array::from_fn;

use super::filter::PagodaFilter;
use crate::board::word::Word;
use crate::board::{Board, Hole};

/// Up to `N` filters. With none it drops nothing.
pub(crate) struct Pruner<'a, const N: usize> {
    board: &'a Board,
    /// The hole of each bit of the words that are weighed.
    order: Vec<Hole>,
    filters: Vec<PagodaFilter>,
    /// For each byte of a word and each value of it, its pegs' weight.
    tables: Vec<[[i16; N]; 256]>,
    /// For each of the board's jumps, how much lighter it makes a position.
    losses: Vec<[i16; N]>,
    /// The floors, negated.
    base: [i16; N],
}

impl<'a, const N: usize> Pruner<'a, N> {
    pub fn new(board: &'a Board, order: impl IntoIterator<Item = Hole>) -> Self {
        let order = order.into_iter().collect();
        Self { board, order, filters: Vec::new(), tables: Vec::new(), losses: Vec::new(), base: [0; N] }
    }

    pub fn is_full(&self) -> bool {
        self.filters.len() == N
    }

    /// Takes the filter, unless it is known or no lane is left.
    pub fn add(&mut self, filter: PagodaFilter) {
        if self.is_full() || self.filters.contains(&filter) {
            return;
        }
        let (lane, weight) = (self.filters.len(), |hole: Hole| filter.weights[hole.index()]);
        self.tables.resize(self.order.len().div_ceil(8), [[0; N]; 256]);
        for (table, holes) in self.tables.iter_mut().zip(self.order.chunks(8)) {
            for value in 1..1usize << holes.len() {
                let lowest = holes[value.trailing_zeros() as usize];
                table[value][lane] = table[value & (value - 1)][lane] + weight(lowest);
            }
        }
        self.losses.resize(self.board.jumps().len(), [0; N]);
        for (losses, jump) in self.losses.iter_mut().zip(self.board.jumps()) {
            losses[lane] = weight(jump.from) + weight(jump.over) - weight(jump.to);
        }
        self.base[lane] = -filter.floor;
        self.filters.push(filter);
    }

    /// How much weight the position can lose and still reach a finish, or `None` if there are no filters.
    #[inline(always)]
    pub fn slack<W: Word>(&self, mut word: W) -> Option<[i16; N]> {
        let mut slack = self.base;
        for table in &self.tables {
            let weights = &table[usize::from(word.wide() as u8)];
            slack = from_fn(|lane| slack[lane].wrapping_add(weights[lane]));
            word = word >> 8;
        }
        (!self.tables.is_empty()).then_some(slack)
    }

    #[inline(always)]
    pub fn keeps<W: Word>(&self, word: W) -> bool {
        self.slack(word).is_none_or(|slack| slack.iter().fold(0, |signs, spare| signs | spare) >= 0)
    }

    /// Whether it keeps the position after a jump, given the slack before.
    #[inline(always)]
    pub fn allows(&self, slack: &[i16; N], jump: usize) -> bool {
        slack.iter().zip(&self.losses[jump]).fold(true, |allowed, (slack, loss)| allowed & (slack >= loss))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Problem;

    #[test]
    fn the_sums_in_lanes_agree_with_plain_ones() {
        let (mut random, problem) = (fastrand::Rng::with_seed(4), Problem::named("rectangle:25x5").unwrap());
        let board = problem.board();
        let mut order: Vec<Hole> = board.holes().collect();
        random.shuffle(&mut order);
        let word =
            |position: u128| order.iter().rfold(0, |word, hole| word << 1 | position >> hole.index() & 1);
        let (mut pruner, mut filters, mut kept) = (Pruner::<16>::new(board, order.clone()), Vec::new(), 0);
        while !pruner.is_full() {
            let weights = board.holes().map(|_| random.i16(-127..=127)).collect();
            filters.push(PagodaFilter { weights, floor: random.i16(-1200..0) });
            pruner.add(filters[filters.len() - 1].clone());
            let keeps = |position| !filters.iter().any(|filter| filter.rules_out(position));
            for _ in 0..500 {
                let at = random.usize(..board.jumps().len());
                let jump = board.jumps()[at];
                let parent = random.u128(..1 << 125) & !jump.mask() | jump.needs();
                assert_eq!(pruner.keeps(word(parent)), keeps(parent));
                assert_eq!(
                    pruner.allows(&pruner.slack(word(parent)).unwrap(), at),
                    keeps(parent ^ jump.mask())
                );
                kept += usize::from(keeps(parent));
            }
        }
        assert!((500..7500).contains(&kept), "{kept}");
    }
}
