//! Numbers the blocks of a new level in order of key, without sorting them: a bit for each key says which are there.

use super::blocks::Placed;
use super::tables::Tables;
use crate::enumerate::bitmap::block::Shape;
use crate::enumerate::bitmap::geometry::space::Space;

pub(super) struct Numbering<'a> {
    tables: &'a Tables,
    /// The words for each column group.
    width: usize,
    /// For each 32 keys, which are there, and how many come before them.
    words: Vec<[u32; 2]>,
}

impl<'a> Numbering<'a> {
    /// Takes the ids of blocks with so many pegs, each any number of times. Gives the blocks in order too.
    pub fn new(
        (space, tables): (&Space, &'a Tables),
        pegs: usize,
        ids: impl Iterator<Item = u64>,
    ) -> (Self, Vec<Placed>) {
        let width = space.middle.patterns().div_ceil(32);
        let mut this = Self { tables, width, words: vec![[0; 2]; width * space.sides[1].members.len()] };
        ids.for_each(|id| {
            let (word, bit) = this.place(id);
            this.words[word][0] |= bit;
        });
        let mut count = 0;
        for [bits, before] in this.words.iter_mut().filter(|word| word[0] != 0) {
            *before = count;
            count += bits.count_ones();
        }
        let mut blocks = Vec::with_capacity(count as usize);
        for (group, words) in
            (0..).zip(this.words.chunks(width)).filter(|(_, words)| words.iter().any(|word| word[0] != 0))
        {
            let mut first = 0;
            for middles in &space.middles {
                let ranked =
                    (first..).zip(middles).filter(|(rank, _)| words[rank / 32][0] >> (rank % 32) & 1 == 1);
                if let Some(shape) = space.shape(pegs, middles[0], 0, group) {
                    let size = space.size(shape, 0);
                    ranked.for_each(|(_, &middle)| {
                        blocks.push(Placed::new(Shape { middle, ..shape }.id(), size))
                    });
                }
                first += middles.len();
            }
        }
        (this, blocks)
    }

    /// The word of a block's key, and its bit there.
    #[inline]
    fn place(&self, id: u64) -> (usize, u32) {
        let key = self.tables.key(id) as usize;
        ((key >> 16) * self.width + (key & 0xffff) / 32, 1 << (key % 32))
    }

    /// The number of a block that is there.
    #[inline]
    pub fn of(&self, id: u64) -> u32 {
        let (word, bit) = self.place(id);
        let [bits, before] = self.words[word];
        before + (bits & (bit - 1)).count_ones()
    }
}
