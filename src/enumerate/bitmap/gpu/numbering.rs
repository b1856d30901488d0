//! Numbers the blocks of a new level in order of key, without sorting them: a bit for each key says which are there.

use crate::enumerate::bitmap::block::Shape;
use crate::enumerate::bitmap::card::blocks::Placed;
use crate::enumerate::bitmap::geometry::halves::Halves;
use crate::enumerate::bitmap::geometry::space::Space;

pub(super) struct Numbering<'a> {
    /// The rank of each middle, and the words for each column group.
    ranks: &'a [u32],
    width: usize,
    /// For each 32 keys, which are there, and how many come before them.
    words: Vec<[u32; 2]>,
}

impl<'a> Numbering<'a> {
    /// Numbers the blocks, with so many pegs, that the halves make. Gives them in order too.
    pub fn new(space: &Space, ranks: &'a [u32], pegs: usize, halves: &[Halves]) -> (Self, Vec<Placed>) {
        let width = space.middle.patterns().div_ceil(32);
        let (mut words, mut most) = (vec![[0u32; 2]; width * space.sides[1].members.len()], 0);
        for (alike, middles) in halves.iter().flat_map(Halves::lists) {
            let words = &mut words[usize::from(alike.stored[1]) * width..];
            for rank in middles.iter().map(|&[_, stored]| ranks[usize::from(stored)] as usize) {
                words[rank / 32][0] |= 1 << (rank % 32);
            }
            most += middles.len();
        }
        let mut blocks = Vec::with_capacity(most / 2 + most / 8);
        for (group, words) in
            (0..).zip(words.chunks_mut(width)).filter(|(_, words)| words.iter().any(|word| word[0] != 0))
        {
            let (mut before, mut first) = (blocks.len() as u32, 0);
            for word in words.iter_mut() {
                (word[1], before) = (before, before + word[0].count_ones());
            }
            for middles in &space.middles {
                if let Some(shape) = space.shape(pegs, middles[0], 0, group) {
                    let ranked = (first..)
                        .zip(middles)
                        .filter(|(rank, _)| words[rank / 32][0] >> (rank % 32) & 1 == 1);
                    let size = space.size(shape, 0);
                    ranked.for_each(|(_, &middle)| {
                        blocks.push(Placed::new(Shape { middle, ..shape }.id(), size))
                    });
                }
                first += middles.len();
            }
        }
        (Self { ranks, width, words }, blocks)
    }

    /// The number of a block that is there.
    #[inline]
    pub fn of(&self, column_group: u16, middle: u16) -> usize {
        let rank = self.ranks[usize::from(middle)] as usize;
        let [bits, before] = self.words[usize::from(column_group) * self.width + rank / 32];
        (before + (bits & ((1 << (rank % 32)) - 1)).count_ones()) as usize
    }
}
