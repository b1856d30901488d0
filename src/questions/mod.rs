//! One file for each question of the public interface. Each makes the call's `Context`, and hands it to the enumerator or,
//! where there is more than one way to an answer, to `strategy`.

mod analysis;
mod answers;
mod by_moves;
mod count;
pub(crate) mod crosses;
mod estimate;
mod export;
mod finishes;
mod hint;
mod levels;
mod prove;
mod puzzles;
mod replay;
mod review;
mod shortest;
mod solve;
mod strategy;

pub use analysis::Analysis;
pub use answers::{Hint, Objective, Prospect, Puzzle, Solution};
pub use by_moves::{MoveLevels, levels_backward_by_moves, levels_by_moves};
pub use count::{count, count_games};
pub(crate) use estimate::estimate_both;
pub use estimate::{Estimate, Question, estimate};
pub use export::{export, export_columns};
pub use finishes::{FinishQuery, Pair, finishes};
pub use hint::hint;
pub use levels::{levels, levels_backward};
pub use prove::{Proof, prove};
pub(crate) use prove::{certify, check_certificate};
pub use puzzles::{PuzzleQuery, Puzzles, Shortage, puzzles};
pub use replay::replay;
pub use review::{Loss, Review, review};
pub use shortest::{Shortest, count_distinct_shortest, count_shortest};
pub use solve::solve;
pub(crate) use strategy::names_a_route;
