//! Closes the gap between the best army found and the sizes ruled out.
//!
//! One size can take a thousand pivots or a million, depending on how ties fall, so the search makes many short
//! tries and now and then a long one. Tries are seeded and measured in pivots: the clock only ends the series.

use std::collections::BTreeMap;

use super::branch::{Outcome, explore};
use super::field::Field;
use super::order::arrange;
use super::program::{Program, Range};
use super::{Army, Smallest};
use crate::runtime::Deadline;

/// The pivots in the shortest try: a few times what the first linear program needs.
const SHORT_TRY: u64 = 5000;
/// Far more than any army needs. It bounds the memory of a search that is given days.
const MAX_RADIUS: i32 = 30;

struct Search {
    field: Field,
    deadline: Deadline,
    radius: i32,
    /// By size, the program and its ranges as earlier tries have narrowed them.
    programs: BTreeMap<u32, (Program, Vec<Range>)>,
    random: fastrand::Rng,
    best: Smallest,
}

pub(super) fn smallest(field: Field, deadline: Deadline) -> Smallest {
    let mut search = Search {
        field,
        deadline,
        radius: 2 * field.level + 2,
        programs: BTreeMap::new(),
        random: fastrand::Rng::with_seed(1),
        best: Smallest { army: None, lower_bound: field.best_pagoda().bound() as u32 },
    };
    for round in 1.. {
        if search.over() {
            break;
        }
        search.climb(SHORT_TRY * luby(round));
        search.descend(SHORT_TRY * luby(round));
    }
    search.best
}

/// 1, 1, 2, 1, 1, 2, 4, ...: each length of try gets the same share of the work.
fn luby(round: u64) -> u64 {
    let power = 1 << round.ilog2();
    if round == 2 * power - 1 { power } else { luby(round - power + 1) }
}

impl Search {
    fn over(&self) -> bool {
        self.best.proved() || self.deadline.has_passed()
    }

    fn soldiers(&self) -> Option<u32> {
        self.best.army.as_ref().map(|army| army.start.len() as u32)
    }

    /// Rules out sizes from below, in strides that double while they succeed.
    fn climb(&mut self, pivots: u64) {
        let mut stride = 1;
        while stride > 0 && !self.over() {
            let size = (self.best.lower_bound + stride).min(self.soldiers().unwrap_or(u32::MAX)) - 1;
            stride = size + 1 - self.best.lower_bound;
            self.attempt(size, pivots, None);
            stride = if self.best.lower_bound > size { 2 * stride } else { stride / 2 };
        }
    }

    /// Looks for a smaller army that ends as the best one does, or for a first army with room to spare.
    fn descend(&mut self, pivots: u64) {
        let Some(soldiers) = self.soldiers() else {
            let spare = self.random.u32(0..=self.best.lower_bound / 4);
            return self.attempt(self.best.lower_bound + spare, pivots, None);
        };
        for _ in 0..3 {
            let kept = self.random.i32(0..=2 * self.field.level);
            self.attempt(soldiers - 1, pivots, Some(kept).filter(|&kept| kept > 0));
        }
    }

    /// One try at an army of at most `size`. With `kept`, it must make those jumps of the best army that
    /// land within that distance of the goal, and then a failure proves nothing.
    fn attempt(&mut self, size: u32, pivots: u64, kept: Option<i32>) {
        if self.over() || self.soldiers().is_some_and(|soldiers| soldiers <= size) {
            return;
        }
        let field = self.field;
        let (program, root) = self.programs.entry(size).or_insert_with(|| {
            let program = Program::new(field, size, self.radius);
            let ranges = program.ranges();
            (program, ranges)
        });
        let mut guess = kept.zip(self.best.army.as_ref()).map(|(kept, army)| like(program, root, army, kept));
        let ranges = guess.as_mut().unwrap_or(root);
        match explore(program, ranges, self.random.u64(..), pivots, &self.deadline) {
            Outcome::Exhausted if guess.is_none() => self.best.lower_bound = size + 1,
            Outcome::Exhausted | Outcome::Stopped => {}
            Outcome::Found(jumps) => match arrange(field.goal(), jumps) {
                Some(army) if army.start.len() as u32 <= size => self.best.army = Some(army),
                // The solution piles soldiers up outside the radius, where no row forbids it.
                _ => {
                    self.radius = (self.radius + 2).min(MAX_RADIUS);
                    self.programs.clear();
                }
            },
        }
    }
}

/// The ranges, with the army's jumps within `kept` of the goal made compulsory as far as they allow.
fn like(program: &Program, ranges: &[Range], army: &Army, kept: i32) -> Vec<Range> {
    let mut ranges = ranges.to_vec();
    for (jump, range) in program.jumps.iter().zip(&mut ranges) {
        if program.field.distance(jump.to) < kept {
            let count = army.jumps.iter().filter(|made| *made == jump).count() as i32;
            range.least = count.clamp(range.least, range.most);
        }
    }
    ranges
}
