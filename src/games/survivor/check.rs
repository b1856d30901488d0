//! Replays a solution, following each stone. It knows the rules, and nothing of the construction.

use std::num::NonZeroU32;

use rustc_hash::FxHashMap;

use super::Block;
use crate::board::Lattice;
use crate::error::{Error, Result};
use crate::games::{Jump, Point};

/// A stone is known by the cell where it began, counted from 1 in the block's own order.
type Stone = Option<NonZeroU32>;

struct Grid {
    block: Block,
    inside: Vec<Stone>,
    outside: FxHashMap<Point, NonZeroU32>,
}

impl Grid {
    /// Puts a stone or nothing on a cell, and returns what was there.
    fn swap(&mut self, (x, y): Point, stone: Stone) -> Stone {
        if (0..self.block.width).contains(&x) && (0..self.block.height).contains(&y) {
            return std::mem::replace(&mut self.inside[(y * self.block.width + x) as usize], stone);
        }
        match stone {
            Some(stone) => self.outside.insert((x, y), stone),
            None => self.outside.remove(&(x, y)),
        }
    }
}

/// Returns the survivor's cell, if every jump is legal and one stone ends alone where it began.
pub(super) fn replay(block: Block, jumps: impl Iterator<Item = Jump>) -> Result<Point> {
    let fault =
        |what: String| Err(Error::check(format!("{block} failed its replay: {what}; please report this")));
    let inside = (1..=block.stones() as u32).map(NonZeroU32::new).collect();
    let mut grid = Grid { block, inside, outside: FxHashMap::default() };
    for jump in jumps {
        let (jumper, taken) = (grid.swap(jump.from, None), grid.swap(jump.over(), None));
        let blocked = grid.swap(jump.to, jumper).is_some();
        if jumper.is_none() || taken.is_none() || blocked || !jump.follows(Lattice::Diagonal) {
            return fault(format!("{jump} is illegal"));
        }
    }
    let cells = block.cells().zip(1..).zip(grid.inside);
    let mut left = cells.filter_map(|((cell, expected), stone)| Some((cell, stone?.get() == expected)));
    match (left.next(), left.next()) {
        (Some((cell, true)), None) if grid.outside.is_empty() => Ok(cell),
        _ => fault("it does not end with one stone where that stone began".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn survivor(width: u32, height: u32, jumps: &[(Point, Point)]) -> Option<Point> {
        replay(Block::new(width, height).unwrap(), jumps.iter().map(|&(from, to)| Jump { from, to })).ok()
    }

    #[test]
    fn each_broken_rule_is_caught() {
        let tour = [((1, 0), (-1, 0)), ((-1, 0), (1, 2)), ((1, 2), (1, 0))];
        assert_eq!(survivor(2, 2, &tour), Some((1, 0)));
        assert_eq!(survivor(2, 2, &tour[..2]), None);
        assert_eq!(survivor(2, 2, &tour[1..]), None);
        assert_eq!(survivor(3, 1, &[((0, 0), (2, 0))]), None);
        assert_eq!(survivor(2, 1, &[((0, 0), (2, 0))]), None);
    }

    /// Every sequence of jumps that leaves one stone, with no pruning and no edge.
    fn games(stones: &[Point], played: &mut Vec<Jump>, visit: &mut impl FnMut(&[Jump], Point)) {
        if let [last] = stones {
            visit(played, *last);
        }
        for (&from, &over) in stones.iter().flat_map(|from| stones.iter().map(move |over| (from, over))) {
            let to = (2 * over.0 - from.0, 2 * over.1 - from.1);
            if (over.0 - from.0).abs().max((over.1 - from.1).abs()) == 1 && !stones.contains(&to) {
                let left = stones.iter().copied().filter(|&cell| cell != from && cell != over);
                played.push(Jump { from, to });
                games(&left.chain([to]).collect::<Vec<_>>(), played, visit);
                played.pop();
            }
        }
    }

    #[test]
    fn of_all_games_the_checker_accepts_as_many_as_are_counted() {
        let mut impostors = 0;
        for (width, height) in [(1, 1), (1, 2), (5, 1), (2, 2), (2, 3), (3, 2), (4, 2), (3, 3)] {
            let block = Block::new(width, height).unwrap();
            let mut accepted = 0u32;
            games(&block.cells().collect::<Vec<_>>(), &mut Vec::new(), &mut |jumps, last| {
                let passes = replay(block, jumps.iter().copied()).is_ok();
                accepted += u32::from(passes);
                impostors += u32::from(!passes && block.cells().any(|cell| cell == last));
            });
            assert_eq!(block.count(&Default::default()).unwrap(), accepted.into(), "{block}");
        }
        assert!(impostors > 0, "some games end on the cell of another stone");
    }
}
