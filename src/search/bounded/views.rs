//! The views whose databases are worth trying. They are derived from the jumps, so any board has them.
//!
//! Which ones are taken affects only the speed: the database of any view is a lower bound.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::pattern::View;
use crate::board::word::{low_bits, ones};
use crate::board::{Board, Hole, Jump};
use crate::search::ends::Ends;

/// The most holes of a Merson region. The least one inside a board with diagonal jumps has so many.
const LARGEST_REGION: u32 = 12;
/// A view of a type with no more holes than this is too weak to try.
const SMALL_TYPE: u32 = 9;
/// The random packings of regions from which the fullest is taken.
const PACKINGS: usize = 60;
/// The steps of annealing for each hole.
const STEPS: usize = 100;

/// The smallest Merson regions around each hole: sets in which every jump over a hole has an end.
pub(super) fn regions(board: &Board) -> Vec<u128> {
    fn grow(over: &[Vec<Jump>], region: u128, size: u32, found: &mut BTreeSet<u128>) {
        let mut jumps = ones(region).flat_map(|hole| &over[hole]);
        match jumps.find(|jump| (jump.from.bit() | jump.to.bit()) & region == 0) {
            None => _ = found.insert(region),
            Some(jump) if region.count_ones() < size => {
                [jump.from, jump.to].iter().for_each(|end| grow(over, region | end.bit(), size, found))
            }
            Some(_) => {}
        }
    }
    let mut over = vec![Vec::new(); board.hole_count()];
    board.jumps().iter().for_each(|&jump| over[jump.over.index()].push(jump));
    let smallest = |hole: Hole| {
        (1..=LARGEST_REGION).find_map(|size| {
            let mut found = BTreeSet::new();
            grow(&over, hole.bit(), size, &mut found);
            (!found.is_empty()).then_some(found)
        })
    };
    board.holes().filter_map(smallest).flatten().collect::<BTreeSet<_>>().into_iter().collect()
}

/// Cuts the board into as few parts of at most `size` holes as will do. Each of many disjoint regions stays whole, and
/// few lines of three holes are cut. A line matters more where a peg has few others by which it can be taken.
pub(super) fn partition(board: &Board, regions: &[u128], size: usize, seed: u64) -> Vec<View> {
    let (mut random, holes) = (Rng::with_seed(seed), board.hole_count());
    let mut units = packing(regions, size, &mut random);
    let loose = low_bits(holes) ^ units.iter().sum::<u128>();
    units.extend(ones(loose).map(|hole| 1 << hole));
    let lines = || board.jumps().iter().filter(|jump| jump.from < jump.to);
    let weigh = |line: &Jump| {
        let ways = lines().filter(|other| other.over == line.over).count() as f64;
        (line.mask(), ways.powi(-[2, 1, 3][seed as usize % 3]))
    };
    let lines: Vec<(u128, f64)> = lines().map(weigh).collect();
    let parts = (holes.div_ceil(size)..)
        .find_map(|count| anneal(&units, &lines, (count, size), &mut random))
        .unwrap_or_default();
    of_parts(parts)
}

/// The partition with a hole, or a region around it, moved to a part beside its own.
pub(super) fn nudged(board: &Board, regions: &[u128], views: &[View], seed: u64) -> Option<Vec<View>> {
    let (mut random, part) =
        (Rng::with_seed(seed), |hole: Hole| views.iter().position(|view| view.seen & hole.bit() != 0));
    let crossing: Vec<&Jump> =
        board.jumps().iter().filter(|jump| part(jump.from) != part(jump.over)).collect();
    let jump = random.choice(crossing)?;
    let around = regions.iter().copied().filter(|region| region & jump.from.bit() != 0);
    let unit = random.choice(around.chain([jump.from.bit(); 2]).collect::<Vec<_>>())?;
    let moved =
        |view: &View| if view.seen & jump.over.bit() != 0 { view.seen | unit } else { view.seen & !unit };
    Some(of_parts(views.iter().map(moved)))
}

fn of_parts(parts: impl IntoIterator<Item = u128>) -> Vec<View> {
    let parts: BTreeSet<u128> = parts.into_iter().filter(|&part| part != 0).collect();
    parts.into_iter().map(|part| View { seen: part, charged: part }).collect()
}

/// As many disjoint regions of at most `size` holes as a few random greedy tries can find.
fn packing(regions: &[u128], size: usize, random: &mut Rng) -> Vec<u128> {
    let mut pack = || {
        let mut order: Vec<u128> =
            regions.iter().copied().filter(|region| region.count_ones() as usize <= size).collect();
        order.sort_by_cached_key(|region| 100 * region.count_ones() + random.u32(..150));
        let mut taken = 0;
        order.retain(|region| {
            let is_free = region & taken == 0;
            taken |= if is_free { *region } else { 0 };
            is_free
        });
        order
    };
    (0..PACKINGS).map(|_| pack()).max_by_key(Vec::len).unwrap_or_default()
}

/// Shares the units among `count` parts of at most `size` holes by simulated annealing, cutting few lines. `None` if it
/// finds no way to fit them.
fn anneal(
    units: &[u128],
    lines: &[(u128, f64)],
    (count, size): (usize, usize),
    random: &mut Rng,
) -> Option<Vec<u128>> {
    let mean = lines.iter().map(|(_, weight)| weight).sum::<f64>() / lines.len().max(1) as f64 + 1e-9;
    let excess = |part: u128| (part.count_ones() as usize).saturating_sub(size);
    let cost = |part: u128| {
        let whole = lines.iter().filter(|(line, _)| line & part == *line).map(|(_, weight)| weight / mean);
        3.0 * excess(part) as f64 - whole.sum::<f64>()
    };
    let (mut parts, mut best) = (vec![0; count], None::<(f64, Vec<u128>)>);
    units.iter().for_each(|unit| parts[random.usize(..count)] |= unit);
    let mut costs: Vec<f64> = parts.iter().map(|&part| cost(part)).collect();
    let steps = STEPS * units.iter().sum::<u128>().count_ones() as usize;
    for step in 0..steps {
        let total: f64 = costs.iter().sum();
        if parts.iter().all(|&part| excess(part) == 0) && best.as_ref().is_none_or(|best| total < best.0) {
            best = Some((total, parts.clone()));
        }
        // A unit moves to another's part, and half the time that one moves back.
        let [unit, other] = [(); 2].map(|()| units[random.usize(..units.len())]);
        let [from, to] = [unit, other].map(|unit| parts.iter().position(|part| part & unit != 0));
        let (from, to, change) = (from?, to?, unit | if random.bool() { other } else { 0 });
        if from != to {
            let after = [from, to].map(|part| cost(parts[part] ^ change));
            let heat = 0.2 + 2.0 * (1.0 - step as f64 / steps as f64);
            if after[0] + after[1] - costs[from] - costs[to] < -heat * random.f64().ln() {
                (parts[from], parts[to]) = (parts[from] ^ change, parts[to] ^ change);
                [costs[from], costs[to]] = after;
            }
        }
    }
    best.map(|(_, parts)| parts)
}

/// Views of the holes of one or two types, with every move charged, smallest first and up to symmetry. These see how
/// few pegs of a type a move can take.
pub(super) fn of_types(ends: &Ends) -> Vec<View> {
    let (board, types) = (ends.board, ends.board.types());
    let least = |seen: u128| ends.group.iter().map(|symmetry| symmetry.bits(seen)).fold(seen, Ord::min);
    let unions = types.iter().flat_map(|one| types.iter().map(move |other| least(one | other)));
    let sets: BTreeSet<(u32, u128)> = unions.map(|seen| (seen.count_ones(), seen)).collect();
    let view = |(_, seen)| View { seen, charged: low_bits(board.hole_count()) };
    sets.into_iter().filter(|&(holes, _)| holes > SMALL_TYPE).map(view).collect()
}
