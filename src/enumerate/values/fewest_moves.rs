//! The fewest moves that reach each position.
//!
//! A value is that number, and the holes in which such a play can end: a jump from one of them adds no
//! move. A longer play need not be kept, since starting a new move from the shortest costs only one more.

use super::engine::{Measure, measure};
use crate::board::orbits::MAX_IMAGES;
use crate::board::rules::Rules;
use crate::board::word::{Word, at_width};
use crate::board::{Hole, Problem, Symmetry};
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::stage::Stage;
use crate::enumerate::{Run, Scope, Sets, with_sets};
use crate::error::Result;
use crate::runtime::Context;

/// The top byte of a value's last limb is one more than the moves, so that zeros mean no value yet.
const SHIFT: u32 = 56;

/// The fewest moves in a value.
pub(super) fn fewest(value: &[u64]) -> usize {
    (value[value.len() - 1] >> SHIFT) as usize - 1
}

/// Whether a play of the fewest moves ends in the hole.
#[inline(always)]
pub(super) fn ends_in(value: &[u64], hole: Hole) -> bool {
    value[hole.index() / 64] >> (hole.index() % 64) & 1 == 1
}

pub(super) struct Moves<'a, W> {
    holes: usize,
    /// For each jump: where the walk leaves the moving peg, and where it finds it under each symmetry.
    jumps: Vec<(usize, [Hole; MAX_IMAGES])>,
    /// The symmetries to count orbits under, if the positions are to be tallied by moves.
    tally: Option<&'a Rules<W>>,
    merged: usize,
}

impl<'a, W> Moves<'a, W> {
    pub fn new(problem: &Problem, group: &[Symmetry], tally: Option<&'a Rules<W>>) -> Self {
        let images = |hole| std::array::from_fn(|index| group[index % group.len()].hole(hole));
        let holes = problem
            .board()
            .jumps()
            .iter()
            .map(|&jump| if problem.is_backward() { [jump.to, jump.from] } else { [jump.from, jump.to] });
        let jumps = holes.map(|[first, last]| (last.index(), images(first))).collect();
        Self { holes: problem.board().hole_count(), jumps, tally, merged: group.len() }
    }
}

impl<W: Word> Measure<W> for Moves<'_, W> {
    const DIRECTION: Direction = Direction::Forward;
    /// By moves: the positions, and their orbits.
    type Summary = Vec<[u64; 2]>;

    fn stage(&self) -> Stage {
        if self.tally.is_some() { Stage::PositionsByMoves } else { Stage::FewestMoves }
    }

    fn prepare(&mut self, _: Option<&Self::Summary>) -> (usize, Self::Summary) {
        ((self.holes + 8).div_ceil(64), Vec::new())
    }

    fn seed(&self, value: &mut [u64]) {
        value[value.len() - 1] = 1 << SHIFT;
    }

    #[inline(always)]
    fn absorb(&self, value: &mut [u64], parent: &[u64], jump: usize, symmetry: usize) {
        let ((to, from), last) = (&self.jumps[jump], value.len() - 1);
        let offered = (parent[last] >> SHIFT) + u64::from(!ends_in(parent, from[symmetry]));
        let held = (value[last] >> SHIFT).wrapping_sub(1).saturating_add(1);
        // Written with masks, since which way these go is as good as random.
        let kept = u64::from(offered >= held).wrapping_neg();
        value[..last].iter_mut().for_each(|limb| *limb &= kept);
        value[last] = value[last] & kept | offered << SHIFT & !kept;
        value[to / 64] |= u64::from(offered <= held) << (to % 64);
    }

    fn close(&self, position: W, images: u64, value: &mut [u64], summary: &mut Self::Summary) {
        let Some(rules) = self.tally else { return };
        let moves = fewest(value);
        summary.resize(summary.len().max(moves + 1), [0; 2]);
        summary[moves][0] += images;
        summary[moves][1] +=
            u64::from(rules.orbits.order() == self.merged || rules.orbits.canonical(position) == position);
    }

    fn merge(total: &mut Self::Summary, part: Self::Summary) {
        total.resize(total.len().max(part.len()), [0; 2]);
        total.iter_mut().flatten().zip(part.iter().flatten()).for_each(|(total, part)| *total += part);
    }
}

/// For each number of moves, the positions that so many reach and no fewer do, and their orbits.
pub(crate) fn by_moves(problem: &Problem, context: &Context) -> Result<(Vec<[u64; 2]>, Run)> {
    let work = |sets: &Sets| at_width!(problem.board(), tabulate(problem, sets));
    with_sets(problem, Scope::Reachable, context, work)
}

fn tabulate<W: Word>(problem: &Problem, sets: &Sets) -> Result<Vec<[u64; 2]>> {
    let [rules, tally] =
        [sets.group, &problem.start_symmetries()].map(|group| Rules::<W>::new(problem.board(), group));
    let mut table = Vec::new();
    for row in measure(problem, sets, &rules, Moves::new(problem, sets.group, Some(&tally)), 0..0)?.rows {
        Moves::<W>::merge(&mut table, row.summary);
    }
    Ok(table)
}
