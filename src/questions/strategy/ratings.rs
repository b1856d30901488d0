//! What is tried to rate starts as puzzles: the exact search over a table of the last levels, and for a start that is too
//! large for that, the enumerator.

use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_rational::Ratio;

use super::moves::{Wanted, fewest_moves};
use super::survivor;
use crate::board::play::Continuation;
use crate::board::{Jump, Position, Problem, Symmetry, notation};
use crate::check::play::is_solution;
use crate::enumerate::values;
use crate::error::{Result, unless_full};
use crate::questions::answers::Puzzle;
use crate::runtime::parallel::{self, prelude::*};
use crate::runtime::{Budget, Context, Deadline};
use crate::search::bounded::Bounds;
use crate::search::exact::{Best, Explorer, Game, State, Table};
use crate::search::outcome::disagreement;
use crate::search::starts::Ascent;

/// The memory in which the exact search may rate one start. Past that, the enumerator is the quicker.
const SEARCH_BYTES: u64 = 64 << 20;
/// The table has levels of up to the first number of orbits from the outset, and grows to the second as the work pays for it.
const TABLE_ORBITS: (usize, usize) = (30_000, 1_000_000);
/// To undo the jumps of an orbit costs as much as to search so many positions.
const ORBIT_COST: usize = 8;

/// What a start must have to be a puzzle, beside a solution.
pub(crate) struct Demands {
    pub one_winning_jump: bool,
    pub unique: bool,
    pub difficulty: Option<RangeInclusive<f64>>,
}

/// Rates starts on one board, to one finish.
pub(crate) struct Rater<'a> {
    problem: &'a Problem,
    demands: Demands,
    game: Game,
    ascent: &'a Ascent,
    /// It changes only the speed.
    table: Table,
    /// Its highest level, with that level's pegs, and the most pegs that are worth a level.
    top: (Vec<u128>, usize),
    most_pegs: usize,
    /// The positions that have been searched.
    work: usize,
}

impl<'a> Rater<'a> {
    /// The group is the ascent's. No start has more than `most_pegs`.
    pub fn new(
        problem: &'a Problem,
        demands: Demands,
        (ascent, group): (&'a Ascent, &[Symmetry]),
        most_pegs: usize,
    ) -> Self {
        let (table, top) =
            (Table::new(problem.board(), group), (ascent.first.clone(), problem.finish_pegs()));
        Self { problem, demands, game: Game::of(problem), ascent, table, top, most_pegs, work: 0 }
    }

    /// The puzzle of each start that makes one, in order, as they are asked for.
    pub fn rate<'b>(
        &'b mut self,
        starts: &'b [u128],
        budget: &'b Budget,
        context: &'b Context,
    ) -> Result<impl Iterator<Item = Result<Option<Puzzle>>> + 'b> {
        unless_full(self.grow_table(budget))?;
        let (this, threads) = (&*self, parallel::current_num_threads() as u64);
        let bytes = SEARCH_BYTES.min(budget.free() / 2 / threads);
        let search = |&start: &u128| {
            let (budget, known) =
                (Budget::new(bytes, budget.deadline().clone()), |position| Ok(this.table.verdict(position)));
            let mut explorer = Explorer::new(&this.game, &known, &budget);
            (
                budget
                    .deadline()
                    .check()
                    .and_then(|()| this.by_search(start, &mut explorer, budget.deadline())),
                explorer.work(),
            )
        };
        let lease = budget.lease(bytes * threads);
        let (outcomes, work): (Vec<_>, Vec<_>) = starts.par_iter().map(search).unzip();
        drop(lease);
        self.work += work.into_iter().sum::<usize>();
        let (this, context) =
            (&*self, context.aside().with_memory(context.memory - budget.used().min(context.memory / 2)));
        Ok(outcomes.into_iter().zip(starts).map(move |(outcome, &start)| match unless_full(outcome)? {
            Some(puzzle) => Ok(puzzle),
            None => this.by_enumerator(start, &context),
        }))
    }

    fn grow_table(&mut self, budget: &Budget) -> Result<()> {
        let most = (self.work / ORBIT_COST)
            .clamp(TABLE_ORBITS.0, TABLE_ORBITS.1)
            .min(budget.limit() as usize / 2048);
        while self.top.0.len() <= most && self.top.1 + 1 < self.most_pegs {
            let (level, _) = self.ascent.above(&self.top.0, (usize::MAX, 0), budget)?;
            self.table.insert(self.top.1 + 1, &level, budget)?;
            self.top = (level, self.top.1 + 1);
        }
        Ok(())
    }

    fn posed(&self, start: u128) -> Problem {
        self.problem.clone().at(Position::from_bits(self.problem.board().hole_count(), start))
    }

    /// The cheap demands come first.
    fn by_search(&self, start: u128, explorer: &mut Explorer, deadline: &Deadline) -> Result<Option<Puzzle>> {
        let state = State::new(start, self.problem.survivor());
        if !explorer.wins(state)? || self.demands.unique && !explorer.has_one_solution(state)? {
            return Ok(None);
        }
        let (winning, legal) = explorer.winning_jumps(state)?;
        if !self.allows_jumps(winning.len(), legal) {
            return Ok(None);
        }
        let graph = explorer.graph(state)?.ok_or_else(disagreement)?;
        self.puzzle(&self.posed(start), &graph.continuations(deadline)?, || {
            graph.best(Best::FewestMoves, deadline)
        })
    }

    fn by_enumerator(&self, start: u128, context: &Context) -> Result<Option<Puzzle>> {
        let problem = &self.posed(start);
        if self.demands.unique || problem.survivor().is_some() {
            return Ok(survivor::explore(problem, context, |explorer, deadline| {
                self.by_search(start, explorer, deadline)
            })?
            .0);
        }
        let mut winning = values::continuations(problem, context)?;
        winning.retain(|after| after.solutions != BigUint::ZERO);
        if winning.is_empty() || !self.allows_jumps(winning.len(), problem.legal_jumps().len()) {
            return Ok(None);
        }
        self.puzzle(problem, &winning, || {
            let found = fewest_moves(problem, Wanted::Count, Bounds::default(), context)?;
            Ok(found.bounds.best.ok_or_else(disagreement)?.jumps)
        })
    }

    fn allows_jumps(&self, winning: usize, legal: usize) -> bool {
        !self.demands.one_winning_jump || winning == 1 && legal > 1
    }

    /// The puzzle of a start that wins, from what follows its winning jumps, unless it is too easy or too hard.
    fn puzzle(
        &self,
        problem: &Problem,
        winning: &[Continuation],
        shortest: impl FnOnce() -> Result<Vec<Jump>>,
    ) -> Result<Option<Puzzle>> {
        let legal_jumps = problem.legal_jumps().len();
        let (solutions, chance) = match winning {
            [] => (BigUint::from(1u8), Ratio::from(BigUint::from(1u8))),
            _ => {
                let chances: Ratio<BigUint> = winning.iter().map(|after| &after.chance).sum();
                (winning.iter().map(|after| &after.solutions).sum(), chances / BigUint::from(legal_jumps))
            }
        };
        let difficulty = Puzzle::difficulty_of(&chance);
        if self.demands.difficulty.as_ref().is_some_and(|range| !range.contains(&difficulty)) {
            return Ok(None);
        }
        let jumps = shortest()?;
        let (position, fewest_moves, winning_jumps) =
            (problem.start().clone(), notation::moves(&jumps).count(), winning.len());
        match is_solution(problem, &jumps) {
            true => Ok(Some(Puzzle {
                position,
                solutions,
                winning_jumps,
                legal_jumps,
                chance,
                difficulty,
                fewest_moves,
                jumps,
            })),
            false => Err(disagreement()),
        }
    }
}
