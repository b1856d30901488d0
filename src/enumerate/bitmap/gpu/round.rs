//! A round: as many halves of blocks as fit the working buffers together with their sources.
//! A small slab shares a round with others, and a large one takes several.

use rustc_hash::FxHashMap;

use super::kernels::{self, footprint, words};
use super::parcel::WHOLE;
use crate::enumerate::bitmap::geometry::slab::{Half, Source};
use crate::enumerate::bitmap::geometry::transform::Turn;
use crate::gpu::Jobs;

/// A block of the old level, and where it goes among the views: the sources as they lie in their slabs.
pub(super) struct View<'a> {
    pub index: usize,
    pub turn: Turn<'a>,
    pub first: usize,
}

/// The children that a round gives one block of the new level, as they lie in their slab.
pub(super) struct Part<'a> {
    pub id: u64,
    pub first: usize,
    pub turn: Turn<'a>,
    pub twin: Option<Turn<'a>>,
    /// How many of the block's halves it completes.
    pub halves: u8,
}

#[derive(Default)]
pub(super) struct Round<'a> {
    pub views: Vec<View<'a>>,
    pub view_words: usize,
    pub parts: Vec<Part<'a>>,
    pub part_words: usize,
    /// From views to parts.
    pub jumps: Jobs,
    /// The first word of each view, by its slab and its place there.
    known: FxHashMap<(usize, usize), usize>,
    /// The footprints of the views and of the parts.
    taken: (usize, usize),
}

impl<'a> Round<'a> {
    /// Takes on the half's inputs from `next` on, while they fit buffers of `capacity` words, and gives the
    /// first that it did not take. An empty round takes at least one.
    pub fn take(
        &mut self,
        slab: usize,
        sources: &[Source<'a>],
        inputs: &[(usize, &[[u16; 2]])],
        half: &Half<'a>,
        next: usize,
        capacity: usize,
    ) -> usize {
        if self.taken.1 + footprint(half.size) > capacity || self.jumps.bytes() > 2 * capacity {
            return next;
        }
        let mut end = next;
        for &(place, pairs) in &inputs[next..half.inputs.end] {
            let Some(view) = self.view((slab, place), &sources[place], capacity) else { break };
            kernels::or_rows(
                &mut self.jumps,
                (view, self.part_words),
                half.size.1,
                pairs,
                pairs.iter().copied(),
            );
            end += 1;
        }
        if end > next {
            let halves = match half.twin {
                _ if end < half.inputs.end => 0,
                Some(_) => WHOLE,
                None => 1,
            };
            self.parts.push(Part {
                id: half.id,
                first: self.part_words,
                turn: half.turn,
                twin: half.twin,
                halves,
            });
            self.part_words += words(half.size);
            self.taken.1 += footprint(half.size);
        }
        end
    }

    fn view(&mut self, name: (usize, usize), source: &Source<'a>, capacity: usize) -> Option<usize> {
        if let Some(&first) = self.known.get(&name) {
            return Some(first);
        }
        let (size, first) = (source.turn.image_size(), self.view_words);
        self.taken.0 = Some(self.taken.0 + footprint(size)).filter(|&taken| taken <= capacity)?;
        self.views.push(View { index: source.index, turn: source.turn, first });
        self.view_words += words(size);
        self.known.insert(name, first);
        Some(first)
    }
}
