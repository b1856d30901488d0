//! Joins the holes of a line into moves.

use super::tokens::{Fault, Token};
use crate::board::notation::Step;
use crate::board::{Board, Hole, Notation};

pub(super) struct Reader<'a> {
    board: &'a Board,
    notation: Notation,
    pub steps: Vec<Step>,
    /// The move being read, whose holes are joined by links.
    linked: Vec<Hole>,
    /// Holes with no links between them, as in `5 10 17`, with their columns.
    loose: Vec<(usize, Hole)>,
}

impl<'a> Reader<'a> {
    pub fn new(board: &'a Board, notation: Notation) -> Self {
        Self { board, notation, steps: Vec::new(), linked: Vec::new(), loose: Vec::new() }
    }

    pub fn line(&mut self, line: &str) -> Result<(), Fault> {
        let tokens = self.notation.tokens(self.board, line)?;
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
                    let hole =
                        self.board.hole(name).map_err(|error| (*column, error.message().cause().into()))?;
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
                _ => self.end_loose()?,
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
