//! The jumps that avoid one side, as they act on blocks that have the other side as their rows.

use std::sync::OnceLock;

use super::side::LocalJump;
use super::space::Space;
use crate::enumerate::bitmap::kernels::rows::{BAND_ROWS, PairLists, Pairs};
use crate::enumerate::walk::direction::Direction;
use crate::runtime::parallel::prelude::*;

/// Each side's jumps in one direction, made when the side first serves as rows.
pub(crate) struct Jumps {
    pub direction: Direction,
    by_side: [OnceLock<RowJumps>; 2],
}

impl Jumps {
    pub fn new(direction: Direction) -> Self {
        Self { direction, by_side: Default::default() }
    }

    pub fn of(&self, space: &Space, rows: usize) -> &RowJumps {
        self.by_side[rows].get_or_init(|| RowJumps::new(space, rows, self.direction))
    }
}

/// Jumps that do the same to the middle read the same block. They are one *kind*, and share a list of rows.
pub(crate) struct RowJumps {
    side: usize,
    /// The jumps, by kind. The kinds from `first_of_middle` on lie wholly in the middle.
    jumps: Vec<Vec<LocalJump>>,
    first_of_middle: u16,
    /// For each middle in turn, the [kind, earlier middle] pairs that lead to it. `starts` says where each middle's
    /// pairs begin.
    ways: Vec<[u16; 2]>,
    starts: Vec<u32>,
    /// For each group, each kind's pairs of rows. They are most of the method's tables, and a GPU needs none.
    pairs: OnceLock<Vec<PairLists>>,
}

impl RowJumps {
    fn new(space: &Space, side: usize, direction: Direction) -> Self {
        let mut jumps = space.sides[side].local_jumps(&space.board, &space.middle, direction);
        jumps.sort_by_key(|&[(mask, _), middle]| (mask == 0, middle));
        let jumps = Vec::from_iter(jumps.chunk_by(|a, b| a[1] == b[1]).map(<[_]>::to_vec));
        let (mut ways, mut starts) = (Vec::new(), vec![0]);
        for middle in 0..space.middle.patterns() as u32 {
            let legal = (0..).zip(&jumps).filter(|(_, kind)| middle & kind[0][1].0 == kind[0][1].1);
            ways.extend(legal.map(|(number, kind)| [number, (middle ^ kind[0][1].0) as u16]));
            starts.push(ways.len() as u32);
        }
        let first_of_middle = jumps.partition_point(|kind| kind[0][0].0 != 0) as u16;
        Self { side, jumps, first_of_middle, ways, starts, pairs: OnceLock::new() }
    }

    /// Lists the rows that the jumps pair, unless that is done. [`Self::inputs`] needs them.
    pub fn pair_rows(&self, space: &Space) {
        let side = &space.sides[self.side];
        let pairs = |members: &[u32], kind: &[LocalJump]| {
            let mut pairs = Vec::new();
            for (band, patterns) in members.chunks(BAND_ROWS).enumerate() {
                for &[(mask, after), _] in kind {
                    let (mut found, mut count) = ([[0; 2]; BAND_ROWS], 0);
                    for (to, &pattern) in (band * BAND_ROWS..).zip(patterns) {
                        found[count] = [to as u16, side.ordinal[(pattern ^ mask) as usize]];
                        count += usize::from(pattern & mask == after);
                    }
                    pairs.extend(&found[..count]);
                }
            }
            pairs
        };
        let of_group =
            |members: &Vec<u32>| PairLists::new(self.jumps.iter().map(|kind| pairs(members, kind)));
        self.pairs.get_or_init(|| side.members.par_iter().map(of_group).collect());
    }

    #[inline]
    fn ways(&self, middle: u32) -> &[[u16; 2]] {
        &self.ways[self.starts[middle as usize] as usize..self.starts[middle as usize + 1] as usize]
    }

    /// The middles from which a jump can lead to that one, some of them more than once.
    #[inline]
    pub fn sources(&self, middle: u32) -> impl Iterator<Item = usize> {
        self.ways(middle).iter().map(|&[_, source]| source.into())
    }

    /// What leads into the block with that middle and row group: the middles of its sources, each with its pairs
    /// of rows. The jumps that lie wholly in the middle belong to both sides, so one half can do without them.
    #[inline]
    pub fn inputs(&self, middle: u32, group: u16, of_middle: bool) -> impl Iterator<Item = (u32, Pairs<'_>)> {
        let pairs = &self.pairs.get().expect("a step on the CPU pairs the rows first")[usize::from(group)];
        let end = if of_middle { u16::MAX } else { self.first_of_middle };
        let ways = self.ways(middle).iter().take_while(move |&&[kind, _]| kind < end);
        ways.map(move |&[kind, source]| (source.into(), pairs.get(kind.into())))
            .filter(|(_, pairs)| !pairs.list().is_empty())
    }
}
