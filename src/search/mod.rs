//! Searches, which find one play or a bound without listing every position. None of them can call on the enumerator:
//! `questions::strategy` chooses between the two. docs/searches.md has the methods.

pub(crate) mod beam;
pub(crate) mod bitset;
pub(crate) mod bounded;
pub(crate) mod crosses;
pub(crate) mod ends;
pub(crate) mod exact;
pub(crate) mod last_sweep;
pub(crate) mod outcome;
pub(crate) mod plays;
pub(crate) mod prover;
pub(crate) mod starts;
