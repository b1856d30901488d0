//! The solution with the most jumps in its last move. Each sweep is followed back from the finish, and a search joins
//! the start to where it begins.

use std::collections::{BTreeMap, BTreeSet};

use super::ends::Ends;
use super::outcome::{Outcome, Shortfall};
use crate::board::play::{Play, last_sweep};
use crate::board::{Hole, Jump, Problem};
use crate::error::Result;
use crate::invariant::class::finishes_in_class;
use crate::runtime::Context;

/// About the bytes of a sweep, less its jumps.
const SWEEP_BYTES: u64 = 64;
/// The most last sweeps of one length that are followed. More are sampled, and then nothing is proved.
const MOST_SWEEPS: usize = 1 << 17;

/// Lengthens the last move of a solution. Gives the reason if there may be a longer one still.
pub(crate) fn lengthen(
    problem: &Problem,
    best: &mut Vec<Jump>,
    context: &Context,
    connect: impl Fn(&Ends) -> Result<Outcome>,
) -> Result<Option<Shortfall>> {
    let (board, start) = (problem.board(), problem.start().bits());
    // The sweeps of one length, by the position before them and their first hole.
    let mut sweeps: BTreeMap<(u128, Option<Hole>), Vec<Jump>> =
        finishes_in_class(problem).into_iter().map(|finish| ((finish, None), Vec::new())).collect();
    let into = Vec::from_iter(
        board
            .holes()
            .map(|hole| Vec::from_iter(board.jumps().iter().copied().filter(|jump| jump.to == hole))),
    );
    let (mut is_sample, branching) = (false, into.iter().map(Vec::len).fold(8, usize::max) as u64);
    for length in 1..=most_jumps(problem) {
        for ((position, first), jumps) in std::mem::take(&mut sweeps) {
            if context.deadline.has_passed() && length > last_sweep(best) {
                return Ok(Some(Shortfall::Time));
            }
            let leading_in = first.map_or(board.jumps(), |first| &into[first.index()]);
            for &jump in leading_in.iter().filter(|jump| !position & jump.mask() == jump.needs()) {
                sweeps.insert((position ^ jump.mask(), Some(jump.from)), [&[jump], &jumps[..]].concat());
            }
        }
        let most = MOST_SWEEPS
            .min((context.free_bytes() / 8 / (SWEEP_BYTES + 12 * length as u64) / branching) as usize)
            .max(1);
        if sweeps.len() > most {
            let (mut random, share) = (fastrand::Rng::with_seed(0), most as f64 / sweeps.len() as f64);
            sweeps.retain(|_, _| random.f64() < share);
            is_sample = true;
        }
        let Some(ends) = Ends::new(board, vec![start], sweeps.keys().map(|key| key.0).collect()) else {
            return Ok(is_sample.then_some(Shortfall::Sampled));
        };
        if length <= last_sweep(best) {
            continue;
        }
        match connect(&ends)? {
            Outcome::Solved(jumps) => {
                let before = Play { start, jumps };
                let sweep = sweeps.range((before.end(), None)..).take(1).flat_map(|(_, jumps)| jumps);
                *best = before.jumps.iter().chain(sweep).copied().collect();
            }
            Outcome::Unsolvable => return Ok(is_sample.then_some(Shortfall::Sampled)),
            Outcome::GaveUp => return Ok(Some(Shortfall::of(context))),
        }
    }
    Ok(None)
}

/// No move has more jumps. A peg stays on holes of one type, and jumps over no hole twice.
pub(crate) fn most_jumps(problem: &Problem) -> usize {
    let board = problem.board();
    let within_reach = |holes: u128| {
        let jumps = board.jumps().iter().filter(|jump| jump.from.bit() & holes != 0);
        jumps.map(|jump| jump.over).collect::<BTreeSet<Hole>>().len()
    };
    board.types().into_iter().map(within_reach).max().unwrap_or(0).min(problem.solution_length())
}
