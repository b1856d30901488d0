//! Makes one list from another.

use std::sync::Mutex;

use multiversion::multiversion;

use super::distinct::Distinct;
use super::lines::{BATCH, Lines};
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
use crate::runtime::parallel;

/// What a step is to make.
#[derive(Clone, Copy)]
struct Step<'a> {
    direction: Direction,
    within: &'a Within<'a>,
    is_halved: bool,
}

impl Lister<'_> {
    /// As [`Self::list`], for a few positions.
    pub(super) fn list_of(&self, positions: &[u128]) -> Result<List> {
        self.list(&|sink| {
            sink(positions);
            Ok(())
        })
    }

    /// The list of some positions and their images.
    pub(super) fn list(&self, positions: Source) -> Result<List> {
        let post = Post::new(&self.lines, &self.session.budget);
        positions(&|batch| {
            let scratch = &self.scratch[parallel::current_thread_index().unwrap_or(0) % self.scratch.len()];
            let outbox = &mut lock(scratch).outbox;
            for (&position, side) in batch.iter().flat_map(|position| [(position, 0), (position, 1)]) {
                self.lines.places(side, position as u64, |line, cell| post.send(outbox, line, cell, &[]));
            }
        })?;
        let pages = self.join((0..self.lines.pages()).map(|_| Page::default()).collect(), &post, None)?;
        Ok(List { pages, is_halved: false })
    }

    /// The positions that are one jump from `from`, and within `within`.
    pub(super) fn step(&self, from: &List, direction: Direction, within: &Within) -> Result<List> {
        if !matches!(within, Within::List(list, _) if list.is_halved) {
            return self.make(from, Step { direction, within, is_halved: false });
        }
        let halved = self.halved_step(from, direction, within)?;
        self.list(&|sink| {
            halved.visit(&self.lines, sink);
            Ok(())
        })
    }

    /// As [`Self::step`], but the list is [halved](List::halve) if it can be, which saves half of the post.
    pub(super) fn halved_step(&self, from: &List, direction: Direction, within: &Within) -> Result<List> {
        self.make(from, Step { direction, within, is_halved: !self.lines.exchanges_sides() })
    }

    fn make(&self, from: &List, step: Step) -> Result<List> {
        let post = Post::new(&self.lines, &self.session.budget);
        let halves = self.each_page(
            |page| from.pages[page].len(),
            |page, scratch| halves(self, (page, &from.pages[page]), step, &post, scratch),
        )?;
        // A halved list cannot judge side 1's letters, so they are judged on arrival.
        let judge =
            Some(step.within).filter(|within| matches!(within, Within::List(list, _) if list.is_halved));
        let list = List { pages: self.join(halves, &post, judge)?, is_halved: step.is_halved };
        self.check(from, step.direction, step.within, &list).map(|()| list)
    }

    /// Adds to each line's own half what the other lines have sent it.
    fn join(&self, halves: Vec<Page>, post: &Post, within: Option<&Within>) -> Result<Vec<Page>> {
        self.scratch.iter().for_each(|scratch| post.empty(&mut lock(scratch).outbox));
        let halves = Vec::from_iter(halves.into_iter().map(Mutex::new));
        self.each_page(
            |page| post.waiting(page) + lock(&halves[page]).len(),
            |page, scratch| {
                joined(self, (page, std::mem::take(&mut lock(&halves[page]))), (post, within), scratch)
            },
        )
    }

    /// Decides the children of some positions, and the parents of some others, by the plain rule of the game.
    pub(super) fn check(&self, from: &List, direction: Direction, within: &Within, to: &List) -> Result<()> {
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
    Step { direction, within, is_halved }: Step,
    post: &Post,
    Scratch { marks: [marks, spare], outbox, jumps, .. }: &mut Scratch,
) -> Result<Page> {
    let (lines, (side, _)) = (&lister.lines, Lines::of_page(number));
    let [of_side, of_middle] = lines.sides[side].rules(direction);
    let (mut children, mut ends) = (Distinct::new(&lines.sides[side], marks), Vec::new());
    let mut filter = within.for_page(lines, number, spare);
    let pagodas =
        if let Within::Pagodas(pagodas) | Within::List(_, pagodas) = within { Some(pagodas) } else { None };
    for (ordinal, cells) in page.lines() {
        ends.resize(ordinal, children.end as u32);
        let pagodas = pagodas.map(|pagodas| (pagodas, pagodas.spare(lines.shared(number, ordinal))));
        for cells in cells.chunks(BATCH) {
            for (set, rules) in of_side.iter().chain(of_middle).enumerate() {
                let jumps = match (&pagodas, set < of_side.len()) {
                    (Some((pagodas, spare)), true) => {
                        rules.list::<4>(cells, pagodas.wanted(side, set, spare), jumps)
                    }
                    (Some((pagodas, spare)), false) => {
                        rules.list::<2>(cells, pagodas.wanted(side, set, spare), jumps)
                    }
                    (None, true) => rules.list::<7>(cells, |_| u64::MAX, jumps),
                    (None, false) => rules.list::<2>(cells, |_| u64::MAX, jumps),
                };
                children.add(jumps, |jump| jump[1]);
            }
        }
        let images = lines.images(number, ordinal);
        let cells = children.end_line(
            #[inline(always)]
            |cells| filter.keep(ordinal, cells),
        )?;
        for &cell in if is_halved && side == 0 { &[] } else { cells } {
            lines.across(
                side,
                &images,
                cell,
                #[inline(always)]
                |line, cell| post.send(outbox, line, cell, &[]),
            );
        }
        if is_halved && side == 1 {
            children.clear();
        }
    }
    ends.resize(lines.patterns(number).len(), children.end as u32);
    children.into_page(ends, &lister.session.budget)
}

/// A page's own half, with the cells that it has been sent.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn joined(
    lister: &Lister,
    (number, half): (usize, Page),
    (post, within): (&Post, Option<&Within>),
    Scratch { marks: [marks, spare], letters, .. }: &mut Scratch,
) -> Result<Page> {
    let count = lister.lines.patterns(number).len();
    let (letters, starts) = post.deliver((number, count), 1, letters);
    let (mut cells, mut ends) =
        (Distinct::new(&lister.lines.sides[number % 2], marks), Vec::with_capacity(count));
    let mut filter = within.map(|within| within.for_page(&lister.lines, number, spare));
    for ordinal in 0..count {
        cells.add(half.line(ordinal), |&cell| cell);
        cells.add(&letters[starts[ordinal]..starts[ordinal + 1]], |&letter| letter as u32);
        cells.end_line(|cells| {
            filter.as_mut().map_or(Ok(cells.len()), |filter| filter.keep(ordinal, cells))
        })?;
        ends.push(cells.end as u32);
    }
    drop(half);
    cells.into_page(ends, &lister.session.budget)
}
