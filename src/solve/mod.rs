//! A player's questions: a solution or a proof that there is none, the shortest play, and which jumps still win.

pub(crate) mod exact;
pub(crate) mod finishes;
pub(crate) mod hint;
mod limits;
pub(crate) mod prove;
pub(crate) mod replay;
mod rules;
mod search;
pub(crate) mod solution;

use limits::Limits;
