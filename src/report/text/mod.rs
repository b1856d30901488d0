//! Sentences and diagrams; and for the command, tables, CSV, JSON and progress bars.

pub(crate) mod diagram;
pub(crate) mod explanation;
#[cfg(feature = "cli")]
pub(crate) mod play;
pub(crate) mod problem;
#[cfg(feature = "cli")]
pub(crate) mod progress;
pub(crate) mod proof;
pub(crate) mod review;
#[cfg(feature = "cli")]
pub(crate) mod run;
pub(crate) mod scene;
#[cfg(feature = "cli")]
pub(crate) mod table;
#[cfg(feature = "cli")]
pub(crate) mod wording;
