//! The integer program on how often each jump is made.
//!
//! Whatever their order, the jumps of a solution add up to the difference between start and finish. A
//! pagoda exists exactly when that fails even in fractions. If it fails only in whole numbers, branching
//! on the counts ends in cases that each fail in fractions, and so each have weights that show it.

use microlp::ComparisonOp;

use super::pagoda::unlimited;
use super::weights::{Relaxation, Times, scalings};

/// A node of a branch tree. A tree is listed with each split before its two subtrees.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    /// The board's jump of that index is made at most so often in the first subtree, and more in the second.
    Split { jump: usize, at_most: u32 },
    /// Weights under which the limits on the way here force too great a loss.
    Leaf(Vec<i64>),
}

/// How often each of the board's jumps is made, over a common denominator, so that they add up to the change from start
/// to finish.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Balance {
    pub counts: Vec<i64>,
    pub denominator: u32,
}

/// Why no tree was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unrefuted {
    /// No tree exists, since these whole numbers of jumps add up to the change.
    Balanced(Balance),
    GaveUp,
}

impl Relaxation<'_> {
    /// A branch tree that rules out a goal of one position, using up at most `nodes` of a budget.
    pub fn branch(&self, times: &mut [Times], nodes: &mut usize) -> Result<Vec<Node>, Unrefuted> {
        *nodes = nodes.checked_sub(1).ok_or(Unrefuted::GaveUp)?;
        let Some(counts) = self.counts(times) else {
            return self.weights(times).map(|weights| vec![Node::Leaf(weights)]).ok_or(Unrefuted::GaveUp);
        };
        let distance = |jump: &usize| (counts[*jump] - counts[*jump].round()).abs();
        let most_fractional = (0..counts.len()).max_by(|a, b| distance(a).total_cmp(&distance(b)));
        let Some(jump) = most_fractional.filter(|jump| distance(jump) > 1e-5) else {
            return Err(self.exact(&counts).map_or(Unrefuted::GaveUp, Unrefuted::Balanced));
        };
        let (before, at_most) = (times[jump], counts[jump] as u32);
        let mut tree = vec![Node::Split { jump, at_most }];
        for half in [Times { most: Some(at_most), ..before }, Times { least: at_most + 1, ..before }] {
            times[jump] = half;
            let subtree = self.branch(times, nodes);
            times[jump] = before;
            tree.extend(subtree?);
        }
        Ok(tree)
    }

    /// Fractional counts that balance for a goal of one position: the proof that it has no pagoda.
    pub fn balance(&self) -> Option<Balance> {
        self.exact(&self.counts(&unlimited(self.board))?)
    }

    fn change(&self) -> impl Iterator<Item = i32> {
        let (start, finish) = (self.start, &self.goal.required);
        self.board.holes().map(|hole| i32::from(finish.has_peg(hole)) - i32::from(start.has_peg(hole)))
    }

    fn exact(&self, counts: &[f64]) -> Option<Balance> {
        let (denominator, counts) = scalings(counts).next()?;
        let mut owed: Vec<i64> = self.change().map(|pegs| i64::from(pegs) * i64::from(denominator)).collect();
        for (jump, count) in self.board.jumps().iter().zip(&counts) {
            owed[jump.from.index()] += count;
            owed[jump.over.index()] += count;
            owed[jump.to.index()] -= count;
        }
        let balanced = owed.iter().all(|&pegs| pegs == 0) && counts.iter().all(|&count| count >= 0);
        balanced.then_some(Balance { counts, denominator })
    }

    fn counts(&self, times: &[Times]) -> Option<Vec<f64>> {
        let mut program = self.program()?;
        let mut rows = vec![Vec::new(); self.board.hole_count()];
        let mut counts = Vec::new();
        for (jump, times) in self.board.jumps().iter().zip(times) {
            let count =
                program.add_var(0.0, (times.least.into(), times.most.map_or(f64::INFINITY, f64::from)));
            rows[jump.from.index()].push((count, -1.0));
            rows[jump.over.index()].push((count, -1.0));
            rows[jump.to.index()].push((count, 1.0));
            counts.push(count);
        }
        for (row, change) in rows.into_iter().zip(self.change()) {
            program.add_constraint(row, ComparisonOp::Eq, change.into());
        }
        let solution = self.run(&program, None)?;
        Some(counts.into_iter().map(|count| solution.var_value(count)).collect())
    }
}
