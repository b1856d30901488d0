//! The problem as understood, which every answer states.

use serde_json::{Value, json};

use super::diagram;
use crate::board::{Board, Finish, Position, Problem};
use crate::check::certificate::Statement;
use crate::units::counted;

/// Boards wider or taller than this are described but not drawn above an answer.
const MAX_DRAWN_SIDE: i32 = 130;

pub(crate) fn is_drawn(problem: &Problem) -> bool {
    let (columns, rows) = problem.board().extent();
    columns.max(rows) <= MAX_DRAWN_SIDE
}

/// A sentence and a drawing of the start.
pub(crate) fn text(problem: &Problem) -> String {
    if !is_drawn(problem) {
        return sentence(problem) + "\n";
    }
    format!("{}\n\n{}", sentence(problem), diagram::position(problem.labelled(), problem.start()))
}

/// One line, such as `english: 33 holes, square lattice, from all but d4 to d4`.
pub(crate) fn sentence(problem: &Problem) -> String {
    sentence_from(problem, &describe(problem, problem.start()))
}

/// The sentence that states the problem of a question about every start.
pub(crate) fn backward_sentence(problem: &Problem) -> String {
    sentence_from(problem, "any position")
}

fn sentence_from(problem: &Problem, start: &str) -> String {
    let board = problem.board();
    let finish = match problem.finish() {
        Finish::Any => "one peg anywhere".into(),
        Finish::Exactly(finish) => describe(problem, finish),
    };
    let mut sentence = format!("{}, from {start} to {finish}", heading(problem.name(), board));
    if problem.borrowed().peg_count() > 0 {
        sentence += &format!(", borrowing {}", board.names(problem.borrowed()).join(","));
    }
    sentence + &String::from_iter(problem.survivor().map(|hole| format!(", survivor {}", board.name(hole))))
}

/// Such as `english: 33 holes, square lattice`.
pub(crate) fn heading(name: &str, board: &Board) -> String {
    let jumps = match board.is_listed() {
        true => format!("no lattice, {}", counted(board.jumps().len(), "jump")),
        false => format!("{} lattice", board.lattice()),
    };
    format!("{}: {}, {jumps}", name.replace(char::is_control, " "), counted(board.hole_count(), "hole"))
}

fn describe(problem: &Problem, position: &Position) -> String {
    let (pegs, empty) = (problem.board().names(position), problem.board().names(&position.complement()));
    match (pegs.len(), empty.len()) {
        (0, _) => "an empty board".into(),
        (_, 0) => "a full board".into(),
        (count, vacant) if vacant < count && vacant <= 16 => format!("all but {}", empty.join(",")),
        (..=16, _) => pegs.join(","),
        (count, _) => counted(count, "peg"),
    }
}

/// The `problem` field of every JSON answer.
pub(crate) fn json(problem: &Problem) -> Value {
    json!(Statement::of(problem))
}
