//! Boards on no lattice: holes with any names, and a list of jumps. Every reader of such a board builds it here, so all
//! have the same limits. A fault says what is wrong, and the reader adds where.

use std::collections::BTreeSet;

use super::word::ones;
use super::{Hole, Jump};
use crate::units::grouped;

/// The most holes that fit a bitboard, and so the most that can be enumerated, searched or listed.
pub(crate) const MAX_PACKED_HOLES: usize = 128;
/// In shaders/hash/tally.wgsl an invocation adds up 16 products of a 16-bit digit and a number of jumps, in 32 bits.
pub(crate) const MAX_JUMPS: usize = 4096;
const MAX_NAME_BYTES: usize = 32;
/// These part names from one another in moves and lists, or would take a name out of its folder.
const NOT_IN_NAMES: &str = ",;()[]{}#\"'`/\\|:";
/// A name may not be one of these words for a finish or a survivor.
const RESERVED: [&str; 3] = ["any", "complement", "none"];
const FARTHEST: f64 = 1e9;

/// A place in a picture: x, and y downwards.
pub(crate) type Point = [f64; 2];

/// What a board on no lattice has in place of cells.
#[derive(Debug, Default)]
pub(crate) struct Listing {
    pub names: Vec<String>,
    pub places: Option<Vec<Point>>,
}

impl Listing {
    pub fn hole(&self, name: &str) -> Option<Hole> {
        let alike = || (0..self.names.len()).filter(|&at| self.names[at].eq_ignore_ascii_case(name));
        let only = || alike().next().filter(|_| alike().count() == 1);
        alike().find(|&at| self.names[at] == name).or_else(only).map(Hole::new)
    }
}

/// A board while it is read.
#[derive(Default)]
pub(crate) struct JumpList {
    listing: Listing,
    jumps: BTreeSet<Jump>,
    /// For each hole, a bit for each that an edge joins it to.
    neighbours: Vec<u128>,
}

impl JumpList {
    /// Adds a hole.
    pub fn hole(&mut self, name: &str) -> Result<Hole, String> {
        let (names, shown) = (&mut self.listing.names, shown(name));
        let is_unfit =
            |letter: char| letter.is_whitespace() || letter.is_control() || NOT_IN_NAMES.contains(letter);
        // With these rules a move such as `a-1-b-2` has only one reading.
        let begins =
            |short: &str, long: &str| long.strip_prefix(short).is_some_and(|rest| rest.starts_with('-'));
        if names.len() == MAX_PACKED_HOLES {
            return Err(format!(
                "the board has more than {MAX_PACKED_HOLES} holes, which is the limit; give a smaller one"
            ));
        } else if name.len() > MAX_NAME_BYTES || name.split('-').any(str::is_empty) || name.contains(is_unfit)
        {
            return Err(format!(
                "{shown} cannot name a hole; give 1 to {MAX_NAME_BYTES} bytes with no blank, none of {NOT_IN_NAMES}, and `-` only between other letters"
            ));
        } else if RESERVED.contains(&name.to_lowercase().as_str()) {
            return Err(format!("{shown} cannot name a hole, since options take that word; rename it"));
        } else if names.iter().any(|other| other == name) {
            return Err(format!("the hole {shown} is listed twice; give each hole a name of its own"));
        } else if let Some(other) = names.iter().find(|other| begins(other, name) || begins(name, other)) {
            return Err(format!("{shown} and `{other}` could not be told apart in a move; rename one"));
        }
        names.push(name.into());
        self.neighbours.push(0);
        Ok(Hole::new(names.len() - 1))
    }

    /// The hole with exactly that name.
    pub fn find(&self, name: &str) -> Result<Hole, String> {
        let found = self.listing.names.iter().position(|other| other == name).map(Hole::new);
        found.ok_or_else(|| format!("{} is not among the holes; add it to them, or correct it", shown(name)))
    }

    pub fn hole_count(&self) -> usize {
        self.listing.names.len()
    }

    /// Adds a jump, unless it is there.
    pub fn jump(&mut self, [from, over, to]: [Hole; 3]) -> Result<(), String> {
        if let Some((twice, _)) =
            [(from, over), (over, to), (to, from)].into_iter().find(|(one, other)| one == other)
        {
            let name = &self.listing.names[twice.index()];
            return Err(format!("`{name}` is twice in one jump; a jump needs three different holes"));
        }
        self.jumps.insert(Jump { from, over, to });
        match self.jumps.len() > MAX_JUMPS {
            true => Err(format!(
                "the board has more than {} jumps, which is the limit; give a smaller one",
                grouped(MAX_JUMPS)
            )),
            false => Ok(()),
        }
    }

    /// Adds the jumps both ways along three holes.
    pub fn line(&mut self, [first, middle, last]: [Hole; 3]) -> Result<(), String> {
        self.jump([first, middle, last]).and_then(|()| self.jump([last, middle, first]))
    }

    /// Adds the lines that this edge makes with those before it.
    pub fn edge(&mut self, [one, other]: [Hole; 2]) -> Result<(), String> {
        if one == other {
            return Err(format!(
                "an edge joins `{}` to itself; give two different holes",
                self.listing.names[one.index()]
            ));
        }
        for (end, middle) in [(one, other), (other, one)] {
            let mut beyond = ones(self.neighbours[middle.index()] & !end.bit()).map(Hole::new);
            beyond.try_for_each(|last| self.line([end, middle, last]))?;
            self.neighbours[middle.index()] |= end.bit();
        }
        Ok(())
    }

    /// What the board is made of, with a place for each hole or for none.
    pub(super) fn finish(self, places: Option<Vec<Point>>) -> Result<(Listing, Vec<Jump>), String> {
        let names = self.listing.names;
        if names.is_empty() {
            return Err("the board has no holes; list at least one".into());
        }
        for (at, place) in places.iter().flatten().enumerate() {
            if !place.iter().all(|axis| axis.abs() <= FARTHEST) {
                return Err(format!(
                    "`{}` lies too far out; keep its x and y within {FARTHEST:e}",
                    names[at]
                ));
            } else if let Some(other) = places.iter().flatten().take(at).position(|other| other == place) {
                return Err(format!(
                    "`{}` lies on `{}`; give each hole a place of its own",
                    names[at], names[other]
                ));
            }
        }
        Ok((Listing { names, places }, self.jumps.into_iter().collect()))
    }
}

/// A name for a message, however long or odd it is.
fn shown(name: &str) -> String {
    let start = String::from_iter(name.chars().take(2 * MAX_NAME_BYTES));
    format!("`{}{}`", start.escape_debug(), if start.len() < name.len() { "..." } else { "" })
}
