//! Finds the board's rows among titles, size headers and borders.

use std::collections::BTreeSet;

use super::Symbols;
use super::labels::{erase_labels, is_heading};
use super::meaning::REMEDY;
use super::symbols::{has_cells, is_border, is_usual_letter, word_symbol};
use super::text::{Glyph, Line, is_blank, require_decoded, string, trimmed};
use crate::{Error, Result};

/// The board's rows, from the first to the last, with their labels rubbed out. Some may be blank.
pub(super) struct Rows {
    pub lines: Vec<Line>,
    pub prose: Vec<Line>,
    /// The lines that were taken for borders.
    rules: Vec<Line>,
    pub doubts: Vec<String>,
}

/// Whether the line has a word in it, as opposed to a run of symbols such as `ooxoo`.
pub(super) fn is_prose(line: &[Glyph], declared: &Symbols) -> bool {
    let text = string(line);
    // `peg` may be a cell of a table, but not in `X = peg` or in `1 empty, 2 peg`.
    let is_phrase = |field: &str| {
        field.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count() > 1
    };
    let is_legend = || {
        text.contains(['=', ':'])
            || text.contains(" is ")
            || text.contains(',') && text.split(',').any(is_phrase)
    };
    let is_cell = |word| word_symbol(word).is_some() && !is_legend() && text.trim() != word;
    text.split(|letter: char| !letter.is_alphabetic() && letter != char::REPLACEMENT_CHARACTER).any(|word| {
        // Lost bytes lengthen a word, but may be cells, so they do not make it unusual.
        let letters: BTreeSet<char> = word.chars().filter(|letter| letter.is_alphabetic()).collect();
        let lost = word.matches(char::REPLACEMENT_CHARACTER).count();
        let unusual =
            letters.iter().filter(|&&letter| !is_usual_letter(letter) && !declared.has_letter(letter));
        (letters.len() + lost > 2 && unusual.count() > 0 && !is_cell(word))
            || letters.iter().filter(|letter| **letter > '\u{2e80}' && **letter < '\u{ff00}').count() > 1
    })
}

pub(super) fn find(lines: Vec<Line>, declared: &Symbols) -> Result<Rows> {
    let (mut rows, mut prose) = (Vec::<Line>::new(), Vec::<Line>::new());
    let (mut title_length, mut rules, mut doubts) = (None, Vec::new(), Vec::new());
    for line in lines {
        let text = trimmed(&line);
        let underlines =
            title_length.take() == Some(text.len()) && text.iter().all(|glyph| glyph.letter == '-');
        if is_prose(&line, declared) {
            title_length = Some(text.len());
            prose.push(line);
        } else if is_rule(text, declared) {
            rules.push(line);
        } else if !underlines && (!rows.is_empty() || has_cells(text, declared)) {
            rows.push(line);
        }
    }
    drop_hyphen_rules(&mut rows);
    trim(&mut rows, declared);
    drop_lost_titles(&mut rows, declared);
    rows.iter().try_for_each(|row| require_decoded(row))?;
    take_words(&mut rows, &mut prose, declared);
    let size = take_size(&mut rows, &mut doubts, declared);
    take_words(&mut rows, &mut prose, declared);
    // Markdown rules its heading off, with as little as one hyphen a column.
    if rows.len() > 2
        && string(&rows[1]).chars().all(|letter| "|-: ".contains(letter))
        && string(&rows[0]).contains('|')
        && is_heading(&rows[0], &rows[2..], declared)
    {
        rows.remove(1);
    }
    let mut headed = false;
    for _ in ["top", "bottom"] {
        while rows.len() > 1 && is_heading(&rows[0], &rows[1..], declared) {
            headed = true;
            rows.remove(0);
            trim(&mut rows, declared);
        }
        rows.reverse();
    }
    drop_hyphen_rules(&mut rows);
    trim(&mut rows, declared);
    let (Some(first), Some(last)) = (rows.first(), rows.last()) else {
        return Err(no_board());
    };
    let between = trimmed(first)[0].place.line + 1..trimmed(last)[0].place.line;
    if let Some(text) =
        prose.iter().map(|line| trimmed(line)[0]).find(|text| between.contains(&text.place.line))
    {
        return Err(text.place.error(
            "words stand between the rows, or a row has a goal's mark; put any text above or below the board",
        ));
    }
    let drawn = rows.iter().filter(|row| !is_blank(row)).count();
    if let Some((glyph, [one, other])) = size
        && ![one, other].iter().any(|side| (drawn..=rows.len()).contains(side))
    {
        return Err(glyph.place.error(format!(
            "the size is given as {one} by {other}, but {drawn} rows follow; correct one of them"
        )));
    }
    erase_labels(&mut rows, headed, declared);
    Ok(Rows { lines: rows, prose, rules, doubts })
}

pub(super) fn no_board() -> Error {
    Error::input("the text has no board in it; draw pegs as `o` and empty holes as `.`")
}

pub(super) fn holds_a_word(text: &[Glyph]) -> Error {
    trimmed(text)[0].place.error(format!(
        "a cell of this row holds a word or a mark, in `{}`; put a peg or an empty hole there, or nothing",
        string(trimmed(text)).escape_debug()
    ))
}

impl Rows {
    /// Refuses a row that was taken for a title because words stand beside it.
    pub fn check_nothing_was_lost(&self, symbols: &Symbols) -> Result<()> {
        let rows =
            trimmed(&self.lines[0]).first().zip(self.lines.last().and_then(|line| trimmed(line).first()));
        let Some((first, last)) = rows else { return Ok(()) };
        let is_peg = |glyph: &&Glyph| glyph.letter == '+' && symbols.is_hole("+");
        if let Some(plus) = self.rules.iter().flatten().find(is_peg) {
            return Err(plus
                .place
                .error(format!("cannot tell whether this line is a border or a row; {REMEDY}")));
        }
        for line in &self.prose {
            let is_cell = |glyph: &&Glyph| symbols.is_hole(&glyph.letter.to_string());
            let cells = line.iter().filter(|glyph| !glyph.is_blank() && !",;|".contains(glyph.letter));
            let longest = cells.collect::<Vec<_>>().split(|glyph| !is_cell(glyph)).map(<[_]>::len).max();
            let place = trimmed(line)[0].place;
            let beside = place.line + 1 == first.place.line || place.line == last.place.line + 1;
            let text = trimmed(line);
            let is_banner =
                !text[0].letter.is_alphanumeric() && text[0].letter == text[text.len() - 1].letter;
            let neighbour = &self.lines[if place.line < first.place.line { 0 } else { self.lines.len() - 1 }];
            let known =
                text.iter().filter(|glyph| glyph.is_blank() || symbols.has_letter(glyph.letter)).count();
            let is_marked_row =
                text.len() == trimmed(neighbour).len() && known + 1 == text.len() && known > 2;
            if beside && (is_marked_row || is_spoilt_row(line, neighbour, symbols)) {
                return Err(holds_a_word(line));
            }
            let is_assigned = string(line).contains('=')
                && longest >= Some(neighbour.iter().filter(|glyph| is_cell(glyph)).count());
            if (beside || is_assigned) && longest >= Some(3) && !is_banner {
                return Err(place.error("a row shares its line with words; put them on a line of their own"));
            }
        }
        Ok(())
    }
}

/// Whether the line is a spreadsheet's row like its neighbour, but for cells such as `#DIV/0!`.
fn is_spoilt_row(line: &[Glyph], neighbour: &[Glyph], symbols: &Symbols) -> bool {
    let (text, neighbour) = (string(line), string(neighbour));
    [',', ';', '|', '\t'].into_iter().any(|separator| {
        let cells: Vec<&str> = text.split(separator).map(str::trim).collect();
        let is_hole = |cell: &str| symbols.is_hole(&word_symbol(cell).unwrap_or(cell.into()));
        let is_word = |cell: &str| cell.chars().filter(|letter| letter.is_alphabetic()).count() > 2;
        let known = |cell: &str| {
            is_hole(cell) || is_word(cell) || neighbour.split(separator).any(|other| other.trim() == cell)
        };
        cells.len() > 2
            && cells.len() == neighbour.split(separator).count()
            && cells.iter().any(|cell| is_hole(cell))
            && cells.iter().all(|cell| cell.is_empty() || known(cell))
    })
}

fn trim(rows: &mut Vec<Line>, declared: &Symbols) {
    let end = rows.iter().rposition(|row| has_cells(row, declared)).map_or(0, |last| last + 1);
    rows.truncate(end);
    rows.drain(..rows.iter().take_while(|row| !has_cells(row, declared)).count());
}

/// Drops lines of lost bytes with no usual symbol, if blank lines set them apart from a board that has none itself.
fn drop_lost_titles(rows: &mut Vec<Line>, declared: &Symbols) {
    let is_lost = |row: &Line| {
        row.iter().any(Glyph::is_lost)
            && !row.iter().any(|glyph| !glyph.is_blank() && is_usual_letter(glyph.letter))
    };
    let mut blocks = rows.split(|row| is_blank(row)).filter(|block| !block.iter().all(is_lost));
    if let (Some(board @ [_, _, ..]), None) = (blocks.next(), blocks.next()) {
        *rows = board.to_vec();
        trim(rows, declared);
    }
}

/// A line of a border or a grid, such as `+---+`, `=====`, `|:-:|` or `| | |`.
pub(super) fn is_rule(text: &[Glyph], declared: &Symbols) -> bool {
    let text = string(text);
    let draws = |letter: char| (is_border(letter) || "+=".contains(letter)) && !declared.has_letter(letter);
    let lone_hyphen = text.contains(" - ") || text.contains("|-|");
    let has_run = ["--", "==", "──", "══", "━━", "+-+", ":-"].iter().any(|run| text.contains(run));
    let only_borders =
        !text.is_empty() && text.chars().all(|letter| letter == ' ' || is_border(letter) && draws(letter));
    // `|-----|` may be a row of empty holes, which is for `drop_hyphen_rules` to say.
    let more_than_sides = text.trim_matches('|').contains(draws) || text.contains('+');
    only_borders
        || (has_run
            && !lone_hyphen
            && more_than_sides
            && text.chars().all(|letter| draws(letter) || "- ".contains(letter)))
}

/// Drops lines of hyphens or underscores that cannot be rows of cells.
fn drop_hyphen_rules(rows: &mut Vec<Line>) {
    for stroke in ['-', '_'] {
        let inked = |row: &Line| -> Vec<Glyph> {
            row.iter().filter(|glyph| !glyph.is_blank() && glyph.letter != '|').copied().collect()
        };
        let is_stroke = |row: &Line| {
            let inked = inked(row);
            inked.len() > 2
                && inked.iter().all(|glyph| glyph.letter == stroke)
                && string(row).contains(&String::from_iter([stroke; 2]))
        };
        let others: Vec<Vec<Glyph>> = rows.iter().filter(|row| !is_stroke(row)).map(inked).collect();
        let widest = others.iter().map(Vec::len).max().unwrap_or(usize::MAX);
        let symbols: BTreeSet<char> = others.iter().flatten().map(|glyph| glyph.letter).collect();
        let needless = symbols.len() > 1 && !symbols.contains(&stroke);
        // A row of cells may be the widest, as the middle one of a diamond is, but not at the edge.
        let edges = [rows.iter().position(|row| !is_blank(row)), rows.iter().rposition(|row| !is_blank(row))];
        let strokes = rows.iter().filter(|row| is_stroke(row)).count();
        let framed =
            edges.iter().flatten().all(|&edge| is_stroke(&rows[edge]) && inked(&rows[edge]).len() > widest);
        let spaced = others
            .iter()
            .all(|row| row.windows(2).all(|pair| pair[1].place.column > pair[0].place.column + 1))
            && widest > 1;
        if strokes < rows.len() {
            rows.retain(|row| {
                !is_stroke(row) || !(spaced || needless || framed && inked(row).len() > widest)
            });
        }
    }
}

/// Takes first lines that are short words or a problem's number, such as `all` or `1.`, if the rows have none of their letters.
fn take_words(rows: &mut Vec<Line>, prose: &mut Vec<Line>, declared: &Symbols) {
    while let [first, rest @ ..] = &rows[..] {
        let letters = || first.iter().map(|glyph| glyph.letter).filter(|letter| letter.is_alphabetic());
        let is_cell = |letter: char| {
            declared.has_letter(letter) || rest.iter().flatten().any(|glyph| glyph.letter == letter)
        };
        let is_word = first.windows(2).any(|pair| pair.iter().all(|glyph| glyph.letter.is_alphabetic()))
            && first.iter().all(|glyph| glyph.is_blank() || glyph.letter.is_alphanumeric())
            && !letters().all(is_usual_letter)
            && BTreeSet::from_iter(letters()).len() > 1
            && !letters().any(is_cell);
        let text = string(trimmed(first));
        let number = text.strip_suffix('.').filter(|number| number.parse::<u16>().is_ok());
        let is_number = number.is_some_and(|number| !number.chars().any(is_cell));
        if !(is_word || is_number) || rest.len() < 2 || is_heading(first, rest, declared) {
            return;
        }
        prose.push(rows.remove(0));
        trim(rows, declared);
    }
}

/// The numbers of a line that has up to four short ones and nothing else, such as `7 7`, `7x7` or `7`.
pub(super) fn numbers(line: &[Glyph]) -> Option<Vec<usize>> {
    let text = Some(trimmed(line))
        .filter(|text| text.len() < 40 && text.first().is_some_and(|first| first.letter.is_ascii_digit()));
    let text = string(text?);
    let parts = text
        .split(|letter: char| letter.is_whitespace() || "xX×,;:".contains(letter))
        .filter(|part| !part.is_empty());
    let numbers: Vec<usize> =
        parts.map(|part| part.parse().ok().filter(|_| part.len() < 6)).collect::<Option<_>>()?;
    (numbers.len() <= 4 && text.matches(['x', 'X']).count() < numbers.len().min(2)).then_some(numbers)
}

/// Takes a first line of numbers, and gives the first two if it has them.
fn take_size(
    rows: &mut Vec<Line>,
    doubts: &mut Vec<String>,
    declared: &Symbols,
) -> Option<(Glyph, [usize; 2])> {
    let first = trimmed(rows.first().filter(|_| rows.len() > 1)?);
    let (numbers, glyph) = (numbers(first)?, first[0]);
    let (sides, further) = numbers.split_at(numbers.len().min(2));
    let elsewhere =
        |digit: char| rows[1..].iter().flatten().filter(|glyph| glyph.letter == digit).count() > 2;
    let is_foreign = |digit: char| !elsewhere(digit) && !declared.has_letter(digit);
    let has_digits = rows[1..].iter().flatten().any(|glyph| glyph.letter.is_ascii_digit());
    let mut digits = first.iter().map(|glyph| glyph.letter).filter(char::is_ascii_digit);
    let is_size =
        sides.iter().all(|&side| side > 0 && (side < 100 || rows.iter().any(|row| row.len() >= side)))
            && (digits.clone().any(|digit| digit > '2' && is_foreign(digit))
                || !has_digits
                    && first.len() < 3
                    && digits.all(is_foreign)
                    && trimmed(&rows[1]).len() > first.len()
                || sides.len() == 2 && sides.iter().any(|side| *side > 2 && *side == rows.len() - 1))
            && (further.is_empty()
                || !is_heading(&rows[0], &rows[1..], declared) && sides.contains(&(rows.len() - 1)));
    if !is_size {
        return None;
    }
    doubts.extend((!further.is_empty()).then(|| {
        format!(
            "line {} is taken as a header with the size; its other numbers, such as a goal, are not used",
            glyph.place.line
        )
    }));
    rows.remove(0);
    trim(rows, declared);
    Some((glyph, sides.try_into().ok()?))
}
