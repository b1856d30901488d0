//! Sentences, diagrams, tables, CSV, JSON and progress bars.

pub(crate) mod advice;
pub(crate) mod diagram;
pub(crate) mod explanation;
pub(crate) mod play;
pub(crate) mod problem;
pub(crate) mod progress;
pub(crate) mod proof;
pub(crate) mod run;
pub(crate) mod scene;
pub(crate) mod table;
