//! What every method offers to the queries.

use std::sync::Arc;

use num_bigint::BigUint;

use super::direction::Direction;
use super::driver::{Walk, Walked};
use super::level::Level;
use super::sorted::Sink;
use super::tally::Tally;
use crate::board::Symmetry;
use crate::error::{Error, Result};
use crate::invariant::filter::PagodaFilter;
use crate::store::PageStore;

/// A method, set up for one problem on one back end.
pub(crate) trait Enumerator {
    type Level: Level;
    /// What a level can be kept within: at least another of the method's own.
    type Within: From<Arc<Self::Level>>;

    /// Whether the method takes [`Seed::ComplementOf`].
    const MEETS_IN_THE_MIDDLE: bool;

    fn walk(
        &mut self,
        direction: Direction,
        seed: Seed<Self::Level>,
        figures: Figures,
        walk: Walk<Self::Within>,
    ) -> Result<Walked<Self::Level, Tally>>;

    /// Passes on each position of a level once, symmetric images included.
    fn visit(&self, level: &Pages<Self>, each: Sink) -> Result<()>;

    /// The paths to each of the positions in a level that has them, and 0 for those that it lacks.
    fn paths(&self, _level: &Pages<Self>, _positions: &[u128]) -> Result<Vec<BigUint>> {
        Err(Error::check("a method without paths was asked for them; please report this"))
    }
}

/// What a job will ask of a GPU. Only the kernels that it needs are tested, and only their failures count.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Workload {
    /// Whether a walk is kept within other levels, counts orbits, takes fingerprints, or is pruned by pagodas.
    pub within: bool,
    pub orbits: bool,
    pub fingerprint: bool,
    pub pagodas: bool,
    /// Whether a walk keeps its levels, and about the bytes of the widest and of all.
    pub keeps_levels: bool,
    pub widest_bytes: f64,
    pub all_bytes: f64,
}

impl Workload {
    pub const ALL: Self = Self {
        within: true,
        orbits: true,
        fingerprint: true,
        pagodas: true,
        keeps_levels: false,
        widest_bytes: 0.0,
        all_bytes: 0.0,
    };
}

/// One of a method's levels, all on the host.
pub(crate) type Pages<R> = PageStore<<<R as Enumerator>::Level as Level>::Page>;

/// A walk's first level.
pub(crate) enum Seed<'a, L> {
    /// Bitboards of the start's class with equal numbers of pegs, closed under the merged symmetries.
    Positions(&'a [u128]),
    /// The complements of a level's positions, which have so many pegs.
    ComplementOf(Arc<L>, usize),
}

/// What a walk tallies beside the number of positions.
#[derive(Clone, Copy, Default)]
pub(crate) struct Figures<'a> {
    pub paths: bool,
    pub fingerprint: bool,
    /// The symmetries that `up_to_symmetry` merges, which include the stored ones; none if it is not wanted.
    pub group: &'a [Symmetry],
    /// Positions whose own paths are wanted.
    pub watched: &'a [u128],
    /// The hash method drops what these rule out, so that only the paths to a finish stay meaningful.
    /// Any filters leave those paths alone, so a walk may resume with others.
    pub filters: Option<&'a [PagodaFilter]>,
}

impl Figures<'_> {
    /// Part of a checkpoint's name, so it must never change.
    pub fn identity(&self) -> String {
        let Self { paths, fingerprint, group, watched, filters } = self;
        let pruned = if filters.is_some() { ", pruned" } else { "" };
        format!(
            "paths {paths}, fingerprint {fingerprint}, group {}, watched {}{pruned}",
            group.len(),
            watched.len()
        )
    }
}
