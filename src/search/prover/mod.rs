//! Builds the certificate of a verdict, and has the checker pass it. `questions::strategy` says which argument to try.

mod arguments;
mod pegs_left;
mod starts;

pub(crate) use arguments::{Prover, confirm};
pub(crate) use starts::other_starts;
