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
    /// The block's shape as it lies in the slab.
    pub shape: Shape,
    /// How to transpose it into the stored block, unless it is made in place.
    pub turn: Option<Turn>,
    /// The stored block's id.
    pub block: u64,
}

/// Halves that differ only in their middles, and so share a size and a turn.
pub(crate) struct Alike {
    /// Their groups in the slab, and those of their stored blocks.
    pub groups: [u16; 2],
    pub stored: [u16; 2],
    pub turn: Option<Turn>,
    /// The rows and the columns of each, as it lies in the slab.
    size: [u16; 2],
    count: u32,
}

impl Alike {
    #[inline]
    pub fn size(&self) -> (usize, usize) {
        (self.size[0].into(), self.size[1].into())
    }
}

/// The halves that one slab makes.
#[derive(Default)]
pub(crate) struct Halves {
    lists: Vec<Alike>,
    /// The middle of each in the slab, and that of its stored block.
    middles: Vec<[u16; 2]>,
}

impl Halves {
    /// The halves that may have a source, of the blocks with so many pegs whose ids are `wanted`. `sources` are the
    /// middles of the slab's blocks.
    pub fn of(
        space: &Space,
        slab: &Slab,
        sources: impl Iterator<Item = u32>,
        pegs: usize,
        wanted: impl Fn(u64) -> bool,
    ) -> Self {
        let (mut is_source, mut count) = (vec![false; space.middle.patterns()], 0);
        sources.for_each(|middle| (is_source[middle as usize], count) = (true, count + 1));
        if count == 0 {
            return Self::default();
        }
        let is_reached = |&middle: &u32| {
            is_source[middle as usize] || slab.jumps.sources(middle).any(|source| is_source[source])
        };
        let keeps_slab = |symmetry: &&Transform| {
            symmetry.swap == 0
                && symmetry.reorder(slab.rows ^ 1, slab.column_group).group == slab.column_group
        };
        let keeping = Vec::from_iter(space.symmetries.iter().skip(1).filter(keeps_slab));
        let mut this =
            Self { lists: Vec::with_capacity(space.middles.len()), middles: Vec::with_capacity(2 * count) };
        let (mut storing, mut reached) = (Vec::new(), Vec::new());
        for middles in &space.middles {
            let Some(first) = space.shape(pegs, middles[0], slab.rows, slab.column_group) else { continue };
            reached.clear();
            reached.extend(middles.iter().copied().filter(is_reached));
            if reached.is_empty() {
                continue;
            }
            // The symmetries whose images have the least groups. The middle decides which of them gives the stored
            // block.
            let least =
                space.symmetries.iter().map(|symmetry| symmetry.id(first) >> 32).fold(u64::MAX, u64::min);
            storing.clear();
            storing.extend(space.symmetries.iter().filter(|symmetry| symmetry.id(first) >> 32 == least));
            for (at, &symmetry) in storing.iter().enumerate() {
                let transposes = |symmetry: &Transform| symmetry.swap != slab.rows;
                if !transposes(symmetry) && !std::ptr::eq(symmetry, &space.symmetries[0]) {
                    continue;
                }
                let before = this.middles.len();
                for &middle in &reached {
                    let image = |symmetry: &Transform| symmetry.middle[middle as usize];
                    let stored_middle = image(symmetry);
                    let is_least = || storing.iter().all(|other| image(other) >= stored_middle);
                    // Of a block's images in this slab the first makes the half, by the first symmetry that can.
                    let is_first = || {
                        keeping.iter().all(|other| image(other) >= middle)
                            && storing[..at]
                                .iter()
                                .all(|other| !transposes(other) || image(other) != stored_middle)
                    };
                    let is_made = (storing.len() == 1 && keeping.is_empty())
                        || (is_least() && (!transposes(symmetry) || is_first()));
                    if is_made && wanted(least << 32 | u64::from(stored_middle)) {
                        this.middles.push([middle as u16, stored_middle as u16]);
                    }
                }
                if let count @ 1.. = (this.middles.len() - before) as u32 {
                    let turn = transposes(symmetry).then(|| symmetry.turn(first, slab.rows, 0));
                    let size = <[usize; 2]>::from(space.size(first, slab.rows)).map(|count| count as u16);
                    this.lists.push(Alike {
                        groups: first.groups,
                        stored: Shape::from_id(least << 32).groups,
                        turn,
                        size,
                        count,
                    });
                }
            }
        }
        this
    }

    /// Each list with its middles.
    #[inline]
    pub fn lists(&self) -> impl Iterator<Item = (&Alike, &[[u16; 2]])> {
        let mut middles = &self.middles[..];
        self.lists
            .iter()
            .map(move |alike| (alike, middles.split_off(..alike.count as usize).unwrap_or_default()))
    }

    pub fn to_vec(&self) -> Vec<Half> {
        let mut halves = Vec::with_capacity(self.middles.len());
        for (&Alike { groups, stored, turn, .. }, middles) in self.lists() {
            halves.extend(middles.iter().map(|&[middle, image]| Half {
                shape: Shape { middle: middle.into(), groups },
                turn,
                block: Shape { middle: image.into(), groups: stored }.id(),
            }));
        }
        halves
    }
}
