//! The solutions from each winning position, and the exact chance that random play finds one.
//!
//! Random play picks each legal jump with equal chance, so a position's chance is the mean of its
//! children's. A value is three numbers: the position's legal jumps, its solutions, and the sum of its
//! children's chances, over a denominator that the whole level shares.

use std::collections::BTreeSet;

use num_bigint::BigUint;
use num_integer::Integer;
use num_rational::Ratio;
use num_traits::{One, Zero};
use serde::{Deserialize, Serialize};

use super::engine::{Measure, measure, mismatch};
use super::page::{ValuePage, key_of, look_up};
use crate::board::listed::MAX_JUMPS;
use crate::board::play::Continuation;
use crate::board::rules::Rules;
use crate::board::word::{Word, at_width};
use crate::board::{Jump, Problem};
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::stage::Stage;
use crate::enumerate::{Scope, Sets, with_sets};
use crate::error::Result;
use crate::runtime::Context;
use crate::store::PageStore;

/// No board has more jumps than 2 to this power, so a sum over a position's children grows by no more bits.
const JUMP_BITS: u64 = MAX_JUMPS.ilog2() as u64;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Summary {
    /// The limbs that hold the solutions, and the bits that the most of them need.
    limbs: usize,
    bits: u64,
    /// The numbers of legal jumps that occur.
    choices: BTreeSet<u64>,
    /// The level's denominator, with the low limb first.
    denominator: Vec<u64>,
}

impl Summary {
    /// The solutions and the chance that a value of this level stands for.
    pub fn figures(&self, value: &[u64]) -> (BigUint, Ratio<BigUint>) {
        let (solutions, chances) = value[1..].split_at(self.limbs);
        (number(solutions), Ratio::new(number(chances), number(&self.denominator) * value[0]))
    }
}

pub(super) struct Odds<'a, W> {
    rules: &'a Rules<W>,
    with_chances: bool,
    /// The limbs of the solutions in the level being made, and in the one before it.
    limbs: (usize, usize),
    /// For each number of legal jumps that a child can have: the factor that turns its sum into a mean over the new
    /// denominator.
    factors: Vec<Vec<u64>>,
}

impl<'a, W> Odds<'a, W> {
    pub fn new(rules: &'a Rules<W>, with_chances: bool) -> Self {
        Self { rules, with_chances, limbs: (0, 0), factors: Vec::new() }
    }
}

fn number(limbs: &[u64]) -> BigUint {
    limbs.iter().rfold(BigUint::ZERO, |number, &limb| (number << 64) + limb)
}

/// `sum += term * factor`. The sum is wide enough for the result, if not for the term's leading zeros.
#[inline(always)]
fn add_multiple(sum: &mut [u64], term: &[u64], factor: u64) {
    let mut carry = 0;
    for (place, limb) in sum.iter_mut().enumerate() {
        carry += u128::from(*limb) + u128::from(term.get(place).copied().unwrap_or(0)) * u128::from(factor);
        (*limb, carry) = (carry as u64, carry >> 64);
    }
    assert_eq!(carry, 0, "the limbs were sized from the level before");
}

impl<W: Word> Measure<W> for Odds<'_, W> {
    const DIRECTION: Direction = Direction::Backward;
    type Summary = Summary;

    fn stage(&self) -> Stage {
        if self.with_chances { Stage::Chances } else { Stage::Solutions }
    }

    fn prepare(&mut self, previous: Option<&Summary>) -> (usize, Summary) {
        let limbs = |bits: u64| (bits + JUMP_BITS).div_ceil(64) as usize;
        self.limbs = previous.map_or((1, 0), |previous| (limbs(previous.bits), previous.limbs));
        let mut denominator = BigUint::one();
        if let Some(Summary { choices, denominator: before, .. }) = previous.filter(|_| self.with_chances) {
            let multiple =
                choices.iter().fold(BigUint::one(), |multiple, &choices| multiple.lcm(&choices.into()));
            self.factors = (0..=*choices.last().unwrap_or(&0))
                .map(|choices| (&multiple / choices.max(1)).to_u64_digits())
                .collect();
            denominator = multiple * number(before);
        }
        let width = 1 + self.limbs.0 + if self.with_chances { limbs(denominator.bits()) } else { 0 };
        (
            width,
            Summary { limbs: self.limbs.0, denominator: denominator.to_u64_digits(), ..Summary::default() },
        )
    }

    /// A finish has one solution and wins for certain, as if it had one jump and that one won.
    fn seed(&self, value: &mut [u64]) {
        value.fill(1);
    }

    #[inline(always)]
    fn absorb(&self, value: &mut [u64], child: &[u64], _: usize, _: usize) {
        let (solutions, chances) = value[1..].split_at_mut(self.limbs.0);
        let (its_solutions, its_chances) = child[1..].split_at(self.limbs.1);
        add_multiple(solutions, its_solutions, 1);
        if self.with_chances {
            for (place, &factor) in self.factors[child[0] as usize].iter().enumerate() {
                add_multiple(&mut chances[place..], its_chances, factor);
            }
        }
    }

    fn close(&self, position: W, _: u64, value: &mut [u64], summary: &mut Summary) {
        if value[0] == 0 {
            self.rules.each_jump(position, |_| value[0] += 1);
        }
        summary.choices.insert(value[0]);
        let solutions = &value[1..=self.limbs.0];
        let top = solutions.iter().rposition(|limb| *limb != 0).unwrap_or(0);
        summary.bits = summary.bits.max(64 * (top as u64 + 1) - u64::from(solutions[top].leading_zeros()));
    }

    fn merge(total: &mut Summary, part: Summary) {
        total.bits = total.bits.max(part.bits);
        total.choices.extend(part.choices);
    }
}

/// The continuation of each jump that a position allows, from the level after it.
fn children<W: Word>(
    rules: &Rules<W>,
    position: W,
    level: Option<(&PageStore<ValuePage<W>>, &Summary)>,
) -> Result<Vec<Continuation>> {
    let (mut continuations, mut keys) = (Vec::new(), Vec::new());
    rules.each_jump(position, |jump| {
        continuations.push(Continuation {
            jump: rules.jumps[jump],
            solutions: BigUint::ZERO,
            chance: Ratio::zero(),
        });
        keys.push(key_of(rules.orbits.canonical(position ^ rules.mask(jump))));
    });
    let Some((level, summary)) = level else { return Ok(continuations) };
    for (continuation, value) in continuations.iter_mut().zip(look_up(level, &keys)?) {
        let Some(value) = value else { continue };
        (continuation.solutions, continuation.chance) = summary.figures(&value);
    }
    Ok(continuations)
}

/// The continuation of each legal first jump.
pub(crate) fn continuations(problem: &Problem, context: &Context) -> Result<Vec<Continuation>> {
    let work = |sets: &Sets| at_width!(problem.board(), first_jumps(problem, sets));
    Ok(with_sets(problem, Scope::Winning, context, work)?.0)
}

pub(super) fn first_jumps<W: Word>(problem: &Problem, sets: &Sets) -> Result<Vec<Continuation>> {
    let (rules, start) = (Rules::<W>::new(problem.board(), sets.group), W::narrow(problem.start().bits()));
    let Some(steps) = sets.sizes.len().checked_sub(2) else { return children(&rules, start, None) };
    let odds = Odds::new(&rules, true);
    let walked = measure(problem, sets, &rules, odds, steps..steps + 1)?;
    children(&rules, start, Some((&walked.kept[0], &walked.rows[steps].summary)))
}

/// A solution drawn uniformly from all of them, and how many those are; `None` if there is none.
pub(crate) fn random_solution(
    problem: &Problem,
    seed: u64,
    context: &Context,
) -> Result<Option<(Vec<Jump>, BigUint)>> {
    let work = |sets: &Sets| {
        (!sets.sizes.is_empty()).then(|| at_width!(problem.board(), draw(problem, sets, seed))).transpose()
    };
    Ok(with_sets(problem, Scope::Winning, context, work)?.0)
}

/// Draws one number below the count, and finds the solution with that number.
fn draw<W: Word>(problem: &Problem, sets: &Sets, seed: u64) -> Result<(Vec<Jump>, BigUint)> {
    let (rules, mut position) =
        (Rules::<W>::new(problem.board(), sets.group), W::narrow(problem.start().bits()));
    let odds = Odds::new(&rules, false);
    let walked = measure(problem, sets, &rules, odds, 0..sets.sizes.len())?;
    let mut levels = walked.kept.iter().zip(walked.rows.iter().map(|row| &row.summary)).rev();
    let lost = || mismatch("a position's solutions are not those of its children");
    let (level, summary) = levels.next().ok_or_else(lost)?;
    let total = number(&level.get(0)?.value(0)[1..=summary.limbs]);
    let (mut drawn, mut jumps) = (below(&total, seed), Vec::new());
    for level in levels {
        let mut choices = children(&rules, position, Some(level))?.into_iter();
        let jump = loop {
            let choice = choices.next().ok_or_else(lost)?;
            if drawn < choice.solutions {
                break choice.jump;
            }
            drawn -= choice.solutions;
        };
        position = position ^ W::narrow(jump.mask());
        jumps.push(jump);
    }
    Ok((jumps, total))
}

/// A uniform number below `bound`, by rejection sampling.
pub(crate) fn below(bound: &BigUint, seed: u64) -> BigUint {
    let (mut random, limbs) = (fastrand::Rng::with_seed(seed), bound.bits().div_ceil(64));
    loop {
        let drawn =
            number(&(0..limbs).map(|_| random.u64(..)).collect::<Vec<_>>()) >> (64 * limbs - bound.bits());
        if drawn < *bound {
            return drawn;
        }
    }
}
