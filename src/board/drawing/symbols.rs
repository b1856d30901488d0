//! Symbols with their usual meanings, and those that the user declares.

use super::text::{Glyph, Line, string};
use crate::{Error, Result};

pub(super) const BLANK: &str = " ";

/// What programs call a cell that is no hole.
const NO_HOLE: [&str; 9] =
    ["invalid", "illegal", "forbidden", "blocked", "unused", "outside", "off", "wall", "void"];

/// What a symbol usually stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Usual {
    Peg,
    /// An empty hole beside `X`, but a peg beside `.`.
    Ring,
    /// An empty hole, or padding.
    Faint,
    Hole,
    /// No hole, though `#` can be a peg.
    Wall,
    Unknown,
}

pub(super) fn usual(symbol: &str) -> Usual {
    let among = |letters: &str| letters.contains(symbol) && symbol.chars().count() == 1;
    match symbol {
        "true" | "peg" | "marble" | "occupied" | "filled" => Usual::Peg,
        "false" | "hole" | "empty" | "free" | "vacant" => Usual::Hole,
        word if word == "-1" || word == "null" || NO_HOLE.contains(&word) => Usual::Wall,
        _ if among("Xx*Pp1@●•⬤◉⚫🔴🔵🟢🟡🟠🟣🟤■◼◾▪🟥🟦🟩🟨🟧🟪🟫⏺⬢⬣⬟⬥♦◆★×✕✖∗Ｘ") => {
            Usual::Peg
        }
        _ if among("oO0○◯〇Ｏ") => Usual::Ring,
        _ if among(".-_·∙⋅・ ") => Usual::Faint,
        _ if among("HhEe◦◌⚪⭕⚬⭘□◻◽▫▢☐⬡⬠⬦♢◇☆") => Usual::Hole,
        _ if among("#█▓▒░⬛⬜") => Usual::Wall,
        _ => Usual::Unknown,
    }
}

pub(super) fn is_usual_letter(letter: char) -> bool {
    usual(&letter.to_string()) != Usual::Unknown
}

/// The one spelling of a cell that takes several letters, such as `-1`, `1.0` or `None`.
pub(super) fn word_symbol(word: &str) -> Option<String> {
    let word = word.to_ascii_lowercase();
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| word.strip_suffix(zeros)).unwrap_or(&word);
    match (word.as_str(), whole.as_bytes()) {
        ("none" | "null" | "nil" | "nan" | "na" | "n/a", _) => Some("null".into()),
        (text, _) if text.len() > 2 && text.is_ascii() && usual(text) != Usual::Unknown => Some(word),
        (_, [b'0'..=b'9'] | [b'-', b'1'..=b'9']) => Some(whole.into()),
        _ => None,
    }
}

/// The symbols for a peg, an empty hole and no hole. Any list may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Symbols {
    pub(super) peg: Vec<String>,
    pub(super) hole: Vec<String>,
    pub(super) off: Vec<String>,
}

impl Symbols {
    /// Each is one symbol, such as `X` or `-1`, or several letters that all mean the same.
    pub fn new(peg: Option<&str>, hole: Option<&str>, off: Option<&str>) -> Result<Self> {
        let list = |text: Option<&str>| match text.and_then(word_symbol) {
            Some(word) => vec![word],
            None => text
                .unwrap_or_default()
                .chars()
                .filter(|letter| *letter != '\u{fe0f}')
                .map(String::from)
                .collect(),
        };
        let symbols = Self { peg: list(peg), hole: list(hole), off: list(off) };
        let twice = (symbols.peg.iter().find(|symbol| symbols.hole.contains(symbol)))
            .or_else(|| symbols.off.iter().find(|symbol| symbols.is_hole(symbol)));
        if let Some(symbol) = twice {
            return Err(Error::input(format!(
                "{symbol:?} is given two meanings; the three symbols must differ"
            )));
        }
        if [peg, hole].contains(&Some("")) || symbols.peg.iter().any(|symbol| symbol == BLANK) {
            return Err(Error::input(
                "a peg and an empty hole each need a symbol, and a peg cannot be a blank",
            ));
        }
        Ok(symbols)
    }

    /// Whether the symbol stands for a hole, empty or not.
    pub(super) fn is_hole(&self, symbol: &str) -> bool {
        self.peg.iter().chain(&self.hole).any(|known| known == symbol)
    }

    pub(super) fn has(&self, symbol: &str) -> bool {
        self.is_hole(symbol) || self.off.iter().any(|known| known == symbol)
    }

    pub(super) fn has_letter(&self, letter: char) -> bool {
        self.has(letter.encode_utf8(&mut [0; 4]))
    }

    /// These symbols or, if there are none, those of a legend such as `X = empty, O = peg`.
    pub(super) fn or_legend(&self, lines: &[Line]) -> Self {
        let mut legend = self.clone();
        for line in lines.iter().filter(|_| *self == Self::default()) {
            let text =
                string(line).replace(['=', ':'], " = ").replace([',', ';', '(', ')', '"', '\'', '`'], " ");
            let words: Vec<&str> =
                text.split_whitespace().filter(|word| !["a", "an"].contains(word)).collect();
            for three in words.windows(3).filter(|three| ["=", "is", "means"].contains(&three[1])) {
                let list = match three[2].to_lowercase().trim_end_matches(['s', '.']) {
                    _ if three[0].chars().count() > 1 || legend.has(three[0]) => continue,
                    "peg" | "marble" | "occupied" | "filled" => &mut legend.peg,
                    "empty" | "hole" | "vacant" => &mut legend.hole,
                    _ => continue,
                };
                list.push(three[0].into());
            }
        }
        if legend == Self::default() { Self::listed(lines).unwrap_or(legend) } else { legend }
    }

    /// A legend in any other words, such as `EMPTY, PEG = 1, 2` or `0 invalid, 1 empty, 2 peg`: lines that have as many
    /// symbols as meanings, and little else. It must name both a peg and an empty hole that are drawn.
    fn listed(lines: &[Line]) -> Option<Self> {
        let (mut legend, mut drawn) = (Self::default(), String::new());
        for text in lines.iter().map(|line| string(line)) {
            let text = text.trim_start_matches(['#', '/', '%', ' ']).replace(" - ", " ");
            let words = Vec::from_iter(
                text.split(|letter: char| letter.is_whitespace() || "=:,;()\"'`".contains(letter)),
            );
            let meaning = |word: &&str| {
                Some(word.to_lowercase()).filter(|word| word.len() > 2).map(|word| usual(&word))
            };
            let meanings =
                Vec::from_iter(words.iter().filter_map(meaning).filter(|kind| *kind != Usual::Unknown));
            let symbols = Vec::from_iter(
                words.iter().filter(|word| word.chars().count() == 1 && **word != "a" || **word == "-1"),
            );
            if meanings.len() != symbols.len() || meanings.is_empty() {
                drawn += &text;
                continue;
            }
            for (symbol, meaning) in symbols.into_iter().zip(meanings) {
                let is_new = !legend.has(symbol);
                let list = match meaning {
                    Usual::Peg => &mut legend.peg,
                    Usual::Hole => &mut legend.hole,
                    _ => &mut legend.off,
                };
                list.push(is_new.then(|| symbol.to_string())?);
            }
        }
        let is_drawn = |list: &[String]| list.len() == 1 && drawn.contains(&list[0]);
        (is_drawn(&legend.peg) && is_drawn(&legend.hole)).then_some(legend)
    }

    /// How the symbols were read, unless they are the plain ones.
    pub(super) fn explanation(&self) -> Option<String> {
        let parts = [(&self.peg, "a peg"), (&self.hole, "an empty hole"), (&self.off, "no hole")];
        let read = parts
            .iter()
            .filter(|(list, _)| !list.is_empty())
            .map(|(list, meaning)| format!("{} as {meaning}", quoted(list)));
        let is_plain = self.peg.iter().all(|peg| peg == "o")
            && self.hole.iter().all(|hole| hole == ".")
            && self.off.is_empty();
        (!is_plain).then(|| format!("read {}", read.collect::<Vec<_>>().join(", ")))
    }
}

/// Whether the letter draws lines. The hyphen does too, but it is also a common symbol.
pub(super) fn is_border(letter: char) -> bool {
    matches!(letter, '|' | '/' | '\\' | '>' | ':' | '\u{2500}'..='\u{257f}')
}

pub(super) fn has_cells(line: &[Glyph], declared: &Symbols) -> bool {
    let is_cell = |letter| declared.has_letter(letter) || !(is_border(letter) || ",;".contains(letter));
    line.iter().any(|glyph| !glyph.is_blank() && is_cell(glyph.letter))
}

pub(super) fn quoted(symbols: &[impl AsRef<str>]) -> String {
    let quote = |symbol: &str| {
        if symbol == BLANK {
            "a blank".into()
        } else {
            format!("`{}`", symbol.replace(char::is_control, "\u{fffd}"))
        }
    };
    symbols.iter().map(|symbol| quote(symbol.as_ref())).collect::<Vec<_>>().join(" and ")
}
