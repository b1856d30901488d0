//! What most programming languages share: comments, brackets and quotes.

use std::ops::Range;

use super::{BRACKETS, QUOTES};
use crate::formats::drawing::symbols::Symbols;
use crate::formats::drawing::text::{Glyph, Line, erase, is_blank, string};

/// Brackets within more than so many are ordinary letters.
const DEEPEST: usize = 32;

/// A list or a string, with its brackets or quotes.
pub(super) struct Node {
    pub span: Range<usize>,
    pub children: Vec<Node>,
}

/// A bracket that is never closed, or a quote that is not closed on its line, is an ordinary letter.
pub(super) fn parse(glyphs: &[Glyph], declared: &Symbols) -> Vec<Node> {
    let (mut open, mut at): (Vec<(usize, Vec<Node>)>, _) = (vec![(0, Vec::new())], 0);
    while let Some(&Glyph { letter, .. }) = glyphs.get(at) {
        let mut closed = None;
        match letter {
            _ if declared.has_letter(letter) => {}
            '[' | '{' | '(' if open.len() < DEEPEST => open.push((at, Vec::new())),
            ']' | '}' | ')' if open.len() > 1 => closed = open.pop(),
            '"' | '\'' | '`' if letter == '"' || at == 0 || !glyphs[at - 1].letter.is_alphabetic() => {
                let mut line = glyphs[at + 1..].iter().take_while(|glyph| glyph.letter != '\n');
                if let Some(length) = line.position(|glyph| glyph.letter == letter) {
                    (closed, at) = (Some((at, Vec::new())), at + length + 1);
                }
            }
            _ => {}
        }
        at += 1;
        let parent = open.len() - 1;
        open[parent].1.extend(closed.map(|(start, children)| Node { span: start..at, children }));
    }
    open.into_iter().flat_map(|(_, nodes)| nodes).collect()
}

/// Where a line's comment begins, or its length.
pub(super) fn comment(line: &[Glyph]) -> usize {
    let indent = line.iter().take_while(|glyph| glyph.is_blank()).count();
    let mut quote = None;
    for (at, glyph) in line.iter().enumerate() {
        let next = line.get(at + 1).map_or(',', |next| next.letter);
        let has_words = || line[at..].iter().filter(|glyph| glyph.letter.is_alphanumeric()).count() > 1;
        match (glyph.letter, quote) {
            ('"' | '\'', None) => quote = Some(glyph.letter),
            (letter, Some(open)) => quote = (letter != open).then_some(open),
            ('/', _) if "/*".contains(next) => return at,
            ('#' | '%', _)
                if !",#".contains(next) && (at == indent || line[at - 1].is_blank() && has_words()) =>
            {
                return at;
            }
            _ => {}
        }
    }
    line.len()
}

/// Cuts a line where a string of several lines or a fence begins or ends, since a row may stand beside the quote.
pub(super) fn cut_at_long_strings(line: Line) -> Vec<Line> {
    let text = Vec::from_iter(line.iter().map(|glyph| glyph.letter));
    let triple = text.windows(3).position(|three| QUOTES.contains(three[0]) && three == [three[0]; 3]);
    let lone = || {
        let quotes = Vec::from_iter((0..text.len()).filter(|&at| "\"`".contains(text[at])));
        (quotes.len() == 1).then(|| quotes[0]..quotes[0] + 1)
    };
    let Some(quote) = triple.map(|at| at..at + 3).or_else(lone) else { return vec![line] };
    // What follows a fence names a language.
    let after = if text[quote.clone()] == ['`'; 3] { &[] } else { &line[quote.end..] };
    let pieces = Vec::from_iter([&line[..quote.start], after].into_iter().filter(|piece| !is_blank(piece)));
    if pieces.is_empty() { vec![Line::new(); 2] } else { pieces.into_iter().map(Line::from).collect() }
}

/// Turns cells such as `[X]` and `( )` into bare symbols, if that is all that the brackets do.
pub(super) fn unbox(lines: &mut [Line]) -> bool {
    let is_box = |three: &[Glyph]| "[{(".contains(three[0].letter) && "]})".contains(three[2].letter);
    let boxes: usize = lines.iter().map(|line| line.windows(3).filter(|three| is_box(three)).count()).sum();
    let opened = lines.iter().flatten().filter(|glyph| "[{(".contains(glyph.letter)).count();
    let is_code = |line: &Line| ["],", "] =", "]="].iter().any(|code| string(line).contains(code));
    if boxes < 3 || opened > boxes + 2 || lines.iter().any(is_code) {
        return false;
    }
    for line in lines {
        for start in 0..line.len().saturating_sub(2) {
            if is_box(&line[start..]) && line[start + 1].is_blank() {
                line[start + 1].letter = '_';
            }
        }
        erase(line, |letter| BRACKETS.contains(letter));
    }
    true
}

/// Rubs out the stars in the margin of a `/* */` comment, and moves one that lies within a line to `words`.
pub(super) fn open_block_comments(lines: &mut [Line], words: &mut Vec<Line>) {
    let mut margin = None;
    for line in lines {
        let find = |line: &Line, sign: [char; 2]| {
            line.windows(2).position(|pair| [pair[0].letter, pair[1].letter] == sign)
        };
        let (opens, closes) = (find(line, ['/', '*']), find(line, ['*', '/']));
        let indent = line.iter().take_while(|glyph| glyph.is_blank()).count();
        match (opens, closes) {
            (Some(start), Some(end))
                if start + 1 < end && line[start..end].iter().any(|glyph| glyph.letter.is_alphanumeric()) =>
            {
                words.push(line[start + 2..end].to_vec());
                erase(&mut line[start..end + 2], |_| true);
            }
            (Some(start), None)
                if start == indent
                    && line.get(start + 2).is_none_or(|glyph| "* ".contains(glyph.letter))
                    && !line[start + 1..].iter().any(|glyph| glyph.letter == '/') =>
            {
                let stars = line[start + 1..].iter().take_while(|glyph| glyph.letter == '*').count();
                erase(&mut line[start..=start + stars], |_| true);
                margin = Some(start + 1);
            }
            _ if margin == Some(indent) => {
                margin = margin.filter(|_| {
                    closes.is_none() && line.get(indent).is_some_and(|glyph| glyph.letter == '*')
                });
                erase(line.get_mut(indent..=indent).unwrap_or_default(), |letter| letter == '*');
            }
            _ => margin = None,
        }
    }
}
