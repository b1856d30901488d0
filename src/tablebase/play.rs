//! Follows play through the file: a solution, and the odds near the end.

use num_bigint::BigUint;
use num_rational::Ratio;
use num_traits::{One, Zero};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Tablebase;
use crate::board::{Finish, Jump, Problem};
use crate::check::play::is_solution;
use crate::error::{Error, Result};

/// A hint counts the solutions if they pass through at most so many orbits.
const MOST_COUNTED: usize = 2000;

/// The solutions from a position, and the chance that random play finds one.
pub(crate) type Odds = (BigUint, Ratio<BigUint>);

impl Tablebase {
    /// A solution from a start that the file holds.
    pub(crate) fn solution(&self, problem: &Problem) -> Result<Vec<Jump>> {
        let (mut position, mut jumps) = (problem.start().bits(), Vec::<Jump>::new());
        for _ in 0..problem.solution_length() {
            // A jump that goes on with the last move makes for fewer moves.
            let goes_on = |jump: &&Jump| jumps.last().is_some_and(|last| last.to == jump.from);
            let winning = self.winning(position)?;
            let jump = *winning.iter().find(goes_on).or(winning.first()).ok_or_else(|| self.misleading())?;
            position ^= jump.mask();
            jumps.push(jump);
        }
        if is_solution(problem, &jumps) { Ok(jumps) } else { Err(self.misleading()) }
    }

    /// The odds after each legal jump, unless the solutions pass through too many orbits.
    pub(crate) fn odds_of_jumps(&self, start: u128) -> Result<Option<Vec<Odds>>> {
        let mut known = FxHashMap::default();
        let all = || self.legal(start).map(|jump| self.odds(start ^ jump.mask(), &mut known)).collect();
        (self.legal(start).all(|jump| self.knows(start ^ jump.mask())) && self.is_near_the_end(start)?)
            .then(all)
            .transpose()
    }

    pub(crate) fn require_for(&self, problem: &Problem) -> Result<()> {
        problem.refuse_survivor("a tablebase")?;
        let (stored, path) = (self.problem(), self.reader.path.display());
        let finish = |problem: &Problem| match problem.finish() {
            Finish::Exactly(finish) => problem.board().names(finish).join(","),
            Finish::Any if problem.borrowed().peg_count() == 0 => "any".into(),
            Finish::Any => format!("any, borrowing {}", problem.board().names(problem.borrowed()).join(",")),
        };
        let difference = if stored.board() != problem.board() {
            let (name, board) = (stored.name().escape_debug(), stored.board());
            let lattice = if board.is_listed() { "no".into() } else { format!("the {}", board.lattice()) };
            format!("another board: {name}, with {} holes on {lattice} lattice", board.hole_count())
        } else if stored.finishes() != problem.finishes() {
            format!("the finish {}, not {}", finish(stored), finish(problem))
        } else {
            return Ok(());
        };
        Err(Error::input(format!(
            "{path} was built for {difference}; ask about that, or build one for this problem"
        )))
    }

    pub(crate) fn misleading(&self) -> Error {
        Error::check(format!("{} breaks the move rule; build it anew", self.reader.path.display()))
    }

    fn legal(&self, position: u128) -> impl Iterator<Item = Jump> {
        self.problem()
            .board()
            .jumps()
            .iter()
            .copied()
            .filter(move |jump| position & jump.mask() == jump.needs())
    }

    fn winning(&self, position: u128) -> Result<Vec<Jump>> {
        let wins = |jump: Jump| self.has(position ^ jump.mask()).map(|wins| wins.then_some(jump)).transpose();
        self.legal(position).filter_map(wins).collect()
    }

    fn is_near_the_end(&self, start: u128) -> Result<bool> {
        let (mut seen, mut open) = (FxHashSet::default(), vec![start]);
        while let Some(position) = open.pop().filter(|_| seen.len() <= MOST_COUNTED) {
            let children = self.winning(position)?.into_iter().map(|jump| position ^ jump.mask());
            open.extend(children.filter(|&child| seen.insert(self.numbers.canonical(child))));
        }
        Ok(seen.len() <= MOST_COUNTED)
    }

    fn odds(&self, position: u128, known: &mut FxHashMap<u128, Odds>) -> Result<Odds> {
        let number = self.numbers.canonical(position);
        if let Some(odds) = known.get(&number) {
            return Ok(odds.clone());
        }
        let mut odds = (BigUint::zero(), Ratio::zero());
        if !self.has(position)? {
            return Ok(odds);
        }
        if position.count_ones() as usize == self.problem().finish_pegs() {
            return Ok((One::one(), One::one()));
        }
        for jump in self.winning(position)? {
            let (solutions, chance) = self.odds(position ^ jump.mask(), known)?;
            odds = (odds.0 + solutions, odds.1 + chance);
        }
        odds.1 /= BigUint::from(self.legal(position).count().max(1));
        known.insert(number, odds.clone());
        Ok(odds)
    }
}
