//! The rows that a run has finished, so that they can be shown if it is stopped.

use std::sync::{Arc, Mutex};

use super::stage::Stage;
use super::tally::Tally;
use crate::runtime::{Context, lock};

#[derive(Default)]
pub(crate) struct Rows {
    pub reachable: Vec<Tally>,
    /// From the finish back, or from the middle if `is_halved`.
    pub winning: Vec<Tally>,
    pub is_halved: bool,
}

/// The extra of the options that takes them.
pub(crate) type Finished = Arc<Mutex<Rows>>;

/// Keeps the rows of a walk so far. Those of the first walk replace all.
pub(crate) fn keep_rows<'a>(context: &Context, stage: Stage, rows: impl IntoIterator<Item = &'a Tally>) {
    let Some(finished) = context.options.extra::<Finished>() else { return };
    let (finished, rows) = (&mut *lock(finished), rows.into_iter().cloned().collect());
    match stage {
        Stage::Reachable => *finished = Rows { reachable: rows, ..Rows::default() },
        Stage::Winning => finished.winning = rows,
        Stage::WinningFromTheMiddle => (finished.winning, finished.is_halved) = (rows, true),
        _ => {}
    }
}
