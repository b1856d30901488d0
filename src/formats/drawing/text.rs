//! Text to lines of glyphs that remember where they stood.

use unicode_width::UnicodeWidthChar;

use crate::error::{Error, Result};
use crate::formats::file::NOT_UTF8;

/// Where something stands in the file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    line: u32,
    pub column: u32,
}

impl Place {
    pub fn line(self) -> usize {
        self.line as usize
    }

    pub fn error(self, message: impl std::fmt::Display) -> Error {
        Error::input(format!("line {}, column {}: {message}", self.line, self.column))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    pub letter: char,
    pub place: Place,
}

impl Glyph {
    /// Joins two lines.
    pub const BREAK: Self = Self { letter: '\n', place: Place { line: 0, column: 0 } };

    /// Whether it stands for bytes that could not be decoded.
    pub fn is_lost(&self) -> bool {
        self.letter == char::REPLACEMENT_CHARACTER
    }

    pub fn is_blank(&self) -> bool {
        self.letter.is_whitespace()
    }

    /// The columns that it takes in a fixed-width font: two for emoji and full-width forms.
    pub fn width(&self) -> i32 {
        // The narrow pictographs are nearly always typed with the mark that widens them.
        1 + i32::from(self.letter.width() == Some(2) || self.letter >= '\u{1f300}')
    }
}

pub(super) type Line = Vec<Glyph>;

/// Refuses a part of the board in which bytes could not be decoded.
pub(super) fn require_decoded(glyphs: &[Glyph]) -> Result<()> {
    glyphs.iter().find(|glyph| glyph.is_lost()).map_or(Ok(()), |glyph| Err(glyph.place.error(NOT_UTF8)))
}

pub(super) fn string(glyphs: &[Glyph]) -> String {
    glyphs.iter().map(|glyph| glyph.letter).collect()
}

pub(super) fn is_blank(glyphs: &[Glyph]) -> bool {
    glyphs.iter().all(Glyph::is_blank)
}

pub(super) fn trimmed(glyphs: &[Glyph]) -> &[Glyph] {
    let start = glyphs.iter().take_while(|glyph| glyph.is_blank()).count();
    let end = glyphs.iter().rposition(|glyph| !glyph.is_blank()).map_or(start, |last| last + 1);
    &glyphs[start..end]
}

/// Rubs glyphs out, leaving the rest of their line where it was.
pub(super) fn erase(glyphs: &mut [Glyph], which: impl Fn(char) -> bool) {
    for glyph in glyphs.iter_mut().filter(|glyph| which(glyph.letter)) {
        glyph.letter = if glyph.width() == 2 { '\u{3000}' } else { ' ' };
    }
}

/// Splits at any line ending, and drops what takes no room: marks, joiners and colour codes.
pub(super) fn lines(text: &str) -> Vec<Line> {
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    let line = |(index, text): (usize, &str)| {
        let (mut line, mut in_colour_code) = (Line::new(), false);
        for (column, letter) in (1..).zip(text.trim_start_matches('\u{feff}').chars()) {
            let glyph = |letter| Glyph { letter, place: Place { line: index as u32 + 1, column } };
            match letter {
                _ if in_colour_code || letter == '\u{1b}' => in_colour_code = letter != 'm',
                '\0' | '\u{1a}' | '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' => {}
                // Word processors make these of `...`, `-` and a blank.
                '…' => line.extend([glyph('.'); 3]),
                '–' | '−' => line.push(glyph('-')),
                '\u{a0}' => line.push(glyph(' ')),
                _ => line.push(glyph(letter)),
            }
        }
        line
    };
    text.split(['\n', '\r', '\u{85}', '\u{2028}']).enumerate().map(line).collect()
}
