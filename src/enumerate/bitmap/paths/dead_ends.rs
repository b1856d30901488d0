//! Finds the positions of a level that have no jump.

use num_bigint::BigUint;

use super::level::Counted;
use crate::board::Jump;
use crate::enumerate::bitmap::block::Shape;
use crate::enumerate::bitmap::digits::value;
use crate::enumerate::bitmap::geometry::space::Space;
use crate::runtime::parallel::prelude::*;

/// The number of dead ends, their images included, and the paths to them.
pub(super) fn of(space: &Space, level: &Counted) -> (u64, BigUint) {
    let (of_rows, of_columns): (Vec<Jump>, Vec<Jump>) =
        space.board.jumps().iter().partition(|jump| jump.mask() as u64 & space.sides[1].part.holes == 0);
    let has_any = |jumps: &[Jump], position: u64| {
        jumps.iter().any(|jump| u128::from(position) & jump.mask() == jump.needs())
    };
    let of_block = |(block, &id): (usize, &u64)| {
        let (shape, cells, counts) = (Shape::from_id(id), level.cells(block), level.counts(block));
        let position = |at: usize| space.position(shape, cells[at][0].into(), cells[at][1].into());
        let (mut found, mut paths, mut end) = (0, BigUint::ZERO, 0);
        for row in cells.chunk_by(|one, other| one[0] == other[0]) {
            let places = end..end + row.len();
            end = places.end;
            // Most rows have a jump whatever the column.
            if !has_any(&of_rows, position(places.start)) {
                for at in places.filter(|&at| !has_any(&of_columns, position(at))) {
                    found += 1;
                    paths += value(&counts[at * level.digits..][..level.digits]);
                }
            }
        }
        (found * space.copies(shape), paths * space.copies(shape))
    };
    let blocks = level.directory.ids().par_iter().enumerate().map(of_block);
    blocks.reduce_with(|one, other| (one.0 + other.0, one.1 + other.1)).unwrap_or_default()
}
