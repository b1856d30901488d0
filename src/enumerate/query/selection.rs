//! Which positions an export lists, and what it says of each.

use crate::board::SymmetryKind;
use crate::error::Result;
use crate::named::named;

/// Which positions [`export`](crate::export) lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// The level, by its pegs.
    pub pegs: usize,
    /// Only those from which the finish can be reached.
    pub winning: bool,
    /// Only the first of each orbit.
    pub up_to_symmetry: bool,
    /// Not the reachable positions, but all from which the finish can be reached, whatever the start.
    pub backward: bool,
    /// Only those that have such a symmetry.
    pub symmetric: Option<SymmetryKind>,
}

impl Selection {
    /// Every reachable position with so many pegs.
    pub const fn level(pegs: usize) -> Self {
        Self { pegs, winning: false, up_to_symmetry: false, backward: false, symmetric: None }
    }
}

/// A figure that [`export_columns`](crate::export_columns) can give for each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "cli", value(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Detail {
    /// The sequences of jumps from the start to it. In a backward level, those from it to the finish.
    Paths,
    /// The sequences of jumps from it to the finish.
    Solutions,
    /// The jumps that it allows.
    LegalJumps,
    /// The positions in its orbit.
    OrbitSize,
}

named!(Detail: Paths "paths", Solutions "solutions", LegalJumps "legal_jumps", OrbitSize "orbit_size");

impl Detail {
    /// The columns of a comma-separated list of names, or `all`. `position` always comes first, so it may be named or not.
    pub fn parse_list(list: &str) -> Result<Vec<Self>> {
        let names = list.split(',').filter(|name| !name.trim().eq_ignore_ascii_case("position"));
        crate::formats::values::columns(
            names,
            Self::NAMED,
            &Vec::from_iter(Self::NAMED.iter().map(|named| named.0)),
        )
    }
}
