//! The hash method: a level is a set of shards of (canonical position, paths into its symmetry class).
//!
//! It suits any board, and is the only method that counts paths. docs/methods.md gives the reasoning.

mod codec;
mod counts;
mod cpu;
mod engine;
mod forecast;
pub(super) mod gpu;
mod layout;
mod pruner;
mod ranks;
mod route;
mod sets;
mod shard;
mod tallier;

pub(crate) use layout::Layout;
pub(super) use route::HashRoute;
pub(super) use sets::gather;
pub(crate) use shard::Shard;
