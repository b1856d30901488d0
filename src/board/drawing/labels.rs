//! Column letters and row numbers, on any side of a drawing.

use std::ops::Range;

use super::Symbols;
use super::symbols::{has_cells, is_border};
use super::text::{Glyph, Line, erase, string};

/// The place of a label in its series: `3`, `c` and `V3` are all 3.
fn ordinal(label: &str) -> Option<i32> {
    let digits = label.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
    match label.as_bytes() {
        _ if !digits.is_empty() => digits.parse().ok().filter(|_| digits.len() < 4),
        letters @ ([_] | [b'a'..=b'e' | b'A'..=b'E', _]) => {
            Some(letters.iter().fold(0, |sum, letter| 26 * sum + i32::from(letter & 31)))
        }
        _ => None,
    }
}

/// Whether the labels count up from 0, 1 or `a`, or down to it.
fn is_series(labels: &[String]) -> bool {
    let Some(mut numbers) = labels.iter().map(|label| ordinal(label)).collect::<Option<Vec<_>>>() else {
        return false;
    };
    if numbers.first() > numbers.last() {
        numbers.reverse();
    }
    // Past 9, one-column labels start again from 0.
    matches!(numbers[..], [0 | 1, ..])
        && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1 || pair == [9, 0])
}

fn has_digits(rows: &[Line]) -> bool {
    rows.iter().any(|row| row.iter().filter(|glyph| glyph.letter.is_ascii_digit()).count() > 2)
}

/// Whether the line names the columns.
pub(super) fn is_heading(line: &Line, others: &[Line], declared: &Symbols) -> bool {
    let text = string(line);
    let parts =
        text.split(|letter: char| letter.is_whitespace() || is_border(letter) || ",;".contains(letter));
    let mut labels: Vec<String> = parts.filter(|part| !part.is_empty()).map(String::from).collect();
    // The corner above the row labels may hold anything.
    if labels.len() > 4 && !is_series(&labels) {
        labels.remove(0);
    }
    if let [packed] = &labels[..] {
        labels = packed.chars().map(String::from).collect();
    }
    let could_be_cells = labels.iter().all(|label| declared.is_hole(label))
        || text.contains(|letter: char| letter.is_ascii_digit())
            && labels.len() < if has_digits(others) { 4 } else { 3 };
    is_series(&labels) && !could_be_cells
}

/// Rubs out row labels on either side.
pub(super) fn erase_labels(rows: &mut [Line], headed: bool, declared: &Symbols) {
    let drawn: Vec<usize> = (0..rows.len()).filter(|&row| has_cells(&rows[row], declared)).collect();
    let enough = drawn.len() >= if has_digits(rows) { 4 } else { 2 } || headed;
    for _ in ["left", "right"] {
        let spans: Vec<Range<usize>> = drawn.iter().map(|&row| label(&rows[row])).collect();
        let text = |(&row, span): (&usize, &Range<usize>)| {
            let mut glyphs = rows[row][span.clone()].to_vec();
            glyphs.sort_by_key(|glyph| glyph.place.column);
            string(&glyphs)
        };
        let labels: Vec<String> = drawn.iter().zip(&spans).map(text).collect();
        if enough && is_series(&labels) && !labels.iter().all(|label| declared.is_hole(label)) {
            // `1.` is a label only if every row has the stop, and a blank after it.
            let stop =
                |(&row, span): (&usize, &Range<usize>)| string(&rows[row][span.end..]).starts_with(". ");
            let stops = usize::from(drawn.iter().zip(&spans).all(stop));
            for (&row, span) in drawn.iter().zip(spans) {
                erase(&mut rows[row][span.start..span.end + stops], |_| true);
            }
        }
        rows.iter_mut().for_each(|row| row.reverse());
    }
}

/// The run of digits or of letters that opens a row.
fn label(row: &[Glyph]) -> Range<usize> {
    let start = row.iter().take_while(|glyph| glyph.is_blank() || is_border(glyph.letter)).count();
    let run = |test: fn(&char) -> bool| row[start..].iter().take_while(|glyph| test(&glyph.letter)).count();
    start..start + run(char::is_ascii_digit).max(run(char::is_ascii_alphabetic))
}
