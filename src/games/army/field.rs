//! The goal, distances from it, and the Fibonacci pagodas that bound an army before any search.

use rustc_hash::FxHashMap;

use crate::board::Lattice;
use crate::games::jump::directions;
use crate::games::{Jump, Point};

/// A lattice with a goal on it. Soldiers start where `y <= 0`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub lattice: Lattice,
    pub level: i32,
}

impl Field {
    pub fn goal(self) -> Point {
        (0, self.level)
    }

    /// The fewest steps from a cell to the goal.
    pub fn distance(self, (x, y): Point) -> i32 {
        let y = y - self.level;
        match self.lattice {
            Lattice::Square | Lattice::None => x.abs() + y.abs(),
            Lattice::Diagonal => x.abs().max(y.abs()),
            Lattice::Triangular => x.abs().max(y.abs()).max((x + y).abs()),
        }
    }

    /// How far a cell lies to the right of the mirror line through the goal, in half cells.
    pub fn offset(self, (x, y): Point) -> i32 {
        2 * x + if self.lattice == Lattice::Triangular { y - self.level } else { 0 }
    }

    /// The half-plane has `first + growth * i` cells at distance `level + i`, and none nearer.
    pub fn rings(self) -> (i32, i32) {
        match self.lattice {
            Lattice::Square | Lattice::None => (1, 2),
            Lattice::Diagonal => (2 * self.level + 1, 4),
            Lattice::Triangular => (self.level + 1, 3),
        }
    }

    /// The pagodas worth trying; beyond these the bound only falls.
    pub fn pagodas(self) -> impl Iterator<Item = Fibonacci> + Clone {
        (self.level..self.level + 20).map(move |radius| Fibonacci { field: self, radius })
    }

    /// The pagoda with the best bound, the widest if several tie.
    pub fn best_pagoda(self) -> Fibonacci {
        self.pagodas().max_by_key(|pagoda| pagoda.bound()).expect("there are twenty")
    }
}

/// Weights 1 at `radius - 1` steps from the goal and beyond, and 2, 3, 5, 8, ... going inwards.
/// No jump gains weight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fibonacci {
    field: Field,
    pub radius: i32,
}

impl Fibonacci {
    fn weight(self, distance: i32) -> i64 {
        fibonacci(self.radius - 1 - distance)
    }

    /// The same pagoda with the cells above the line, out to `radius`, as heavy as the jumps onto them allow.
    /// The bound stands, and jumps that lead nowhere now show a loss.
    pub fn raised(self, radius: i32) -> impl Fn(Point) -> i64 {
        let field = self.field;
        // Weights that grow by height alone are a pagoda too, and so is the greater of two pagodas.
        let plain = move |cell: Point| self.weight(field.distance(cell)).max(fibonacci(cell.1));
        let square = (1..=field.level + radius).flat_map(|y| (-radius..=radius).map(move |x| (x, y)));
        let cells: Vec<Point> = square.filter(|&cell| field.distance(cell) <= radius).collect();
        let mut weights: FxHashMap<Point, i64> = cells.iter().map(|&cell| (cell, plain(cell))).collect();
        // Each step leaves a pagoda, so any number of rounds is sound.
        for _ in 0..3 {
            for &cell in &cells {
                let weight = |cell| weights.get(&cell).copied().unwrap_or_else(|| plain(cell));
                let jumps = directions(field.lattice).map(|step| Jump::onto(cell, step));
                let least = jumps.map(|jump| weight(jump.from) + weight(jump.over())).min();
                weights.insert(cell, least.expect("a lattice has directions"));
            }
        }
        move |cell| weights.get(&cell).copied().unwrap_or_else(|| plain(cell))
    }

    /// Every army has at least this many soldiers, and one more for each unit of weight that it loses:
    /// it weighs at most its size plus all that the half-plane's cells weigh above 1.
    pub fn bound(self) -> i64 {
        let (level, (first, growth)) = (self.field.level, self.field.rings());
        let surplus = |i: i32| i64::from(first + growth * i) * (self.weight(level + i) - 1);
        self.weight(0) - (0..self.radius - level).map(surplus).sum::<i64>()
    }
}

/// 1 up to index 0, and then 2, 3, 5, 8, ...
fn fibonacci(index: i32) -> i64 {
    (0..index).fold((1, 1), |(this, last), _| (this + last, this)).0
}
