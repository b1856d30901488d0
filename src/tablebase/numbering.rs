//! Gives each position a number, so that the orbits that can reach a finish lie close together.
//!
//! A number is the XOR of one for each peg, and an orbit is stored under the least number of its images. The top bits
//! are holes that the symmetries map among themselves, so most of their patterns are never least. Next comes the position
//! class, of which most values never win. These two name a *page*, and most pages are known to be empty.

use serde::{Deserialize, Serialize};

use crate::board::orbits::{MAX_IMAGES, Orbits};
use crate::board::word::{Word, low_bits, ones};
use crate::board::{Hole, Problem};
use crate::invariant::class::Classes;
use crate::units::decimal;

/// At most so many holes lie below the top ones. Wider pages would waste more bits on numbers that are not least.
const LOWER_HOLES: usize = 21;

#[derive(Serialize, Deserialize)]
pub(super) struct Numbering {
    /// For each symmetry that keeps the finish, the hole that each hole goes to.
    pub symmetries: Vec<Vec<usize>>,
    /// For each hole, the number of a peg there.
    pub numbers: Vec<Decimal>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Decimal(#[serde(with = "decimal")] pub u128);

/// Which numbers can be stored at all.
pub(super) struct Pages {
    /// A page has 2^`bits` numbers.
    pub bits: u32,
    pub count: u128,
    class_bits: u32,
    /// The classes of the finishes.
    classes: Vec<u128>,
    /// The symmetries, as they act on the top holes.
    tops: Orbits<u128>,
}

impl Numbering {
    /// `backward` comes from `Problem::backward`.
    pub fn new(backward: &Problem) -> (Self, Pages) {
        let (board, group) = (backward.board(), backward.start_symmetries());
        let holes = board.hole_count();
        // The top holes are those with the fewest jumps.
        let touches = |hole: Hole| board.jumps().iter().filter(|jump| jump.mask() & hole.bit() != 0).count();
        let orbit = |hole: Hole| group.iter().map(|symmetry| symmetry.hole(hole)).fold(hole, Hole::min);
        let mut order = Vec::from_iter(board.holes());
        order.sort_by_cached_key(|&hole| (std::cmp::Reverse(touches(hole)), orbit(hole), hole));
        let mut ends = (0..=holes.min(LOWER_HOLES)).rev();
        let is_between =
            |&end: &usize| end == 0 || end == holes || orbit(order[end - 1]) != orbit(order[end]);
        let (lower, top) = order.split_at(ends.find(is_between).unwrap_or(0));
        // Reading order compresses best, by a seventh on the English board.
        let lower: u128 = lower.iter().map(|hole| hole.bit()).sum();

        // Each bit of a number is the parity of the pegs under a mask. A bit of the class takes the place of a hole.
        let classes = Classes::new(board);
        let mask =
            |bit: u32| board.holes().map(|hole| (classes.of(hole.bit()) >> bit & 1) << hole.index()).sum();
        let mut spare: Vec<u128> = (0..classes.bits()).map(mask).collect();
        let (mut plain, mut parities) = (Vec::new(), Vec::new());
        for hole in ones(lower).map(|hole| 1u128 << hole) {
            let Some(at) = spare.iter().position(|mask| mask & hole != 0) else {
                plain.push(hole);
                continue;
            };
            let parity = spare.remove(at);
            spare.iter_mut().filter(|mask| **mask & hole != 0).for_each(|mask| *mask ^= parity);
            parities.push(parity);
        }
        let (bits, class_bits) = (plain.len() as u32, parities.len() as u32);
        let masks =
            Vec::from_iter(plain.into_iter().chain(parities).chain(top.iter().map(|hole| hole.bit())));
        let number = |position: u128| -> u128 {
            masks
                .iter()
                .zip(0..)
                .map(|(mask, bit)| u128::from((position & mask).count_ones() % 2) << bit)
                .sum()
        };

        let class = |start: u128| number(start ^ low_bits(holes)) >> bits & low_bits(class_bits as usize);
        let tops = Orbits::new(top.len(), &group, |symmetry, bit| {
            number(symmetry.hole(top[bit]).bit()) >> (bits + class_bits)
        });
        let count = 1u128.unbounded_shl(holes as u32 - bits).wrapping_sub(1).saturating_add(1);
        let pages = Pages {
            bits,
            count,
            class_bits,
            classes: backward.starts().into_iter().map(class).collect(),
            tops,
        };
        let symmetries =
            group.iter().map(|symmetry| board.holes().map(|hole| symmetry.hole(hole).index()).collect());
        let numbers = board.holes().map(|hole| Decimal(number(hole.bit()))).collect();
        (Self { symmetries: symmetries.collect(), numbers }, pages)
    }

    /// Whether it can be applied to a board of so many holes.
    pub fn fits(&self, holes: usize) -> bool {
        let is_turn = |images: &Vec<usize>| {
            let reached =
                images.iter().fold(0, |reached, &hole| reached | 1u128.unbounded_shl(hole.min(128) as u32));
            images.len() == holes && reached == low_bits(holes)
        };
        self.numbers.len() == holes
            && self.numbers.iter().all(|number| ones(number.0).all(|bit| bit < holes))
            && (1..=MAX_IMAGES).contains(&self.symmetries.len())
            && self.symmetries.iter().all(is_turn)
    }

    /// Takes a bitboard to the numbers of its images.
    pub fn orbits<W: Word>(&self) -> Orbits<W> {
        Orbits::new(self.numbers.len(), &self.symmetries, |images, hole| self.numbers[images[hole]].0)
    }
}

impl Pages {
    pub fn is_possible(&self, page: u128) -> bool {
        let top = page >> self.class_bits;
        self.classes.contains(&(page & low_bits(self.class_bits as usize))) && self.tops.canonical(top) == top
    }
}
