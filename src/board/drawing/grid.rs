//! Puts the holes of a drawing on a lattice, whatever the spacing.

use super::cells::{Mark, pitch};
use crate::Result;
use crate::board::{Board, Cell, Lattice, MAX_PACKED_HOLES};

/// The lattice, and each hole's cell with whether it holds a peg. `holes` is in reading order.
pub(super) fn place(
    mut holes: Vec<(Mark, bool)>,
    lattice: Option<Lattice>,
    notes: &mut Vec<String>,
) -> Result<(Lattice, Vec<(Cell, bool)>)> {
    let across = pitch(holes.iter().map(|(mark, _)| mark.x));
    let left = holes.iter().map(|(mark, _)| mark.x).min().unwrap_or(0);
    let mut rows: Vec<&mut [(Mark, bool)]> = holes.chunk_by_mut(|a, b| a.0.y == b.0.y).collect();
    let is_airy = rows.windows(2).all(|pair| pair[1][0].0.y > pair[0][0].0.y + 1);
    if let Some(pair) = rows.windows(2).find(|pair| !is_airy && pair[1][0].0.y > pair[0][0].0.y + 1) {
        notes.push(format!("a row without holes parts the board above line {}", pair[1][0].0.place.line));
    }
    for (row, index) in rows.iter_mut().zip(0..) {
        for (mark, _) in row.iter_mut() {
            (mark.x, mark.y) = ((mark.x - left) / across, if is_airy { index } else { mark.y });
        }
    }
    let steps = || rows.iter().flat_map(|row| row.windows(2).map(|pair| pair[1].0.x - pair[0].0.x));
    let is_spaced = steps().min() > Some(1) && lattice != Some(Lattice::Diagonal);
    let skewed = |mark: &Mark| mark.x + mark.y;
    let first = rows.first().map(|row| &row[0].0);
    let is_staggered = is_spaced
        && rows.len() > 1
        && rows
            .iter()
            .flat_map(|row| row.iter())
            .all(|(mark, _)| Some(skewed(mark) % 2) == first.map(|first| skewed(first) % 2));
    if let Some(widest) = rows
        .iter()
        .max_by_key(|row| row.len())
        .filter(|row| is_spaced && !is_staggered && row.len() > 2 && rows.len() > 1)
    {
        let step = pitch(widest.iter().map(|(mark, _)| mark.x));
        let mut marks = rows.iter().flat_map(|row| row.iter().map(|(mark, _)| mark));
        if let Some(mark) = marks.find(|mark| (mark.x - widest[0].0.x) % step != 0) {
            let line = widest[0].0.place.line;
            return Err(mark.place.error(format!(
                "this cell does not line up with those of line {line}; space all the rows alike"
            )));
        }
    }
    if is_staggered && lattice == Some(Lattice::Square) {
        return Err(rows[1][0].0.place.error(
            "the rows are staggered, as on a triangular board; give `Lattice::Triangular`, or line them up",
        ));
    }
    let cell = |mark: &Mark| (if is_staggered { skewed(mark) / 2 } else { mark.x }, mark.y);
    let lattice = if is_staggered { Lattice::Triangular } else { lattice.unwrap_or_default() };
    Ok((lattice, holes.iter().map(|(mark, peg)| (cell(mark), *peg)).collect()))
}

/// The least column and the least row.
pub(super) fn corner(holes: &[(Cell, bool)]) -> Cell {
    holes.iter().fold((i32::MAX, i32::MAX), |(left, top), &((x, y), _)| (left.min(x), top.min(y)))
}

/// Mirrors a triangle or a hexagon that was packed along the diagonal on which the triangular lattice has no jumps.
pub(super) fn lean_the_right_way(lattice: Lattice, holes: &mut [(Cell, bool)]) -> Option<String> {
    let mirrored = || Board::new(lattice, holes.iter().map(|&((x, y), _)| (-x, y)));
    let is_candidate = lattice == Lattice::Triangular && (10..=MAX_PACKED_HOLES).contains(&holes.len());
    (is_candidate && mirrored().is_ok_and(|board| board.symmetries().len() >= 6)).then(|| {
        holes.iter_mut().for_each(|((x, _), _)| *x = -*x);
        "the board leans the other way than the triangular lattice, so it is mirrored; holes are named as in its diagram".into()
    })
}
