//! The solutions with the fewest moves.
//!
//! Once every winning position knows the fewest moves that reach it, the shortest solutions are followed
//! back from the finish. They pass through few positions, so those are listed without symmetry.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::at_width;
use super::engine::{measure, mismatch};
use super::moves::{Moves, ends_in, fewest};
use super::sheet::{Sheet, key_of, look_up};
use crate::Result;
use crate::board::word::{Word, low_bits};
use crate::board::{Hole, Jump, Problem, notation};
use crate::enumerate::{self, Options, Run, Scope, Sets};
use crate::solve::rules::Rules;
use crate::store::Shelf;

/// The answer of [`count_shortest`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shortest {
    /// The fewest moves of any solution, proved; `None` if there is no solution.
    pub moves: Option<usize>,
    /// How many solutions have so few. Symmetric copies count separately.
    pub solutions: BigUint,
    /// How they were computed.
    pub run: Run,
    /// One of them; the same on every route.
    pub(crate) jumps: Vec<Jump>,
}

/// Finds the fewest moves, and counts the solutions that have so few. A move is a run of jumps by one peg.
///
/// ```
/// # use pegcount::{Options, Problem};
/// let shortest = pegcount::count_shortest(&Problem::named("triangle:5")?, &Options::default())?;
/// assert_eq!((shortest.moves, shortest.solutions), (Some(10), 1900u32.into()));
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn count_shortest(problem: &Problem, options: &Options) -> Result<Shortest> {
    let work = |sets: &Sets| match sets.sizes.len() {
        0 => Ok(Default::default()),
        _ => at_width!(problem, trace(problem, sets)),
    };
    let ((moves, solutions, jumps), run) =
        enumerate::with_sets(problem, Scope::Winning, &options.started(), work)?;
    Ok(Shortest { moves, solutions, run, jumps })
}

/// The ends of solutions, by what matters to the play before them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ending<W> {
    position: W,
    /// Where the first jump starts.
    from: Option<Hole>,
    moves: usize,
}

/// How many ends there are of each kind, and one of them, last jump first.
type Endings<W> = BTreeMap<Ending<W>, (BigUint, Vec<Jump>)>;

pub(super) fn trace<W: Word>(problem: &Problem, sets: &Sets) -> Result<(Option<usize>, BigUint, Vec<Jump>)> {
    let rules = Rules::<W>::new(problem.board(), sets.group);
    let mut levels =
        measure(problem, sets, &rules, Moves::new(problem, sets.group, None), 0..sets.sizes.len())?.kept;
    let all = W::narrow(low_bits(problem.board().hole_count()));
    let finish = |finish| {
        (Ending { position: W::narrow(finish), from: None, moves: 0 }, (BigUint::from(1u8), Vec::new()))
    };
    let mut endings: Endings<W> = problem.finishes().into_iter().map(finish).collect();
    let mut least = None;
    while let Some(level) = levels.pop() {
        let totals = totals(&endings, &level, sets, &rules)?;
        least = least.or(totals.iter().flatten().min().copied());
        let mut totals = totals.into_iter();
        endings.retain(|_, _| totals.next() == Some(least));
        if levels.is_empty() {
            break;
        }
        for (ending, (count, jumps)) in std::mem::take(&mut endings) {
            sets.session.deadline().check()?;
            rules.each_jump(ending.position ^ all, |index| {
                let (jump, position) = (rules.jumps[index], ending.position ^ rules.mask(index));
                let moves = ending.moves + usize::from(ending.from != Some(jump.to));
                let first = || (BigUint::ZERO, [&jumps[..], &[jump]].concat());
                endings.entry(Ending { position, from: Some(jump.from), moves }).or_insert_with(first).0 +=
                    &count;
            });
        }
    }
    let solutions = endings.values().map(|(count, _)| count).sum();
    let jumps: Option<Vec<Jump>> =
        endings.into_values().next().map(|(_, jumps)| jumps.into_iter().rev().collect());
    match jumps.zip(least).filter(|(jumps, least)| notation::moves(jumps).count() == *least) {
        Some((jumps, moves)) => Ok((Some(moves), solutions, jumps)),
        None => Err(mismatch("no solution has the fewest moves")),
    }
}

/// For each ending, the fewest moves of a solution that ends so, if there is one.
fn totals<W: Word>(
    endings: &Endings<W>,
    level: &Shelf<Sheet<W>>,
    sets: &Sets,
    rules: &Rules<W>,
) -> Result<Vec<Option<usize>>> {
    let keys: Vec<W> = endings.keys().map(|ending| key_of(rules.orbits.canonical(ending.position))).collect();
    let total = |(ending, value): (&Ending<W>, Option<Vec<u64>>)| {
        let (value, canonical) = (value?, rules.orbits.canonical(ending.position));
        let symmetry = rules.orbits.images(ending.position).iter().position(|&image| image == canonical)?;
        let joins = ending.from.is_some_and(|from| ends_in(&value, sets.group[symmetry].hole(from)));
        Some(fewest(&value) + ending.moves - usize::from(joins))
    };
    Ok(endings.keys().zip(look_up(level, &keys)?).map(total).collect())
}
