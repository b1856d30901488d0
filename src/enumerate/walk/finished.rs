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

/// Attached to the options by a caller that wants the finished rows.
pub(crate) type Finished = Arc<Mutex<Rows>>;

/// Records a walk's rows so far. The reachable walk comes first, so it discards any rows of an earlier try.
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
