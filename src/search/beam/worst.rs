//! The game that ends with the most pegs: ever wider beams that keep the positions with the fewest jumps.

use rustc_hash::FxHashSet;

use super::pass::{Pass, STRIDE, max_bytes_for};
use super::{playout, widths};
use crate::board::rules::Rules;
use crate::board::word::{Word, at_width};
use crate::board::{Jump, Problem};
use crate::error::Result;
use crate::runtime::Context;

/// The shortest game that was found, and whether none is shorter. The finish is ignored.
///
/// Between two passes, `between` is given their seconds so far and the length of the best game. It may give the exact
/// minimum, if the caller has found it another way.
pub(crate) fn worst(
    problem: &Problem,
    context: &Context,
    between: &mut dyn FnMut(f64, usize) -> Result<Option<usize>>,
) -> Result<(Vec<Jump>, bool)> {
    problem.board().require_packed("search")?;
    let mut best = playout(problem, usize::MAX);
    let proved = at_width!(problem.board(), shorten(problem, context, &mut best, between))?;
    Ok((best, proved))
}

fn shorten<W: Word>(
    problem: &Problem,
    context: &Context,
    best: &mut Vec<Jump>,
    between: &mut dyn FnMut(f64, usize) -> Result<Option<usize>>,
) -> Result<bool> {
    let rules = Rules::<W>::new(problem.board(), &problem.start_symmetries());
    let (mut at_least, mut seconds) = (1, 0.0);
    for width in widths::<W>(best.len(), context) {
        if best.len() <= at_least {
            break;
        }
        let start = W::narrow(problem.start().bits());
        let Some((pass, end)) = pass(&rules, start, best.len() - 1, width, context) else { break };
        if let Some(end) = end {
            *best = pass.path(&rules, pass.levels.len(), end);
        }
        seconds += pass.seconds();
        at_least =
            if pass.exhaustive { best.len() } else { between(seconds, best.len())?.unwrap_or(at_least) };
    }
    Ok(best.len() <= at_least)
}

/// The levels before the first dead end within `depth` jumps, and that dead end. `None` means that time or memory
/// ran out.
fn pass<W: Word>(
    rules: &Rules<W>,
    start: W,
    depth: usize,
    width: usize,
    context: &Context,
) -> Option<(Pass<W>, Option<W>)> {
    let mut pass = Pass { levels: vec![vec![start]], exhaustive: true };
    let (mut seen, mut children) = (FxHashSet::default(), Vec::new());
    let max_bytes = max_bytes_for(width, context);
    for level in 1..=depth {
        seen.clear();
        for (index, &parent) in pass.levels[level - 1].iter().enumerate() {
            if index % STRIDE == 0 && pass.must_stop((&seen, &children), max_bytes, context) {
                return None;
            }
            let (images, mut end) = (rules.orbits.images(parent), None);
            rules.each_jump(parent, |jump| {
                let (child, mut jumps) = (parent ^ rules.mask(jump), 0u32);
                if level == depth || seen.insert(rules.canonical_after(&images, jump)) {
                    rules.each_jump(child, |_| jumps += 1);
                    end = end.or((jumps == 0).then_some(child));
                    children.extend((level < depth).then_some((jumps, child.scatter() as u32, child)));
                }
            });
            if end.is_some() {
                return Some((pass, end));
            }
        }
        if children.len() > width {
            children.select_nth_unstable(width);
            children.truncate(width);
            pass.exhaustive = false;
        }
        pass.levels.push(children.drain(..).map(|(.., child)| child).collect());
    }
    Some((pass, None))
}
