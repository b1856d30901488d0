//! Moves as the literature writes them: `d2-d4`, and `c5-e5-e3` for two jumps by one peg.

use serde_json::Value;

use super::file::NOT_UTF8;
use super::{Board, Hole, Jump};
use crate::{Error, Result};

/// The longest move list that is read, in bytes. A solution of the largest named board is a tenth of it.
pub(crate) const MAX_BYTES: usize = 16 << 20;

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
        let written = |jumps: &[Jump]| {
            jumps.iter().fold(self.name(jumps[0].from), |text, jump| text + "-" + &self.name(jump.to))
        };
        moves(jumps).map(written).collect()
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

/// Reads a move list: `d2-d4`, chains, hole numbers and from-over-to triples, numbered or not, apart by
/// commas, semicolons, blanks or lines. `#` starts a comment. The JSON that `solve` prints stands for its moves.
pub(crate) fn read(board: &Board, text: &str) -> Result<Vec<Step>> {
    if text.len() > MAX_BYTES {
        return Err(too_long());
    }
    let answer: Option<Value> = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok();
    let listed = answer.and_then(|answer| answer.get("moves").map(Value::to_string));
    let text = listed.as_deref().unwrap_or(text);
    let mut reader = Reader { board, steps: Vec::new(), linked: Vec::new(), loose: Vec::new() };
    for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        reader.line(line.split('#').next().unwrap_or_default()).map_err(|(column, message)| {
            Error::input(format!("move list, line {}, column {column}: {message}", index + 1))
        })?;
    }
    Ok(reader.steps)
}

/// The error for a move list of more than [`MAX_BYTES`].
pub(crate) fn too_long() -> Error {
    Error::input(format!(
        "a move list may be at most {} MiB; give a file with only the moves in it",
        MAX_BYTES >> 20
    ))
}

#[derive(Clone, Debug, PartialEq)]
enum Token {
    Word(String),
    /// Joins two holes of one move.
    Link,
    Comma,
    /// Ends a move.
    Stop,
}

/// A column and what is wrong there.
type Fault = (usize, String);

/// The tokens of a line with their columns. Move numbers, such as `3.`, are left out.
fn tokens(line: &str) -> Result<Vec<(usize, Token)>, Fault> {
    let letters: Vec<char> = line.chars().collect();
    let run =
        |from: usize, test: fn(&char) -> bool| from + letters[from..].iter().take_while(|c| test(c)).count();
    let (mut tokens, mut at, mut open) = (Vec::new(), 0, 0usize);
    while let Some(&letter) = letters.get(at) {
        let column = at + 1;
        // A word ends with its digits, so that `d2d4` is two holes.
        let end = run(run(at, char::is_ascii_alphabetic), char::is_ascii_digit);
        let word = letters[at..end].iter().collect::<String>().to_ascii_lowercase();
        at = end.max(at + 1);
        let numbers_a_move = letter.is_ascii_digit()
            && matches!(tokens.last(), None | Some((_, Token::Comma | Token::Stop | Token::Word(_))))
            && match letters[at..] {
                ['.', ..] => letters[at + 1..].iter().any(char::is_ascii_alphanumeric),
                [')', ..] => open == 0,
                [':', ' ' | '\t', ..] => true,
                _ => false,
            };
        let token = match (letter, word.as_str()) {
            _ if numbers_a_move => {
                at += 1;
                Token::Stop
            }
            (_, "to" | "over" | "into" | "x") => Token::Link,
            (_, "move" | "moves" | "jump" | "jumps" | "from" | "step") => continue,
            (_, "then" | "and") => Token::Stop,
            _ if !word.is_empty() => Token::Word(word),
            ('-' | '‐'..='―' | '−' | '>' | '=' | '→' | '⇒' | ':' | '/' | '×', _) => Token::Link,
            (',', _) => Token::Comma,
            ('(' | '[' | '{', _) => {
                open += 1;
                Token::Stop
            }
            (')' | ']' | '}', _) => {
                open = open.saturating_sub(1);
                Token::Stop
            }
            (';' | '.' | '|', _) => Token::Stop,
            ('"' | '\'' | '`' | '*' | '•' | '\u{feff}', _) => continue,
            _ if letter.is_whitespace() => continue,
            (char::REPLACEMENT_CHARACTER, _) => return Err((column, NOT_UTF8.into())),
            _ => return Err((column, format!("{letter:?} has no meaning here; write moves like d2-d4"))),
        };
        // An arrow is two links, and a dash that opens a line is a bullet.
        if token != Token::Link || !matches!(tokens.last(), None | Some((_, Token::Link))) {
            tokens.push((column, token));
        }
    }
    Ok(tokens)
}

struct Reader<'a> {
    board: &'a Board,
    steps: Vec<Step>,
    /// The move being read, whose holes are joined by links.
    linked: Vec<Hole>,
    /// Holes with no links between them, as in `5 10 17`, with their columns.
    loose: Vec<(usize, Hole)>,
}

impl Reader<'_> {
    fn line(&mut self, line: &str) -> Result<(), Fault> {
        let tokens = tokens(line)?;
        // A header row, `from,over,to`, names no hole.
        if !tokens.iter().any(|(_, token)| matches!(token, Token::Word(_))) {
            return Ok(());
        }
        let token = |index: usize| tokens.get(index).map(|(_, token)| token);
        let is_word = |index: usize| matches!(token(index), Some(Token::Word(_)));
        for (index, (column, this)) in tokens.iter().enumerate() {
            let before = index.wrapping_sub(1);
            match this {
                Token::Word(name) => {
                    let hole = self.board.hole(name).map_err(|error| (*column, error.to_string()))?;
                    if token(index + 1) == Some(&Token::Link) {
                        self.end_loose()?;
                        self.linked.push(hole);
                    } else if self.linked.is_empty() {
                        self.loose.push((*column, hole));
                    } else {
                        self.linked.push(hole);
                        let holes = std::mem::take(&mut self.linked);
                        self.add(&holes);
                    }
                }
                Token::Link if is_word(before) && is_word(index + 1) => {}
                Token::Link => return Err((*column, "a move needs a hole on each side, like d2-d4".into())),
                // In `5, 10, 17` commas part the holes, but in `d2 d4, f3 d3` they part the moves.
                Token::Comma if !is_word(index.wrapping_sub(2)) => {}
                Token::Comma | Token::Stop => self.end_loose()?,
            }
        }
        self.end_loose()
    }

    fn adjacent(&self, one: Hole, other: Hole) -> bool {
        let ((x, y), (u, v)) = (self.board.cell(one), self.board.cell(other));
        (x - u).abs().max((y - v).abs()) == 1
    }

    /// Adds one move. The holes of a chain are two apart, so a neighbour can only be the peg jumped over.
    fn add(&mut self, mut holes: &[Hole]) {
        while let [from, next, rest @ ..] = holes {
            let step = match rest {
                [to, ..] if self.adjacent(*from, *next) => Step { from: *from, over: Some(*next), to: *to },
                _ => Step { from: *from, over: None, to: *next },
            };
            self.steps.push(step);
            holes = &holes[1 + usize::from(step.over.is_some())..];
        }
    }

    fn end_loose(&mut self) -> Result<(), Fault> {
        let Some(&(column, first)) = self.loose.first() else { return Ok(()) };
        let holes: Vec<Hole> = self.loose.drain(..).map(|(_, hole)| hole).collect();
        let is_jump =
            |pair: &[Hole]| Step { from: pair[0], over: None, to: pair[1] }.jump(self.board).is_some();
        let size = match (holes.len(), holes.windows(2).all(is_jump)) {
            (1, _) => {
                return Err((
                    column,
                    format!("{} goes nowhere; write moves like d2-d4", self.board.name(first)),
                ));
            }
            (count @ (2 | 3), _) => count,
            (count, _) if count % 3 == 0 && self.adjacent(holes[0], holes[1]) => 3,
            (count, false) if count % 2 == 0 => 2,
            (count, true) if count % 2 == 1 => count,
            _ => {
                return Err((
                    column,
                    "cannot tell where these moves end; join each move's holes, like c5-e5-e3".into(),
                ));
            }
        };
        holes.chunks(size).for_each(|holes| self.add(holes));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Problem;

    fn reread(text: &str) -> Result<String> {
        let problem = Problem::named("english")?;
        let board = problem.board();
        let jumps: Vec<Jump> = read(board, text)?.iter().filter_map(|step| step.jump(board)).collect();
        Ok(board.moves(&jumps).join(" "))
    }

    #[test]
    fn every_usual_spelling_gives_the_same_moves() {
        for text in [
            "d2-d4, c5-e5-e3",
            "D2–D4; C5–E5; E5–E3.",
            "1. d2->d4 2. c5 → e5 → e3",
            "1) 5-17\r\n2) 23-25-11\r\n",
            "Move 1: d2 to d4\rMove 2: c5 over d5 to e5, then e5 to e3",
            "d2-d3-d4 c5-d5-e5-e4-e3",
            "[(5, 10, 17), (23, 24, 25), (25, 18, 11)]",
            "from,over,to\n5,10,17\n23,24,25\n25,18,11",
            "5 10 17 23 24 25 25 18 11",
            "d2 d4, c5 e5 e3 # a comm\u{fffd}nt",
            "d2d4 c5e5 e5e3",
            "\u{feff}- d2:d4\n- c5:e5:e3",
            r#"["d2-d4","c5-e5-e3"]"#,
        ] {
            assert_eq!(reread(text).unwrap(), "d2-d4 c5-e5-e3", "{text}");
        }
    }

    #[test]
    fn a_fault_is_given_with_its_line_and_column() {
        for (text, words) in [
            ("d2-d4\n  f3-z9", "line 2, column 6: `z9` is not a hole"),
            ("d2-", "column 3: a move needs a hole on each side"),
            ("d2-d4 f3", "column 7: f3 goes nowhere"),
            ("c5 e5 e3 c3", "cannot tell where these moves end"),
            ("d2\u{fffd}d4 # caf\u{fffd}", "column 3: these bytes cannot be decoded; save the file as UTF-8"),
            ("d2?d4", "column 3: '?' has no meaning"),
        ] {
            let message = reread(text).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_read_or_refused_with_its_place(text in "([a-g][0-8]|[0-9]{1,12}|to|[-,;.:()#> \n]|\\PC){0,24}") {
            if let Err(error) = reread(&text) {
                prop_assert!(error.to_string().starts_with("move list, line "));
            }
        }

        #[test]
        fn what_is_written_is_read_back(picks in prop::collection::vec(0..76usize, 0..30)) {
            let problem = Problem::named("english").unwrap();
            let board = problem.board();
            let jumps: Vec<Jump> = picks.iter().map(|&pick| board.jumps()[pick]).collect();
            let steps = read(board, &board.moves(&jumps).join(", ")).unwrap();
            prop_assert_eq!(steps.iter().map(|step| step.jump(board).unwrap()).collect::<Vec<_>>(), jumps);
        }
    }
}
