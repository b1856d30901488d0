//! A round: as many halves of blocks as fit the working buffers together with their sources.
//! A small slab shares a round with others, and a large one takes several.

use std::cell::OnceCell;

use super::blocks::Place;
use super::kernels::footprint;
use super::tables::Tables;
use super::turns::Turns;
use crate::enumerate::bitmap::geometry::halves::Half;
use crate::enumerate::bitmap::geometry::slab::{Slab, Source};
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::bitmap::geometry::transform::Turn;

/// `NO_VIEW` in shaders/bitmap/jump.wgsl.
pub(super) const NO_VIEW: u32 = u32::MAX;

/// What a round gives one new block.
#[derive(Clone, Copy)]
pub(super) struct Share {
    /// The block's number in its level.
    pub block: u32,
    /// The second word of the job that makes its jumps. In a first level, which has none, the first cell of its view.
    pub origin: u32,
    /// Whether it completes one of the block's halves.
    pub is_last: bool,
}

pub(super) struct Round<'a> {
    tables: &'a Tables,
    /// The turns that make the views, from each segment of the old level.
    pub views: Vec<Turns>,
    /// The same for its blocks on the host, each with its first cell among the views.
    pub views_from_host: Vec<(Place, (Turn, u32))>,
    /// The shares that jumps make in place, those that jumps make and that are then turned, and those of a first level.
    pub in_place: Vec<Share>,
    pub turned: Vec<(Share, Turn)>,
    pub seeds: Vec<(Share, Turn)>,
    /// `slabs` in shaders/bitmap/jump.wgsl, and how many it lists.
    pub slabs: Vec<u32>,
    listed: u32,
    /// The last slab to be listed there, where its views are, and whether it has them all.
    open: Option<(usize, usize, bool)>,
    /// The footprints of the views, of the halves to be transposed, and of the blocks that will leave the card.
    taken: [usize; 3],
    /// The cells of a working buffer, and the most words in `slabs`.
    capacity: usize,
    most_listed: usize,
}

/// A slab whose halves are being dealt out.
pub(super) struct Open<'a> {
    pub space: &'a Space,
    pub slab: &'a Slab<'a>,
    pub number: usize,
    /// Its sources' places by their middles, should it have to be divided.
    pub places: OnceCell<Vec<u32>>,
    /// The footprints of all its sources.
    pub footprint: usize,
    /// Where each block of the old level is.
    pub old: &'a [Place],
}

impl<'a> Round<'a> {
    /// The old level has so many segments on the card.
    pub fn new(tables: &'a Tables, segments: usize, capacity: usize, most_listed: usize) -> Self {
        let (views_from_host, in_place, turned, seeds, slabs) = Default::default();
        Self {
            tables,
            views: (0..segments).map(|_| Turns::default()).collect(),
            views_from_host,
            in_place,
            turned,
            seeds,
            slabs,
            listed: 0,
            open: None,
            taken: [0; 3],
            capacity,
            most_listed,
        }
    }

    /// Its views have been made.
    pub fn clear(&mut self) {
        self.views_from_host.clear();
        self.in_place.clear();
        self.turned.clear();
        self.seeds.clear();
        self.slabs.clear();
        (self.listed, self.open, self.taken) = (0, None, [0; 3]);
    }

    /// Whether there is room for so much more of one kind in `taken`.
    #[inline]
    fn fits(&self, kind: usize, more: usize) -> bool {
        self.taken[kind] + more <= self.capacity
    }

    #[inline(always)]
    fn add_view(&mut self, place: Place, turn: Turn) -> u32 {
        let view = self.taken[0] as u32;
        match place {
            Place::Card(segment, first) => self.views[segment as usize].add(self.tables, first, view, turn),
            Place::Host(..) => self.views_from_host.push((place, (turn, view))),
        }
        self.taken[0] += footprint(turn.size());
        view
    }

    #[inline(always)]
    fn add_source(&mut self, open: &Open, list: usize, source: &Source) {
        self.slabs[list + source.middle as usize] =
            self.add_view(open.old[source.index as usize], source.turn);
    }

    /// Takes on a block of a first level, which is `place` turned twice, if there is room.
    pub fn take_seed(&mut self, block: u32, place: Place, [first, second]: [Turn; 2]) -> bool {
        if !self.fits(0, footprint(first.size())) {
            return false;
        }
        let origin = self.add_view(place, first);
        self.seeds.push((Share { block, origin, is_last: true }, second));
        true
    }

    /// Lists a slab, with all its views if a round can hold those. Gives their place in the list, and whether it can.
    fn list(&mut self, open: &Open) -> Option<(usize, bool)> {
        let (slab, has_all) = (open.slab, open.footprint <= self.capacity);
        // A slab that a round can hold whole waits for one that has room, so that no view is made twice.
        if (has_all && !self.fits(0, open.footprint)) || self.slabs.len() > self.most_listed {
            return None;
        }
        self.slabs.push((slab.rows as u32) << 16 | u32::from(slab.column_group));
        let list = self.slabs.len();
        self.slabs.resize(list + open.space.middle.patterns(), NO_VIEW);
        if has_all {
            slab.sources.iter().for_each(|source| self.add_source(open, list, source));
        }
        (self.open, self.listed) = (Some((open.number, list, has_all)), self.listed + 1);
        Some((list, has_all))
    }

    /// Adds the views that lead to a middle, from the input `done` on, and says whether they all fit.
    fn add_inputs(&mut self, open: &Open, list: usize, middle: u32, done: &mut usize) -> bool {
        let places = open.places.get_or_init(|| open.slab.places(open.space));
        for source in
            open.slab.inputs(middle, places).skip(*done).map(|place| &open.slab.sources[place as usize])
        {
            if self.slabs[list + source.middle as usize] == NO_VIEW {
                if !self.fits(0, footprint(source.turn.size())) {
                    return false;
                }
                self.add_source(open, list, source);
            }
            *done += 1;
        }
        true
    }

    /// Takes on a half of the block with that number, or as many of its inputs past the first `done` as fit, and says
    /// whether that completes it. An empty round takes at least one. `leaving` is the block's cells if it has no place
    /// on the card, and otherwise 0.
    #[inline]
    pub fn take(
        &mut self,
        open: &Open,
        half: &Half,
        (block, leaving): (u32, usize),
        done: &mut usize,
    ) -> bool {
        let turning = half.turn.map_or(0, |turn| footprint(turn.size()));
        if !self.fits(1, turning) || !self.fits(2, leaving) {
            return false;
        }
        let known =
            self.open.filter(|known| known.0 == open.number).map(|(_, list, has_all)| (list, has_all));
        let Some((list, has_all)) = known.or_else(|| self.list(open)) else { return false };
        let before = *done;
        let is_last = has_all || self.add_inputs(open, list, half.shape.middle, done);
        if is_last || *done > before {
            let share = Share { block, origin: (self.listed - 1) << 16 | half.shape.middle, is_last };
            match half.turn {
                Some(turn) => self.turned.push((share, turn)),
                None => self.in_place.push(share),
            }
            (self.taken[1], self.taken[2]) = (self.taken[1] + turning, self.taken[2] + leaving);
        }
        is_last
    }
}
