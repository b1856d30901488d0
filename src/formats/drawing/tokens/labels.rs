//! Column letters and row numbers, on any side of a drawing.

use std::ops::Range;

use super::is_border;
use crate::formats::drawing::symbols::Symbols;
use crate::formats::drawing::text::{Glyph, Line, erase, string};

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

/// Whether the line names the columns of rows that may have digits for cells.
pub(super) fn is_heading(line: &Line, has_digits: bool, declared: &Symbols) -> bool {
    let text = string(line);
    let parts =
        text.split(|letter: char| letter.is_whitespace() || is_border(letter) || ",;".contains(letter));
    let mut labels: Vec<String> = parts.filter(|part| !part.is_empty()).map(String::from).collect();
    // The corner above the row labels may hold anything.
    if labels.len() > 4 && !is_series(&labels) {
        labels.remove(0);
    }
    if let [packed] = &labels[..]
        && packed.len() > 2
    {
        labels = packed.chars().map(String::from).collect();
    }
    let could_be_cells = labels.iter().all(|label| declared.role(label).is_some())
        || text.contains(|letter: char| letter.is_ascii_digit())
            && labels.len() < if has_digits { 4 } else { 3 };
    is_series(&labels) && !could_be_cells
}

/// Rubs out row labels on either side.
pub(super) fn erase_labels(rows: &mut [Line], headed: bool, declared: &Symbols) {
    let has_digits =
        rows.iter().any(|row| row.iter().filter(|glyph| glyph.letter.is_ascii_digit()).count() > 2);
    if rows.len() < if has_digits { 4 } else { 2 } && !headed {
        return;
    }
    for is_right in [false, true] {
        let spans = Vec::from_iter(rows.iter().map(|row| label(row)));
        let text = |(row, span): (&Line, &Range<usize>)| {
            let text = string(&row[span.clone()]);
            if is_right { text.chars().rev().collect() } else { text }
        };
        let labels = Vec::from_iter(rows.iter().zip(&spans).map(text));
        if is_series(&labels) && !labels.iter().all(|label| declared.role(label).is_some()) {
            // `1.` is a label only if every row has the stop, and a blank after it.
            let stops = rows.iter().zip(&spans).all(|(row, span)| string(&row[span.end..]).starts_with(". "));
            for (row, span) in rows.iter_mut().zip(spans) {
                erase(&mut row[span.start..span.end + usize::from(stops)], |_| true);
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
