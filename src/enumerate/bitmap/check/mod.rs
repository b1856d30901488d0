//! The checks of a level. They look positions up one by one, and share no code with the jumps.

pub(super) mod burnside;
pub(super) mod members;
pub(super) mod spot_check;
