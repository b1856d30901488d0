//! Divides a step into independent slabs. This is the plan that either back end carries out.
//!
//! Jumps that avoid one side leave that side's group alone. So the blocks that share such a group, laid out
//! with that side as their columns, lead only to one another: they are a *slab*. Every block lies in two slabs,
//! one for each side, and gets half of its children from each. Of slabs that are images of one another, one is worked.

use std::ops::Range;

use super::jumps::{Jumps, RowJumps};
use super::space::Space;
use super::transform::{Transform, Turn};
use crate::enumerate::bitmap::block::Shape;

pub(crate) struct Slab<'a> {
    /// The side that serves as rows, and the other side's group.
    pub rows: usize,
    pub column_group: u16,
    /// Its blocks of the old level. Where a symmetry keeps the slab, two batches may give it the same one.
    pub batches: Vec<Batch<'a>>,
    /// The blocks of `batches` once each, in order of index, and their bytes as they lie in the slab. Only
    /// [`slabs`] fills these in.
    pub sources: Vec<Source>,
    pub bytes: u64,
    pub jumps: &'a RowJumps,
}

/// Stored blocks that differ in their middles alone, as one symmetry takes them into a slab.
pub(crate) struct Batch<'a> {
    /// Their indices in the level.
    pub indices: Range<usize>,
    /// What each middle becomes.
    pub images: &'a [u32],
    pub turn: Turn,
}

impl Batch<'_> {
    /// The middle in the slab of each block, given the level's ids.
    #[inline]
    pub fn middles(&self, ids: &[u64]) -> impl Iterator<Item = u32> {
        ids[self.indices.clone()].iter().map(|&id| self.images[Shape::from_id(id).middle as usize])
    }
}

/// A block of the old level as a slab needs it.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub middle: u32,
    /// The stored block, by its index in the level, and how to turn it.
    pub index: u32,
    pub turn: Turn,
}

/// The slabs of the blocks that lead to a level whose positions have so many pegs, ordered so that a block's
/// two come close together.
pub(crate) fn slabs<'a>(space: &'a Space, jumps: &'a Jumps, ids: &[u64], pegs: usize) -> Vec<Slab<'a>> {
    let mut slabs = in_batches(space, jumps, ids, pegs);
    for slab in &mut slabs {
        slab.sources = slab.list_sources(space, ids);
        slab.bytes = slab.sources.iter().map(|source| 8 * source.turn.image_words() as u64).sum();
        slab.batches = Vec::new();
    }
    slabs
}

/// As [`slabs`], but with `batches` in place of `sources`, which takes a fraction of the time.
pub(crate) fn in_batches<'a>(space: &'a Space, jumps: &'a Jumps, ids: &[u64], pegs: usize) -> Vec<Slab<'a>> {
    // For each side and group of a stored block: the slabs that take an image with that as its column group.
    let (mut slabs, mut numbers, mut end) = (Vec::<Slab>::new(), vec![None; 2 * space.groups()], 0);
    let mut takers = [0, 1].map(|side| vec![None; space.sides[side].members.len()]);
    for ids in ids.chunk_by(|&a, &b| Shape::have_same_groups(a, b)) {
        let (stored, indices) = (Shape::from_id(ids[0]), end..end + ids.len());
        end = indices.end;
        // Side 1 goes first, so that a block which its own slab can take as it is stored is offered that way first.
        for side in [1, 0] {
            let group = stored.groups[side];
            let taker = |symmetry: &'a Transform| {
                let (rows, column_group) = (side ^ symmetry.swap ^ 1, symmetry.reorder(side, group).group);
                is_worked(space, rows, column_group).then_some(())?;
                let number = *numbers[2 * usize::from(column_group) + rows].get_or_insert_with(|| {
                    slabs.push(Slab::new(space, jumps, rows, column_group));
                    slabs.len() - 1
                });
                Some((symmetry, number))
            };
            let takers: &Vec<_> = takers[side][usize::from(group)]
                .get_or_insert_with(|| space.symmetries.iter().filter_map(taker).collect());
            for &(symmetry, number) in takers {
                let turn = symmetry.turn(stored, 0, slabs[number].rows);
                slabs[number].batches.push(Batch {
                    indices: indices.clone(),
                    images: &symmetry.middle,
                    turn,
                });
            }
        }
    }
    // A side with more than its share of the pegs goes with one that has less, by about as much.
    let imbalance = |slab: &Slab| {
        let (side_pegs, holes) = (
            usize::from(slab.column_group >> space.cut.class_bits),
            space.cut.sides[slab.rows ^ 1].count_ones() as usize,
        );
        (side_pegs * space.board.hole_count()).abs_diff(pegs * holes)
    };
    slabs.sort_unstable_by_key(|slab| (imbalance(slab), slab.column_group, slab.rows));
    slabs
}

/// Whether a slab is the one that is worked among its images.
pub(crate) fn is_worked(space: &Space, rows: usize, column_group: u16) -> bool {
    let image = |symmetry: &Transform| (rows ^ symmetry.swap, symmetry.reorder(rows ^ 1, column_group).group);
    space.symmetries.iter().all(|symmetry| image(symmetry) >= (rows, column_group))
}

impl<'a> Slab<'a> {
    /// A slab with no sources yet.
    pub fn new(space: &Space, jumps: &'a Jumps, rows: usize, column_group: u16) -> Self {
        let (batches, sources) = Default::default();
        Self { rows, column_group, batches, sources, bytes: 0, jumps: jumps.of(space, rows) }
    }

    /// The blocks of its batches, once each and in order of index.
    pub fn list_sources(&self, space: &Space, ids: &[u64]) -> Vec<Source> {
        let mut is_listed = vec![false; space.middle.patterns()];
        let mut sources = Vec::with_capacity(self.batches.iter().map(|batch| batch.indices.len()).sum());
        for batches in self.batches.chunk_by(|a, b| a.indices == b.indices) {
            for index in batches[0].indices.clone() {
                for &Batch { images, turn, .. } in batches {
                    let middle = images[Shape::from_id(ids[index]).middle as usize];
                    if !std::mem::replace(&mut is_listed[middle as usize], true) {
                        sources.push(Source { middle, index: index as u32, turn });
                    }
                }
            }
        }
        sources
    }
}
