//! The integer program that every army of a given size satisfies, and its bounds in exact arithmetic.
//!
//! A variable counts how often a jump is made. Undoing the jumps from a lone soldier on the goal must leave at
//! most one soldier on each cell of the half-plane, and none above it. Only cells within a radius of the goal
//! get such a row. A soldier further out is taken as given, without the jumps that made it. Those could only
//! add soldiers to the rows, so the program is a relaxation: what it rules out is ruled out on the whole plane.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::field::{Fibonacci, Field};
use crate::games::jump::directions;
use crate::games::{Jump, Point};

/// Prices are rounded to multiples of one part in this.
const SCALE: i128 = 1 << 32;

/// The values that a variable may still take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Range {
    pub least: i32,
    pub most: i32,
}

/// The variables are the jumps, nearest the goal first, and then each row's unused room.
pub(super) struct Program {
    pub field: Field,
    pub jumps: Vec<Jump>,
    /// For each variable, the soldiers that one unit adds to rows. A sign of 0 is padding.
    pub columns: Vec<[(u32, i8); 3]>,
    /// For each row, how many soldiers its cell may gain.
    pub room: Vec<i32>,
    /// The most jumps that an army of the size can make.
    pub most_jumps: i32,
}

impl Program {
    /// The program for armies of at most `soldiers`.
    pub fn new(field: Field, soldiers: u32, radius: i32) -> Self {
        let mut jumps = affordable(field, field.best_pagoda(), soldiers, radius);
        for pagoda in field.pagodas() {
            let allowed = affordable(field, pagoda, soldiers, radius);
            jumps.retain(|jump| {
                allowed.binary_search_by_key(&order(field, jump), |j| order(field, j)).is_ok()
            });
        }
        // If only the last jump touches the goal, a mirror image makes it come from the left or the middle.
        let goal = field.goal();
        if jumps.iter().all(|jump| jump.from != goal && jump.over() != goal) {
            jumps.retain(|jump| jump.to != goal || field.offset(jump.from) <= 0);
        }

        let mut rows = FxHashMap::from_iter([(goal, 0)]);
        let mut room = vec![i32::from(goal.1 <= 0) - 1];
        let mut entry = |cell: Point, sign: i8| {
            if field.distance(cell) > radius {
                return (0, 0);
            }
            let row = rows.entry(cell).or_insert_with(|| {
                room.push(i32::from(cell.1 <= 0));
                room.len() as u32 - 1
            });
            (*row, sign)
        };
        let mut columns: Vec<_> = jumps
            .iter()
            .map(|jump| [entry(jump.to, -1), entry(jump.over(), 1), entry(jump.from, 1)])
            .collect();
        columns.extend((0..room.len() as u32).map(|row| [(row, 1), (0, 0), (0, 0)]));
        Self { field, jumps, columns, room, most_jumps: soldiers as i32 - 1 }
    }

    pub fn cost(&self, variable: usize) -> i32 {
        i32::from(variable < self.jumps.len())
    }

    /// Ranges that exclude no army: a cell's unused room is at most 1 plus the jumps that land on it.
    pub fn ranges(&self) -> Vec<Range> {
        vec![Range { least: 0, most: self.most_jumps + 1 }; self.columns.len()]
    }

    /// Narrows the ranges to what the prices leave possible, or returns false if they leave nothing.
    ///
    /// The rows are equations, so at any prices whatever the jumps number
    /// `sum(reduced cost * variable) - sum(price * room)`. That is evaluated in integers, with each
    /// variable at its cheaper end. Poor prices can weaken the result, but cannot falsify it.
    pub fn narrow(&self, ranges: &mut [Range], prices: &[f64]) -> bool {
        let prices: Vec<i128> =
            prices.iter().map(|price| i128::from((price * SCALE as f64) as i64)).collect();
        let reduced = |variable: usize| {
            let entries =
                self.columns[variable].iter().map(|&(row, sign)| prices[row as usize] * i128::from(sign));
            SCALE * i128::from(self.cost(variable)) + entries.sum::<i128>()
        };
        let reduced: Vec<i128> = (0..ranges.len()).map(reduced).collect();
        let cheapest = |(range, &cost): (&Range, &i128)| {
            cost * i128::from(if cost < 0 { range.most } else { range.least })
        };
        let spare = SCALE * i128::from(self.most_jumps)
            + prices.iter().zip(&self.room).map(|(price, &room)| price * i128::from(room)).sum::<i128>()
            - ranges.iter().zip(&reduced).map(cheapest).sum::<i128>();
        if spare < 0 {
            return false;
        }
        for (range, &cost) in ranges.iter_mut().zip(&reduced) {
            if cost.abs() * i128::from(range.most - range.least) > spare {
                let width = (spare / cost.abs()) as i32;
                if cost > 0 { range.most = range.least + width } else { range.least = range.most - width }
            }
        }
        true
    }

    /// Whether the rows have a solution modulo 2 in which the settled variables keep their values.
    /// This is the position class, and whatever else is conserved by the jumps that are still open.
    pub fn parity_allows(&self, ranges: &[Range]) -> bool {
        let words = self.room.len().div_ceil(64);
        let flip = |bits: &mut [u64], row: usize| bits[row / 64] ^= 1 << (row % 64);
        let mut wanted = vec![0; words];
        (0..self.room.len()).filter(|&row| self.room[row] % 2 != 0).for_each(|row| flip(&mut wanted, row));
        // `span[row]` is empty, or a sum of open columns whose first odd row is that one.
        let mut span: Vec<Vec<u64>> = vec![Vec::new(); self.room.len()];
        let reduce = |span: &[Vec<u64>], bits: &mut [u64]| loop {
            let word = bits.iter().position(|&word| word != 0)?;
            let row = 64 * word + bits[word].trailing_zeros() as usize;
            if span[row].is_empty() {
                return Some(row);
            }
            bits.iter_mut().zip(&span[row]).for_each(|(bits, other)| *bits ^= other);
        };
        for (column, range) in self.columns.iter().zip(ranges).rev() {
            let rows = column.iter().filter(|entry| entry.1 != 0).map(|entry| entry.0 as usize);
            if range.least < range.most {
                let mut bits = vec![0; words];
                rows.for_each(|row| flip(&mut bits, row));
                if let Some(row) = reduce(&span, &mut bits) {
                    span[row] = bits;
                }
            } else if range.least % 2 != 0 {
                rows.for_each(|row| flip(&mut wanted, row));
            }
        }
        reduce(&span, &mut wanted).is_none()
    }
}

fn order(field: Field, jump: &Jump) -> (i32, Point, Point) {
    (field.distance(jump.to), jump.to, jump.from)
}

/// The jumps landing within `radius` that an army of `soldiers` can afford under one pagoda, in order.
///
/// In an army with no idle soldier, each jump's soldier is used by a later jump, and so on to the goal. The
/// losses along that chain add up, so the cheapest chains are shortest paths from the goal.
fn affordable(field: Field, pagoda: Fibonacci, soldiers: u32, radius: i32) -> Vec<Jump> {
    let spare = i64::from(soldiers) - pagoda.bound();
    let weight = pagoda.raised(radius);
    let mut queue = BinaryHeap::from([Reverse((0, field.goal()))]);
    let mut settled = rustc_hash::FxHashSet::default();
    let mut jumps = Vec::new();
    while let Some(Reverse((lost, cell))) = queue.pop() {
        if field.distance(cell) <= radius && settled.insert(cell) {
            for jump in directions(field.lattice).map(|step| Jump::onto(cell, step)) {
                let lost = lost + weight(jump.from) + weight(jump.over()) - weight(jump.to);
                if lost <= spare {
                    jumps.push(jump);
                    queue.extend([jump.from, jump.over()].map(|cell| Reverse((lost, cell))));
                }
            }
        }
    }
    jumps.sort_by_key(|jump| order(field, jump));
    jumps
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Lattice;

    /// An army made by undoing jumps at random, mostly downwards. Such armies are wasteful, and reach far.
    fn random_army(field: Field, random: &mut fastrand::Rng) -> Option<Vec<Jump>> {
        let steps: Vec<Point> = directions(field.lattice).collect();
        let (mut soldiers, mut jumps) = (vec![field.goal()], Vec::new());
        for _ in 0..200 {
            if soldiers.iter().all(|cell| cell.1 <= 0) {
                return Some(jumps);
            }
            let (index, step) = (random.usize(..soldiers.len()), steps[random.usize(..steps.len())]);
            let jump = Jump::onto(soldiers[index], step);
            let free = !soldiers.contains(&jump.from) && !soldiers.contains(&jump.over());
            if free && (step.1 > 0 || random.u8(..8) == 0) {
                soldiers[index] = jump.over();
                soldiers.push(jump.from);
                jumps.push(jump);
            }
        }
        None
    }

    #[test]
    fn no_radius_and_no_prices_exclude_a_real_army() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut tried = 0;
        while tried < 150 {
            let lattice = [Lattice::Square, Lattice::Diagonal, Lattice::Triangular][tried % 3];
            let field = Field { lattice, level: random.i32(1..=3) };
            let Some(army) = random_army(field, &mut random) else { continue };
            let radius = random.i32(1..6);
            let program = Program::new(field, army.len() as u32 + 1, radius);
            let prices: Vec<f64> =
                program.room.iter().map(|_| (random.f64() * 3.0 - 0.2) * random.f64()).collect();
            let mut ranges = program.ranges();
            assert!(program.narrow(&mut ranges, &prices) && program.parity_allows(&ranges));

            let mirror = |cell: Point| (cell.0 - field.offset(cell), cell.1);
            let image =
                army.iter().map(|jump| Jump { from: mirror(jump.from), to: mirror(jump.to) }).collect();
            let satisfies = |army: Vec<Jump>| {
                let (mut values, mut room) = (vec![0; program.jumps.len()], program.room.clone());
                let mut given: Vec<Point> = Vec::new();
                for jump in army {
                    let fed = given.iter().position(|&cell| cell == jump.to).map(|index| given.remove(index));
                    if fed.is_some() || field.distance(jump.to) > radius {
                        given.extend([jump.from, jump.over()]);
                        continue;
                    }
                    let Some(variable) = program.jumps.iter().position(|&listed| listed == jump) else {
                        return false;
                    };
                    values[variable] += 1;
                    program.columns[variable]
                        .iter()
                        .for_each(|&(row, sign)| room[row as usize] -= i32::from(sign));
                }
                values
                    .iter()
                    .chain(&room)
                    .zip(&ranges)
                    .all(|(value, range)| (range.least..=range.most).contains(value))
            };
            assert!(satisfies(image) || satisfies(army.clone()), "{field:?}, radius {radius}: {army:?}");
            tried += 1;
        }
    }

    #[test]
    fn a_price_that_is_not_a_number_proves_nothing() {
        let program = Program::new(Field { lattice: Lattice::Square, level: 4 }, 20, 10);
        for price in [f64::NAN, f64::INFINITY, f64::MIN] {
            assert!(program.narrow(&mut program.ranges(), &vec![price; program.room.len()]));
        }
    }
}
