//! Builds a cross's solution from a base solution and Sillke's package, in time linear in the board.
//!
//! Suppose that at some moment an arm's last row is empty and a peg stands at one end of the row before.
//! The package borrows that peg, clears two further full rows and puts it back, so the rest of the solution
//! is none the wiser. After its fourth jump the two new rows look as the old two did, so packages nest.
//!
//! ```text
//!   o . o o      . . o .      o . . .
//!   ? . o o  ->  ? o . .  ->  ? . . .
//!   ? . o o      ? o . .      ? . . .
//! ```

use std::sync::LazyLock;

use super::bases::BASES;
use super::{Arms, DIRECTIONS, orientations};
use crate::board::{Cell, Jump, Problem};
use crate::error::{Error, Result};
use crate::formats::moves;

/// From and to, as offsets from the core's centre.
type Leap = [Cell; 2];

/// From and to as (rows beyond the old last row, lane), the borrowed peg's lane being 1.
const PACKAGE: [[(i32, i32); 2]; 6] = [
    [(2, 1), (0, 1)],
    [(-1, 1), (1, 1)],
    [(2, 0), (0, 0)],
    [(2, -1), (0, -1)],
    [(0, -1), (0, 1)],
    [(1, 1), (-1, 1)],
];
/// The jumps that a package makes before the next one begins.
const BEFORE_NESTING: usize = 4;

/// A moment at which the package fits an arm.
#[derive(Clone, Copy, Debug)]
struct Opening {
    after_jumps: usize,
    /// The side of the arm, 1 or -1, on which the borrowed peg stands.
    side: i32,
}

#[derive(Debug)]
struct Base {
    arms: Arms,
    leaps: Vec<Leap>,
    openings: [Option<Opening>; 4],
}

static LIBRARY: LazyLock<Vec<Base>> =
    LazyLock::new(|| BASES.iter().filter_map(|&(arms, moves)| Base::read(arms, moves)).collect());

/// The offset from the centre of a place on an arm.
fn on_arm(arm: usize, distance: i32, lane: i32) -> Cell {
    let (x, y) = DIRECTIONS[arm];
    (distance * x + lane * y, distance * y + lane * x)
}

impl Base {
    /// Plays the moves, and notes the first opening on each arm.
    fn read(arms: Arms, moves: &str) -> Option<Self> {
        let problem = arms.problem().ok()?;
        let (board, (x, y), mut position) = (problem.board(), arms.centre(), problem.start().clone());
        let mut base = Self { arms, leaps: Vec::new(), openings: [None; 4] };
        for step in moves::read(board, Default::default(), moves).ok()? {
            position.play(step.jumps(board).next()?);
            base.leaps.push([step.from, step.to].map(|hole| board.cell(hole)).map(|(u, v)| (u - x, v - y)));
            let has_peg = |(u, v): Cell| board.at((x + u, y + v)).is_some_and(|hole| position.has_peg(hole));
            for (arm, opening) in base.openings.iter_mut().enumerate() {
                let tip = arms.0[arm] as i32 + 1;
                if opening.is_none() && !(-1..=1).any(|lane| has_peg(on_arm(arm, tip, lane))) {
                    let side = [1, -1].into_iter().find(|&side| has_peg(on_arm(arm, tip - 1, side)));
                    *opening = side.map(|side| Opening { after_jumps: base.leaps.len(), side });
                }
            }
        }
        Some(base)
    }

    /// How many packages each arm needs to grow to the length given, if they fit.
    fn packages(&self, arms: Arms) -> Option<[u32; 4]> {
        let fitted = |arm: usize| {
            let extra = arms.0[arm].checked_sub(self.arms.0[arm])?;
            (extra % 2 == 0 && (extra == 0 || self.openings[arm].is_some())).then_some(extra / 2)
        };
        Some([fitted(0)?, fitted(1)?, fitted(2)?, fitted(3)?])
    }
}

/// A base solution, the way to turn it, and the packages on each of its arms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    base: &'static Base,
    orientation: [usize; 4],
    packages: [u32; 4],
}

impl Recipe {
    pub fn of(arms: Arms) -> Option<Self> {
        LIBRARY.iter().find_map(|base| {
            orientations().find_map(|orientation| {
                Some(Self { base, orientation, packages: base.packages(arms.seen_from(orientation))? })
            })
        })
    }

    pub fn base(&self) -> Arms {
        self.base.arms
    }

    pub fn packages(&self) -> u32 {
        self.packages.iter().sum()
    }

    fn leaps(&self) -> Vec<Leap> {
        let mut leaps = Vec::new();
        for (index, &leap) in self.base.leaps.iter().enumerate() {
            leaps.push(leap);
            for (arm, opening) in self.base.openings.iter().enumerate() {
                let Some(Opening { side, .. }) = opening.filter(|opening| opening.after_jumps == index + 1)
                else {
                    continue;
                };
                let tips =
                    (0..self.packages[arm]).map(|package| (self.base.arms.0[arm] + 1 + 2 * package) as i32);
                let (opening, closing) = PACKAGE.split_at(BEFORE_NESTING);
                for (tip, part) in
                    tips.clone().map(|tip| (tip, opening)).chain(tips.rev().map(|tip| (tip, closing)))
                {
                    leaps.extend(
                        part.iter().map(|leap| leap.map(|(row, lane)| on_arm(arm, tip + row, side * lane))),
                    );
                }
            }
        }
        let (right, down) = (DIRECTIONS[self.orientation[1]], DIRECTIONS[self.orientation[2]]);
        let turned = |(x, y): Cell| (x * right.0 + y * down.0, x * right.1 + y * down.1);
        leaps.into_iter().map(|leap| leap.map(turned)).collect()
    }
}

/// A replayed solution, if the problem is a solvable cross from its centre to its centre or to anywhere.
pub(crate) fn construct(problem: &Problem) -> Result<Option<Vec<Jump>>> {
    let Some((arms, recipe)) = Arms::of(problem).and_then(|arms| Some((arms, Recipe::of(arms)?))) else {
        return Ok(None);
    };
    let (board, (x, y), mut position) = (problem.board(), arms.centre(), problem.start().clone());
    let hole = |(u, v): Cell| board.at((x + u, y + v));
    let played = |[from, to]: Leap| {
        let over = ((from.0 + to.0) / 2, (from.1 + to.1) / 2);
        let jump = Jump { from: hole(from)?, over: hole(over)?, to: hole(to)? };
        position.allows(jump).then(|| position.play(jump)).map(|()| jump)
    };
    let jumps: Option<Vec<Jump>> = recipe.leaps().into_iter().map(played).collect();
    if jumps.is_none() || position != problem.start().complement() {
        return Err(Error::check(format!(
            "the solution built for cross:{arms} does not replay; please report this as a bug"
        )));
    }
    Ok(jumps)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An arm longer than any base's needs a package, and then takes one more or one fewer just as well.
    /// So arms of up to two more than the longest stand for all lengths.
    #[test]
    fn every_cross_is_built_but_the_strips_and_five_others() {
        assert_eq!(LIBRARY.len(), BASES.len());
        let longest = BASES.iter().flat_map(|(arms, _)| arms.0).max().unwrap();
        let mut unbuilt = Vec::new();
        for arms in Arms::all(longest + 2) {
            if construct(&arms.problem().unwrap()).unwrap().is_none() && !arms.is_strip() {
                unbuilt.push(arms.to_string());
            }
        }
        assert_eq!(unbuilt, ["0,0,2,2", "0,1,1,1", "0,1,3,1", "1,1,1,1", "1,1,1,3"]);
    }

    #[test]
    fn long_arms_are_built_in_every_orientation() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..40 {
            let arms = Arms([2..60, 0..3, 1..60, 2..4].map(|range| random.u32(range)));
            for arms in orientations().map(|orientation| arms.seen_from(orientation)) {
                assert_eq!(construct(&arms.problem().unwrap()).unwrap().unwrap().len(), arms.holes() - 2);
            }
        }
    }

    #[test]
    fn other_problems_are_left_alone() {
        let cross = || Problem::named("cross:2,3,2,2").unwrap();
        for problem in [
            Problem::named("french"),
            cross().vacate("d3"),
            cross().finish_on("d1"),
            Problem::named("rectangle:5x5"),
        ] {
            assert_eq!(construct(&problem.unwrap()).unwrap(), None);
        }
    }
}
