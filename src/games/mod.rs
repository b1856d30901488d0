//! Relatives of peg solitaire: Conway's soldiers, nuclear pennies, the sole survivor, and the census of [`graphs`].
//!
//! The boards of the first three have no edge, so they use coordinates in place of named holes. Every sequence that
//! they return has been replayed by a checker that knows only the rules.

pub mod army;
pub mod graphs;
mod jump;
pub mod pennies;
pub mod survivor;

pub use jump::{Jump, Point};
