//! Exhaustive peg solitaire enumeration, on the GPU or the CPU, with solvers and proofs.
//!
//! State a [`Problem`], and ask one of the questions below. [`Options`] say how the work is done and when it
//! must stop, and never change a figure. [`games`] has three related games, and the census of graphs.
//!
//! | to | call |
//! |---|---|
//! | count solutions, games, or the solutions with the fewest moves | [`count`], [`count_games`], [`count_shortest`], [`count_distinct_shortest`] |
//! | tabulate or list positions | [`levels`], [`levels_by_moves`], [`export`], [`export_columns`] |
//! | do so from the finish up | [`levels_backward`], [`levels_backward_by_moves`], [`Selection::backward`] |
//! | store whether each position can still be won | [`Tablebase`] |
//! | know what those would take | [`estimate()`] |
//! | find a solution, or a proof that there is none | [`solve()`], [`prove`] |
//! | follow a game | [`Problem::legal_jumps`], [`Problem::after`], [`replay`], [`hint`] |
//! | find the jump that lost a game | [`review`] |
//! | draw solvable starts, with ratings | [`puzzles`] |
//! | know which vacancy plays to which last peg | [`finishes`] |
//! | know whether a GPU runs every kernel rightly | [`test_kernels`] |
//!
//! ```
//! use pegcount::{Options, Problem};
//!
//! let problem = Problem::named("triangle:5")?.vacate("a1")?.finish_on("a1")?;
//! assert_eq!(pegcount::count(&problem, &Options::default())?.solutions, 6816u32.into());
//! # Ok::<(), pegcount::Error>(())
//! ```
//!
//! The default feature, `cli`, builds the command. A library's user can turn it off.
#![deny(missing_docs)]
#![warn(clippy::undocumented_unsafe_blocks)]
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "the command alone uses some items")
)]

// From the top layer to the bottom one. Imports point down this list: tests/all/layers.rs holds them to it.
#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "pictures")]
pub mod pictures;

#[cfg(feature = "pictures")]
mod report;

#[cfg(feature = "cli")]
mod audit;

mod questions;

pub mod games;
mod tablebase;

mod search;

mod enumerate;

mod check;

mod invariant;

mod formats;

mod cluster;
mod gpu;
mod store;

mod runtime;

mod board;

mod named;

mod error;
mod units;

pub use board::{
    Board, Family, Finish, Hole, Jump, Lattice, Notation, Position, Problem, Style, SymmetryKind,
};
pub use check::play::{Illegal, Replay};
pub use enumerate::{Column, Count, Detail, KernelTest, Level, Levels, Origin, Run, Selection, test_kernels};
pub use error::{Error, Message, Reading, Remedy, Result, Setting, Topic};
pub use formats::drawing::Drawing;
pub use formats::request::Request;
pub use formats::values::{parse_bytes, parse_difficulty, parse_seconds, parse_sizes};
pub use num_bigint::BigUint;
pub use num_rational::Ratio;
pub use questions::{
    Analysis, Estimate, FinishQuery, Hint, Loss, MoveLevels, Objective, Pair, Proof, Prospect, Puzzle,
    PuzzleQuery, Puzzles, Question, Review, Shortage, Shortest, Solution, count, count_distinct_shortest,
    count_games, count_shortest, estimate, export, export_columns, finishes, hint, levels, levels_backward,
    levels_backward_by_moves, levels_by_moves, prove, puzzles, replay, review, solve,
};
pub use runtime::{Backend, Cancel, Canonicalize, Method, Options, Progress, Status};
pub use tablebase::Tablebase;

/// For this package's own binary and benchmarks. Not part of the supported interface.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "cli")]
    pub use crate::cli::main;
    pub use crate::enumerate::bitmap::kernels::rows::{Input, PairLists, count, or_all, or_rows};
    pub use crate::enumerate::bitmap::kernels::transpose::transposes;
}

#[cfg(doctest)]
#[doc = concat!(include_str!("../README.md"), include_str!("../docs/library.md"))]
struct Manual;
