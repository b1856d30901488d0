//! Finds one solution, or the fewest pegs, by ever wider beam searches.
//!
//! Sweeps alternate between the two ends. Playing backwards from the finish is playing forwards on the
//! complement, with the same jumps in reverse order. A sweep that drops nothing is a proof.

mod beam;
mod fallback;
mod guide;

use self::beam::Beam;
use self::fallback::Fallback;
use self::guide::Guide;
use super::rules::Rules;
use super::{Limits, exact};
use crate::board::word::{Word, low_bits};
use crate::board::{Board, Jump, Position, Problem};
use crate::enumerate::{self, Column, Scope};
use crate::invariant::class::finishes_in_class;
use crate::invariant::goal::Goal;
use crate::invariant::guards::Guard;
use crate::invariant::pruner::Pruner;
use crate::invariant::weights::Relaxation;
use crate::{Error, Result};

/// The positions a level from which a guide is learnt.
const SAMPLE: usize = 200;
/// The costs of an edge that successive sweeps use. Large boards want more, and tight ones less.
const EDGE_COSTS: [i32; 3] = [80, 50, 30];
/// A linear program takes about as long as this many more positions a level.
const WIDTH_PER_PROGRAM: usize = 100;

/// What a search came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Solved(Vec<Jump>),
    /// Proved.
    Unsolvable,
    /// Time or memory ran out, and nothing is known.
    GaveUp,
}

impl Outcome {
    pub fn solvable(&self) -> Option<bool> {
        (*self != Self::GaveUp).then_some(*self != Self::Unsolvable)
    }
}

/// The play that leaves the fewest pegs that a search could find.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fewest {
    pub jumps: Vec<Jump>,
    /// The pegs left, borrowed ones included.
    pub pegs: usize,
    /// No play leaves fewer.
    pub proved: bool,
}

pub(super) fn disagreement() -> Error {
    Error::Check("the search and the enumeration disagree; please report this as a bug".into())
}

/// The widths to try, as far as memory allows: every level is kept, and one level's children besides.
fn widths<W>(depth: usize, limits: &Limits) -> impl Iterator<Item = usize> + use<W> {
    let most = limits.memory as usize / (size_of::<W>() * (depth + 48));
    let next = |width: &usize| Some(if *width < 4096 { width * 3 / 2 } else { width * 2 });
    std::iter::successors(Some(32), next).take_while(move |&width| width <= most)
}

/// A beam from `starts`, guided to `targets`. `None` means that time ran out.
fn beam<'a, W: Word>(
    board: &'a Board,
    rules: &'a Rules<W>,
    [starts, targets]: [&[W]; 2],
    depth: usize,
    limits: &Limits,
) -> Option<Beam<'a, W>> {
    let scout = Beam {
        rules,
        starts: complements(board, targets),
        depth,
        guide: Guide::scout(board),
        pruner: Pruner::new(board, board.holes()),
    };
    let guide = Guide::towards(board, rules, &scout.sweep(SAMPLE, limits)?.levels, depth);
    Some(Beam { starts: starts.to_vec(), guide, ..scout })
}

fn complements<W: Word>(board: &Board, positions: &[W]) -> Vec<W> {
    positions.iter().map(|&position| position ^ W::narrow(low_bits(board.hole_count()))).collect()
}

/// Looks for any one solution.
pub(crate) fn solve(problem: &Problem, limits: &Limits) -> Result<Outcome> {
    problem.board().require_packed("search")?;
    let finishes = finishes_in_class(problem);
    match problem.board().hole_count() {
        _ if finishes.is_empty() => Ok(Outcome::Unsolvable),
        _ if problem.solution_length() == 0 && finishes.contains(&problem.start().bits()) => {
            Ok(Outcome::Solved(Vec::new()))
        }
        _ if problem.solution_length() == 0 => Ok(Outcome::Unsolvable),
        _ if limits.deadline.has_passed() => Ok(Outcome::GaveUp),
        ..=64 => connect::<u64>(problem, &finishes, limits),
        _ => connect::<u128>(problem, &finishes, limits),
    }
}

fn connect<W: Word>(problem: &Problem, finishes: &[u128], limits: &Limits) -> Result<Outcome> {
    let (board, depth, symmetries) = (problem.board(), problem.solution_length(), problem.symmetries());
    let rules = Rules::<W>::new(board, &symmetries);
    let start = [W::narrow(problem.start().bits())];
    let finishes: Vec<W> = finishes.iter().map(|&finish| W::narrow(finish)).collect();
    let ends = [[&start[..], &finishes[..]], [&complements(board, &finishes), &complements(board, &start)]];
    let [Some(forward), Some(backward)] = ends.map(|ends| beam(board, &rules, ends, depth, limits)) else {
        return Ok(Outcome::GaveUp);
    };
    let (mut beams, mut fallback) = ([forward, backward], Fallback::new(problem, Scope::Winning, limits));
    let mut random = fastrand::Rng::with_seed(0);
    for (round, width) in widths::<W>(depth, limits).enumerate() {
        let (beam, targets, backwards) = (&mut beams[round % 2], ends[round % 2][1], round % 2 == 1);
        beam.guide.edge = EDGE_COSTS[round % EDGE_COSTS.len()];
        let Some(sweep) = beam.sweep(width, limits) else { break };
        if let Some(&end) = sweep.levels.get(depth).into_iter().flatten().find(|end| targets.contains(end)) {
            let mut jumps = sweep.path(&rules, depth, end);
            if backwards {
                jumps.reverse();
            }
            return Ok(Outcome::Solved(jumps));
        }
        if sweep.exhaustive {
            return Ok(Outcome::Unsolvable);
        }
        if let Some(found) =
            fallback.after(sweep.positions(), |options| exact::random_solution(problem, 0, options))?
        {
            return Ok(found.map_or(Outcome::Unsolvable, |(jumps, _)| Outcome::Solved(jumps)));
        }
        // A pagoda that rules out an early position rules out most, so the early ones are asked first.
        let programs = (width / WIDTH_PER_PROGRAM).min(400);
        let suspects = (0..programs).map(|index| {
            let level = &sweep.levels[(programs + 3 * index) * sweep.levels.len() / (6 * programs)];
            level[random.usize(..level.len())]
        });
        let goal = match targets {
            [target] => Goal::exactly(Position::from_bits(board.hole_count(), target.wide())),
            _ => Goal::of(problem),
        };
        let targets: Vec<u128> = targets.iter().map(|target| target.wide()).collect();
        for suspect in suspects {
            if !beam.pruner.is_full() && beam.pruner.keeps(suspect) {
                let start = Position::from_bits(board.hole_count(), suspect.wide());
                let question = Relaxation { board, start: &start, goal: &goal, deadline: &limits.deadline };
                Guard::against(&question, &symmetries, &targets)
                    .into_iter()
                    .for_each(|guard| beam.pruner.add(guard));
            }
        }
    }
    Ok(Outcome::GaveUp)
}

/// Leaves as few pegs as it can, with the borrowed ones back in place; the finish is ignored. The caller
/// has proved that `at_least` pegs must remain, and the search stops when it gets there.
pub(crate) fn fewest_pegs(problem: &Problem, at_least: usize, limits: &Limits) -> Result<Fewest> {
    problem.board().require_packed("search")?;
    let mut best = Fewest { jumps: Vec::new(), pegs: problem.start().peg_count(), proved: false };
    match problem.board().hole_count() {
        ..=64 => reduce::<u64>(problem, at_least.max(1), limits, &mut best),
        _ => reduce::<u128>(problem, at_least.max(1), limits, &mut best),
    }?;
    best.proved |= best.pegs <= at_least.max(1);
    Ok(best)
}

/// Improves `best` until it is proved, or time or memory runs out.
fn reduce<W: Word>(problem: &Problem, mut at_least: usize, limits: &Limits, best: &mut Fewest) -> Result<()> {
    let (board, pegs, borrowed) = (problem.board(), problem.start().peg_count(), problem.borrowed().bits());
    let mut symmetries = problem.start_symmetries();
    symmetries.retain(|symmetry| symmetry.keeps(problem.borrowed()));
    let rules = Rules::<W>::new(board, &symmetries);
    let one_left: Vec<W> = board.holes().map(|hole| W::narrow(borrowed | hole.bit())).collect();
    let depth = pegs.saturating_sub(problem.borrowed().peg_count().max(1));
    let start = [W::narrow(problem.start().bits())];
    let Some(mut beam) = beam(board, &rules, [&start, &one_left], depth, limits) else { return Ok(()) };
    let mut fallback = Fallback::new(problem, Scope::Reachable, limits);
    for (round, width) in widths::<W>(depth, limits).enumerate() {
        beam.guide.edge = EDGE_COSTS[round % EDGE_COSTS.len()];
        let Some(sweep) = beam.sweep(width, limits) else { break };
        let mut deeper = sweep.levels.iter().enumerate().skip(pegs - best.pegs + 1).rev();
        let returns = |end: &&W| end.wide() & borrowed == borrowed;
        if let Some((depth, &end)) =
            deeper.find_map(|(depth, level)| Some((depth, level.iter().find(returns)?)))
        {
            (best.jumps, best.pegs) = (sweep.path(&rules, depth, end), pegs - depth);
        }
        if !sweep.exhaustive && best.pegs > at_least {
            let levels = fallback.after(sweep.positions(), |options| {
                enumerate::levels(problem, &[Column::Positions], options)
            })?;
            at_least =
                at_least.max(levels.and_then(|mut levels| levels.rows.pop()).map_or(0, |last| last.pegs));
        }
        best.proved = sweep.exhaustive || best.pegs <= at_least;
        if best.proved {
            break;
        }
    }
    Ok(())
}
