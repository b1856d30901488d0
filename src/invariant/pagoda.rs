//! Pagoda functions: weights on the holes whose total over the pegs no jump can raise.
//!
//! A position that is lighter than the goal can therefore never reach it.

use super::goal::weigh;
use super::weights::{Relaxation, Times, loss};
use crate::board::{Board, Position};
use crate::error::{Error, Result};
use crate::units::counted;

/// Integer weights, one a hole in reading order, that have been checked against every jump of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pagoda(Vec<i64>);

impl Pagoda {
    /// `None` if some jump would raise the total.
    pub fn new(board: &Board, weights: Vec<i64>) -> Option<Self> {
        board.jumps().iter().all(|&jump| loss(&weights, jump) >= 0).then_some(Self(weights))
    }

    /// As [`Self::new`] for a user's weights, which have been multiplied by `scale`. The error names the jumps at fault.
    pub fn given(board: &Board, weights: Vec<i64>, scale: i64) -> Result<Self> {
        Self::new(board, weights.clone()).ok_or_else(|| Error::check(breaking_jumps(board, &weights, scale)))
    }

    /// A pagoda under which the start is lighter than every position of the goal. It costs one linear
    /// program.
    pub fn separating(question: &Relaxation) -> Option<Self> {
        Self::new(question.board, question.weights(&unlimited(question.board))?)
    }

    /// The same proof with smaller weights, if an integer program finds some. For showing to people.
    pub fn polished(self, question: &Relaxation) -> Self {
        if self.0.iter().all(|weight| weight.abs() <= 1) {
            return self;
        }
        let size = |weights: &[i64]| weights.iter().map(|weight| weight.abs()).sum::<i64>();
        let smaller = question.smallest_weights(&unlimited(question.board));
        let smaller = smaller.filter(|weights| size(weights) < size(&self.0));
        smaller.and_then(|weights| Self::new(question.board, weights)).unwrap_or(self)
    }

    pub fn weights(&self) -> &[i64] {
        &self.0
    }

    pub fn value(&self, position: &Position) -> i64 {
        weigh(&self.0, position)
    }
}

pub(super) fn unlimited(board: &Board) -> Vec<Times> {
    vec![Times::default(); board.jumps().len()]
}

/// How many of the jumps that break a pagoda are named.
const NAMED: usize = 12;

fn breaking_jumps(board: &Board, weights: &[i64], scale: i64) -> String {
    let breaking: Vec<_> = board.jumps().iter().filter(|&&jump| loss(weights, jump) < 0).collect();
    let scaled = if scale == 1 { String::new() } else { format!(" (all multiplied by {scale})") };
    let mut message = format!(
        "the weights{scaled} are no pagoda: {} would raise the total",
        counted(breaking.len(), "jump")
    );
    for jump in breaking.iter().take(NAMED) {
        let [(from, a), (over, b), (to, c)] =
            [jump.from, jump.over, jump.to].map(|hole| (board.name(hole), weights[hole.index()]));
        let name = board.moves(&[**jump]).concat();
        message +=
            &format!("\n  {name}: {from} and {over} weigh {a} and {b}, which is less than the {c} on {to}");
    }
    if breaking.len() > NAMED {
        message += &format!("\n  and {} more", breaking.len() - NAMED);
    }
    message
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Problem;
    use crate::invariant::goal::Goal;

    fn find(name: &str, finish: &str) -> Option<Pagoda> {
        let problem = Problem::named(name).unwrap().finish_on(finish).unwrap();
        let goal = Goal::of(&problem);
        let question = Relaxation {
            board: problem.board(),
            start: problem.start(),
            goal: &goal,
            deadline: &crate::runtime::NEVER,
        };
        let pagoda = Pagoda::separating(&question)?.polished(&question);
        assert!(pagoda.value(problem.start()) < goal.lightest(pagoda.weights()));
        Some(pagoda)
    }

    #[test]
    fn sillkes_two_crosses_fall_to_weights_of_at_most_one() {
        for name in ["cross:1,1,1,1", "cross:1,1,1,3"] {
            for finish in ["complement", "any"] {
                let pagoda = find(name, finish).unwrap();
                assert!(pagoda.weights().iter().all(|weight| weight.abs() <= 1), "{name}: {pagoda:?}");
            }
        }
    }

    #[test]
    fn a_solvable_problem_has_no_pagoda() {
        for name in ["english", "wiegleb", "triangle:5", "cross:1,1,1,2"] {
            assert_eq!(find(name, "complement"), None, "{name}");
        }
    }

    #[test]
    fn weights_that_a_jump_raises_are_refused() {
        let problem = Problem::named("rectangle:3x1").unwrap();
        assert!(Pagoda::new(problem.board(), vec![1, 1, 2]).is_some());
        assert!(Pagoda::new(problem.board(), vec![1, 1, 3]).is_none());
    }
}
