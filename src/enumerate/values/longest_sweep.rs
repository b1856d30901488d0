//! The longest sweep of any solution: each winning position is asked for a longer one that ends on another.

use rustc_hash::FxHashSet;

use crate::board::play::Play;
use crate::board::rules::Rules;
use crate::board::word::{Word, at_width};
use crate::board::{Hole, Jump, Problem};
use crate::enumerate::{Scope, Sets, with_sets};
use crate::error::{Error, Result};
use crate::runtime::Context;
use crate::runtime::parallel::prelude::*;

/// A sweep that is longer than `known` jumps and than any other, from one winning position to another, if there is one.
pub(crate) fn longest_sweep(problem: &Problem, known: usize, context: &Context) -> Result<Option<Play>> {
    let work = |sets: &Sets| at_width!(problem.board(), longer(problem, sets, known));
    Ok(with_sets(problem, Scope::Winning, context, work)?.0)
}

/// About the bytes of a sweep that waits to be looked up.
const SWEEP_BYTES: u64 = 64;

/// The key of the position after a sweep, its jumps, and the position before it.
type Sweep<W> = (W, usize, W);

fn longer<W: Word>(problem: &Problem, sets: &Sets, mut known: usize) -> Result<Option<Play>> {
    let (board, rules) = (problem.board(), Rules::<W>::new(problem.board(), sets.group));
    let (key, length) = (|position| rules.orbits.canonical(W::narrow(position)), sets.sizes.len());
    let from = Vec::from_iter(board.holes().map(|hole| board.jumps_from(hole)));
    // The sweeps that wait to be looked up, by the level in which they end.
    let mut waiting: Vec<(Vec<Sweep<W>>, Vec<_>)> = (0..length).map(|_| Default::default()).collect();
    let mut best = None;
    for level in 0..length {
        let (mut due, _leases) = std::mem::take(&mut waiting[level]);
        due.retain(|&(_, jumps, _)| jumps > known);
        due.par_sort_unstable();
        if due.is_empty() && level + known + 1 >= length {
            continue;
        }
        let mut due = due.into_iter().peekable();
        sets.in_order(level..level + 1, key, |run| {
            while let Some((end, jumps, before)) = due.next_if(|(end, ..)| Some(end) <= run.last()) {
                if jumps > known && run.binary_search(&end).is_ok() {
                    (known, best) = (jumps, Some((end, before)));
                }
            }
            let sweeps = |&before: &W| {
                let mut found = Vec::new();
                each_sweep(&rules, &from, before, &mut |end, jumps: &[Jump]| {
                    if jumps.len() > known && level + jumps.len() < length {
                        found.push((key(end), jumps.len(), before));
                    }
                });
                found
            };
            // On a graph, one position may have thousands of sweeps.
            for positions in
                run.chunks(if board.is_dense() { 8 } else { 1 << 12 }).filter(|_| level + known + 1 < length)
            {
                sets.session.deadline().check()?;
                let found: Vec<_> = positions.par_iter().flat_map_iter(sweeps).collect();
                for &sweep in &found {
                    let (list, leases) = &mut waiting[level + sweep.1];
                    if list.len() % 1024 == 0 {
                        let full = || Error::resources("too many sweeps are waiting");
                        leases.push(sets.session.budget.try_lease(1024 * SWEEP_BYTES).ok_or_else(full)?);
                    }
                    list.push(sweep);
                }
            }
            Ok(())
        })?;
    }
    let Some((end, before)) = best else { return Ok(None) };
    let mut play = None;
    each_sweep(&rules, &from, before, &mut |after, jumps: &[Jump]| {
        if key(after) == end {
            play = Some(Play { start: before.wide(), jumps: jumps.to_vec() });
        }
    });
    Ok(play)
}

/// Visits each move, and the position after it. Of the long ones that end alike, which on a graph are countless, it
/// visits one.
fn each_sweep<W: Word>(
    rules: &Rules<W>,
    from: &[&[Jump]],
    position: W,
    visit: &mut impl FnMut(u128, &[Jump]),
) {
    fn go(
        from: &[&[Jump]],
        position: u128,
        (jumps, made, seen): (&mut [Jump], usize, &mut FxHashSet<(u128, Hole)>),
        visit: &mut impl FnMut(u128, &[Jump]),
    ) {
        let hole = jumps[made - 1].to;
        if made > 3 && !seen.insert((position, hole)) {
            return;
        }
        visit(position, &jumps[..made]);
        for &jump in from[hole.index()].iter().filter(|jump| position & jump.mask() == jump.needs()) {
            jumps[made] = jump;
            go(from, position ^ jump.mask(), (jumps, made + 1, seen), visit);
        }
    }
    let mut seen = FxHashSet::default();
    rules.each_jump(position, |jump| {
        let first = rules.jumps[jump];
        go(from, position.wide() ^ first.mask(), (&mut [first; 128], 1, &mut seen), visit)
    });
}
