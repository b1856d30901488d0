//! Reads a stored certificate back, with its problem.

use std::cell::Cell;

use super::certificate::{Argument, Certificate, Ending, Statement};
use super::proof::{self, Cap, place};
use crate::board::listed::JumpList;
use crate::board::{Board, Finish, Lattice, Position, Problem, catalogue};
use crate::error::{Error, Message, Result};

/// The certificate and its problem, if every claim holds, and how many positions the check listed if it searched.
pub(crate) fn recheck(text: &str, cap: Cap) -> Result<(Certificate, Problem, Option<u64>)> {
    let checked = || {
        let mut certificate = proof::parse(text)?;
        let (problem, searched) = (certificate.problem.restate()?, proof::check(&certificate, cap)?);
        if let Some(Argument::Exhaustive { positions: positions @ None }) = &mut certificate.proof {
            *positions = searched.map(|searched| searched.to_string());
        }
        Ok((certificate, problem, searched))
    };
    checked().map_err(|fault: Message| Error::Check(fault.within("the certificate fails the check")))
}

impl Statement {
    /// The problem, for showing. A board that bears a catalogue name must be that board.
    fn restate(&self) -> Result<Problem, String> {
        let problem = self.problem()?;
        // The name may be that of a far larger board, which is not built.
        let (board, is_larger) = (problem.board(), Cell::new(false));
        let admit = |holes: usize| {
            is_larger.set(holes > board.hole_count());
            if is_larger.get() { Err(Error::input("")) } else { Ok(()) }
        };
        let named =
            catalogue::find(&self.board, Some(board.lattice()).filter(|_| !board.is_listed()), &admit)
                .ok()
                .flatten();
        if is_larger.get() || named.is_some_and(|named| named.board != *board) {
            return Err(self.other_holes());
        }
        Ok(problem)
    }

    fn other_holes(&self) -> String {
        format!("its holes are not those of {:?}", self.board)
    }

    fn restated_board(&self) -> Result<Board, String> {
        let lattice =
            Lattice::NAMED.iter().find(|(_, name)| *name == self.lattice).ok_or("the lattice is unknown")?.0;
        let Some(jumps) = &self.jumps else {
            let cells = self.holes.iter().map(|name| place(name).map(|(row, column)| (column, row)));
            let cells: Vec<_> = cells.collect::<Option<_>>().ok_or("a hole's name is malformed")?;
            return Board::new(lattice, cells).map_err(|error| error.to_string());
        };
        if lattice != Lattice::None || self.at.as_ref().is_some_and(|at| at.len() != self.holes.len()) {
            return Err("its lattice or its places do not fit its list of jumps".into());
        }
        let mut list = JumpList::default();
        self.holes.iter().try_for_each(|name| list.hole(name).map(drop))?;
        for [from, over, to] in jumps {
            list.jump([list.find(from)?, list.find(over)?, list.find(to)?])?;
        }
        Board::listed(list, self.at.clone())
    }

    /// The inverse of [`Self::of`].
    pub fn problem(&self) -> Result<Problem, String> {
        let problem = Ok(self.restated_board()?).and_then(|board: Board| {
            let position = |names: &[String]| {
                let holes = names.iter().map(|name| board.hole(name)).collect::<Result<Vec<_>>>()?;
                Ok::<_, Error>(Position::of(board.hole_count(), holes))
            };
            let (start, borrowed) = (position(&self.pegs)?, position(&self.borrow)?);
            let finish = match &self.finish {
                Ending::Word(_) => Finish::Any,
                Ending::Holes(holes) => Finish::Exactly(position(holes)?),
            };
            let survivor = self.survivor.as_ref().map(|name| board.hole(name)).transpose()?;
            // Within a game a borrowed peg may be away.
            let problem = Problem::new(&self.board, board, start.clone()).borrow(borrowed)?;
            problem.with_finish(finish)?.at(start).with_survivor(survivor)
        });
        let problem = problem.map_err(|error| error.to_string())?;
        if Self::of(&problem).holes == self.holes { Ok(problem) } else { Err(self.other_holes()) }
    }
}

impl Problem {
    /// The problem as the command's JSON states it.
    pub fn to_json(&self) -> String {
        serde_json::json!(Statement::of(self)).to_string()
    }

    /// The inverse of [`Self::to_json`].
    pub fn from_json(json: &str) -> Result<Self> {
        let statement: Statement =
            serde_json::from_str(json).map_err(|error| Error::input(error.to_string()))?;
        statement.problem().map_err(Error::input)
    }
}
