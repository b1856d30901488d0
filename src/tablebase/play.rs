//! Hints and solutions from the file.

use num_bigint::BigUint;
use num_rational::Ratio;
use num_traits::{One, Zero};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Tablebase;
use crate::solve::replay::is_solution;
use crate::{Error, Finish, Hint, Jump, Objective, Options, Problem, Prospect, Result, Solution};

/// A hint counts the solutions if they pass through at most so many orbits.
const MOST_COUNTED: usize = 2000;

/// The solutions from a position, and the chance that random play finds one.
type Odds = (BigUint, Ratio<BigUint>);

impl Tablebase {
    /// As [`hint`](crate::hint), from the file alone. The problem has the file's board and finish, and any start.
    ///
    /// Every verdict is given. The solutions and the chances are given if they pass through at most 2,000 orbits.
    pub fn hint(&self, problem: &Problem) -> Result<Hint> {
        self.require_for(problem)?;
        let (start, mut known) = (problem.start().bits(), FxHashMap::default());
        let is_counted = self.is_near_the_end(start)?;
        let prospect = |jump: Jump| {
            let after = start ^ jump.mask();
            let (solutions, chance) = is_counted.then(|| self.odds(after, &mut known)).transpose()?.unzip();
            Ok(Prospect { jump, winning: Some(self.has(after)?), solutions, chance })
        };
        let hint = Hint::of(problem, problem.legal_jumps().into_iter().map(prospect).collect::<Result<_>>()?);
        if hint.solvable == Some(self.has(start)?) { Ok(hint) } else { Err(self.misleading()) }
    }

    /// As [`solve`](crate::solve()), from the file alone. The problem has the file's board and finish, and any start.
    ///
    /// If there is no solution, no play is given. If there is, any objective but [`Objective::Any`] is sought as usual.
    pub fn solve(&self, problem: &Problem, objective: Objective, options: &Options) -> Result<Solution> {
        self.require_for(problem)?;
        let (mut position, mut jumps) = (problem.start().bits(), Vec::<Jump>::new());
        if objective != Objective::Worst && !self.has(position)? {
            return Ok(Solution { solvable: Some(false), is_looked_up: true, ..Solution::default() });
        }
        if objective != Objective::Any {
            return crate::solve(problem, objective, options);
        }
        for _ in 0..problem.solution_length() {
            // A jump that goes on with the last move makes for fewer moves.
            let goes_on = |jump: &&Jump| jumps.last().is_some_and(|last| last.to == jump.from);
            let winning = self.winning(position)?;
            let jump = *winning.iter().find(goes_on).or(winning.first()).ok_or_else(|| self.misleading())?;
            position ^= jump.mask();
            jumps.push(jump);
        }
        if !is_solution(problem, &jumps) {
            return Err(self.misleading());
        }
        Ok(Solution { solvable: Some(true), jumps: Some(jumps), ..Solution::default() })
    }

    fn require_for(&self, problem: &Problem) -> Result<()> {
        let (own, path) = (self.problem(), self.reader.path.display());
        let finish = |problem: &Problem| match problem.finish() {
            Finish::Exactly(finish) => problem.board().names(finish).join(","),
            Finish::Any if problem.borrowed().peg_count() == 0 => "any".into(),
            Finish::Any => format!("any, borrowing {}", problem.board().names(problem.borrowed()).join(",")),
        };
        let difference = if own.board() != problem.board() {
            let (name, board) = (own.name().escape_debug(), own.board());
            format!(
                "another board: {name}, with {} holes on the {} lattice",
                board.hole_count(),
                board.lattice()
            )
        } else if own.finishes() != problem.finishes() {
            format!("the finish {}, not {}", finish(own), finish(problem))
        } else {
            return Ok(());
        };
        Err(Error::Input(format!(
            "{path} was built for {difference}; ask about that, or build one for this problem"
        )))
    }

    fn misleading(&self) -> Error {
        Error::Check(format!("{} breaks the move rule; build it anew", self.reader.path.display()))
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
