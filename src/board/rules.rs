//! A board packed for searching: the legal jumps of a position by table look-up, and its symmetric images.

use super::orbits::{Images, Orbits};
use super::word::{Word, ones};
use super::{Board, Jump, Symmetry};

pub(crate) struct Rules<W> {
    pub jumps: Vec<Jump>,
    /// The three holes that each jump changes, under each symmetry.
    masks: Vec<Images<W>>,
    /// For each 64 jumps, each byte of a position and each value of it: the jumps which that byte allows.
    allowed: Vec<Vec<[u64; 256]>>,
    pub orbits: Orbits<W>,
}

impl<W: Word> Rules<W> {
    /// `symmetries` is a group, the identity first.
    pub fn new(board: &Board, symmetries: &[Symmetry]) -> Self {
        let (holes, jumps) = (board.hole_count(), board.jumps().to_vec());
        let table = |jumps: &[Jump], byte: usize| {
            let part = |bits: u128| usize::from((bits >> (8 * byte)) as u8);
            let mut table = [0; 256];
            for (place, jump) in jumps.iter().enumerate() {
                let (mask, needs) = (part(jump.mask()), part(jump.needs()));
                for (value, allowed) in table.iter_mut().enumerate() {
                    *allowed |= u64::from(value & mask == needs) << place;
                }
            }
            table
        };
        let allowed = jumps
            .chunks(64)
            .map(|jumps| (0..holes.div_ceil(8)).map(|byte| table(jumps, byte)).collect())
            .collect();
        let orbits = Orbits::new(holes, symmetries, |symmetry, hole| symmetry.bits(1 << hole));
        let masks = jumps.iter().map(|jump| orbits.images(W::narrow(jump.mask()))).collect();
        Self { jumps, masks, allowed, orbits }
    }

    /// Calls `visit` with the index of each legal jump.
    #[inline(always)]
    pub fn each_jump(&self, position: W, mut visit: impl FnMut(usize)) {
        let bytes = position.wide().to_le_bytes();
        for (group, tables) in self.allowed.iter().enumerate() {
            let legal =
                tables.iter().zip(bytes).fold(!0, |legal, (table, byte)| legal & table[usize::from(byte)]);
            ones(legal.into()).for_each(|place| visit(64 * group + place));
        }
    }

    /// The holes that a jump changes.
    #[inline(always)]
    pub fn mask(&self, jump: usize) -> W {
        self.masks[jump][0]
    }

    /// The least image of the position after a jump, given the images of the position before it.
    #[inline(always)]
    pub fn canonical_after(&self, images: &Images<W>, jump: usize) -> W {
        let after = images.iter().zip(&self.masks[jump]).map(|(&image, &mask)| image ^ mask);
        after.take(self.orbits.order()).fold(!W::ZERO, W::min)
    }

    /// As [`Self::canonical_after`], with the symmetry that gives it. `N` is the number of symmetries, or more
    /// up to a multiple of four; as a constant it lets the loop unroll.
    #[inline(always)]
    pub fn least_after<const N: usize>(&self, images: &Images<W>, jump: usize) -> (W, usize) {
        let masks = &self.masks[jump];
        let mut least = (images[0] ^ masks[0], 0);
        for lane in 1..N {
            let image = images[lane] ^ masks[lane];
            least = std::hint::select_unpredictable(image < least.0, (image, lane), least);
        }
        least
    }

    /// The jump that leads from `parent` to `child`, if one does.
    pub fn between(&self, parent: W, child: W) -> Option<Jump> {
        let changed = (parent ^ child).wide();
        let fits = |jump: &&Jump| jump.mask() == changed && parent.wide() & changed == jump.needs();
        (changed.count_ones() == 3).then(|| self.jumps.iter().find(fits).copied())?
    }
}
