//! Exhaustive peg solitaire enumeration, on the GPU or the CPU.
//!
//! State a [`Problem`], then [`count`] its solutions or tabulate its [`levels`]. [`Options`] say how the work is
//! done, and never change a figure. [`games`] has three related games.
//!
//! ```
//! use pegcount::{Options, Problem};
//!
//! let problem = Problem::named("triangle:5")?.vacate("a1")?.finish_on("a1")?;
//! assert_eq!(pegcount::count(&problem, &Options::default())?.solutions, 6816u32.into());
//! # Ok::<(), pegcount::Error>(())
//! ```
#![deny(missing_docs)]
#![warn(clippy::undocumented_unsafe_blocks)]

mod audit;
mod board;
mod cli;
mod cluster;
mod enumerate;
mod error;
pub mod games;
mod gpu;
mod invariant;
mod play;
mod proof;
mod report;
mod store;
mod units;

pub use board::{Board, Finish, Hole, Lattice, Position, Problem};
pub use enumerate::{
    Backend, Canonicalize, Column, Count, Level, Levels, Method, Options, Progress, Run, Status, count,
    count_games, levels,
};
pub use error::{Error, Result};
pub use num_bigint::BigUint;

/// For this package's own binary and benchmarks. Not part of the supported interface.
#[doc(hidden)]
pub mod internal {
    pub use crate::cli::main;
    pub use crate::enumerate::bitmap::kernels::rows::{count, or_all, or_rows};
    pub use crate::enumerate::bitmap::kernels::transpose::or_transposed;
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
