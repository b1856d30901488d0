//! Puts cells on a lattice, whatever their spacing, and says what a shape looks like.

use std::collections::BTreeSet;

use super::tokens::{Mark, pitch};
use crate::board::{Board, Cell, Lattice, MAX_PACKED_HOLES};
use crate::error::{Remedy, Result, Setting};

/// Whether each row is half a step to the side of the one above. `cells` is in reading order.
pub(super) fn is_staggered(cells: &[Cell]) -> bool {
    let parity = |(x, y): &Cell| (x + y) & 1;
    cells.first().zip(cells.last()).is_some_and(|(first, last)| {
        first.1 != last.1
            && cells.windows(2).any(|pair| pair[0].1 == pair[1].1)
            && cells.iter().all(|cell| parity(cell) == parity(first))
    })
}

/// The cells with their columns next to each other, counted from 0.
pub(super) fn closed_up(cells: impl Iterator<Item = Cell> + Clone) -> Vec<Cell> {
    let columns = cells.clone().map(|cell| cell.0);
    let (across, left) = (pitch(columns.clone()), columns.min().unwrap_or(0));
    cells.map(|(x, y)| ((x - left) / across, y)).collect()
}

/// The cell of each mark, and whether the rows are staggered. Then they are skewed as the triangular lattice is.
pub(super) fn place(marks: &[&Mark], lattice: Option<Lattice>) -> Result<(Vec<Cell>, bool)> {
    let cells = closed_up(marks.iter().map(|mark| (mark.x, mark.y)));
    if lattice == Some(Lattice::Diagonal) {
        return Ok((cells, false));
    }
    if is_staggered(&cells) {
        if lattice == Some(Lattice::Square) {
            return Err(marks[1]
                .place
                .error("the rows are staggered, as on a triangular board")
                .or(Remedy::set(Setting::Lattice, Lattice::Triangular))
                .or("line them up"));
        }
        return Ok((cells.iter().map(|&(x, y)| ((x + y) / 2, y)).collect(), true));
    }
    let rows = Vec::from_iter(cells.chunk_by(|a, b| a.1 == b.1));
    let is_spaced = rows.iter().all(|row| row.windows(2).all(|pair| pair[1].0 > pair[0].0 + 1));
    if let Some(widest) = rows.iter().max_by_key(|row| row.len()).filter(|row| is_spaced && row.len() > 2) {
        let step = pitch(widest.iter().map(|cell| cell.0));
        if let Some(at) = cells.iter().position(|cell| (cell.0 - widest[0].0) % step != 0) {
            let line = marks[cells.partition_point(|cell| cell.1 < widest[0].1)].place.line();
            return Err(marks[at].place.error(format!(
                "this cell does not line up with those of line {line}; indent and space all the rows alike"
            )));
        }
    }
    Ok((cells, false))
}

/// The corners of the bounding box, clockwise from the top left.
pub(super) fn corners(cells: impl Iterator<Item = Cell>) -> [Cell; 4] {
    let grow = |[left, top, right, bottom]: [i32; 4], (x, y): Cell| {
        [left.min(x), top.min(y), right.max(x), bottom.max(y)]
    };
    let [left, top, right, bottom] = cells.fold([i32::MAX, i32::MAX, i32::MIN, i32::MIN], grow);
    [(left, top), (right, top), (right, bottom), (left, bottom)]
}

/// The cells of a set that are joined to the seeds by steps of a lattice.
pub(super) fn joined(
    set: &BTreeSet<Cell>,
    seeds: impl IntoIterator<Item = Cell>,
    lattice: Lattice,
) -> BTreeSet<Cell> {
    let (mut reached, mut open) = (BTreeSet::new(), Vec::from_iter(seeds));
    while let Some((x, y)) = open.pop() {
        if set.contains(&(x, y)) && reached.insert((x, y)) {
            open.extend(lattice.steps().iter().flat_map(|(dx, dy)| [(x + dx, y + dy), (x - dx, y - dy)]));
        }
    }
    reached
}

/// Whether the cells are a triangle or a hexagon of the triangular lattice, as they are (1) or mirrored (-1).
pub(super) fn is_regular(cells: &[Cell], lean: i32) -> bool {
    let board = || Board::new(Lattice::Triangular, cells.iter().map(|&(x, y)| (lean * x, y)));
    (10..=MAX_PACKED_HOLES).contains(&cells.len())
        && cells[0].1 + 3 <= cells[cells.len() - 1].1
        && board().is_ok_and(|board| board.symmetries().len() >= 6)
}
