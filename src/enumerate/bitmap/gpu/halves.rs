//! Which halves of which new blocks each slab makes.
//!
//! A stored block has the least column group of all its images, so it lies in one slab just as it is stored. That
//! half is made in place. The other half comes from a slab that has the block transposed.

use super::blocks::{Placed, key};
use crate::enumerate::bitmap::Level;
use crate::enumerate::bitmap::block::Shape;
use crate::enumerate::bitmap::geometry::slab::Slab;
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::bitmap::geometry::transform::{Transform, Turn};

/// The children that one slab gives one block of the new level.
pub(super) struct Half<'a> {
    /// Its name as it lies in the slab.
    pub shape: Shape,
    /// How to transpose it into the stored block, unless it is made in place.
    pub turn: Option<Turn<'a>>,
    /// The stored block's id, and later its number among the level's blocks.
    pub block: u64,
}

/// The halves that have a source, of the blocks with so many pegs that `within` has too.
pub(super) fn of_slab<'a>(
    space: &'a Space,
    slab: &Slab,
    pegs: usize,
    within: Option<&Level>,
) -> Vec<Half<'a>> {
    let (places, mut halves) = (slab.places(space), Vec::with_capacity(slab.sources.len() * 2));
    // Where the rows are side 0, a symmetry that keeps the sides and raises the column group cannot matter.
    let matters = |symmetry: &Transform| {
        slab.rows == 1
            || symmetry.swap == 1
            || symmetry.reorder(1, slab.column_group).group == slab.column_group
    };
    let others: Vec<_> =
        space.symmetries.iter().enumerate().skip(1).filter(|(_, symmetry)| matters(symmetry)).collect();
    for middle in 0..places.len() as u32 {
        let Some(shape) = space.shape(pegs, middle, slab.rows, slab.column_group) else { continue };
        if slab.inputs(shape, &places).next().is_none() {
            continue;
        }
        // The least image, a symmetry that transposes into it, and whether no image in this slab comes earlier.
        let (mut stored, mut across, mut is_first) = (shape.id(), (slab.rows == 1).then_some(0), true);
        for &(at, symmetry) in &others {
            let image = symmetry.shape(shape);
            is_first &= symmetry.swap == 1
                || image.groups[slab.rows ^ 1] != slab.column_group
                || image.middle >= middle;
            if image.id() < stored {
                (stored, across) = (image.id(), None);
            }
            if image.id() == stored && symmetry.swap != slab.rows {
                across = Some(at);
            }
        }
        if within.is_some_and(|within| !within.has_block(stored)) {
            continue;
        }
        if slab.rows == 0 && stored == shape.id() {
            halves.push(Half { shape, turn: None, block: stored });
        }
        if let Some(symmetry) = across.filter(|_| is_first) {
            let turn = Some(space.symmetries[symmetry].turn(shape, slab.rows, 0));
            halves.push(Half { shape, turn, block: stored });
        }
    }
    halves
}

/// The blocks that the halves make, in order of key, each with its number of halves. The halves get their numbers.
pub(super) fn number(space: &Space, halves: &mut [Vec<Half>]) -> (Vec<Placed>, Vec<u8>) {
    let mut all: Vec<&mut Half> = halves.iter_mut().flatten().collect();
    let mut order: Vec<u64> =
        (0..).zip(&all).map(|(at, half)| u64::from(key(half.block)) << 32 | at).collect();
    order.sort();
    let (mut blocks, mut counts) = (Vec::new(), Vec::new());
    for together in order.chunk_by(|a, b| a >> 32 == b >> 32) {
        let id = all[together[0] as u32 as usize].block;
        together.iter().for_each(|&at| all[at as u32 as usize].block = blocks.len() as u64);
        blocks.push(Placed::new(id, space.size(Shape::from_id(id), 0)));
        counts.push(together.len() as u8);
    }
    (blocks, counts)
}
