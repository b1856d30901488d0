//! Cuts rows into cells: at separators, at blanks, or letter by letter.

use num_integer::Integer;

use super::Symbols;
use super::rows::Rows;
use super::symbols::{has_cells, is_border, word_symbol};
use super::text::{Glyph, Line, Place, erase, is_blank, string, trimmed};
use crate::Result;

/// Something written in a cell. `x` and `y` are in the drawing's own units, which `grid` reduces.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    pub symbol: String,
    pub x: i32,
    pub y: i32,
    pub place: Place,
}

pub(super) struct Cut {
    /// In reading order.
    pub marks: Vec<Mark>,
    /// The rows are lists of one, two, three and more items.
    pub is_triangle: bool,
}

pub(super) fn cut(rows: &Rows, declared: &Symbols) -> Result<Cut> {
    let drawn: Vec<&Line> = rows.lines.iter().filter(|row| has_cells(row, declared)).collect();
    let separators = [';', ',', '|', '\t'].into_iter().filter(|&letter| !declared.has_letter(letter));
    for separator in separators.filter(|&separator| separates(&drawn, separator)) {
        let fields =
            |row: &Line| row.split(|glyph| glyph.letter == separator).map(cell).collect::<Option<Vec<_>>>();
        if let Some(table) = rows.lines.iter().filter(|row| !is_blank(row)).map(fields).collect() {
            return by_index(table, separator);
        }
    }
    let mut lines = rows.lines.clone();
    let is_line = |letter| (is_border(letter) || ",;".contains(letter)) && !declared.has_letter(letter);
    lines.iter_mut().for_each(|line| erase(line, is_line));
    let words = |row: &Line| {
        row.split(Glyph::is_blank).filter(|word| !word.is_empty()).map(cell).collect::<Option<Vec<_>>>()
    };
    let table: Option<Vec<Vec<Field>>> = lines.iter().filter(|row| !is_blank(row)).map(words).collect();
    // With a mark in every cell the spacing is free, unless it staggers the rows.
    if let Some(table) = table.filter(|table| table.iter().any(|row| row.len() > 2)) {
        let long = table.iter().flatten().flatten().any(|(symbol, _)| symbol.chars().count() > 1)
            || lines
                .iter()
                .any(|line| line.windows(2).any(|pair| !pair[0].is_blank() && !pair[1].is_blank()));
        let uneven = |row: &Vec<Field>| {
            let columns: Vec<usize> = row.iter().flatten().map(|(_, place)| place.column).collect();
            columns.windows(3).any(|three| three[0] + three[2] != 2 * three[1])
        };
        let full = table.iter().all(|row| row.len() == table[0].len());
        if long
            || full && table.iter().any(uneven) && pitch(by_column(&lines, 8).iter().map(|mark| mark.x)) == 1
        {
            return by_index(table, ' ');
        }
    }
    let mut marks = with_tabs(&lines)?;
    drop_connectors(&mut marks, declared);
    Ok(Cut { marks, is_triangle: false })
}

/// Whether the letter parts the cells, as opposed to framing or indenting the rows.
fn separates(rows: &[&Line], separator: char) -> bool {
    let count = |row: &[Glyph]| row.iter().filter(|glyph| glyph.letter == separator).count();
    match separator {
        '|' => rows.iter().all(|row| count(row) > 1 && count(row) == count(rows[0])),
        '\t' => rows.iter().any(|row| count(trimmed(row)) > 0),
        _ => 2 * rows.iter().filter(|row| count(row) > 0).count() > rows.len(),
    }
}

/// A symbol and its place, or nothing for an empty field.
type Field = Option<(String, Place)>;

/// `None` if the text is more than one cell.
fn cell(text: &[Glyph]) -> Option<Field> {
    match trimmed(text) {
        [] => Some(None),
        [glyph] => Some(Some((glyph.letter.to_string(), glyph.place))),
        word => Some(Some((word_symbol(&string(word))?, word[0].place))),
    }
}

fn by_index(table: Vec<Vec<Field>>, separator: char) -> Result<Cut> {
    let length = |row: &Vec<Field>| row.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let longest = table.iter().map(length).max().unwrap_or(0);
    let is_ragged = table.iter().any(|row| row.len() < longest);
    let is_triangle =
        is_ragged && table.len() > 2 && table.iter().zip(1..).all(|(row, count)| length(row) == count);
    // A spreadsheet may drop the empty fields that end a row, but it keeps those that begin one.
    let is_padded = separator != ' ' && table.iter().any(|row| row.first().is_some_and(Option::is_none));
    let short = table
        .iter()
        .filter(|row| length(row) < longest)
        .find_map(|row| Some((length(row), row.iter().flatten().last()?.1)));
    if let Some((count, place)) = short.filter(|_| is_ragged && !is_triangle && !is_padded) {
        return Err(place.error(format!(
            "this row ends after {count} cells but another has {longest}; give every row all its cells"
        )));
    }
    let mut marks = Vec::new();
    for (row, y) in table.into_iter().zip(0..) {
        marks.extend(
            row.into_iter()
                .zip(0..)
                .filter_map(|(field, x)| field.map(|(symbol, place)| Mark { symbol, x, y, place })),
        );
    }
    Ok(Cut { marks, is_triangle })
}

fn by_column(lines: &[Line], tab: i32) -> Vec<Mark> {
    let mut marks = Vec::new();
    for (line, y) in lines.iter().zip(0..) {
        let mut x = 0;
        for glyph in line {
            if !glyph.is_blank() {
                marks.push(Mark { symbol: glyph.letter.to_string(), x, y, place: glyph.place });
            }
            x += if glyph.letter == '\t' { tab - x % tab } else { glyph.width() };
        }
    }
    marks
}

/// Where the width of a tab matters, takes the one that centres the rows.
fn with_tabs(lines: &[Line]) -> Result<Vec<Mark>> {
    let shape = |marks: &[Mark]| marks.iter().map(|mark| mark.x - marks[0].x).collect::<Vec<_>>();
    let is_centred = |marks: &Vec<Mark>| {
        let middles: Vec<i32> =
            marks.chunk_by(|a, b| a.y == b.y).map(|row| row[0].x + row[row.len() - 1].x).collect();
        middles.windows(2).all(|pair| pair[0] == pair[1])
    };
    let [usual, others @ ..] = [8, 4, 2, 1].map(|tab| by_column(lines, tab));
    match lines.iter().flatten().find(|glyph| glyph.letter == '\t') {
        Some(tab) if shape(&usual) != shape(&others[0]) => std::iter::once(usual)
            .chain(others)
            .find(is_centred)
            .ok_or_else(|| tab.place.error("cannot tell how wide this tab is; indent the rows with blanks")),
        _ => Ok(usual),
    }
}

/// Drops the hyphens of `o-o-.`, which join cells and stand where no cell does.
fn drop_connectors(marks: &mut Vec<Mark>, declared: &Symbols) {
    let cells: Vec<&Mark> = marks.iter().filter(|mark| mark.symbol != "-").collect();
    let two_symbols = cells.iter().any(|mark| mark.symbol != cells[0].symbol);
    let joins = |row: &[Mark]| {
        let mut gaps = row.split(|mark| mark.symbol != "-");
        let (first, last) = (gaps.next(), gaps.next_back());
        [first, last].iter().flatten().all(|end| end.is_empty()) && gaps.all(|gap| !gap.is_empty())
    };
    if two_symbols && !declared.has_letter('-') && marks.chunk_by(|a, b| a.y == b.y).all(joins) {
        marks.retain(|mark| mark.symbol != "-");
    }
}

/// The widest step that meets all the places; 1 if they are all the same.
pub(super) fn pitch(mut places: impl Iterator<Item = i32>) -> i32 {
    let first = places.next().unwrap_or(0);
    places.fold(0, |pitch: i32, place| pitch.gcd(&(place - first))).max(1)
}
