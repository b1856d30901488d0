//! A configuration, and its notation.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::units::grouped;

const MAX_SQUARE: u32 = 1_000_000;
const MAX_PENNIES: u64 = 1_000_000_000_000;

/// How many pennies are on each square.
///
/// It is written as a list of squares, each repeated or with a count: `0,2,2,7x1000`. No pennies is `none`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stacks(BTreeMap<i32, u64>);

impl Stacks {
    /// From pairs of square and pennies. Squares lie within a million of 0, and hold 10¹² pennies in all.
    pub fn new(piles: impl IntoIterator<Item = (i32, u64)>) -> Result<Self> {
        let (mut stacks, mut total) = (BTreeMap::new(), 0u64);
        for (square, pennies) in piles.into_iter().filter(|pile| pile.1 > 0) {
            total = total.saturating_add(pennies);
            if square.unsigned_abs() > MAX_SQUARE || total > MAX_PENNIES {
                return Err(Error::input(format!("that is past the limit; {}", limits())));
            }
            *stacks.entry(square).or_default() += pennies;
        }
        Ok(Self(stacks))
    }

    /// Each square that holds pennies, from the left, with their number.
    pub fn piles(&self) -> impl Iterator<Item = (i32, u64)> {
        self.0.iter().map(|(&square, &pennies)| (square, pennies))
    }

    pub(crate) fn squares(&self) -> impl Iterator<Item = i32> {
        self.0.keys().copied()
    }

    pub(crate) fn on(&self, square: i32) -> u64 {
        self.0.get(&square).copied().unwrap_or(0)
    }

    /// Makes a move that is known to be legal.
    pub(crate) fn play(&mut self, step: super::Move) {
        let (middle, outwards) = match step {
            super::Move::Split(middle) => (middle, 1),
            super::Move::Fuse(middle) => (middle, -1),
        };
        for (square, change) in [(middle - 1, outwards), (middle, -outwards), (middle + 1, outwards)] {
            match self.on(square).saturating_add_signed(change) {
                0 => self.0.remove(&square),
                pennies => self.0.insert(square, pennies),
            };
        }
    }
}

fn limits() -> String {
    format!("use squares within {} of 0, and at most {} pennies", grouped(MAX_SQUARE), grouped(MAX_PENNIES))
}

impl FromStr for Stacks {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("none") {
            return Ok(Self::default());
        }
        let pile = |item: &str| {
            let (square, pennies) = item.split_once(['x', 'X']).unwrap_or((item, "1"));
            square.trim().parse().ok().zip(pennies.trim().parse().ok()).ok_or_else(|| {
                let form = "list squares as 0,2,2 or a stack as 7x1000";
                Error::input(format!("`{item}` is not a square or a stack; {form}; {}", limits()))
            })
        };
        Self::new(text.split(',').map(pile).collect::<Result<Vec<_>>>()?)
    }
}

impl fmt::Display for Stacks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pile = |(square, pennies)| {
            if pennies == 1 { format!("{square}") } else { format!("{square}x{pennies}") }
        };
        let piles: Vec<String> = self.piles().map(pile).collect();
        f.write_str(&if piles.is_empty() { "none".into() } else { piles.join(",") })
    }
}
