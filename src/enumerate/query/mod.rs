//! What can be asked: each question says what it needs, has that planned, and reads its answer off the walks.

pub(super) mod count;
mod double_check;
pub(super) mod export;
pub(super) mod levels;
pub(super) mod refine;
pub(super) mod run;
pub(super) mod selection;
pub(super) mod sets;
mod setup;
mod survey;
pub(super) mod trial;
mod tries;
pub(super) mod winners;
mod winning;
mod winning_paths;
