//! Chooses the pagodas of a search from both ends. Each round samples the positions that the pagodas so far let
//! through, asks linear programs for pagodas against some of them, and takes those that rule out the most.
//!
//! The first jumps from an end often must lose weight. So a pagoda is judged against a level some way in from the other
//! end, as the searches will use it.

use fastrand::Rng;

use super::frontier::LANES;
use crate::board::Position;
use crate::board::word::{low_bits, ones};
use crate::invariant::filter::PagodaFilter;
use crate::invariant::goal::Goal;
use crate::invariant::pruner::Pruner;
use crate::invariant::weights::Relaxation;
use crate::runtime::Deadline;
use crate::runtime::parallel;
use crate::search::ends::{End, Ends};

/// The linear programs of each end in a round.
const PROGRAMS: usize = 20;
/// The width of a sampling walk, and its depth as a percentage of a play's jumps.
const WIDTH: usize = 100;
const DEPTH: usize = 45;
/// The least that a pagoda must rule out, as the sum of its shares of the two ends' samples.
const WORTHWHILE: f64 = 0.02;

/// A pagoda, with its floor as each end sees it.
type Candidate = [PagodaFilter; 2];

/// What a sampling walk from one end has reached, as that end sees it.
struct Walk {
    /// The deepest level that was narrow enough to be listed in full.
    whole_level: Vec<u128>,
    /// Random positions of the levels up to the middle.
    sample: Vec<u128>,
}

/// About the work of one round, in moves.
pub(super) fn round_work(ends: &Ends) -> f64 {
    (2 * PROGRAMS * ends.board.jumps().len().pow(2)) as f64
}

/// The weights of at most `most` pagodas, where `most` is at most `LANES`. They depend on nothing but the arguments.
///
/// Unlike `filter::for_counting` and the beams' `learn_pagodas`, which serve one direction and fix a floor, this judges
/// each pagoda from both ends and gives no floors: the search takes those from the other end's frontier.
pub(super) fn for_both_ends(
    ends: &Ends,
    (rounds, most): (usize, usize),
    deadline: &Deadline,
) -> Vec<Vec<i16>> {
    let (mut pool, mut chosen) = (Vec::<Candidate>::new(), Vec::<Candidate>::new());
    let (all, mut random) = (low_bits(ends.board.hole_count()), Rng::with_seed(0));
    for round in 0..rounds {
        let walks = End::BOTH.map(|end| walk(ends, end, &chosen, &mut random));
        let targets = [1, 0]
            .map(|other| walks[other].whole_level.iter().map(|position| position ^ all).collect::<Vec<_>>());
        let draw = |end: End, mut random: Rng| {
            let suspects = random.choose_multiple(walks[end as usize].sample.iter().copied(), PROGRAMS);
            let against = |suspect: u128| {
                let Some(&target) = random.choice(&targets[end as usize]) else { return Vec::new() };
                let [start, target] =
                    [suspect, target].map(|bits| Position::from_bits(ends.board.hole_count(), bits));
                let question =
                    Relaxation { board: ends.board, start: &start, goal: &Goal::exactly(target), deadline };
                PagodaFilter::against(&question, &ends.group, &[])
            };
            let floored = |PagodaFilter { weights, .. }| {
                let weigh = |&target: &u128| ones(target).map(|hole| weights[hole]).sum();
                let floors = targets.each_ref().map(|targets| targets.iter().map(weigh).min().unwrap_or(0));
                floors.map(|floor| PagodaFilter { weights: weights.clone(), floor })
            };
            suspects.into_iter().flat_map(against).map(floored).collect::<Vec<Candidate>>()
        };
        let [first, second] = [random.fork(), random.fork()];
        let (forward, backward) = parallel::join(|| draw(End::Start, first), || draw(End::Finish, second));
        pool.extend(forward.into_iter().chain(backward));
        let mut samples = walks.map(|walk| walk.sample);
        for _ in 0..(most - chosen.len()).div_ceil(rounds - round) {
            let share = |candidate: &Candidate| {
                let victims = |(filter, sample): (&PagodaFilter, &Vec<u128>)| {
                    sample.iter().filter(|&&position| filter.rules_out(position)).count() as f64
                        / sample.len().max(1) as f64
                };
                candidate.iter().zip(&samples).map(victims).sum::<f64>()
            };
            let best =
                pool.iter().map(|candidate| (share(candidate), candidate)).max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, best)) = best.filter(|best| best.0 > WORTHWHILE) else {
                break;
            };
            samples
                .iter_mut()
                .zip(best)
                .for_each(|(sample, filter)| sample.retain(|&position| !filter.rules_out(position)));
            chosen.push(best.clone());
        }
    }
    chosen.into_iter().map(|[filter, _]| filter.weights).collect()
}

fn walk(ends: &Ends, end: End, chosen: &[Candidate], random: &mut Rng) -> Walk {
    let mut pruner = Pruner::<LANES>::new(ends.board, ends.board.holes());
    chosen.iter().for_each(|filters| pruner.add(filters[end as usize].clone()));
    let mut walk = Walk { whole_level: ends.as_seen(end, end), sample: Vec::new() };
    let (mut level, mut is_whole) = (walk.whole_level.clone(), true);
    for _ in 0..ends.length() * DEPTH / 100 {
        if level.len() > WIDTH {
            (level, is_whole) = (random.choose_multiple(level, WIDTH), false);
        }
        let children = level.iter().flat_map(|&parent| {
            let legal = ends.board.jumps().iter().filter(move |jump| parent & jump.mask() == jump.needs());
            legal.map(move |jump| parent ^ jump.mask())
        });
        level = children.filter(|&child| pruner.keeps(child)).collect();
        level.sort_unstable();
        level.dedup();
        match is_whole {
            true => walk.whole_level.clone_from(&level),
            false => walk.sample.extend(random.choose_multiple(level.iter().copied(), WIDTH / 2)),
        }
    }
    walk
}
