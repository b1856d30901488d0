//! Forwards a jump removes a peg; backwards it is undone, and adds one.

use crate::board::Jump;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    /// Which of the jump's three holes must hold pegs beforehand.
    pub fn needs(self, jump: Jump) -> u128 {
        match self {
            Self::Forward => jump.needs(),
            Self::Backward => jump.to.bit(),
        }
    }

    /// The pegs after so many steps from `pegs`.
    pub fn pegs_after(self, pegs: usize, steps: usize) -> usize {
        match self {
            Self::Forward => pegs.saturating_sub(steps),
            Self::Backward => pegs + steps,
        }
    }

    /// Part of a checkpoint's name, so it must never change.
    pub fn stored_name(self) -> &'static str {
        match self {
            Self::Forward => "Forward",
            Self::Backward => "Backward",
        }
    }

    pub fn reversed(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }
}
