//! Reads boards as people type them.
//!
//! `text` cuts it into lines, `code` unwraps arrays and strings, `rows` drops titles, labels and borders, `cells`
//! cuts the rows into cells, `meaning` says what each cell means, and `grid` puts the holes on a lattice.
//! A wrong guess is usually a legal position, so each stage refuses where two readings remain.

mod cells;
mod code;
mod grid;
mod labels;
mod meaning;
mod pegs_id;
mod rows;
mod symbols;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use pegs_id::is_pegs_id;
pub(crate) use symbols::Symbols;
pub(crate) use text::MAX_BYTES;

use super::{Board, Cell, Lattice, Position};
use crate::{Error, Result};

/// A drawing as it was understood.
#[derive(Debug)]
pub(crate) struct Drawing {
    pub board: Board,
    pub position: Position,
    /// What stood for what, for reading a second drawing by the same hand.
    pub symbols: Symbols,
    /// Choices that the user may want to overrule.
    pub notes: Vec<String>,
}

/// Reads a board and the position on it. With no `lattice`, staggered rows mean the triangular one.
/// `declared` overrules the usual meanings of symbols.
pub(crate) fn read(text: &str, lattice: Option<Lattice>, declared: &Symbols) -> Result<Drawing> {
    if text.len() > MAX_BYTES {
        return Err(too_large());
    }
    let lines = text::lines(text);
    if let Some(holes) = pegs_id::read(&lines)? {
        return assemble(lattice.unwrap_or_default(), &holes, Symbols::default(), Vec::new());
    }
    let declared = declared.or_legend(&lines);
    let rows = rows::find(code::unwrap(lines, &declared), &declared)?;
    let cut = cells::cut(&rows, &declared)?;
    let (marks, symbols) = meaning::interpret(cut.marks, &declared)?;
    rows.check_nothing_was_lost(&symbols)?;
    let mut notes = Vec::from_iter(symbols.explanation());
    let lattice = lattice.or(cut.is_triangle.then_some(Lattice::Triangular));
    let (lattice, holes) = grid::place(marks, lattice, &mut notes)?;
    assemble(lattice, &holes, symbols, notes)
}

fn assemble(
    lattice: Lattice,
    holes: &[(Cell, bool)],
    symbols: Symbols,
    notes: Vec<String>,
) -> Result<Drawing> {
    let board = Board::new(lattice, holes.iter().map(|(cell, _)| *cell))?;
    board.require_packed("read a drawing of")?;
    let mut holes = holes.to_vec();
    holes.sort_unstable_by_key(|&((x, y), _)| (y, x));
    let pegs = board.holes().zip(holes).filter(|(_, (_, peg))| *peg).map(|(hole, _)| hole);
    Ok(Drawing { position: Position::of(board.hole_count(), pegs), board, symbols, notes })
}

/// The error for a drawing of more than [`MAX_BYTES`].
pub(crate) fn too_large() -> Error {
    Error::input(format!(
        "a drawing may be at most {} KiB; give a file with only the board in it",
        MAX_BYTES >> 10
    ))
}
