//! A set of holes that hold pegs, on a board of any size.

use super::{Hole, Jump};

/// Which holes hold pegs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pegs: Vec<bool>,
}

impl Position {
    /// A position on a board of `holes` holes with pegs in exactly the holes given.
    pub(crate) fn of(holes: usize, pegs: impl IntoIterator<Item = Hole>) -> Self {
        let mut position = Self { pegs: vec![false; holes] };
        pegs.into_iter().for_each(|hole| position.set(hole, true));
        position
    }

    /// The inverse of [`Self::bits`].
    pub(crate) fn from_bits(holes: usize, bits: u128) -> Self {
        Self { pegs: (0..holes).map(|hole| bits >> hole & 1 == 1).collect() }
    }

    /// As [`Self::from_bits`], in place.
    #[inline]
    pub(crate) fn set_bits(&mut self, bits: u128) {
        for (pegs, byte) in self.pegs.chunks_mut(8).zip(bits.to_le_bytes()) {
            pegs.iter_mut().zip(0..).for_each(|(peg, place)| *peg = byte >> place & 1 == 1);
        }
    }

    /// The bitboard, with hole 0 as bit 0. The caller has passed `Board::require_packed`.
    pub(crate) fn bits(&self) -> u128 {
        self.pegs().fold(0, |bits, hole| bits | hole.bit())
    }

    /// Whether the hole holds a peg.
    pub fn has_peg(&self, hole: Hole) -> bool {
        self.pegs.get(hole.index()) == Some(&true)
    }

    /// The holes that hold pegs, in reading order.
    pub fn pegs(&self) -> impl Iterator<Item = Hole> + '_ {
        self.pegs.iter().enumerate().filter(|(_, peg)| **peg).map(|(index, _)| Hole::new(index))
    }

    /// How many pegs there are.
    pub fn peg_count(&self) -> usize {
        self.pegs().count()
    }

    /// Pegs where the empty holes are, and empty holes where the pegs are.
    pub fn complement(&self) -> Self {
        Self { pegs: self.pegs.iter().map(|peg| !peg).collect() }
    }

    /// The position after a jump of its board, or `None` if the pegs do not allow it.
    pub fn after(&self, jump: Jump) -> Option<Self> {
        (self.allows(jump) && jump.to.index() < self.hole_count()).then(|| {
            let mut after = self.clone();
            after.play(jump);
            after
        })
    }

    /// The bytes that it prints as.
    #[inline]
    pub(crate) fn letters(&self) -> impl Iterator<Item = u8> {
        self.pegs.iter().map(|&peg| if peg { b'o' } else { b'.' })
    }

    pub(crate) fn hole_count(&self) -> usize {
        self.pegs.len()
    }

    pub(crate) fn set(&mut self, hole: Hole, peg: bool) {
        self.pegs[hole.index()] = peg;
    }

    pub(crate) fn allows(&self, jump: Jump) -> bool {
        self.has_peg(jump.from) && self.has_peg(jump.over) && !self.has_peg(jump.to)
    }

    /// Makes a jump that [`Self::allows`].
    pub(crate) fn play(&mut self, jump: Jump) {
        self.set(jump.from, false);
        self.set(jump.over, false);
        self.set(jump.to, true);
    }
}

/// One line: `o` for a peg and `.` for an empty hole, in reading order.
impl std::fmt::Display for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // An export prints millions of these, so nothing is allocated.
        self.pegs.chunks(128).try_for_each(|pegs| {
            let mut letters = [0; 128];
            letters.iter_mut().zip(pegs).for_each(|(letter, &peg)| *letter = if peg { b'o' } else { b'.' });
            f.write_str(str::from_utf8(&letters[..pegs.len()]).map_err(|_| std::fmt::Error)?)
        })
    }
}
