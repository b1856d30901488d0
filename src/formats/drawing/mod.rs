//! Reads boards as people type them. There are two outcomes: the board as meant, or a refusal that shows the readings.
//!
//! | step | module |
//! |---|---|
//! | Exact formats are known by their form | `printed`, `pegs_id` |
//! | Any other text is grids of cells, and words around them | `tokens`, `parts`, `legend` |
//! | The assignments of roles to the symbols are listed, and unlikely ones struck out | `symbols`, `roles`, `choice` |
//! | Other meanings of the shape and the words are added | `shape`, `ambiguities` |
//! | One reading is the answer, and several are the refusal | `reading` |

mod ambiguities;
mod choice;
mod legend;
mod parts;
mod pegs_id;
mod printed;
mod reading;
mod roles;
mod shape;
mod symbols;
#[cfg(test)]
mod tests;
mod text;
mod tokens;

use std::collections::BTreeSet;

use self::legend::Legend;
use self::parts::Part;
use self::text::Line;
use self::tokens::Block;
use crate::board::{Board, Cell, Hole, Lattice, Position};
use crate::error::{Error, Remedy, Result, Setting};
use crate::units::counted;

pub(crate) use pegs_id::is_pegs_id;
pub(crate) use symbols::Symbols;

/// The longest drawing that is read, and the longest text of several.
pub(crate) const MAX_BYTES: usize = 64 << 10;
pub(crate) const MAX_BYTES_OF_MANY: usize = 4 << 20;
/// The most memory that reading takes for each byte of a text.
pub(crate) const GROWTH: u64 = 200;
/// So many of a text's boards are tried for one that shows how its symbols are meant.
const SAMPLE: usize = 50;

/// What the user has said beside the text.
#[derive(Clone, Default)]
pub(crate) struct Stated<'a> {
    pub symbols: Symbols,
    pub lattice: Option<Lattice>,
    pub purpose: Purpose<'a>,
    pub has_finish: bool,
    /// The text is one board, with every cell where it belongs.
    pub is_as_drawn: bool,
    /// Whether the user can give options. If not, a reading is selected by its game ID.
    pub has_options: bool,
}

/// What is taken from a drawing.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Purpose<'a> {
    #[default]
    Start,
    /// Only its holes.
    Shape,
    /// Its pegs, as the finish on this board.
    Finish(&'a Board),
}

/// A drawing as it was understood.
#[derive(Debug)]
#[non_exhaustive]
pub struct Drawing {
    /// Its holes.
    pub board: Board,
    /// Its pegs.
    pub position: Position,
    /// The goal, the borrowed pegs and the survivor, where the text gives them.
    pub(crate) finish: Option<Position>,
    pub(crate) borrowed: Option<Position>,
    pub(crate) survivor: Option<Hole>,
    /// What each symbol meant, for reading a second drawing by the same author.
    pub(crate) symbols: Symbols,
    /// How it was read.
    pub notes: Vec<String>,
}

impl Drawing {
    fn of(position: Position, board: Board) -> Self {
        Self {
            board,
            position,
            finish: None,
            borrowed: None,
            survivor: None,
            symbols: Symbols::default(),
            notes: Vec::new(),
        }
    }

    /// The drawing of a list of cells, each with whether it holds a peg.
    fn of_cells(lattice: Lattice, holes: &[(Cell, bool)]) -> Result<Self> {
        let board = Board::new(lattice, holes.iter().map(|(cell, _)| *cell))?;
        let mut holes = holes.to_vec();
        holes.sort_unstable_by_key(|&((x, y), _)| (y, x));
        let pegs = board.holes().zip(holes).filter(|(_, (_, peg))| *peg).map(|(hole, _)| hole);
        Ok(Self::of(Position::of(board.hole_count(), pegs), board))
    }
}

/// The problems of a text, and what it says of them all.
struct Text<'a> {
    stated: &'a Stated<'a>,
    legend: Legend,
    /// The symbols that the options and the legend give.
    declared: Symbols,
    /// The symbols of other drawings by the same author, which were read without doubt.
    precedents: Vec<Symbols>,
    notes: Vec<String>,
}

/// Reads a board and the position on it. `precedent` has the symbols of another drawing by the same author.
pub(crate) fn read(text: &str, stated: &Stated, precedent: Option<&Symbols>) -> Result<Drawing> {
    if text.len() > MAX_BYTES {
        return Err(too_large(MAX_BYTES));
    }
    let (mut reader, parts) = Text::new(text, stated, false)?;
    reader.precedents.extend(precedent.cloned());
    let [first, second, ..] = &parts[..] else { return reader.problem(&parts[0]) };
    let (count, lines) = (parts.len(), [first, second].map(Part::line));
    let mut error = Error::input(format!(
        "the text holds {count} boards, the first two from lines {} and {}",
        lines[0], lines[1]
    ))
    .or("give one board at a time")
    .or(Remedy::give(Setting::Each, "to answer them all"));
    if stated.has_options {
        let switch = |setting: Setting, drawing: Drawing| {
            reading::offered(&drawing, None, vec![(setting, String::new())])
        };
        let as_one = || read(text, &Stated { is_as_drawn: true, ..stated.clone() }, precedent).ok();
        let first = reader.problem(first).ok().map(|drawing| switch(Setting::Each, drawing));
        let whole =
            (!stated.is_as_drawn).then(as_one).flatten().map(|drawing| switch(Setting::AsDrawn, drawing));
        error = first.into_iter().chain(whole).fold(error, Error::or);
    }
    if let [Part::Drawn(above, None), Part::Drawn(below, None)] = &parts[..]
        && below.title.is_empty()
        && above.rows.len() > 1
        && let Ok(joined) = reader.grid(&above.with([&above.rows[..], &below.rows].concat()), stated, &[])
    {
        error = error.or(reading::by_id(&joined, None));
    }
    Err(error)
}

/// Each board of a text that holds several, after the line where it begins.
pub(crate) fn read_each<'a>(
    text: &str,
    stated: &'a Stated,
) -> Result<impl Iterator<Item = (usize, Result<Drawing>)> + use<'a>> {
    let (mut reader, parts) = Text::new(text, stated, true)?;
    let precedents =
        parts.iter().take(SAMPLE).filter_map(|part| reader.problem(part).ok()).map(|drawing| drawing.symbols);
    reader.precedents = precedents.filter(Symbols::has_peg_and_empty).collect();
    reader.precedents.dedup();
    Ok(parts.into_iter().map(move |part| {
        let drawing = reader.problem(&part);
        reader.notes.clear();
        (part.line(), drawing)
    }))
}

impl<'a> Text<'a> {
    /// Splits a text into what it says of all its problems, and those problems, of which there is at least one.
    fn new(text: &str, stated: &'a Stated, is_each: bool) -> Result<(Self, Vec<Part>)> {
        parts::refuse_other_files(text)?;
        if let Some(holes) = parts::as_positions(text, is_each)
            .filter(|_| !stated.is_as_drawn && !matches!(stated.purpose, Purpose::Finish(_)))
        {
            let cause = format!(
                "this looks like positions on a board of {}, as `export` lists them, and not like a drawing",
                counted(holes, "hole")
            );
            let error =
                Error::input(cause).or(Remedy::give(Setting::Positions, "for them, with that board's name"));
            return Err(if stated.has_options {
                error.or(Remedy::give(Setting::AsDrawn, "if it is a drawing"))
            } else {
                error
            });
        }
        let mut lines = text::lines(text);
        let mut parts = Vec::from_iter(
            printed::take(&mut lines).into_iter().chain(pegs_id::take(&mut lines)?).map(Part::Exact),
        );
        let tokens::Found { mut blocks, words, passed_over } = tokens::find(lines, &stated.symbols);
        blocks
            .iter()
            .flat_map(|block| &block.rows)
            .filter(|_| !is_each)
            .try_for_each(|row| text::require_decoded(row))?;
        if stated.is_as_drawn && !is_each {
            blocks = Vec::from_iter(Block::joined(blocks));
        }
        let drawn = BTreeSet::from_iter(blocks.iter().flat_map(Block::symbols));
        let legend = Legend::of(&words, &|symbol| drawn.contains(symbol));
        match stated.is_as_drawn && !is_each {
            true => parts.extend(blocks.into_iter().map(|block| Part::Drawn(block, None))),
            false => parts.extend(parts::of(blocks, is_each)?),
        }
        parts.sort_by_key(Part::line);
        if parts.is_empty() {
            return Err(tokens::no_board());
        }
        let notes =
            passed_over.iter().map(|line| format!("line {line} is not taken as part of a board")).collect();
        let declared = stated.symbols.or(&legend.symbols);
        Ok((Self { stated, legend, declared, precedents: Vec::new(), notes }, parts))
    }

    fn problem(&self, part: &Part) -> Result<Drawing> {
        let mut drawing = match part {
            Part::Exact(lines) => exact(lines, self.stated.lattice)?,
            Part::Drawn(start, None) => self.grid(start, self.stated, &self.precedents)?,
            Part::Drawn(start, Some(goal)) => {
                let purpose =
                    if self.stated.purpose == Purpose::Shape { Purpose::Shape } else { Purpose::Start };
                let stated = Stated { purpose, has_finish: true, ..self.stated.clone() };
                let mut drawing = self.grid(start, &stated, &self.precedents)?;
                let (purpose, lattice) = (Purpose::Finish(&drawing.board), Some(drawing.board.lattice()));
                let goal = self.grid(
                    goal,
                    &Stated { purpose, lattice, ..stated },
                    std::slice::from_ref(&drawing.symbols),
                )?;
                drawing.notes.push("the second drawing is the goal".into());
                Drawing { finish: Some(goal.position), ..drawing }
            }
        };
        drawing.notes.extend(self.notes.iter().cloned());
        Ok(drawing)
    }

    /// Reads one grid. A precedent that has all the grid's symbols says what they mean.
    fn grid(&self, block: &Block, stated: &Stated, precedents: &[Symbols]) -> Result<Drawing> {
        let read = |declared: &Symbols| choice::read(block, declared, &self.legend, stated);
        if precedents.is_empty() {
            return read(&self.declared);
        }
        let marks = block.cut(&self.declared)?.0;
        let covers = |precedent: &&Symbols| marks.iter().all(|mark| precedent.role(&mark.symbol).is_some());
        let is_used = |precedent: &&Symbols| {
            precedent.are_all_among(|symbol| marks.iter().any(|mark| mark.symbol == symbol))
        };
        let precedent = precedents.iter().filter(covers).find(is_used).or(precedents.iter().find(covers));
        match precedent.map(|precedent| read(&self.declared.or(precedent))) {
            Some(Ok(drawing)) => Ok(drawing),
            _ => read(&self.declared),
        }
    }
}

fn exact(lines: &[Line], lattice: Option<Lattice>) -> Result<Drawing> {
    if let Some(drawing) = printed::read(lines, lattice)? {
        return Ok(drawing);
    }
    let (holes, notes) = pegs_id::read(lines)?;
    let drawing = Drawing { notes, ..Drawing::of_cells(lattice.unwrap_or_default(), &holes)? };
    drawing.board.require_packed("read a drawing of").map(|()| drawing)
}

/// The error for a text of more than so many bytes.
pub(crate) fn too_large(limit: usize) -> Error {
    match limit {
        MAX_BYTES => {
            Error::input(format!("a drawing may be at most {} KiB, with only the board in it", limit >> 10))
                .or("give one board at a time")
                .or(Remedy::give(Setting::Each, "to answer them all"))
        }
        _ => {
            Error::input(format!("a file of boards may be at most {} MiB; cut it into several", limit >> 20))
        }
    }
}
