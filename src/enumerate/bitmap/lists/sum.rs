//! Sums the paths over a winning set in lists.

use std::sync::Mutex;

use multiversion::multiversion;
use num_bigint::BigUint;

use super::distinct::Room;
use super::lines::{BATCH, Lines, Rules, SideLines};
use super::list::{List, Page};
use super::post::{Outbox, Post};
use super::{Lister, Scratch, WinningLists};
use crate::board::word::low_bits;
use crate::enumerate::bitmap::check::spot_check::{SAMPLES, after};
use crate::enumerate::bitmap::digits::{self, DIGIT_BITS, carry, failed_sum, value};
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::stage::Stage;
use crate::error::{Error, Result};
use crate::runtime::{Lease, Words, lock};

/// A list with the paths to each cell.
struct Counted<'a> {
    list: &'a List,
    /// For each page, its cells' counts, of `digits` words each.
    counts: Vec<Option<Words>>,
    digits: usize,
    /// The bits of the largest.
    bits: u32,
    _memory: Lease,
}

impl Counted<'_> {
    fn line(&self, page: usize, ordinal: usize) -> &[u64] {
        let span = self.list.pages[page].span(ordinal);
        self.counts[page]
            .as_ref()
            .map_or(&[], |counts| &counts[span.start * self.digits..span.end * self.digits])
    }

    fn paths(&self, lister: &Lister, position: u64) -> BigUint {
        let digits = |(page, at): (usize, usize)| {
            Some(&self.counts[page].as_ref()?[at * self.digits..][..self.digits])
        };
        value(self.list.find(&lister.lines, position).and_then(digits).unwrap_or(&[]))
    }
}

impl WinningLists<'_> {
    /// The paths to each finish.
    pub fn paths(&self, finishes: &[u128]) -> Result<Vec<BigUint>> {
        let (lister, Some((first, later))) = (&self.lister, self.levels.split_first()) else {
            return Ok(Vec::new());
        };
        let counts = first.pages.iter().map(|page| Some(Words::copy_of(&vec![1; page.len()]))).collect();
        let mut last =
            Counted { list: first, counts, digits: 1, bits: 1, _memory: lister.session.budget.lease(0) };
        let (whole, mut done, mut before) = (self.levels.iter().map(List::cells).sum::<u64>(), 0, None);
        for (jumps, list) in (1..).zip(later) {
            lister.begin_level(Stage::WinningPaths, jumps, done as f64 / whole as f64, done / 2)?;
            done += list.cells();
            drop(before.take());
            let next = lister.sum(&last, list, lister.problem.pegs_at(jumps))?;
            before = Some(std::mem::replace(&mut last, next));
        }
        match lister.problem.solution_length() - later.len() {
            0 => Ok(finishes.iter().map(|&finish| last.paths(lister, finish as u64)).collect()),
            rest => {
                Ok(vec![lister.meet(&last, before.as_ref().filter(|_| rest < later.len()).unwrap_or(&last))?])
            }
        }
    }
}

impl Lister<'_> {
    /// The paths to a level with so many pegs, from those to the one before.
    fn sum<'a>(&self, from: &Counted, list: &'a List, pegs: usize) -> Result<Counted<'a>> {
        let (budget, digits) = (&self.session.budget, digits::for_sum(from.bits));
        budget.make_way(list.cells() * (8 + 16 * digits as u64));
        let (post, _memory) =
            (Post::new(&self.lines, budget), budget.lease(8 * digits as u64 * list.cells()));
        let size = |page: usize| list.pages[page].len();
        let halves = self.each_page(size, |page, scratch| {
            Ok(Mutex::new(Some(halves(self, (page, &list.pages[page], digits), from, &post, scratch))))
        })?;
        self.scratch.iter().for_each(|scratch| post.empty(&mut lock(scratch).outbox));
        let bits = self.each_page(size, |page, scratch| {
            let counts = &mut *lock(&halves[page]);
            let counts = counts.as_deref_mut().unwrap_or_default();
            match digits {
                1 => add_letters(self, (page, &list.pages[page], 1), counts, &post, scratch),
                _ => add_letters(self, (page, &list.pages[page], digits), counts, &post, scratch),
            }
            carry(counts, digits).ok_or_else(|| failed_sum(pegs))
        })?;
        let counts = halves.iter().map(|counts| lock(counts).take()).collect();
        let to = Counted { list, counts, digits, bits: bits.into_iter().fold(0, u32::max), _memory };

        let mut random = fastrand::Rng::with_seed(0);
        let is_sum = |position: u64| {
            let parents = after(self.problem.board(), position, Direction::Backward);
            to.paths(self, position) == parents.iter().map(|&parent| from.paths(self, parent)).sum()
        };
        match (0..SAMPLES).filter_map(|_| list.sample(&self.lines, &mut random)).all(is_sum) {
            true => Ok(to),
            false => Err(failed_sum(pegs)),
        }
    }

    /// The sum, over the positions of `near`, of the paths to one times the paths to its complement in `far`.
    fn meet(&self, near: &Counted, far: &Counted) -> Result<BigUint> {
        let (lines, all) = (&self.lines, low_bits(self.problem.board().hole_count()) as u64);
        let unmatched = || Error::check("the two halves of the search do not meet; please report this");
        let of_page = |number: usize, scratch: &mut Scratch| {
            let (side, mut sum) = (number % 2, BigUint::ZERO);
            for (ordinal, cells) in near.list.pages[number].lines() {
                let (line, opposite) = lines.complement(number, ordinal, all);
                let (page, other) = (usize::from(line.page), usize::from(line.ordinal));
                let (near_counts, far_counts) = (near.line(number, ordinal), far.line(page, other));
                let slots =
                    Slots::new(&lines.sides[page % 2], far.list.pages[page].line(other), &mut scratch.slots);
                // A product of digits has 96 bits, and a line has fewer than 2^32 cells.
                let mut columns = vec![0u128; near.digits * far.digits];
                for (&cell, digits) in cells.iter().zip(near_counts.chunks_exact(near.digits)) {
                    let image = opposite(lines.sides[side].from_cell.apply(cell.into()));
                    let others =
                        &far_counts[slots.get(image).checked_sub(1).ok_or_else(unmatched)? * far.digits..];
                    for (columns, &digit) in columns.chunks_exact_mut(far.digits).zip(digits) {
                        columns
                            .iter_mut()
                            .zip(others)
                            .for_each(|(column, &other)| *column += u128::from(digit) * u128::from(other));
                    }
                }
                let shifted = |(at, &column): (usize, &u128)| {
                    BigUint::from(column) << (DIGIT_BITS as usize * (at / far.digits + at % far.digits))
                };
                sum +=
                    columns.iter().enumerate().map(shifted).sum::<BigUint>() * lines.copies(number, ordinal);
            }
            Ok(sum)
        };
        Ok(self.each_page(|page| near.list.pages[page].len(), of_page)?.into_iter().sum::<BigUint>() / 2u8)
    }
}

/// Numbers a line's cells from 1, by their indices. Any other cell has the number 0.
struct Slots<'a> {
    slots: &'a mut [u32],
    cells: &'a [u32],
    index: u32,
}

impl<'a> Slots<'a> {
    #[inline(always)]
    fn new(side: &SideLines, cells: &'a [u32], room: &'a mut Room) -> Self {
        let slots = room.of(side.index as usize + 1);
        (1..).zip(cells).for_each(|(number, cell)| slots[(cell & side.index) as usize] = number);
        Self { slots, cells, index: side.index }
    }

    #[inline(always)]
    fn get(&self, cell: u32) -> usize {
        self.slots[(cell & self.index) as usize] as usize
    }
}

impl Drop for Slots<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.cells.iter().for_each(|cell| self.slots[(cell & self.index) as usize] = 0);
    }
}

/// Sums the paths that a page's lines give their own cells, and posts them to the cells' other lines. Both lines have
/// the jumps within the middle, so those are not posted.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn halves(
    lister: &Lister,
    (number, page, digits): (usize, &Page, usize),
    from: &Counted,
    post: &Post,
    Scratch { slots, outbox, jumps, .. }: &mut Scratch,
) -> Words {
    let (lines, mut counts, mut parents) = (&lister.lines, Words::zeroed(page.len() * digits), Vec::new());
    let side = &lines.sides[number % 2];
    for (ordinal, cells) in page.lines() {
        let slots = Slots::new(side, from.list.pages[number].line(ordinal), slots);
        parents.clear();
        parents.resize(digits, 0);
        match from.digits == digits {
            true => parents.extend_from_slice(from.line(number, ordinal)),
            false => from.line(number, ordinal).chunks_exact(from.digits).for_each(|count| {
                parents.extend((0..digits).map(|digit| count.get(digit).unwrap_or(&0)));
            }),
        }
        let (images, counts) =
            (lines.images(number, ordinal), &mut counts[page.span(ordinal).start * digits..]);
        for (cells, counts) in cells.chunks(BATCH).zip(counts.chunks_mut(BATCH * digits)) {
            let mut batch = Batch {
                lines,
                side: number % 2,
                images: &images,
                slots: &slots,
                parents: &parents,
                post,
                outbox,
                jumps,
            };
            // The compiler drops the loops over digits where it knows how many there are.
            match digits {
                1 => batch.sum(cells, counts, 1),
                2 => batch.sum(cells, counts, 2),
                _ => batch.sum(cells, counts, digits),
            }
        }
    }
    counts
}

/// What the cells of one line are summed with.
struct Batch<'a> {
    lines: &'a Lines,
    side: usize,
    images: &'a [u32; 16],
    /// The same line of the level before, and its counts after a zero.
    slots: &'a Slots<'a>,
    parents: &'a [u64],
    post: &'a Post<'a>,
    outbox: &'a mut Outbox,
    jumps: &'a mut Vec<[u32; 2]>,
}

impl Batch<'_> {
    #[inline(always)]
    fn sum(&mut self, cells: &[u32], counts: &mut [u64], digits: usize) {
        let [of_side, of_middle] = self.lines.sides[self.side].rules(Direction::Backward);
        self.lines.announce(self.side, cells);
        self.add::<7>(of_side, cells, counts, digits);
        for (&cell, count) in cells.iter().zip(counts.chunks_exact(digits)) {
            self.lines.across(
                self.side,
                self.images,
                cell,
                #[inline(always)]
                |line, cell| self.post.send(self.outbox, line, cell, count),
            );
        }
        self.add::<2>(of_middle, cells, counts, digits);
    }

    /// Adds to the counts of some cells those of their parents.
    #[inline(always)]
    fn add<const USUAL: usize>(&mut self, rules: &[Rules], cells: &[u32], counts: &mut [u64], digits: usize) {
        for rules in rules {
            let jumps = rules.list::<USUAL>(cells, |_| u64::MAX, self.jumps);
            // A loop by itself overlaps more of its cache misses.
            jumps.iter_mut().for_each(|[_, parent]| *parent = self.slots.get(*parent) as u32);
            for &[at, parent] in &*jumps {
                let more = &self.parents[parent as usize * digits..][..digits];
                counts[at as usize * digits..][..digits]
                    .iter_mut()
                    .zip(more)
                    .for_each(|(digit, more)| *digit += more);
            }
        }
    }
}

/// Adds what a page has been sent. A symmetric line sends the same letter several times, and it counts once.
#[inline(always)]
fn add_letters(
    lister: &Lister,
    (number, page, digits): (usize, &Page, usize),
    counts: &mut [u64],
    post: &Post,
    Scratch { slots, letters, .. }: &mut Scratch,
) {
    let ((letters, starts), mut sent) =
        (post.deliver((number, lister.lines.patterns(number).len()), 1 + digits, letters), Vec::new());
    for (ordinal, cells) in page.lines() {
        let slots = Slots::new(&lister.lines.sides[number % 2], cells, slots);
        sent.clear();
        sent.resize((1 + cells.len()) * digits, 0);
        for letter in letters[starts[ordinal]..starts[ordinal + 1]].chunks_exact(1 + digits) {
            sent[slots.get(letter[0] as u32) * digits..][..digits].copy_from_slice(&letter[1..]);
        }
        let counts = &mut counts[page.span(ordinal).start * digits..];
        counts.iter_mut().zip(&sent[digits..]).for_each(|(digit, more)| *digit += more);
    }
}
