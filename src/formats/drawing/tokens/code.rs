//! Finds the grids in a program or a data file: lists of lists, and lists of strings.

use std::collections::BTreeSet;

use super::syntax::{self, Node};
use super::{BRACKETS, Block, QUOTES, are_named_cells, count_cells, first_word, has_cells, holds_a_word};
use crate::formats::drawing::symbols::{Symbols, word_symbol};
use crate::formats::drawing::text::{Glyph, Line, erase, string, trimmed};

/// The text in one piece, less its comments.
struct Code<'a> {
    glyphs: Vec<Glyph>,
    declared: &'a Symbols,
}

/// The grids, and all the lines, each with whether it is code. A program's comments are moved to `words`.
pub(super) fn take(
    mut lines: Vec<Line>,
    declared: &Symbols,
    words: &mut Vec<Line>,
) -> (Vec<Block>, Vec<(Line, bool)>) {
    let is_bracket = |glyph: &Glyph| BRACKETS.contains(glyph.letter) && !declared.has_letter(glyph.letter);
    syntax::open_block_comments(&mut lines, words);
    let is_typed = !lines.iter().flatten().any(|glyph| is_bracket(glyph) || QUOTES.contains(glyph.letter));
    if is_typed || syntax::unbox(&mut lines) {
        return (Vec::new(), lines.into_iter().map(|line| (line, false)).collect());
    }
    let lines = Vec::from_iter(lines.into_iter().flat_map(syntax::cut_at_long_strings));
    let bare = lines.iter().flat_map(|line| line[..syntax::comment(line)].iter().chain(&[Glyph::BREAK]));
    let (code, mut blocks) = (Code { glyphs: bare.copied().collect(), declared }, Vec::new());
    let whole = Node { span: 0..code.glyphs.len(), children: syntax::parse(&code.glyphs, declared) };
    code.gather(&whole, None, &mut blocks);

    let taken = BTreeSet::from_iter(
        blocks.iter().flat_map(|block| &block.rows).flatten().map(|glyph| glyph.place.line()),
    );
    let is_program = blocks.iter().any(|block| !block.is_loose);
    let lines = Vec::from_iter(lines.into_iter().map(|mut line| {
        if is_program {
            words.push(line.split_off(syntax::comment(&line)));
        }
        let is_code = |glyph: &Glyph| {
            is_bracket(glyph)
                || taken.contains(&glyph.place.line())
                || is_program && "\"';".contains(glyph.letter)
        };
        let is_code = line.iter().any(is_code);
        (line, is_code)
    }));
    if let Some(fault) = lines.iter().find_map(|(line, _)| changes_a_cell(line)) {
        blocks.iter_mut().for_each(|block| block.fault = Some(fault.clone()));
    }
    (blocks, lines)
}

fn not_run(glyph: &Glyph) -> String {
    glyph.place.error("code is not run, so this makes no cell; write every cell out").to_string()
}

/// The error for a line that assigns to one cell, such as `board[3][3] = 0`.
fn changes_a_cell(line: &[Glyph]) -> Option<String> {
    let text = string(line).replace(' ', "");
    let (target, value) = text.split_once("]=")?;
    let indices = target.split_once('[')?.1.replace("][", ",");
    let is_cell = indices.contains(',') && indices.split(',').all(|index| index.parse::<u8>().is_ok());
    (is_cell && !value.is_empty() && !value.starts_with(['[', '{', '(', '=']))
        .then(|| not_run(&trimmed(line)[0]))
}

impl Code<'_> {
    fn opening(&self, node: &Node) -> char {
        self.glyphs[node.span.start].letter
    }

    fn inside(&self, node: &Node) -> &[Glyph] {
        &self.glyphs[node.span.start + 1..node.span.end - 1]
    }

    fn is_string(&self, node: &Node) -> bool {
        QUOTES.contains(self.opening(node))
    }

    fn is_one_cell(&self, node: &Node) -> bool {
        let text = string(self.inside(node));
        self.is_string(node)
            && (text.chars().count() < 2
                || word_symbol(&text).is_some()
                || self.declared.role(&text).is_some())
    }

    /// The rows that a list or a string is, if it is any.
    fn rows(&self, node: &Node, is_nested: bool) -> Option<Vec<Line>> {
        let is_key = self.glyphs[node.span.end..].iter().find(|glyph| glyph.letter != ' ')?.letter == ':';
        match &node.children[..] {
            _ if is_key || self.is_one_cell(node) => None,
            _ if self.is_string(node) => {
                let (mut text, mut rows) = (self.inside(node), Vec::new());
                while let Some(end) =
                    text.windows(2).position(|pair| [pair[0].letter, pair[1].letter] == ['\\', 'n'])
                {
                    rows.push(text[..end].to_vec());
                    text = &text[end + 2..];
                }
                self.unless_words(rows.into_iter().chain([text.to_vec()]))
            }
            // A call, such as `list("oo.")`, or brackets around one string.
            [only] if !self.is_one_cell(only) && (self.opening(node) == '(' || self.is_string(only)) => {
                let around = [node.span.start..only.span.start, only.span.end..node.span.end];
                let is_alone =
                    !around.into_iter().any(|span| string(&self.glyphs[span]).contains([',', ':', '=', '*']));
                self.rows(only, is_nested).filter(|_| is_alone)
            }
            children if children.iter().all(|child| self.is_one_cell(child)) => {
                self.flat_list(node, is_nested)
            }
            _ => None,
        }
    }

    /// One row, unless the list is laid out as a grid. Only a nested list may have any words for its cells.
    fn flat_list(&self, node: &Node, is_nested: bool) -> Option<Vec<Line>> {
        let mut text = self.inside(node).to_vec();
        erase(&mut text, |letter| QUOTES.contains(letter) && !self.declared.has_letter(letter));
        let lines = Vec::from_iter(text.split(|glyph| "\n;".contains(glyph.letter)).map(Line::from));
        let counts = Vec::from_iter(lines.iter().map(|line| count_cells(line)).filter(|&count| count > 0));
        let before = node.span.start.checked_sub(1).map_or(' ', |at| self.glyphs[at].letter);
        let (is_call, written) =
            (before.is_alphanumeric() || before == ']', string(&text).replace("::", "."));
        if is_call && counts.iter().sum::<usize>() < 3 || written.contains([':', '=']) {
            return None;
        }
        if counts.len() > 1
            && counts.iter().any(|&count| count > 2)
            && (!is_nested || counts.iter().all(|&count| count == counts[0]))
        {
            return self.unless_words(lines);
        }
        erase(&mut text, |letter| letter == '\n');
        let items = Vec::from_iter(written.split(',').map(str::trim));
        let are_names = items.len() > 2 && !items.iter().any(|item| item.contains(' '));
        if is_nested && !is_call && (are_names || !written.trim().is_empty() && are_named_cells(&written)) {
            Some(vec![text])
        } else {
            self.unless_words([text])
        }
    }

    fn unless_words(&self, rows: impl IntoIterator<Item = Line>) -> Option<Vec<Line>> {
        let rows = Vec::from_iter(rows.into_iter().filter(|row| has_cells(row, self.declared)));
        (!rows.is_empty() && rows.iter().all(|row| first_word(row, self.declared).is_none())).then_some(rows)
    }

    /// What stands before each item of a list, and after the last.
    fn gaps(&self, list: &Node, is_whole: bool) -> Vec<&[Glyph]> {
        let starts = list.children.iter().map(|child| child.span.end);
        let ends = list.children.iter().map(|child| child.span.start).chain([list.span.end - 1]);
        let starts = [list.span.start + usize::from(!is_whole)].into_iter().chain(starts);
        starts.zip(ends).map(|(start, end)| &self.glyphs[start..end.max(start)]).collect()
    }

    /// The name or the key before a node, or else the title of its list.
    fn title(&self, node: &Node, outer: Option<&str>) -> String {
        let before = trimmed(&self.glyphs[node.span.start.saturating_sub(80)..node.span.start]);
        let written = string(before.rsplit(|glyph| ",\n{(".contains(glyph.letter)).next().unwrap_or(before));
        outer.filter(|_| !written.contains([':', '='])).map_or(written, String::from)
    }

    /// Adds the grids among the items of a list with that title, or else of the whole text.
    fn gather(&self, list: &Node, title: Option<&str>, blocks: &mut Vec<Block>) {
        let (is_whole, first) = (title.is_none(), blocks.len());
        let (gaps, items) = (self.gaps(list, is_whole), &list.children);
        let is_keyed = |gap: &[Glyph]| string(gap).replace("::", "").contains([':', '=']);
        let mut rows = Vec::from_iter(items.iter().map(|item| self.rows(item, !is_whole)));
        let lengths =
            BTreeSet::from_iter(rows.iter().flatten().flatten().map(Vec::len).filter(|&length| length > 2));
        let is_table = !is_whole && !lengths.is_empty() && !gaps.iter().any(|gap| is_keyed(gap));
        let mut fault =
            (is_table && self.opening(list) != '(').then(|| self.odd_item(list, &gaps, &rows)).flatten();
        // The name of the block that the next row may join.
        let mut open: Option<String> = None;
        for (at, item) in items.iter().enumerate() {
            let title = self.title(item, title);
            let is_like_rows = is_table && self.is_string(item) && lengths.contains(&self.inside(item).len());
            let Some(rows) =
                rows[at].take().or_else(|| is_like_rows.then(|| vec![self.inside(item).to_vec()]))
            else {
                let before = blocks.len();
                self.gather(item, Some(&title), blocks);
                open = open.filter(|_| blocks.len() == before && !self.is_string(item));
                continue;
            };
            let name = title.replace(|letter: char| !letter.is_alphabetic(), "");
            let is_near = gaps[at].iter().filter(|glyph| glyph.letter == '\n').count() < 2;
            let joins = |open_name: &String| {
                if is_keyed(gaps[at]) { *open_name == name && is_near } else { !is_whole || is_near }
            };
            let joins = std::mem::replace(&mut open, (rows.len() == 1).then(|| name.clone()))
                .is_some_and(|open_name| joins(&open_name));
            match blocks.last_mut().filter(|_| joins && rows.len() == 1) {
                Some(block) => block.rows.extend(rows),
                None => {
                    let is_loose = is_whole || is_keyed(gaps[at]) || self.opening(list) == '(';
                    blocks.push(Block { title, is_loose, ..Block::of(&rows) });
                }
            }
            let next = gaps[at + 1].iter().find(|glyph| glyph.letter != ' ');
            let is_sum = |next: &&Glyph| next.letter == '*' || next.letter == '+' && !self.is_string(item);
            fault = fault.or(next.filter(is_sum).map(not_run));
        }
        for block in &mut blocks[first..] {
            block.is_loose = if block.rows.len() > 1 { block.width() < 3 } else { block.is_loose };
            block.fault = block.fault.take().or(fault.clone());
        }
    }

    /// An item of a table that is no row: a name, or a list that is not understood. It must not just be left out.
    fn odd_item(&self, list: &Node, gaps: &[&[Glyph]], rows: &[Option<Vec<Line>>]) -> Option<String> {
        let name = gaps.iter().enumerate().find_map(|(at, gap)| {
            let parts = Vec::from_iter(gap.split(|glyph| glyph.letter == ','));
            let whole = parts.get(usize::from(at > 0)..parts.len() - usize::from(at < rows.len()))?;
            whole.iter().copied().flatten().find(|glyph| glyph.letter.is_alphabetic())
        });
        let is_odd = |(item, rows): &(&Node, &Option<Vec<Line>>)| {
            rows.is_none()
                && !self.is_string(item)
                && item.span.len() > 2
                && item.children.iter().all(|child| self.is_string(child))
        };
        let odd = list.children.iter().zip(rows).find(is_odd);
        name.map(not_run).or(odd.map(|(item, _)| holds_a_word(&self.glyphs[item.span.clone()])))
    }
}
