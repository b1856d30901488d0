//! Joins the holes of a line into moves.

use super::tokens::{Fault, Token};
use crate::board::notation::Step;
use crate::board::{Board, Hole, Notation};

pub(super) struct Reader<'a> {
    board: &'a Board,
    notation: Notation,
    pub steps: Vec<Step>,
    /// The move being read, whose holes are joined by links. With each is whether it is in brackets, as a jumped hole.
    linked: Vec<(Hole, bool)>,
    /// Holes with no links between them, as in `5 10 17`, with their columns.
    loose: Vec<(usize, Hole)>,
}

impl<'a> Reader<'a> {
    pub fn new(board: &'a Board, notation: Notation) -> Self {
        Self { board, notation, steps: Vec::new(), linked: Vec::new(), loose: Vec::new() }
    }

    pub fn line(&mut self, line: &str) -> Result<(), Fault> {
        let tokens = with_jumped_holes(self.notation.tokens(self.board, line)?);
        // A header row, `from,over,to`, names no hole.
        if !tokens.iter().any(|(_, token)| matches!(token, Token::Word(_))) {
            return Ok(());
        }
        let token = |index: usize| tokens.get(index).map(|(_, token)| token);
        let is_word = |index: usize| matches!(token(index), Some(Token::Word(_) | Token::Over(_)));
        for (index, (column, this)) in tokens.iter().enumerate() {
            let before = index.wrapping_sub(1);
            match this {
                Token::Word(name) | Token::Over(name) => {
                    let hole =
                        self.board.hole(name).map_err(|error| (*column, error.message().cause().into()))?;
                    if token(index + 1) == Some(&Token::Link) {
                        self.end_loose()?;
                        self.linked.push((hole, matches!(this, Token::Over(_))));
                    } else if self.linked.is_empty() {
                        self.loose.push((*column, hole));
                    } else {
                        self.linked.push((hole, false));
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

    fn has_jump(&self, from: Hole, over: Option<Hole>, to: Hole) -> bool {
        Step { from, over, to }.jumps(self.board).next().is_some()
    }

    /// Whether the middle hole can only be the one that is jumped, since no peg could land on it from the first.
    fn is_triple(&self, [from, next, to]: [Hole; 3]) -> bool {
        if self.board.is_listed() {
            return self.has_jump(from, Some(next), to) && !self.has_jump(from, None, next);
        }
        let ((x, y), (u, v)) = (self.board.cell(from), self.board.cell(next));
        (x - u).abs().max((y - v).abs()) == 1
    }

    /// Adds one move.
    fn add(&mut self, mut holes: &[(Hole, bool)]) {
        while let &[(from, _), (next, is_jumped), ref rest @ ..] = holes {
            let step = match *rest {
                [(to, false), ..] if is_jumped || self.is_triple([from, next, to]) => {
                    Step { from, over: Some(next), to }
                }
                _ => Step { from, over: None, to: next },
            };
            self.steps.push(step);
            holes = &holes[1 + usize::from(step.over.is_some())..];
        }
    }

    fn end_loose(&mut self) -> Result<(), Fault> {
        let Some(&(column, first)) = self.loose.first() else { return Ok(()) };
        let holes: Vec<Hole> = self.loose.drain(..).map(|(_, hole)| hole).collect();
        let is_jump = |pair: &[Hole]| self.has_jump(pair[0], None, pair[1]);
        if let [from, over, to, ..] = holes[..]
            && holes.len().is_multiple_of(3)
            && self.has_jump(from, Some(over), to)
            && self.has_jump(from, None, over)
        {
            let fault = "cannot tell whether the second hole is jumped or landed on; write a-(b)-c or a-b-c";
            return Err((column, fault.into()));
        }
        let size = match (holes.len(), holes.windows(2).all(is_jump)) {
            (1, _) => {
                return Err((
                    column,
                    format!("{} goes nowhere; write moves like d2-d4", self.board.name(first)),
                ));
            }
            (count @ (2 | 3), _) => count,
            (count, _) if count % 3 == 0 && self.is_triple([holes[0], holes[1], holes[2]]) => 3,
            (count, false) if count % 2 == 0 => 2,
            (count, true) if count % 2 == 1 => count,
            _ => {
                return Err((
                    column,
                    "cannot tell where these moves end; join each move's holes, like c5-e5-e3".into(),
                ));
            }
        };
        let holes = Vec::from_iter(holes.into_iter().map(|hole| (hole, false)));
        holes.chunks(size).for_each(|holes| self.add(holes));
        Ok(())
    }
}

/// Makes one token of a hole in brackets between two links, unless the hole before it is in brackets too.
fn with_jumped_holes(tokens: Vec<(usize, Token)>) -> Vec<(usize, Token)> {
    use Token::{Close, Link, Open, Over, Word};
    let mut joined = Vec::with_capacity(tokens.len());
    for token in tokens {
        if let ([.., (_, Word(_)), (_, Link), (_, Open), (column, Word(name)), (_, Close)], Link) =
            (&joined[..], &token.1)
        {
            let over = (*column, Over(String::clone(name)));
            joined.truncate(joined.len() - 3);
            joined.push(over);
        }
        joined.push(token);
    }
    joined
}
