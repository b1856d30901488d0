//! Takes a drawing out of its wrapping: a code fence, a nested array, or string literals.

use super::Symbols;
use super::rows::{holds_a_word, is_prose};
use super::symbols::word_symbol;
use super::text::{Glyph, Line, Place, erase, is_blank, string, trimmed};
use crate::Result;

const OPEN: [char; 3] = ['[', '{', '('];
const LINE_BREAK: Glyph = Glyph { letter: '\n', place: Place { line: 0, column: 0 } };
const CLOSE: [char; 3] = [']', '}', ')'];

/// One line for each row of the board, among whatever titles there were.
pub(super) fn unwrap(lines: Vec<Line>, declared: &Symbols) -> Result<Vec<Line>> {
    let mut lines = fenced(lines.into_iter().flat_map(cut_at_quotes).collect(), declared);
    drop_dead_rows(&mut lines);
    lines.iter_mut().for_each(|line| drop_comment(line, declared));
    if unbox(&mut lines) {
        return Ok(lines);
    }
    // What stands before `= [` is a name and a type.
    let declaration = lines.iter().enumerate().find_map(|(row, line)| {
        let equals = line.iter().position(|glyph| glyph.letter == '=')?;
        line[equals..].iter().any(|glyph| OPEN.contains(&glyph.letter)).then_some((row, equals))
    });
    let mut code = lines.clone();
    if let Some((row, equals)) = declaration {
        erase(&mut code[row][..=equals], |_| true);
    }
    let stream = code.join(&LINE_BREAK);
    require_no_repeat(&stream)?;
    let mut inner = inner_lists(&stream);
    require_no_word(&inner, declared)?;
    inner.retain(|list| !is_prose(list, declared));
    let is_list = inner.len() > 1;
    let whole = inner.iter().find_map(|list| strings(list, declared).filter(|rows| rows.len() > 1));
    let mut rows = if let Some(rows) = whole.filter(|_| is_list) {
        rows
    } else if is_list {
        inner
            .iter()
            .map(|list| {
                strings(list, declared).and_then(|mut rows| rows.pop()).unwrap_or_else(|| list.to_vec())
            })
            .collect()
    } else if let Some(rows) = strings(&stream, declared) {
        require_no_mark(&stream, &rows, declared)?;
        rows
    } else if let Some(rows) = matrix(&stream, declared) {
        rows
    } else {
        code
    };
    let is_wrapping =
        |letter| OPEN.contains(&letter) || CLOSE.contains(&letter) || "\"'`‘’“”\n".contains(letter);
    rows.iter_mut().for_each(|row| erase(row, |letter| is_wrapping(letter) && !declared.has_letter(letter)));
    Ok(rows)
}

/// Gives a triple quote a line to itself, since a row may begin or end beside it.
fn cut_at_quotes(line: Line) -> Vec<Line> {
    let mut pieces = Vec::new();
    let mut rest = &line[..];
    while let Some(at) = rest.windows(3).position(|three| ["\"\"\"", "'''"].contains(&&*string(three))) {
        pieces.extend(
            [&rest[..at], &rest[at..at + 3]].into_iter().filter(|piece| !is_blank(piece)).map(Line::from),
        );
        rest = &rest[at + 3..];
    }
    pieces.extend((pieces.is_empty() || !is_blank(rest)).then(|| rest.to_vec()));
    pieces
}

/// Drops the rows of an array that are commented out, unless they all are.
fn drop_dead_rows(lines: &mut Vec<Line>) {
    let is_code =
        |line: &Line| line.iter().any(|glyph| OPEN.contains(&glyph.letter) || "\"'".contains(glyph.letter));
    let is_comment =
        |line: &Line| ["//", "#", "%"].iter().any(|opening| string(trimmed(line)).starts_with(opening));
    let is_closed = |line: &Line| trimmed(line).last().is_some_and(|glyph| glyph.letter == '#');
    if lines.iter().filter(|line| is_code(line) && !is_comment(line)).count() > 1 {
        lines.retain(|line| !is_comment(line) || !is_code(line) || is_closed(line));
    }
}

/// Refuses `[1]*5` and `"ooo"*2`.
fn require_no_repeat(stream: &[Glyph]) -> Result<()> {
    let inked = Vec::from_iter(stream.iter().filter(|glyph| glyph.letter != ' '));
    let is_repeat = |three: &&[&Glyph]| {
        "]\"'".contains(three[0].letter) && three[1].letter == '*' && ('2'..='9').contains(&three[2].letter)
    };
    let repeat = inked.windows(3).find(is_repeat);
    repeat.map_or(Ok(()), |three| {
        Err(three[1].place.error("code is not run, so this repeats nothing; write every cell out"))
    })
}

/// Refuses a list that has as many items as its neighbour, and would be dropped for a word in it.
fn require_no_word(lists: &[&[Glyph]], declared: &Symbols) -> Result<()> {
    let items = |list: &[Glyph]| {
        list.split(|glyph| glyph.letter == ',' || glyph.is_blank()).filter(|item| !item.is_empty()).count()
    };
    let rows =
        lists.windows(2).filter(|pair| items(pair[0]) > 2 && items(pair[0]) == items(pair[1])).flatten();
    let mut words = rows.flat_map(|list| list.split(|glyph| glyph.letter == ',' || glyph.is_blank()));
    let is_cell = |word: &[Glyph]| word_symbol(string(word).trim_matches(['"', '\''])).is_some();
    words
        .find(|word| is_prose(word, declared) && !is_cell(word))
        .map_or(Ok(()), |word| Err(holds_a_word(word)))
}

/// The same for a string that is mostly the symbols of the rows, and as long as one.
fn require_no_mark(stream: &[Glyph], rows: &[Line], declared: &Symbols) -> Result<()> {
    let is_symbol = |letter: char| rows.iter().flatten().any(|glyph| glyph.letter == letter);
    let is_row = |text: &&Line| {
        let known = text.iter().filter(|glyph| is_symbol(glyph.letter)).count();
        is_prose(text, declared)
            && rows.iter().any(|row| row.len() == text.len())
            && 3 * known >= 2 * text.len()
    };
    literals(stream).iter().find(is_row).map_or(Ok(()), |text| Err(holds_a_word(text)))
}

/// Each list of two or more rows, after the text before it.
pub(super) fn tables(lines: &[Line], declared: &Symbols) -> Vec<[Line; 2]> {
    let (stream, mut tables, mut end) = (lines.join(&LINE_BREAK), Vec::new(), 0);
    // For each open bracket: its place, the rows in it, and whether it has brackets.
    let mut open: Vec<(usize, usize, bool)> = Vec::new();
    for (at, glyph) in stream.iter().enumerate() {
        if OPEN.contains(&glyph.letter) {
            open.push((at, 0, false));
        } else if let Some((start, rows, has_lists)) = open.pop_if(|_| CLOSE.contains(&glyph.letter)) {
            let is_row = !has_lists
                && trimmed(&stream[start + 1..at]).len() > 1
                && !is_prose(&stream[start..at], declared);
            open.last_mut()
                .into_iter()
                .for_each(|outer| *outer = (outer.0, outer.1 + usize::from(is_row), true));
            let has_strings =
                || !has_lists && strings(&stream[start..at], declared).is_some_and(|rows| rows.len() > 1);
            if start >= end && (rows > 1 || has_strings()) {
                tables.push([stream[end..start].to_vec(), stream[start..=at].to_vec()]);
                end = at + 1;
            }
        }
    }
    tables
}

/// The first fenced block that holds more than words, or else everything outside the fences too.
fn fenced(lines: Vec<Line>, declared: &Symbols) -> Vec<Line> {
    let is_fence = |line: &Line| {
        let text = string(line);
        ["```", "\"\"\"", "'''"].iter().any(|fence| text.contains(fence))
            || text.trim().strip_prefix("~~~").is_some_and(|rest| rest.chars().all(char::is_alphabetic))
                && !declared.has_letter('~')
    };
    let mut blocks = lines.split(is_fence).skip(1).step_by(2);
    match blocks.find(|block| block.iter().any(|line| !is_blank(line) && !is_prose(line, declared))) {
        Some(block) => block.to_vec(),
        None => lines.iter().filter(|line| !is_fence(line)).cloned().collect(),
    }
}

/// Cuts `// words` or `# words` from the end of a row.
fn drop_comment(line: &mut Line, declared: &Symbols) {
    let opens = |pair: &[Glyph]| matches!([pair[0].letter, pair[1].letter], ['/', '/' | '*'] | ['#', ' ']);
    if let Some(start) = line.windows(2).rposition(opens)
        && start > 0
        && line[start - 1].is_blank()
        && !is_blank(&line[..start])
        && !is_prose(&line[..start], declared)
        && is_prose(&line[start..], declared)
    {
        line.truncate(start);
    }
}

/// Turns cells such as `[X]` and `( )` into bare symbols, if that is all that the brackets do.
fn unbox(lines: &mut [Line]) -> bool {
    let is_box = |three: &[Glyph]| OPEN.contains(&three[0].letter) && CLOSE.contains(&three[2].letter);
    let boxes: usize = lines.iter().map(|line| line.windows(3).filter(|three| is_box(three)).count()).sum();
    let opened = lines.iter().flatten().filter(|glyph| OPEN.contains(&glyph.letter)).count();
    if boxes < 3 || opened > boxes + 2 || lines.iter().any(|line| string(line).contains("],")) {
        return false;
    }
    for line in lines {
        for start in 0..line.len().saturating_sub(2) {
            if is_box(&line[start..]) && line[start + 1].is_blank() {
                line[start + 1].letter = '_';
            }
        }
        erase(line, |letter| OPEN.contains(&letter) || CLOSE.contains(&letter));
    }
    true
}

/// The contents of the innermost brackets that lie within other brackets.
fn inner_lists(stream: &[Glyph]) -> Vec<&[Glyph]> {
    let (mut lists, mut depth, mut opened) = (Vec::new(), 0usize, None);
    for (index, glyph) in stream.iter().enumerate() {
        if OPEN.contains(&glyph.letter) {
            depth += 1;
            opened = Some(index + 1);
        } else if CLOSE.contains(&glyph.letter) {
            lists.extend(opened.take().filter(|_| depth > 1).map(|start| &stream[start..index]));
            depth = depth.saturating_sub(1);
        }
    }
    lists.retain(|list| !is_blank(list));
    lists
}

/// The string literals. A written `\n` ends one.
fn literals(stream: &[Glyph]) -> Vec<Line> {
    let mut rows: Vec<Line> = Vec::new();
    for line in stream.split(|glyph| glyph.letter == '\n') {
        let quote = line.iter().map(|glyph| glyph.letter).find(|letter| ['"', '\''].contains(letter));
        let parts: Vec<&[Glyph]> = line.split(|glyph| Some(glyph.letter) == quote).collect();
        for mut text in parts[..parts.len() - 1].iter().copied().skip(1).step_by(2) {
            while let Some(end) = text.windows(2).position(|pair| string(pair) == "\\n") {
                rows.push(text[..end].to_vec());
                text = &text[end + 2..];
            }
            rows.extend((!text.is_empty()).then(|| text.to_vec()));
        }
    }
    rows
}

/// Those, if they hold rows and not single cells.
fn strings(stream: &[Glyph], declared: &Symbols) -> Option<Vec<Line>> {
    let mut rows = literals(stream);
    rows.retain(|row| !is_prose(row, declared));
    let is_row = |row: &Line| trimmed(row).len() > 2 && word_symbol(string(row).trim()).is_none();
    let single_cells = rows.iter().filter(|row| trimmed(row).len() == 1).count();
    (rows.iter().any(is_row) && single_cells <= 2).then_some(rows)
}

/// The rows of `[1 1; 1 0]`, as MATLAB and Julia write a matrix.
fn matrix(stream: &[Glyph], declared: &Symbols) -> Option<Vec<Line>> {
    let start = stream.iter().position(|glyph| glyph.letter == '[')? + 1;
    let length = stream[start..].iter().position(|glyph| glyph.letter == ']')?;
    let inside = &stream[start..start + length];
    let rows = inside.split(|glyph| glyph.letter == ';').map(|row| trimmed(row).to_vec());
    let rows: Vec<Line> = rows.filter(|row| !row.is_empty()).collect();
    (rows.len() > 1 && rows.iter().all(|row| row.len() > 2 && !is_prose(row, declared))).then_some(rows)
}
