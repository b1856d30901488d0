//! Finds one solution by ever wider beam searches. A beam keeps the most promising positions of each level, and a
//! *pass* runs it once, at one width.
//!
//! Passes alternate between the two ends. Playing backwards from the finish is playing forwards on the
//! complement, with the same jumps in reverse order. A pass that drops nothing is a proof.

mod fewest_pegs;
mod guide;
mod pass;
mod survivor;
mod worst;

pub(crate) use fewest_pegs::{Fewest, fewest_pegs};
pub(crate) use survivor::with_survivor;
pub(crate) use worst::worst;

use self::guide::Guide;
use self::pass::{Beam, Pass};
use super::ends::{End, Ends};
use super::outcome::Outcome;
use crate::board::rules::Rules;
use crate::board::word::{Word, at_width, low_bits};
use crate::board::{Board, Jump, Position, Problem};
use crate::error::Result;
use crate::invariant::filter::PagodaFilter;
use crate::invariant::goal::Goal;
use crate::invariant::pruner::Pruner;
use crate::invariant::weights::Relaxation;
use crate::runtime::Context;

/// The width of the pass whose positions a guide is learnt from.
const SAMPLE: usize = 200;
/// The values of `Guide::edge` that successive passes use. Large boards do better with more, and tight ones with less.
const EDGE_COSTS: [i32; 3] = [80, 50, 30];
/// A linear program takes about as long as this many more positions a level.
const WIDTH_PER_PROGRAM: usize = 100;

/// The widths to try, as far as memory allows: every level is kept, and one level's children besides.
fn widths<W>(depth: usize, context: &Context) -> impl Iterator<Item = usize> + use<W> {
    let most = context.free_bytes() as usize / (size_of::<W>() * (depth + 48));
    let next = |width: &usize| Some(if *width < 4096 { width * 3 / 2 } else { width * 2 });
    std::iter::successors(Some(32), next).take_while(move |&width| width <= most)
}

/// A beam from `starts`, guided to `targets`. `None` means that time ran out.
fn beam<'a, W: Word>(
    board: &'a Board,
    rules: &'a Rules<W>,
    [starts, targets]: [&[W]; 2],
    depth: usize,
    context: &Context,
) -> Option<Beam<'a, W>> {
    let sampler = Beam {
        rules,
        starts: complements(board, targets),
        depth,
        guide: Guide::random(board),
        pruner: Pruner::new(board, board.holes()),
    };
    let guide = Guide::towards(board, rules, &sampler.pass(SAMPLE, context)?.levels, depth);
    Some(Beam { starts: starts.to_vec(), guide, ..sampler })
}

fn complements<W: Word>(board: &Board, positions: &[W]) -> Vec<W> {
    positions.iter().map(|&position| position ^ W::narrow(low_bits(board.hole_count()))).collect()
}

/// The first legal jump each time, up to so many.
pub(crate) fn playout(problem: &Problem, most: usize) -> Vec<Jump> {
    let (mut position, mut survivor) = (problem.start().clone(), problem.survivor());
    let next = || {
        let jump = *problem
            .board()
            .jumps()
            .iter()
            .find(|&&jump| position.allows(jump) && Some(jump.over) != survivor)?;
        position.play(jump);
        survivor = survivor.map(|hole| jump.moves(hole));
        Some(jump)
    };
    std::iter::from_fn(next).take(most).collect()
}

/// A callback between two passes, given about the seconds that they have cost so far. An answer ends the search.
pub(crate) type Between<'a, T> = &'a mut dyn FnMut(f64) -> Result<Option<T>>;

/// Looks for any play between ends with one start. Any play that comes nearer to the finish is put in `nearest`.
pub(crate) fn connect(
    ends: &Ends,
    context: &Context,
    nearest: &mut Vec<Jump>,
    between: Between<Outcome>,
) -> Result<Outcome> {
    match ends.length() {
        0 if ends.at(End::Finish).contains(&ends.at(End::Start)[0]) => Ok(Outcome::Solved(Vec::new())),
        0 => Ok(Outcome::Unsolvable),
        _ if context.deadline.has_passed() => Ok(Outcome::GaveUp),
        _ => at_width!(ends.board, widen(ends, context, nearest, between)),
    }
}

fn widen<W: Word>(
    ends: &Ends,
    context: &Context,
    nearest: &mut Vec<Jump>,
    between: Between<Outcome>,
) -> Result<Outcome> {
    let (board, depth, rules) = (ends.board, ends.length(), Rules::<W>::new(ends.board, &ends.group));
    // Each end's own positions and its targets, as it sees them.
    let sides = End::BOTH.map(|end| {
        [end, end.opposite()].map(|side| {
            let mut positions: Vec<W> = ends.as_seen(side, end).into_iter().map(W::narrow).collect();
            positions.sort_unstable();
            positions
        })
    });
    let beams =
        sides.each_ref().map(|[starts, targets]| beam(board, &rules, [starts, targets], depth, context));
    let [Some(forward), Some(backward)] = beams else { return Ok(Outcome::GaveUp) };
    let (mut beams, mut seconds, mut random) = ([forward, backward], 0.0, fastrand::Rng::with_seed(0));
    for (round, width) in widths::<W>(depth, context).enumerate() {
        let (beam, targets, backwards) = (&mut beams[round % 2], &sides[round % 2][1], round % 2 == 1);
        beam.guide.edge = EDGE_COSTS[round % EDGE_COSTS.len()];
        let Some(pass) = beam.pass(width, context) else { break };
        let is_target = |end: &&W| targets.binary_search(end).is_ok();
        if let Some(&end) = pass.levels.get(depth).into_iter().flatten().find(is_target) {
            let mut jumps = pass.path(&rules, depth, end);
            if backwards {
                jumps.reverse();
            }
            return Ok(Outcome::Solved(jumps));
        }
        if pass.exhaustive {
            return Ok(Outcome::Unsolvable);
        }
        let deepest = pass.levels.len() - 1;
        if !backwards && deepest > nearest.len() {
            *nearest = pass.path(&rules, deepest, pass.levels[deepest][0]);
        }
        seconds += pass.seconds();
        if let Some(outcome) = between(seconds)? {
            return Ok(outcome);
        }
        learn_pagodas(ends, (&pass, width), targets, &mut beam.pruner, &mut random, context);
    }
    Ok(Outcome::GaveUp)
}

/// Adds pagodas against some of the positions that a failed pass kept: the wider the pass, the more.
///
/// Unlike `filter::for_counting` and `bounded::pagodas::for_both_ends`, which judge candidates on a sample and take the
/// best, this learns as the search goes and takes every pagoda that it finds.
fn learn_pagodas<W: Word>(
    ends: &Ends,
    (pass, width): (&Pass<W>, usize),
    targets: &[W],
    pruner: &mut Pruner<64>,
    random: &mut fastrand::Rng,
    context: &Context,
) {
    // A pagoda that rules out an early position rules out most, so the early ones are asked first.
    let (board, programs) = (ends.board, (width / WIDTH_PER_PROGRAM).min(400));
    let suspects = (0..programs).map(|index| {
        let level = &pass.levels[(programs + 3 * index) * pass.levels.len() / (6 * programs)];
        level[random.usize(..level.len())]
    });
    let targets: Vec<u128> = targets.iter().map(|target| target.wide()).collect();
    let goal = Goal::covering(board.hole_count(), &targets);
    for suspect in suspects {
        if !pruner.is_full() && pruner.keeps(suspect) {
            let start = Position::from_bits(board.hole_count(), suspect.wide());
            let question = Relaxation { board, start: &start, goal: &goal, deadline: &context.deadline };
            PagodaFilter::against(&question, &ends.group, &targets)
                .into_iter()
                .for_each(|filter| pruner.add(filter));
        }
    }
}
