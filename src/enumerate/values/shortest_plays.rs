//! The positions between the moves of the shortest solutions.
//!
//! Once every winning position knows the fewest moves that reach it, the shortest solutions are followed
//! back from the finish. They pass through few positions, so those are listed without symmetry.

use std::collections::BTreeSet;

use super::engine::{measure, mismatch};
use super::fewest_moves::{Moves, ends_in, fewest};
use super::page::{ValuePage, key_of, look_up};
use crate::board::play::Layers;
use crate::board::rules::Rules;
use crate::board::word::{Word, at_width, low_bits};
use crate::board::{Hole, Problem};
use crate::enumerate::{Run, Scope, Sets, with_sets};
use crate::error::Result;
use crate::runtime::Context;
use crate::store::PageStore;

/// The positions of the shortest solutions after each number of moves. There are no layers if there is no solution.
pub(crate) fn shortest_layers(problem: &Problem, context: &Context) -> Result<(Layers, Run)> {
    with_sets(problem, Scope::Winning, context, |sets: &Sets| match sets.sizes.len() {
        0 => Ok(Layers::new()),
        _ => at_width!(problem.board(), trace(problem, sets)),
    })
}

/// The tail of a solution, reduced to what matters to the play before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ending<W> {
    position: W,
    /// Where the first jump starts.
    from: Option<Hole>,
    moves: usize,
}

pub(super) fn trace<W: Word>(problem: &Problem, sets: &Sets) -> Result<Layers> {
    let rules = Rules::<W>::new(problem.board(), sets.group);
    let mut levels =
        measure(problem, sets, &rules, Moves::new(problem, sets.group, None), 0..sets.sizes.len())?.kept;
    let all = W::narrow(low_bits(problem.board().hole_count()));
    let finish = |finish| Ending { position: W::narrow(finish), from: None, moves: 0 };
    let mut endings: BTreeSet<Ending<W>> = problem.finishes().into_iter().map(finish).collect();
    let mut layers = Layers::new();
    while let Some(level) = levels.pop() {
        let beginnings = beginnings(&endings, &level, sets, &rules)?;
        if layers.is_empty() {
            let least = beginnings.iter().flatten().map(|&(moves, _)| moves).min();
            layers.resize(least.ok_or_else(|| mismatch("no finish is winning"))? + 1, BTreeSet::new());
        }
        for (ending, beginning) in std::mem::take(&mut endings).into_iter().zip(beginnings) {
            sets.session.deadline().check()?;
            let is_shortest = |&(moves, joins): &(usize, bool)| {
                moves + ending.moves + 1 == layers.len() + usize::from(joins)
            };
            let Some((moves, joins)) = beginning.filter(is_shortest) else { continue };
            if !joins {
                layers[moves].insert(ending.position.wide());
            }
            rules.each_jump(ending.position ^ all, |index| {
                let (jump, position) = (rules.jumps[index], ending.position ^ rules.mask(index));
                let moves = ending.moves + usize::from(ending.from != Some(jump.to));
                endings.insert(Ending { position, from: Some(jump.from), moves });
            });
        }
    }
    Ok(layers)
}

/// For each ending that is winning: the fewest moves before it, and whether the last of them can run on into it.
fn beginnings<W: Word>(
    endings: &BTreeSet<Ending<W>>,
    level: &PageStore<ValuePage<W>>,
    sets: &Sets,
    rules: &Rules<W>,
) -> Result<Vec<Option<(usize, bool)>>> {
    let keys: Vec<W> = endings.iter().map(|ending| key_of(rules.orbits.canonical(ending.position))).collect();
    let beginning = |(ending, value): (&Ending<W>, Option<Vec<u64>>)| {
        let (value, canonical) = (value?, rules.orbits.canonical(ending.position));
        let symmetry = rules.orbits.images(ending.position).iter().position(|&image| image == canonical)?;
        let joins = ending.from.is_some_and(|from| ends_in(&value, sets.group[symmetry].hole(from)));
        Some((fewest(&value), joins))
    };
    Ok(endings.iter().zip(look_up(level, &keys)?).map(beginning).collect())
}
