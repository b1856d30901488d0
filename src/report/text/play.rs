//! A play in words and text diagrams.

use super::diagram;
use super::explanation::wrap;
use crate::board::{Board, Jump, Problem, notation};
use crate::units::counted;

/// Larger boards are not drawn move by move.
const MAX_DRAWN_HOLES: usize = 400;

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
pub(crate) fn move_list(board: &Board, jumps: &[Jump]) -> String {
    match notation::write(board, jumps).join(", ") {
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
    for (index, (jumps, name)) in notation::moves(jumps).zip(notation::write(board, jumps)).enumerate() {
        jumps.iter().for_each(|&jump| position.play(jump));
        blocks.push(format!("{}. {name}\n{}", index + 1, diagram::after_move(board, &position, jumps)));
    }
    format!("\n{}", diagram::side_by_side(&blocks))
}
