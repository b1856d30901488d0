//! Chooses between proof, search, enumeration and tablebase. Nothing else does.
//!
//! | question | what it tries, in order | in |
//! |---|---|---|
//! | A solution | A tablebase; a cross's construction; the quick proofs; beams. Between beams, the enumerator and a search from both ends each have a turn once the beams have cost as much | `solutions` |
//! | The fewest pegs, the worst game | Beams, with the same turn for the enumerator | `solutions` |
//! | A fair draw | The enumerator, if it is worth starting | `solutions` |
//! | The longest sweep | A search for the longest last sweep; the enumerator, if it is worth starting | `solutions` |
//! | The fewest moves | The bounded search, while it is expected to be the quicker; the enumerator | `moves` |
//! | Positions by moves | A walk of whole moves or the enumerator, whichever is forecast to be quicker | `moves` |
//! | A hint | A solution after each jump; the enumerator, if it fits the time | `verdicts` |
//! | A proof | A cross's construction; the quick proofs; a glance for a solution; counts of jumps; a solution | `verdicts` |
//! | A row of `finishes` | A solution; a proof; the enumerator, for all the finishes of that vacancy | `verdicts` |
//! | The jump that lost | A tablebase; the enumerator, if it is quick; a solution from each position, the last first | `review` |
//! | A game that is followed | What is remembered; a table of all that wins, or of odds, if one is quick; searches | `memory` |
//! | A puzzle's rating | The exact search; the enumerator, if that outgrows its memory | `ratings` |
//! | Anything with a survivor | Beams, for one solution; the exact search, within the enumerator's winning set | `survivor` |
//!
//! `worth` has the rules for when an enumeration is worth starting. Counts, tables and exports always enumerate, and
//! `enumerate::plan` picks their method.

mod memory;
mod moves;
mod ratings;
mod review;
mod solutions;
pub(super) mod survivor;
#[cfg(test)]
mod tests;
mod verdicts;
mod worth;

pub(super) use memory::Memory;
pub(super) use moves::{
    Found, Wanted, fewest_moves, fewest_moves_of_any, levels_by_moves, search_for_fewest_moves, walk_by_moves,
};
pub(super) use ratings::{Demands, Rater};
pub(super) use review::{Judged, Source, review};
pub(super) use solutions::{search, solve};
pub(super) use verdicts::{LastPegs, add_fewest_pegs, count_if_in_time, decide, hint, prove, verdict_of_row};
pub(crate) use worth::names_a_route;
pub(super) use worth::{DEFAULT_TIME, for_search};
