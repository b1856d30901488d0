//! The linear program that finds weights on the holes under which a goal is too heavy to reach.
//!
//! The solver works in floating point, so its answer is only a hint: it is scaled to integers and kept
//! only if it then holds exactly. A failure of the solver can lose a proof but never make one.

use std::time::Duration;

use microlp::{ComparisonOp, OptimizationDirection, Solution, SolveOptions, TerminationReason, Variable};

use super::goal::{Goal, weigh};
use crate::board::{Board, Jump, Position};
use crate::runtime::Deadline;

/// The most holes for which a linear program is tried.
pub(crate) const MAX_LINEAR_HOLES: usize = 1_000;
/// The largest denominator tried when the solver's fractions are scaled to integers.
const MAX_SCALE: u32 = 20_000;
/// Sums of weights this large cannot overflow on any board.
const MAX_WEIGHT: f64 = 1e9;
/// Branches spent on making weights smaller.
const POLISHING_NODES: u64 = 300;
/// The solver knows only the clock, so one that may be cancelled is paused this often.
const TURN: Duration = Duration::from_millis(250);

/// How often a jump may be made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Times {
    pub least: u32,
    pub most: Option<u32>,
}

/// The question whether `goal` can be reached from `start`, with the order of the jumps forgotten.
#[derive(Clone, Copy)]
pub(crate) struct Relaxation<'a> {
    pub board: &'a Board,
    pub start: &'a Position,
    pub goal: &'a Goal,
    /// No linear program runs past this.
    pub deadline: &'a Deadline,
}

/// How much lighter a jump makes a position.
pub(crate) fn loss(weights: &[i64], jump: Jump) -> i64 {
    weights[jump.from.index()] + weights[jump.over.index()] - weights[jump.to.index()]
}

impl Relaxation<'_> {
    /// Integer weights under which jumps made as often as `times` allows must lose more than the start
    /// can spare. `times` has an entry for each of the board's jumps.
    pub fn weights(&self, times: &[Times]) -> Option<Vec<i64>> {
        let hint = self.solve(times, false)?;
        let weights =
            scalings(&hint).map(|(_, weights)| weights).find(|weights| self.refutes(times, weights));
        weights.or_else(|| self.smallest_weights(times))
    }

    /// As [`Self::weights`], by an integer program that makes their absolute sum as small as it can.
    pub fn smallest_weights(&self, times: &[Times]) -> Option<Vec<i64>> {
        let (_, weights) = scalings(&self.solve(times, true)?).next()?;
        self.refutes(times, &weights).then_some(weights)
    }

    fn refutes(&self, times: &[Times], weights: &[i64]) -> bool {
        let least_loss =
            self.board.jumps().iter().zip(times).map(|(&jump, times)| match loss(weights, jump) {
                loss @ 0.. => Some(loss * i64::from(times.least)),
                gain => Some(gain * i64::from(times.most?)),
            });
        let spare = weigh(weights, self.start) - self.goal.lightest(weights);
        least_loss.sum::<Option<i64>>().is_some_and(|loss| loss > spare)
    }

    /// An empty program, or `None` if the time is up or the board is too large.
    pub(super) fn program(&self) -> Option<microlp::Problem> {
        let is_possible = self.board.hole_count() <= MAX_LINEAR_HOLES && !self.deadline.has_passed();
        is_possible.then(|| microlp::Problem::new(OptimizationDirection::Minimize))
    }

    /// The best solution that is found by the deadline, and within so many branches.
    pub(super) fn run(&self, program: &microlp::Problem, nodes: Option<u64>) -> Option<Solution> {
        let turn =
            || self.deadline.left().into_iter().chain(self.deadline.can_be_cancelled().then_some(TURN)).min();
        let mut options = SolveOptions::default();
        (options.time_limit, options.node_limit) = (turn(), nodes);
        let mut outcome = program.solve_with(options).ok()?;
        while outcome.termination_reason() == TerminationReason::TimeLimit && !self.deadline.has_passed() {
            let (mut more, spent) = (outcome.last_resume_options(), outcome.stats().nodes_solved);
            (more.time_limit, more.node_limit) = (turn(), nodes.map(|nodes| nodes.saturating_sub(spent)));
            outcome = outcome.resume_with(more).ok()?;
        }
        outcome.into_solution().ok()
    }

    fn solve(&self, times: &[Times], integer: bool) -> Option<Vec<f64>> {
        const POSITIVE: (f64, f64) = (0.0, f64::INFINITY);
        let mut program = self.program()?;
        // A weight is the difference of two parts that cost 1 each, so the objective is the absolute sum.
        let mut part =
            || if integer { program.add_integer_var(1.0, POSITIVE) } else { program.add_var(1.0, POSITIVE) };
        let parts: Vec<[Variable; 2]> = self.board.holes().map(|_| [part(), part()]).collect();
        let weight = |hole: usize, factor: f64| [(parts[hole][0], factor), (parts[hole][1], -factor)];

        // The margin is (least loss) + (lightest goal) - (start), with a factor for each hole's weight.
        let mut margin: Vec<(Variable, f64)> = Vec::new();
        let mut factors: Vec<f64> = (self.board.holes())
            .map(|hole| f64::from(self.goal.required.has_peg(hole)) - f64::from(self.start.has_peg(hole)))
            .collect();
        for (jump, times) in self.board.jumps().iter().zip(times) {
            let mut row = Vec::with_capacity(7);
            for (hole, sign) in [(jump.from, 1.0), (jump.over, 1.0), (jump.to, -1.0)] {
                row.extend(weight(hole.index(), sign));
                factors[hole.index()] += sign * f64::from(times.least);
            }
            if let Some(most) = times.most {
                let gain = program.add_var(0.0, POSITIVE);
                row.push((gain, 1.0));
                margin.push((gain, f64::from(times.least) - f64::from(most)));
            }
            program.add_constraint(row, ComparisonOp::Ge, 0.0);
        }
        if self.goal.spare > 0 {
            // The k lightest weights add up to the greatest k t - (sum of shortfalls below t) over all t.
            let threshold = program.add_var(0.0, (f64::NEG_INFINITY, f64::INFINITY));
            margin.push((threshold, self.goal.spare as f64));
            for hole in &self.goal.free {
                let shortfall = program.add_var(0.0, POSITIVE);
                margin.push((shortfall, -1.0));
                let row = weight(hole.index(), 1.0).into_iter().chain([(shortfall, 1.0), (threshold, -1.0)]);
                program.add_constraint(row, ComparisonOp::Ge, 0.0);
            }
        }
        margin.extend(factors.iter().enumerate().flat_map(|(hole, &factor)| weight(hole, factor)));
        margin.retain(|&(_, factor)| factor != 0.0);
        program.add_constraint(margin, ComparisonOp::Ge, 1.0);

        let solution = self.run(&program, integer.then_some(POLISHING_NODES))?;
        Some(parts.iter().map(|&[up, down]| solution.var_value(up) - solution.var_value(down)).collect())
    }
}

/// The multiples of `values` that are whole numbers within the solver's error, each after its factor.
pub(super) fn scalings(values: &[f64]) -> impl Iterator<Item = (u32, Vec<i64>)> {
    (1..=MAX_SCALE).filter_map(|scale| {
        let whole = |value: &f64| {
            let scaled = value * f64::from(scale);
            (scaled.abs() < MAX_WEIGHT && (scaled - scaled.round()).abs() < 1e-4)
                .then(|| scaled.round() as i64)
        };
        Some((scale, values.iter().map(whole).collect::<Option<_>>()?))
    })
}
