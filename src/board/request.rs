//! A problem as people state it: a name, a file or a game ID, with lists of holes.

use std::path::Path;

use super::drawing::{self, Drawing, Symbols};
use super::{Finish, Lattice, Problem, catalogue, file};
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
        let entry =
            catalogue::Entry { name: self.board.into(), board: drawing.board, start: Some(drawing.position) };
        Ok((entry, Some(drawing.symbols)))
    }

    fn symbols(&self) -> Result<Symbols> {
        Symbols::new(self.peg_char, self.hole_char, self.off_char)
    }

    pub fn resolve(&self) -> Result<Problem> {
        let (catalogue::Entry { name, board, start }, symbols) = self.load()?;
        let start = match (self.vacate, self.pegs, self.position) {
            (Some(holes), _, _) => board.position(holes)?.complement(),
            (_, Some(holes), _) => board.position(holes)?,
            (_, _, Some(line)) => board.position_from_line(line)?,
            _ => start
                .ok_or_else(|| Error::input(format!("{name} has no centre; vacate a hole, such as a1")))?,
        };
        let borrowed = self.borrow.map(|holes| board.position(holes)).transpose()?;
        let mut problem = Problem::new(name, board, start.clone()).with_start(start)?;
        if let Some(borrowed) = borrowed {
            problem = problem.borrow(borrowed)?;
        }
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

fn is_drawing(source: &str) -> bool {
    source == "-" || Path::new(source).exists() || drawing::is_pegs_id(source)
}

fn drawing_text(source: &str) -> Result<String> {
    if drawing::is_pegs_id(source) && !Path::new(source).exists() {
        return Ok(source.into());
    }
    file::read(source, drawing::MAX_BYTES)?.ok_or_else(|| within(source)(drawing::too_large()))
}

/// For `map_err`: says which input is at fault.
fn within(source: &str) -> impl Fn(Error) -> Error {
    let name = file::name(source);
    move |error| Error::input(format!("{name}: {error}"))
}
