//! Lists the *assignments* of roles (peg, empty hole, no hole) to the symbols of a grid, and scores how surprising each
//! is.
//!
//! The score adds up the surprise of each symbol's role, from the table in `symbols`, and the penalties below. All
//! assignments that score near the least stay possible, so no penalty by itself can make a wrong one the only one.

use std::collections::BTreeSet;

use super::shape;
use super::symbols::{BLANK, ROLES, Role, Symbols, is_usual, is_wall, quoted, surprise};
use super::tokens::Mark;
use crate::board::{Cell, Lattice};
use crate::error::Result;

/// Two symbols both stand for a peg, or for an empty hole; or both for no hole.
const SHARED: u8 = 7;
const SHARED_OFF: u8 = 1;
/// No symbol is a peg.
const NO_PEG: u8 = 3;
/// No symbol is the empty hole, though one that usually is counts as no hole.
const NO_EMPTY: u8 = 4;
/// A blank is the empty hole beside `o`, though in the plain drawing it is no hole.
const PLAIN_BLANK: u8 = 3;
/// What is no hole lies anywhere but around the holes: this much at most.
const SCATTERED: u8 = 3;
/// What fills the corners, or frames the rest, is a hole.
const CORNERED: u8 = 5;
/// The holes fall apart.
const APART: u8 = 4;
/// A symbol that appears once marks the goal: a ringed one, a capital among its small letters, an unusual one, any.
const GOAL: [u8; 4] = [0, 1, 3, 7];
/// Nothing is listed whose symbols alone are so much more surprising than the least.
const FARTHEST: u8 = 14;

const MOST_SYMBOLS: usize = 6;

/// A role for every symbol.
#[derive(Clone, Debug, Default)]
pub(super) struct Assignment {
    pub symbols: Symbols,
    /// The symbol that marks the goal.
    pub goal: Option<String>,
    pub surprise: u8,
    /// Whether it must not be taken even if no other is near.
    pub is_guess: bool,
}

/// A grid with each of its symbols, the commonest first.
pub(super) struct SymbolCounts<'a> {
    marks: &'a [Mark],
    cells: Vec<Cell>,
    pub symbols: Vec<(&'a Mark, usize)>,
}

impl<'a> SymbolCounts<'a> {
    pub fn of(marks: &'a [Mark], declared: &Symbols) -> Result<Self> {
        let mut symbols: Vec<(&Mark, usize)> = Vec::new();
        for mark in marks {
            match symbols.iter().position(|(first, _)| first.symbol == mark.symbol) {
                Some(at) => symbols[at].1 += 1,
                None => symbols.push((mark, 1)),
            }
            if symbols.iter().filter(|(first, _)| declared.role(&first.symbol).is_none()).count()
                > MOST_SYMBOLS
            {
                return Err(mark.place.error(
                    "too many different symbols for a board, and a table of numbered holes or of a graph's neighbours \
                     is not read; draw pegs as `o` and empty holes as `.`",
                ));
            }
        }
        symbols.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        Ok(Self { marks, cells: shape::closed_up(marks.iter().map(|mark| (mark.x, mark.y))), symbols })
    }

    pub fn names(&self) -> String {
        let names = self.symbols.iter().map(|(mark, _)| &mark.symbol);
        quoted(&Vec::from_iter(names))
    }

    /// The assignments, the least surprising first.
    pub fn assignments(&self, declared: &Symbols) -> Vec<Assignment> {
        let mut assignments = vec![Assignment::default()];
        for (mark, count) in &self.symbols {
            assignments = assignments
                .iter()
                .flat_map(|assignment| self.extended(assignment, mark, *count == 1, declared))
                .collect();
            let least = assignments.iter().map(|assignment| assignment.surprise).min().unwrap_or(0);
            assignments.retain(|assignment| assignment.surprise <= least + FARTHEST);
        }
        assignments.retain(|assignment| self.suits_a_plain_drawing(assignment, declared));
        if assignments.len() > 1 {
            assignments
                .iter_mut()
                .for_each(|assignment| assignment.surprise += self.layout_surprise(assignment, declared));
        }
        assignments.sort_by_key(|assignment| assignment.surprise);
        assignments
    }

    /// Beside `o` and `.` a blank is no hole, and both are holes, unless dots pad a board that has a blank for its vacancy.
    fn suits_a_plain_drawing(
        &self,
        Assignment { symbols, goal, .. }: &Assignment,
        declared: &Symbols,
    ) -> bool {
        let count = |symbol: &str| {
            self.symbols.iter().find(|entry| entry.0.symbol == symbol).map_or(0, |entry| entry.1)
        };
        let is_plain = count(".") > 0 && count("o") + count(".") + count(BLANK) == self.marks.len();
        let corners = shape::corners(self.cells.iter().copied());
        let dotted = self
            .marks
            .iter()
            .zip(&self.cells)
            .filter(|(mark, cell)| mark.symbol == "." && corners.contains(cell));
        let is_padded = dotted.count() == 4 && (1..=2).contains(&count(BLANK)) && count("o") > count(".");
        let is_literal = symbols.of(Role::Off).iter().all(|symbol| symbol == BLANK)
            && !symbols.is(BLANK, Role::Empty)
            && goal.is_none();
        !is_plain || is_literal || is_padded || *declared != Symbols::default()
    }

    /// Each way to extend an assignment with a role for one more symbol.
    fn extended(
        &self,
        assignment: &Assignment,
        mark: &Mark,
        is_once: bool,
        declared: &Symbols,
    ) -> Vec<Assignment> {
        let (symbol, mut assignments) = (mark.symbol.as_str(), Vec::new());
        let with = |role: Role, surprise: u8| {
            let mut assignment =
                Assignment { surprise: assignment.surprise + surprise, ..assignment.clone() };
            assignment.symbols.add(symbol, role);
            assignment
        };
        if let Some(role) = declared.role(symbol) {
            let mut assignment = with(role, 0);
            declared.is(symbol, Role::Off).then(|| assignment.symbols.add(symbol, Role::Off));
            return vec![assignment];
        }
        for role in ROLES.into_iter().filter(|&role| surprise(symbol, role) < u8::MAX) {
            let (is_taken, cost) = (!assignment.symbols.of(role).is_empty(), surprise(symbol, role));
            match role {
                Role::Off => {
                    assignments.push(with(role, cost + u8::from(is_taken && symbol != BLANK) * SHARED_OFF))
                }
                _ if !declared.of(role).is_empty() => {}
                _ if is_taken => assignments.push(Assignment { is_guess: true, ..with(role, cost + SHARED) }),
                _ => assignments.push(with(role, cost)),
            }
            if is_once
                && is_taken
                && role != Role::Off
                && assignment.goal.is_none()
                && symbol != BLANK
                && !is_wall(symbol)
            {
                // A keyboard may have made a capital of the first letter of a row.
                let is_first = !self.marks.iter().any(|other| other.y == mark.y && other.x < mark.x);
                let kind = match (symbol, role) {
                    ("◎", Role::Empty) | ("◉" | "⦿", Role::Peg) => 0,
                    _ if assignment.symbols.is(&symbol.to_lowercase(), role) => 1,
                    _ => 2 + usize::from(is_usual(symbol) && symbol != "2"),
                };
                let is_guess = assignment.is_guess || kind > 1 || kind == 1 && is_first;
                assignments.push(Assignment {
                    goal: Some(symbol.into()),
                    is_guess,
                    ..with(role, GOAL[kind])
                });
            }
        }
        assignments
    }

    /// The penalties that depend on the whole assignment, and on where the symbols lie.
    fn layout_surprise(&self, Assignment { symbols, goal, .. }: &Assignment, declared: &Symbols) -> u8 {
        let (box_corners, all) =
            (shape::corners(self.cells.iter().copied()), BTreeSet::from_iter(self.cells.clone()));
        let cells = |is_wanted: &dyn Fn(&str) -> bool| {
            let wanted = self.marks.iter().zip(&self.cells).filter(|(mark, _)| is_wanted(&mark.symbol));
            Vec::from_iter(wanted.map(|(_, cell)| *cell))
        };
        let holes = shape::closed_up(cells(&|symbol| symbols.role(symbol) != Some(Role::Off)).into_iter());
        let Some(&first) = holes.first() else { return 2 * FARTHEST };
        let is_open = |symbol: &&String| declared.role(symbol).is_none() && *symbol != BLANK;
        let off = || symbols.of(Role::Off).iter().filter(is_open);
        let lacks = |role: Role| symbols.of(role).iter().all(|symbol| Some(symbol) == goal.as_ref());
        let is_plain = symbols.of(Role::Peg) == ["o"] && symbols.of(Role::Off).is_empty();
        let mut sum = u8::from(lacks(Role::Peg)) * NO_PEG
            + u8::from(
                lacks(Role::Empty)
                    && off().any(|symbol| surprise(symbol, Role::Empty) <= surprise(symbol, Role::Off)),
            ) * NO_EMPTY
            + u8::from(is_plain && symbols.is(BLANK, Role::Empty) && declared.role(BLANK).is_none())
                * PLAIN_BLANK;
        let is_whole = shape::joined(&BTreeSet::from_iter(holes.clone()), [first], Lattice::Diagonal).len()
            == holes.len();
        sum += u8::from(off().count() > 0 && !is_whole) * APART;

        let is_edge = |&(x, y): &Cell| {
            [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].iter().any(|neighbour| !all.contains(neighbour))
        };
        for symbol in self.symbols.iter().map(|(mark, _)| &mark.symbol).filter(is_open) {
            let symbol_cells = BTreeSet::from_iter(cells(&|other| other == symbol));
            let cornered = box_corners.iter().filter(|corner| symbol_cells.contains(corner)).count();
            if !symbols.is(symbol, Role::Off) {
                let frames = all.iter().filter(|cell| is_edge(cell)).all(|cell| symbol_cells.contains(cell));
                let pads = cornered == 4 && (frames || surprise(symbol, Role::Off) < 3);
                sum += u8::from(pads && self.symbols.len() > 2) * CORNERED;
            } else if !is_wall(symbol) && !shape::is_staggered(&holes) {
                let outside = BTreeSet::from_iter(cells(&|other| symbols.is(other, Role::Off)));
                let outer = shape::joined(&outside, outside.iter().copied().filter(is_edge), Lattice::Square);
                let is_regular = || shape::is_regular(&holes, 1) || shape::is_regular(&holes, -1);
                let where_it_lies = if cornered == 4 || cornered > 0 && is_regular() { 0 } else { 2 };
                sum += SCATTERED.min(where_it_lies + 2 * u8::from(!symbol_cells.is_subset(&outer)));
            }
        }
        sum
    }
}

/// The marks, and a blank for each cell without one that has marks on both sides, or lies in a box that has them.
pub(super) fn with_blanks(mut marks: Vec<Mark>) -> Vec<Mark> {
    let cells = shape::closed_up(marks.iter().map(|mark| (mark.x, mark.y)));
    let (is_staggered, all) = (shape::is_staggered(&cells), BTreeSet::from_iter(cells.iter().copied()));
    let corners @ [(_, top), (right, _), (_, bottom), _] = shape::corners(cells.iter().copied());
    let is_boxed = corners.iter().all(|corner| all.contains(corner));
    let (left, step) = (
        marks.iter().map(|mark| mark.x).min().unwrap_or(0),
        super::tokens::pitch(marks.iter().map(|mark| mark.x)),
    );
    let mut blanks = Vec::new();
    for row in marks.chunk_by(|a, b| a.y == b.y) {
        let (y, [first, last]) =
            (row[0].y, [&row[0], &row[row.len() - 1]].map(|mark| (mark.x - left) / step));
        for x in (0..=right).filter(|&x| !all.contains(&(x, y))) {
            let [above, below] =
                [(x, top)..=(x, y), (x, y)..=(x, bottom)].map(|span| all.range(span).next().is_some());
            let is_in_row = (first..last).contains(&x)
                && if is_staggered { (x - first) % 2 == 0 } else { above || below || top == bottom };
            if is_in_row || !is_staggered && if is_boxed { above || below } else { above && below } {
                blanks.push(Mark { symbol: BLANK.into(), x: left + x * step, ..row[0] });
            }
        }
    }
    marks.extend(blanks);
    marks.sort_by_key(|mark| (mark.y, mark.x));
    marks
}
