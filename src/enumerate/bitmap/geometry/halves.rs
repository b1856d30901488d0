//! Which halves of which new blocks each slab makes.
//!
//! A stored block has the least column group of all its images, so it lies in one slab just as it is stored. That
//! half is made in place. The other half comes from a slab that has the block transposed.

use super::slab::Slab;
use super::space::Space;
use super::transform::{Transform, Turn};
use crate::enumerate::bitmap::block::Shape;

/// The children that one slab gives one block of the new level.
pub(crate) struct Half<'a> {
    /// Its name as it lies in the slab.
    pub shape: Shape,
    /// How to transpose it into the stored block, unless it is made in place.
    pub turn: Option<Turn<'a>>,
    /// The stored block's id. A GPU replaces it with the block's number in the level.
    pub block: u64,
}

/// The halves that have a source, of the blocks with so many pegs whose ids are `wanted`. `places` is what
/// [`Slab::places`] gives.
pub(crate) fn of_slab<'a>(
    space: &'a Space,
    (slab, places): (&Slab, &[usize]),
    pegs: usize,
    wanted: impl Fn(u64) -> bool,
) -> Vec<Half<'a>> {
    let mut halves = Vec::with_capacity(slab.sources.len() * 2);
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
        if slab.inputs(shape, places).next().is_none() {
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
        if !wanted(stored) {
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
