//! The jumps that avoid one side, as they act on blocks that have the other side as their rows.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::side::Side;
use super::space::Space;
use crate::enumerate::bitmap::kernels::rows::{BAND_ROWS, Pair};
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
    /// For each middle, the kinds that can leave it so.
    kinds: Lists<u16>,
    /// For each group, each kind's pairs of rows.
    pairs: Vec<Lists<Pair>>,
}

/// Lists, end to end.
struct Lists<T> {
    items: Vec<T>,
    starts: Vec<u32>,
}

impl<T> Lists<T> {
    /// `extend` appends the list with a number.
    fn new(count: usize, mut extend: impl FnMut(usize, &mut Vec<T>)) -> Self {
        let (mut items, mut starts) = (Vec::new(), vec![0]);
        for number in 0..count {
            extend(number, &mut items);
            starts.push(items.len() as u32);
        }
        items.shrink_to_fit();
        Self { items, starts }
    }

    #[inline]
    fn get(&self, number: usize) -> &[T] {
        &self.items[self.starts[number] as usize..self.starts[number + 1] as usize]
    }
}

impl RowJumps {
    fn new(space: &Space, side: &Side, direction: Direction) -> Self {
        let mut jumps = side.own_jumps(space.board, &space.middle, direction);
        jumps.sort_by_key(|&[(mask, _), middle]| (mask == 0, middle));
        let kinds: Vec<_> = jumps.chunk_by(|a, b| a[1] == b[1]).collect();
        let of_group = |members: &Vec<u32>| {
            Lists::new(kinds.len(), |kind, pairs| {
                for (band, patterns) in members.chunks(BAND_ROWS).enumerate() {
                    for &[(mask, after), _] in kinds[kind] {
                        let (mut found, mut count) = ([[0; 2]; BAND_ROWS], 0);
                        for (to, &pattern) in (band * BAND_ROWS..).zip(patterns) {
                            found[count] = [to as u16, side.ordinal[(pattern ^ mask) as usize]];
                            count += usize::from(pattern & mask == after);
                        }
                        pairs.extend(&found[..count]);
                    }
                }
            })
        };
        Self {
            flips: kinds.iter().map(|kind| kind[0][1].0).collect(),
            first_of_middle: kinds.partition_point(|kind| kind[0][0].0 != 0) as u16,
            kinds: Lists::new(space.middle.patterns(), |middle, found| {
                let leaves = |&kind: &u16| {
                    let (mask, after) = kinds[usize::from(kind)][0][1];
                    middle as u32 & mask == after
                };
                found.extend((0..kinds.len() as u16).filter(leaves));
            }),
            pairs: side.members.par_iter().map(of_group).collect(),
        }
    }

    /// What leads into the block with that middle and row group: the middles of its sources, each with its pairs
    /// of rows. The jumps that lie wholly in the middle belong to both sides, so one half can do without them.
    #[inline]
    pub fn inputs(&self, middle: u32, group: u16, of_middle: bool) -> impl Iterator<Item = (u32, &[Pair])> {
        let (pairs, end) =
            (&self.pairs[usize::from(group)], if of_middle { u16::MAX } else { self.first_of_middle });
        let kinds = self.kinds.get(middle as usize).iter().take_while(move |&&kind| kind < end);
        kinds
            .map(move |&kind| (middle ^ self.flips[usize::from(kind)], pairs.get(kind.into())))
            .filter(|(_, pairs)| !pairs.is_empty())
    }
}
