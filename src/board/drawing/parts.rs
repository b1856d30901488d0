//! Finds where one board of a text ends and the next begins.

use std::collections::BTreeSet;

use super::labels::is_heading;
use super::rows::{is_prose, is_rule, numbers};
use super::symbols::{Usual, has_cells, usual};
use super::text::{Glyph, Line, is_blank, string, trimmed};
use super::{Symbols, code, pegs_id, printed};
use crate::board::MAX_PACKED_HOLES;

/// The lines of one board.
pub(super) struct Part {
    pub lines: Vec<Line>,
    /// Where it begins in the text.
    pub line: usize,
    /// The words between it and the board before.
    pub title: String,
}

pub(super) struct Parts {
    pub parts: Vec<Part>,
    /// Whether the text cannot also be one board.
    pub is_certain: bool,
}

impl Part {
    fn new(lines: &[Line], title: &[Line]) -> Self {
        let line = lines.iter().find_map(|line| trimmed(line).first()).map_or(0, |glyph| glyph.place.line);
        Self { lines: lines.to_vec(), line, title: title.iter().map(|line| string(line) + " ").collect() }
    }

    /// Whether its title calls it a goal.
    pub fn is_goal(&self) -> bool {
        let words = ["goal", "finish", "target", "end", "final", "ending"];
        self.title
            .to_lowercase()
            .split(|letter: char| !letter.is_alphabetic())
            .any(|word| words.contains(&word))
    }

    fn cut(&self, rows: usize) -> Vec<Self> {
        let drawn = Vec::from_iter(self.lines.iter().filter(|line| !is_blank(line)).cloned());
        drawn.chunks(rows).map(|lines| Self::new(lines, &[])).collect()
    }

    fn height(&self) -> usize {
        self.lines.iter().filter(|line| !is_blank(line)).count()
    }
}

pub(super) fn find(lines: &[Line], declared: &Symbols) -> Parts {
    let certain = |parts| Parts { parts, is_certain: true };
    let starts =
        Vec::from_iter((0..lines.len()).filter(|&at| printed::begins(&lines[at])).chain([lines.len()]));
    if starts.len() > 1 {
        return certain(starts.windows(2).map(|pair| Part::new(&lines[pair[0]..pair[1]], &[])).collect());
    }
    match pegs_id::each(lines) {
        ids if ids.is_empty() => {}
        ids => return certain(ids.iter().map(|lines| Part::new(lines, &[])).collect()),
    }
    match code::tables(lines, declared) {
        tables if tables.is_empty() => {}
        tables => {
            let parts = tables
                .into_iter()
                .map(|[title, table]| {
                    Part::new(
                        &Vec::from_iter(table.split(|glyph| glyph.letter == '\n').map(Line::from)),
                        &[title],
                    )
                })
                .collect();
            return Parts { parts, is_certain: false };
        }
    }
    let (parts, count) = blocks(lines, declared);
    let [block] = &parts[..] else { return Parts { is_certain: count == Some(parts.len()), parts } };
    let width = block.lines.iter().map(|line| cells(line).count()).max().unwrap_or(0);
    match count.filter(|&count| count > 1 && block.height().is_multiple_of(count)) {
        // A lone number may be the board's side, or its rows.
        Some(count) if count == block.height() && (count == width || has_outline(block)) => {
            return Parts { parts, is_certain: false };
        }
        Some(count) => {
            return Parts {
                is_certain: count != block.height() && count != width,
                parts: block.cut(block.height() / count),
            };
        }
        None => {}
    }
    // Boards of one row are long, and a game on one is far from full.
    let letters = Vec::from_iter(block.lines.iter().flat_map(|line| cells(line)).map(|glyph| glyph.letter));
    let is_mixed = letters
        .iter()
        .filter(|&&letter| letter != letters[0])
        .count()
        .min(letters.iter().filter(|&&letter| letter == letters[0]).count())
        > block.height();
    let is_plain = BTreeSet::from_iter(&letters).len() == 2;
    if is_plain
        && block.height() > 1
        && width >= 8.max(2 * block.height() + 2)
        && is_mixed
        && !has_outline(block)
    {
        return Parts { parts: block.cut(1), is_certain: false };
    }
    let outlines = Vec::from_iter(block.lines.iter().map(|line| outline(line)));
    let repeats = |&rows: &usize| outlines.chunks(rows).all(|own| *own == outlines[..rows]);
    match (1..=outlines.len() / 2).find(repeats).filter(|&rows| rows > 2 && block.height() == outlines.len())
    {
        Some(rows) => Parts { parts: block.cut(rows), is_certain: false },
        None => Parts { parts, is_certain: false },
    }
}

/// The same for a text that is said to hold several. Each has its goal with it.
pub(super) fn find_each(lines: &[Line], declared: &Symbols) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::new();
    for part in find(lines, declared).parts {
        match parts.last_mut().filter(|last| part.is_goal() && !last.is_goal()) {
            Some(last) => {
                let first = part.lines.iter().flatten().next().copied();
                let title = first
                    .into_iter()
                    .flat_map(|first| "goal".chars().map(move |letter| Glyph { letter, ..first }));
                last.lines.extend([title.collect()].into_iter().chain(part.lines));
            }
            None => parts.push(part),
        }
    }
    // One block of full rows is a board a row, if they are ragged, or too many to be one board.
    match &parts[..] {
        [block] if !has_outline(block) && block.lines.iter().all(|line| !is_prose(line, declared)) => {
            let widths = Vec::from_iter(block.lines.iter().map(|line| cells(line).count()));
            let is_stairs = widths.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1);
            let is_one = widths.iter().all(|&width| width == widths[0]) || is_stairs && widths.contains(&1);
            if is_one && widths.iter().sum::<usize>() <= MAX_PACKED_HOLES { parts } else { block.cut(1) }
        }
        _ => parts,
    }
}

fn cells(line: &[Glyph]) -> impl Iterator<Item = &Glyph> {
    line.iter().filter(|glyph| !glyph.is_blank() && !",;|".contains(glyph.letter))
}

/// The columns of what may be holes.
fn outline(line: &[Glyph]) -> Vec<usize> {
    let is_hole = |glyph: &&Glyph| usual(glyph.letter.encode_utf8(&mut [0; 4])) != Usual::Wall;
    cells(line).filter(is_hole).map(|glyph| glyph.place.column).collect()
}

/// Whether some rows begin further in than others, as those of one-row boards would not.
fn has_outline(block: &Part) -> bool {
    BTreeSet::from_iter(block.lines.iter().filter_map(|line| outline(line).first().copied())).len() > 1
}

/// The runs of rows between words, sizes and unusually wide gaps, and any lone number above them all.
fn blocks(lines: &[Line], declared: &Symbols) -> (Vec<Part>, Option<usize>) {
    let is_drawn = |line: &&Line| has_cells(line, declared) && !is_prose(line, declared);
    let is_mixed = |line: &&Line| {
        cells(line).any(|glyph| Some(glyph.letter) != cells(line).next().map(|first| first.letter))
    };
    let letters = |lines: &mut dyn Iterator<Item = &Line>| {
        BTreeSet::from_iter(lines.flatten().map(|glyph| glyph.letter))
    };
    let symbols =
        letters(&mut lines.iter().filter(is_drawn).filter(is_mixed).filter(|line| numbers(line).is_none()));
    let is_size = |line: &Line| {
        let is_foreign =
            |glyph: &Glyph| ('3'..='9').contains(&glyph.letter) && !declared.has_letter(glyph.letter);
        let are_digits_cells = symbols.is_empty() || symbols.iter().any(char::is_ascii_digit);
        numbers(line).is_some() && (!are_digits_cells || line.iter().any(is_foreign))
    };
    let is_stroke = |line: &Line| {
        let is_unused = |glyph: &Glyph| "-_=~`".contains(glyph.letter) && !symbols.contains(&glyph.letter);
        is_rule(trimmed(line), declared) || symbols.len() > 1 && cells(line).all(is_unused)
    };
    let is_row = |line: &Line| is_drawn(&line) && !is_size(line) && !is_stroke(line);
    let rows = Vec::from_iter((0..lines.len()).filter(|&at| is_row(&lines[at])));
    let least = rows.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or(1);
    let are_joined = |&above: &usize, &below: &usize| {
        below - above == least
            && !lines[above + 1..below].iter().any(|line| is_prose(line, declared) || is_size(line))
    };
    let (mut parts, mut end) = (Vec::new(), 0);
    for block in rows.chunk_by(are_joined) {
        let own = block[0]..block[block.len() - 1] + 1;
        if own.len() > 1
            || !is_heading(&lines[own.start], &lines[own.end..lines.len().min(own.end + 9)], declared)
        {
            parts.push(Part::new(&lines[own.clone()], &lines[end..own.start]));
            end = own.end;
        }
    }
    let above = &lines[..rows.first().copied().unwrap_or(0)];
    let count = above.iter().filter(|line| is_size(line)).find_map(|line| numbers(line));
    (parts, count.filter(|numbers| numbers.len() == 1).map(|numbers| numbers[0]))
}
