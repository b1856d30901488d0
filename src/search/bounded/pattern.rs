//! Pattern databases: the fewest moves of a game that is seen in only some holes.
//!
//! Every other hole is taken to be full or empty as each jump needs, and only the moves that start in the charged
//! holes count. A real play is a play of this game too, so it has at least so many moves from those holes. A corner,
//! which nothing can jump over, and a Merson region, which only a move from within can open, are the smallest cases.
//!
//! The sets of patterns are bitmaps, in which a jump is a mask and a shift. Twenty holes take some 30 ms.

use crate::board::word::ones;
use crate::error::Result;
use crate::runtime::Deadline;
use crate::search::bitset::{Change, spread};
use crate::search::ends::{End, Ends};

/// The distance of a pattern that no play connects to the end. Real distances stay below it.
pub(super) const NEVER: u8 = u8::MAX;

/// An easier game, in which only the `seen` holes are tracked, and only moves that start in the `charged` holes count.
/// A *pattern* is the contents of the seen holes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct View {
    pub seen: u128,
    pub charged: u128,
}

/// A step from the patterns of one set to those of another. Set 0 is for no move in progress, or one that need not
/// be followed, and each other set for a move that has come to one charged hole.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    from: usize,
    to: usize,
    change: Change,
}

impl View {
    /// The seen holes of a position, packed in reading order.
    pub fn pattern(&self, position: u128) -> usize {
        ones(self.seen).enumerate().map(|(place, hole)| (position >> hole & 1) << place).sum::<u128>()
            as usize
    }

    pub fn patterns(&self) -> usize {
        1 << self.seen.count_ones()
    }

    /// The bytes that [`Self::fill`] works in.
    pub fn scratch(&self) -> u64 {
        u64::from(self.charged.count_ones() + 2) * self.patterns() as u64 / 8
    }

    /// Gives each pattern the fewest charged moves between it and an end.
    pub fn fill(&self, ends: &Ends, end: End, deadline: &Deadline) -> Result<Vec<u8>> {
        let (free, paid) = self.steps(ends, end);
        let words = self.patterns().div_ceil(64);
        let mut sets = vec![vec![0u64; words]; self.charged.count_ones() as usize + 1];
        for pattern in ends.at(end).iter().map(|&position| self.pattern(position)) {
            sets[0][pattern / 64] |= 1 << (pattern % 64);
        }
        // When each set last grew, and when each step was last taken.
        let (mut clock, mut grown, mut taken) = (1, vec![1; sets.len()], vec![0; free.len()]);
        let (mut table, mut listed) = (vec![NEVER; self.patterns()], vec![0u64; words]);
        for moves in 0usize.. {
            while free.iter().zip(&taken).any(|(step, taken)| grown[step.from] > *taken) {
                for (step, taken) in free.iter().zip(&mut taken) {
                    if grown[step.from] > *taken {
                        deadline.check()?;
                        (*taken, clock) = (clock, clock + 1);
                        if take(step, &mut sets) {
                            grown[step.to] = clock;
                        }
                    }
                }
            }
            for (word, (all, listed)) in sets[0].iter().zip(&mut listed).enumerate() {
                let new = all ^ std::mem::replace(listed, *all);
                ones(new.into()).for_each(|bit| table[64 * word + bit] = moves.min(127) as u8);
            }
            clock += 1;
            paid.iter().filter(|step| take(step, &mut sets)).for_each(|step| grown[step.to] = clock);
            if !grown.contains(&clock) {
                break;
            }
        }
        Ok(table)
    }

    /// The steps that cost nothing, and those that cost a move.
    fn steps(&self, ends: &Ends, end: End) -> (Vec<Step>, Vec<Step>) {
        let set =
            |hole: usize| ones(self.charged).position(|charged| charged == hole).map_or(0, |place| place + 1);
        let stay = |from, to| Step { from, to, change: Change { mask: 0, needs: 0 } };
        let jumps = ends.board.jumps().iter().map(|jump| Step {
            from: set(jump.from.index()),
            to: set(jump.to.index()),
            change: Change { mask: self.pattern(jump.mask()), needs: self.pattern(jump.needs()) },
        });
        // A move may end with any jump, and begins with one.
        let free = jumps.flat_map(|step| [step, Step { to: 0, ..step }]);
        let mut steps: [Vec<Step>; 2] =
            [free.collect(), ones(self.charged).map(|hole| stay(0, set(hole))).collect()];
        for steps in &mut steps {
            if end == End::Finish {
                for step in steps.iter_mut() {
                    (step.from, step.to) = (step.to, step.from);
                    step.change.needs ^= step.change.mask;
                }
            }
            steps.retain(|step| step.change.mask != 0 || step.from != step.to);
            steps.sort_unstable();
            steps.dedup();
        }
        steps.into()
    }
}

/// Applies a step to every pattern of its source set, and says whether the target set grew.
fn take(step: &Step, sets: &mut [Vec<u64>]) -> bool {
    match sets.get_disjoint_mut([step.from, step.to]) {
        Ok([source, target]) => spread(step.change, Some(source), target),
        Err(_) => spread(step.change, None, &mut sets[step.to]),
    }
}
