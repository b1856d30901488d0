//! What the tests change to reach the paths that a short job on a roomy machine never takes.

use crate::runtime::Context;

/// The default changes nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overrides {
    /// Look for pagodas with so many linear programs, however short the job.
    pub pagodas: Option<usize>,
    /// Try lists however short the job, and on these terms.
    pub lists: Option<ListTerms>,
    /// Slice the CPU's shards at so many entries, whatever the budget.
    pub slice_entries: Option<usize>,
    /// Give a GPU at most so many shards, however large the job.
    pub gpu_shards: Option<f64>,
    /// Make `auto` try any adapter on any job.
    pub tries_any: bool,
    /// Make `auto` take these as the trial's seconds on the CPU and on the adapter.
    pub trial_seconds: Option<[f64; 2]>,
}

/// The processor seconds that lists may take from both ends, and the bytes of blocks that a cell is worth on the way back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ListTerms {
    pub seconds: f64,
    pub bytes_a_cell: f64,
}

impl Overrides {
    pub fn of(context: &Context) -> Self {
        context.options.extra_or_default()
    }
}
