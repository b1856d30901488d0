//! Reads one grid: lists its readings, and takes one only if no other is left.

use super::legend::Legend;
use super::reading::{Reading, implausibility, refusal};
use super::roles::{self, Assignment, SymbolCounts};
use super::symbols::{Symbols, quoted};
use super::tokens::Block;
use super::{Drawing, Purpose, Stated, ambiguities};
use crate::error::{Error, Result};

/// An assignment that is this much more surprising than another is struck out.
const MARGIN: u8 = 3;
/// With its padding, a board of 128 holes has fewer cells.
const MOST_CELLS: usize = 2500;

/// An assignment of roles to the symbols, with the drawing that it gives.
struct Candidate {
    assignment: Assignment,
    reading: Reading,
    drawing: Drawing,
    /// What `implausibility` says of the start: how much more surprising a likelier reading may be, and whether the
    /// puzzle is as good as over.
    reach: u8,
    is_trivial: bool,
}

/// `declared` is what the options, the legend or another drawing by the same author say of the symbols.
pub(super) fn read(block: &Block, declared: &Symbols, legend: &Legend, stated: &Stated) -> Result<Drawing> {
    let (marks, is_triangle) = block.cut(declared)?;
    let [(left, top), _, (right, bottom), _] =
        super::shape::corners(marks.iter().map(|mark| (mark.x, mark.y)));
    if marks.is_empty() {
        return Err(super::tokens::no_board());
    } else if marks.len() > MOST_CELLS
        || (right - left + 1) as usize * (bottom - top + 1) as usize > 20 * MOST_CELLS
    {
        return Err(Error::input("the drawing is too large: the limit is 128 holes; choose a smaller board"));
    }
    let marks = roles::with_blanks(ambiguities::folded(marks, &block.title));
    let counts = SymbolCounts::of(&marks, declared)?;
    let lattice = stated.lattice.or(is_triangle.then_some(crate::board::Lattice::Triangular));
    let plain = Reading { marks: marks.clone(), lattice, ..Reading::default() };
    let mut left = strike_out(candidates(counts.assignments(declared), &plain, stated)?, stated);

    let mut causes = Vec::new();
    if left.len() > 1 || left[0].assignment.is_guess {
        let goal = left.iter().find_map(|candidate| candidate.assignment.goal.as_ref());
        let goal =
            goal.map(|goal| format!("; {} appears only once, so it may mark the goal", quoted(&[goal])));
        let rarest = counts.symbols[counts.symbols.len() - 1].0;
        let cause = format!("cannot tell what is a peg, an empty hole and no hole among {}", counts.names());
        causes.push(rarest.place.error(cause + &goal.unwrap_or_default()).to_string());
        left.iter_mut().for_each(|candidate| candidate.reading.states_symbols = true);
    }
    let mut readings = Vec::from_iter(left.iter().map(|candidate| candidate.reading.clone()));
    if !matches!(stated.purpose, Purpose::Finish(_)) {
        readings = ambiguities::add(
            readings,
            &ambiguities::Surroundings { block, declared, legend, stated },
            &mut causes,
        );
    }
    let drawing = left.swap_remove(0).drawing;
    drawing.board.require_packed("read a drawing of")?;
    if causes.is_empty() { Ok(drawing) } else { Err(refusal(&causes, &readings, stated)) }
}

/// The assignments that give a board and are not too surprising to matter. If the least surprising gives no board, that
/// is the error.
fn candidates(assignments: Vec<Assignment>, plain: &Reading, stated: &Stated) -> Result<Vec<Candidate>> {
    let mut all: Vec<Candidate> = Vec::new();
    for assignment in assignments {
        if all.first().is_some_and(|first| {
            assignment.surprise >= first.assignment.surprise + first.reach.max(MARGIN) + MARGIN
        }) {
            break;
        }
        let reading =
            Reading { symbols: assignment.symbols.clone(), goal: assignment.goal.clone(), ..plain.clone() };
        let drawing = match (reading.drawing(), stated.purpose) {
            (Ok(drawing), Purpose::Finish(board)) if drawing.board != *board || assignment.goal.is_some() => {
                continue;
            }
            (Ok(drawing), _) => drawing,
            (Err(error), Purpose::Start | Purpose::Shape) if all.is_empty() => return Err(error),
            (Err(_), _) => continue,
        };
        let (reach, is_trivial) =
            if stated.purpose == Purpose::Start { implausibility(&drawing) } else { (0, false) };
        all.push(Candidate { assignment, reading, drawing, reach, is_trivial });
    }
    match all.is_empty() {
        true => {
            Err(Error::input("the finish is drawn with other holes than the board has; draw the same board"))
        }
        false => Ok(all),
    }
}

/// The candidates that are plausible beside the best, no two of which pose the same problem.
fn strike_out(all: Vec<Candidate>, stated: &Stated) -> Vec<Candidate> {
    let (least, reach, holes) = (all[0].assignment.surprise, all[0].reach, all[0].drawing.board.hole_count());
    let least_nontrivial = all
        .iter()
        .find(|candidate| !candidate.is_trivial)
        .map(|candidate| candidate.assignment.surprise)
        .filter(|&surprise| surprise < least + MARGIN);
    let mut left: Vec<Candidate> = Vec::new();
    for candidate in all {
        let is_near = match least_nontrivial {
            // The plain drawing is never passed over.
            _ if candidate.assignment.symbols.explanation().is_none() => true,
            Some(least_nontrivial) => {
                !candidate.is_trivial && candidate.assignment.surprise < least_nontrivial + MARGIN
            }
            None => candidate.assignment.surprise < least + MARGIN,
        };
        // Another reading may have a few more blocked cells. One that drops many holes is only a part of a sparse
        // board.
        let is_likelier = least_nontrivial.is_none()
            && candidate.reach == 0
            && candidate.assignment.surprise <= least + reach
            && 4 * candidate.drawing.board.hole_count() >= 3 * holes
            && candidate.assignment.goal.is_none()
            && !candidate.assignment.is_guess;
        let is_same = |other: &Candidate| {
            let [this, other] = [&candidate.drawing, &other.drawing];
            this.board == other.board
                && (stated.purpose == Purpose::Shape || this.position == other.position)
                && (stated.has_finish || this.finish == other.finish)
        };
        if (is_near || is_likelier) && !left.iter().any(is_same) {
            left.push(candidate);
        }
    }
    left
}
