//! Paragraphs with labelled boards between them.

use super::diagram;
use crate::board::{Board, Hole, Notation};

/// The width of a paragraph in letters.
const COLUMNS: usize = 100;
/// Boards wider or taller than this are not drawn as text.
const MAX_DRAWN_SIDE: i32 = 130;
/// Longer lists of holes are cut short.
const MAX_LISTED: usize = 48;

/// A label for each hole, in reading order.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Figure {
    /// `-`, `A`, `B` or `C`.
    Colours(String),
    Weights(Vec<i64>),
}

impl Figure {
    pub fn label(&self, hole: Hole) -> String {
        match self {
            Self::Colours(letters) => letters[hole.index()..=hole.index()].into(),
            Self::Weights(weights) => weights[hole.index()].to_string(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Part {
    Paragraph(String),
    Figure(Figure),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Explanation(pub Vec<Part>);

impl Explanation {
    pub fn say(&mut self, paragraph: impl Into<String>) {
        self.0.push(Part::Paragraph(paragraph.into()));
    }

    pub fn draw(&mut self, figure: Figure) {
        self.0.push(Part::Figure(figure));
    }

    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.0.iter().filter_map(|part| if let Part::Figure(figure) = part { Some(figure) } else { None })
    }

    /// The parts, with a blank line between them.
    pub fn text(&self, board: &Board) -> String {
        let (columns, rows) = board.extent();
        let part = |part: &Part| match part {
            Part::Paragraph(text) => wrap(text),
            Part::Figure(_) if columns.max(rows) > MAX_DRAWN_SIDE => {
                "(Too large to draw; --format json has the figure.)\n".into()
            }
            Part::Figure(figure) => {
                diagram::labelled((board, Notation::default()), |hole| figure.label(hole))
            }
        };
        self.0.iter().map(part).collect::<Vec<_>>().join("\n")
    }
}

/// A paragraph broken at blanks, ending in a line break.
pub(crate) fn wrap(text: &str) -> String {
    textwrap::fill(text, wrapping(COLUMNS).break_words(false)) + "\n"
}

/// Breaks lines at blanks alone, since moves have hyphens in them.
pub(crate) fn wrapping(columns: usize) -> textwrap::Options<'static> {
    textwrap::Options::new(columns)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
}

/// `a1`, `a1 and b2`, `a1, b2 and c3`.
pub(crate) fn list(names: &[String]) -> String {
    match names {
        _ if names.len() > MAX_LISTED => {
            format!("{} and {} more", names[..MAX_LISTED].join(", "), names.len() - MAX_LISTED)
        }
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
