//! Forecasts how many positions each level has, from how the first levels grow.

use rustc_hash::FxHashSet;

use crate::board::Problem;
use crate::board::word::Word;
use crate::enumerate::hash::Layout;
use crate::enumerate::walk::direction::Direction;
use crate::invariant::class::Classes;

/// A first look lists this many orbits of a level, which takes about a millisecond.
const FIRST_LOOK: usize = 1_000;
/// A job that then seems to have more positions than `LARGE` is worth a longer look.
const LONG_LOOK: usize = 40_000;
const LARGE: f64 = 1e9;
/// The share of the patterns in its class that a wide level reaches. It is 0.40 on the English board and 0.20 on the Diamond.
const FILL: f64 = 0.3;

/// The positions of each level up to `depth` jumps: exact at first, then extrapolated.
pub(in crate::enumerate) fn forecast(problem: &Problem, depth: usize) -> Vec<f64> {
    match problem.board().hole_count() {
        ..=64 => forecast_in::<u64>(problem, depth),
        _ => forecast_in::<u128>(problem, depth),
    }
}

fn forecast_in<W: Word>(problem: &Problem, depth: usize) -> Vec<f64> {
    let layout = Layout::<W>::new(problem, &problem.start_symmetries());
    let mut level = vec![layout.key(problem.start().bits())];
    let mut observed = vec![1.0];
    let depth = depth.min(problem.start().peg_count());
    let mut sizes = Vec::new();
    for limit in [FIRST_LOOK, LONG_LOOK] {
        while !level.is_empty() && level.len() < limit && observed.len() <= depth {
            let mut children = FxHashSet::default();
            for &key in &level {
                let legal =
                    layout.rules(Direction::Forward).iter().filter(|rule| key & rule.mask == rule.needs);
                children.extend(legal.map(|rule| layout.orbits.canonical(key ^ rule.mask)));
                if children.len() > 5 * limit {
                    break;
                }
            }
            if children.len() > 5 * limit && observed.len() > 2 {
                break;
            }
            level = children.into_iter().collect();
            observed.push(level.iter().map(|&key| layout.orbits.size(key) as f64).sum());
        }
        sizes = extrapolate(problem, observed.clone(), depth);
        if sizes.iter().sum::<f64>() < LARGE {
            break;
        }
    }
    sizes
}

/// On every board measured, the factor from one level to the next itself falls by a nearly constant factor.
fn extrapolate(problem: &Problem, mut sizes: Vec<f64>, depth: usize) -> Vec<f64> {
    let ratios: Vec<f64> = sizes.windows(2).map(|pair| pair[1] / pair[0]).collect();
    let (mut ratio, decay) = match ratios[..] {
        [.., a, _, b] if b > 0.0 => (b, (b / a).sqrt().clamp(0.5, 0.97)),
        [.., b] => (b, 0.9),
        [] => (0.0, 0.0),
    };
    let mut free = sizes.last().copied().unwrap_or(0.0);
    while sizes.len() <= depth && free >= 1.0 {
        ratio *= decay;
        free *= ratio;
        sizes.push(free.min(FILL * patterns(problem, sizes.len())).max(1.0));
    }
    sizes
}

/// About how many patterns of the start's class have the pegs that are left after so many jumps.
pub(in crate::enumerate) fn patterns(problem: &Problem, jumps: usize) -> f64 {
    let (holes, pegs) = (problem.board().hole_count(), problem.start().peg_count().saturating_sub(jumps));
    let all: f64 = (0..pegs).map(|peg| (holes - peg) as f64 / (peg + 1) as f64).product();
    // On a board with stranded holes most classes have no pattern, so only the usual 16 are counted.
    all / f64::from(1 << Classes::new(problem.board()).bits().min(4))
}
