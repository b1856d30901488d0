//! The level driver, its checkpoints and its session, and what every engine shares with it.

pub(super) mod checkpoint;
pub(super) mod choices;
pub(crate) mod direction;
pub(crate) mod driver;
pub(super) mod enumerator;
pub(super) mod fingerprint;
pub(crate) mod finished;
pub(crate) mod level;
pub(crate) mod origin;
pub(crate) mod session;
pub(super) mod sharing;
pub(super) mod sorted;
pub(crate) mod stage;
pub(crate) mod tally;
