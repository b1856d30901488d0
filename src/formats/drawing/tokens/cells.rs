//! Cuts rows into cells: at separators, at blanks, or letter by letter.

use num_integer::Integer;

use super::{QUOTES, count_cells, holds_a_word, is_border, is_filler};
use crate::error::{Error, Result};
use crate::formats::drawing::symbols::{Symbols, word_symbol};
use crate::formats::drawing::text::{Glyph, Line, Place, erase, is_blank, string, trimmed};

/// Something written in a cell. `x` is in the drawing's own units.
#[derive(Clone, Debug)]
pub(in crate::formats::drawing) struct Mark {
    pub symbol: String,
    pub x: i32,
    pub y: i32,
    pub place: Place,
}

/// The rows that one line may be, as in `oo./ooo`, and with numbers that touch or end in a stop set apart.
pub(super) fn unfolded(rows: &[Line], declared: &Symbols) -> Vec<Line> {
    let parted = |separator: char| {
        let pieces = Vec::from_iter(
            rows[0].split(|glyph| glyph.letter == separator).filter(|piece| !is_blank(piece)).map(Line::from),
        );
        let are_rows = pieces.len() > 1
            && pieces.iter().filter(|piece| count_cells(piece) > 2).count() > pieces.len() / 2;
        (rows.len() == 1 && are_rows && !declared.has_letter(separator)).then_some(pieces)
    };
    let mut rows = ['/', ';', '|', ','].into_iter().find_map(parted).unwrap_or_else(|| rows.to_vec());
    let all = Vec::from_iter(rows.iter().map(|row| string(row) + " "));
    let is_number = |word: &str| word.strip_suffix('.').is_some_and(|number| number.parse::<i8>().is_ok());
    if all.iter().all(|row| row.split([' ', ',']).all(|word| word.is_empty() || is_number(word))) {
        rows.iter_mut().for_each(|row| erase(row, |letter| letter == '.'));
    }
    let is_padded = |row: &Line| {
        row.iter()
            .rev()
            .skip_while(|glyph| glyph.is_blank())
            .step_by(2)
            .all(|glyph| glyph.is_blank() || glyph.letter.is_ascii_digit())
    };
    let are_signs = |row: &String| row.split('-').skip(1).all(|rest| rest.starts_with('1'));
    if all.iter().all(are_signs)
        && all.iter().any(|row| row.contains("1-1") && row.trim().contains(' '))
        && rows.iter().all(is_padded)
    {
        let spaced = |glyph: &Glyph| {
            (glyph.letter == '-').then_some(Glyph { letter: ' ', ..*glyph }).into_iter().chain([*glyph])
        };
        rows.iter_mut().for_each(|row| *row = row.iter().flat_map(spaced).collect());
    }
    rows
}

/// See `Block::cut`.
pub(super) fn cut(mut rows: Vec<Line>, declared: &Symbols) -> Result<(Vec<Mark>, bool)> {
    rows.iter_mut()
        .for_each(|row| erase(row, |letter| QUOTES.contains(letter) && !declared.has_letter(letter)));
    let separators = [';', ',', '|', '\t'].into_iter().filter(|&letter| !declared.has_letter(letter));
    for separator in separators.filter(|&separator| separates(&rows, separator)) {
        let fields = |row: &Line| {
            let fields = row.split(|glyph| glyph.letter == separator);
            let is_named = separator == ',' && fields.clone().filter(|field| !is_blank(field)).count() > 2;
            fields.map(|field| cell(field, is_named, declared)).collect::<Option<Vec<_>>>()
        };
        if let Some(table) = rows.iter().map(fields).collect() {
            return by_index(table, separator);
        }
        // Otherwise it may only frame the rows, or part them from their labels.
        let filled = |row: &Line| {
            row.split(|glyph| glyph.letter == separator).filter(|field| !is_blank(field)).count()
        };
        if let Some(row) =
            rows.iter().find(|row| fields(row).is_none() && filled(row) > 2 && separator != '|')
        {
            return Err(Error::input(holds_a_word(row)));
        }
    }
    let words = |row: &Line| {
        let mut fields = Vec::new();
        let is_gap = |glyph: &Glyph| is_filler(glyph.letter) && glyph.letter != ':';
        for run in trimmed(row).chunk_by(|a, b| is_gap(a) == is_gap(b)) {
            match is_gap(&run[0]) {
                // A wide gap is a column of its own.
                true => fields.extend((run.len() > 3 && run.len() > 2 * usual_gap(row)).then_some(None)),
                false => fields.push(cell(run, false, declared)?),
            }
        }
        Some(fields)
    };
    let table: Option<Vec<Vec<Field>>> = rows.iter().map(words).collect();
    let is_line = |letter| (is_border(letter) || ",;".contains(letter)) && !declared.has_letter(letter);
    rows.iter_mut().for_each(|row| erase(row, is_line));
    // With a mark in every cell the spacing is free, unless it staggers the rows.
    if let Some(mut table) = table.filter(|table| table.iter().any(|row| row.len() > 2)) {
        if rows.iter().any(|row| row.windows(2).any(|pair| !pair[0].is_blank() && !pair[1].is_blank())) {
            return by_index(table, ' ');
        }
        table.iter_mut().for_each(|row| row.retain(Option::is_some));
        let columns = |row: &Vec<Field>| Vec::from_iter(row.iter().flatten().map(|(_, place)| place.column));
        let is_uneven =
            |row: &Vec<Field>| columns(row).windows(3).any(|three| three[0] + three[2] != 2 * three[1]);
        if table.iter().all(|row| row.len() == table[0].len())
            && table.iter().any(is_uneven)
            && table.iter().any(|row| columns(row) != columns(&table[0]))
            && pitch(by_column(&rows, 8).iter().map(|mark| mark.x)) == 1
        {
            return by_index(table, ' ');
        }
    }
    let mut marks = with_tabs(&rows)?;
    drop_connectors(&mut marks, declared);
    Ok((marks, false))
}

/// The middle one of a row's gaps, by length.
fn usual_gap(row: &[Glyph]) -> usize {
    let gaps = trimmed(row).split(|glyph| !glyph.is_blank()).map(<[_]>::len);
    let mut gaps = Vec::from_iter(gaps.filter(|&gap| gap > 0));
    gaps.sort_unstable();
    gaps.get(gaps.len() / 2).copied().unwrap_or(0)
}

/// Whether the letter parts the cells, as opposed to framing or indenting the rows.
fn separates(rows: &[Line], separator: char) -> bool {
    let count = |row: &[Glyph]| row.iter().filter(|glyph| glyph.letter == separator).count();
    match separator {
        '|' => rows.iter().all(|row| count(row) > 1 && count(row) == count(&rows[0])),
        '\t' => rows.iter().any(|row| count(trimmed(row)) > 0),
        _ => 2 * rows.iter().filter(|row| count(row) > 0).count() > rows.len(),
    }
}

/// A symbol and its place, or nothing for an empty field.
type Field = Option<(String, Place)>;

/// `None` if the text is more than one cell. Where cells are `is_named`, any name is one.
fn cell(text: &[Glyph], is_named: bool, declared: &Symbols) -> Option<Field> {
    let is_inked =
        |glyph: &Glyph| !glyph.is_blank() && (!is_border(glyph.letter) || declared.has_letter(glyph.letter));
    let Some((first, last)) = text.iter().position(is_inked).zip(text.iter().rposition(is_inked)) else {
        return Some(None);
    };
    let (text, word) = (&text[first..=last], string(&text[first..=last]));
    let name = word.rsplit(['.', ':']).next().unwrap_or(&word);
    let is_name =
        is_named && name.len() > 1 && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let symbol = match text {
        [_] => word,
        _ if is_name && word_symbol(&word).is_none() => name.into(),
        _ if declared.role(&word).is_some() => word,
        _ => word_symbol(&word)?,
    };
    Some(Some((symbol, text[0].place)))
}

fn by_index(table: Vec<Vec<Field>>, separator: char) -> Result<(Vec<Mark>, bool)> {
    let length = |row: &Vec<Field>| row.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let longest = table.iter().map(length).max().unwrap_or(0);
    let is_ragged = table.iter().any(|row| row.len() < longest);
    let is_triangle =
        is_ragged && table.len() > 2 && table.iter().zip(1..).all(|(row, count)| length(row) == count);
    // A spreadsheet may drop the empty fields that end a row, but it keeps those that begin one.
    let is_padded = separator != ' ' && table.iter().any(|row| row.first().is_some_and(Option::is_none));
    // Rows that may be centred are offered as a reading.
    let is_centred = table.len() > 3
        && table.iter().map(length).eq(table.iter().rev().map(length))
        && length(&table[0]) < length(&table[table.len() / 2]);
    let short = table
        .iter()
        .filter(|row| length(row) < longest)
        .find_map(|row| Some((length(row), row.iter().flatten().last()?.1)));
    if let Some((count, place)) = short.filter(|_| is_ragged && !is_triangle && !is_padded && !is_centred) {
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
    Ok((marks, is_triangle))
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
pub(in crate::formats::drawing) fn pitch(mut places: impl Iterator<Item = i32>) -> i32 {
    let first = places.next().unwrap_or(0);
    places.fold(0, |pitch: i32, place| pitch.gcd(&(place - first))).max(1)
}
