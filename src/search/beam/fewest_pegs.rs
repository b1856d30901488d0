//! The play that leaves the fewest pegs, by ever wider beams towards one peg.

use super::{Between, EDGE_COSTS, beam, playout, widths};
use crate::board::rules::Rules;
use crate::board::word::{Word, at_width};
use crate::board::{Jump, Problem};
use crate::error::Result;
use crate::runtime::Context;

/// The play that leaves the fewest pegs that a search could find.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fewest {
    pub jumps: Vec<Jump>,
    /// The pegs left, borrowed ones included.
    pub pegs: usize,
    /// No play leaves fewer.
    pub proved: bool,
}

/// Leaves as few pegs as it can, with the borrowed ones back in place; the finish is ignored. The caller has proved
/// that `at_least` pegs must remain, and the search stops when it gets there. `between` is called between passes, and
/// may give the exact minimum if the caller has found it another way.
pub(crate) fn fewest_pegs(
    problem: &Problem,
    at_least: usize,
    context: &Context,
    between: Between<usize>,
) -> Result<Fewest> {
    problem.board().require_packed("search")?;
    let (mut jumps, borrowed) = (playout(problem, usize::MAX), problem.borrowed().bits());
    let end = |jumps: &[Jump]| jumps.iter().fold(problem.start().bits(), |end, jump| end ^ jump.mask());
    while end(&jumps) & borrowed != borrowed && jumps.pop().is_some() {}
    let mut best = Fewest { pegs: problem.start().peg_count() - jumps.len(), jumps, proved: false };
    at_width!(problem.board(), reduce(problem, at_least.max(1), context, &mut best, between))?;
    best.proved |= best.pegs <= at_least.max(1);
    Ok(best)
}

/// Improves `best` until it is proved, or time or memory runs out.
fn reduce<W: Word>(
    problem: &Problem,
    mut at_least: usize,
    context: &Context,
    best: &mut Fewest,
    between: Between<usize>,
) -> Result<()> {
    let (board, pegs, borrowed) = (problem.board(), problem.start().peg_count(), problem.borrowed().bits());
    let mut symmetries = problem.start_symmetries();
    symmetries.retain(|symmetry| symmetry.keeps(problem.borrowed()));
    let rules = Rules::<W>::new(board, &symmetries);
    let one_left: Vec<W> = board.holes().map(|hole| W::narrow(borrowed | hole.bit())).collect();
    let depth = pegs.saturating_sub(problem.borrowed().peg_count().max(1));
    let start = [W::narrow(problem.start().bits())];
    let Some(mut beam) = beam(board, &rules, [&start, &one_left], depth, context) else { return Ok(()) };
    let mut seconds = 0.0;
    for (round, width) in widths::<W>(depth, context).enumerate() {
        beam.guide.edge = EDGE_COSTS[round % EDGE_COSTS.len()];
        let Some(pass) = beam.pass(width, context) else { break };
        let mut deeper = pass.levels.iter().enumerate().skip(pegs - best.pegs + 1).rev();
        let returns = |end: &&W| end.wide() & borrowed == borrowed;
        if let Some((depth, &end)) =
            deeper.find_map(|(depth, level)| Some((depth, level.iter().find(returns)?)))
        {
            (best.jumps, best.pegs) = (pass.path(&rules, depth, end), pegs - depth);
        }
        if !pass.exhaustive && best.pegs > at_least {
            seconds += pass.seconds();
            at_least = at_least.max(between(seconds)?.unwrap_or(0));
        }
        best.proved = pass.exhaustive || best.pegs <= at_least;
        if best.proved {
            break;
        }
    }
    Ok(())
}
