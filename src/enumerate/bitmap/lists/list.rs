//! One level, as the cells of each line.

use std::ops::Range;

use super::lines::Lines;
use crate::board::Symmetry;
use crate::board::orbits::Orbits;
use crate::enumerate::walk::sorted::Sink;
use crate::runtime::parallel::prelude::*;
use crate::runtime::{Budget, Lease, Words};

/// Some lines, whose cells are in no order.
#[derive(Default)]
pub(super) struct Page {
    /// Where each line's cells end.
    ends: Vec<u32>,
    cells: Option<(Words, Lease)>,
}

impl Page {
    pub fn new(ends: Vec<u32>, cells: &[u32], budget: &Budget) -> Self {
        if cells.is_empty() {
            return Self::default();
        }
        let mut words = Words::used(cells.len().div_ceil(2));
        bytemuck::cast_slice_mut(&mut words)[..cells.len()].copy_from_slice(cells);
        let lease = budget.lease((size_of_val(cells) + size_of_val(&ends[..])) as u64);
        Self { ends, cells: Some((words, lease)) }
    }

    pub fn len(&self) -> usize {
        self.ends.last().map_or(0, |&end| end as usize)
    }

    /// The places of a line's cells.
    #[inline]
    pub fn span(&self, ordinal: usize) -> Range<usize> {
        let end = |ordinal: usize| self.ends.get(ordinal).map_or(0, |&end| end as usize);
        end(ordinal.wrapping_sub(1))..end(ordinal)
    }

    #[inline]
    pub fn line(&self, ordinal: usize) -> &[u32] {
        self.cells.as_ref().map_or(&[], |(words, _)| &bytemuck::cast_slice(words)[self.span(ordinal)])
    }

    /// Each line that has cells, after its ordinal.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &[u32])> {
        (0..self.ends.len()).map(|ordinal| (ordinal, self.line(ordinal))).filter(|line| !line.1.is_empty())
    }
}

pub(super) struct List {
    pub pages: Vec<Page>,
    /// Whether it has only the lines of side 0.
    pub is_halved: bool,
}

impl List {
    /// The cells that it stores: about two for each orbit.
    pub fn cells(&self) -> u64 {
        self.pages.iter().map(|page| page.len() as u64).sum()
    }

    /// Drops the lines of side 1, unless they are images of side 0's. It can then only be kept within, or visited.
    pub fn halve(&mut self, lines: &Lines) {
        if !lines.exchanges_sides() {
            self.pages.iter_mut().skip(1).step_by(2).for_each(|page| *page = Page::default());
            self.is_halved = true;
        }
    }

    /// The page of a position's cell and its place there, if the level has the position.
    pub fn find(&self, lines: &Lines, position: u64) -> Option<(usize, usize)> {
        let mut found = None;
        lines.places(0, position, |line, cell| {
            let (page, ordinal) = (&self.pages[usize::from(line.page)], usize::from(line.ordinal));
            let at = page.line(ordinal).iter().position(|&known| known == cell);
            found = at.map(|at| (line.page.into(), page.span(ordinal).start + at));
        });
        found
    }

    /// Any position, or none if the level is empty.
    pub fn sample(&self, lines: &Lines, random: &mut fastrand::Rng) -> Option<u64> {
        let pages = Vec::from_iter(self.pages.iter().enumerate().filter(|(_, page)| page.len() > 0));
        let (number, page) = random.choice(pages)?;
        let at = random.usize(..page.len());
        let ordinal = page.ends.partition_point(|&end| end as usize <= at);
        let cell = page.line(ordinal)[at - page.span(ordinal).start];
        Some(lines.shared(number, ordinal) | lines.sides[number % 2].from_cell.apply(cell.into()))
    }

    /// Sums a figure of each line over all the positions, each of which lies in two.
    fn total(&self, lines: &Lines, figure: impl Fn(usize, usize, &[u32]) -> u64 + Sync) -> u64 {
        let of_page = |(number, page): (usize, &Page)| -> u64 {
            page.lines()
                .map(|(ordinal, cells)| lines.copies(number, ordinal) * figure(number, ordinal, cells))
                .sum()
        };
        self.pages.par_iter().enumerate().map(of_page).sum::<u64>() / 2
    }

    pub fn positions(&self, lines: &Lines) -> u64 {
        self.total(lines, |_, _, cells| cells.len() as u64)
    }

    /// Its orbits under a group that has the cut's symmetries, by Burnside's lemma.
    pub fn orbits(&self, lines: &Lines, group: &[Symmetry]) -> u64 {
        let holes = lines.space.board.hole_count();
        let orbits = Orbits::<u64>::new(holes, group, |symmetry, hole| symmetry.bits(1 << hole));
        let keeping = |page: usize, ordinal: usize, cells: &[u32]| {
            let (shared, from_cell) = (lines.shared(page, ordinal), &lines.sides[page % 2].from_cell);
            cells
                .iter()
                .map(|&cell| (group.len() / orbits.size(shared | from_cell.apply(cell.into()))) as u64)
                .sum()
        };
        self.total(lines, keeping) / group.len() as u64
    }

    /// Passes on at least one position of each orbit.
    pub fn visit(&self, lines: &Lines, each: Sink) {
        let (sides, swaps) = (&lines.space.sides, lines.exchanges_sides());
        self.pages.par_iter().enumerate().filter(|(number, _)| swaps || number % 2 == 0).for_each(
            |(number, page)| {
                let (side, mut batch) = (&lines.sides[number % 2], Vec::new());
                for (ordinal, cells) in page.lines() {
                    // Where the sides can be exchanged, a position is left to the line that has more of its pegs.
                    let shared = lines.shared(number, ordinal);
                    let is_due = |rest: &u64| {
                        !swaps
                            || (rest & sides[1 - number % 2].part.holes).count_ones() <= shared.count_ones()
                    };
                    let rests = cells.iter().map(|&cell| side.from_cell.apply(cell.into())).filter(is_due);
                    batch.extend(rests.map(|rest| u128::from(shared | rest)));
                    if batch.len() >= 4096 {
                        each(&batch);
                        batch.clear();
                    }
                }
                each(&batch);
            },
        );
    }
}
