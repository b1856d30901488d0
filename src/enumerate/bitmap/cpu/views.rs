//! A slab's sources, laid out as the slab needs them.

use std::sync::Arc;

use super::slab_threads::SlabThreads;
use crate::enumerate::bitmap::block::Shape;
use crate::enumerate::bitmap::bundle::Bundle;
use crate::enumerate::bitmap::directory::OnHost;
use crate::enumerate::bitmap::geometry::halves::Half;
use crate::enumerate::bitmap::geometry::slab::{Slab, Source};
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::bitmap::kernels::rows::{Input, MARKED_WIDTH, mark_rows, or_rows, warm};
use crate::error::Result;
use crate::runtime::Words;

pub(super) struct Views<'a> {
    pub slab: &'a Slab<'a>,
    /// The words in a row.
    width: usize,
    /// Each source's words and the marks of its rows, by its middle. An absent one has no words.
    by_middle: Vec<(&'a [u64], &'a [bool])>,
}

/// The pages and row marks that [`Views`] borrow, beside the buffer of turned sources.
#[derive(Default)]
pub(super) struct ViewBacking {
    /// For each run of sources that share a page, that page if one of them is used as it lies.
    pages: Vec<Option<Arc<Bundle>>>,
    marks: Vec<bool>,
}

/// A source that another rank has turned: its middle and its words.
pub(super) type Received<'a> = (u32, &'a [u64]);

/// The sources that some half reads. Where a symmetry keeps the slab, that is not all.
fn needed<'b>(space: &Space, slab: &'b Slab, halves: &[Half]) -> Vec<&'b Source> {
    if slab.sources.windows(2).all(|pair| pair[0].index != pair[1].index) {
        return slab.sources.iter().collect();
    }
    let mut is_read = vec![false; space.middle.patterns()];
    for Half { shape, turn, .. } in halves {
        let inputs = slab.jumps.inputs(shape.middle, shape.groups[slab.rows], turn.is_none());
        inputs.for_each(|(middle, _)| is_read[middle as usize] = true);
    }
    slab.sources.iter().filter(|source| is_read[source.middle as usize]).collect()
}

impl<'a> Views<'a> {
    /// Turns the sources that `halves` read into `buffer`.
    pub fn new(
        (space, from, slab_threads): (&Space, OnHost, SlabThreads),
        (slab, received): (&'a Slab<'a>, &[Received<'a>]),
        halves: &[Half],
        buffer: &'a mut Words,
        ViewBacking { pages, marks }: &'a mut ViewBacking,
    ) -> Result<Self> {
        let (sources, width) =
            (needed(space, slab, halves), space.sides[slab.rows ^ 1].size(slab.column_group).div_ceil(64));
        let turned =
            |source: &&Source| if source.turn.changes_nothing { 0 } else { source.turn.image_words() };
        let marked = |source: &&Source| if width < MARKED_WIDTH { 0 } else { source.turn.image_size().0 };
        let words: usize = sources.iter().map(turned).sum();
        if buffer.len() < words {
            *buffer = Words::used(0);
            *buffer = Words::used(words.next_power_of_two());
        }
        let runs: Vec<_> = sources
            .chunk_by(|a, b| from.place(a.index as usize).0 == from.place(b.index as usize).0)
            .collect();
        pages.resize(runs.len(), None);
        let rows = |words: &[u64]| if width < MARKED_WIDTH { 0 } else { words.len() / width };
        let local_marks: usize = sources.iter().map(marked).sum();
        marks.resize(local_marks + received.iter().map(|source| rows(source.1)).sum::<usize>(), false);

        let (mut words_left, mut marks_left) = (&mut buffer[..], &mut marks[..]);
        let tasks = runs.iter().zip(pages.iter_mut()).map(|(run, held)| {
            let buffer = words_left.split_off_mut(..run.iter().map(turned).sum()).unwrap_or_default();
            (run, held, buffer, marks_left.split_off_mut(..run.iter().map(marked).sum()).unwrap_or_default())
        });
        slab_threads.each(tasks.collect(), |(run, held, mut buffer, mut marks)| {
            let (page, between) = (from.pages.get(from.place(run[0].index as usize).0)?, &mut Vec::new());
            let stored = |source: &Source| &page.words[from.place(source.index as usize).1];
            warm(stored(run[0]));
            for (at, source) in run.iter().enumerate() {
                run.get(at + 1).inspect(|coming| warm(stored(coming)));
                let view = match buffer.split_off_mut(..turned(source)) {
                    Some([]) | None => {
                        held.get_or_insert_with(|| page.clone());
                        stored(source)
                    }
                    Some(view) => {
                        source.turn.write(&space.ordinals, view, stored(source), between);
                        view
                    }
                };
                mark_rows(marks.split_off_mut(..marked(source)).unwrap_or_default(), view, width);
            }
            Ok(())
        })?;
        let tasks = received.iter().map(|source| (source.1, marks_left.split_off_mut(..rows(source.1))));
        slab_threads.each(tasks.collect(), |(words, marks)| {
            mark_rows(marks.unwrap_or_default(), words, width);
            Ok(())
        })?;

        let (mut by_middle, mut buffer, mut marks) =
            (vec![Default::default(); space.middle.patterns()], &buffer[..], &marks[..]);
        for (source, page) in
            runs.iter().zip(&*pages).flat_map(|(run, page)| run.iter().map(move |source| (source, page)))
        {
            let words = match (turned(source), page) {
                (0, Some(page)) => &page.words[from.place(source.index as usize).1],
                (words, _) => buffer.split_off(..words).unwrap_or_default(),
            };
            by_middle[source.middle as usize] =
                (words, marks.split_off(..marked(source)).unwrap_or_default());
        }
        for &(middle, words) in received {
            by_middle[middle as usize] = (words, marks.split_off(..rows(words)).unwrap_or_default());
        }
        Ok(Self { slab, width, by_middle })
    }

    /// ORs in the children that the slab gives a block. `inputs` is scratch space.
    pub fn jump(&self, block: &mut [u64], shape: Shape, of_middle: bool, inputs: &mut Vec<Input<'a>>) {
        inputs.clear();
        for (middle, pairs) in self.slab.jumps.inputs(shape.middle, shape.groups[self.slab.rows], of_middle) {
            let (words, marks) = self.by_middle[middle as usize];
            if !words.is_empty() {
                inputs.push(Input { words, marks, pairs });
            }
        }
        or_rows(block, self.width, inputs);
    }
}
