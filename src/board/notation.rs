//! How holes and moves are written: `d2-d4`, and `c5-e5-e3` for two jumps by one peg. `formats` reads them.

use super::{Board, Cell, Hole, Jump, column_name};
use crate::named::named;

/// How holes are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Style {
    /// A column's letter and a row's number, as in d4.
    #[default]
    Names,
    /// Numbers in reading order.
    Numbers,
    /// The column, then the row from the top, as in (4,2) or 42.
    Xy,
    /// The row from the top, then the column.
    RowColumn,
}

/// Names are read in every notation, and numbers in reading order wherever no coordinates are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Notation {
    /// How holes are written.
    pub style: Style,
    /// Whether numbers and coordinates count from 0.
    pub from_zero: bool,
}

named!(Style: Names "names", Numbers "numbers", Xy "xy", RowColumn "row-column");

impl Notation {
    pub(crate) fn first(self) -> usize {
        usize::from(!self.from_zero)
    }

    pub(crate) fn has_coordinates(self) -> bool {
        matches!(self.style, Style::Xy | Style::RowColumn)
    }

    /// Exchanges a cell's column and row where the row comes first.
    pub(crate) fn ordered(self, (first, second): Cell) -> Cell {
        if self.style == Style::RowColumn { (second, first) } else { (first, second) }
    }

    /// What a diagram writes above a column, which is counted from 0.
    pub(crate) fn column_label(self, x: i32) -> String {
        if self.has_coordinates() { (x as usize + self.first()).to_string() } else { column_name(x) }
    }

    /// The label beside a row of a diagram.
    pub(crate) fn row_label(self, y: i32) -> String {
        (y as usize + if self.has_coordinates() { self.first() } else { 1 }).to_string()
    }

    pub(crate) fn hole(self, board: &Board, hole: Hole) -> String {
        let ((a, b), first) = (self.ordered(board.cell(hole)), self.first());
        match self.style {
            Style::Names => board.name(hole),
            Style::Numbers => (hole.index() + first).to_string(),
            _ => format!("({},{})", a as usize + first, b as usize + first),
        }
    }

    /// As [`Board::moves`].
    pub(crate) fn moves(self, board: &Board, jumps: &[Jump]) -> Vec<String> {
        let written = |jumps: &[Jump]| {
            jumps
                .iter()
                .fold(self.hole(board, jumps[0].from), |text, jump| text + "-" + &self.hole(board, jump.to))
        };
        moves(jumps).map(written).collect()
    }
}

/// Splits jumps into moves: runs of consecutive jumps by the same peg.
pub(crate) fn moves(jumps: &[Jump]) -> impl Iterator<Item = &[Jump]> {
    jumps.chunk_by(|earlier, later| earlier.to == later.from)
}

impl Board {
    /// One string a move, such as `d2-d4`, or `c5-e5-e3` for two jumps in a row by one peg.
    ///
    /// # Panics
    /// If a jump belongs to a larger board.
    pub fn moves(&self, jumps: &[Jump]) -> Vec<String> {
        Notation::default().moves(self, jumps)
    }
}

/// A jump as someone wrote it. Its holes exist, but it may not be a jump of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub from: Hole,
    /// Given only by a from-over-to triple.
    pub over: Option<Hole>,
    pub to: Hole,
}

impl Step {
    /// The board's jump that this names, if there is one.
    pub fn jump(self, board: &Board) -> Option<Jump> {
        let first = board.jumps().partition_point(|jump| jump.from < self.from);
        let mut from_here = board.jumps()[first..].iter().take_while(|jump| jump.from == self.from);
        from_here.find(|jump| jump.to == self.to && self.over.is_none_or(|over| over == jump.over)).copied()
    }
}
