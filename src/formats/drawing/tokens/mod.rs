//! Finds the grids in a text. `code` takes those in lists and strings, `lines` those that are typed, and `cells` cuts
//! either into cells. Everything else is words. What may be a row of a board is never counted as words.

mod cells;
mod code;
mod kinds;
mod labels;
mod lines;
mod syntax;

use std::collections::BTreeSet;

use super::symbols::{Symbols, is_usual_letter, word_symbol};
use super::text::{Glyph, Line, Place, require_decoded, string, trimmed};
use crate::error::{Error, Result};

pub(super) use cells::{Mark, pitch};

/// So many lines of words may be a title and a legend. More may hold a board in a form that is not read.
const MOST_BESIDE_A_SCRAP: usize = 3;

/// Rows that stand together.
#[derive(Clone, Default)]
pub(super) struct Block {
    pub rows: Vec<Line>,
    /// The words just above it.
    pub title: String,
    /// The lines of numbers above it.
    pub headers: Vec<(Place, Vec<usize>)>,
    /// Whether its columns are named, and whether blank lines part its rows.
    is_headed: bool,
    pub is_double_spaced: bool,
    /// Whether it is a list of the kind that programs keep for other things than boards.
    is_loose: bool,
    /// Whether it is so slight, in a text so much longer, that it may be no board at all.
    pub is_scrap: bool,
    /// Why it cannot be read.
    fault: Option<String>,
}

impl Block {
    pub fn of(rows: &[Line]) -> Self {
        Self { rows: rows.to_vec(), ..Self::default() }
    }

    /// Where it begins in the text.
    pub fn line(&self) -> usize {
        self.rows.iter().flatten().next().map_or(0, |glyph| glyph.place.line())
    }

    /// The block's cells in reading order, and whether its rows are lists of one, two, three and more items: a
    /// triangle.
    pub fn cut(&self, declared: &Symbols) -> Result<(Vec<Mark>, bool)> {
        self.rows.iter().try_for_each(|row| require_decoded(row))?;
        if let Some(fault) = &self.fault {
            return Err(Error::input(&**fault));
        }
        let mut rows = cells::unfolded(&self.rows, declared);
        labels::erase_labels(&mut rows, self.is_headed, declared);
        cells::cut(rows, declared)
    }

    pub fn unlabelled(&self) -> Self {
        let mut this = self.clone();
        labels::erase_labels(&mut this.rows, self.is_headed, &Symbols::default());
        this
    }

    /// The blocks as one, with an empty row between each two.
    pub fn joined(blocks: Vec<Self>) -> Option<Self> {
        blocks.into_iter().reduce(|mut all, block| {
            all.rows.extend([Line::new()].into_iter().chain(block.rows));
            Self { fault: all.fault.or(block.fault), ..all }
        })
    }

    /// A block of other rows, with this one's heading and fault.
    pub fn with(&self, rows: Vec<Line>) -> Self {
        let Self { is_headed, fault, .. } = self;
        Self { rows, is_headed: *is_headed, fault: fault.clone(), ..Self::default() }
    }

    /// The letters that may be cells.
    pub fn inked(&self) -> impl Iterator<Item = char> {
        self.rows.iter().flat_map(|row| cells_of(row)).map(|glyph| glyph.letter)
    }

    pub fn symbols(&self) -> impl Iterator<Item = String> {
        self.rows.iter().flat_map(|row| symbols_of(row))
    }

    /// The most cells in a row.
    pub fn width(&self) -> usize {
        self.rows.iter().map(|row| count_cells(row)).max().unwrap_or(0)
    }

    /// Whether a block that is too small to pass for a board by its looks is one, beside the largest.
    fn is_like(&self, main: &Self, letters: &BTreeSet<char>) -> bool {
        let (inked, name) = (Vec::from_iter(self.inked()), |title: &str| {
            title.replace(|letter: char| !letter.is_alphabetic(), "")
        });
        let is_mixed = inked.iter().any(|letter| *letter != inked[0]);
        let known =
            inked.iter().filter(|&&letter| letters.contains(&letter) || is_mixed && is_usual_letter(letter));
        let is_other_data = self.is_loose
            && name(&self.title) != name(&main.title)
            && ![main.width(), main.width() * main.rows.len()].contains(&self.width());
        !is_other_data
            && (inked.len() > 2 || main.width() < 3)
            && (2 * known.count() > inked.len() || main.rows.len() == 1 && is_mixed)
    }

    /// Whether nothing but the lack of another grid says that it is a board: it is a short list with no such name, a
    /// stroke or a letter or two.
    fn is_slight(&self) -> bool {
        let (inked, title) = (Vec::from_iter(self.inked()), self.title.to_lowercase());
        let is_named = ["board", "pegs", "start", "position"].iter().any(|name| title.contains(name));
        let is_short = inked.len() < if self.is_loose && !is_named { 20 } else { 4 };
        (self.is_loose || self.rows.len() == 1)
            && (is_short || inked.iter().all(|letter| *letter == inked[0]))
    }

    /// How many lines of the text have words and nothing of the block.
    fn lines_apart(&self, words: &[Line]) -> usize {
        let lines = |lines: &[Line]| {
            BTreeSet::from_iter(lines.iter().flat_map(|line| cells_of(line)).map(|glyph| glyph.place.line()))
        };
        lines(words).difference(&lines(&self.rows)).count()
    }
}

/// The blocks in order, the lines of words, and the first lines of any small blocks that are no boards.
pub(super) struct Found {
    pub blocks: Vec<Block>,
    pub words: Vec<Line>,
    pub passed_over: Vec<usize>,
}

pub(super) fn find(lines: Vec<Line>, declared: &Symbols) -> Found {
    let mut words = Vec::new();
    let (mut blocks, lines) = code::take(lines, declared, &mut words);
    blocks.extend(lines::blocks(lines, declared, &mut words));
    blocks.sort_by_key(Block::line);
    let size = |block: &&Block| (!block.is_loose, block.inked().count());
    let main = blocks.iter().rev().max_by_key(size).cloned().unwrap_or_default();
    let (letters, mut passed_over) = (BTreeSet::from_iter(main.inked()), Vec::new());
    blocks.retain(|block| {
        let is_whole = block.rows.len() > 1 && !block.is_loose
            || block.rows[0].first().map(|glyph| glyph.place)
                == main.rows[0].first().map(|glyph| glyph.place)
            || is_arrow(trimmed(&block.rows[0]));
        let is_board = is_whole || block.is_like(&main, &letters);
        if !is_board {
            passed_over.extend((block.inked().count() > 2).then(|| block.line()));
            words.extend(block.rows.iter().cloned());
        }
        is_board
    });
    if let [only] = &mut blocks[..] {
        only.is_scrap = only.is_slight() && only.lines_apart(&words) > MOST_BESIDE_A_SCRAP;
    }
    Found { blocks, words, passed_over }
}

/// Whether the letter draws lines. The hyphen does too, but it is also a common symbol.
fn is_border(letter: char) -> bool {
    matches!(letter, '|' | '/' | '\\' | '>' | ':' | '\u{2500}'..='\u{257f}')
}

/// Whether the letter stands between cells or around them.
fn is_filler(letter: char) -> bool {
    letter.is_whitespace() || is_border(letter) || ",;".contains(letter) || QUOTES.contains(letter)
}

const BRACKETS: &str = "[{(]})";
const QUOTES: &str = "\"'`‘’“”";

/// The glyphs that may be cells.
pub(super) fn cells_of(line: &[Glyph]) -> impl Iterator<Item = &Glyph> {
    line.iter().filter(|glyph| !is_filler(glyph.letter))
}

/// What may be the symbols of a line's cells, before it is known how they are parted.
fn symbols_of(line: &[Glyph]) -> impl Iterator<Item = String> {
    line.split(|glyph| is_filler(glyph.letter)).flat_map(|token| {
        let word = Some(token).filter(|token| token.len() > 1).and_then(|token| word_symbol(&string(token)));
        let letters = if word.is_some() { &[] } else { token };
        word.into_iter().chain(letters.iter().map(|glyph| glyph.letter.into()))
    })
}

pub(super) fn count_cells(line: &[Glyph]) -> usize {
    symbols_of(line).count()
}

fn has_cells(line: &[Glyph], declared: &Symbols) -> bool {
    line.iter()
        .any(|glyph| !is_filler(glyph.letter) || !glyph.is_blank() && declared.has_letter(glyph.letter))
}

/// Whether letters are a word, as opposed to cells, which repeat.
fn is_word(letters: &[Glyph], declared: &Symbols) -> bool {
    let different =
        BTreeSet::from_iter(letters.iter().filter(|glyph| !glyph.is_lost()).map(|glyph| glyph.letter));
    let is_unusual = |&letter: &char| !is_usual_letter(letter) && !declared.has_letter(letter);
    // Lost bytes lengthen a word, but may be cells, so they do not make it unusual.
    let count = different.len() + letters.iter().filter(|glyph| glyph.is_lost()).count();
    (count > 4 || count > 2 && 2 * count > letters.len()) && different.iter().any(is_unusual)
        || different.iter().filter(|letter| ('\u{3040}'..'\u{ff00}').contains(letter)).count() > 1
}

/// Whether the text has only such cells as `peg` and `false`.
fn are_named_cells(text: &str) -> bool {
    text.split(|letter: char| letter.is_whitespace() || letter == ',')
        .all(|word| word.is_empty() || word.len() > 2 && word_symbol(word).is_some())
}

/// Where the first word of a line begins, if it has one. A word such as `peg` may be a cell, but not in `1 is a peg`.
fn first_word(line: &[Glyph], declared: &Symbols) -> Option<usize> {
    let text = string(trimmed(line)).replace("::", ".");
    let is_phrase = |field: &str| field.split_whitespace().nth(1).is_some();
    let is_legend = text.contains(['=', ':'])
        || text.contains(" is ")
        || [',', '|'].into_iter().any(|separator| {
            text.split(separator).nth(1).is_some() && text.trim_matches('|').split(separator).any(is_phrase)
        })
        || text.contains(" - ")
        || text.split(is_filler).filter(|token| !token.is_empty()).count() < 3
            && !(text.contains([' ', ',']) && are_named_cells(&text));
    let mut at = 0;
    for token in line.split(|glyph| is_filler(glyph.letter) && glyph.letter != ':') {
        let mut runs = token.split(|glyph| !glyph.letter.is_alphabetic() && !glyph.is_lost());
        let text = string(token);
        let is_cell = !is_legend && (word_symbol(&text).is_some() || declared.role(&text).is_some());
        if !is_cell && runs.any(|run| run.len() > 1 && is_word(run, declared)) {
            return Some(at);
        }
        at += token.len() + 1;
    }
    None
}

pub(super) fn is_arrow(word: &[Glyph]) -> bool {
    let word = string(word);
    let head = word.trim_start_matches(['-', '=', '—']);
    head == ">" && word.len() > 1 || ["→", "⇒", "⟶", "⟹", "➔", "➡", "↓", "⇓"].contains(&head)
}

pub(super) fn no_board() -> Error {
    Error::input("the text has no board in it; draw pegs as `o` and empty holes as `.`")
}

fn holds_a_word(text: &[Glyph]) -> String {
    let text = trimmed(text);
    let message = format!(
        "this may be a row of the board, but it holds a word or a mark: `{}`; keep words apart from the rows, and put \
         a peg, an empty hole or nothing in each cell",
        string(text).escape_debug()
    );
    text[0].place.error(message).to_string()
}
