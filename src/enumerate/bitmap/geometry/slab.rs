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
use super::transform::Turn;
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
    column_group: u16,
    pub sources: Vec<Source<'a>>,
    /// The memory of the sources, as they lie in the slab.
    pub bytes: u64,
    jumps: &'a [Vec<RowJump>],
}

/// A block of the old level as a slab needs it.
pub(crate) struct Source<'a> {
    middle: u32,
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

/// The slabs of a level whose positions have so many pegs, ordered so that a block's two come close together.
pub(crate) fn slabs<'a>(
    space: &'a Space,
    jumps: &'a Jumps,
    level: &Shelf<Block>,
    pegs: usize,
) -> Vec<Slab<'a>> {
    let worked = [0, 1].map(|rows| -> Vec<bool> {
        let least = |group: u16| {
            space
                .symmetries
                .iter()
                .all(|s| (rows ^ s.swap, s.reorder(rows ^ 1, group).group) >= (rows, group))
        };
        (0..space.sides[rows ^ 1].members.len() as u16).map(least).collect()
    });
    let mut slabs: FxHashMap<(usize, u16), Slab> = FxHashMap::default();
    for (index, &id) in level.ids().iter().enumerate() {
        let (stored, mut seen) = (Shape::from_id(id), [None; 12]);
        for (at, symmetry) in space.symmetries.iter().enumerate() {
            let image = symmetry.shape(stored);
            if seen[..at].contains(&Some(image)) {
                continue;
            }
            seen[at] = Some(image);
            for rows in (0..2).filter(|&rows| worked[rows][usize::from(image.groups[rows ^ 1])]) {
                let (column_group, turn) = (image.groups[rows ^ 1], symmetry.turn(stored, 0, rows));
                let slab = slabs.entry((rows, column_group)).or_insert_with(|| {
                    let jumps = jumps.by_side[rows].get_or_init(|| {
                        space.sides[rows].row_jumps(space.board, &space.middle, jumps.direction)
                    });
                    Slab { rows, column_group, sources: Vec::new(), bytes: 0, jumps }
                });
                slab.bytes += 8 * turn.image_words() as u64;
                slab.sources.push(Source { middle: image.middle, index, turn });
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
    let mut slabs: Vec<Slab> = slabs.into_values().collect();
    slabs.sort_unstable_by_key(|slab| (imbalance(slab), slab.column_group, slab.rows));
    slabs
}

impl<'a> Slab<'a> {
    /// What the slab gives the new level, whose positions have so many pegs, leaving out blocks that `within` lacks.
    pub fn halves(&self, space: &'a Space, pegs: usize, within: Option<&Shelf<Block>>) -> Halves<'a> {
        let mut places = vec![usize::MAX; space.middle.patterns()];
        let mut found: Vec<(usize, &[[u16; 2]])> = Vec::with_capacity(32 * self.sources.len());
        self.sources.iter().enumerate().for_each(|(place, source)| places[source.middle as usize] = place);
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
