//! Finds the grids that are typed, among titles, sizes, labels and borders.

use std::collections::BTreeSet;

use super::kinds::{Kind, by_context, by_itself, numbers};
use super::{BRACKETS, Block, cells_of, count_cells, first_word, holds_a_word, is_filler};
use crate::formats::drawing::symbols::{Symbols, is_usual_letter, is_wall, word_symbol};
use crate::formats::drawing::text::{Glyph, Line, string, trimmed};

/// Each line comes with whether it is code. Those that are in no block go to `words`.
pub(super) fn blocks(lines: Vec<(Line, bool)>, declared: &Symbols, words: &mut Vec<Line>) -> Vec<Block> {
    let (mut lines, is_code): (Vec<Line>, Vec<bool>) = lines.into_iter().unzip();
    let kind = |(line, &is_code): (&mut Line, &bool)| {
        if is_code {
            return Kind::Words;
        }
        words.extend(cut_remark(line, declared));
        by_itself(line, declared)
    };
    let mut kinds = Vec::from_iter(lines.iter_mut().zip(&is_code).map(kind));
    by_context(&lines, &mut kinds, declared);

    let rows = Vec::from_iter((0..lines.len()).filter(|&at| kinds[at] == Kind::Row));
    let least = rows.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or(1);
    let are_joined = |&above: &usize, &below: &usize| {
        below - above == least
            && kinds[above + 1..below].iter().all(|kind| matches!(kind, Kind::Blank | Kind::Rule))
    };
    let (mut blocks, mut end) = (Vec::new(), 0);
    for group in rows.chunk_by(are_joined) {
        let (first, last) = (group[0], group[group.len() - 1]);
        let above =
            |kind: Kind| Vec::from_iter((end..first).filter(|&at| kinds[at] == kind).map(|at| &lines[at]));
        let header = |line: &Line| Some((trimmed(line)[0].place, numbers(line)?));
        let mut block = Block {
            title: above(Kind::Words).last().map_or(String::new(), |line| string(line)),
            headers: above(Kind::Numbers).into_iter().filter_map(header).collect(),
            is_headed: !above(Kind::Heading).is_empty(),
            is_double_spaced: least > 1 && group.len() > 1 && kinds[first + 1] == Kind::Blank,
            rows: group.iter().map(|&at| std::mem::take(&mut lines[at])).collect(),
            ..Block::default()
        };
        let letters = BTreeSet::from_iter(block.inked());
        block.is_loose = letters.len() > 8
            || letters.contains(&char::REPLACEMENT_CHARACTER)
                && !letters.iter().any(|&letter| is_usual_letter(letter) && letter != '1');
        let beside = [first.checked_sub(least).map(|at| (at, 0)), Some((last + least, group.len() - 1))];
        block.fault = beside.into_iter().flatten().find_map(|(at, row)| {
            let is_lost = match kinds.get(at)? {
                Kind::Words => may_be_a_row(&lines[at], &block.rows[row], &letters),
                Kind::Rule => letters.contains(&'+') && lines[at].iter().any(|glyph| glyph.letter == '+'),
                _ => false,
            };
            is_lost.then(|| holds_a_word(&lines[at]))
        });
        blocks.push(block);
        end = last + 1;
    }
    words.extend(lines.into_iter().zip(kinds).filter(|(_, kind)| *kind == Kind::Words).map(|(line, _)| line));
    blocks
}

/// Cuts words from the end of a row, where a comment's sign or a wide gap sets them apart.
fn cut_remark(line: &mut Line, declared: &Symbols) -> Option<Line> {
    let word = first_word(line, declared)?;
    let opens = |&at: &usize| {
        let (row, rest) = (&line[..at], string(&line[at..]));
        let is_signed = [" //", " /*", " # ", " <-", " ←"].iter().any(|sign| rest.starts_with(sign));
        let is_apart =
            rest.starts_with("  ") && rest.split_whitespace().nth(1).is_some() && count_cells(row) > 2;
        (is_signed || is_apart) && by_itself(row, declared) == Kind::Row
    };
    let at = (word.saturating_sub(12)..word).rev().find(opens)?;
    Some(line.split_off(at))
}

/// Whether a line of words beside a block has the looks of one of its rows.
fn may_be_a_row(line: &[Glyph], neighbour: &[Glyph], letters: &BTreeSet<char>) -> bool {
    let is_cell = |glyph: &Glyph| letters.contains(&glyph.letter);
    let is_gap = |glyph: &Glyph| is_filler(glyph.letter) || BRACKETS.contains(glyph.letter);
    let tokens = Vec::from_iter(line.split(is_gap).filter(|token| !token.is_empty()));
    let is_hole = |glyph: &&Glyph| !is_wall(&glyph.letter.to_string());
    let run = |run: &[&[Glyph]]| run.iter().copied().flatten().filter(is_hole).count();
    let longest = tokens.split(|token| !token.iter().all(is_cell)).map(run).max().unwrap_or(0);
    let (text, cells) = (trimmed(line), Vec::from_iter(cells_of(line)));
    let is_banner =
        tokens.len() > 2 && string(tokens[0]) == string(tokens[tokens.len() - 1]) && tokens[0].len() > 1;
    let has_a_mark = cells.len() > 2 && cells.iter().filter(|glyph| !is_cell(glyph)).count() == 1;
    let fields = |line: &[Glyph], separator: char| {
        string(line).split(separator).map(|field| field.trim().to_owned()).collect::<Vec<_>>()
    };
    let is_spoilt = [',', ';', '|', '\t'].into_iter().any(|separator| {
        let (row_fields, others) = (fields(text, separator), fields(trimmed(neighbour), separator));
        let is_cell =
            |field: &String| !field.is_empty() && (others.contains(field) || word_symbol(field).is_some());
        row_fields.len() > 2 && row_fields.len() == others.len() && row_fields.iter().any(is_cell)
    });
    longest > 2 && !is_banner || has_a_mark || is_spoilt
}
