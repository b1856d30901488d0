//! The starts that do work, for someone whose own start is in the wrong position class.

use std::collections::BTreeMap;

use crate::board::{Finish, Jump, MAX_PACKED_HOLES, Position, Problem};
use crate::check::certificate::{OtherStarts, SolvedStart};
use crate::error::Result;
use crate::invariant::sieve::Sieve;
use crate::runtime::Context;
use crate::search::outcome::Outcome;

type Solve<'a> = &'a dyn Fn(&Problem, &Context) -> Result<Outcome>;

/// The single vacancies that reach the problem's finish or, if none does, one peg anywhere. Each is solved,
/// since position class alone does not promise that. The problem is impossible. `None` unless it starts from one vacancy.
pub(crate) fn other_starts(
    problem: &Problem,
    context: &Context,
    solve: Solve,
) -> Result<Option<OtherStarts>> {
    let holes = problem.board().hole_count();
    if holes > MAX_PACKED_HOLES || problem.start().peg_count() + 1 != holes {
        return Ok(None);
    }
    let starts = try_each(problem, true, context, solve)?;
    if starts.solved.len() + starts.unknown.len() > 0 || *problem.finish() == Finish::Any {
        return Ok(Some(starts));
    }
    let Ok(anywhere) = problem.clone().with_finish(Finish::Any) else { return Ok(Some(starts)) };
    Ok(Some(OtherStarts { same_finish: false, ..try_each(&anywhere, false, context, solve)? }))
}

fn try_each(problem: &Problem, is_impossible: bool, context: &Context, solve: Solve) -> Result<OtherStarts> {
    let board = problem.board();
    let kept = match problem.finish() {
        Finish::Any => problem.borrowed(),
        Finish::Exactly(finish) => finish,
    };
    let symmetries: Vec<_> = board
        .symmetries()
        .iter()
        .filter(|symmetry| symmetry.keeps(kept) && symmetry.keeps(problem.borrowed()))
        .collect();
    let mut candidates = Vec::new();
    for hole in problem.borrowed().complement().pegs() {
        let is_given = symmetries.iter().any(|symmetry| !problem.start().has_peg(symmetry.hole(hole)));
        if !(is_given && is_impossible) && symmetries.iter().all(|symmetry| symmetry.hole(hole) >= hole) {
            let variant =
                problem.clone().with_start(Position::of(board.hole_count(), [hole]).complement())?;
            if !Sieve::quick(&variant, &context.deadline).is_closed() {
                candidates.push((hole, variant));
            }
        }
    }
    // For each vacancy that is not ruled out: its solution, if one was found.
    let mut found = BTreeMap::new();
    while let Some((hole, variant)) = candidates.pop() {
        // One hard start must not use up the time of the others.
        let jumps = match solve(&variant, &context.share(candidates.len() + 1))? {
            Outcome::Solved(jumps) => Some(jumps),
            Outcome::GaveUp => None,
            Outcome::Unsolvable => continue,
        };
        for symmetry in &symmetries {
            let moves = |jumps: &Vec<Jump>| {
                board.moves(&Vec::from_iter(jumps.iter().map(|&jump| symmetry.jump(jump))))
            };
            found.entry(symmetry.hole(hole)).or_insert_with(|| jumps.as_ref().map(moves));
        }
    }
    let mut starts = OtherStarts { same_finish: true, ..OtherStarts::default() };
    for (hole, moves) in found {
        match moves {
            Some(moves) => starts.solved.push(SolvedStart { vacate: board.name(hole), moves }),
            None => starts.unknown.push(board.name(hole)),
        }
    }
    Ok(starts)
}
