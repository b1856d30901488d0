//! Packs a half while it waits for the rest of its block. Halves are nearly half of a step's memory, and many of
//! their rows are empty.
//!
//! So where rows are wide, one empty row stands for them all. After the rows comes the list that the transpose will
//! read them by.

use crate::enumerate::bitmap::geometry::transform::{Ordinals, Turn};
use crate::enumerate::bitmap::kernels::rows::mark_rows;
use crate::enumerate::bitmap::kernels::transpose::transpose;

/// Narrower rows are left as they are.
const PACKED_WIDTH: usize = 5;

/// For the half that `turn` applies to: its rows, the words in a row, and the words of its list of rows.
fn size(turn: Turn) -> (usize, usize, usize) {
    let (rows, width) = (turn.size().0, turn.size().1.div_ceil(64));
    (rows, width, if width < PACKED_WIDTH { 0 } else { rows.div_ceil(4) })
}

/// The most words that a half can take.
pub(super) fn most_words(turn: Turn) -> usize {
    let (rows, width, list) = size(turn);
    rows * width + list
}

/// Has `make` OR a half into the first words, and packs it. Gives how many words it takes, or 0 if it is empty.
pub(super) fn pack(
    words: &mut [u64],
    (turn, ordinals): (Turn, &Ordinals),
    make: impl FnOnce(&mut [u64]),
) -> usize {
    let (rows, width, list) = size(turn);
    let half = &mut words[..rows * width];
    half.fill(0);
    make(half);
    if half.chunks(32).all(|words| words.iter().fold(0, |any, word| any | word) == 0) {
        return 0;
    }
    if list == 0 {
        return half.len();
    }
    let (mut marks, mut places) = (vec![false; rows], vec![0; rows]);
    mark_rows(&mut marks, half, width);
    let empty = marks.iter().position(|&mark| !mark).unwrap_or(rows - 1);
    marks[empty] = true;
    let (mut row, mut kept) = (0, 0);
    for run in marks.chunk_by(|a, b| a == b) {
        if run[0] {
            half.copy_within(row * width..(row + run.len()) * width, kept * width);
            places[row..row + run.len()]
                .iter_mut()
                .zip(kept..)
                .for_each(|(place, kept)| *place = kept as u16);
            kept += run.len();
        } else {
            places[row..row + run.len()].fill(empty as u16);
        }
        row += run.len();
    }
    let order: &mut [u16] = bytemuck::cast_slice_mut(&mut words[kept * width..][..list]);
    order
        .iter_mut()
        .zip(ordinals.from(turn.rows))
        .for_each(|(place, &row)| *place = places[usize::from(row)]);
    kept * width + list
}

/// Overwrites a block with the half that waits for it.
pub(super) fn unpack(block: &mut [u64], half: &[u64], (turn, ordinals): (Turn, &Ordinals)) {
    let (rows, _, list) = size(turn);
    let (half, order) = half.split_at(half.len() - list);
    let order = if list == 0 { ordinals.from(turn.rows) } else { &bytemuck::cast_slice(order)[..rows] };
    transpose(block, half, order, ordinals.to(turn.columns));
}
