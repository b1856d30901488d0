//! Turns answers into text and pictures.

mod layout;
pub(crate) mod svg;
pub(crate) mod text;
