//! The sole survivor: a full block of stones jumps in eight directions on an unbounded grid, until one stone
//! is left, standing where it began.
//!
//! ```
//! use pegcount::games::survivor::Block;
//!
//! let block = Block::new(3, 3)?;
//! assert_eq!(block.solve()?.map(|solution| solution.jumps().count()), Some(8));
//! assert_eq!(block.count(&pegcount::Options::default())?, 3464u32.into());
//! # Ok::<(), pegcount::Error>(())
//! ```

mod check;
mod construct;
mod count;
mod frame;

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;

use super::{Jump, Point};
use crate::error::{Error, Remedy, Result, Setting};
use crate::runtime::{Context, Options};
use crate::units::grouped;

/// The checker keeps four bytes a stone.
const MAX_STONES: u64 = 25_000_000;
/// Each further stone nearly quadruples the time and the memory of a count.
const MAX_COUNTED: i32 = 16;

/// Stones on every cell with `0 <= x < width` and `0 <= y < height`. It is written `4x3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub(crate) width: i32,
    pub(crate) height: i32,
}

/// A checked solution. Its jumps are made afresh on request, so it takes no memory.
#[derive(Clone, Copy, Debug)]
pub struct Solution {
    block: Block,
    survivor: Point,
}

impl Block {
    /// A block of 1 to 25,000,000 stones.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        if !(1..=MAX_STONES).contains(&(u64::from(width) * u64::from(height))) {
            return Err(Error::input(format!("{width}x{height} is outside the limits; {}", limits())));
        }
        Ok(Self { width: width as i32, height: height as i32 })
    }

    /// Constructs a solution and replays it. There is none for a single row of two or more.
    pub fn solve(self) -> Result<Option<Solution>> {
        if self.is_row() {
            return Ok(None);
        }
        Ok(Some(Solution { block: self, survivor: check::replay(self, construct::jumps(self))? }))
    }

    /// Counts the sequences of jumps that solve a block of up to 16 stones, or a single row.
    ///
    /// Of the options it takes the threads, the memory, the time limit and the [`Cancel`](crate::Cancel).
    pub fn count(self, options: &Options) -> Result<BigUint> {
        match self.stones() {
            ..=MAX_COUNTED if frame::Frame::fits(self) => count::solutions(self, &Context::new(options)?),
            _ if self.is_row() => Ok(BigUint::ZERO),
            stones => Err(Error::input(format!(
                "{self} has {} stones, and counting is limited to {MAX_COUNTED}",
                grouped(stones)
            ))
            .or(Remedy::Drop(Setting::Count))),
        }
    }

    pub(crate) fn stones(self) -> i32 {
        self.width * self.height
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = Point> + Clone {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| (x, y)))
    }

    fn is_row(self) -> bool {
        self.width.min(self.height) == 1 && self.stones() > 1
    }
}

fn limits() -> String {
    format!("give sides of 1 or more, and at most {} stones", grouped(MAX_STONES))
}

impl FromStr for Block {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sides = text.split_once(['x', 'X', '×']);
        match sides.map(|(width, height)| (width.trim().parse(), height.trim().parse())) {
            Some((Ok(width), Ok(height))) => Self::new(width, height),
            _ => Err(Error::input(format!("`{text}` is not a block such as 4x3; {}", limits()))),
        }
    }
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl Solution {
    /// Where the last stone begins and ends.
    pub fn survivor(&self) -> Point {
        self.survivor
    }

    /// The jumps, in order.
    pub fn jumps(&self) -> impl Iterator<Item = Jump> + use<> {
        construct::jumps(self.block)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_up_to_30x30_is_solved_but_the_single_rows() {
        for (width, height) in (1..=30).flat_map(|width| (1..=30).map(move |height| (width, height))) {
            let jumps =
                Block::new(width, height).unwrap().solve().unwrap().map(|found| found.jumps().count());
            let possible = (width > 1) == (height > 1);
            assert_eq!(jumps, possible.then_some((width * height - 1) as usize), "{width}x{height}");
        }
    }
}
