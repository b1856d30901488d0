//! Conway's argument, in exact arithmetic.
//!
//! Each step towards the goal multiplies a cell's weight by the golden ratio φ. As φ² = φ + 1, no jump gains
//! weight. A finite army weighs less than the whole half-plane, so it cannot reach a goal that weighs as much.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul};

use num_bigint::BigInt;
use num_traits::Zero;

use super::field::Field;

/// The number `units + phis * φ`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Golden {
    pub units: BigInt,
    pub phis: BigInt,
}

impl Golden {
    fn new(units: i32, phis: i32) -> Self {
        Self { units: units.into(), phis: phis.into() }
    }

    fn power(exponent: i32) -> Self {
        let base = if exponent < 0 { Self::new(-1, 1) } else { Self::new(0, 1) };
        (0..exponent.abs()).fold(Self::new(1, 0), |power, _| power * base.clone())
    }

    /// Twice the difference is `whole + roots * √5`, and the term with the greater square gives the sign.
    pub fn compare(&self, other: &Self) -> Ordering {
        let roots = &self.phis - &other.phis;
        let whole: BigInt = 2 * (&self.units - &other.units) + &roots;
        if &whole * &whole > 5 * &roots * &roots { whole } else { roots }.cmp(&BigInt::zero())
    }
}

impl Add for Golden {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { units: self.units + other.units, phis: self.phis + other.phis }
    }
}

impl Mul for Golden {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let squares = &self.phis * &other.phis;
        Self {
            units: &self.units * &other.units + &squares,
            phis: self.units * other.phis + self.phis * other.units + squares,
        }
    }
}

impl fmt::Display for Golden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} + {} phi", self.units, self.phis)
    }
}

/// The golden-ratio weights of a goal and of the half-plane, where the nearest soldier weighs 1.
#[derive(Clone, Debug)]
pub struct Weights {
    pub(crate) goal: Golden,
    pub(crate) half_plane: Golden,
    /// The half-plane has `rings.0 + rings.1 * i` cells of weight φ^-i.
    pub(crate) rings: (i32, i32),
}

impl Weights {
    pub(super) fn new(field: Field) -> Self {
        // With s = 1/φ, the sum of s^i is 1/(1 - s) = φ², and the sum of i s^i is s/(1 - s)² = φ³.
        let (first, growth) = field.rings();
        let half_plane = Golden::new(first, 0) * Golden::power(2) + Golden::new(growth, 0) * Golden::power(3);
        Self { goal: Golden::power(field.level), half_plane, rings: (first, growth) }
    }

    /// Whether the whole half-plane weighs exactly as much as the goal, as it does for level 5 of the
    /// square lattice.
    pub fn balance(&self) -> bool {
        self.half_plane == self.goal
    }

    pub(super) fn forbid(&self) -> bool {
        self.half_plane.compare(&self.goal).is_le()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Lattice;

    #[test]
    fn the_closed_form_is_the_sum_over_the_cells_plus_a_tail_that_vanishes() {
        for (lattice, level) in [(Lattice::Square, 5), (Lattice::Diagonal, 9), (Lattice::Triangular, 8)] {
            let field = Field { lattice, level };
            let cells = (-60..=60).flat_map(|x| (-60..=0).map(move |y| (x, y)));
            let near = cells.map(|cell| field.distance(cell) - level).filter(|&steps| steps < 40);
            let sum = near.fold(Golden::new(0, 0), |sum, steps| sum + Golden::power(-steps));
            let whole = Weights::new(field).half_plane;
            assert!(sum.compare(&whole).is_lt() && whole.compare(&(sum + Golden::power(-25))).is_lt());
        }
    }

    #[test]
    fn the_weights_forbid_exactly_the_levels_beyond_the_published_armies() {
        for (lattice, last) in [(Lattice::Square, 4), (Lattice::Diagonal, 8), (Lattice::Triangular, 7)] {
            for level in 0..30 {
                let weights = Weights::new(Field { lattice, level });
                assert_eq!(weights.forbid(), level > last);
                assert_eq!(weights.balance(), (lattice, level) == (Lattice::Square, 5));
            }
        }
    }
}
