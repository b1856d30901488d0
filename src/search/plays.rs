//! The plays with the fewest moves, as a graph whose edges are moves. Both the bounded search and the enumerator give
//! their layers of positions to this, so they agree on the counts and on the play that is shown.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;

use crate::board::play::{Layers, Play};
use crate::board::word::ones;
use crate::board::{Board, Hole, Jump, Symmetry};
use crate::error::{Error, Result};
use crate::runtime::{Budget, Lease};

/// About the bytes of an edge, or of a move in progress.
const EDGE_BYTES: u64 = 300;

/// A move, whatever the order of its jumps: its first and last holes, and the holes that it changes.
type Move = (Hole, Hole, u128);

struct Edge {
    from: u128,
    step: Move,
    /// The orders in which its jumps can be made, and the first of them.
    orders: BigUint,
    jumps: Vec<Jump>,
}

impl Edge {
    fn to(&self) -> u128 {
        self.from ^ self.step.2
    }
}

pub(crate) struct Plays<'a> {
    budget: &'a Budget,
    /// The first moves of the plays, the second moves, and so on. Every edge is in a play.
    edges: Vec<Vec<Edge>>,
    starts: BTreeSet<u128>,
    _leases: Vec<Lease>,
}

impl<'a> Plays<'a> {
    pub fn new(board: &Board, mut layers: Layers, budget: &'a Budget) -> Result<Self> {
        let (mut edges, mut leases, mut next) = (Vec::new(), Vec::new(), layers.pop().unwrap_or_default());
        while let Some(layer) = layers.pop() {
            let fewest = next.iter().map(|position| position.count_ones()).min().unwrap_or(0);
            let mut layer_edges = Vec::new();
            for position in layer {
                let before = layer_edges.len();
                each_move(board, position, fewest, budget, |edge| {
                    layer_edges.extend(next.contains(&edge.to()).then_some(edge))
                })?;
                leases.push(budget.reserve((layer_edges.len() - before) as u64 * EDGE_BYTES)?);
            }
            next = layer_edges.iter().map(|edge| edge.from).collect();
            edges.insert(0, layer_edges);
        }
        let (starts, mut reached) = (next.clone(), next);
        for layer_edges in &mut edges {
            layer_edges.retain(|edge| reached.contains(&edge.from));
            reached = layer_edges.iter().map(Edge::to).collect();
        }
        if starts.is_empty() {
            return Err(Error::check("no solution has the fewest moves; please report this as a bug"));
        }
        Ok(Self { budget, edges, starts, _leases: leases })
    }

    /// How many plays there are, as sequences of jumps.
    pub fn count(&self) -> BigUint {
        let mut ways: BTreeMap<u128, BigUint> =
            self.starts.iter().map(|&start| (start, 1u8.into())).collect();
        for edges in &self.edges {
            let before = std::mem::take(&mut ways);
            edges
                .iter()
                .for_each(|edge| *ways.entry(edge.to()).or_default() += &before[&edge.from] * &edge.orders);
        }
        ways.into_values().sum()
    }

    /// The least play in a fixed order, so that the choice does not depend on how the layers were found.
    pub fn first(&self) -> Play {
        let mut play = Play { start: self.starts.first().copied().unwrap_or(0), jumps: Vec::new() };
        for edges in &self.edges {
            let end = play.end();
            let onward = edges.iter().filter(|edge| edge.from == end).map(|edge| &edge.jumps);
            play.jumps.extend(onward.min().into_iter().flatten());
        }
        play
    }

    /// How many differ by more than the order of their moves and a symmetry. The plays are closed under the group.
    pub fn distinct(&self, group: &[Symmetry]) -> Result<u64> {
        let steps: BTreeSet<Move> = self.edges.iter().flatten().map(|edge| edge.step).collect();
        let numbers: BTreeMap<Move, u32> = steps.iter().copied().zip(0..).collect();
        // The sets of moves that lead to each position, each in rising order.
        let mut sets: BTreeMap<u128, BTreeSet<Vec<u32>>> =
            self.starts.iter().map(|&start| (start, [Vec::new()].into())).collect();
        let mut _held = Vec::new();
        for (made, edges) in self.edges.iter().enumerate() {
            let (before, mut leases) = (std::mem::take(&mut sets), Vec::new());
            for edge in edges {
                self.budget.deadline().check()?;
                let (number, after) = (numbers[&edge.step], sets.entry(edge.to()).or_default());
                let with = |set: &Vec<u32>| {
                    let (lower, higher) = set.split_at(set.partition_point(|&listed| listed < number));
                    [lower, &[number], higher].concat()
                };
                let known = after.len();
                after.extend(before[&edge.from].iter().map(with));
                leases.push(self.budget.reserve(((after.len() - known) * (72 + 4 * made)) as u64)?);
            }
            _held = leases;
        }
        let images = |symmetry: &Symmetry| {
            let image = |&(first, last, holes): &Move| {
                numbers.get(&(symmetry.hole(first), symmetry.hole(last), symmetry.bits(holes))).copied()
            };
            steps.iter().map(image).collect::<Option<Vec<u32>>>()
        };
        let images = group.iter().map(images).collect::<Option<Vec<_>>>().ok_or_else(|| {
            Error::check("the shortest solutions are not symmetric; please report this as a bug")
        })?;
        let is_least = |set: &&Vec<u32>| {
            images.iter().all(|numbers| {
                let mut image: Vec<u32> = set.iter().map(|&number| numbers[number as usize]).collect();
                image.sort_unstable();
                **set <= image
            })
        };
        Ok(sets.values().flatten().filter(is_least).count() as u64)
    }
}

/// Visits the moves from a position that leave at least so many pegs.
fn each_move(
    board: &Board,
    position: u128,
    fewest: u32,
    budget: &Budget,
    mut visit: impl FnMut(Edge),
) -> Result<()> {
    let rest = |hole| Edge { from: position, step: (hole, hole, 0), orders: 1u8.into(), jumps: Vec::new() };
    let mut edges: Vec<Edge> = ones(position).map(Hole::new).map(rest).collect();
    while !edges.is_empty() {
        budget.deadline().check()?;
        let (_lease, mut longer) = (budget.reserve(edges.len() as u64 * 3 * EDGE_BYTES)?, BTreeMap::new());
        for edge in edges {
            let ((first, last, holes), now) = (edge.step, edge.to());
            let is_legal = |jump: &&Jump| now & jump.mask() == jump.needs() && now.count_ones() > fewest;
            for &jump in board.jumps_from(last).iter().filter(is_legal) {
                let (step, jumps) =
                    ((first, jump.to, holes ^ jump.mask()), [&edge.jumps[..], &[jump]].concat());
                let fresh = Edge { from: position, step, orders: BigUint::ZERO, jumps };
                longer.entry(step).or_insert(fresh).orders += &edge.orders;
            }
            if holes != 0 {
                visit(edge);
            }
        }
        edges = longer.into_values().collect();
    }
    Ok(())
}
