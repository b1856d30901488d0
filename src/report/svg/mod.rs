//! Pictures, each a whole SVG file.

pub(crate) mod bars;
pub(crate) mod explanation;
pub(crate) mod picture;
pub(crate) mod profile;
pub(crate) mod scene;
pub(crate) mod sheet;
pub(crate) mod strip;
