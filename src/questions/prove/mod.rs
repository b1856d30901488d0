//! Verdicts with reasons for the checker. `strategy` has what is tried.

#[cfg(test)]
mod tests;

use super::strategy::{self, DEFAULT_TIME, for_search};
use crate::board::{MAX_PACKED_HOLES, Problem};
use crate::check::certificate::{Argument, Certificate};
use crate::check::proof::{Cap, DEFAULT_CAP};
use crate::check::recheck::recheck;
use crate::error::{Error, Result};
use crate::formats::listed;
use crate::invariant::bound::Bound;
use crate::invariant::pagoda::Pagoda;
use crate::runtime::{Context, Options};
use crate::search::prover::{self, Prover};

/// The answer of [`prove`]: a verdict with a certificate. [`Self::is_checked`] says whether a checker that shares no
/// code with the search has passed it.
#[derive(Clone, Debug)]
pub struct Proof(Certificate);

impl Proof {
    /// Proved either way, or `None` if no proof was found in the time.
    pub fn solvable(&self) -> Option<bool> {
        self.0.verdict.solvable()
    }

    /// Whether the checker has confirmed the verdict, so that [`Self::check`] will. It is false if there is none, and
    /// for an exhaustive search that the checker could not repeat in the time and within ten million positions.
    pub fn is_checked(&self) -> bool {
        self.0.is_checked()
    }

    /// The dearest argument that it uses: `class`, `pagoda`, `jump_counts`, `exhaustive` or `solution`.
    pub fn kind(&self) -> Option<&'static str> {
        self.0.proof.as_ref().map(Argument::kind)
    }

    /// The certificate, in the stored format.
    pub fn to_json(&self) -> String {
        self.0.json().to_string()
    }

    /// Reads a stored certificate. It is an [`Error::Check`](crate::Error::Check) unless every claim is confirmed,
    /// within the time limit and by listing at most ten million positions.
    pub fn check(json: &str, options: &Options) -> Result<Self> {
        Ok(Self(check_certificate(json, DEFAULT_CAP, options)?.0))
    }
}

/// Proves a problem impossible, with a reason that can be checked, or else solves it.
///
/// Without a time limit it gives up after a minute.
///
/// ```
/// use pegcount::{Options, Problem, Proof};
///
/// let proof = pegcount::prove(&Problem::named("french")?, &Options::default())?;
/// assert_eq!((proof.solvable(), proof.kind()), (Some(false), Some("class")));
/// assert_eq!(Proof::check(&proof.to_json(), &Options::default())?.solvable(), Some(false));
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn prove(problem: &Problem, options: &Options) -> Result<Proof> {
    certify(problem, None, (DEFAULT_CAP, false), options).map(Proof)
}

/// As [`prove`], or with a pagoda, what that proves. The checker lists at most `max_positions` to confirm a search, and
/// if `is_thorough` the fewest pegs and the other starts may use the whole time limit.
pub(crate) fn certify(
    problem: &Problem,
    pagoda: Option<&Pagoda>,
    (max_positions, is_thorough): (u64, bool),
    options: &Options,
) -> Result<Certificate> {
    problem.refuse_survivor("a proof")?;
    let context = &for_search(&Context::unchecked(options)?.within_by_default(DEFAULT_TIME));
    let prover = &Prover { problem, context, max_positions };
    let Some(pagoda) = pagoda else { return strategy::prove(prover, is_thorough) };
    let mut certificate = prover.weigh(pagoda);
    if problem.board().hole_count() <= MAX_PACKED_HOLES {
        strategy::add_fewest_pegs(
            prover,
            &mut certificate,
            Bound::from_pagoda(problem, Some(pagoda.clone())),
            is_thorough,
        )?;
    }
    prover::confirm(&certificate).map(|()| certificate)
}

/// The certificate and its problem if every claim holds, and how many positions the check listed if it searched.
pub(crate) fn check_certificate(
    json: &str,
    max_positions: u64,
    options: &Options,
) -> Result<(Certificate, Problem, Option<u64>)> {
    let context = Context::new(options)?;
    let is_late = &|| context.deadline.has_passed();
    let checked = recheck(json, Cap { positions: max_positions, bytes: context.level_bytes(), is_late })?;
    match listed::graph(checked.1.name()) {
        Some(Ok(graph)) if graph != *checked.1.board() => Err(Error::check(
            "the certificate fails the check: its jumps are not those of the graph that it names",
        )),
        _ => Ok(checked),
    }
}
