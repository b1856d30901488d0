//! The jumps that avoid one side, as they act on blocks that have the other side as their rows.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::side::{OwnJump, Side};
use super::space::Space;
use crate::enumerate::bitmap::kernels::rows::{BAND_ROWS, PairLists, Pairs};
use crate::enumerate::walk::direction::Direction;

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
        self.by_side[rows].get_or_init(|| RowJumps::new(space, &space.sides[rows], self.direction))
    }
}

/// Jumps that do the same to the middle read the same block. They are one *kind*, and share a list of rows.
pub(crate) struct RowJumps {
    /// The holes of the middle that each kind changes.
    flips: Vec<u32>,
    /// The kinds from here on lie wholly in the middle.
    first_of_middle: u16,
    /// For each middle in turn, the kinds that can leave it so, and where those of each middle start.
    kinds: Vec<u16>,
    starts: Vec<u32>,
    /// For each group, each kind's pairs of rows.
    pairs: Vec<PairLists>,
}

impl RowJumps {
    fn new(space: &Space, side: &Side, direction: Direction) -> Self {
        let mut jumps = side.own_jumps(space.board, &space.middle, direction);
        jumps.sort_by_key(|&[(mask, _), middle]| (mask == 0, middle));
        let kinds: Vec<_> = jumps.chunk_by(|a, b| a[1] == b[1]).collect();
        let pairs = |members: &[u32], kind: &[OwnJump]| {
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
        let of_group = |members: &Vec<u32>| PairLists::new(kinds.iter().map(|kind| pairs(members, kind)));
        let (mut listed, mut starts) = (Vec::new(), vec![0]);
        for middle in 0..space.middle.patterns() as u32 {
            let legal = (0..).zip(&kinds).filter(|(_, kind)| middle & kind[0][1].0 == kind[0][1].1);
            listed.extend(legal.map(|(number, _)| number));
            starts.push(listed.len() as u32);
        }
        Self {
            flips: kinds.iter().map(|kind| kind[0][1].0).collect(),
            first_of_middle: kinds.partition_point(|kind| kind[0][0].0 != 0) as u16,
            kinds: listed,
            starts,
            pairs: side.members.par_iter().map(of_group).collect(),
        }
    }

    /// What leads into the block with that middle and row group: the middles of its sources, each with its pairs
    /// of rows. The jumps that lie wholly in the middle belong to both sides, so one half can do without them.
    #[inline]
    pub fn inputs(&self, middle: u32, group: u16, of_middle: bool) -> impl Iterator<Item = (u32, Pairs<'_>)> {
        let (pairs, end) =
            (&self.pairs[usize::from(group)], if of_middle { u16::MAX } else { self.first_of_middle });
        let kinds = self.kinds
            [self.starts[middle as usize] as usize..self.starts[middle as usize + 1] as usize]
            .iter()
            .take_while(move |&&kind| kind < end);
        kinds
            .map(move |&kind| (middle ^ self.flips[usize::from(kind)], pairs.get(kind.into())))
            .filter(|(_, pairs)| !pairs.list().is_empty())
    }
}
