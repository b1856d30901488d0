//! Reads one grid: lists its readings, and takes one only if no other is left.

use super::legend::Legend;
use super::reading::{Reading, doubt, refusal};
use super::roles::{self, Census, Way};
use super::symbols::{Symbols, quoted};
use super::tokens::Block;
use super::{Drawing, Purpose, Stated, rivals};
use crate::error::{Error, Result};

/// A way that is so much more surprising than another is struck out.
const MARGIN: u8 = 3;
/// With its padding, a board of 128 holes has fewer cells.
const MOST_CELLS: usize = 2500;

/// A way to read the symbols, with what comes of it.
struct Candidate {
    way: Way,
    reading: Reading,
    drawing: Drawing,
    /// How far to look for a reading with a likelier start, and whether such a one that is near strikes this out.
    reach: u8,
    is_idle: bool,
}

/// `declared` is what the options, the legend or another drawing by the same hand say of the symbols.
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
    let marks = roles::with_blanks(rivals::folded(marks, &block.title));
    let census = Census::of(&marks, declared)?;
    let lattice = stated.lattice.or(is_triangle.then_some(crate::board::Lattice::Triangular));
    let plain = Reading { marks: marks.clone(), lattice, ..Reading::default() };
    let mut left = strike_out(candidates(census.ways(declared), &plain, stated)?, stated);

    let mut causes = Vec::new();
    if left.len() > 1 || left[0].way.is_guess {
        let goal = left.iter().find_map(|own| own.way.goal.as_ref());
        let goal =
            goal.map(|goal| format!("; {} appears only once, so it may mark the goal", quoted(&[goal])));
        let rarest = census.symbols[census.symbols.len() - 1].0;
        let cause = format!("cannot tell what is a peg, an empty hole and no hole among {}", census.names());
        causes.push(rarest.place.error(cause + &goal.unwrap_or_default()).to_string());
        left.iter_mut().for_each(|own| own.reading.states_symbols = true);
    }
    let mut readings = Vec::from_iter(left.iter().map(|own| own.reading.clone()));
    if !matches!(stated.purpose, Purpose::Finish(_)) {
        readings = rivals::add(readings, &rivals::Setting { block, declared, legend, stated }, &mut causes);
    }
    let drawing = left.swap_remove(0).drawing;
    drawing.board.require_packed("read a drawing of")?;
    if causes.is_empty() { Ok(drawing) } else { Err(refusal(&causes, &readings, stated)) }
}

/// The ways that give a board, as far as they can matter. If the least surprising gives none, that is the error.
fn candidates(ways: Vec<Way>, plain: &Reading, stated: &Stated) -> Result<Vec<Candidate>> {
    let mut all: Vec<Candidate> = Vec::new();
    for way in ways {
        if all
            .first()
            .is_some_and(|first| way.surprise >= first.way.surprise + first.reach.max(MARGIN) + MARGIN)
        {
            break;
        }
        let reading = Reading { symbols: way.symbols.clone(), goal: way.goal.clone(), ..plain.clone() };
        let drawing = match (reading.drawing(), stated.purpose) {
            (Ok(drawing), Purpose::Finish(board)) if drawing.board != *board || way.goal.is_some() => {
                continue;
            }
            (Ok(drawing), _) => drawing,
            (Err(error), Purpose::Start | Purpose::Shape) if all.is_empty() => return Err(error),
            (Err(_), _) => continue,
        };
        let (reach, is_idle) = if stated.purpose == Purpose::Start { doubt(&drawing) } else { (0, false) };
        all.push(Candidate { way, reading, drawing, reach, is_idle });
    }
    match all.is_empty() {
        true => {
            Err(Error::input("the finish is drawn with other holes than the board has; draw the same board"))
        }
        false => Ok(all),
    }
}

/// Those that are left, no two of which pose the same problem.
fn strike_out(all: Vec<Candidate>, stated: &Stated) -> Vec<Candidate> {
    let (least, reach, holes) = (all[0].way.surprise, all[0].reach, all[0].drawing.board.hole_count());
    let lively =
        all.iter().find(|own| !own.is_idle).map(|own| own.way.surprise).filter(|&own| own < least + MARGIN);
    let mut left: Vec<Candidate> = Vec::new();
    for own in all {
        let is_near = match lively {
            // The plain drawing is never passed over.
            _ if own.way.symbols.explanation().is_none() => true,
            Some(lively) => !own.is_idle && own.way.surprise < lively + MARGIN,
            None => own.way.surprise < least + MARGIN,
        };
        // A rival may have a few more blocked cells. One that drops many holes is only a part of a sparse board.
        let is_likelier = lively.is_none()
            && own.reach == 0
            && own.way.surprise <= least + reach
            && 4 * own.drawing.board.hole_count() >= 3 * holes
            && own.way.goal.is_none()
            && !own.way.is_guess;
        let is_same = |other: &Candidate| {
            let [own, other] = [&own.drawing, &other.drawing];
            own.board == other.board
                && (stated.purpose == Purpose::Shape || own.position == other.position)
                && (stated.has_finish || own.finish == other.finish)
        };
        if (is_near || is_likelier) && !left.iter().any(is_same) {
            left.push(own);
        }
    }
    left
}
