//! How holes and moves are written: `d2-d4`, and `c5-e5-e3` for two jumps by one peg. `formats` reads them.

use super::{Board, Cell, Hole, Jump, column_name};
use crate::error::{Error, Remedy, Result, Setting};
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
        match self.style {
            Style::Names => board.name(hole),
            Style::Numbers => (hole.index() + self.first()).to_string(),
            _ => {
                let (a, b) = self.ordered(board.cell(hole));
                format!("({},{})", a as usize + self.first(), b as usize + self.first())
            }
        }
    }

    /// Refuses a notation that the board's holes cannot be written in, or that could be taken for their names.
    pub(crate) fn require_for(self, board: &Board) -> Result<()> {
        let is_number = |hole: Hole| board.name(hole).bytes().all(|byte| byte.is_ascii_digit());
        let cause = match self.style {
            _ if !board.is_listed() || self.style == Style::Names => return Ok(()),
            Style::Numbers if !board.holes().any(is_number) => return Ok(()),
            Style::Numbers => "this board has numbers among the names of its holes",
            _ => "a board on no lattice has no rows and columns",
        };
        Err(Error::input(cause).or(Remedy::Drop(Setting::Notation)))
    }

    /// As [`Board::moves`].
    pub(crate) fn moves(self, board: &Board, jumps: &[Jump]) -> Vec<String> {
        let onward = |jump: &Jump| {
            let is_ambiguous = Step { from: jump.from, over: None, to: jump.to }.jumps(board).count() > 1;
            let over = is_ambiguous.then(|| format!("-({})", self.hole(board, jump.over)));
            format!("{}-{}", over.unwrap_or_default(), self.hole(board, jump.to))
        };
        let written =
            |jumps: &[Jump]| self.hole(board, jumps[0].from) + &String::from_iter(jumps.iter().map(onward));
        moves(jumps).map(written).collect()
    }
}

/// Splits jumps into moves: runs of consecutive jumps by the same peg.
pub(crate) fn moves(jumps: &[Jump]) -> impl Iterator<Item = &[Jump]> {
    jumps.chunk_by(|earlier, later| earlier.to == later.from)
}

impl Board {
    /// One string a move, such as `d2-d4`, or `c5-e5-e3` for two jumps in a row by one peg. Where two jumps share
    /// both ends, the jumped hole is named too, as in `a-(b)-c`.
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
    /// The board's jumps that this could name. On a lattice there is at most one.
    pub fn jumps(self, board: &Board) -> impl Iterator<Item = Jump> {
        let fits = move |jump: &Jump| jump.to == self.to && self.over.is_none_or(|over| over == jump.over);
        board.jumps_from(self.from).iter().copied().filter(fits)
    }
}
