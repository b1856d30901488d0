//! Finds a solution in which one peg is never jumped, by ever wider beams from the start.

use rustc_hash::FxHashSet;

use super::pass::STRIDE;
use super::{Beam, EDGE_COSTS, beam, widths};
use crate::board::rules::Rules;
use crate::board::{Hole, Problem};
use crate::invariant::class::finishes_in_class;
use crate::runtime::Context;
use crate::search::outcome::Outcome;

/// A position that a pass has kept, and how it came from the level before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kept {
    cost: i32,
    pegs: u128,
    survivor: Hole,
    parent: u32,
    jump: u16,
}

/// The board fits a bitboard.
pub(crate) fn with_survivor(problem: &Problem, survivor: Hole, context: &Context) -> Outcome {
    let (board, start, depth) = (problem.board(), problem.start().bits(), problem.solution_length());
    let finishes = finishes_in_class(problem);
    if finishes.is_empty() {
        return Outcome::Unsolvable;
    }
    let rules = Rules::new(board, &board.symmetries()[..1]);
    let Some(mut beam) = beam(board, &rules, [&[start], &finishes], depth, context) else {
        return Outcome::GaveUp;
    };
    let first = Kept { cost: 0, pegs: start, survivor, parent: 0, jump: 0 };
    for (round, width) in widths::<Kept>(depth, context).enumerate() {
        beam.guide.edge = EDGE_COSTS[round % EDGE_COSTS.len()];
        let Some((levels, is_exhaustive)) = pass(&beam, first, width, context) else { break };
        if let Some(mut at) = levels[depth].iter().position(|kept| finishes.contains(&kept.pegs)) {
            let back = levels[1..].iter().rev().map(|level| {
                let Kept { parent, jump, .. } = level[at];
                at = parent as usize;
                rules.jumps[usize::from(jump)]
            });
            return Outcome::Solved(Vec::from_iter(back).into_iter().rev().collect());
        } else if is_exhaustive {
            return Outcome::Unsolvable;
        }
    }
    Outcome::GaveUp
}

/// Every level, and whether nothing was dropped. `None` means that time or memory ran out.
fn pass(beam: &Beam<u128>, first: Kept, width: usize, context: &Context) -> Option<(Vec<Vec<Kept>>, bool)> {
    let (Beam { rules, guide, .. }, mut levels, mut is_exhaustive) = (beam, vec![vec![first]], true);
    let most = super::pass::max_bytes_for(width, context) as usize / (6 * size_of::<Kept>());
    for level in 1..=beam.depth {
        let (mut seen, mut children) = (FxHashSet::default(), Vec::new());
        for (index, parent) in levels[level - 1].iter().enumerate() {
            if index % STRIDE == 0 && (context.deadline.has_passed() || children.len() > most) {
                return None;
            }
            let cost = guide.cost(level, parent.pegs);
            rules.each_jump(parent.pegs, |number| {
                let (jump, pegs) = (rules.jumps[number], parent.pegs ^ rules.mask(number));
                let survivor = jump.moves(parent.survivor);
                if jump.over != parent.survivor && seen.insert((pegs, survivor)) {
                    let cost =
                        cost + guide.change(level, parent.pegs, jump) + guide.noise(pegs, width as u64);
                    children.push(Kept { cost, pegs, survivor, parent: index as u32, jump: number as u16 });
                }
            });
        }
        if children.len() > width {
            children.select_nth_unstable(width);
            is_exhaustive = false;
        }
        levels.push(children[..width.min(children.len())].to_vec());
    }
    Some((levels, is_exhaustive))
}
