//! Finds any play between the ends, or proves that there is none. It lists every position that the pagodas let through,
//! a level at a time from whichever end has fewer, until the two meet. Moves are not counted here.

use std::array::from_fn;

use multiversion::multiversion;

use super::pagodas;
use super::table::{Batch, Table};
use crate::board::rules::Rules;
use crate::board::word::{Permutation, Word, at_width, low_bits};
use crate::board::{Hole, Jump};
use crate::error::{Result, unless_full, unless_stopped};
use crate::invariant::filter::PagodaFilter;
use crate::invariant::pruner::Pruner;
use crate::runtime::parallel::prelude::*;
use crate::runtime::{Budget, Lease};
use crate::search::ends::{End, Ends};
use crate::search::outcome::{Outcome, disagreement};

/// The rounds in which pagodas are chosen, and the most that are taken.
const ROUNDS: usize = 4;
const LANES: usize = 16;
/// The positions that a thread expands at once.
const CHUNK: usize = 1024;

type Weights = [i16; LANES];

/// Gives up before it has expanded more than so many positions. The ends are at least one jump apart.
pub(crate) fn meet(ends: &Ends, most: usize, budget: &Budget) -> Result<Outcome> {
    let outcome = unless_stopped(unless_full(at_width!(ends.board, walk(ends, most, budget))))?;
    Ok(outcome.flatten().unwrap_or(Outcome::GaveUp))
}

/// What one end has reached, as it sees it.
struct Side<W> {
    levels: Vec<Table<W>>,
    /// The positions of the last level again, as lists to expand.
    open: Vec<(Vec<W>, Lease)>,
}

fn walk<W: Word>(ends: &Ends, mut most: usize, budget: &Budget) -> Result<Outcome> {
    let (board, rules) = (ends.board, Rules::<W>::new(ends.board, &ends.group));
    let (all, mut pagodas) =
        (W::narrow(low_bits(board.hole_count())), Pruner::<LANES>::new(board, board.holes()));
    for weights in pagodas::for_both_ends(ends, (ROUNDS, LANES), budget.deadline()) {
        pagodas.add(PagodaFilter { weights, floor: 0 });
    }
    let side = |end: End| {
        let mut side = Side { levels: vec![Table::new(budget)?], open: Vec::new() };
        let mut batch = Batch::new();
        batch.entries.extend(
            ends.as_seen(end, end)
                .into_iter()
                .map(|position| (rules.orbits.canonical(W::narrow(position)), 0)),
        );
        side.open.push(side.levels[0].take_in(&mut batch, budget)?);
        Ok(side)
    };
    let [start, finish]: [Result<Side<W>>; 2] = End::BOTH.map(side);
    let mut sides = [start?, finish?];
    // If the finish sees an image of what the start sees, the start's levels serve for both.
    let mirror = ends.mirror().map(|symmetry| {
        let inverse =
            |hole: usize| board.holes().map(Hole::bit).filter(|&bit| symmetry.bits(bit) == 1 << hole).sum();
        let forward = Permutation::<W>::new(board.hole_count(), |hole| symmetry.bits(1 << hole));
        (forward, Permutation::<W>::new(board.hole_count(), inverse))
    });
    let depth = |sides: &[Side<W>; 2], end: End| sides[end as usize].levels.len() - 1;
    let size = |side: &Side<W>| side.open.iter().map(|(positions, _)| positions.len()).sum::<usize>();
    let depths = loop {
        let is_forward = mirror.is_some() || size(&sides[0]) <= size(&sides[1]);
        let (forward, backward) = (depth(&sides, End::Start), depth(&sides, End::Finish));
        match mirror {
            Some(_) if 2 * forward >= ends.length() => break [forward, ends.length() - forward],
            None if forward + backward == ends.length() => break [forward, backward],
            _ => {}
        }
        // Every play passes through the other end's last level, and so weighs at least what the lightest of that does.
        let lightest = |&position: &W| {
            let target = mirror.as_ref().map_or(position, |(_, back)| back.apply(position)) ^ all;
            let images = rules.orbits.images(target).into_iter().take(rules.orbits.order());
            images.filter_map(|image| pagodas.slack(image)).fold([i16::MAX; LANES], lighter)
        };
        let others = sides[usize::from(is_forward && mirror.is_none())].open.par_iter();
        let floors =
            others.map(|(positions, _)| positions.iter().map(lightest).fold([i16::MAX; LANES], lighter));
        let floors = floors.reduce_with(lighter).unwrap_or([i16::MAX; LANES]);
        let (side, table) = (&mut sides[usize::from(!is_forward)], Table::new(budget)?);
        let Some(left) = most.checked_sub(size(side)) else { return Ok(Outcome::GaveUp) };
        let chunks = side.open.par_iter().flat_map(|(positions, _)| positions.par_chunks(CHUNK));
        let expand = |batch: &mut Batch<W>, positions: &[W]| {
            budget.deadline().check()?;
            children(&rules, (&pagodas, &floors), positions, &mut batch.entries);
            table.take_in(batch, budget)
        };
        (side.open, most) = (chunks.map_init(Batch::new, expand).collect::<Result<_>>()?, left);
        side.levels.push(table);
        if size(side) == 0 {
            return Ok(Outcome::Unsolvable);
        }
    };

    let has = |end: End, depth: usize, seen: W| {
        let (side, seen) = match &mirror {
            Some((mirror, _)) if end == End::Finish => (&sides[0], mirror.apply(seen)),
            _ => (&sides[end as usize], seen),
        };
        side.levels[depth].get(rules.orbits.canonical(seen)).is_some()
    };
    let open = sides[0].open.par_iter().filter(|_| !budget.deadline().has_passed());
    let meeting = open
        .flat_map_iter(|(positions, _)| positions)
        .filter(|&&position| has(End::Finish, depths[1], position ^ all))
        .min();
    budget.deadline().check()?;
    let Some(&meeting) = meeting else { return Ok(Outcome::Unsolvable) };
    // The jumps from the meeting to an end.
    let half = |end: End, mut seen: W| {
        let step = |depth: usize| {
            let mut found = None;
            rules.each_jump(seen ^ all, |jump| {
                found = found.or(has(end, depth, seen ^ rules.mask(jump)).then_some(jump))
            });
            seen = seen ^ rules.mask(found?);
            Some(rules.jumps[found?])
        };
        (0..depths[end as usize]).rev().map(step).collect::<Option<Vec<Jump>>>().ok_or_else(disagreement)
    };
    let (before, after) = (half(End::Start, meeting)?, half(End::Finish, meeting ^ all)?);
    Ok(Outcome::Solved(before.into_iter().rev().chain(after).collect()))
}

fn lighter(one: Weights, other: Weights) -> Weights {
    from_fn(|lane| one[lane].min(other[lane]))
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn children<W: Word>(
    rules: &Rules<W>,
    (pagodas, floors): (&Pruner<LANES>, &Weights),
    positions: &[W],
    children: &mut Vec<(W, u16)>,
) {
    for &position in positions {
        let images = rules.orbits.images(position);
        let slack: Option<Weights> =
            pagodas.slack(position).map(|weights| from_fn(|lane| weights[lane].saturating_sub(floors[lane])));
        rules.each_jump(position, |jump| {
            if slack.as_ref().is_none_or(|slack| pagodas.allows(slack, jump)) {
                children.push((rules.canonical_after(&images, jump), 0));
            }
        });
    }
}
