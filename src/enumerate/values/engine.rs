//! Gives each position of a level its value, from those of its neighbours in the level before.
//!
//! Each position reads its neighbours and writes only its own row, so threads share nothing. A level too
//! large for memory is read through several windows.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::page::{Index, ValuePage, key_of, position_of};
use crate::board::Problem;
use crate::board::orbits::MAX_IMAGES;
use crate::board::rules::Rules;
use crate::board::word::{Word, low_bits};
use crate::enumerate::Sets;
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::{self, Engine, Step, Walk, Walked};
use crate::enumerate::walk::stage::Stage;
use crate::error::{Error, Result};
use crate::runtime::parallel::prelude::*;
use crate::store::PageStore;

/// The bytes of a page.
const PAGE_BYTES: usize = 128 << 10;
/// Positions whose neighbours are looked up together, so that their cache misses overlap.
const BATCH: usize = 32;

/// A kind of value to give each position. A value is some 64-bit limbs, which start as zeros.
pub(super) trait Measure<W>: Sync {
    /// Forward: from a position's parents. Backward: from its children.
    const DIRECTION: Direction;
    /// What is known of a whole level. Checkpoints store it as JSON, so its fields are part of the stored format.
    type Summary: Clone + Default + Send + Serialize + DeserializeOwned;

    fn stage(&self) -> Stage;

    /// Gets ready for the level after `previous`. Gives the limbs of its values, and its summary so far.
    fn prepare(&mut self, previous: Option<&Self::Summary>) -> (usize, Self::Summary);

    /// The value of a position in the first level.
    fn seed(&self, value: &mut [u64]);

    /// Takes in a neighbour across `jump`, whose row is that of its image under `symmetry`.
    fn absorb(&self, value: &mut [u64], neighbour: &[u64], jump: usize, symmetry: usize);

    /// Completes a value, and notes it in the summary. Its orbit has `images` positions.
    fn close(&self, position: W, images: u64, value: &mut [u64], summary: &mut Self::Summary);

    fn merge(total: &mut Self::Summary, part: Self::Summary);
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Row<S> {
    positions: u64,
    pub summary: S,
}

impl<S> driver::Row for Row<S> {
    fn positions(&self) -> u64 {
        self.positions
    }
}

type Valued<W, S> = Walked<PageStore<ValuePage<W>>, Row<S>>;

/// Values every level of `sets`, and hands back those within `keep`, counted in the measure's direction.
pub(super) fn measure<W: Word, M: Measure<W>>(
    problem: &Problem,
    sets: &Sets,
    rules: &Rules<W>,
    measure: M,
    keep: Range<usize>,
) -> Result<Valued<W, M::Summary>> {
    let stage = measure.stage();
    let mut engine = Valuer { problem, sets, rules, measure };
    let work: Vec<f64> = (0..sets.sizes.len()).map(|steps| sets.sizes[engine.jumps(steps)] as f64).collect();
    driver::walk(
        sets.session,
        &mut engine,
        Walk { stage, steps: sets.sizes.len() - 1, keep, within: None, work: &work },
    )
}

/// A row's neighbour across a jump, on its way to being found in an index.
#[derive(Clone, Copy)]
struct Query<W> {
    key: W,
    found: usize,
    row: u32,
    jump: u16,
    symmetry: u16,
}

struct Valuer<'a, W, M> {
    problem: &'a Problem,
    sets: &'a Sets<'a>,
    rules: &'a Rules<W>,
    measure: M,
}

impl<W: Word, M: Measure<W>> Engine for Valuer<'_, W, M> {
    type Level = PageStore<ValuePage<W>>;
    type Within = ();
    type Row = Row<M::Summary>;

    fn identity(&self) -> String {
        format!("values by key, version 1, {} symmetries", self.rules.orbits.order())
    }

    fn step(&mut self, step: Step<Self>) -> Result<(Self::Level, Self::Row)> {
        let (width, summary) = self.measure.prepare(step.from.map(|(_, row)| &row.summary));
        let (session, jumps, before) =
            (self.sets.session, self.jumps(step.index), step.from.map(|(level, _)| level));
        let room = session.budget.limit() / 4;
        let windows = before.map_or(Vec::new(), |level| windows(level, room));
        let held = windows.iter().map(|(_, bytes)| *bytes).max().unwrap_or(0);
        let group_bytes = if windows.len() > 1 { room / 2 } else { (room / 2).min(32 << 20) };
        let _lease =
            before.map(|level| session.reserve(held + group_bytes, level, "to value a level")).transpose()?;
        let whole = before.zip(windows.first().filter(|_| windows.len() == 1));
        let whole = whole.map(|(level, (pages, _))| Index::new(level, pages.clone())).transpose()?;

        let page_rows = (PAGE_BYTES / (size_of::<W>() + 8 * width)).max(1);
        let (mut row, mut pages) = (Row { positions: 0, summary }, 0);
        let key = |position| key_of(self.rules.orbits.canonical(W::narrow(position)));
        self.sets.in_order(jumps..jumps + 1, key, |run| {
            for keys in run.chunks(page_rows * (group_bytes as usize / PAGE_BYTES).max(1)) {
                let mut new_pages: Vec<ValuePage<W>> =
                    keys.par_chunks(page_rows).map(|keys| ValuePage::blank(keys, width)).collect();
                let mut pull = |index: &Index<W>| {
                    new_pages
                        .par_iter_mut()
                        .try_for_each(|rows| session.deadline().check().map(|()| self.pull(rows, index)))
                };
                match (&whole, before) {
                    (Some(index), _) => pull(index)?,
                    (_, Some(level)) => windows.iter().try_for_each(|(pages, _)| {
                        Index::new(level, pages.clone()).and_then(|index| pull(&index))
                    })?,
                    _ => new_pages.iter_mut().for_each(|rows| {
                        (0..rows.len()).for_each(|row| self.measure.seed(rows.value_mut(row)))
                    }),
                }
                let store = |(page, mut rows)| {
                    let part = self.close(&mut rows)?;
                    step.into.put(pages + page as u64, rows).map(|()| part)
                };
                for part in new_pages.into_par_iter().enumerate().map(store).collect::<Result<Vec<_>>>()? {
                    row.positions += part.positions;
                    M::merge(&mut row.summary, part.summary);
                    pages += 1;
                }
                (step.tick)(row.positions as f64 / self.sets.sizes[jumps] as f64);
            }
            Ok(())
        })?;
        if row.positions != self.sets.sizes[jumps] {
            return Err(mismatch("the orbits do not add up to the level"));
        }
        Ok((step.into.finish()?, row))
    }

    fn pegs(&self, steps: usize) -> usize {
        self.problem.start().peg_count() - self.jumps(steps)
    }
}

impl<W: Word, M: Measure<W>> Valuer<'_, W, M> {
    /// The jumps from the start to the level so many steps into the walk.
    fn jumps(&self, steps: usize) -> usize {
        if M::DIRECTION == Direction::Forward { steps } else { self.sets.sizes.len() - 1 - steps }
    }

    fn pull(&self, rows: &mut ValuePage<W>, index: &Index<W>) {
        match self.rules.orbits.order() {
            ..=2 => self.pull_among::<2>(rows, index),
            3..=4 => self.pull_among::<4>(rows, index),
            5..=8 => self.pull_among::<8>(rows, index),
            _ => self.pull_among::<MAX_IMAGES>(rows, index),
        }
    }

    /// Works in passes with no branch on what is loaded, so that the loads of a pass are all under way at once.
    #[inline(never)]
    fn pull_among<const IMAGES: usize>(&self, rows: &mut ValuePage<W>, index: &Index<W>) {
        // The jumps that led to a position are those that its complement allows.
        let all = low_bits(self.problem.board().hole_count());
        let flip = W::narrow(if M::DIRECTION == Direction::Forward { all } else { 0 });
        let mut queries: Vec<Query<W>> = Vec::new();
        for first in (0..rows.len()).step_by(BATCH) {
            queries.clear();
            for row in first..(first + BATCH).min(rows.len()) {
                let position = position_of(rows.key(row));
                let images = self.rules.orbits.images(position);
                self.rules.each_jump(position ^ flip, |jump| {
                    let (neighbour, symmetry) = self.rules.least_after::<IMAGES>(&images, jump);
                    queries.push(Query {
                        key: key_of(neighbour),
                        found: 0,
                        row: row as u32,
                        jump: jump as u16,
                        symmetry: symmetry as u16,
                    });
                });
            }
            queries.iter_mut().for_each(|query| query.found = index.near(query.key));
            queries.iter_mut().for_each(|query| query.found = index.advance(query.found, query.key));
            let mut hits = 0;
            for place in 0..queries.len() {
                let mut query = queries[place];
                query.found = index.advance(query.found, query.key);
                while index.advance(query.found, query.key) > query.found {
                    query.found += 1;
                }
                queries[hits] = query;
                hits += usize::from(index.rows.key(query.found) == query.key);
            }
            for &Query { found, row, jump, symmetry, .. } in &queries[..hits] {
                self.measure.absorb(
                    rows.value_mut(row as usize),
                    index.rows.value(found),
                    jump.into(),
                    symmetry.into(),
                );
            }
        }
    }

    fn close(&self, rows: &mut ValuePage<W>) -> Result<Row<M::Summary>> {
        let mut total = Row { positions: 0, summary: M::Summary::default() };
        for row in 0..rows.len() {
            let (position, value) = (position_of(rows.key(row)), rows.value_mut(row));
            if value.iter().all(|limb| *limb == 0) {
                return Err(mismatch("a position has no neighbour in the level before"));
            }
            let images = self.rules.orbits.size(position) as u64;
            self.measure.close(position, images, value, &mut total.summary);
            total.positions += images;
        }
        Ok(total)
    }
}

/// Ranges of pages that can each be indexed in `room` bytes, with the bytes that they need.
fn windows<W: Word>(level: &PageStore<ValuePage<W>>, room: u64) -> Vec<(Range<usize>, u64)> {
    // Rows are numbered in 32 bits, and none is shorter than 16 bytes.
    let room = room.min(16 << 32);
    let mut windows: Vec<(Range<usize>, u64)> = Vec::new();
    for page in 0..level.len() {
        let bytes = level.bytes(page) + level.items(page) * Index::<W>::ROW_BYTES;
        match windows.last_mut().filter(|(_, held)| held + bytes <= room) {
            Some((pages, held)) => (pages.end, *held) = (page + 1, *held + bytes),
            None => windows.push((page..page + 1, bytes)),
        }
    }
    windows
}

pub(super) fn mismatch(what: &str) -> Error {
    Error::check(format!("a self-check failed ({what}); please report this as a bug"))
}
