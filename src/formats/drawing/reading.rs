//! One way to read a grid, and the refusal that shows several.

use std::collections::BTreeSet;

use super::symbols::{BLANK, ROLES, Role, Symbols};
use super::tokens::Mark;
use super::{Drawing, Stated, shape};
use crate::board::{Board, Cell, Lattice, Position};
use crate::error::{Error, Remedy, Result, Setting};
use crate::units::counted;

/// The most readings that a refusal draws.
const SHOWN: usize = 6;

/// What a grid is taken to be. The options that would say so are the fields that are `is_` or `Some`.
#[derive(Clone, Default)]
pub(super) struct Reading {
    pub marks: Vec<Mark>,
    pub symbols: Symbols,
    /// The symbol that marks the goal.
    pub goal: Option<String>,
    pub lattice: Option<Lattice>,
    /// The finish, as the user would have to give it.
    pub finish: Option<String>,
    /// What is in doubt, and so must be stated: the symbols, the lattice, or that the cells stand where they belong.
    pub states_symbols: bool,
    pub states_lattice: bool,
    pub is_as_drawn: bool,
    /// Whether cells have been moved, which no option does.
    pub is_moved: bool,
}

impl Reading {
    /// The marks that are holes.
    pub fn holes(&self) -> Vec<&Mark> {
        let is_off = |mark: &Mark| self.symbols.is(&mark.symbol, Role::Off);
        let is_both = |mark: &Mark| is_off(mark) && self.symbols.is(&mark.symbol, Role::Empty);
        if !self.marks.iter().any(is_both) {
            return self.marks.iter().filter(|mark| !is_off(mark)).collect();
        }
        let cells = shape::closed_up(self.marks.iter().map(|mark| (mark.x, mark.y)));
        let off = BTreeSet::from_iter(
            self.marks.iter().zip(&cells).filter(|pair| is_off(pair.0)).map(|pair| *pair.1),
        );
        let outside = shape::joined(&off, shape::corners(cells.iter().copied()), Lattice::Square);
        let is_hole =
            |(mark, cell): &(&Mark, &Cell)| !is_off(mark) || is_both(mark) && !outside.contains(cell);
        self.marks.iter().zip(&cells).filter(is_hole).map(|(mark, _)| mark).collect()
    }

    pub fn drawing(&self) -> Result<Drawing> {
        let (holes, mut notes) = (self.holes(), Vec::from_iter(self.symbols.explanation()));
        let (mut cells, is_staggered) = shape::place(&holes, self.lattice)?;
        let lattice = if is_staggered { Lattice::Triangular } else { self.lattice.unwrap_or_default() };
        if lattice == Lattice::Triangular && shape::is_regular(&cells, -1) {
            cells.iter_mut().for_each(|(x, _)| *x = -*x);
            notes.push("the board leans the other way than the triangular lattice, so it is mirrored; holes are named as in its diagram".into());
        }
        let with = |is_peg: &dyn Fn(&Mark) -> bool| {
            Vec::from_iter(cells.iter().copied().zip(holes.iter().map(|mark| is_peg(mark))))
        };
        let mut drawing =
            Drawing::of_cells(lattice, &with(&|mark| self.symbols.is(&mark.symbol, Role::Peg)))?;
        if let Some(goal) = &self.goal {
            drawing.finish = Some(Drawing::of_cells(lattice, &with(&|mark| mark.symbol == *goal))?.position);
            notes.push(format!("`{goal}` marks the goal"));
        }
        Ok(Drawing { symbols: self.symbols.clone(), notes, ..drawing })
    }

    /// This reading as a refusal offers it, with what would select it: options, or a game ID in place of the text.
    fn offer(&self, drawing: &Drawing, stated: &Stated) -> Remedy {
        let goal = drawing.finish.as_ref().filter(|_| !stated.has_finish);
        let finish = self.finish.clone().or(goal.map(|goal| drawing.board.names(goal).join(",")));
        let lattice = drawing.board.lattice();
        if self.is_moved || !stated.has_options {
            return by_id(drawing, finish);
        }
        let mut settings = Vec::new();
        for (role, setting) in ROLES.into_iter().zip([Setting::PegChar, Setting::HoleChar, Setting::OffChar])
        {
            let written = self.symbols.written(role);
            settings.extend((self.states_symbols && !written.is_empty()).then_some((setting, written)));
        }
        settings.extend(self.states_lattice.then(|| (Setting::Lattice, lattice.to_string())));
        settings.extend(self.is_as_drawn.then(|| (Setting::AsDrawn, String::new())));
        settings.extend(finish.map(|finish| (Setting::Finish, finish)));
        offered(drawing, None, settings)
    }
}

/// A position as rows of three letters: for a peg, an empty hole and no hole.
fn rows(board: &Board, position: &Position, letters: [&'static str; 3]) -> Vec<Vec<&'static str>> {
    let (columns, rows) = board.extent();
    let letter =
        |cell| board.at(cell).map_or(letters[2], |hole| letters[usize::from(!position.has_peg(hole))]);
    (0..rows).map(|y| (0..columns).map(|x| letter((x, y))).collect()).collect()
}

impl Board {
    /// A position as a game ID of Simon Tatham's Pegs, such as `3x1:PPH`, unless the board has no lattice.
    ///
    /// [`Request`](crate::Request) reads it back. It does not say which lattice.
    pub fn game_id(&self, position: &Position) -> Option<String> {
        let cells = || rows(self, position, ["P", "H", "O"]).concat().concat();
        (!self.is_listed()).then(|| format!("{}x{}:{}", self.extent().0, self.extent().1, cells()))
    }
}

/// A reading under its game ID, which selects it in place of the text.
pub(super) fn by_id(drawing: &Drawing, finish: Option<String>) -> Remedy {
    let lattice = drawing.board.lattice();
    let lattice = (lattice != Lattice::Square).then(|| (Setting::Lattice, lattice.to_string()));
    let settings = lattice.into_iter().chain(finish.map(|finish| (Setting::Finish, finish)));
    offered(drawing, drawing.board.game_id(&drawing.position), settings.collect())
}

/// A reading as a refusal shows it, with what selects it.
pub(super) fn offered(drawing: &Drawing, id: Option<String>, settings: Vec<(Setting, String)>) -> Remedy {
    let (board, position) = (&drawing.board, &drawing.position);
    let (holes, pegs) = (counted(board.hole_count(), "hole"), counted(position.peg_count(), "peg"));
    let rows =
        Vec::from_iter(rows(&drawing.board, &drawing.position, ["o", ".", BLANK]).into_iter().take(16));
    // A triangular board has its rows centred.
    let indent =
        |y: usize| " ".repeat(if board.lattice() == Lattice::Triangular { rows.len() - 1 - y } else { 0 });
    let rows = String::from_iter(
        rows.iter().enumerate().map(|(y, row)| format!("\n    {}{}", indent(y), row.join(" ").trim_end())),
    );
    let drawn = format!("    {holes}, {pegs}, {} lattice{rows}", board.lattice());
    Remedy::Reading(crate::error::Reading { board: id, settings, drawn })
}

pub(super) fn refusal(causes: &[String], readings: &[Reading], stated: &Stated) -> Error {
    let offers = readings.iter().filter_map(|reading| Some(reading.offer(&reading.drawing().ok()?, stated)));
    offers.take(SHOWN).fold(Error::input(causes.join(".\nAlso, ")), Error::or)
}

/// How unlikely a start is to be meant, since nobody sets a puzzle that is over, and few set one that is nearly so.
/// Gives how much more surprising a reading with a likelier start may be, and whether this start is trivial.
pub(super) fn implausibility(Drawing { board, position, symbols, .. }: &Drawing) -> (u8, bool) {
    let (holes, pegs) = (board.hole_count(), position.peg_count());
    let is_stuck = position.legal_jumps(board).is_empty();
    match pegs {
        1 if holes
            >= if symbols.is("o", Role::Peg) && symbols.of(Role::Empty).concat().is_ascii() {
                9
            } else {
                4
            } =>
        {
            (10, true)
        }
        2 if holes >= 15 && is_stuck => (10, true),
        _ if board.jumps().is_empty() => (10, true),
        _ if is_stuck || pegs <= 2 && 3 * pegs < holes => (4, true),
        ..=4 if 8 * pegs <= holes => (4, false),
        _ => (0, false),
    }
}

pub(super) fn is_trivial(start: &Drawing) -> bool {
    implausibility(start).1
}
