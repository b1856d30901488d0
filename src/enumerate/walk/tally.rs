//! A level's figures. Checkpoints store them as JSON, so the field names are part of the stored format.

use std::ops::AddAssign;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::units::decimal;

/// A level's row. The bitmap method fills in the two counts of positions and the fingerprint only.
/// Where the hash method does not count paths, each stored orbit counts as one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub positions: u64,
    pub up_to_symmetry: u64,
    pub dead_ends: u64,
    pub fingerprint: u64,
    /// The bits of the largest count.
    pub count_bits: u32,
    #[serde(with = "decimal")]
    pub paths: BigUint,
    #[serde(with = "decimal")]
    pub games_ending: BigUint,
    /// The sum of paths times legal jumps: what the next level must receive.
    #[serde(with = "decimal")]
    pub outflow: BigUint,
    /// The paths to each watched position that is in this level, by the position's place in the list.
    pub watched: Vec<Watched>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Watched {
    pub place: usize,
    #[serde(with = "decimal")]
    pub paths: BigUint,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        // Taken apart in full, so that a new field cannot be forgotten here.
        let Self {
            positions,
            up_to_symmetry,
            dead_ends,
            fingerprint,
            count_bits,
            paths,
            games_ending,
            outflow,
            watched,
        } = other;
        self.positions += positions;
        self.up_to_symmetry += up_to_symmetry;
        self.dead_ends += dead_ends;
        self.fingerprint = self.fingerprint.wrapping_add(fingerprint);
        self.count_bits = self.count_bits.max(count_bits);
        self.paths += paths;
        self.games_ending += games_ending;
        self.outflow += outflow;
        self.watched.extend(watched);
    }
}
