//! The walks that a run can make, and the names under which their checkpoints are stored.

/// What a walk is for.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Reachable,
    ReachableAllKept,
    /// The walks in lists towards each other. They are never stored.
    BothEnds,
    Winning,
    WinningFromTheMiddle,
    WinningPaths,
    Paths,
    PositionsByMoves,
    FewestMoves,
    Chances,
    Solutions,
    /// The first levels of a job, to time a back end by. They are never stored.
    Trial,
}

impl Stage {
    /// Part of a checkpoint's name, so it must never change. Give a stage whose pages change form a new one.
    pub fn stored_name(self) -> &'static str {
        match self {
            Self::Reachable => "reachable",
            Self::ReachableAllKept => "reachable, all kept",
            Self::BothEnds => "from both ends",
            Self::Winning => "winning",
            Self::WinningFromTheMiddle => "winning, from the middle",
            Self::WinningPaths => "paths over the winning set",
            Self::Paths => "paths",
            Self::PositionsByMoves => "positions by moves",
            Self::FewestMoves => "fewest moves",
            Self::Chances => "solutions and chances",
            Self::Solutions => "solutions from each position",
            Self::Trial => "trial",
        }
    }

    /// What the progress bar says. To reword one, match on it here.
    pub fn label(self, backward: bool) -> &'static str {
        match self {
            Self::Reachable | Self::ReachableAllKept if backward => "backward",
            _ => self.stored_name(),
        }
    }
}

/// Part of a checkpoint's name: `[a, b]`.
pub(crate) fn stored_list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}
