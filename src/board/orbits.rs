//! The images of a bitboard under a group of symmetries. The least of them is its orbit's canonical form.

use std::array::from_fn;

use super::word::Word;

/// The most symmetries that positions are merged under. No board on a lattice has more.
pub(crate) const MAX_IMAGES: usize = 12;

/// A bitboard under each symmetry. The symmetries repeat up to a multiple of four, and the rest means nothing.
pub(crate) type Images<W> = [W; MAX_IMAGES];

/// For each byte of a bitboard and each value of it, its images under four symmetries: a vector's worth.
type Tables<W> = Vec<[[W; 4]; 256]>;

/// Makes all the images by table look-up. Nothing branches on the pegs, so positions may come in any order.
#[derive(Clone)]
pub(crate) struct Orbits<W> {
    fours: Vec<Tables<W>>,
    order: usize,
    /// A bitboard is its own only image.
    is_trivial: bool,
}

impl<W: Word> Orbits<W> {
    /// `image(symmetry, bit)` is the bitboard that one of so many `bits` becomes under a member of `group`.
    /// It may go on to any map that is linear under XOR and loses nothing, and the least image is then the least under that.
    pub fn new<S>(bits: usize, group: &[S], image: impl Fn(&S, usize) -> u128) -> Self {
        let table = |first: usize, byte: usize| {
            let mut table = [[W::ZERO; 4]; 256];
            for (place, bit) in (8 * byte..bits).take(8).enumerate() {
                let bit_images: [W; 4] =
                    from_fn(|lane| W::narrow(image(&group[(first + lane) % group.len()], bit)));
                for value in 0..1 << place {
                    table[1 << place | value] = from_fn(|lane| table[value][lane] ^ bit_images[lane]);
                }
            }
            table
        };
        let tables = |first: usize| (0..bits.div_ceil(8)).map(|byte| table(first, byte)).collect();
        Self {
            fours: (0..group.len()).step_by(4).map(tables).collect(),
            order: group.len(),
            is_trivial: group.len() == 1 && (0..bits).all(|bit| image(&group[0], bit) == 1 << bit),
        }
    }

    /// How many symmetries there are.
    pub fn order(&self) -> usize {
        self.order
    }

    #[inline(always)]
    fn four(tables: &Tables<W>, mut word: W) -> [W; 4] {
        let mut images = [W::ZERO; 4];
        for table in tables {
            let part = &table[usize::from(word.wide() as u8)];
            images = from_fn(|lane| images[lane] ^ part[lane]);
            word = word >> 8;
        }
        images
    }

    #[inline(always)]
    pub fn images(&self, word: W) -> Images<W> {
        let mut images = [word; MAX_IMAGES];
        if !self.is_trivial {
            for (four, tables) in images.as_chunks_mut().0.iter_mut().zip(&self.fours) {
                *four = Self::four(tables, word);
            }
        }
        images
    }

    /// The least image.
    #[inline(always)]
    pub fn canonical(&self, word: W) -> W {
        if self.is_trivial {
            return word;
        }
        let fours = self.fours.iter().map(|tables| Self::four(tables, word));
        fours.fold(!W::ZERO, |least, [a, b, c, d]| least.min(a.min(b).min(c.min(d))))
    }

    /// How many different images there are.
    #[inline(always)]
    pub fn size(&self, word: W) -> usize {
        let images = self.images(word);
        match images[..self.order].iter().filter(|&&image| image == images[0]).count() {
            1 => self.order,
            fixing => self.order / fixing,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::board::Problem;
    use crate::board::word::low_bits;

    #[test]
    fn the_tables_agree_with_moving_each_peg() {
        let mut random = fastrand::Rng::with_seed(6);
        for name in ["cross:1,2,3,4", "asymmetric", "rectangle:16x8", "triangle:9", "english", "hexagon:7"] {
            let board = Problem::named(name).unwrap().board().clone();
            let (holes, group) = (board.hole_count(), board.symmetries());
            let orbits = Orbits::<u128>::new(holes, group, |symmetry, bit| symmetry.bits(1 << bit));
            for _ in 0..200 {
                let pegs = random.u128(..) & low_bits(holes);
                for word in [pegs, pegs & random.choice(group).unwrap().bits(pegs)] {
                    let images: Vec<u128> = group.iter().map(|symmetry| symmetry.bits(word)).collect();
                    assert_eq!(orbits.images(word)[..group.len()], images);
                    assert_eq!(orbits.canonical(word), *images.iter().min().unwrap());
                    assert_eq!(orbits.size(word), BTreeSet::from_iter(images).len());
                }
            }
        }
    }
}
