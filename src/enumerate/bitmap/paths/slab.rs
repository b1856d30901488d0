//! Sums the paths that one slab gives a level.
//!
//! A row's parents lie in a few other rows, in the same columns. So those rows are added into an array with a place
//! for each column, and the row's own columns are read back. Nothing is searched for or made canonical.

use std::sync::Mutex;

use multiversion::multiversion;

use super::level::{Cell, Counted};
use crate::enumerate::bitmap::block::Shape;
use crate::enumerate::bitmap::digits::{DIGIT, DIGIT_BITS};
use crate::enumerate::bitmap::geometry::halves::{Half, Halves};
use crate::enumerate::bitmap::geometry::side::{LocalJump, Side};
use crate::enumerate::bitmap::geometry::slab::Slab;
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::bitmap::geometry::transform::Turn;
use crate::enumerate::bitmap::kernels::rows::{read_through, warm};
use crate::enumerate::walk::direction::Direction;
use crate::error::Result;
use crate::runtime::{Deadline, Words, lock};

/// Parents are copied this many words at a time, wanted or not, since few rows have more.
const STRIDE: usize = 8;
const ABSENT: u32 = u32::MAX;

/// Up to 64 of the jumps that stay within one side and the middle.
pub(super) struct Rules {
    /// The holes of each, in the side and in the middle.
    holes: Vec<[u32; 2]>,
    /// A bit for each that lies wholly in the middle.
    of_middle: u64,
    /// For each pattern of the side and of the middle, a bit for each jump that can leave it so.
    leaving: [Vec<u64>; 2],
}

impl Rules {
    pub fn all(space: &Space, side: &Side) -> Vec<Self> {
        let rules = |jumps: &[LocalJump]| {
            let bits = |has: &dyn Fn(&LocalJump) -> bool| {
                jumps.iter().rev().fold(0u64, |bits, jump| bits << 1 | u64::from(has(jump)))
            };
            let leaving = |part: usize, holes: u64| {
                (0..holes.count_ones()).fold(vec![bits(&|_| true)], |known, hole| {
                    let allowed = [0, 1].map(|peg| {
                        bits(&|jump| jump[part].0 >> hole & 1 == 0 || jump[part].1 >> hole & 1 == peg)
                    });
                    allowed
                        .into_iter()
                        .flat_map(|allowed| known.iter().map(move |known| known & allowed))
                        .collect()
                })
            };
            Self {
                holes: jumps.iter().map(|jump| jump.map(|(holes, _)| holes)).collect(),
                of_middle: bits(&|jump| jump[0].0 == 0),
                leaving: [leaving(0, side.part.holes), leaving(1, space.middle.holes)],
            }
        };
        side.local_jumps(&space.board, &space.middle, Direction::Forward).chunks(64).map(rules).collect()
    }
}

/// A step from one level to the next.
pub(super) struct Step<'a> {
    pub space: &'a Space,
    pub rules: &'a [Vec<Rules>; 2],
    pub deadline: &'a Deadline,
    pub from: &'a Counted,
    /// The digits that the counts of `from` use.
    pub digits: usize,
    /// The new level, its pegs, and its pages of counts.
    pub to: &'a Counted,
    pub pegs: usize,
    pub sums: &'a [Mutex<Words>],
}

/// One thread's memory.
#[derive(Default)]
pub(super) struct Scratch {
    /// For each middle, where its source's rows are in `starts`.
    sources: Vec<u32>,
    /// Where each row of each source starts in `parents`, in counts.
    starts: Vec<u32>,
    /// The sources' digits, row by row, each with its column above it.
    parents: Vec<u64>,
    /// For the block being summed: where each row starts in `targets`, and each cell's index in the stored block
    /// and its column.
    target_starts: Vec<u32>,
    targets: Vec<(u32, u16)>,
    /// The rows of that block that have a cell.
    used: Vec<u16>,
    /// One row's parents, and the sums by column.
    gathered: Vec<u64>,
    by_column: Vec<u64>,
}

/// Sorts cells by the row that `turned` gives them. Appends where each of so many rows starts, counting from `first`,
/// and where the last ends. `put` takes a cell's new place, its old one and its new column.
#[inline(always)]
fn sort_by_row(
    cells: &[Cell],
    turned: impl Fn(Cell) -> Cell,
    (rows, first): (usize, usize),
    starts: &mut Vec<u32>,
    mut put: impl FnMut(usize, usize, u16),
) {
    let base = starts.len();
    starts.resize(base + rows + 1, 0);
    let starts = &mut starts[base..];
    cells.iter().for_each(|&cell| starts[usize::from(turned(cell)[0])] += 1);
    let mut end = first as u32;
    for start in starts.iter_mut() {
        end += *start;
        *start = end;
    }
    for (at, &cell) in cells.iter().enumerate() {
        let [row, column] = turned(cell);
        let place = &mut starts[usize::from(row)];
        *place -= 1;
        put(*place as usize, at, column);
    }
}

/// Sums what one slab gives the new level.
#[multiversion(targets("x86_64+avx512f+avx512vl+bmi1+bmi2+popcnt", "x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn sum_slab(step: &Step, slab: &Slab, scratch: &mut Scratch) -> Result<()> {
    // The compiler drops the loops over digits where it knows how many there are.
    match step.digits {
        1 => step.sum(slab, scratch, 1),
        2 => step.sum(slab, scratch, 2),
        digits => step.sum(slab, scratch, digits),
    }
}

impl Step<'_> {
    #[inline(always)]
    fn sum(&self, slab: &Slab, scratch: &mut Scratch, digits: usize) -> Result<()> {
        self.turn_sources(slab, scratch, digits)?;
        scratch.by_column.resize(self.space.sides[slab.rows ^ 1].size(slab.column_group) * digits, 0);
        let sources = slab.sources.iter().map(|source| source.middle);
        for half in Halves::of(self.space, slab, sources, self.pegs, |_| true).to_vec() {
            if let Some(block) = self.to.directory.find(half.block) {
                self.deadline.check()?;
                let (page, cells) = self.to.directory.place(block);
                let sums =
                    &mut lock(&self.sums[page])[cells.start * self.to.digits..cells.end * self.to.digits];
                // They are added to in no useful order.
                warm(sums);
                read_through(sums);
                self.sort_targets(slab, &half, self.to.cells(block), scratch);
                for rules in &self.rules[slab.rows] {
                    self.sum_rows(slab, rules, &half, sums, scratch, digits);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn turn_sources(&self, slab: &Slab, scratch: &mut Scratch, digits: usize) -> Result<()> {
        let Scratch { sources, starts, parents, .. } = scratch;
        let all: usize = slab.sources.iter().map(|source| self.from.cells(source.index as usize).len()).sum();
        parents.resize(parents.len().max(all * digits + STRIDE), 0);
        starts.clear();
        sources.clear();
        sources.resize(self.space.middle.patterns(), ABSENT);
        let mut first = 0;
        for source in &slab.sources {
            self.deadline.check()?;
            let (cells, counts) =
                (self.from.cells(source.index as usize), self.from.counts(source.index as usize));
            let (Turn { rows, columns, transposed, .. }, ordinals) = (source.turn, &self.space.ordinals);
            let put = |place: usize, at: usize, column: u16| {
                for digit in 0..digits {
                    parents[place * digits + digit] =
                        u64::from(column) << DIGIT_BITS | counts[at * self.from.digits + digit];
                }
            };
            sources[source.middle as usize] = starts.len() as u32;
            let (size, rows, columns) =
                ((source.turn.image_size().0, first), ordinals.to(rows), ordinals.to(columns));
            match transposed {
                true => sort_by_row(
                    cells,
                    |[r, c]| [columns[usize::from(c)], rows[usize::from(r)]],
                    size,
                    starts,
                    put,
                ),
                false => sort_by_row(
                    cells,
                    |[r, c]| [rows[usize::from(r)], columns[usize::from(c)]],
                    size,
                    starts,
                    put,
                ),
            }
            first += cells.len();
        }
        Ok(())
    }

    /// Lists a stored block's cells as the half has them.
    fn sort_targets(&self, slab: &Slab, half: &Half, cells: &[Cell], scratch: &mut Scratch) {
        let Scratch { target_starts, targets, used, .. } = scratch;
        let rows = self.space.size(half.shape, slab.rows).0;
        target_starts.clear();
        targets.resize(targets.len().max(cells.len()), (0, 0));
        let put = |place: usize, at: usize, column: u16| targets[place] = (at as u32, column);
        match half
            .turn
            .map(|turn| (self.space.ordinals.from(turn.rows), self.space.ordinals.from(turn.columns)))
        {
            Some((half_rows, columns)) => {
                let turned = |[r, c]: Cell| [half_rows[usize::from(c)], columns[usize::from(r)]];
                sort_by_row(cells, turned, (rows, 0), target_starts, put);
            }
            None => sort_by_row(cells, |cell| cell, (rows, 0), target_starts, put),
        }
        used.resize(rows, 0);
        let mut count = 0;
        for (row, ends) in target_starts.windows(2).enumerate() {
            used[count] = row as u16;
            count += usize::from(ends[0] < ends[1]);
        }
        used.truncate(count);
    }

    #[inline(always)]
    fn sum_rows(
        &self,
        slab: &Slab,
        rules: &Rules,
        half: &Half,
        sums: &mut [u64],
        scratch: &mut Scratch,
        digits: usize,
    ) {
        let Scratch { sources, starts, parents, target_starts, targets, used, gathered, by_column } = scratch;
        let (side, Shape { middle, groups }) = (&self.space.sides[slab.rows], half.shape);
        // The jumps within the middle are counted by the half that is made in place.
        let mut possible =
            rules.leaving[1][middle as usize] & !(if half.turn.is_some() { rules.of_middle } else { 0 });
        let mut inputs = [(0, 0); 64];
        for (jump, (input, holes)) in inputs.iter_mut().zip(&rules.holes).enumerate() {
            *input = (holes[0], sources[(middle ^ holes[1]) as usize]);
            possible &= !(u64::from(input.1 == ABSENT) << jump);
        }
        let members = &side.members[usize::from(groups[slab.rows])];
        gathered.resize(gathered.len().max(possible.count_ones() as usize * by_column.len() + STRIDE), 0);
        let (starts, parents, gathered, by_column) =
            (&starts[..], &parents[..], &mut gathered[..], &mut by_column[..]);
        for row in used.iter().map(|&row| usize::from(row)) {
            let (pattern, mut count) = (members[row], 0);
            let mut jumps = possible & rules.leaving[0][pattern as usize];
            while jumps != 0 {
                let (holes, rows) = inputs[jumps.trailing_zeros() as usize % 64];
                let parent = rows as usize + usize::from(side.ordinal[(pattern ^ holes) as usize]);
                let (first, len) = (
                    starts[parent] as usize * digits,
                    (starts[parent + 1] - starts[parent]) as usize * digits,
                );
                gathered[count..count + STRIDE].copy_from_slice(&parents[first..first + STRIDE]);
                if len > STRIDE {
                    gathered[count..count + len].copy_from_slice(&parents[first..first + len]);
                }
                (count, jumps) = (count + len, jumps & (jumps - 1));
            }
            // The other columns keep what earlier rows left there, and may wrap.
            let targets = &targets[target_starts[row] as usize..target_starts[row + 1] as usize];
            targets
                .iter()
                .for_each(|&(_, column)| by_column[usize::from(column) * digits..][..digits].fill(0));
            for parent in gathered[..count].chunks_exact(digits) {
                let sum = &mut by_column[(parent[0] >> DIGIT_BITS) as usize * digits..][..digits];
                sum.iter_mut().zip(parent).for_each(|(sum, digit)| *sum = sum.wrapping_add(digit & DIGIT));
            }
            for &(at, column) in targets {
                let (sum, more) = (
                    &mut sums[at as usize * self.to.digits..][..digits],
                    &by_column[usize::from(column) * digits..],
                );
                sum.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
            }
        }
    }
}
