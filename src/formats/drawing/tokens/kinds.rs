//! Tells the rows of a typed drawing from the lines around them.

use rustc_hash::FxHashMap;

use super::labels::is_heading;
use super::{BRACKETS, cells_of, count_cells, first_word, has_cells, is_arrow, is_border, is_filler};
use crate::formats::drawing::symbols::{Symbols, is_usual_letter, is_wall};
use crate::formats::drawing::text::{Glyph, Line, is_blank, string, trimmed};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Row,
    Words,
    /// A size, or the number of boards.
    Numbers,
    /// The names of the columns.
    Heading,
    /// Part of a border.
    Rule,
    Blank,
}

pub(super) fn by_itself(line: &[Glyph], declared: &Symbols) -> Kind {
    let text = string(trimmed(line));
    let draws = |letter: char| (is_border(letter) || "+=".contains(letter)) && !declared.has_letter(letter);
    let has_run = ["--", "==", "+-+", ":-", "──", "══", "━━"].iter().any(|run| text.contains(run));
    // `|-----|` may be a row of empty holes, and `+ - +` one with pegs.
    let is_rule = has_run
        && text.trim_matches('|').contains(draws)
        && !text.contains(" - ")
        && text.chars().all(|letter| draws(letter) || "- ".contains(letter));
    let is_sum = |letter: char| (letter == '=' || BRACKETS.contains(letter)) && !declared.has_letter(letter);
    match () {
        () if is_blank(line) => Kind::Blank,
        () if is_arrow(trimmed(line)) => Kind::Row,
        () if is_rule || !has_cells(line, declared) => Kind::Rule,
        () if text.split([' ', ',']).any(is_move) => Kind::Words,
        () if first_word(line, declared).is_some() || text.replace("=>", "").contains(is_sum) => Kind::Words,
        () => Kind::Row,
    }
}

fn is_move(word: &str) -> bool {
    let is_hole = |name: &str| matches!(name.as_bytes(), [b'a'..=b'l' | b'A'..=b'L', b'1'..=b'9']);
    word.contains('-') && word.split('-').all(is_hole)
}

/// Such as `#1`, `; 1` or `1.`.
fn is_serial(line: &[Glyph]) -> bool {
    let text = string(trimmed(line));
    let number = text.strip_prefix(['#', ';']).or(text.strip_suffix('.'));
    !line[0].is_blank()
        && number
            .is_some_and(|number| number.trim().parse::<u16>().is_ok_and(|serial| (1..100).contains(&serial)))
}

/// The numbers of a line that has up to four short ones and nothing else, such as `7 7`, `7x7` or `7`.
pub(super) fn numbers(line: &[Glyph]) -> Option<Vec<usize>> {
    let text = string(Some(trimmed(line)).filter(|text| text.len() < 40 && text[0].letter.is_ascii_digit())?);
    let parts = text.split(|letter: char| letter.is_whitespace() || "xX×,;:".contains(letter));
    let number =
        |part: &str| part.parse().ok().filter(|_| part.len() < 8 && (part == "0" || !part.starts_with('0')));
    let numbers: Vec<usize> = parts.filter(|part| !part.is_empty()).map(number).collect::<Option<_>>()?;
    (numbers.len() <= 4 && text.matches(['x', 'X']).count() < numbers.len().min(2)).then_some(numbers)
}

fn letters(line: &[Glyph]) -> impl Iterator<Item = char> {
    cells_of(line).map(|glyph| glyph.letter)
}

fn is_stroke(line: &[Glyph]) -> bool {
    ['-', '_', '~'].iter().any(|stroke| letters(line).all(|letter| letter == *stroke))
}

fn is_packed(line: &[Glyph]) -> bool {
    line.windows(2).any(|pair| !pair.iter().any(|glyph| is_filler(glyph.letter)))
}

/// What the rows of a text are like, leaving out those that may be strokes or numbers.
struct Rows<'a> {
    declared: &'a Symbols,
    counts: FxHashMap<char, usize>,
    widest: usize,
    is_spaced: bool,
}

/// Picks out the lines that look like rows by themselves, but not beside the others.
pub(super) fn by_context(lines: &[Line], kinds: &mut [Kind], declared: &Symbols) {
    let rows = Vec::from_iter(
        (0..lines.len()).filter(|&at| kinds[at] == Kind::Row && !is_arrow(trimmed(&lines[at]))),
    );
    let may_be_numbers = |index: usize| {
        let (line, beside) = (&lines[rows[index]], [index.checked_sub(1), Some(index + 1)]);
        let is_like = |other: &Line| {
            letters(other).all(|letter| letter.is_ascii_digit() || letter == '-')
                && count_cells(other) == count_cells(line)
        };
        let has_twin = || {
            beside
                .iter()
                .flatten()
                .filter_map(|&neighbour| rows.get(neighbour))
                .any(|&at| is_like(&lines[at]))
        };
        // Longer numbers, or more of them, may be a row of digits with its label.
        let next = rows
            .get(index + 1)
            .map(|&at| &lines[at])
            .filter(|next| letters(next).any(|letter| letter.is_ascii_digit()));
        let is_short = |numbers: Vec<usize>| match numbers[..] {
            [_] => true,
            [first, second] => first.max(second) < 100,
            _ => {
                next.is_some_and(|next| numbers[..2].contains(&count_cells(next)))
                    || index == 0 && next.is_none()
            }
        };
        numbers(line).is_some_and(is_short) && (count_cells(line) < 3 || !has_twin())
    };
    let sure = (0..rows.len()).filter(|&index| !may_be_numbers(index)).map(|index| &lines[rows[index]]);
    let sure = Vec::from_iter(sure.filter(|line| !is_stroke(line)));
    let mut all = Rows {
        declared,
        counts: FxHashMap::default(),
        widest: sure.iter().map(|line| trimmed(line).len()).max().unwrap_or(usize::MAX),
        is_spaced: !sure.iter().any(|line| is_packed(line)) && sure.iter().any(|line| count_cells(line) > 1),
    };
    sure.iter().flat_map(|line| letters(line)).for_each(|letter| *all.counts.entry(letter).or_default() += 1);
    let has_digits =
        sure.iter().filter(|line| letters(line).filter(char::is_ascii_digit).count() > 2).count() > 2;

    for (index, &at) in rows.iter().enumerate() {
        let (line, above) = (&lines[at], at.checked_sub(1).map(|above| (kinds[above], &lines[above])));
        let is_first = above.is_none_or(|(kind, _)| kind != Kind::Row);
        let is_edge = is_first || kinds.get(at + 1) != Some(&Kind::Row);
        let (count, next) =
            (count_cells(line), rows.get(index + 1).map_or(0, |&next| count_cells(&lines[next])));
        let is_apex = count == 1 && is_first && (next == 2 || next > 0 && line[0].is_blank());
        let is_count = count < 3 && next > count + 1 && !line[0].is_blank() && is_first;
        let frames = |words: usize, twin: usize| {
            kinds.get(words) == Some(&Kind::Words)
                && lines.get(twin).is_some_and(|twin| string(twin) == string(line))
        };
        let is_banner = ['*', '#', '-'].iter().any(|sign| line.iter().all(|glyph| glyph.letter == *sign));
        kinds[at] = match () {
            () if is_banner && (frames(at + 1, at + 2) || at > 1 && frames(at - 1, at - 2)) => Kind::Rule,
            () if is_stroke(line) && all.is_rule(line, above, is_edge) => Kind::Rule,
            () if (is_first || !has_digits) && next > count + 1 && is_serial(line) => Kind::Words,
            // A contest's input may end with a size of nothing.
            () if next == 0
                && count < 3
                && letters(line).all(|letter| letter == '0')
                && kinds.contains(&Kind::Numbers)
                && !line[0].is_blank() =>
            {
                Kind::Numbers
            }
            () if is_stroke(line) || is_apex => Kind::Row,
            () if is_edge && rows.len() > 1 && is_heading(line, has_digits, declared) => Kind::Heading,
            () if may_be_numbers(index) && (is_count || all.is_foreign(line) && rows.len() > 1) => {
                Kind::Numbers
            }
            () if is_first && next > 0 && rows.len() > 2 && all.is_title(line, next) => Kind::Words,
            () => Kind::Row,
        };
    }
}

impl Rows<'_> {
    fn has(&self, letter: char) -> bool {
        self.counts.contains_key(&letter) || self.declared.has_letter(letter)
    }

    /// Whether numbers have a digit that is no cell.
    fn is_foreign(&self, line: &[Glyph]) -> bool {
        letters(line)
            .any(|digit| !self.has(digit) && (digit > '2' || !self.counts.is_empty() && !self.has('1')))
    }

    /// Whether a stroke cannot be a row of empty holes.
    fn is_rule(&self, line: &[Glyph], above: Option<(Kind, &Line)>, is_edge: bool) -> bool {
        let count = count_cells(line);
        let underlines = match above {
            Some((Kind::Words, words)) => trimmed(words).len() == trimmed(line).len(),
            // Markdown rules its heading off, with as little as one hyphen a column.
            Some((Kind::Heading, _)) => string(line).contains('|'),
            _ => false,
        };
        let is_complete = self.counts.keys().filter(|letter| !is_wall(&letter.to_string())).count() > 1;
        let is_needless = is_complete && count > 2 && !letters(line).any(|letter| self.has(letter));
        underlines
            || is_needless && is_packed(line)
            || self.is_spaced && is_packed(line)
            || is_edge && count > self.widest
    }

    /// A short title, such as `all` or `12.`, has letters that no row has, and not only usual ones.
    fn is_title(&self, line: &[Glyph], next: usize) -> bool {
        let undeclared = Vec::from_iter(
            letters(line).filter(|letter| letter.is_alphanumeric() && !self.declared.has_letter(*letter)),
        );
        let is_only_here = |letter: &char| {
            self.counts
                .get(letter)
                .is_none_or(|&all| all == undeclared.iter().filter(|other| *other == letter).count())
        };
        let count = count_cells(line);
        count <= undeclared.len() + 1
            && undeclared.iter().all(is_only_here)
            && undeclared.iter().any(|&letter| !is_usual_letter(letter) || letter == '2')
            && !line.iter().any(Glyph::is_lost)
            && (count == 1 || is_packed(line) && letters(line).any(|letter| letter != undeclared[0]))
            && (count != next
                || undeclared.len() == count && count > 2
                || undeclared.iter().all(char::is_ascii_digit) && letters(line).last() == Some('.'))
    }
}
