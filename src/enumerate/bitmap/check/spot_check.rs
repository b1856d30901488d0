//! The bitmap method has no sum to conserve, so each level is checked by sample against the plain move rule.
//!
//! Before the step, positions are drawn in and around the coming level, and each is decided by looking for a
//! parent. Afterwards those with a parent must be there, and those with none must not.

use super::members::members;
use crate::enumerate::bitmap::block::{Block, Shape};
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::ADVICE;
use crate::store::Shelf;
use crate::{Error, Result};

const PARENTS: usize = 24;

pub(crate) struct SpotCheck {
    positions: Vec<u64>,
    expected: Vec<bool>,
}

impl SpotCheck {
    pub fn draw(
        space: &Space,
        direction: Direction,
        from: &Shelf<Block>,
        within: Option<&Shelf<Block>>,
        seed: u64,
    ) -> Result<Self> {
        let after = |position: u64, direction: Direction| -> Vec<u64> {
            let legal = space
                .board
                .jumps()
                .iter()
                .filter(|&&jump| u128::from(position) & jump.mask() == direction.needs(jump));
            legal.map(|jump| position ^ jump.mask() as u64).collect()
        };
        let mut random = fastrand::Rng::with_seed(seed);
        let mut positions = Vec::new();
        for _ in 0..PARENTS.min(from.len()) {
            let index = random.usize(..from.len());
            let (shape, block) = (Shape::from_id(from.ids()[index]), from.get(index)?);
            let (rows, columns) = space.size(shape, 0);
            let first = random.usize(..block.words.len());
            let set =
                (first..block.words.len()).chain(0..first).find(|&at| block.words[at] != 0).unwrap_or(first);
            let column = set % block.width * 64 + block.words[set].trailing_zeros() as usize % 64;
            // A child of a position that is there, a cousin of that child, and a child of any pattern at all.
            let child = random.choice(after(space.position(shape, set / block.width, column), direction));
            let uncle = child.and_then(|child| random.choice(after(child, direction.reversed())));
            let stranger = space.position(shape, random.usize(..rows), random.usize(..columns));
            positions.extend(child);
            positions.extend(
                [uncle, Some(stranger)]
                    .into_iter()
                    .flatten()
                    .filter_map(|parent| random.choice(after(parent, direction))),
            );
        }
        let parents: Vec<Vec<u64>> =
            positions.iter().map(|&position| after(position, direction.reversed())).collect();
        let mut found = members(space, from, &parents.concat())?.into_iter();
        let mut expected: Vec<bool> = parents
            .iter()
            .map(|parents| found.by_ref().take(parents.len()).filter(|&is| is).count() > 0)
            .collect();
        if let Some(within) = within {
            expected
                .iter_mut()
                .zip(members(space, within, &positions)?)
                .for_each(|(expected, allowed)| *expected &= allowed);
        }
        Ok(Self { positions, expected })
    }

    pub fn verify(&self, space: &Space, level: &Shelf<Block>, pegs: usize) -> Result<()> {
        if members(space, level, &self.positions)? == self.expected {
            return Ok(());
        }
        Err(Error::Check(format!(
            "move check failed at {pegs} pegs: a sampled position disagrees with the rules; {ADVICE}"
        )))
    }
}
