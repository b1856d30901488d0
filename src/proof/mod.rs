//! Certificates, their checker, and the construction that solves crosses. Nothing here searches for a proof.

pub(crate) mod certificate;
pub(crate) mod check;
pub(crate) mod crosses;
mod flat;
pub(crate) mod recheck;
pub(crate) mod weights_file;
