//! Reads what people write: drawings, lists of jumps, graphs, lists of moves and holes, weights, and the values of options.

pub(crate) mod drawing;
pub(crate) mod file;
pub(crate) mod graph6;
pub(crate) mod listed;
pub(crate) mod moves;
mod problem;
pub(crate) mod request;
pub(crate) mod values;
pub(crate) mod weights;
