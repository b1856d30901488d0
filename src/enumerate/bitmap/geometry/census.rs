//! Counts the blocks and the bytes of full levels from the cut alone, before any table is built.

use super::cut::{Cut, groups};

/// The sizes of a level that has every block of its class.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FullLevel {
    /// The number of its stored blocks, and their bytes.
    pub blocks: f64,
    pub bytes: f64,
    /// The bytes of its largest slab.
    pub slab: f64,
}

impl FullLevel {
    /// The memory that a step from this level cannot spill: a slab, on many ranks also in messages, and lists of blocks.
    pub fn least_memory(self, ranks: usize) -> u64 {
        (self.slab * if ranks > 1 { 3.0 } else { 1.0 } + LISTED_BYTES as f64 * self.blocks / ranks as f64)
            as u64
    }
}

/// The most that a step takes for a block, spilled or not: its places in two slabs, among the waiting halves, and in the
/// new level's index while that is sorted.
pub(crate) const LISTED_BYTES: u64 = 320;

impl Cut {
    /// For each number of pegs, the full level of a position class.
    pub fn census(&self, class: usize) -> Vec<FullLevel> {
        let bits = self.class_bits;
        let of = |holes: u64| groups(holes, |hole| self.classes[hole], bits);
        let sum = |a: usize, b: usize| ((a >> bits) + (b >> bits)) << bits | (a ^ b) & ((1 << bits) - 1);
        let mut levels = vec![FullLevel::default(); self.classes.len() + 1];
        for side in 0..2 {
            // A slab has a row for each pattern of the other holes, and a block for each middle that has any.
            let (rows, middles) = (of(self.sides[side] | self.middle), of(self.middle));
            let mut blocks = vec![0; rows.len()];
            for (group, _) in
                of(self.sides[side]).iter().enumerate().filter(|(_, size)| side == 0 && **size > 0)
            {
                middles.iter().enumerate().for_each(|(middle, count)| blocks[sum(group, middle)] += count);
            }
            for (group, &columns) in
                of(self.sides[side ^ 1]).iter().enumerate().filter(|(_, size)| **size > 0)
            {
                for rest in ((group ^ class) & ((1 << bits) - 1)..rows.len()).step_by(1 << bits) {
                    let (level, bytes) = (
                        &mut levels[sum(group, rest) >> bits],
                        (rows[rest] * columns.div_ceil(64) * 8) as f64,
                    );
                    level.slab = level.slab.max(bytes);
                    if side == 0 {
                        level.blocks += blocks[rest] as f64 / self.symmetries.len() as f64;
                        level.bytes += bytes / self.symmetries.len() as f64;
                    }
                }
            }
        }
        levels
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::board::Problem;
    use crate::enumerate::bitmap::block::{Shape, words_of};
    use crate::enumerate::bitmap::geometry::space::Space;

    #[test]
    fn a_full_level_has_the_blocks_that_its_patterns_fall_in() {
        let problem = Problem::named("rectangle:3x7").unwrap();
        let cut = Cut::find(&problem, &problem.start_symmetries()[..1]).unwrap();
        let (levels, space) =
            (cut.census(cut.class_of(problem.start().bits() as u64)), Space::new(&problem, cut));
        for pegs in [1u32, 4, 17, 20] {
            let patterns = (0..1u64 << 21).filter(|pattern| pattern.count_ones() == pegs);
            let in_class = patterns.filter(|&pattern| space.cut.class_of(pattern) == space.start_class);
            let ids = BTreeSet::from_iter(in_class.map(|pattern| space.locate(pattern).id));
            let words: usize = ids.iter().map(|&id| words_of(space.size(Shape::from_id(id), 0))).sum();
            let FullLevel { blocks, bytes, .. } = levels[pegs as usize];
            assert_eq!((blocks, bytes), (ids.len() as f64, 8.0 * words as f64), "{pegs}");
        }
    }
}
