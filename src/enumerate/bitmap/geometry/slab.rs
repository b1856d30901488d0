//! Divides a step into independent slabs. This is the plan that either back end carries out.
//!
//! Jumps that avoid one side leave that side's group alone. So the blocks that share such a group, laid out
//! with that side as their columns, lead only to one another: they are a *slab*. Every block lies in two slabs,
//! one for each side, and gets half of its children from each. Of slabs that are images of one another, one is worked.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::side::RowJump;
use super::space::Space;
use super::transform::{Transform, Turn};
use crate::enumerate::bitmap::block::{Block, Shape};
use crate::enumerate::walk::direction::Direction;
use crate::store::Shelf;

/// Each side's jumps in one direction, made when the side first serves as rows.
pub(crate) struct Jumps {
    pub direction: Direction,
    by_side: [OnceLock<Vec<Vec<RowJump>>>; 2],
}

impl Jumps {
    pub fn new(direction: Direction) -> Self {
        Self { direction, by_side: Default::default() }
    }
}

pub(crate) struct Slab<'a> {
    /// The side that serves as rows, and the other side's group.
    pub rows: usize,
    pub column_group: u16,
    pub sources: Vec<Source<'a>>,
    /// The memory of the sources, as they lie in the slab.
    pub bytes: u64,
    jumps: &'a [Vec<RowJump>],
}

/// A block of the old level as a slab needs it.
pub(crate) struct Source<'a> {
    pub middle: u32,
    /// The stored block, by its index in the level, and how to turn it.
    pub index: usize,
    pub turn: Turn<'a>,
}

/// All that one slab gives the new level.
pub(crate) struct Halves<'a> {
    pub halves: Vec<Half<'a>>,
    /// Sources, by their place in the slab, each with its (to, from) pairs of rows.
    pub inputs: Vec<(usize, &'a [[u16; 2]])>,
}

/// The children that one slab gives one block of the new level.
pub(crate) struct Half<'a> {
    /// Its rows and columns as it lies in the slab.
    pub size: (usize, usize),
    /// Its share of [`Halves::inputs`].
    pub inputs: Range<usize>,
    /// The stored block that it goes into, and how to turn it for that.
    pub id: u64,
    pub turn: Turn<'a>,
    /// If the block is its own image with the sides exchanged, this half turned so is its other half.
    pub twin: Option<Turn<'a>>,
}

/// The slabs of the blocks that lead to a level whose positions have so many pegs, ordered so that a block's
/// two come close together.
pub(crate) fn slabs<'a>(space: &'a Space, jumps: &'a Jumps, ids: &[u64], pegs: usize) -> Vec<Slab<'a>> {
    let worked = [0, 1].map(|rows| -> Vec<bool> {
        let least = |group: u16| {
            space
                .symmetries
                .iter()
                .all(|s| (rows ^ s.swap, s.reorder(rows ^ 1, group).group) >= (rows, group))
        };
        (0..space.sides[rows ^ 1].members.len() as u16).map(least).collect()
    });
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
                worked[rows][usize::from(column_group)].then_some(())?;
                let number = *numbers.entry((rows, column_group)).or_insert_with(|| {
                    let row_jumps =
                        || space.sides[rows].row_jumps(space.board, &space.middle, jumps.direction);
                    let jumps = jumps.by_side[rows].get_or_init(row_jumps);
                    slabs.push(Slab { rows, column_group, sources: Vec::new(), bytes: 0, jumps });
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

impl<'a> Slab<'a> {
    /// For each middle, the place of its source in the slab, or `usize::MAX`.
    pub fn places(&self, space: &Space) -> Vec<usize> {
        let mut places = vec![usize::MAX; space.middle.patterns()];
        self.sources.iter().enumerate().for_each(|(place, source)| places[source.middle as usize] = place);
        places
    }

    /// The places of the sources from which a jump leads into a block, some of them more than once.
    pub fn inputs(&self, shape: Shape, places: &[usize]) -> impl Iterator<Item = usize> {
        let jumps = self.jumps[usize::from(shape.groups[self.rows])].iter();
        let legal = jumps.filter(move |jump| shape.middle & jump.middle_mask == jump.middle_after);
        legal
            .map(move |jump| places[(shape.middle ^ jump.middle_mask) as usize])
            .filter(|&place| place != usize::MAX)
    }

    /// What the slab gives the new level, whose positions have so many pegs, leaving out blocks that `within` lacks.
    pub fn halves(&self, space: &'a Space, pegs: usize, within: Option<&Shelf<Block>>) -> Halves<'a> {
        let places = self.places(space);
        let mut found: Vec<(usize, &[[u16; 2]])> = Vec::with_capacity(32 * self.sources.len());
        let half = |middle: u32| {
            let shape = space.shape(pegs, middle, self.rows, self.column_group)?;
            let in_slab = space.symmetries[1..]
                .iter()
                .filter(|symmetry| symmetry.swap == 0)
                .map(|symmetry| symmetry.shape(shape));
            if in_slab
                .filter(|image| image.groups[self.rows ^ 1] == self.column_group)
                .any(|image| image.middle < middle)
            {
                return None;
            }
            let (stored, symmetry) = space.stored(shape);
            if within.is_some_and(|within| within.find(stored.id()).is_none()) {
                return None;
            }
            // Which jumps apply is past predicting, so they are sifted without a branch.
            let (jumps, first) = (&self.jumps[usize::from(shape.groups[self.rows])], found.len());
            let mut count = first;
            found.resize(first + jumps.len(), (0, &[]));
            for jump in jumps {
                let place = places[(middle ^ jump.middle_mask) as usize];
                found[count] = (place, &jump.pairs);
                count +=
                    usize::from((middle & jump.middle_mask == jump.middle_after) & (place != usize::MAX));
            }
            found.truncate(count);
            let inputs = Some(first..count).filter(|inputs| !inputs.is_empty())?;
            let twin = space
                .symmetries
                .iter()
                .find(|other| other.swap != symmetry.swap && other.shape(shape) == stored);
            let (turn, twin) =
                (symmetry.turn(shape, self.rows, 0), twin.map(|twin| twin.turn(shape, self.rows, 0)));
            Some(Half { size: space.size(shape, self.rows), inputs, id: stored.id(), turn, twin })
        };
        let halves = (0..places.len() as u32).filter_map(half).collect();
        Halves { halves, inputs: found }
    }
}
