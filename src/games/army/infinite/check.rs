//! Replays a window. It knows the rules, and nothing of the schedule.

use rustc_hash::FxHashMap;

use super::{Part, Time, within};
use crate::board::Lattice;
use crate::error::{Error, Result};
use crate::games::{Jump, Point};

pub(super) fn fault(what: &str) -> Error {
    Error::check(format!("the infinite solution failed its check: {what}; please report this"))
}

/// Follows each cell within `radius` through `jumps`, which must be all that touch those cells.
/// Returns the most changes of a cell within `inner`.
pub(super) fn replay(part: Part, radius: i32, jumps: &[(Time, Jump)], inner: i32) -> Result<usize> {
    let times: Vec<Time> =
        [Time::START].into_iter().chain(jumps.iter().map(|j| j.0)).chain([Time::END]).collect();
    if !times.is_sorted_by(|earlier, later| earlier < later) {
        return Err(fault("the times do not increase"));
    }
    let cells = (-radius..=radius).flat_map(|x| (-radius..=radius).map(move |y| (x, y)));
    let mut board: FxHashMap<Point, (bool, usize)> =
        cells.map(|cell| (cell, (part.starts_on(cell), 0))).collect();
    for (time, jump) in jumps {
        let mut legal = jump.follows(Lattice::Square);
        for (cell, needed) in jump.cells().into_iter().zip([true, true, false]) {
            if let Some((occupied, changes)) = board.get_mut(&cell) {
                legal &= *occupied == needed;
                (*occupied, *changes) = (!needed, *changes + 1);
            }
        }
        if !legal {
            return Err(fault(&format!("{jump} is illegal at time {time}")));
        }
    }
    if board.iter().any(|(&cell, &(occupied, _))| occupied != (cell == part.goal())) {
        return Err(fault("it does not end with the goal alone"));
    }
    Ok(board.iter().filter(|(cell, _)| within(**cell, inner)).map(|(_, state)| state.1).max().unwrap_or(0))
}
