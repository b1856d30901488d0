//! Pictures, each a whole SVG file.

#[cfg(feature = "cli")]
pub(crate) mod bars;
pub(crate) mod explanation;
pub(crate) mod hint;
pub(crate) mod picture;
pub(crate) mod profile;
pub(crate) mod puzzles;
pub(crate) mod review;
pub(crate) mod scene;
pub(crate) mod sheet;
pub(crate) mod strip;
