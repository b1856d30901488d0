//! Boards as data: holes, jumps as triples of holes, symmetries as permutations. No input or output.

mod automorphisms;
pub(crate) mod catalogue;
mod family;
mod geometry;
mod hole;
mod lattice;
pub(crate) mod listed;
pub(crate) mod notation;
pub(crate) mod orbits;
pub(crate) mod play;
mod position;
mod problem;
pub(crate) mod rules;
pub(crate) mod symmetry;
mod symmetry_kind;
pub(crate) mod word;

pub use family::Family;
pub use geometry::Board;
pub(crate) use geometry::{cell_named, column_name};
pub use hole::{Hole, Jump};
pub(crate) use lattice::Cell;
pub use lattice::Lattice;
pub(crate) use listed::MAX_PACKED_HOLES;
pub use notation::{Notation, Style};
pub use position::Position;
pub use problem::{Finish, Problem};
pub(crate) use symmetry::Symmetry;
pub use symmetry_kind::SymmetryKind;
