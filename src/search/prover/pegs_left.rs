//! The pegs that must remain: a bound from below, and a search from above.

use super::arguments::{Prover, disagreement};
use crate::check::certificate::{Certificate, FewestPegs};
use crate::check::proof;
use crate::error::Result;
use crate::invariant::bound::Bound;
use crate::search::beam::Fewest;

impl Prover<'_> {
    /// Adds the bound and the best play found. A minimum above the bound counts as proved only when the naive
    /// enumerator has confirmed the search, so that the certificate passes the check.
    /// `search` takes the pegs that must remain.
    pub fn add_fewest_pegs(
        &self,
        certificate: &mut Certificate,
        bound: Bound,
        search: impl FnOnce(usize) -> Result<Fewest>,
    ) -> Result<()> {
        let problem = self.problem;
        // From a start that lacks a borrowed peg, no play need end with it back.
        if !problem.has_borrowed(problem.start()) {
            return Ok(());
        }
        let floor = proof::floor(certificate, bound.with_class);
        let best = search(floor)?;
        let census = (best.proved && best.pegs > floor).then(|| self.census(certificate, 1)).flatten();
        if best.pegs < floor || census.is_some_and(|census| census.fewest != best.pegs) {
            return Err(disagreement("they differ on the fewest pegs"));
        }
        certificate.fewest_pegs = Some(FewestPegs {
            pegs: best.pegs,
            proved: best.pegs == floor || census.is_some(),
            pagoda_bound: bound.by_pagoda,
            class_bound: bound.with_class,
            weights: bound.pagoda.map(|pagoda| pagoda.weights().to_vec()),
            colourings: bound.colourings.iter().map(ToString::to_string).collect(),
            moves: problem.board().moves(&best.jumps),
        });
        Ok(())
    }
}
