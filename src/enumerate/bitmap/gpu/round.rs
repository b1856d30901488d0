//! A round: as many halves of blocks as fit the working buffers together with their sources.
//! A small slab shares a round with others, and a large one takes several.

use std::cell::OnceCell;

use super::blocks::Place;
use super::kernels::footprint;
use crate::enumerate::bitmap::geometry::halves::Half;
use crate::enumerate::bitmap::geometry::slab::{Slab, Source};
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::bitmap::geometry::transform::Turn;

/// `NO_VIEW` in shaders/bitmap/jump.wgsl.
const NO_VIEW: u32 = u32::MAX;

/// How a round makes its share of a new block.
#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    /// By jumps, then by the turn if there is one. The second word of their job, and their rows and columns.
    Jumps { name: u32, size: (usize, usize), turn: Option<Turn<'a>> },
    /// By turning the view at that cell, as in a first level.
    View(u32, Turn<'a>),
}

pub(super) struct Share<'a> {
    pub block: usize,
    pub origin: Origin<'a>,
    /// Whether it completes one of the block's halves.
    pub is_last: bool,
}

pub(super) struct Round<'a> {
    /// Blocks of the old level, each with how to turn it and its first cell among the views.
    pub views: Vec<(Place, (Turn<'a>, u32))>,
    pub shares: Vec<Share<'a>>,
    /// `slabs` in shaders/bitmap/jump.wgsl.
    pub slabs: Vec<u32>,
    /// The last slab to be listed there, where its views are, and whether it has them all.
    open: Option<(usize, usize, bool)>,
    /// The footprints of the views, of the halves to be transposed, and of the blocks that will leave the card.
    taken: [usize; 3],
    /// The cells of a working buffer, and the most words in `slabs`.
    capacity: usize,
    most_listed: usize,
}

/// A slab whose halves are being dealt out.
pub(super) struct Open<'a, 'b> {
    pub space: &'a Space<'a>,
    pub slab: &'b Slab<'a>,
    pub number: usize,
    /// Its sources' places by their middles, should it have to be divided.
    pub places: OnceCell<Vec<usize>>,
    /// The footprints of all its sources.
    pub footprint: usize,
    /// Where each block of the old level is.
    pub old: &'b [Place],
}

impl<'a> Round<'a> {
    pub fn new(capacity: usize, most_listed: usize) -> Self {
        let (views, shares, slabs) = Default::default();
        Self { views, shares, slabs, open: None, taken: [0; 3], capacity, most_listed }
    }

    pub fn clear(&mut self) {
        self.views.clear();
        self.shares.clear();
        self.slabs.clear();
        (self.open, self.taken) = (None, [0; 3]);
    }

    /// Whether there is room for so much more of each kind in `taken`.
    fn fits(&self, more: [usize; 3]) -> bool {
        self.taken.iter().zip(more).all(|(taken, more)| taken + more <= self.capacity)
    }

    fn add_view(&mut self, place: Place, turn: Turn<'a>) -> u32 {
        let first = self.taken[0] as u32;
        self.views.push((place, (turn, first)));
        self.taken[0] += footprint(turn.image_size());
        first
    }

    /// Takes on a block of a first level, which is `place` turned twice, if there is room.
    pub fn take_seed(&mut self, block: usize, place: Place, [first, second]: [Turn<'a>; 2]) -> bool {
        let size = footprint(first.image_size());
        if !self.fits([size; 3]) {
            return false;
        }
        let origin = Origin::View(self.add_view(place, first), second);
        self.shares.push(Share { block, origin, is_last: true });
        self.taken = [self.taken[0]; 3];
        true
    }

    /// Takes on a half, or as many of its inputs past the first `done` as fit, and says whether that completes it.
    /// An empty round takes at least one. `leaves` says whether the half's block has no place on the card.
    pub fn take(&mut self, open: &Open<'a, '_>, half: &Half<'a>, leaves: bool, done: &mut usize) -> bool {
        let Open { space, slab, number, places, old, .. } = open;
        let (size, middles) = (space.size(half.shape, slab.rows), space.middle.patterns());
        let more =
            [false, half.turn.is_some(), leaves].map(|needed| if needed { footprint(size) } else { 0 });
        if !self.fits(more) {
            return false;
        }
        let add = |round: &mut Self, listed: usize, source: &Source<'a>| {
            round.slabs[listed + source.middle as usize] = round.add_view(old[source.index], source.turn);
        };
        let (listed, has_all) = match self.open {
            Some((last, listed, has_all)) if last == *number => (listed, has_all),
            _ => {
                // A slab that a round can hold whole waits for one that has room, so that no view is made twice.
                let has_all = open.footprint <= self.capacity;
                if (has_all && !self.fits([open.footprint, 0, 0])) || self.slabs.len() > self.most_listed {
                    return false;
                }
                self.slabs.push((slab.rows as u32) << 16 | u32::from(slab.column_group));
                let listed = self.slabs.len();
                self.slabs.resize(listed + middles, NO_VIEW);
                slab.sources.iter().filter(|_| has_all).for_each(|source| add(self, listed, source));
                self.open = Some((*number, listed, has_all));
                (listed, has_all)
            }
        };
        let (before, mut is_last) = (*done, true);
        if !has_all {
            let places = places.get_or_init(|| slab.places(space));
            for source in slab.inputs(half.shape, places).skip(before).map(|place| &slab.sources[place]) {
                if self.slabs[listed + source.middle as usize] == NO_VIEW {
                    is_last = self.fits([footprint(source.turn.image_size()), 0, 0]);
                    if !is_last {
                        break;
                    }
                    add(self, listed, source);
                }
                *done += 1;
            }
        }
        if is_last || *done > before {
            let name = ((listed / (middles + 1)) as u32) << 16 | half.shape.middle;
            let origin = Origin::Jumps { name, size, turn: half.turn };
            self.shares.push(Share { block: half.block as usize, origin, is_last });
            self.taken.iter_mut().zip(more).for_each(|(taken, more)| *taken += more);
        }
        is_last
    }
}
