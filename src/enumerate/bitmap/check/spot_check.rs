//! The bitmap method has no sum to conserve, so each level is checked by sample against the plain move rule.
//!
//! Before the step, positions are drawn in and around the coming level, and each is decided by looking for a
//! parent. Afterwards those with a parent must be there, and those with none must not.

use crate::board::Board;
use crate::cluster::Team;
use crate::enumerate::bitmap::block::Shape;
use crate::enumerate::bitmap::card::blocks::IndexedLevel;
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::failed_check;
use crate::error::Result;

/// The positions that are drawn from a level's blocks on the host, and from those on the card.
pub(crate) const SAMPLES: usize = 24;

pub(crate) struct SpotCheck {
    positions: Vec<u64>,
    /// The samples, which must be in the old level, and then each position's possible parents.
    parents: Vec<u64>,
    samples: usize,
    parent_counts: Vec<usize>,
}

/// The positions that are one jump from this one, by the plain rule of the game.
pub(crate) fn after(board: &Board, position: u64, direction: Direction) -> Vec<u64> {
    let legal =
        board.jumps().iter().filter(|&&jump| u128::from(position) & jump.mask() == direction.needs(jump));
    legal.map(|jump| position ^ jump.mask() as u64).collect()
}

/// Some positions of a level, from every rank's share.
fn samples(
    space: &Space,
    (level, team): (IndexedLevel, &Team),
    mut random: fastrand::Rng,
) -> Result<Vec<u64>> {
    let mut samples = level.card.map_or(Vec::new(), |card| card.samples.clone());
    for _ in 0..SAMPLES.min(level.host.len()) {
        let index = random.usize(..level.host.len());
        let (shape, block) = (Shape::from_id(level.host.ids()[index]), level.host.get(index)?);
        let (words, width) = (block.words(), space.size(shape, 0).1.div_ceil(64));
        let first = random.usize(..words.len());
        let set = (first..words.len()).chain(0..first).find(|&at| words[at] != 0).unwrap_or(first);
        let column = set % width * 64 + words[set].trailing_zeros() as usize % 64;
        samples.push(space.position(shape, set / width, column));
    }
    Ok(team.gather(samples)?.concat())
}

impl SpotCheck {
    /// The check for the level one jump after `from`.
    pub fn of_step(
        space: &Space,
        direction: Direction,
        from: (IndexedLevel, &Team),
        seed: u64,
    ) -> Result<Self> {
        let after = |position: u64, direction: Direction| after(&space.board, position, direction);
        let (mut random, mut positions) = (fastrand::Rng::with_seed(seed), Vec::new());
        let samples = samples(space, from, random.fork())?;
        for &sample in &samples {
            // A child of a position that is there, a cousin of that child, and a child of any pattern at all.
            let child = random.choice(after(sample, direction));
            let uncle = child.and_then(|child| random.choice(after(child, direction.reversed())));
            let parents = [uncle, Some(random_in_block(space, sample, &mut random))].into_iter().flatten();
            positions.extend(child);
            positions.extend(parents.filter_map(|parent| random.choice(after(parent, direction))));
        }
        Ok(Self::new(samples, positions, |position| after(position, direction.reversed())))
    }

    /// The check for a first level, whose positions are those of `from` with the holes in `flip` reversed.
    pub fn of_seed(space: &Space, from: (IndexedLevel, &Team), flip: u64) -> Result<Self> {
        let mut random = fastrand::Rng::with_seed(flip);
        let samples = samples(space, from, random.fork())?;
        let pair = |&sample: &u64| [sample ^ flip, random_in_block(space, sample, &mut random) ^ flip];
        let positions = samples.iter().flat_map(pair).collect();
        Ok(Self::new(samples, positions, |position| vec![position ^ flip]))
    }

    fn new(samples: Vec<u64>, positions: Vec<u64>, parents_of: impl Fn(u64) -> Vec<u64>) -> Self {
        let parents: Vec<Vec<u64>> = positions.iter().map(|&position| parents_of(position)).collect();
        Self {
            positions,
            samples: samples.len(),
            parent_counts: parents.iter().map(Vec::len).collect(),
            parents: [samples, parents.concat()].concat(),
        }
    }

    /// What to look up in the old level, in the one that the new is kept within, and in the new one.
    pub fn lists(&self) -> [&[u64]; 3] {
        [&self.parents, &self.positions, &self.positions]
    }

    /// Compares the look-ups of [`Self::lists`] with what the rules predict.
    pub fn verify(&self, [old, allowed, new]: &[Vec<bool>; 3], pegs: usize) -> Result<()> {
        let (samples, mut parents) = old.split_at(self.samples);
        let expected = self.parent_counts.iter().zip(allowed).map(|(&count, &allowed)| {
            parents.split_off(..count).is_some_and(|parents| parents.contains(&true)) && allowed
        });
        if !samples.contains(&false) && expected.eq(new.iter().copied()) {
            return Ok(());
        }
        Err(failed_check(format!(
            "move check failed at {pegs} pegs: a sampled position disagrees with the rules"
        )))
    }
}

/// A random pattern, reachable or not, of the block that `position` is stored in.
fn random_in_block(space: &Space, position: u64, random: &mut fastrand::Rng) -> u64 {
    let shape = Shape::from_id(space.locate(position).id);
    let (rows, columns) = space.size(shape, 0);
    space.position(shape, random.usize(..rows), random.usize(..columns))
}
