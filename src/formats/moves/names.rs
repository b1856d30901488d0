//! Cuts a line into tokens on a board whose holes have names of their own. The longest name that fits is taken.

use super::tokens::{Fault, Token, mark};
use crate::board::{Board, Hole, Notation};
use crate::formats::file::NOT_UTF8;

/// The most tokens on a line. No game of such a board has a tenth as many.
const MOST: usize = 20_000;

pub(super) fn tokens(board: &Board, notation: Notation, line: &str) -> Result<Vec<(usize, Token)>, Fault> {
    let names = Vec::from_iter(board.holes().map(|hole| board.name(hole)));
    let (mut tokens, mut rest, mut column) = (Vec::new(), line, 1);
    while let Some(letter) = rest.chars().next() {
        let is_whole = |length: usize| {
            !rest[length..].starts_with(is_in_a_word) || !rest[..length].ends_with(is_in_a_word)
        };
        let fits = |&length: &usize| {
            rest.get(..length).is_some_and(|start| board.named(start).is_some()) && is_whole(length)
        };
        let word = &rest[..rest.find(|letter| !is_in_a_word(letter)).unwrap_or(rest.len())];
        let is_gap = letter.is_whitespace() || "\"'`\u{feff}".contains(letter);
        let name = names.iter().filter(|name| {
            !is_gap
                && name.get(..1).is_none_or(|first| first.eq_ignore_ascii_case(rest.get(..1).unwrap_or("")))
        });
        let name = name.map(String::len).filter(fits).max();
        let follows_link = matches!(tokens.last(), Some((_, Token::Link | Token::Open)));
        let number = word.parse::<usize>().ok();
        let numbers_a_move = number.is_some()
            && !follows_link
            && [". ", ") ", ": "].iter().any(|end| rest[word.len()..].starts_with(end));
        let (length, token) = match (name, number) {
            _ if is_gap => (letter.len_utf8(), None),
            _ if numbers_a_move => (word.len() + 1, Some(Token::Stop)),
            (Some(length), _) => (length, Some(Token::Word(rest[..length].into()))),
            (_, Some(number)) => {
                let hole =
                    number.checked_sub(notation.first()).filter(|&index| index < names.len()).map(Hole::new);
                let missing = || (column, format!("`{word}` is no name or number of a hole of this board"));
                (word.len(), Some(Token::Word(board.name(hole.ok_or_else(missing)?))))
            }
            _ if ["to", "over", "into"].contains(&word) => (word.len(), Some(Token::Link)),
            _ if word == "from" => (word.len(), None),
            _ if !word.is_empty() => (word.len(), Some(Token::Word(word.into()))),
            _ if letter == char::REPLACEMENT_CHARACTER => return Err((column, NOT_UTF8.into())),
            _ => {
                let meaningless =
                    || (column, format!("{letter:?} has no meaning here; join a move's holes with -"));
                (letter.len_utf8(), Some(mark(letter).ok_or_else(meaningless)?))
            }
        };
        // An arrow is two links, and a dash that opens a line is a bullet.
        let is_idle =
            |token: &Token| *token == Token::Link && matches!(tokens.last(), None | Some((_, Token::Link)));
        let token = token.filter(|token| !is_idle(token));
        tokens.extend(token.map(|token| (column, token)));
        if tokens.len() > MOST {
            return Err((column, "the line is too long; give only the moves".into()));
        }
        (column, rest) = (column + rest[..length].chars().count(), &rest[length..]);
    }
    Ok(tokens)
}

fn is_in_a_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
