//! A problem as people state it: a name, a file or a game ID, with lists of holes.

use std::path::Path;

use super::drawing::{self, Drawing, Symbols};
use super::{Finish, Lattice, Position, Problem, catalogue, file};
use crate::{Error, Result};

/// docs/boards.md gives the meaning of each field, under its option.
pub(crate) struct Request<'a> {
    pub board: &'a str,
    pub vacate: Option<&'a str>,
    pub pegs: Option<&'a str>,
    pub position: Option<&'a str>,
    pub finish: &'a str,
    pub borrow: Option<&'a str>,
    pub lattice: Option<Lattice>,
    pub peg_char: Option<&'a str>,
    pub hole_char: Option<&'a str>,
    pub off_char: Option<&'a str>,
    /// Takes each drawing that is read, after its source.
    pub tell: &'a dyn Fn(&str, &Drawing),
}

impl Request<'_> {
    /// The board and, if it was drawn, the symbols of the drawing.
    pub fn load(&self) -> Result<(catalogue::Entry, Option<Symbols>)> {
        if let Some(entry) = catalogue::find(self.board, self.lattice)? {
            return Ok((entry, None));
        }
        if !is_drawing(self.board) {
            return Err(catalogue::unknown("board or file", self.board));
        }
        let text = drawing_text(self.board)?;
        let drawing = drawing::read(&text, self.lattice, &self.symbols()?).map_err(within(self.board))?;
        (self.tell)(self.board, &drawing);
        let name = if is_text(self.board) { source_name(self.board) } else { self.board.into() };
        let entry = catalogue::Entry { name, board: drawing.board, start: Some(drawing.position) };
        Ok((entry, Some(drawing.symbols)))
    }

    fn symbols(&self) -> Result<Symbols> {
        Symbols::new(self.peg_char, self.hole_char, self.off_char)
    }

    pub fn resolve(&self) -> Result<Problem> {
        let (entry, symbols) = self.load()?;
        self.pose(entry, symbols)
    }

    /// The same for a question about every start. The board is full unless it has a start with pegs enough.
    pub fn resolve_finish(&self) -> Result<Problem> {
        let (mut entry, symbols) = self.load()?;
        let full = Position::of(entry.board.hole_count(), entry.board.holes());
        let start = self.start(&entry)?;
        if self.finish.trim().eq_ignore_ascii_case("complement") {
            let finish = start.as_ref().ok_or_else(|| no_centre(&entry.name))?.complement();
            let problem = self.lend(Problem::new(entry.name, entry.board, full))?;
            return Ok(with_start_if_any(problem.with_finish(Finish::Exactly(finish))?, start));
        }
        entry.start = Some(full);
        let problem = Request { vacate: None, pegs: None, position: None, ..*self }.pose(entry, symbols)?;
        Ok(with_start_if_any(problem, start))
    }

    /// The same on the board of `usual`, whose start and finish stand unless others are given. What it has borrowed stays
    /// in the finish, but may be away at the start, as it may within a game.
    pub fn resolve_on(&self, usual: &Problem, has_finish: bool) -> Result<Problem> {
        let (name, board) = (usual.name().into(), usual.board().clone());
        let entry = catalogue::Entry { name, board, start: Some(usual.start().clone()) };
        let start = self.start(&entry)?.unwrap_or_else(|| usual.start().clone());
        let lent = Some(usual.board().names(usual.borrowed()).join(",")).filter(|lent| !lent.is_empty());
        let posed = || Request { borrow: self.borrow.or(lent.as_deref()), ..*self }.pose(entry, None);
        let problem = match (has_finish, self.borrow) {
            (true, _) => posed()?,
            (false, Some(_)) => posed()?.with_finish(usual.finish().clone())?,
            (false, None) => usual.clone(),
        };
        if self.borrow.is_some() { Ok(problem) } else { problem.continued(start) }
    }

    fn start(&self, entry: &catalogue::Entry) -> Result<Option<Position>> {
        match (self.vacate, self.pegs, self.position) {
            (Some(holes), _, _) => Ok(Some(entry.board.position(holes)?.complement())),
            (_, Some(holes), _) => entry.board.position(holes).map(Some),
            (_, _, Some(line)) => entry.board.position_from_line(line).map(Some),
            _ => Ok(entry.start.clone()),
        }
    }

    fn lend(&self, problem: Problem) -> Result<Problem> {
        match self.borrow.map(|holes| problem.board().position(holes)).transpose()? {
            Some(borrowed) => problem.borrow(borrowed),
            None => Ok(problem),
        }
    }

    fn pose(&self, entry: catalogue::Entry, symbols: Option<Symbols>) -> Result<Problem> {
        let start = self.start(&entry)?.ok_or_else(|| no_centre(&entry.name))?;
        let problem = self.lend(Problem::new(entry.name, entry.board, start.clone()).with_start(start)?)?;
        match problem.clone().finish_on(self.finish) {
            Err(_) if is_drawing(self.finish) => self.with_drawn_finish(problem, symbols),
            result => result,
        }
    }

    /// A finish is mostly empty holes, which can make its symbols look reversed, so the start's come first.
    fn with_drawn_finish(&self, problem: Problem, of_start: Option<Symbols>) -> Result<Problem> {
        if self.finish == "-" && self.board == "-" {
            return Err(Error::input(
                "standard input can hold the board or the finish; put one of them in a file",
            ));
        }
        let text = drawing_text(self.finish)?;
        let read = |symbols: &Symbols| {
            let drawing = drawing::read(&text, Some(problem.board().lattice()), symbols)?;
            if drawing.board != *problem.board() {
                return Err(Error::input("it draws other holes than the board has; draw the same board"));
            }
            Ok(drawing)
        };
        let same_hand =
            of_start.and_then(|symbols| read(&symbols).ok().filter(|drawing| drawing.symbols == symbols));
        let drawing = match same_hand {
            Some(drawing) => drawing,
            None => read(&self.symbols()?).map_err(within(self.finish))?,
        };
        (self.tell)(self.finish, &drawing);
        problem.with_finish(Finish::Exactly(drawing.position))
    }
}

fn no_centre(name: &str) -> Error {
    Error::input(format!("{name} has no centre; vacate a hole, such as a1"))
}

fn with_start_if_any(problem: Problem, start: Option<Position>) -> Problem {
    start.and_then(|start| problem.clone().with_start(start).ok()).unwrap_or(problem)
}

fn is_drawing(source: &str) -> bool {
    source == "-" || Path::new(source).exists() || drawing::is_pegs_id(source) || is_text(source)
}

/// Whether the source is itself a drawing of several lines.
fn is_text(source: &str) -> bool {
    source.contains('\n') && !Path::new(source).exists()
}

/// What messages call a source.
pub(crate) fn source_name(source: &str) -> String {
    if is_text(source) { "drawing".into() } else { file::name(source) }
}

fn drawing_text(source: &str) -> Result<String> {
    if is_text(source) || drawing::is_pegs_id(source) && !Path::new(source).exists() {
        return Ok(source.into());
    }
    file::read(source, drawing::MAX_BYTES)?.ok_or_else(|| within(source)(drawing::too_large()))
}

/// For `map_err`: says which input is at fault.
fn within(source: &str) -> impl Fn(Error) -> Error {
    let name = source_name(source);
    move |error| Error::input(format!("{name}: {error}"))
}
