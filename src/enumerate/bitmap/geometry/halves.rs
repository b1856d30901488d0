//! Which halves of which new blocks each slab makes.
//!
//! A stored block has the least column group of all its images, so it lies in one slab just as it is stored. That
//! half is made in place. The other half comes from a slab that has the block transposed.

use super::slab::Slab;
use super::space::Space;
use super::transform::{Transform, Turn};
use crate::enumerate::bitmap::block::Shape;

/// The children that one slab gives one block of the new level.
pub(crate) struct Half {
    /// Its name as it lies in the slab.
    pub shape: Shape,
    /// How to transpose it into the stored block, unless it is made in place.
    pub turn: Option<Turn>,
    /// The stored block's id.
    pub block: u64,
}

/// The halves that have a source, of the blocks with so many pegs whose ids are `wanted`. `places` is what
/// [`Slab::places`] gives.
pub(crate) fn of_slab(
    space: &Space,
    (slab, places): (&Slab, &[u32]),
    pegs: usize,
    wanted: impl Fn(u64) -> bool,
) -> Vec<Half> {
    let (mut halves, mut storing) = (Vec::with_capacity(slab.sources.len() * 2), Vec::new());
    let keeps_slab = |symmetry: &&Transform| {
        symmetry.swap == 0 && symmetry.reorder(slab.rows ^ 1, slab.column_group).group == slab.column_group
    };
    let keeping = Vec::from_iter(space.symmetries.iter().skip(1).filter(keeps_slab));
    for middles in &space.middles {
        let Some(first) = space.shape(pegs, middles[0], slab.rows, slab.column_group) else { continue };
        // The least groups of any image, and the symmetries that give them, each with its turn if it transposes.
        let mut groups = u64::MAX;
        for symmetry in &space.symmetries {
            let own = symmetry.id(first) >> 32 << 32;
            if own < groups {
                groups = own;
                storing.clear();
            }
            if own == groups {
                let turn = (symmetry.swap != slab.rows).then(|| symmetry.turn(first, slab.rows, 0));
                storing.push((&symmetry.middle[..], turn));
            }
        }
        for &middle in middles.iter().filter(|&&middle| slab.inputs(middle, places).next().is_some()) {
            let (shape, mut least, mut across) = (Shape { middle, ..first }, u32::MAX, None);
            for &(images, turn) in &storing {
                let image = images[middle as usize];
                if image < least || (image == least && across.is_none()) {
                    (least, across) = (image, turn);
                }
            }
            let block = groups | u64::from(least);
            if !wanted(block) {
                continue;
            }
            if slab.rows == 0 && block == shape.id() {
                halves.push(Half { shape, turn: None, block });
            }
            // Of a block's images in this slab, the first makes the half.
            if across.is_some() && keeping.iter().all(|symmetry| symmetry.middle[middle as usize] >= middle) {
                halves.push(Half { shape, turn: across, block });
            }
        }
    }
    halves
}
