//! A round: as many halves of blocks as fit the working buffers together with their sources.
//! A small slab shares a round with others, and a large one takes several.

use std::cell::OnceCell;

use super::turns::Turns;
use crate::enumerate::bitmap::card::blocks::Place;
use crate::enumerate::bitmap::card::kernels::footprint;
use crate::enumerate::bitmap::card::tables::Tables;
use crate::enumerate::bitmap::geometry::halves::Alike;
use crate::enumerate::bitmap::geometry::slab::{Slab, Source};
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::bitmap::geometry::transform::Turn;

/// `NO_VIEW` in shaders/bitmap/jump.wgsl.
pub(super) const NO_VIEW: u32 = u32::MAX;

/// Halves that a round makes.
#[derive(Clone, Copy)]
pub(super) struct RoundHalves<'a> {
    pub alike: &'a Alike,
    pub middles: &'a [[u16; 2]],
    /// Their slab's place among those of the round.
    pub slab: u32,
    /// Whether the round completes them. Otherwise it has room for only some of their inputs.
    pub is_last: bool,
}

pub(super) struct Round<'a> {
    tables: &'a Tables,
    /// The turns that make the views, from each segment of the old level.
    pub views: Vec<Turns>,
    /// The turns that make views from blocks on the host, each with its first cell among the views.
    pub views_from_host: Vec<(Place, (Turn, u32))>,
    /// The halves that are made in place, and those that are then turned.
    pub in_place: Vec<RoundHalves<'a>>,
    pub turned: Vec<RoundHalves<'a>>,
    /// In a first level: each block's number, the first cell of its view, and how to turn that.
    pub seeds: Vec<(usize, u32, Turn)>,
    /// `slabs` in shaders/bitmap/jump.wgsl, and how many it lists.
    pub slabs: Vec<u32>,
    listed: u32,
    /// The last slab in `slabs`: its number, where its list of views starts, and whether the round has all its views.
    open: Option<(usize, usize, bool)>,
    /// The footprints of the views, of the halves to be transposed, and of the blocks that may leave the card.
    taken: [usize; 3],
    /// The cells of a working buffer, and the most words in `slabs`.
    capacity: usize,
    most_listed: usize,
}

/// A slab whose halves are being dealt out.
pub(super) struct OpenSlab<'a> {
    pub space: &'a Space,
    pub slab: &'a Slab<'a>,
    pub number: usize,
    /// The slab's source for each middle. It is listed only if the slab must be divided among rounds.
    pub sources: OnceCell<Vec<Option<Source>>>,
    /// The id of each block of the old level, and where it is.
    pub ids: &'a [u64],
    pub old: &'a [Place],
    /// Whether any block of the new level has no place on the card.
    pub may_leave: bool,
}

impl<'a> Round<'a> {
    /// An empty round. `segments` is how many the old level has on the card.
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

    /// Empties the round. `views` needs no clearing, since to run a `Turns` empties it.
    pub fn clear(&mut self) {
        self.views_from_host.clear();
        self.in_place.clear();
        self.turned.clear();
        self.seeds.clear();
        self.slabs.clear();
        (self.listed, self.open, self.taken) = (0, None, [0; 3]);
    }

    /// The cells that are left of one kind in `taken`.
    #[inline]
    fn room(&self, kind: usize) -> usize {
        self.capacity - self.taken[kind]
    }

    /// Makes views of blocks that are all in one segment or all on the host, and gives the first cell of the first.
    #[inline(always)]
    fn add_views(&mut self, places: &[Place], turn: Turn) -> u32 {
        let (first, step) = (self.taken[0] as u32, footprint(turn.size()));
        let views = places.iter().enumerate().map(|(at, &place)| (place, first + (at * step) as u32));
        match places[0].segment() {
            Some(segment) => {
                self.views[segment].add(self.tables, turn, views.map(|(place, view)| [place.first(), view]))
            }
            None => self.views_from_host.extend(views.map(|(place, view)| (place, (turn, view)))),
        }
        self.taken[0] += places.len() * step;
        first
    }

    /// Takes on a block of a first level, which is `place` turned twice, if there is room.
    pub fn take_seed(&mut self, block: usize, place: Place, [first, second]: [Turn; 2]) -> bool {
        if footprint(first.size()) > self.room(0) {
            return false;
        }
        let view = self.add_views(&[place], first);
        self.seeds.push((block, view, second));
        true
    }

    /// Lists a slab, with all its views if a round can hold those. Gives their place in the list, and whether it can.
    fn list(&mut self, &OpenSlab { space, slab, number, ids, old, .. }: &OpenSlab) -> Option<(usize, bool)> {
        let whole: usize =
            slab.batches.iter().map(|batch| batch.indices.len() * footprint(batch.turn.size())).sum();
        let has_all = whole <= self.capacity;
        // A slab that a round can hold whole waits for one that has room, so that no view is made twice.
        if (has_all && whole > self.room(0)) || self.slabs.len() > self.most_listed {
            return None;
        }
        self.slabs.push((slab.rows as u32) << 16 | u32::from(slab.column_group));
        let list = self.slabs.len();
        self.slabs.resize(list + space.middle.patterns(), NO_VIEW);
        for batch in slab.batches.iter().filter(|_| has_all) {
            let (first, step) = (self.taken[0] as u32, footprint(batch.turn.size()) as u32);
            for places in old[batch.indices.clone()].chunk_by(|a, b| a.segment() == b.segment()) {
                self.add_views(places, batch.turn);
            }
            // The few blocks that two batches give are turned twice, and either view will do.
            (0..)
                .zip(batch.middles(ids))
                .for_each(|(at, middle)| self.slabs[list + middle as usize] = first + at * step);
        }
        (self.open, self.listed) = (Some((number, list, has_all)), self.listed + 1);
        Some((list, has_all))
    }

    /// Adds the views that lead to a middle, from the input `done` on, and says whether they all fit.
    fn add_inputs(&mut self, open: &OpenSlab, list: usize, middle: u32, done: &mut usize) -> bool {
        let sources = open.sources.get_or_init(|| {
            let mut sources = vec![None; open.space.middle.patterns()];
            open.slab
                .list_sources(open.space, open.ids)
                .into_iter()
                .for_each(|source| sources[source.middle as usize] = Some(source));
            sources
        });
        let inputs = open.slab.jumps.sources(middle).filter_map(|middle| sources[middle]);
        for Source { middle, index, turn } in inputs.skip(*done) {
            if self.slabs[list + middle as usize] == NO_VIEW {
                if footprint(turn.size()) > self.room(0) {
                    return false;
                }
                self.slabs[list + middle as usize] = self.add_views(&[open.old[index as usize]], turn);
            }
            *done += 1;
        }
        true
    }

    /// Takes on as many of the halves as fit, and says how many that completes. Of a divided slab it takes one, or as
    /// many of its inputs past the first `done` as fit. An empty round takes something.
    #[inline]
    pub fn take(
        &mut self,
        open: &OpenSlab,
        alike: &'a Alike,
        middles: &'a [[u16; 2]],
        done: &mut usize,
    ) -> usize {
        let more = [0, usize::from(alike.turn.is_some()), usize::from(open.may_leave)]
            .map(|times| times * footprint(alike.size()));
        let mut count = middles.len();
        for kind in [1, 2] {
            if count * more[kind] > self.room(kind) {
                count = self.room(kind) / more[kind];
            }
        }
        if count == 0 {
            return 0;
        }
        let known =
            self.open.filter(|known| known.0 == open.number).map(|(_, list, has_all)| (list, has_all));
        let Some((list, has_all)) = known.or_else(|| self.list(open)) else { return 0 };
        let (before, count) = (*done, if has_all { count } else { 1 });
        let is_last = has_all || self.add_inputs(open, list, middles[0][0].into(), done);
        if is_last || *done > before {
            let shares = RoundHalves { alike, middles: &middles[..count], slab: self.listed - 1, is_last };
            if alike.turn.is_some() { &mut self.turned } else { &mut self.in_place }.push(shares);
            (self.taken[1], self.taken[2]) =
                (self.taken[1] + count * more[1], self.taken[2] + count * more[2]);
        }
        if !is_last {
            return 0;
        }
        *done = 0;
        count
    }
}
