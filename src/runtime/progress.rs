//! News of a run, for whoever follows it.

/// How far a run has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Status {
    /// What is being walked, such as `reachable positions`.
    pub stage: &'static str,
    /// The pegs in the level being computed, or 0 for work on all levels at once.
    pub pegs: usize,
    /// The estimated share of the stage that is done, from 0 to 1.
    pub done: f64,
    /// The positions in the stage's finished levels.
    pub positions: u64,
}

/// Receives news of a run, from any thread.
pub trait Progress: Send + Sync {
    /// The run has advanced.
    fn status(&self, _status: &Status) {}

    /// Something that the user should know, such as a damaged checkpoint.
    fn note(&self, _message: &str) {}
}
