//! Makes one list from another.

use std::sync::Mutex;

use multiversion::multiversion;

use super::lines::{BATCH, Lines, SideLines};
use super::list::{List, Page};
use super::post::Post;
use super::within::Within;
use super::{Lister, Scratch};
use crate::enumerate::bitmap::check::spot_check::{SAMPLES, after};
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::failed_check;
use crate::enumerate::walk::sorted::Source;
use crate::error::Result;
use crate::runtime::lock;

/// Cells that are being collected, each once. `marks` has a bit for each.
pub(super) struct Distinct<'a> {
    marks: &'a mut [u64],
    index: u32,
    cells: Vec<u32>,
    /// The line in hand has the cells between these places.
    first: usize,
    end: usize,
}

impl<'a> Distinct<'a> {
    pub fn new(side: &SideLines, marks: &'a mut Vec<u64>) -> Self {
        marks.resize(marks.len().max(side.index as usize / 64 + 1), 0);
        Self { marks, index: side.index, cells: Vec::new(), first: 0, end: 0 }
    }

    #[inline(always)]
    pub fn add(&mut self, cells: impl ExactSizeIterator<Item = u32>) {
        self.cells.resize(self.cells.len().max(self.end + cells.len()), 0);
        let (marks, list, index, mut end) = (&mut *self.marks, &mut self.cells[..], self.index, self.end);
        for cell in cells {
            let (word, bit) = (&mut marks[(cell & index) as usize / 64], 1 << ((cell & index) % 64));
            list[end] = cell;
            end += usize::from(*word & bit == 0);
            *word |= bit;
        }
        self.end = end;
    }

    /// Whether the line in hand has a cell.
    #[inline(always)]
    pub fn has(&self, cell: u32) -> bool {
        self.marks[(cell & self.index) as usize / 64] >> ((cell & self.index) % 64) & 1 == 1
    }

    /// Ends a line. `keep` moves the cells that are to stay to the front, and says how many they are.
    #[inline(always)]
    pub fn end_line(&mut self, keep: impl FnOnce(&mut [u32]) -> Result<usize>) -> Result<&[u32]> {
        let cells = &mut self.cells[self.first..self.end];
        cells.iter().for_each(|cell| self.marks[(cell & self.index) as usize / 64] = 0);
        let kept = keep(cells)?;
        (self.first, self.end) = (self.first + kept, self.first + kept);
        Ok(&cells[..kept])
    }
}

impl Lister<'_> {
    /// The list of some positions and their images.
    pub(super) fn list(&self, positions: Source) -> Result<List> {
        let post = Post::new(&self.lines, 0, &self.session.budget);
        positions(&|batch| {
            let scratch = &self.scratch[rayon::current_thread_index().unwrap_or(0) % self.scratch.len()];
            let outbox = &mut lock(scratch).outbox;
            post.open(outbox);
            for (&position, side) in batch.iter().flat_map(|position| [(position, 0), (position, 1)]) {
                self.lines.places(side, position as u64, |line, cell| post.send(outbox, line, cell, &[]));
            }
        })?;
        self.join((0..self.lines.pages()).map(|_| Page::default()).collect(), &post)
    }

    /// The positions that are one jump from `from`, and within `within`.
    pub(super) fn step(&self, from: &List, direction: Direction, within: &Within) -> Result<List> {
        let post = Post::new(&self.lines, 0, &self.session.budget);
        let halves = self.each_page(
            |page| from.pages[page].len(),
            |page, scratch| halves(self, (page, &from.pages[page]), (direction, within), &post, scratch),
        )?;
        let list = self.join(halves, &post)?;
        self.check(from, direction, within, &list).map(|()| list)
    }

    /// Adds to each line's own half what the other lines have sent it.
    fn join(&self, halves: Vec<Page>, post: &Post) -> Result<List> {
        self.scratch.iter().for_each(|scratch| post.empty(&mut lock(scratch).outbox));
        let halves = Vec::from_iter(halves.into_iter().map(Mutex::new));
        let pages = self.each_page(
            |page| post.waiting(page) + lock(&halves[page]).len(),
            |page, scratch| joined(self, (page, std::mem::take(&mut lock(&halves[page]))), post, scratch),
        )?;
        Ok(List { pages })
    }

    /// Decides the children of some positions, and the parents of some others, by the plain rule of the game.
    fn check(&self, from: &List, direction: Direction, within: &Within, to: &List) -> Result<()> {
        let (lines, mut random) = (&self.lines, fastrand::Rng::with_seed(from.cells()));
        let [parents, new] = [from, to]
            .map(|list| Vec::from_iter((0..SAMPLES).filter_map(|_| list.sample(lines, &mut random))));
        let board = &lines.space.board;
        let children = parents.iter().filter_map(|&parent| random.choice(after(board, parent, direction)));
        let asked = Vec::from_iter(children.chain(new));
        let agrees = |(&position, is_allowed): (&u64, bool)| {
            let has_parent = after(board, position, direction.reversed())
                .iter()
                .any(|&parent| from.find(lines, parent).is_some());
            to.find(lines, position).is_some() == (has_parent && is_allowed)
        };
        match asked.iter().zip(within.allows(lines, &asked)?).find(|&pair| !agrees(pair)) {
            None => Ok(()),
            Some((position, _)) => Err(failed_check(format!(
                "move check failed at {} pegs: a sampled position disagrees with the rules",
                position.count_ones()
            ))),
        }
    }
}

/// Makes the children that a page's lines give themselves, and posts them to their other lines.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn halves(
    lister: &Lister,
    (number, page): (usize, &Page),
    (direction, within): (Direction, &Within),
    post: &Post,
    Scratch { marks, outbox, jumps, .. }: &mut Scratch,
) -> Result<Page> {
    let (lines, (side, _)) = (&lister.lines, Lines::of_page(number));
    let [of_side, of_middle] = lines.sides[side].rules(direction);
    let (mut children, mut ends, mut spare) =
        (Distinct::new(&lines.sides[side], marks), Vec::new(), Vec::new());
    let mut filter = within.for_page(lines, number, &mut spare);
    post.open(outbox);
    for (ordinal, cells) in page.lines() {
        ends.resize(ordinal, children.end as u32);
        for cells in cells.chunks(BATCH) {
            for rules in of_side {
                children.add(rules.list::<6>(cells, jumps).iter().map(|jump| jump[1]));
            }
            for rules in of_middle {
                children.add(rules.list::<2>(cells, jumps).iter().map(|jump| jump[1]));
            }
        }
        let images = lines.images(number, ordinal);
        for &cell in children.end_line(
            #[inline(always)]
            |cells| filter.keep(ordinal, cells),
        )? {
            lines.across(
                side,
                &images,
                cell,
                #[inline(always)]
                |line, cell| post.send(outbox, line, cell, &[]),
            );
        }
    }
    ends.resize(lines.patterns(number).len(), children.end as u32);
    Ok(Page::new(ends, &children.cells[..children.end], &lister.session.budget))
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn joined(
    lister: &Lister,
    (number, half): (usize, Page),
    post: &Post,
    Scratch { marks, letters, .. }: &mut Scratch,
) -> Result<Page> {
    let count = lister.lines.patterns(number).len();
    let starts = post.deliver((number, count), 1, letters);
    let (mut cells, mut ends) =
        (Distinct::new(&lister.lines.sides[number % 2], marks), Vec::with_capacity(count));
    cells.cells.reserve(half.len() + starts[count]);
    for ordinal in 0..count {
        cells.add(half.line(ordinal).iter().copied());
        cells.add(letters[starts[ordinal]..starts[ordinal + 1]].iter().map(|&letter| letter as u32));
        cells.end_line(|cells| Ok(cells.len()))?;
        ends.push(cells.end as u32);
    }
    Ok(Page::new(ends, &cells.cells[..cells.end], &lister.session.budget))
}
