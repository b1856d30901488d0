//! Reads boards on no lattice. Each format is known by its form, and then parsed strictly.

mod hoppers;
mod json;
mod pddl;

use super::graph6::{Line, without_header};
use crate::board::listed::JumpList;
use crate::board::word::ones;
use crate::board::{Board, Hole, MAX_PACKED_HOLES, Position};
use crate::error::{Error, Result};

/// The longest text that is read, and the most memory that reading takes for each of its bytes.
pub(super) const MAX_BYTES: usize = 1 << 20;
pub(super) const GROWTH: u64 = 48;

/// A board, with whatever its name, its text or another problem gives for the rest.
pub(crate) struct Given {
    pub board: Board,
    pub start: Option<Position>,
    pub finish: Option<Position>,
    pub borrowed: Option<Position>,
    pub survivor: Option<Hole>,
}

impl Given {
    pub(super) fn new(board: Board, start: Option<Position>) -> Self {
        Self { board, start, finish: None, borrowed: None, survivor: None }
    }
}

/// `None` if the text is something else. With `has_finish` its own goal is not needed, and `is_drawn` says that an
/// option asks for a drawing on a lattice.
pub(super) fn read(text: &str, has_finish: bool, is_drawn: bool) -> Result<Option<Given>> {
    let text = text.trim_start_matches('\u{feff}');
    let read = json::read(text).or_else(|| pddl::read(text, has_finish));
    read.or_else(|| hoppers::read(text).filter(|_| !is_drawn)).transpose()
}

/// The board of a name such as `graph6:IheA@GUAo`, with holes named from 0. `None` if it is another name.
pub(crate) fn graph(name: &str) -> Option<Result<Board>> {
    let line = ["graph6:", "sparse6:"].into_iter().find_map(|prefix| name.trim().strip_prefix(prefix))?;
    Some(only_graph(line))
}

/// The board of a text that is one line of graph6 or sparse6.
pub(super) fn only_graph(text: &str) -> Result<Board> {
    let line = text.trim_start_matches('\u{feff}').trim();
    if line.contains(['\n', '\r']) {
        return Err(Error::input(
            "a board is one graph, and this has several lines; give one, or ask for the figures of all its graphs",
        ));
    }
    let board = || {
        let (line, mut list, mut edges) =
            (Line::new(without_header(line), MAX_PACKED_HOLES)?, JumpList::default(), Vec::new());
        (0..line.vertices).try_for_each(|vertex| list.hole(&vertex.to_string()).map(drop))?;
        line.edges(|vertex, lower| edges.extend(ones(lower).map(|other| [vertex, other].map(Hole::new))))?;
        edges.into_iter().try_for_each(|edge| list.edge(edge))?;
        Board::listed(list, None)
    };
    board().map_err(|fault: String| Error::input(fault).within("the graph"))
}

/// An error at a part of a text, which must be a slice of it.
fn fault(text: &str, part: &str, message: impl std::fmt::Display) -> Error {
    let before = text[..part.as_ptr().addr() - text.as_ptr().addr()].replace("\r\n", "\n");
    let mut lines = before.split(['\n', '\r']);
    let (line, column) =
        (lines.clone().count(), lines.next_back().map_or(0, |line| line.chars().count()) + 1);
    Error::input(format!("line {line}, column {column}: {message}"))
}
