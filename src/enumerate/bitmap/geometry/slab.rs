//! Divides a step into independent slabs. This is the plan that either back end carries out.
//!
//! Jumps that avoid one side leave that side's group alone. So the blocks that share such a group, laid out
//! with that side as their columns, lead only to one another: they are a *slab*. Every block lies in two slabs,
//! one for each side, and gets half of its children from each. Of slabs that are images of one another, one is worked.

use rustc_hash::FxHashMap;

use super::jumps::{Jumps, RowJumps};
use super::space::Space;
use super::transform::{Transform, Turn};
use crate::enumerate::bitmap::block::Shape;

pub(crate) struct Slab<'a> {
    /// The side that serves as rows, and the other side's group.
    pub rows: usize,
    pub column_group: u16,
    pub sources: Vec<Source<'a>>,
    /// The memory of the sources, as they lie in the slab.
    pub bytes: u64,
    pub jumps: &'a RowJumps,
}

/// A block of the old level as a slab needs it.
pub(crate) struct Source<'a> {
    pub middle: u32,
    /// The stored block, by its index in the level, and how to turn it.
    pub index: usize,
    pub turn: Turn<'a>,
}

/// The slabs of the blocks that lead to a level whose positions have so many pegs, ordered so that a block's
/// two come close together.
pub(crate) fn slabs<'a>(space: &'a Space, jumps: &'a Jumps, ids: &[u64], pegs: usize) -> Vec<Slab<'a>> {
    // For each side and group of a stored block: the slabs that take an image with that as its column group.
    let (mut slabs, mut numbers) = (Vec::<Slab>::new(), FxHashMap::default());
    let mut takers = [0, 1].map(|side| vec![None; space.sides[side].members.len()]);
    for (index, &id) in ids.iter().enumerate() {
        let stored = Shape::from_id(id);
        // A block that its own slab takes as it is stored is offered so first.
        for side in [1, 0] {
            let group = stored.groups[side];
            let taker = |symmetry: &'a Transform| {
                let (rows, column_group) = (side ^ symmetry.swap ^ 1, symmetry.reorder(side, group).group);
                is_worked(space, rows, column_group).then_some(())?;
                let number = *numbers.entry((rows, column_group)).or_insert_with(|| {
                    slabs.push(Slab::new(space, jumps, rows, column_group));
                    slabs.len() - 1
                });
                Some((symmetry, number))
            };
            let takers: &Vec<_> = takers[side][usize::from(group)]
                .get_or_insert_with(|| space.symmetries.iter().filter_map(taker).collect());
            for &(symmetry, number) in takers {
                let (slab, middle) = (&mut slabs[number], symmetry.middle[stored.middle as usize]);
                let mut own = slab.sources.iter().rev().take_while(|source| source.index == index);
                if own.all(|source| source.middle != middle) {
                    let turn = symmetry.turn(stored, 0, slab.rows);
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
        Self { rows, column_group, sources: Vec::new(), bytes: 0, jumps: jumps.of(space, rows) }
    }

    /// For each middle, the place of its source in the slab, or `usize::MAX`.
    pub fn places(&self, space: &Space) -> Vec<usize> {
        let mut places = vec![usize::MAX; space.middle.patterns()];
        self.sources.iter().enumerate().for_each(|(place, source)| places[source.middle as usize] = place);
        places
    }

    /// The places of the sources from which a jump leads into a block, some of them more than once.
    pub fn inputs(&self, shape: Shape, places: &[usize]) -> impl Iterator<Item = usize> {
        let inputs = self.jumps.inputs(shape.middle, shape.groups[self.rows], true);
        inputs.map(|(middle, _)| places[middle as usize]).filter(|&place| place != usize::MAX)
    }
}
