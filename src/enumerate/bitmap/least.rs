//! Numbers the orbits of a level a row at a time, for a numbering that is the XOR of a number for each peg.
//!
//! Each image's number is then the row's XOR the column's, and the least is found for a whole row in vectors.

use std::sync::Arc;

use multiversion::multiversion;

use super::block::Shape;
use super::bundle::Bundle;
use super::geometry::space::Space;
use crate::board::Symmetry;
use crate::board::orbits::Orbits;
use crate::error::Result;
use crate::runtime::parallel::prelude::*;
use crate::store::PageStore;

/// Numbers are passed on about so many at a time.
const BATCH: usize = 8 << 10;

/// Levels of blocks, by their jumps.
#[derive(Clone, Copy)]
pub(crate) struct InBlocks<'a> {
    pub(super) space: &'a Arc<Space>,
    pub(super) levels: &'a [PageStore<Bundle>],
}

/// One thread's memory.
#[derive(Default)]
struct Scratch {
    /// A column group, and for each 64 of its columns their numbers under each symmetry.
    group: Option<u16>,
    columns: Vec<[u64; 64]>,
    batch: Vec<u64>,
}

impl InBlocks<'_> {
    /// Passes on the least number of each orbit of a level, at least once, with the holes in `flip` reversed. `numbers`
    /// has one for each hole, and `group` has the cut's symmetries.
    pub fn least_numbers(
        self,
        jumps: usize,
        (group, numbers, flip): (&[Symmetry], &[u64], u64),
        each: &(dyn Fn(&[u64]) + Sync),
    ) -> Result<()> {
        let (space, level, mut group) = (self.space, &self.levels[jumps], Vec::from_iter(group));
        group.sort_by_key(|symmetry| !space.cut.symmetries.contains(symmetry));
        let number = |symmetry: &&Symmetry, hole: usize| {
            numbers[symmetry.bits(1 << hole).trailing_zeros() as usize].into()
        };
        let orbits = Orbits::<u64>::new(numbers.len(), &group, number);
        (0..level.len()).into_par_iter().try_for_each_init(Scratch::default, |scratch, page| {
            for (id, block) in level.get(page)?.blocks(level.ids()[page]) {
                of_block((space, &orbits, flip), Shape::from_id(id), block, scratch, each);
            }
            each(&scratch.batch);
            scratch.batch.clear();
            Ok(())
        })
    }
}

/// Where the cut keeps only some of the symmetries, an orbit is stored several times. It is left to the one whose own
/// images, which come first, have the least number.
#[multiversion(targets("x86_64+avx512f+avx512vl+bmi1+popcnt", "x86_64+avx2+bmi1+popcnt"))]
fn of_block(
    (space, orbits, flip): (&Space, &Orbits<u64>, u64),
    shape: Shape,
    block: &[u64],
    Scratch { group, columns, batch }: &mut Scratch,
    each: &(dyn Fn(&[u64]) + Sync),
) {
    let (order, own, count) = (orbits.order(), space.symmetries.len(), space.size(shape, 0).1);
    if group.replace(shape.groups[1]) != Some(shape.groups[1]) {
        columns.resize(count.div_ceil(64) * order, [0; 64]);
        for column in 0..count {
            let images = orbits.images(space.side_position(shape, 1, column));
            (0..order).for_each(|image| columns[column / 64 * order + image][column % 64] = images[image]);
        }
    }
    let middle = space.middle.position(shape.middle as usize) ^ flip;
    for (row, words) in
        block.chunks(count.div_ceil(64)).enumerate().filter(|(_, words)| words.iter().any(|&word| word != 0))
    {
        let images = orbits.images(middle ^ space.side_position(shape, 0, row));
        for (&word, columns) in words.iter().zip(columns.chunks(order)).filter(|(word, _)| **word != 0) {
            let (mut least, mut is_own) = ([u64::MAX; 64], word);
            for (columns, &image) in columns[..own].iter().zip(&images) {
                (0..64).for_each(|at| least[at] = least[at].min(image ^ columns[at]));
            }
            if own < order {
                let mut others = [u64::MAX; 64];
                for (columns, &image) in columns[own..].iter().zip(&images[own..]) {
                    (0..64).for_each(|at| others[at] = others[at].min(image ^ columns[at]));
                }
                is_own &= (0..64).fold(0, |bits, at| bits | u64::from(least[at] <= others[at]) << at);
            }
            batch.extend((0..is_own.count_ones()).map(|_| {
                let at = is_own.trailing_zeros() as usize % 64;
                is_own &= is_own - 1;
                least[at]
            }));
        }
        if batch.len() >= BATCH {
            each(batch);
            batch.clear();
        }
    }
}
