//! Reads boards as people type them.
//!
//! `text` cuts it into lines, and `parts` those into boards. `printed` and `pegs_id` read what programs write. Of anything
//! else, `code` unwraps arrays and strings, `rows` drops titles, labels and borders, `cells` cuts the rows into cells,
//! `meaning` says what each cell means, and `grid` puts the holes on a lattice.
//! A wrong guess is usually a legal position, so each stage refuses where two readings remain, and `doubts` questions a
//! reading that is possible but unlikely.

mod cells;
mod code;
mod doubts;
mod goal;
mod grid;
mod labels;
mod meaning;
mod parts;
mod pegs_id;
mod printed;
mod rows;
mod symbols;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use pegs_id::is_pegs_id;
pub(crate) use symbols::Symbols;
pub(crate) use text::MAX_BYTES;

use self::parts::Parts;
use self::text::Line;
use super::{Board, Cell, Lattice, Position};
use crate::{Error, Result};

/// The longest text of several boards that is read.
pub(crate) const MAX_BYTES_OF_MANY: usize = 4 << 20;

/// A drawing as it was understood.
#[derive(Debug)]
pub(crate) struct Drawing {
    pub board: Board,
    pub position: Position,
    /// The goal and the borrowed pegs, where the text gives them.
    pub finish: Option<Position>,
    pub borrowed: Option<Position>,
    /// What stood for what, for reading a second drawing by the same hand.
    pub symbols: Symbols,
    /// Choices that the user may want to overrule.
    pub notes: Vec<String>,
    /// Reasons to think that another board was meant, and that other pegs were, if this is a start.
    pub doubts: Vec<String>,
    pub start_doubt: Option<String>,
}

impl Drawing {
    fn of(position: Position, board: Board) -> Self {
        let (symbols, [notes, doubts]) = (Symbols::default(), Default::default());
        Self { board, position, finish: None, borrowed: None, symbols, notes, doubts, start_doubt: None }
    }
}

/// Reads a board and the position on it. With no `lattice`, staggered rows mean the triangular one.
/// `declared` overrules the usual meanings of symbols.
pub(crate) fn read(text: &str, lattice: Option<Lattice>, declared: &Symbols) -> Result<Drawing> {
    if text.len() > MAX_BYTES {
        return Err(too_large(MAX_BYTES));
    }
    let lines = text::lines(text);
    let declared = &declared.or_legend(&lines);
    let (Parts { parts, is_certain }, whole) =
        (parts::find(&lines, declared), problem(&lines, lattice, declared));
    if whole.as_ref().is_ok_and(|whole| whole.finish.is_some()) && parts.len() == 2 && !is_certain {
        return whole;
    }
    let is_board = |part: &&parts::Part| {
        parts.len() > 1
            && (is_certain || one(&part.lines, lattice, declared).is_ok_and(|own| own.board.hole_count() > 2))
    };
    let [first, second, more @ ..] = &Vec::from_iter(parts.iter().filter(is_board))[..] else { return whole };
    let several =
        format!("{} boards, the first two from lines {} and {}", 2 + more.len(), first.line, second.line);
    match whole {
        Ok(mut whole) if !is_certain => {
            whole.doubts.push(format!(
                "the text seems to hold {several}, but is taken as one problem; {ONE_AT_A_TIME}"
            ));
            Ok(whole)
        }
        Err(error) if !is_certain => {
            Err(Error::Input(format!("{error}. It seems to hold {several}; {ONE_AT_A_TIME}")))
        }
        _ => Err(Error::Input(format!("the text holds {several}; {ONE_AT_A_TIME}"))),
    }
}

const ONE_AT_A_TIME: &str = "give one board at a time";

/// Each board of a text that holds several, after the line where it begins.
pub(crate) fn read_each(
    text: &str,
    lattice: Option<Lattice>,
    declared: &Symbols,
) -> Result<impl Iterator<Item = (usize, Result<Drawing>)> + use<>> {
    let lines = text::lines(text);
    let declared = declared.or_legend(&lines);
    let parts = parts::find_each(&lines, &declared);
    if parts.is_empty() {
        return Err(rows::no_board());
    }
    let is_alone = parts.len() == 1;
    Ok(parts.into_iter().map(move |part| {
        let is_short = part.lines.iter().map(|line| line.len() + 1).sum::<usize>() <= MAX_BYTES;
        let mut drawing =
            if is_short { problem(&part.lines, lattice, &declared) } else { Err(too_large(MAX_BYTES)) };
        if let Some(drawing) =
            drawing.as_mut().ok().filter(|drawing| is_alone && drawing.board.extent().1 > 1)
        {
            drawing
                .notes
                .push("this is one board; if each row is one, put their number on a line above them".into());
        }
        (part.line, drawing)
    }))
}

/// One board, with any goal beside it or below it.
fn problem(lines: &[Line], lattice: Option<Lattice>, declared: &Symbols) -> Result<Drawing> {
    if let Some(drawing) = printed::read(lines, lattice)? {
        return Ok(drawing);
    }
    doubts::refuse_other_files(lines)?;
    let Some([start, finish]) = goal::drawn(lines, declared) else { return one(lines, lattice, declared) };
    let mut drawing = one(&start, lattice, declared)?;
    let finish = one(&finish, Some(drawing.board.lattice()), &drawing.symbols)?;
    if finish.board != drawing.board {
        return Err(Error::input(
            "the goal is drawn with other holes than the start; draw the same board twice",
        ));
    }
    drawing.notes.push("the second drawing is the goal".into());
    Ok(Drawing { finish: Some(finish.position), ..drawing })
}

fn one(lines: &[Line], lattice: Option<Lattice>, declared: &Symbols) -> Result<Drawing> {
    if let Some((holes, notes)) = pegs_id::read(lines)? {
        return Ok(Drawing { notes, ..packed(lattice.unwrap_or_default(), &holes)? });
    }
    let rows = rows::find(code::unwrap(lines.to_vec(), declared)?, declared)?;
    let mut cut = cells::cut(&rows, declared)?;
    let goal = goal::take_mark(&mut cut.marks, declared);
    let (marks, symbols) = meaning::interpret(cut.marks.clone(), declared)?;
    rows.check_nothing_was_lost(&symbols)?;
    let mut notes = Vec::from_iter(symbols.explanation());
    let goal =
        goal.and_then(|goal| Some((marks.iter().position(|(mark, _)| mark.place == goal.place)?, goal)));
    let (taken, mut holes) =
        grid::place(marks, lattice.or(cut.is_triangle.then_some(Lattice::Triangular)), &mut notes)?;
    let mut doubts = rows.doubts.clone();
    doubts.extend(grid::lean_the_right_way(taken, &mut holes));
    let mut drawing = Drawing { symbols, notes, ..packed(taken, &holes)? };
    if let Some((at, mark)) = goal {
        let (board, corner) = (&drawing.board, grid::corner(&holes));
        let hole = board.at((holes[at].0.0 - corner.0, holes[at].0.1 - corner.1));
        drawing.finish = Some(Position::of(board.hole_count(), hole));
        doubts.push(format!("`{}` appears only once, so it is taken to mark the goal", mark.symbol));
    }
    let reading = doubts::Reading { lines, rows: &rows, marks: &cut.marks, drawing: &drawing, declared };
    doubts.extend(reading.of_the_board(lattice.is_some()));
    Ok(Drawing { doubts, start_doubt: reading.of_the_start(), ..drawing })
}

/// A drawing of holes, each with whether it holds a peg.
fn assemble(lattice: Lattice, holes: &[(Cell, bool)]) -> Result<Drawing> {
    let board = Board::new(lattice, holes.iter().map(|(cell, _)| *cell))?;
    let mut holes = holes.to_vec();
    holes.sort_unstable_by_key(|&((x, y), _)| (y, x));
    let pegs = board.holes().zip(holes).filter(|(_, (_, peg))| *peg).map(|(hole, _)| hole);
    Ok(Drawing::of(Position::of(board.hole_count(), pegs), board))
}

fn packed(lattice: Lattice, holes: &[(Cell, bool)]) -> Result<Drawing> {
    let drawing = assemble(lattice, holes)?;
    drawing.board.require_packed("read a drawing of").map(|()| drawing)
}

/// The error for a text of more than so many bytes.
pub(crate) fn too_large(limit: usize) -> Error {
    Error::Input(match limit {
        MAX_BYTES => format!(
            "a drawing may be at most {} KiB, with only the board in it; {ONE_AT_A_TIME}",
            limit >> 10
        ),
        _ => format!("a file of boards may be at most {} MiB; cut it into several", limit >> 20),
    })
}
