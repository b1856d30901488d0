//! Pagodas chosen to rule out as much of an enumeration as they can. Which ones are chosen affects only
//! the speed: each is a checked pagoda, so a position that it rules out cannot reach a finish.

use fastrand::Rng;

use super::goal::Goal;
use super::pagoda::Pagoda;
use super::weights::Relaxation;
use crate::board::word::ones;
use crate::board::{Board, Hole, Position, Symmetry};
use crate::runtime::Deadline;

/// The most filters that are chosen.
pub(crate) const MAX_FILTERS: usize = 16;
/// With weights up to this, no total over 128 holes, less a floor, overflows an `i16`.
const MAX_WEIGHT: i64 = 127;
/// The positions of each level on which the filters are judged.
const SAMPLE: usize = 100;
/// Filters that rule out a smaller share of the sample are not worth weighing every position for.
const WORTHWHILE: f64 = 0.15;

/// A position whose pegs weigh less than `floor` can reach no finish.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PagodaFilter {
    pub weights: Vec<i16>,
    pub floor: i16,
}

impl PagodaFilter {
    /// A filter that rules out the question's start, if a linear program finds one, under each of `group`.
    /// The finishes lie within the question's goal, and are closed under the group.
    pub fn against(question: &Relaxation, group: &[Symmetry], finishes: &[u128]) -> Vec<Self> {
        let small = |pagoda: &Pagoda| pagoda.weights().iter().all(|weight| weight.abs() <= MAX_WEIGHT);
        let Some(pagoda) = Pagoda::separating(question).filter(small) else { return Vec::new() };
        let image = |symmetry: &Symmetry| {
            let weight = |hole| pagoda.weights()[symmetry.hole(hole).index()] as i16;
            let weights: Vec<i16> = question.board.holes().map(weight).collect();
            Self { floor: finishes.iter().map(|&finish| total(&weights, finish)).min().unwrap_or(0), weights }
        };
        group.iter().map(image).collect()
    }

    /// The filter that treats a position's image as this one treats the position.
    pub fn image(&self, symmetry: &Symmetry) -> Self {
        let mut weights = self.weights.clone();
        (0..)
            .zip(&self.weights)
            .for_each(|(hole, &weight)| weights[symmetry.hole(Hole::new(hole)).index()] = weight);
        Self { weights, floor: self.floor }
    }

    /// The filter that rules out the complements of what this one does.
    pub fn of_complements(&self) -> Self {
        let weights = Vec::from_iter(self.weights.iter().map(|weight| -weight));
        Self { floor: self.floor + weights.iter().sum::<i16>(), weights }
    }

    pub fn rules_out(&self, position: u128) -> bool {
        total(&self.weights, position) < self.floor
    }
}

fn total(weights: &[i16], position: u128) -> i16 {
    ones(position).map(|hole| weights[hole]).sum()
}

/// Filters for the `finishes` and all their images under `group`, so that a filter which rules out a position rules out
/// its whole orbit. `work` is each level's share of the job, and `programs` the linear programs to spend. The result
/// depends on nothing else, and is empty if filters would not pay.
///
/// Unlike the searches' `for_both_ends` and `learn_pagodas`, this chooses once, for play forwards only, by the share of
/// the whole enumeration's work that a filter would save.
pub(crate) fn for_counting(
    board: &Board,
    [starts, finishes]: [&[u128]; 2],
    group: &[Symmetry],
    work: &[f64],
    programs: usize,
    deadline: &Deadline,
) -> Vec<PagodaFilter> {
    if programs == 0 {
        return Vec::new();
    }
    let mut random = Rng::with_seed(0);
    let finishes: Vec<u128> =
        group.iter().flat_map(|symmetry| finishes.iter().map(|&finish| symmetry.bits(finish))).collect();
    let position = |bits: u128| Position::from_bits(board.hole_count(), bits);
    let goal = Goal::covering(board.hole_count(), &finishes);
    let length = starts
        .iter()
        .zip(&finishes)
        .next()
        .map_or(0, |(start, finish)| start.count_ones().saturating_sub(finish.count_ones()) as usize);
    let mut sample = sample(board, starts, &work[..work.len().min(length)], &mut random);
    let whole: f64 = sample.iter().map(|(_, share)| share).sum();
    let mut pool: Vec<PagodaFilter> = Vec::new();
    for _ in 0..programs {
        let mut left = random.f64() * whole;
        let Some(&(suspect, _)) = sample.iter().find(|(_, share)| {
            left -= share;
            left <= 0.0
        }) else {
            continue;
        };
        let question = Relaxation { board, start: &position(suspect), goal: &goal, deadline };
        pool.extend(PagodaFilter::against(&question, group, &finishes));
    }
    // Each filter, with the places in the sample that it rules out.
    let victims = |filter: &PagodaFilter| {
        (0..sample.len()).filter(|&place| filter.rules_out(sample[place].0)).collect()
    };
    let pool: Vec<(&PagodaFilter, Vec<usize>)> =
        pool.iter().map(|filter| (filter, victims(filter))).collect();
    let (mut chosen, mut saved) = (Vec::new(), 0.0);
    while chosen.len() < MAX_FILTERS {
        let gains =
            pool.iter().map(|entry| (entry.1.iter().map(|&place| sample[place].1).sum::<f64>(), entry));
        let best = gains.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(gain, _)| *gain > 0.0);
        let Some((gain, (filter, victims))) = best else { break };
        victims.iter().for_each(|&place| sample[place].1 = 0.0);
        chosen.push((*filter).clone());
        saved += gain;
    }
    if saved > WORTHWHILE * whole { chosen } else { Vec::new() }
}

/// Random positions of each level that has work, each with its share of the work.
fn sample(board: &Board, starts: &[u128], work: &[f64], random: &mut Rng) -> Vec<(u128, f64)> {
    let (mut level, mut sample) = (starts.to_vec(), Vec::new());
    for work in work {
        sample.extend(level.iter().map(|&position| (position, work / level.len() as f64)));
        let children = level.iter().flat_map(|&parent| {
            let legal = board.jumps().iter().filter(move |jump| parent & jump.mask() == jump.needs());
            legal.map(move |jump| parent ^ jump.mask())
        });
        let mut children: Vec<u128> = children.collect();
        children.sort_unstable();
        children.dedup();
        level = random.choose_multiple(children, SAMPLE);
    }
    sample
}
