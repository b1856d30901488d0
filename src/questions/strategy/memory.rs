//! What an analysis keeps from one question to the next, and when it builds a table to answer from.

use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::review::{Judged, Source, review};
use super::solutions::search;
use super::verdicts::{hint, search_each_jump};
use super::worth::{Approach, DEFAULT_TIME, begin, quick_seconds};
use crate::board::{Jump, MAX_PACKED_HOLES, Problem};
use crate::check::play::is_solution;
use crate::enumerate::values::OddsTable;
use crate::enumerate::{Plan, Winners};
use crate::error::{Result, unless_full, unless_stopped};
use crate::questions::{Hint, Objective, Prospect, Solution};
use crate::runtime::Context;
use crate::search::outcome::{Outcome, disagreement};

/// A table that serves only the rest of a game may take this share of the time of one that serves all of it.
const SHARE_FOR_THE_REST: f64 = 0.1;

/// Each method takes the same problem, and jumps that are legal from its start.
#[derive(Default)]
pub(crate) struct Memory {
    winners: Option<Winners>,
    /// With the position that it was built from. It knows only what that leads to.
    odds: Option<(u128, OddsTable)>,
    searched: FxHashMap<u128, bool>,
}

/// The memory, as far as it applies to the positions of one game and those one jump from them.
struct View<'a> {
    memory: &'a Memory,
    odds: Option<&'a (u128, OddsTable)>,
}

impl Source for View<'_> {
    fn verdict(&self, position: u128) -> Result<Option<bool>> {
        let covers = |root: u128| position == root || position.count_ones() < root.count_ones();
        Ok(match (&self.memory.winners, self.odds.filter(|(root, _)| covers(*root))) {
            (Some(winners), _) => Some(winners.has(position)),
            (_, Some((_, odds))) => Some(odds.get(position).is_some()),
            _ => self.memory.searched.get(&position).copied(),
        })
    }
}

/// A table is keyed by bitboards, which cannot say where a survivor stands.
fn has_tables(problem: &Problem) -> bool {
    problem.survivor().is_none() && problem.board().hole_count() <= MAX_PACKED_HOLES
}

fn positions(problem: &Problem, jumps: &[Jump]) -> impl Iterator<Item = u128> {
    let start = problem.start().bits();
    let later = jumps.iter().scan(start, |position, jump| {
        *position ^= jump.mask();
        Some(*position)
    });
    [start].into_iter().chain(later)
}

/// The seconds of a plan, which are infinite unless all that it makes can stay in memory.
fn seconds(plan: Result<Option<Plan>>, context: &Context) -> Result<f64> {
    let fits = |plan: &Plan| plan.estimate.disk == 0.0 && plan.estimate.memory <= context.memory as f64;
    Ok(unless_full(plan)?.flatten().filter(fits).map_or(f64::INFINITY, |plan| plan.estimate.seconds))
}

/// `None` if the work was stopped, or did not fit after all.
fn attempt<T>(context: &Context, build: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    begin(Approach::Enumeration, context);
    Ok(unless_stopped(unless_full(build()))?.flatten())
}

impl Memory {
    /// A solution from the position after the jumps. It follows what is known, and searches from where that ends.
    pub fn solve(&mut self, problem: &Problem, jumps: &[Jump], context: &Context) -> Result<Solution> {
        let (here, context) = (problem.played(jumps), &context.within_by_default(DEFAULT_TIME));
        if !has_tables(problem) {
            return super::solve(&here, Objective::Any, None, context);
        }
        let context = &self.prepare(problem, jumps, context)?;
        let (view, mut end, mut play) = (self.view(problem, jumps), here.clone(), Vec::new());
        let known = view.verdict(here.start().bits())?;
        while let Some(&(jump, _)) = view.choices(&end)?.iter().find(|choice| choice.1 == Some(true)) {
            end = end.played(&[jump]);
            play.push(jump);
        }
        let outcome = if known == Some(false) { Outcome::Unsolvable } else { search(&end, context)? };
        let solvable = if play.is_empty() { outcome.solvable().or(known) } else { Some(true) };
        let play = match outcome {
            Outcome::Solved(rest) => Some([play, rest].concat()),
            Outcome::Unsolvable if known == Some(true) || !play.is_empty() => return Err(disagreement()),
            _ => None,
        };
        if play.as_ref().is_some_and(|play| !is_solution(&here, play)) {
            return Err(disagreement());
        }
        let settled = positions(&here, play.as_deref().unwrap_or_default());
        self.searched.extend(settled.filter_map(|position| Some((position, solvable?))));
        Ok(Solution { solvable, jumps: play, ..Solution::default() })
    }

    /// Whether each jump wins, with nothing counted.
    pub fn verdicts(&mut self, problem: &Problem, jumps: &[Jump], context: &Context) -> Result<Hint> {
        let (here, context) = (problem.played(jumps), &context.within_by_default(DEFAULT_TIME));
        problem.board().require_packed("judge the jumps on")?;
        let mut choices = Vec::from_iter(here.legal_jumps().into_iter().map(|jump| (jump, None)));
        if !has_tables(problem) {
            search_each_jump(&here, &mut choices, context)?;
            return Ok(uncounted(&here, &choices));
        }
        let context = &self.prepare(problem, jumps, context)?;
        let (view, start) = (self.view(problem, jumps), here.start().bits());
        let known = view.verdict(start)?;
        choices = view.choices(&here)?;
        choices.iter_mut().for_each(|(_, wins)| *wins = wins.or(known.filter(|wins| !wins)));
        search_each_jump(&here, &mut choices, context)?;
        self.remember(start, &choices);
        agreed(uncounted(&here, &choices), known)
    }

    /// As [`hint`], from a table of odds if one fits the time and the memory.
    pub fn hint(&mut self, problem: &Problem, jumps: &[Jump], context: &Context) -> Result<Hint> {
        let (here, context) = (problem.played(jumps), &context.within_by_default(DEFAULT_TIME));
        if has_tables(problem) && self.view(problem, jumps).odds.is_none() {
            self.odds = None;
            let context = &self.beside(context);
            let cost = |root: &Problem| seconds(OddsTable::plan(root, context).map(Some), context);
            // The start has the most symmetry, so its table can be the smaller, and it serves every game.
            let (whole, rest) = (cost(problem)?, cost(&here)?);
            let (root, seconds) =
                if whole <= rest.max(quick_seconds(context)) { (problem, whole) } else { (&here, rest) };
            if context.deadline.left().is_none_or(|left| seconds < left.as_secs_f64()) {
                self.build_odds(root, context)?;
            }
        }
        let view = self.view(problem, jumps);
        let Some((_, odds)) = view.odds else { return hint(&here, &self.beside(context)) };
        let prospect = |jump: Jump| {
            let figures = odds.get(here.start().bits() ^ jump.mask());
            let (solutions, chance) = figures.unwrap_or((Zero::zero(), Zero::zero()));
            Prospect {
                jump,
                winning: Some(!solutions.is_zero()),
                solutions: Some(solutions),
                chance: Some(chance),
            }
        };
        let hint = Hint::of(&here, here.legal_jumps().into_iter().map(prospect).collect());
        agreed(hint, view.verdict(here.start().bits())?)
    }

    pub fn review(&mut self, problem: &Problem, jumps: &[Jump], context: &Context) -> Result<Judged> {
        if !has_tables(problem) {
            return review(problem, jumps, None, context);
        }
        let context = &self.prepare(problem, jumps, &context.within_by_default(DEFAULT_TIME))?;
        let judged = review(problem, jumps, Some(&self.view(problem, jumps)), context)?;
        for (made, position) in positions(problem, jumps).enumerate() {
            self.searched.extend(judged.winning[made].map(|wins| (position, wins)));
            if judged.winning[made..].starts_with(&[Some(true), Some(false)]) {
                self.remember(position, &judged.choices);
            }
        }
        Ok(judged)
    }

    fn view(&self, problem: &Problem, jumps: &[Jump]) -> View<'_> {
        let is_passed = |root: u128| positions(problem, jumps).any(|position| position == root);
        View { memory: self, odds: self.odds.as_ref().filter(|(root, _)| is_passed(*root)) }
    }

    fn remember(&mut self, position: u128, choices: &[(Jump, Option<bool>)]) {
        self.searched
            .extend(choices.iter().filter_map(|&(jump, wins)| Some((position ^ jump.mask(), wins?))));
    }

    /// The context of work beside the tables. What is kept is in memory, so it has no work folder.
    fn beside(&self, context: &Context) -> Context {
        let tables =
            [self.winners.as_ref().map(|all| all.bytes), self.odds.as_ref().map(|odds| odds.1.bytes)];
        let memory = context.memory.saturating_sub(tables.into_iter().flatten().sum());
        context.with_memory(memory).changed(|options| options.work_dir = None)
    }

    /// Builds the table that settles the game soonest, if any is quick, and gives the context that is then left.
    fn prepare(&mut self, problem: &Problem, jumps: &[Jump], context: &Context) -> Result<Context> {
        if self.winners.is_none() && self.view(problem, jumps).odds.is_none() {
            let (here, context) = (problem.played(jumps), &self.beside(context));
            let most = quick_seconds(context);
            let cost = |root: &Problem| seconds(OddsTable::plan(root, context).map(Some), context);
            let (winners, odds) = (seconds(Winners::plan(problem, context), context)?, cost(problem)?);
            if winners <= odds.min(most) {
                self.winners = attempt(context, || Winners::find(problem, context))?;
            } else if odds <= most {
                self.build_odds(problem, context)?;
            } else if cost(&here)? <= most * SHARE_FOR_THE_REST {
                self.build_odds(&here, context)?;
            }
        }
        Ok(self.beside(context))
    }

    fn build_odds(&mut self, root: &Problem, context: &Context) -> Result<()> {
        let table = attempt(context, || OddsTable::build(root, context))?;
        self.odds = table.map(|table| (root.start().bits(), table));
        Ok(())
    }
}

fn uncounted(problem: &Problem, choices: &[(Jump, Option<bool>)]) -> Hint {
    let prospect = |&(jump, winning)| Prospect { jump, winning, solutions: None, chance: None };
    Hint { solutions: None, chance: None, ..Hint::of(problem, choices.iter().map(prospect).collect()) }
}

/// A position wins exactly if one of its jumps does, which checks one level of a table against the next.
fn agreed(hint: Hint, known: Option<bool>) -> Result<Hint> {
    match hint.solvable.zip(known) {
        Some((found, known)) if found != known => Err(disagreement()),
        _ => Ok(Hint { solvable: hint.solvable.or(known), ..hint }),
    }
}
