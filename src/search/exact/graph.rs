//! The positions through which a start's solutions pass, by their jumps from it, with the jumps between them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use num_bigint::BigUint;
use num_integer::Integer;
use num_rational::Ratio;
use num_traits::One;

use crate::board::Jump;
use crate::board::play::Continuation;
use crate::error::Result;
use crate::runtime::Deadline;

/// A jump by its number, and the node of the next level that it leads to.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub jump: u16,
    pub to: u32,
}

#[derive(Default)]
struct Level {
    /// For each node, its legal jumps, and where its edges end.
    nodes: Vec<(u16, usize)>,
    edges: Vec<Edge>,
    /// The nodes where play ends, with their positions.
    ends: Vec<(usize, u128)>,
}

impl Level {
    fn span(&self, node: usize) -> Range<usize> {
        node.checked_sub(1).map_or(0, |before| self.nodes[before].1)..self.nodes[node].1
    }

    fn edges_of(&self, node: usize) -> &[Edge] {
        &self.edges[self.span(node)]
    }
}

/// The first level has only the start. Every edge is in a solution.
pub(crate) struct Graph<'a> {
    jumps: &'a [Jump],
    levels: Vec<Level>,
}

/// What a solution can be the best at.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Best {
    FewestMoves,
    FewestJumps,
    MostJumps,
    LongestSweep,
    LongestLastSweep,
}

impl Best {
    /// The cost of a play's last jump alone. The least cost is the best.
    fn last(self) -> i16 {
        if matches!(self, Self::FewestMoves | Self::FewestJumps) { 1 } else { -1 }
    }

    /// The cost of a play with one more jump before it. For a sweep, that is minus the length of its first move.
    fn before(self, cost: i16, is_same_move: bool) -> i16 {
        match (self, is_same_move) {
            (Self::FewestMoves, true) => cost,
            (Self::FewestMoves | Self::FewestJumps, _) => cost + 1,
            (Self::MostJumps, _) | (_, true) => cost - 1,
            (Self::LongestSweep, false) => -1,
            (Self::LongestLastSweep, false) => i16::MAX,
        }
    }
}

impl<'a> Graph<'a> {
    pub(super) fn new(jumps: &'a [Jump]) -> Self {
        Self { jumps, levels: Vec::new() }
    }

    pub(super) fn add(&mut self, depth: usize, position: u128, legal: usize, edges: &[Edge]) -> u32 {
        self.levels.resize_with(self.levels.len().max(depth + 1), Level::default);
        let level = &mut self.levels[depth];
        level.ends.extend(edges.is_empty().then_some((level.nodes.len(), position)));
        level.edges.extend(edges);
        level.nodes.push((legal as u16, level.edges.len()));
        level.nodes.len() as u32 - 1
    }

    fn jump(&self, edge: Edge) -> Jump {
        self.jumps[usize::from(edge.jump)]
    }

    /// The solutions, by the position in which they end.
    pub fn by_end(&self, deadline: &Deadline) -> Result<BTreeMap<u128, BigUint>> {
        let (mut totals, mut paths) = (BTreeMap::<u128, BigUint>::new(), vec![BigUint::one()]);
        for (depth, level) in self.levels.iter().enumerate() {
            deadline.check()?;
            level
                .ends
                .iter()
                .for_each(|&(node, position)| *totals.entry(position).or_default() += &paths[node]);
            let mut next = vec![BigUint::ZERO; self.levels.get(depth + 1).map_or(0, |next| next.nodes.len())];
            for (node, paths) in paths.iter().enumerate() {
                level.edges_of(node).iter().for_each(|edge| next[edge.to as usize] += paths);
            }
            paths = next;
        }
        Ok(totals)
    }

    /// For each node of a level, the sum over its edges of the next level's figures, or 1 where play ends.
    fn sums(level: &Level, next: &[BigUint]) -> Vec<BigUint> {
        let sum = |node: usize| match level.edges_of(node) {
            [] => BigUint::one(),
            edges => edges.iter().map(|edge| &next[edge.to as usize]).sum(),
        };
        (0..level.nodes.len()).map(sum).collect()
    }

    /// What follows each first jump that wins. All the solutions have the same length.
    pub fn continuations(&self, deadline: &Deadline) -> Result<Vec<Continuation>> {
        // The chances of a level share a denominator.
        let (mut solutions, mut chances, mut denominator) = (Vec::new(), Vec::new(), BigUint::one());
        for level in self.levels[1..].iter().rev() {
            deadline.check()?;
            (solutions, chances) = (Self::sums(level, &solutions), Self::sums(level, &chances));
            if level.ends.is_empty() {
                let choices = BTreeSet::from_iter(level.nodes.iter().map(|&(legal, _)| legal));
                let multiple =
                    choices.iter().fold(BigUint::one(), |multiple, &legal| multiple.lcm(&legal.into()));
                let factors = BTreeMap::from_iter(choices.iter().map(|&legal| (legal, &multiple / legal)));
                chances
                    .iter_mut()
                    .zip(&level.nodes)
                    .for_each(|(chance, (legal, _))| *chance *= &factors[legal]);
                denominator *= multiple;
            }
        }
        let continuation = |&edge: &Edge| Continuation {
            jump: self.jump(edge),
            solutions: solutions[edge.to as usize].clone(),
            chance: Ratio::new(chances[edge.to as usize].clone(), denominator.clone()),
        };
        Ok(self.levels[0].edges.iter().map(continuation).collect())
    }

    /// The solution whose number `pick` gives, from how many there are; and that many.
    pub fn numbered(&self, pick: impl FnOnce(&BigUint) -> BigUint) -> (Vec<Jump>, BigUint) {
        let mut counts = vec![Vec::new()];
        self.levels.iter().rev().for_each(|level| counts.insert(0, Self::sums(level, &counts[0])));
        let (mut number, mut node, mut jumps) = (pick(&counts[0][0]), 0, Vec::new());
        for (level, next) in self.levels.iter().zip(&counts[1..]) {
            for &edge in level.edges_of(node) {
                if number < next[edge.to as usize] {
                    jumps.push(self.jump(edge));
                    node = edge.to as usize;
                    break;
                }
                number -= &next[edge.to as usize];
            }
        }
        (jumps, counts[0][0].clone())
    }

    /// The edges that can follow one at this depth, each with the least cost of a play that begins with the two.
    fn onward<'b>(
        &'b self,
        best: Best,
        (depth, edge): (usize, Edge),
        next: &'b [i16],
    ) -> impl Iterator<Item = (usize, i16)> + 'b {
        let (level, hole) = (&self.levels[depth + 1], self.jump(edge).to);
        level
            .span(edge.to as usize)
            .map(move |at| (at, best.before(next[at], self.jump(level.edges[at]).from == hole)))
    }

    /// For each edge, the least cost of a play that begins with it.
    fn costs(&self, best: Best, deadline: &Deadline) -> Result<Vec<Vec<i16>>> {
        let mut costs = vec![Vec::new(); self.levels.len() + 1];
        for (depth, level) in self.levels.iter().enumerate().rev() {
            deadline.check()?;
            let cost = |&edge: &Edge| {
                self.onward(best, (depth, edge), &costs[depth + 1]).map(|(_, cost)| cost).min()
            };
            costs[depth] = level.edges.iter().map(|edge| cost(edge).unwrap_or(best.last())).collect();
        }
        Ok(costs)
    }

    /// The first of the best solutions.
    pub fn best(&self, best: Best, deadline: &Deadline) -> Result<Vec<Jump>> {
        let costs = self.costs(best, deadline)?;
        // A sweep may begin at any depth.
        let depths =
            if matches!(best, Best::LongestSweep | Best::LongestLastSweep) { costs.len() } else { 1 };
        let edges = (0..depths)
            .flat_map(|depth| costs[depth].iter().enumerate().map(move |(at, &cost)| (cost, depth, at)));
        let Some((_, first, at)) = edges.min() else { return Ok(Vec::new()) };
        let before = (0..first).rev().scan(at, |at, depth| {
            let node = self.levels[depth + 1].nodes.partition_point(|&(_, end)| end <= *at);
            *at = self.levels[depth].edges.iter().position(|edge| edge.to as usize == node)?;
            Some((depth, *at))
        });
        let after = std::iter::successors(Some((first, at)), |&(depth, at)| {
            let onward = self.onward(best, (depth, self.levels[depth].edges[at]), &costs[depth + 1]);
            Some((depth + 1, onward.min_by_key(|&(_, cost)| cost)?.0))
        });
        let edges = Vec::from_iter(before).into_iter().rev().chain(after);
        Ok(edges.map(|(depth, at)| self.jump(self.levels[depth].edges[at])).collect())
    }

    /// The fewest moves, and how many solutions have so few. All the solutions have the same length.
    pub fn shortest(&self, deadline: &Deadline) -> Result<(usize, BigUint)> {
        let costs = self.costs(Best::FewestMoves, deadline)?;
        let Some(&fewest) = costs[0].iter().min() else { return Ok((0, BigUint::one())) };
        let firsts = (0..costs[0].len()).filter(|&at| costs[0][at] == fewest);
        let mut paths = BTreeMap::from_iter(firsts.map(|at| (at, BigUint::one())));
        for depth in 0..self.levels.len() - 2 {
            for (at, count) in std::mem::take(&mut paths) {
                let onward =
                    self.onward(Best::FewestMoves, (depth, self.levels[depth].edges[at]), &costs[depth + 1]);
                onward
                    .filter(|&(_, cost)| cost == costs[depth][at])
                    .for_each(|(next, _)| *paths.entry(next).or_default() += &count);
            }
        }
        Ok((fewest as usize, paths.into_values().sum()))
    }
}
