//! Nuclear pennies: a penny on a strip splits into one on each neighbouring square, and two such fuse back.
//!
//! ```
//! use pegcount::games::pennies::{self, Answer, Strip};
//!
//! let Answer::Possible(route) = pennies::solve(&"7".parse()?, &"1".parse()?, Strip::OneWay)? else {
//!     panic!("a penny can move six squares");
//! };
//! assert_eq!(route.moves.len(), 18);
//! # Ok::<(), pegcount::Error>(())
//! ```

mod check;
mod construct;
mod polynomial;
mod search;
mod stacks;

use std::fmt;

use num_bigint::BigUint;

use crate::error::{Error, Remedy, Result, Setting};

pub(crate) use polynomial::Remainder;
pub use stacks::Stacks;

/// Whether the strip has an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strip {
    /// Squares 0, 1, 2, ... A penny on square 0 cannot split.
    OneWay,
    /// Every whole number is a square.
    TwoWay,
}

impl Strip {
    fn has_middle(self, square: i32) -> bool {
        self == Self::TwoWay || square > 0
    }
}

/// A move, named by its middle square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Move {
    /// A penny here becomes one on each side.
    Split(i32),
    /// A penny on each side becomes one here.
    Fuse(i32),
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Split(square) => write!(f, "split {square}"),
            Self::Fuse(square) => write!(f, "fuse {square}"),
        }
    }
}

/// A way from one configuration to another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Route {
    /// The moves, in order.
    pub moves: Vec<Move>,
    /// If the moves are proved the fewest, how many sequences are as short.
    pub shortest_ways: Option<BigUint>,
}

/// Why one configuration cannot become another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// Their polynomials differ modulo x² - x + 1.
    Invariant,
    /// The start allows no move.
    StuckStart,
    /// The finish allows no move, so none leads to it.
    StuckFinish,
}

/// Whether one configuration can become another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Answer {
    /// It can, like this.
    Possible(Route),
    /// It cannot, for this reason.
    Impossible(Obstacle),
}

/// Decides whether `from` can become `to`. The route is a shortest one if a short search finds it, and is
/// otherwise constructed. One of more than 5,000,000 moves is refused.
pub fn solve(from: &Stacks, to: &Stacks, strip: Strip) -> Result<Answer> {
    if let Some(square) = from.squares().chain(to.squares()).find(|&square| !strip.has_middle(square + 1)) {
        return Err(Error::input(format!("the strip starts at square 0, so it has no square {square}"))
            .or(Remedy::give(Setting::TwoWay, "")));
    }
    if Remainder::of(from) != Remainder::of(to) {
        return Ok(Answer::Impossible(Obstacle::Invariant));
    }
    let stuck = |stacks: &Stacks| from != to && !stacks.squares().any(|square| strip.has_middle(square));
    if stuck(from) {
        return Ok(Answer::Impossible(Obstacle::StuckStart));
    }
    if stuck(to) {
        return Ok(Answer::Impossible(Obstacle::StuckFinish));
    }
    let net = polynomial::net_splits(from, to);
    let moves = construct::moves(from, to, &net, strip)?;
    let route =
        search::shortest(from, &net, strip, moves.len()).unwrap_or(Route { moves, shortest_ways: None });
    check::replay(from, to, strip, &route.moves)?;
    Ok(Answer::Possible(route))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn stacks(counts: &[u8], first: i32) -> Stacks {
        Stacks::new((first..).zip(counts.iter().map(|&count| count.into()))).unwrap()
    }

    #[test]
    fn distances_and_ways_agree_with_a_plain_search() {
        for (strip, first, start) in [(Strip::OneWay, 0, 2), (Strip::TwoWay, -8, 8)] {
            let mut counts = [0u8; 17];
            (counts[start], counts[start + 1]) = (1, u8::from(strip == Strip::OneWay));
            let from = stacks(&counts, first);
            let mut seen = BTreeMap::from([(counts, 1u64)]);
            let mut level = seen.clone();
            for distance in 1..=7 {
                let mut next = BTreeMap::new();
                for (counts, ways) in &level {
                    for (middle, sign) in (1..16).flat_map(|middle| [(middle, 1), (middle, -1)]) {
                        let mut child = counts.map(i16::from);
                        (child[middle - 1], child[middle + 1]) =
                            (child[middle - 1] + sign, child[middle + 1] + sign);
                        child[middle] -= sign;
                        if child.iter().all(|&count| count >= 0)
                            && !seen.contains_key(&child.map(|c| c as u8))
                        {
                            *next.entry(child.map(|count| count as u8)).or_default() += ways;
                        }
                    }
                }
                for (counts, &ways) in &next {
                    let Answer::Possible(route) = solve(&from, &stacks(counts, first), strip).unwrap() else {
                        panic!("{counts:?} was reached");
                    };
                    assert_eq!(
                        (route.moves.len(), route.shortest_ways),
                        (distance, Some(BigUint::from(ways)))
                    );
                }
                seen.extend(next.clone());
                level = next;
            }
        }
    }

    #[test]
    fn any_movable_configurations_with_one_invariant_are_joined_by_the_construction() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut joined = 0;
        while joined < 2000 {
            let (strip, first) = if random.bool() { (Strip::OneWay, 0) } else { (Strip::TwoWay, -9) };
            let mut pick = || {
                let piles = (0..random.usize(1..5)).map(|_| (first + random.i32(0..30), random.u64(1..6)));
                Stacks::new(piles).unwrap()
            };
            let (from, to) = (pick(), pick());
            let movable =
                [&from, &to].iter().all(|stacks| stacks.squares().any(|square| strip.has_middle(square)));
            if movable && Remainder::of(&from) == Remainder::of(&to) {
                let moves = construct::moves(&from, &to, &polynomial::net_splits(&from, &to), strip).unwrap();
                check::replay(&from, &to, strip, &moves).unwrap();
                joined += 1;
            }
        }
    }

    #[test]
    fn a_single_pile_moves_by_sixes_and_keeps_its_size() {
        let piles = || (1..15).flat_map(|square| (1..4).map(move |size| (square, size)));
        for (from, to) in piles().flat_map(|from| piles().map(move |to| (from, to))) {
            let [before, after] = [from, to].map(|pile| Remainder::of(&Stacks::new([pile]).unwrap()));
            assert_eq!(before == after, (from.0 - to.0) % 6 == 0 && from.1 == to.1);
        }
    }
}
