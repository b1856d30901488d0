//! The ways to write a hole. Each is turned into the hole's name, so that the rest of the reader knows only names.

use super::tokens::{Fault, Token, tokens};
use crate::board::{Board, Cell, Hole, Lattice, Notation, Position, Style};
use crate::error::{Error, Remedy, Result, Setting, Topic};

impl Notation {
    /// An error in a text, with a remedy if that may be in another notation.
    pub(crate) fn advised(self, board: &Board, error: Error, text: &str) -> Error {
        let mut words = text.split(|letter: char| !letter.is_alphanumeric());
        let has_numbers =
            words.any(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit()));
        if !has_numbers || self.has_coordinates() || board.is_listed() {
            return error;
        }
        error
            .or(Remedy::set(Setting::Notation, Style::Xy))
            .or(Remedy::set(Setting::Notation, Style::RowColumn))
            .or(Remedy::give(Setting::FromZero, "if the numbers count from 0"))
    }

    /// As [`Self::advised`], for an illegal jump. A list that names holes, as in `d4`, cannot be in another notation.
    pub(crate) fn advised_on_a_jump(self, board: &Board, error: Error, moves: &str) -> Error {
        let has_names =
            moves.as_bytes().windows(2).any(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit());
        if has_names { error } else { self.advised(board, error, moves) }
    }

    /// The position with pegs in the holes of a list.
    pub(crate) fn position(self, board: &Board, list: &str) -> Result<Position> {
        if ["centre", "center"].contains(&list.trim().to_lowercase().as_str())
            && board.named(list.trim()).is_none()
        {
            let none = || Error::input("this board has no centre; name a hole").or(Remedy::See(Topic::Holes));
            return Ok(Position::of(board.hole_count(), [board.centre().ok_or_else(none)?]));
        }
        let fault = |message: String| self.advised(board, Error::input(message), list);
        let is_gap = |letter: char| letter.is_whitespace() || ",;".contains(letter);
        let mut words = Vec::from_iter(list.split(is_gap).filter(|word| !word.is_empty()));
        words.sort_unstable();
        let is_number_twice = |pair: &&[&str]| pair[0] == pair[1] && pair[0].parse::<u32>().is_ok();
        if let Some(pair) = words.windows(2).find(is_number_twice).filter(|_| !self.has_coordinates()) {
            return Err(fault(format!("hole {} is named twice", pair[0])));
        }
        let names = match self == Self::default() {
            true => list.split(is_gap).filter(|word| !word.is_empty()).map(String::from).collect(),
            false => self.names(board, list).map_err(|(_, message)| fault(message))?,
        };
        if names.is_empty() {
            return Err(Error::input("the list names no hole; give one or more, such as a1"));
        }
        let holes: Result<Vec<Hole>> = names.iter().map(|name| board.hole(name)).collect();
        Ok(Position::of(board.hole_count(), holes.map_err(|error| self.advised(board, error, list))?))
    }

    fn names(self, board: &Board, list: &str) -> Result<Vec<String>, Fault> {
        let name = |(column, token)| match token {
            Token::Word(name) => Some(Ok(name)),
            Token::Link => {
                Some(Err((column, "this is a move, and no list of holes; part the holes with commas".into())))
            }
            _ => None,
        };
        self.tokens(board, list)?.into_iter().filter_map(name).collect()
    }

    /// The tokens of a line, with a name for each hole, and a link and a name for each direction.
    pub(super) fn tokens(self, board: &Board, line: &str) -> Result<Vec<(usize, Token)>, Fault> {
        if board.is_listed() {
            return super::names::tokens(board, self, line);
        }
        let (tokens, mut named) = (tokens(line)?, Vec::new());
        let mut rest = &tokens[..];
        while let [(column, token), ..] = rest {
            let found = self.take_hole(board, rest).map_err(|message| (*column, message))?;
            let step = if let Token::Word(word) = token { direction(word, board.lattice()) } else { None };
            let landing = step.map(|step| land(board, &mut named, step, *column)).transpose()?;
            let hole = found.map(|(_, hole)| hole).or(landing);
            named.push((*column, hole.map_or_else(|| token.clone(), |hole| Token::Word(board.name(hole)))));
            rest = &rest[found.map_or(1, |(taken, _)| taken)..];
        }
        Ok(named)
    }

    /// The hole that the tokens begin with, if it is written in numbers, and how many tokens it takes.
    fn take_hole(self, board: &Board, tokens: &[(usize, Token)]) -> Result<Option<(usize, Hole)>, String> {
        let digits = |at: usize| match tokens.get(at) {
            Some((_, Token::Word(word))) if word.bytes().all(|byte| byte.is_ascii_digit()) => {
                Some(word.as_str())
            }
            _ => None,
        };
        let is = |at: usize, token: Token| tokens.get(at).is_some_and(|(_, found)| *found == token);
        let value = |digits: &str| digits.parse::<i32>().unwrap_or(i32::MAX) - self.first() as i32;
        if !self.has_coordinates() {
            let Some(number) = digits(0).filter(|_| self.from_zero) else { return Ok(None) };
            let last = board.hole_count() - 1;
            let hole = Some(value(number) as usize).filter(|&index| index <= last).map(Hole::new);
            return Ok(Some((
                1,
                hole.ok_or_else(|| {
                    format!("`{number}` is not a hole of this board; they run from 0 to {last}")
                })?,
            )));
        }
        let (start, (columns, rows)) = (usize::from(is(0, Token::Open)), board.extent());
        let Some(one) = digits(start) else { return Ok(None) };
        let next = start + 1 + usize::from(is(start + 1, Token::Comma));
        // Two digits are a hole, unless the board is so large that they can be half of one.
        let is_whole =
            one.len() == 2 && (columns.max(rows) + self.first() as i32 <= 10 || digits(next).is_none());
        let (end, (a, b)) = match digits(next) {
            _ if is_whole => (start + 1, one.split_at(1)),
            Some(other) => (next + 1, (one, other)),
            None => {
                return Err(format!("`{one}` is half a hole; write its two coordinates, like (4,2) or 42"));
            }
        };
        if start == 1 && !is(end, Token::Close) {
            return Ok(None);
        }
        let missing = || {
            let order = if self.style == Style::Xy { "column, then the row" } else { "row, then the column" };
            format!("({a},{b}) is not a hole of this board; give the {order}, counted from {}", self.first())
        };
        Ok(Some((end + start, board.at(self.ordered((value(a), value(b)))).ok_or_else(missing)?)))
    }
}

/// The step of a word such as `up`, `n` or `sw`. On the triangular lattice the compass is that of the centred board.
fn direction(word: &str, lattice: Lattice) -> Option<Cell> {
    let slant = i32::from(lattice != Lattice::Triangular);
    Some(match word {
        "up" | "u" | "north" | "n" => (0, -1),
        "down" | "d" | "south" | "s" => (0, 1),
        "left" | "l" | "west" | "w" => (-1, 0),
        "right" | "r" | "east" | "e" => (1, 0),
        "northwest" | "nw" | "upleft" | "ul" => (-1, -1),
        "southeast" | "se" | "downright" | "dr" => (1, 1),
        "northeast" | "ne" | "upright" | "ur" => (slant, -1),
        "southwest" | "sw" | "downleft" | "dl" => (-slant, 1),
        _ => return None,
    })
}

/// Where a jump from the last hole lands. It leaves a link after that hole.
fn land(
    board: &Board,
    named: &mut Vec<(usize, Token)>,
    (dx, dy): Cell,
    column: usize,
) -> Result<Hole, Fault> {
    named.pop_if(|(_, token)| matches!(token, Token::Comma | Token::Link));
    let Some((_, Token::Word(name))) = named.last() else {
        return Err((column, "a direction needs a hole before it, like d2 down".into()));
    };
    let (x, y) = board.cell(board.hole(name).map_err(|error| (column, error.message().cause().into()))?);
    let hole = board
        .at((x + 2 * dx, y + 2 * dy))
        .ok_or_else(|| (column, format!("no hole lies two steps that way from {name}")))?;
    named.push((column, Token::Link));
    Ok(hole)
}
