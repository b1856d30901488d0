//! Part of a grid without an edge, for the army and the sole survivor.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::board::Lattice;
use crate::games::{Jump, Point};

/// Pieces on a stretch of grid, and what they do.
pub(crate) struct Scene {
    pub lattice: Lattice,
    /// In half cells, since each row of the triangular lattice is shifted by one against the last.
    pub columns: RangeInclusive<i32>,
    pub rows: RangeInclusive<i32>,
    pub start: Vec<Point>,
    /// A jump may bring in, or take, a piece from outside the stretch.
    pub jumps: Vec<Jump>,
    /// A ringed cell.
    pub goal: Option<Point>,
    /// Whether to mark the half-plane `y <= 0`. If not, the piece that starts on the goal stands out.
    pub front_line: bool,
}

impl Scene {
    /// The smallest stretch that holds the pieces, their jumps and the goal.
    pub fn around(lattice: Lattice, start: Vec<Point>, jumps: Vec<Jump>, goal: Option<Point>) -> Self {
        let cells: Vec<Point> =
            start.iter().copied().chain(jumps.iter().map(|jump| jump.to)).chain(goal).collect();
        let span = |values: Vec<i32>| *values.iter().min().unwrap_or(&0)..=*values.iter().max().unwrap_or(&0);
        let columns = span(cells.iter().map(|&cell| column(lattice, cell)).collect());
        let rows = span(cells.iter().map(|cell| cell.1).collect());
        Self { lattice, columns, rows, start, jumps, goal, front_line: false }
    }

    /// The cells with `|x|` and `|y|` at most `radius`, on the square lattice.
    pub fn window(radius: i32, start: Vec<Point>, jumps: Vec<Jump>, goal: Point) -> Self {
        let (columns, rows) = (-2 * radius..=2 * radius, -radius..=radius);
        Self { lattice: Lattice::Square, columns, rows, start, jumps, goal: Some(goal), front_line: true }
    }

    pub fn cell(&self, half_cells: i32, y: i32) -> Option<Point> {
        let twice = half_cells - column(self.lattice, (0, y));
        (twice % 2 == 0).then_some((twice / 2, y))
    }

    /// The start, with `y` before each row: `o` is a piece, `X` the empty goal and `.` any other cell.
    pub fn text(&self) -> String {
        let pieces: BTreeSet<Point> = self.start.iter().copied().collect();
        let symbol = |cell: Option<Point>| match cell {
            Some(cell) if pieces.contains(&cell) => 'o',
            Some(_) if cell == self.goal => 'X',
            Some(_) => '.',
            None => ' ',
        };
        let row = |y: i32| {
            let cells: String = self.columns.clone().map(|half| symbol(self.cell(half, y))).collect();
            format!("{y:>4}  {}\n", cells.trim_end())
        };
        self.rows.clone().rev().map(row).collect()
    }
}

pub(crate) fn column(lattice: Lattice, (x, y): Point) -> i32 {
    2 * x + if lattice == Lattice::Triangular { y } else { 0 }
}
