//! The bitmap method: one bit for each pattern that the start's position class allows.
//!
//! The board is cut into two sides that no jump joins, and a middle. A level is a set of bit matrices, and a
//! jump that avoids one side ORs whole rows into other rows. docs/methods.md gives the reasoning.

mod block;
mod check;
mod cpu;
mod engine;
mod geometry;
pub(super) mod gpu;
pub(crate) mod kernels;

pub(super) use engine::BitmapRoute;
pub(super) use geometry::cut::Cut;
