//! Finds two large sets of holes that no jump joins, kept by as many symmetries as possible.

use crate::board::word::{low_bits, ones};
use crate::board::{Board, Problem, Symmetry};
use crate::enumerate::walk::choices;
use crate::enumerate::walk::fingerprint::splitmix;
use crate::invariant::class::Classes;
use crate::runtime::Context;

const MAX_HOLES: usize = 50;
/// The middle is kept this small because tables have an entry for each of its patterns.
const MAX_MIDDLE: u32 = 16;
/// On no lattice a position may have a parent for every jump, and the sums of `digits` have room for so many.
const MAX_LISTED_JUMPS: usize = 255;
/// Orbits are counted by looking up every pattern that a symmetry keeps. A 7x7 square's reflection has so many cycles.
const MAX_CYCLES: usize = 28;
/// With more classes than this, the method does without them.
const MAX_CLASS_BITS: u32 = 6;

/// A board in three parts, as bitboards.
#[derive(Clone, Debug)]
pub(crate) struct Cut {
    pub sides: [u64; 2],
    pub middle: u64,
    /// The symmetries that map sides to sides, the identity first. Only one image under them is stored.
    pub symmetries: Vec<Symmetry>,
    /// The position class of each hole, and the bits that a class takes.
    pub classes: Vec<u8>,
    pub class_bits: u32,
}

impl Cut {
    /// The cheapest cut that a seeded hill climb finds, or the reason that the method does not suit the board.
    pub fn find(problem: &Problem, group: &[Symmetry]) -> Result<Self, String> {
        Self::with_sides(problem, group, None)
    }

    /// As [`Self::find`], but a cut that the work folder has on record is taken instead.
    pub fn for_run(problem: &Problem, group: &[Symmetry], context: &Context) -> Result<Self, String> {
        Self::with_sides(
            problem,
            group,
            choices::stored("cut", problem, group, context).and_then(|sides| sides.try_into().ok()),
        )
    }

    /// The name and the value under which a work folder records this cut.
    pub fn choice(&self, problem: &Problem, group: &[Symmetry]) -> (String, Vec<u64>) {
        (choices::name("cut", problem, group), self.sides.to_vec())
    }

    fn with_sides(problem: &Problem, group: &[Symmetry], given: Option<[u64; 2]>) -> Result<Self, String> {
        let (board, holes) = (problem.board(), problem.board().hole_count());
        if holes > MAX_HOLES {
            return Err(format!("it takes up to {MAX_HOLES} holes, and this board has {holes}"));
        }
        let cycles = |symmetry: &Symmetry| {
            (0..holes).filter(|&hole| symmetry.cycle(hole).ilog2() as usize == hole).count()
        };
        if board.is_listed() && board.jumps().len() > MAX_LISTED_JUMPS {
            return Err(format!(
                "it takes a list of up to {MAX_LISTED_JUMPS} jumps, and this board has {}",
                board.jumps().len()
            ));
        } else if board.is_listed()
            && problem.start_symmetries()[1..].iter().any(|symmetry| cycles(symmetry) > MAX_CYCLES)
        {
            return Err("a symmetry of this board leaves too many holes in place".into());
        }
        let classes = Some(Classes::of_starts(problem)).filter(|classes| classes.bits() <= MAX_CLASS_BITS);
        let class_bits = classes.as_ref().map_or(0, Classes::bits);
        let class = |hole: usize| classes.as_ref().map_or(0, |classes| classes.of(1 << hole) as u8);
        let search = Search::new(board, group, class_bits);
        let is_a_cut = |&[a, b]: &[u64; 2]| {
            a & !search.far(0) == 0
                && b & !search.far(a) == 0
                && [a, b] == [a, b].map(|side| search.trimmed(side))
        };
        let sides = given.filter(is_a_cut).unwrap_or_else(|| search.best());
        let middle = low_bits(holes) as u64 & !sides[0] & !sides[1];
        if middle.count_ones() > MAX_MIDDLE {
            return Err(format!(
                "it needs a cut through at most {MAX_MIDDLE} holes, and this board's narrowest has {}",
                middle.count_ones()
            ));
        }
        if sides
            .iter()
            .any(|&side| side.count_ones() > 18 && largest_group(side, class, class_bits) > u16::MAX.into())
        {
            return Err("a side of this board has too few position classes for its size".into());
        }
        let symmetries = group.iter().filter(|symmetry| keeps(symmetry, sides)).cloned().collect();
        Ok(Self { sides, middle, symmetries, classes: (0..holes).map(class).collect(), class_bits })
    }

    pub fn class_of(&self, position: u64) -> usize {
        ones(position.into()).fold(0, |class, hole| class ^ usize::from(self.classes[hole]))
    }

    /// About the memory of the method's tables, most of it the lists of rows that the jumps pair.
    pub fn table_bytes(&self, board: &Board) -> u64 {
        let patterns: u64 = self.sides.iter().map(|side| 1 << side.count_ones()).sum();
        patterns * (12 + 4 * self.symmetries.len() + board.jumps().len() / 3) as u64
    }

    /// The work for each pattern of the board, against that of long rows with no symmetry.
    pub fn cost(&self) -> f64 {
        overhead(self.sides, self.class_bits) / self.symmetries.len() as f64
    }
}

/// The most patterns of a side that share their pegs and class.
fn largest_group(side: u64, class: impl Fn(usize) -> u8, class_bits: u32) -> u64 {
    groups(side, class, class_bits).into_iter().fold(0, u64::max)
}

fn keeps(symmetry: &Symmetry, [a, b]: [u64; 2]) -> bool {
    let images = [a, b].map(|side| symmetry.bits(side.into()) as u64);
    images == [a, b] || images == [b, a]
}

/// About how many patterns of a side share their pegs and class.
fn typical_group(side: u64, class_bits: u32) -> f64 {
    let holes = side.count_ones();
    ((1u64 << holes) as f64 / f64::from(1u32 << class_bits) / (3.0 * f64::from(holes) + 1.0).sqrt()).max(1.0)
}

/// A row costs as much to reach as 200 bits do to OR, and a block as much as 20,000.
fn overhead(sides: [u64; 2], class_bits: u32) -> f64 {
    let [a, b] = sides.map(|side| typical_group(side, class_bits));
    1.0 + 100.0 / a + 100.0 / b + 20_000.0 / (a * b)
}

struct Search<'a> {
    group: &'a [Symmetry],
    class_bits: u32,
    /// For each hole, itself and the holes that share a jump with it.
    near: Vec<u64>,
}

impl<'a> Search<'a> {
    fn new(board: &Board, group: &'a [Symmetry], class_bits: u32) -> Self {
        let mut near: Vec<u64> = board.holes().map(|hole| hole.bit() as u64).collect();
        for jump in board.jumps() {
            ones(jump.mask()).for_each(|hole| near[hole] |= jump.mask() as u64);
        }
        Self { group, class_bits, near }
    }

    fn far(&self, side: u64) -> u64 {
        ones(side.into()).fold(low_bits(self.near.len()) as u64, |far, hole| far & !self.near[hole])
    }

    /// Drops holes until the side's tables are small and no group outgrows a 16-bit ordinal.
    fn trimmed(&self, mut side: u64) -> u64 {
        while side.count_ones() > if self.class_bits >= 2 { 20 } else { 18 } {
            side &= side - 1;
        }
        side
    }

    fn best(&self) -> [u64; 2] {
        let mut draws = 0;
        let mut below = |bound: usize| {
            draws += 1;
            (splitmix(draws) % bound as u64) as usize
        };
        let (holes, mut best, mut least) = (self.near.len(), [0, 0], f64::MAX);
        let mut tried = rustc_hash::FxHashSet::default();
        // Symmetric cuts are few among the good ones, so each climb keeps its sides closed under one symmetry.
        for symmetry in self.group.iter().cycle().take(holes) {
            let orbits: Vec<u64> = (0..holes).map(|hole| symmetry.cycle(hole) as u64).collect();
            let (mut side, mut score) = (orbits[below(holes)], 0);
            for _ in 0..8 * holes {
                let other = self.far(side ^ orbits[below(holes)]);
                let next = self.far(other);
                let product = (next.count_ones() * other.count_ones()) as usize;
                if product + below(12) < score {
                    continue;
                }
                (side, score) = (next, product);
                if tried.insert(next) {
                    let sides = [next, other].map(|side| self.trimmed(side));
                    let middle = holes as u32 - (sides[0] | sides[1]).count_ones();
                    // On a small board one side could take nearly all, but its tables would cost more than the run.
                    let lopsided = sides[0].count_ones().abs_diff(sides[1].count_ones()) > 6;
                    let penalty = if middle > MAX_MIDDLE { 1e9 } else { 1.0 }
                        * if lopsided { 1e4 } else { 1.0 }
                        * (1.0 + 1e-3 * f64::from(middle));
                    let cost = penalty * overhead(sides, self.class_bits)
                        / self.group.iter().filter(|symmetry| keeps(symmetry, sides)).count() as f64;
                    if cost < least {
                        (best, least) = (sides, cost);
                    }
                }
            }
        }
        best
    }
}

/// How many patterns of some holes are in each group, which is a number of pegs and then a class.
pub(super) fn groups(holes: u64, class: impl Fn(usize) -> u8, class_bits: u32) -> Vec<u64> {
    let mut sizes = vec![0u64; (holes.count_ones() as usize + 1) << class_bits];
    sizes[0] = 1;
    for hole in ones(holes.into()) {
        for group in (1 << class_bits..sizes.len()).rev() {
            sizes[group] += sizes[(group - (1 << class_bits)) ^ usize::from(class(hole))];
        }
    }
    sizes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_classic_boards_get_cuts_that_most_of_their_symmetries_keep() {
        for (name, side, middle, symmetries) in
            [("english", 13, 7, 4), ("french", 14, 9, 4), ("diamond", 16, 9, 4), ("wiegleb", 18, 9, 8)]
        {
            let problem = Problem::named(name).unwrap();
            let cut = Cut::find(&problem, &problem.symmetries()).unwrap();
            assert_eq!(
                (cut.sides.map(u64::count_ones), cut.middle.count_ones(), cut.symmetries.len()),
                ([side; 2], middle, symmetries),
                "{name}"
            );
            assert!(
                problem
                    .board()
                    .jumps()
                    .iter()
                    .all(|jump| cut.sides.iter().any(|&side| jump.mask() as u64 & side == 0))
            );
        }
    }
}
