//! Questions a reading that is possible but unlikely. It stands, since someone may mean just that.

use std::collections::BTreeSet;

use super::cells::{Mark, pitch};
use super::meaning::{REMEDY, census};
use super::rows::{Rows, is_prose};
use super::symbols::{Usual, quoted, usual};
use super::text::{Line, string};
use super::{Drawing, Symbols};
use crate::board::{Board, Cell, Lattice};
use crate::units::counted;
use crate::{Error, Result};

/// Refuses a file that states a problem in a language of its own, where any drawing is only a comment.
pub(super) fn refuse_other_files(lines: &[Line]) -> Result<()> {
    let has = |word: &str| lines.iter().any(|line| string(line).to_lowercase().contains(word));
    if has("(define") && (has("(:init") || has("(:action")) {
        return Err(Error::input(
            "this is a PDDL file for a planner, and no drawing; draw the start that it states",
        ));
    }
    Ok(())
}

/// A drawing, and what it was made from.
pub(super) struct Reading<'a> {
    pub lines: &'a [Line],
    pub rows: &'a Rows,
    /// With the padding.
    pub marks: &'a [Mark],
    pub drawing: &'a Drawing,
    pub declared: &'a Symbols,
}

impl Reading<'_> {
    pub fn of_the_board(&self, has_lattice: bool) -> impl Iterator<Item = String> + use<> {
        let lattice = self.other_lattice().filter(|_| !has_lattice);
        [
            self.in_a_comment(),
            self.shifted_row(),
            self.side_by_side(),
            self.lost_goal().or_else(|| self.exchanged()),
            self.mask(),
            self.goal_in_words(),
            self.flattened(),
            self.unindented().filter(|_| !has_lattice),
            lattice,
        ]
        .into_iter()
        .flatten()
    }

    /// A start that is nearly empty, or has no jump, is likelier to be the complement of what was meant.
    pub fn of_the_start(&self) -> Option<String> {
        let Drawing { board, position, symbols, .. } = self.drawing;
        let (holes, pegs) = (board.hole_count(), position.peg_count());
        if self.declared.peg.len() + self.declared.hole.len() > 0 || pegs == holes || pegs == 0 {
            return None;
        }
        let (is_stuck, pegs_text) = (position.legal_jumps(board).is_empty(), counted(pegs, "peg"));
        let fault = match position.complement().legal_jumps(board).is_empty() {
            false if is_stuck => format!("the start has {pegs_text} and no legal jump"),
            false if 3 * pegs < holes && (pegs <= 2 || pegs <= 4 && 8 * pegs <= holes) => {
                format!("the start has only {pegs_text}")
            }
            _ if is_stuck && holes > 4 => {
                return Some("the start has no legal jump; check the diagram".into());
            }
            _ => return None,
        };
        Some(format!("{fault}; if {} is the peg, this is the complement, so {REMEDY}", quoted(&symbols.hole)))
    }

    fn in_a_comment(&self) -> Option<String> {
        let is_comment = |line: &Line| {
            let text = string(line);
            [";", "//", "%", "-- ", "# "].iter().any(|opening| text.trim().starts_with(opening))
                && !text.trim().ends_with('#')
        };
        let own = BTreeSet::from_iter(self.marks.iter().map(|mark| mark.place.line));
        let is_own = |line: &&Line| line.first().is_some_and(|glyph| own.contains(&glyph.place.line));
        let others =
            self.lines.iter().filter(|line| !is_comment(line) && is_prose(line, self.declared)).count();
        (others > 2 && self.lines.iter().filter(is_own).all(is_comment)).then(|| {
            format!(
                "the board is read from a comment at line {}, and the rest of the file is not read",
                self.marks[0].place.line
            )
        })
    }

    /// One row that would be centred like all the others if it were moved by whole cells.
    fn shifted_row(&self) -> Option<String> {
        let rows = Vec::from_iter(self.marks.chunk_by(|a, b| a.y == b.y));
        let middle = |row: &[Mark]| row[0].x + row[row.len() - 1].x;
        let mut middles = Vec::from_iter(rows.iter().map(|row| middle(row)));
        middles.sort_unstable();
        let usual = middles[middles.len() / 2];
        let [odd] = Vec::from_iter(rows.iter().filter(|row| middle(row) != usual))[..] else { return None };
        let is_whole = (middle(odd) - usual) % (2 * pitch(self.marks.iter().map(|mark| mark.x))) == 0;
        (is_whole && (rows.len() > 3 || rows.len() == 3 && rows.iter().all(|row| row.len() == odd.len())))
            .then(|| {
                let side = if middle(odd) > usual { "right" } else { "left" };
                format!(
                    "line {} stands further to the {side} than the others; check its indent",
                    odd[0].place.line
                )
            })
    }

    /// A forum may have stripped the indents of a centred board.
    fn unindented(&self) -> Option<String> {
        let rows = Vec::from_iter(self.marks.chunk_by(|a, b| a.y == b.y));
        let is_ragged = rows.len() > 3 && rows.iter().any(|row| row.len() != rows[0].len());
        (is_ragged && rows.iter().all(|row| row[0].x == rows[0][0].x && row.len() % 2 == 1)).then(|| {
            "every row starts at the left edge; if the short ones should be centred, indent them".into()
        })
    }

    /// A list that has lost its rows: it is declared with others, or is one row as long as a usual board.
    fn flattened(&self) -> Option<String> {
        let ((columns, rows), cells) = (self.drawing.board.extent(), self.marks.len());
        let sides = |line: &Line| {
            let text = string(line);
            let (before, after) = text.split_once("][")?;
            Some(
                [before.rsplit('[').next()?, after.split(']').next()?]
                    .map(|side| side.parse::<u16>().map_or(0, usize::from)),
            )
        };
        let drawn = self.marks.chunk_by(|a, b| a.y == b.y).count();
        let is_declared = self.lines.iter().filter_map(sides).any(|[a, b]| a * b == cells && a != drawn);
        let is_usual = rows == 1
            && [15, 25, 33, 37, 49].contains(&cells)
            && self.drawing.position.peg_count() + 1 == self.drawing.board.hole_count();
        (is_declared || is_usual).then(|| format!("the board is taken as {} of {columns}; if it is a flat list of other rows, put each on a line", counted(rows, "row")))
    }

    fn goal_in_words(&self) -> Option<String> {
        let names_one = |line: &&Line| {
            let text = string(line).to_lowercase();
            ["goal", "target", "finish"]
                .iter()
                .any(|word| text.split_once(word).is_some_and(|(_, rest)| rest.contains(char::is_numeric)))
        };
        let line = self.lines.iter().find(names_one).filter(|_| self.drawing.finish.is_none())?;
        Some(format!(
            "line {} speaks of a goal, which is not taken; give the finish apart",
            line[0].place.line
        ))
    }

    fn side_by_side(&self) -> Option<String> {
        let board = &self.drawing.board;
        let used = BTreeSet::from_iter(board.holes().map(|hole| board.cell(hole).0));
        let gap = (0..board.extent().0).find(|column| !used.contains(column))?;
        let is_board =
            |is_left: bool| board.holes().filter(|&hole| (board.cell(hole).0 < gap) == is_left).count() > 2;
        (is_board(true) && is_board(false)).then(|| {
            "a column without holes parts this into two boards side by side, but it is taken as one; for a start and \
             its goal, put `->` between them"
                .into()
        })
    }

    /// A symbol that appears once may mark the goal, and have been dropped or have made holes pass for padding.
    fn lost_goal(&self) -> Option<String> {
        let symbols = &self.drawing.symbols;
        let has_dropped_holes =
            symbols.off.iter().any(|off| matches!(usual(off), Usual::Ring | Usual::Faint | Usual::Hole));
        let is_suspect = |mark: &Mark| match symbols.off.contains(&mark.symbol) {
            _ if mark.symbol.chars().count() > 1 => false,
            true => ![self.marks[0].place, self.marks[self.marks.len() - 1].place].contains(&mark.place),
            false => {
                has_dropped_holes
                    && usual(&mark.symbol) == Usual::Unknown
                    && !mark.symbol.contains(char::is_numeric)
            }
        };
        let once = census(self.marks.iter())
            .into_iter()
            .filter(|(mark, count)| *count == 1 && !self.declared.has(&mark.symbol));
        let mark = once.map(|(mark, _)| mark).find(|mark| is_suspect(mark))?;
        Some(format!(
            "{} appears only once, on line {}; if it marks the goal, draw that hole like the others and give the finish apart",
            quoted(&[&mark.symbol]),
            mark.place.line
        ))
    }

    /// Padding is told by where it lies, so it may have changed places with the empty hole if it also lies among the holes.
    fn exchanged(&self) -> Option<String> {
        let symbols = &self.drawing.symbols;
        let is_guess = |mark: &Mark| {
            symbols.off.contains(&mark.symbol)
                && usual(&mark.symbol) != Usual::Wall
                && !self.declared.has(&mark.symbol)
        };
        let inner = |row: &[Mark]| {
            let is_hole = |mark: &Mark| symbols.is_hole(&mark.symbol);
            row[row.iter().position(is_hole)?..row.iter().rposition(is_hole)?]
                .iter()
                .find(|mark| is_guess(mark))
                .cloned()
        };
        let mark = self
            .marks
            .chunk_by(|a, b| a.y == b.y)
            .filter(|_| self.drawing.board.lattice() != Lattice::Triangular)
            .find_map(inner)?;
        Some(format!(
            "{} is taken as no hole, even among the holes on line {}; if it is the empty hole, {REMEDY}",
            quoted(&[&mark.symbol]),
            mark.place.line
        ))
    }

    /// A full box whose empty holes fill its corners, and little else, may be the shape of a board.
    fn mask(&self) -> Option<String> {
        let Drawing { board, position, symbols, .. } = self.drawing;
        let (width, height) = board.extent();
        let corners = [(0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1)];
        let is_empty = |cell: &Cell| board.at(*cell).is_some_and(|hole| !position.has_peg(hole));
        let (mut outside, mut open) = (BTreeSet::new(), Vec::from_iter(corners.into_iter().filter(is_empty)));
        let is_cornered = open.len() == 4;
        while let Some((x, y)) = open.pop() {
            let neighbours = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].into_iter().filter(is_empty);
            open.extend(outside.insert((x, y)).then_some(neighbours).into_iter().flatten());
        }
        let is_stairs = width == height && outside.len() as i32 == width * (width - 1) / 2;
        let is_mask = board.hole_count() as i32 == width * height
            && width.min(height) > 2
            && (is_cornered || is_stairs)
            && position.peg_count() + outside.len() + 2 >= board.hole_count()
            && 2 * position.peg_count() > board.hole_count()
            && self.declared.hole.is_empty();
        is_mask.then(|| {
            format!(
                "{} is taken as an empty hole in the corners too; if it marks what is outside the board's shape, \
                 draw no hole there",
                quoted(&symbols.hole)
            )
        })
    }

    /// A triangle or a hexagon in any corner, or a title that names other jumps.
    fn other_lattice(&self) -> Option<String> {
        let board = Some(&self.drawing.board).filter(|board| board.lattice() == Lattice::Square)?;
        let is_regular = |lean: i32| {
            let cells = board.holes().map(|hole| board.cell(hole)).map(|(x, y)| (lean * x, y));
            Board::new(Lattice::Triangular, cells).is_ok_and(|own| own.symmetries().len() >= 6)
        };
        let titles = String::from_iter(self.rows.prose.iter().map(|line| string(line).to_lowercase() + " "));
        if board.hole_count() >= 10 && (is_regular(1) || is_regular(-1))
            || ["triang", "hexag"].iter().any(|word| titles.contains(word))
        {
            return Some("pegs jump along rows and columns only; for the usual triangle or hexagon give `Lattice::Triangular`".into());
        }
        (titles.contains("diagonal") || titles.trim() == "all")
            .then(|| "pegs jump along rows and columns only, whatever the heading; for all eight ways give `Lattice::Diagonal`".into())
    }
}
