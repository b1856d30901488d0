//! Divides a step into independent slabs. This is the plan that either back end carries out.
//!
//! Jumps that avoid one side leave that side's group alone. So the blocks that share such a group, laid out
//! with that side as their columns, lead only to one another: they are a *slab*. Every block lies in two slabs,
//! one for each side, and gets half of its children from each. Of slabs that are images of one another, one is worked.

use super::jumps::{Jumps, RowJumps};
use super::space::Space;
use super::transform::{Transform, Turn};
use crate::enumerate::bitmap::block::Shape;

const ABSENT: u32 = u32::MAX;

pub(crate) struct Slab<'a> {
    /// The side that serves as rows, and the other side's group.
    pub rows: usize,
    pub column_group: u16,
    pub sources: Vec<Source>,
    /// The memory of the sources, as they lie in the slab.
    pub bytes: u64,
    pub jumps: &'a RowJumps,
}

/// A block of the old level as a slab needs it.
pub(crate) struct Source {
    pub middle: u32,
    /// The stored block, by its index in the level, and how to turn it.
    pub index: u32,
    pub turn: Turn,
}

/// The slabs of the blocks that lead to a level whose positions have so many pegs, ordered so that a block's
/// two come close together.
pub(crate) fn slabs<'a>(space: &Space, jumps: &'a Jumps, ids: &[u64], pegs: usize) -> Vec<Slab<'a>> {
    // For each side and group of a stored block: the slabs that take an image with that as its column group.
    let (mut slabs, mut numbers) = (Vec::<Slab>::new(), vec![None; 2 * space.groups()]);
    let mut takers = [0, 1].map(|side| vec![None; space.sides[side].members.len()]);
    let (mut offers, mut indices) = (Vec::new(), 0..);
    for ids in ids.chunk_by(|&a, &b| Shape::have_same_groups(a, b)) {
        let stored = Shape::from_id(ids[0]);
        offers.clear();
        // A block that its own slab takes as it is stored is offered so first.
        for side in [1, 0] {
            let group = stored.groups[side];
            let takers: &Vec<(&Transform, usize)> =
                takers[side][usize::from(group)].get_or_insert_with(|| {
                    let taker = |symmetry: &Transform| {
                        let (rows, column_group) =
                            (side ^ symmetry.swap ^ 1, symmetry.reorder(side, group).group);
                        is_worked(space, rows, column_group).then_some(())?;
                        Some(*numbers[2 * usize::from(column_group) + rows].get_or_insert_with(|| {
                            slabs.push(Slab::new(space, jumps, rows, column_group));
                            slabs.len() - 1
                        }))
                    };
                    let pairs = space.symmetries.iter().zip(space.symmetries.iter().map(taker));
                    pairs.filter_map(|(symmetry, number)| Some((symmetry, number?))).collect()
                });
            for &(symmetry, number) in takers {
                let (turn, is_repeated) = (
                    symmetry.turn(stored, 0, slabs[number].rows),
                    offers.iter().any(|&(_, other, _, _)| other == number),
                );
                offers.push((&symmetry.middle[..], number, turn, is_repeated));
            }
        }
        for (&id, index) in ids.iter().zip(&mut indices) {
            for &(images, number, turn, is_repeated) in &offers {
                let (slab, middle) = (&mut slabs[number], images[Shape::from_id(id).middle as usize]);
                let mut own = slab.sources.iter().rev().take_while(|source| source.index == index);
                if !is_repeated || own.all(|source| source.middle != middle) {
                    slab.bytes += 8 * turn.image_words() as u64;
                    slab.sources.push(Source { middle, index, turn });
                }
            }
        }
    }
    // A side with more than its share of the pegs goes with one that has less, by about as much.
    let imbalance = |slab: &Slab| {
        let (own, holes) = (
            usize::from(slab.column_group >> space.cut.class_bits),
            space.cut.sides[slab.rows ^ 1].count_ones() as usize,
        );
        (own * space.board.hole_count()).abs_diff(pegs * holes)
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
    /// It has no sources yet.
    pub fn new(space: &Space, jumps: &'a Jumps, rows: usize, column_group: u16) -> Self {
        Self {
            rows,
            column_group,
            sources: Vec::with_capacity(space.middle.patterns().min(512)),
            bytes: 0,
            jumps: jumps.of(space, rows),
        }
    }

    /// For each middle, the place of its source in the slab, or [`ABSENT`].
    pub fn places(&self, space: &Space) -> Vec<u32> {
        let mut places = vec![ABSENT; space.middle.patterns()];
        (0..).zip(&self.sources).for_each(|(place, source)| places[source.middle as usize] = place);
        places
    }

    /// The places of the sources from which a jump may lead to that middle, some of them more than once.
    #[inline]
    pub fn inputs(&self, middle: u32, places: &[u32]) -> impl Iterator<Item = u32> {
        self.jumps.sources(middle).map(|source| places[source]).filter(|&place| place != ABSENT)
    }
}
