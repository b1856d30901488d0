//! Reads back a problem as pegcount prints it: the sentence with its diagram, or the JSON.

use serde_json::Value;

use super::Drawing;
use super::text::{Glyph, Line, string, trimmed};
use crate::board::{Board, Cell, Lattice, Position, cell_named, column_name};
use crate::error::{Error, Result};

const LATTICES: [Lattice; 3] = [Lattice::Square, Lattice::Diagonal, Lattice::Triangular];

/// The lattice of a sentence such as `english: 33 holes, square lattice, from all but d4 to d4`, and what follows it.
fn sentence(line: &[Glyph]) -> Option<(Lattice, String)> {
    let text = string(line);
    let (head, rest) = text.rsplit_once(" lattice")?;
    let (holes, name) = head.rsplit_once(", ")?;
    let lattice = LATTICES.into_iter().find(|lattice| lattice.to_string() == name)?;
    (holes.contains(": ") && (holes.ends_with(" holes") || holes.ends_with(" hole")))
        .then(|| (lattice, rest.trim().into()))
}

fn json(lines: &[Line]) -> Option<Value> {
    let whole = String::from_iter(lines.iter().map(|line| string(line)));
    serde_json::from_str::<Value>(&whole).ok().filter(|answer| answer["problem"]["holes"].is_array())
}

/// Takes the lines of each printed problem, with all that follows it, out of a text.
pub(super) fn take(lines: &mut Vec<Line>) -> Vec<Vec<Line>> {
    if json(lines).is_some() {
        return vec![std::mem::take(lines)];
    }
    let begins = |&at: &usize| {
        string(&lines[at]).starts_with("{\"version\":")
            || sentence(&lines[at]).is_some() && !matches!(diagram(&lines[at + 1..]), Ok(None))
    };
    let starts = Vec::from_iter((0..lines.len()).filter(begins));
    let mut problems = Vec::from_iter(starts.into_iter().rev().map(|at| lines.split_off(at)));
    problems.reverse();
    problems
}

/// `None` if the text is something else.
pub(super) fn read(lines: &[Line], lattice: Option<Lattice>) -> Result<Option<Drawing>> {
    if let Some(answer) = json(lines).or_else(|| json(&lines[..1])) {
        let malformed = || Error::input("its `problem` is not as pegcount prints it; give the whole output");
        return from_json(&answer["problem"], lattice).ok_or_else(malformed).map(Some);
    }
    if string(&lines[0]).starts_with('{') {
        return Err(Error::input(
            "this is not the whole of a problem as pegcount prints it; give the whole output",
        ));
    }
    let Some((at, (stated, rest))) =
        lines.iter().enumerate().find_map(|(at, line)| Some((at, sentence(line)?)))
    else {
        return Ok(None);
    };
    let (lines, place) = (&lines[at + 1..], trimmed(&lines[at])[0].place);
    let Some(holes) = diagram(lines)? else { return Ok(None) };
    let mut drawing = Drawing::of_cells(lattice.unwrap_or(stated), &holes)?;
    let (rest, survivor) =
        rest.split_once(", survivor ").map_or((&*rest, None), |(rest, hole)| (rest, Some(hole)));
    let (rest, borrowed) =
        rest.split_once(", borrowing ").map_or((rest, None), |(rest, lent)| (rest, Some(lent)));
    // An edit may have moved the board's corner, so the names go by the diagram's labels.
    let named = |names: &str| -> Result<Position> {
        let hole =
            |name: &str| drawing.board.holes().zip(&holes).find(|(_, hole)| Some(hole.0) == cell_named(name));
        let pegs: Option<Vec<_>> = names.split(',').map(|name| Some(hole(name)?.0)).collect();
        let pegs = pegs.ok_or_else(|| {
            place.error("this line names holes that the diagram lacks; correct it, or leave it out")
        })?;
        Ok(Position::of(holes.len(), pegs))
    };
    let below = lines.iter().position(|line| string(line).trim() == "The finish:");
    let finish =
        match (below.map(|at| diagram(&lines[at + 1..])).transpose()?.flatten(), rest.split_once(" to ")) {
            (Some(finish), _) if finish.iter().map(|hole| hole.0).eq(holes.iter().map(|hole| hole.0)) => {
                Some(Drawing::of_cells(stated, &finish)?.position)
            }
            (Some(_), _) => {
                return Err(Error::input(
                    "the finish is drawn with other holes than the start; draw the same board twice",
                ));
            }
            (_, None | Some((_, "one peg anywhere"))) => None,
            (_, Some((_, "an empty board"))) => Some(Position::of(holes.len(), [])),
            (_, Some((_, "a full board"))) => Some(Position::of(holes.len(), []).complement()),
            (_, Some((_, pegs))) if pegs.ends_with(" pegs") => {
                return Err(place.error(
                    "this line does not say where the finish is; give the diagram of the finish too",
                ));
            }
            (_, Some((_, pegs))) => Some(
                pegs.strip_prefix("all but ")
                    .map_or_else(|| named(pegs), |empty| Ok(named(empty)?.complement()))?,
            ),
        };
    let survivor = survivor.map(named).transpose()?.and_then(|survivor| survivor.pegs().next());
    (drawing.borrowed, drawing.finish, drawing.survivor) =
        (borrowed.map(named).transpose()?, finish, survivor);
    Ok(Some(drawing))
}

/// The holes of the diagram that comes next, in reading order. Its columns are labelled above it or, if they slant, below.
fn diagram(lines: &[Line]) -> Result<Option<Vec<(Cell, bool)>>> {
    let words =
        |line| Vec::from_iter(Line::as_slice(line).split(Glyph::is_blank).filter(|word| !word.is_empty()));
    let mut lines = lines.iter().map(words).filter(|words| !words.is_empty()).peekable();
    let is_heading = |words: &Vec<&[Glyph]>| {
        let has =
            |label: &dyn Fn(i32) -> String| words.iter().zip(0..).all(|(word, x)| string(word) == label(x));
        has(&column_name) || has(&|x| x.to_string()) || has(&|x| (x + 1).to_string())
    };
    let above = lines.next_if(is_heading);
    let first = i32::from(lines.peek().is_none_or(|words| string(words[0]) != "0"));
    let mut rows = Vec::new();
    loop {
        // A row may end with the numbers of its holes.
        let cells = |words: &[&[Glyph]]| {
            words.len() - usize::from(words.len() > 1 && words[words.len() - 1][0].letter.is_ascii_digit())
        };
        let is_row = |words: &Vec<&[Glyph]>| {
            string(words[0]) == (first + rows.len() as i32).to_string()
                && words[1..cells(words)].iter().all(|word| word.len() == 1)
                && (words.len() == 1 || !is_heading(words))
        };
        let Some(words) = lines.next_if(is_row) else { break };
        rows.push(Vec::from_iter(words[1..cells(&words)].iter().map(|word| word[0])));
    }
    let slants = above.is_none();
    let Some(heading) = above.or_else(|| lines.next_if(is_heading).filter(|_| !rows.is_empty())) else {
        return Ok(None);
    };
    let ends = Vec::from_iter(heading.iter().map(|label| label[label.len() - 1].place.column as usize));
    let slant = usize::from(slants) * ends.get(1).map_or(1, |second| (second - ends[0]) / 2);
    let mut holes = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        for glyph in row {
            let x = ends.iter().position(|end| end + slant * (rows.len() - y) == glyph.place.column as usize);
            let x = x.filter(|_| "o.".contains(glyph.letter)).ok_or_else(|| {
                glyph
                    .place
                    .error("in this diagram each hole is an `o` or a `.` in line with its column's label")
            })?;
            holes.push(((x as i32, y as i32), glyph.letter == 'o'));
        }
    }
    Ok(Some(holes))
}

fn from_json(problem: &Value, lattice: Option<Lattice>) -> Option<Drawing> {
    let cells = |list: &Value| {
        list.as_array()?.iter().map(|name| cell_named(name.as_str()?)).collect::<Option<Vec<_>>>()
    };
    let stated = LATTICES.into_iter().find(|lattice| problem["lattice"] == lattice.to_string())?;
    let mut holes = cells(&problem["holes"])?;
    holes.sort_unstable_by_key(|&(x, y)| (y, x));
    holes.dedup();
    let board = Board::new(lattice.unwrap_or(stated), holes.clone()).ok()?;
    let position = |list: &Value| {
        let hole =
            |(x, y): Cell| board.holes().nth(holes.binary_search_by_key(&(y, x), |&(x, y)| (y, x)).ok()?);
        Some(Position::of(holes.len(), cells(list)?.into_iter().map(hole).collect::<Option<Vec<_>>>()?))
    };
    let finish = if problem["finish"] == "any" { None } else { Some(position(&problem["finish"])?) };
    let borrowed = Some(position(&problem["borrow"])?).filter(|lent| lent.peg_count() > 0);
    let survivor = match &problem["survivor"] {
        Value::Null => None,
        hole => position(&Value::Array(vec![hole.clone()]))?.pegs().next(),
    };
    Some(Drawing { finish, borrowed, survivor, ..Drawing::of(position(&problem["pegs"])?, board) })
}
