//! Exhaustive peg solitaire enumeration, on the GPU or the CPU, with solvers and proofs.
//!
//! State a [`Problem`], and ask one of the questions below. [`Options`] say how the work is done and when it
//! must stop, and never change a figure. [`games`] has three related games.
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

#[cfg(feature = "cli")]
mod audit;
#[cfg(feature = "cli")]
mod binding;
mod board;
#[cfg(feature = "cli")]
mod cli;
mod cluster;
mod control;
mod enumerate;
mod error;
mod estimate;
pub mod games;
mod gpu;
mod invariant;
mod proof;
#[cfg(feature = "cli")]
mod report;
mod solve;
mod store;
mod tablebase;
mod units;

pub use board::{Board, Finish, Hole, Jump, Lattice, Position, Problem, SymmetryKind};
pub use control::{Cancel, Progress, Status};
pub use enumerate::{
    Backend, Canonicalize, Column, Count, Detail, KernelTest, Level, Levels, Method, Options, Origin, Run,
    Selection, count, count_games, export, export_columns, levels, levels_backward, test_kernels,
};
pub use error::{Error, Result};
pub use estimate::{Estimate, Question, estimate};
pub use num_bigint::BigUint;
pub use num_rational::Ratio;
pub use solve::by_moves::{MoveLevels, levels_backward_by_moves, levels_by_moves};
pub use solve::finishes::{FinishQuery, Pair, finishes};
pub use solve::hint::{Hint, Prospect, hint};
pub use solve::prove::{Proof, prove};
pub use solve::replay::{Illegal, Replay, replay};
pub use solve::shortest::{Shortest, count_distinct_shortest, count_shortest};
pub use solve::solution::{Objective, Solution, solve};
pub use tablebase::Tablebase;

/// For this package's own binary, benchmarks and Python binding. Not part of the supported interface.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "cli")]
    pub use crate::binding::*;
    #[cfg(feature = "cli")]
    pub use crate::cli::main;
    pub use crate::enumerate::bitmap::kernels::rows::{Input, PairLists, count, or_all, or_rows};
    pub use crate::enumerate::bitmap::kernels::transpose::transposes;
}

#[cfg(doctest)]
#[doc = concat!(include_str!("../README.md"), include_str!("../docs/library.md"))]
struct Manual;
