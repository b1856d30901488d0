//! Cuts a line of moves or holes into tokens.

use crate::formats::file::NOT_UTF8;

/// The most tokens on a line. A solution of the largest named board has fewer in any notation.
const MOST: usize = 1_500_000;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Word(String),
    /// The jumped hole, as in `a-(b)-c`.
    Over(String),
    /// Joins two holes of one move.
    Link,
    Comma,
    /// These end a move.
    Stop,
    Open,
    Close,
}

/// A column and what is wrong there.
pub(super) type Fault = (usize, String);

/// The most memory that a line of so many bytes takes while it is read.
pub(super) fn bytes_for(length: usize) -> u64 {
    (8 * length + 160 * length.min(MOST)) as u64
}

/// The token of a sign.
pub(super) fn mark(letter: char) -> Option<Token> {
    Some(match letter {
        '-' | '‐'..='―' | '−' | '>' | '=' | '→' | '⇒' | ':' | '/' | '×' => Token::Link,
        ',' => Token::Comma,
        '(' | '[' | '{' => Token::Open,
        ')' | ']' | '}' => Token::Close,
        ';' | '.' | '|' => Token::Stop,
        _ => return None,
    })
}

/// The tokens of a line with their columns. Move numbers, such as `3.`, are left out.
pub(super) fn tokens(line: &str) -> Result<Vec<(usize, Token)>, Fault> {
    let letters: Vec<char> = line.chars().collect();
    let run =
        |from: usize, test: fn(&char) -> bool| from + letters[from..].iter().take_while(|c| test(c)).count();
    let (mut tokens, mut at, mut open) = (Vec::new(), 0, 0usize);
    while let Some(&letter) = letters.get(at) {
        let column = at + 1;
        // A word ends with its digits, so that `d2d4` and `d2xd4` are two holes.
        let is_capture = at > 0 && letters[at - 1].is_ascii_digit() && letter == 'x';
        let end =
            if is_capture { at + 1 } else { run(run(at, char::is_ascii_alphabetic), char::is_ascii_digit) };
        let word = letters[at..end].iter().collect::<String>().to_ascii_lowercase();
        at = end.max(at + 1);
        let numbers_a_move = letter.is_ascii_digit()
            && matches!(
                tokens.last(),
                None | Some((_, Token::Comma | Token::Stop | Token::Open | Token::Close | Token::Word(_)))
            )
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
            ('"' | '\'' | '`' | '*' | '•' | '\u{feff}', _) => continue,
            _ if letter.is_whitespace() => continue,
            (char::REPLACEMENT_CHARACTER, _) => return Err((column, NOT_UTF8.into())),
            _ => mark(letter)
                .ok_or_else(|| (column, format!("{letter:?} has no meaning here; write moves like d2-d4")))?,
        };
        open = (open + usize::from(token == Token::Open)).saturating_sub(usize::from(token == Token::Close));
        if tokens.len() == MOST {
            return Err((column, "the line is too long; put the moves on several".into()));
        }
        // An arrow is two links, and a dash that opens a line is a bullet.
        if token != Token::Link || !matches!(tokens.last(), None | Some((_, Token::Link))) {
            tokens.push((column, token));
        }
    }
    Ok(tokens)
}
