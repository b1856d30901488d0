//! A play in words and text diagrams.

use super::diagram;
use super::explanation::wrap;
use super::proof::other_starts;
use crate::board::{Board, Jump, MAX_PACKED_HOLES, Problem, notation};
use crate::solve::solution::{Objective, Shortfall, Solution};
use crate::units::{counted, duration, grouped};

/// Larger boards are not drawn move by move.
const MAX_DRAWN_HOLES: usize = 400;

/// What `solve` says, and the moves.
pub(crate) fn solution(problem: &Problem, objective: Objective, solution: &Solution) -> String {
    let jumps = solution.jumps.as_deref().unwrap_or_default();
    let solved = format!("Solved in {}.", summary(problem, jumps));
    let why = match solution.shortfall {
        Some(Shortfall::Holes) => format!("that needs a board of at most {MAX_PACKED_HOLES} holes"),
        Some(Shortfall::Estimate(seconds)) => {
            format!("that would take about {}; give a longer --time-limit, or --force", duration(seconds))
        }
        _ => "the time ran out; give a longer --time-limit".into(),
    };
    let text = match (solution.solvable, objective, &solution.solutions) {
        (None, ..) => {
            let (spent, remedy) = match solution.shortfall {
                Some(Shortfall::Memory) => ("memory", "--memory"),
                _ => ("time", "--time-limit"),
            };
            format!(
                "Gave up: the search ran out of {spent}, and the problem may or may not be solvable. Give a larger \
                 {remedy}, or try `pegcount prove`."
            )
        }
        (Some(false), ..) => unsolvable(problem, solution),
        (_, Objective::Any, _) => solved,
        (_, Objective::Shortest, Some(count)) => {
            let others = if *count == 1u8.into() { "no other has".into() } else { grouped(count) + " have" };
            format!("{solved} No solution has fewer moves, and {others} so few.")
        }
        (_, Objective::Shortest, None) => {
            format!("{solved} Gave up on the fewest moves, so this may not be the shortest: {why}.")
        }
        (_, Objective::Random(seed), Some(count)) => {
            format!("{solved} It was drawn from {} with --seed {seed}.", counted(count, "solution"))
        }
        (_, Objective::Random(_), None) => {
            format!("Gave up. There is a solution, but a fair draw must count them all: {why}.")
        }
    };
    wrap(&text) + &move_list(problem.board(), jumps)
}

fn unsolvable(problem: &Problem, solution: &Solution) -> String {
    let mut text = match solution.reason {
        Some(reason) => format!("Unsolvable: {reason}; `pegcount prove` draws the proof."),
        None => "Unsolvable: every line of play was followed or ruled out.".into(),
    };
    text.extend(solution.other_starts.iter().map(|starts| format!(" {}", other_starts(starts))));
    let Some(jumps) = &solution.jumps else { return text };
    let claim = match solution.proved {
        true => "The fewest that can be left is".into(),
        false => format!("At least {} must remain, and the best play found leaves", solution.floor),
    };
    let pegs = counted(problem.start().peg_count() - jumps.len(), "peg");
    format!("{text} {claim} {pegs}: {}.", summary(problem, jumps))
}

/// Such as `18 moves (31 jumps), ending on d4`.
pub(crate) fn summary(problem: &Problem, jumps: &[Jump]) -> String {
    let mut end = problem.start().clone();
    jumps.iter().for_each(|&jump| end.play(jump));
    let ending = match end.peg_count() {
        ..=8 => format!("on {}", problem.board().names(&end).join(",")),
        pegs => format!("with {}", counted(pegs, "peg")),
    };
    format!(
        "{} ({}), ending {ending}",
        counted(notation::moves(jumps).count(), "move"),
        counted(jumps.len(), "jump")
    )
}

/// A blank line and the moves, in the form that `replay` reads; nothing if there are none.
fn move_list(board: &Board, jumps: &[Jump]) -> String {
    match board.moves(jumps).join(", ") {
        moves if moves.is_empty() => moves,
        moves => format!("\n{}", wrap(&moves)),
    }
}

/// A blank line and the board after each move, side by side; nothing if there are none or they are too large.
pub(crate) fn boards(problem: &Problem, jumps: &[Jump]) -> String {
    let (board, mut position) = (problem.board(), problem.start().clone());
    if jumps.is_empty() || board.hole_count() > MAX_DRAWN_HOLES {
        return String::new();
    }
    let mut blocks = Vec::new();
    for (index, (jumps, name)) in notation::moves(jumps).zip(board.moves(jumps)).enumerate() {
        jumps.iter().for_each(|&jump| position.play(jump));
        blocks.push(format!("{}. {name}\n{}", index + 1, diagram::after_move(board, &position, jumps)));
    }
    format!("\n{}", diagram::side_by_side(&blocks))
}
