//! Turns answers into text and pictures.

pub(crate) mod layout;
pub(crate) mod svg;
pub(crate) mod text;
