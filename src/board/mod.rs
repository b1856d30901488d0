//! Boards as data: holes on a lattice, jumps as triples of holes, symmetries as permutations. No input or output.

pub(crate) mod catalogue;
mod geometry;
mod hole;
mod lattice;
pub(crate) mod notation;
pub(crate) mod orbits;
pub(crate) mod play;
mod position;
mod problem;
pub(crate) mod rules;
mod symmetry_kind;
pub(crate) mod word;

pub use geometry::Board;
pub(crate) use geometry::{MAX_PACKED_HOLES, Symmetry, cell_named, column_name};
pub use hole::{Hole, Jump};
pub(crate) use lattice::Cell;
pub use lattice::Lattice;
pub use notation::{Notation, Style};
pub use position::Position;
pub use problem::{Finish, Problem};
pub use symmetry_kind::SymmetryKind;
