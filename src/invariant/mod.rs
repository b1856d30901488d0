//! Quantities that jumps conserve or never raise.

pub(crate) mod bound;
pub(crate) mod class;
pub(crate) mod colouring;
pub(crate) mod counts;
pub(crate) mod filter;
pub(crate) mod fixed;
pub(crate) mod goal;
pub(crate) mod pagoda;
pub(crate) mod pruner;
pub(crate) mod sieve;
pub(crate) mod weights;
