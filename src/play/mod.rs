//! A player's questions: a solution, the fewest pegs, the shortest play, and which jumps still win.

mod beam;
pub(crate) mod exact;
mod fallback;
pub(crate) mod finishes;
mod guide;
mod limits;
pub(crate) mod replay;
mod rules;
mod search;

pub(crate) use limits::Limits;
pub(crate) use search::{Fewest, Outcome, fewest_pegs, first_jumps, solve};
