//! Finds where one problem of a text ends and the next begins.

use std::collections::BTreeSet;

use super::ambiguities::USUAL_SIZES;
use super::legend::{is_goal, is_start};
use super::symbols::is_wall;
use super::text::{Glyph, Line, is_blank, trimmed};
use super::tokens::{Block, cells_of, count_cells, is_arrow};
use crate::board::MAX_PACKED_HOLES;
use crate::error::{Error, Result};

pub(super) enum Part {
    /// What pegcount has printed, a game ID or a saved game.
    Exact(Vec<Line>),
    /// A start, and perhaps its goal.
    Drawn(Block, Option<Box<Block>>),
}

impl Part {
    /// Where it begins in the text.
    pub fn line(&self) -> usize {
        match self {
            Self::Exact(lines) => lines.iter().flatten().next().map_or(0, |glyph| glyph.place.line()),
            Self::Drawn(block, _) => block.line(),
        }
    }
}

/// Refuses a text that states a board on no lattice, where any drawing is only a comment or lacks the jumps.
pub(super) fn refuse_other_files(text: &str) -> Result<()> {
    let text = text.to_lowercase();
    let cause = if text.contains("(define") && (text.contains("(:init") || text.contains("(:action")) {
        "this is a PDDL file for a planner, and no drawing; give it as the board, with nothing before its `(define`"
    } else if text.contains(", no lattice, ") || text.contains("\"lattice\":\"none\"") {
        "this is a board on no lattice, and no drawing; give its own file, or the JSON of one answer, as the board"
    } else {
        return Ok(());
    };
    Err(Error::input(cause))
}

/// How many holes the board has, if the text may be positions as `export` lists them.
pub(super) fn as_positions(text: &str, is_each: bool) -> Option<usize> {
    let lines =
        text.lines().map(|line| line.trim_matches(['\u{feff}', '\r'])).filter(|line| !line.trim().is_empty());
    let mut lines = Vec::from_iter(
        lines.map(|line| line.split([',', ';', '\t']).next().unwrap_or(line).trim_end().trim_matches('"')),
    );
    let is_headed = *lines.first()? == "position";
    lines.drain(..usize::from(is_headed));
    let (holes, pegs) = (lines.first()?.len(), |line: &str| line.matches('o').count());
    if !lines.iter().all(|line| line.len() == holes && line.chars().all(|letter| "o.".contains(letter))) {
        return None;
    }
    let is_level = lines.len() > 1
        && lines.iter().all(|line| pegs(line) == pegs(lines[0]))
        && BTreeSet::from_iter(&lines).len() == lines.len();
    let is_long = holes * lines.len() > MAX_PACKED_HOLES || holes >= 8.max(2 * lines.len() + 2);
    (is_headed
        || USUAL_SIZES.contains(&holes) && is_long
        || is_level && (is_long || is_each && (holes > 7 || holes > 3 && lines.is_sorted())))
    .then_some(holes)
}

/// The problems in the blocks. For `is_each` the text is said to hold several.
pub(super) fn of(blocks: Vec<Block>, is_each: bool) -> Result<Vec<Part>> {
    let (mut parts, is_alone) = (Vec::<Part>::new(), blocks.len() == 1);
    let mut follows_arrow = false;
    for block in blocks {
        let (title, is_after_arrow) = (block.title.clone(), std::mem::take(&mut follows_arrow));
        if let Some([start, goal]) = at_arrow(&block) {
            // An arrow on a line of its own may be a block by itself.
            let [start, goal] = [start, goal].map(|half| Some(half).filter(|half| !half.rows.is_empty()));
            parts.extend(start.map(|start| Part::Drawn(start, None)));
            match (parts.last_mut(), goal) {
                (Some(Part::Drawn(_, last_goal @ None)), Some(goal)) => *last_goal = Some(goal.into()),
                (_, Some(goal)) => parts.push(Part::Drawn(goal, None)),
                (_, None) => follows_arrow = true,
            }
            continue;
        }
        match parts.last_mut() {
            Some(Part::Drawn(last, goal @ None))
                if is_after_arrow || is_goal(&title) && !is_goal(&last.title) =>
            {
                *goal = Some(block.into())
            }
            Some(Part::Drawn(last, goal @ None)) if is_goal(&last.title) && is_start(&title) => {
                *goal = Some(std::mem::replace(last, block).into())
            }
            _ => match height_of_boards(&block.unlabelled(), is_alone, is_each)? {
                Some(height) => parts.extend(
                    block.rows.chunks(height).map(|rows| Part::Drawn(block.with(rows.to_vec()), None)),
                ),
                None => parts.push(Part::Drawn(block, None)),
            },
        }
    }
    Ok(parts)
}

/// What stands before an arrow and after it.
fn at_arrow(block: &Block) -> Option<[Block; 2]> {
    let mut rows = block.rows.iter().enumerate();
    let (at, arrow) =
        rows.find_map(|(at, row)| Some((at, row.split(Glyph::is_blank).find(|word| is_arrow(word))?)))?;
    let side = |keep: &dyn Fn(u32) -> bool| {
        let rows = block
            .rows
            .iter()
            .map(|row| Line::from_iter(row.iter().copied().filter(|glyph| keep(glyph.place.column))));
        rows.filter(|row| !is_blank(row)).collect()
    };
    let (first, last) = (arrow[0].place.column, arrow[arrow.len() - 1].place.column);
    let halves = match trimmed(&block.rows[at]).len() == arrow.len() {
        true => [block.rows[..at].to_vec(), block.rows[at + 1..].to_vec()],
        false => [side(&|column| column < first), side(&|column| column > last)],
    };
    Some(halves.map(|rows| block.with(rows)))
}

/// The rows of each board, if the block may be several with nothing between them. Checks any size above it.
fn height_of_boards(block: &Block, is_alone: bool, is_each: bool) -> Result<Option<usize>> {
    let (height, width) = (block.rows.len(), block.width());
    if let Some((place, numbers)) =
        block.headers.iter().rev().find(|(_, numbers)| numbers.len() > 1 && numbers[0] > 0)
    {
        return match numbers[..2].contains(&height) {
            true => Ok(None),
            false => Err(place.error(format!(
                "the header gives the size as {} by {}, but {height} rows follow; correct one of them",
                numbers[0], numbers[1]
            ))),
        };
    }
    let is_hole = |glyph: &&Glyph| !is_wall(glyph.letter.encode_utf8(&mut [0; 4]));
    let outline = |row: &Line| {
        Vec::from_iter(cells_of(row).filter(is_hole).map(|glyph| glyph.place.column - row[0].place.column))
    };
    let outlines = Vec::from_iter(block.rows.iter().map(outline));
    let is_flush = outlines.iter().all(|outline| outline.first() == outlines[0].first());
    let count = block.headers.first().map(|(_, numbers)| numbers[0]).filter(|_| is_alone);
    if let Some((place, numbers)) = block.headers.last().filter(|_| is_alone)
        && numbers[0].to_string().chars().all(|digit| block.inked().any(|letter| letter == digit))
        && (numbers[0] == 1 || numbers[0] != width && !height.is_multiple_of(numbers[0]))
    {
        return Err(place.error("cannot tell whether this is a header or a short row; leave it out, or give the row all its cells"));
    }
    if let Some(count) = count.filter(|&count| count > 0 && height.is_multiple_of(count)) {
        // The number may also be the board's side, or its rows.
        let is_one = count == 1
            || count == height && (count == width && count * width <= MAX_PACKED_HOLES || !is_flush);
        return Ok((!is_one).then_some(height / count));
    }
    let repeats = |&rows: &usize| {
        height.is_multiple_of(rows) && outlines.chunks(rows).all(|chunk| *chunk == outlines[..rows])
    };
    if let Some(rows) = (1..=(height / 2).min(32)).find(repeats).filter(|&rows| rows > 2) {
        return Ok(Some(rows));
    }
    // Boards of one row are long, or of any lengths, or too many to be one board.
    let widths = Vec::from_iter(block.rows.iter().map(|row| count_cells(row)));
    let letters = Vec::from_iter(block.inked());
    let firsts = letters.iter().filter(|&letter| *letter == letters[0]).count();
    let is_long = width >= 8.max(2 * height + 2) && firsts.min(letters.len() - firsts) > height;
    let is_stairs = widths.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1) && widths.contains(&1);
    let is_ragged = widths.iter().any(|&row_width| row_width != width) && !is_stairs;
    let is_many = is_ragged
        || block.is_double_spaced
        || letters.len() > MAX_PACKED_HOLES && widths.iter().sum::<usize>() > MAX_PACKED_HOLES;
    let is_plain = BTreeSet::from_iter(&letters).len() == 2;
    Ok((is_flush && height > 1 && is_alone && (is_long && is_plain || is_each && is_many)).then_some(1))
}
