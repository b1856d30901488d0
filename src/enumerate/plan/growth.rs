//! Forecasts how many positions each level has, from how the first levels grow.

use rustc_hash::FxHashSet;

use crate::board::word::Word;
use crate::board::{Lattice, Problem};
use crate::enumerate::hash::Layout;
use crate::enumerate::walk::direction::Direction;
use crate::invariant::class::Classes;

/// The forecast lists levels until one has the first number of orbits, which takes about a millisecond. It lists no
/// level with more than the second.
const LOOK: (usize, usize) = (1_000, 100_000);
/// Between those bounds, it lists up to this share of the job's orbits, or of what a bitmap's patterns would cost.
const SHARE: f64 = 0.03;
const PATTERNS_AN_ORBIT: f64 = 2000.0;

/// About how many positions each level has, by its jumps from the start.
#[derive(Clone, Debug)]
pub(crate) struct Forecast {
    pub reachable: Vec<f64>,
    /// The share of them from which the finish can be reached, if any can. It is the roughest figure.
    pub winning_share: f64,
}

/// The levels up to `depth` jumps: exact at first, then extrapolated.
pub(in crate::enumerate) fn forecast(problem: &Problem, depth: usize) -> Forecast {
    let mut reachable = match problem.board().hole_count() {
        ..=64 => look::<u64>(problem, depth),
        _ => look::<u128>(problem, depth),
    };
    let space: f64 = (0..reachable.len()).map(|jumps| patterns(problem, jumps)).sum();
    // The winning share falls with the share of its space that the game fills, and faster in a longer game.
    let (fill, pegs) = (reachable.iter().sum::<f64>() / space, problem.start().peg_count() as f64);
    let winning_share = fill.max(0.2).powf(1.45 * (pegs / 32.0).powi(2)).min(0.6);
    reachable.truncate(depth.saturating_add(1));
    Forecast { reachable, winning_share }
}

fn look<W: Word>(problem: &Problem, depth: usize) -> Vec<f64> {
    let layout = Layout::<W>::new(problem, &problem.start_symmetries());
    let starts = Vec::from_iter(problem.starts().into_iter().map(|start| layout.key(start)));
    let mut level = Vec::from_iter(starts.iter().copied().filter(|&key| layout.orbits.canonical(key) == key));
    let (mut observed, mut listed) = (vec![starts.len() as f64], level.len());
    let (depth, symmetries) = (depth.min(problem.start().peg_count()), layout.symmetries.len() as f64);
    let space: f64 = (0..=depth).map(|jumps| patterns(problem, jumps)).sum();
    while !level.is_empty() && observed.len() <= depth {
        if level.len() >= LOOK.0 {
            let sizes = extrapolate(problem, observed.clone());
            let work = sizes.iter().take(depth + 1).sum::<f64>().min(space / PATTERNS_AN_ORBIT) / symmetries;
            let next = sizes.get(observed.len()).map_or(0.0, |positions| positions / symmetries);
            if listed as f64 > SHARE * work || next > LOOK.1 as f64 {
                return sizes;
            }
        }
        let mut children = FxHashSet::default();
        for &key in &level {
            let legal = layout.rules(Direction::Forward).iter().filter(|rule| key & rule.mask == rule.needs);
            children.extend(legal.map(|rule| layout.orbits.canonical(key ^ rule.mask)));
            if children.len() > 2 * LOOK.1 {
                return extrapolate(problem, observed);
            }
        }
        level = children.into_iter().collect();
        listed += level.len();
        observed.push(level.iter().map(|&key| layout.orbits.size(key) as f64).sum());
    }
    extrapolate(problem, observed)
}

/// Extends the sizes of the first levels to the last peg.
///
/// A level's growth times its number, its *pace*, is about the independent jumps that a position has. The pace
/// keeps its slope at first, then bends to 2 at the last peg. Meanwhile the levels saturate at a share of their
/// patterns that grows with the jumps a hole has. The constants were fitted to 64 tables of full, thin and
/// scattered starts on all three lattices.
fn extrapolate(problem: &Problem, mut sizes: Vec<f64>) -> Vec<f64> {
    let paces =
        Vec::from_iter(sizes.windows(2).zip(1..).map(|(pair, level)| pair[1] / pair[0] * f64::from(level)));
    let (pace, slope) = match paces[..] {
        [.., before, _, last] => (last, (last - before) / 2.0),
        [.., last] => (last, 0.0),
        [] => return sizes,
    };
    let (board, seen, pegs) = (problem.board(), paces.len(), problem.start().peg_count());
    let mobility = board.jumps().len() as f64 / board.hole_count() as f64;
    let (fill, mut free) = ((1.0 - (0.85 * (1.63 - mobility)).exp()).max(0.1), sizes[seen]);
    for jumps in seen + 1..pegs {
        let (since, way) = ((jumps - seen) as f64, (jumps - seen) as f64 / (pegs - seen) as f64);
        let pace = 2.0
            + (pace - 2.0) * (1.0 - way.powf(1.43)).powf(1.2)
            + 0.73 * slope * since * (1.0 - way).powf(0.4);
        free *= pace / jumps as f64;
        if free < 1.0 {
            break;
        }
        sizes.push((free.recip() + (fill * patterns(problem, jumps)).recip()).recip().max(1.0));
    }
    sizes
}

/// About how many patterns of the start's class have the pegs that are left after so many jumps.
pub(super) fn patterns(problem: &Problem, jumps: usize) -> f64 {
    let (holes, pegs) = (problem.board().hole_count(), problem.start().peg_count().saturating_sub(jumps));
    let all: f64 = (0..pegs).map(|peg| (holes - peg) as f64 / (peg + 1) as f64).product();
    // A board with stranded holes has more classes, but most of those have no pattern.
    let lattice = problem.board().lattice();
    let usual_bits = match lattice {
        Lattice::Square | Lattice::None => 4,
        Lattice::Triangular => 2,
        Lattice::Diagonal => 0,
    };
    let is_usual = lattice != Lattice::None && problem.starts().len() == 1;
    let bits = if is_usual { usual_bits } else { Classes::of_starts(problem).bits().min(usual_bits) };
    all / f64::from(bits).exp2()
}
