//! Counts of paths, written in digits of 48 bits, the lowest first, a word each. That leaves room in the word for the
//! carries of a sum, or for a column.

use num_bigint::BigUint;

use crate::error::{Error, Remedy, Setting};

pub(super) const DIGIT_BITS: u32 = 48;
pub(super) const DIGIT: u64 = (1 << DIGIT_BITS) - 1;
/// A position of a board that the method takes has fewer than 2^8 parents.
const PARENT_BITS: u32 = 8;

/// The digits for a sum of counts that have so many bits.
pub(super) fn for_sum(bits: u32) -> usize {
    (bits + PARENT_BITS).div_ceil(DIGIT_BITS) as usize
}

pub(super) fn value(digits: &[u64]) -> BigUint {
    digits.iter().rev().fold(BigUint::ZERO, |high, &digit| (high << DIGIT_BITS) + digit)
}

/// Passes on the carries of some sums. Gives the bits of the largest, unless one is zero.
pub(super) fn carry(counts: &mut [u64], digits: usize) -> Option<u32> {
    #[inline(always)]
    fn carry(counts: &mut [u64], all: &mut [u64]) -> Option<u32> {
        let mut has_zero = false;
        for count in counts.chunks_exact_mut(all.len()) {
            let (mut carry, mut any) = (0, 0);
            for (digit, all) in count.iter_mut().zip(&mut *all) {
                let sum = *digit + carry;
                (*digit, carry) = (sum & DIGIT, sum >> DIGIT_BITS);
                (*all, any) = (*all | *digit, any | sum);
            }
            has_zero |= any == 0;
        }
        (!has_zero).then(|| value(all).bits() as u32)
    }
    match digits {
        1 => carry(counts, &mut [0]),
        2 => carry(counts, &mut [0; 2]),
        _ => carry(counts, &mut vec![0; digits]),
    }
}

/// The error of a level with so many pegs whose counts fail their check.
pub(super) fn failed_sum(pegs: usize) -> Error {
    let what = "a count is not the sum of its parents', so the hardware may be faulty";
    Error::check(format!("sum check failed at {pegs} pegs: {what}"))
        .or("try again")
        .or(Remedy::set(Setting::Method, "hash"))
}
