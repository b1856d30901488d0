//! The checkers of certificates and of plays. They import nothing but the board, so no search can vouch for itself.

pub(crate) mod certificate;
pub(crate) mod play;
pub(crate) mod proof;
pub(crate) mod recheck;
