//! Functions of a whole position, for the kernels that check, tally and filter. The twin of shaders/hash/maps.wgsl.

use super::format::{Format, WORD_BITS};
use crate::board::word::{Word, low_bits};
use crate::enumerate::hash::Layout;

/// `PREFIX_NIBBLES` in the shader.
const PREFIX_NIBBLES: u32 = 6;

pub(super) struct Maps<W> {
    pub words: Vec<[u32; 4]>,
    /// The holes that each nibble stands for, as bits of a whole key, and where those begin.
    nibbles: Vec<(W, u32)>,
}

impl<W: Word> Maps<W> {
    pub fn new(layout: &Layout<W>, format: Format) -> Self {
        let (suffix, holes) = (layout.suffix_bits, layout.holes() as u32);
        let nibble = |first: u32, end: u32| {
            (
                W::narrow(low_bits((first + 4).min(end) as usize) & !low_bits(first.min(end) as usize)),
                first.min(holes - 1),
            )
        };
        let of_key = (0..format.nibbles())
            .map(|at| nibble(at / 8 * WORD_BITS + at % 8 * 4, suffix.min((at / 8 + 1) * WORD_BITS)));
        let of_prefix = (0..PREFIX_NIBBLES).map(|at| nibble(suffix + 4 * at, holes));
        Self { words: Vec::new(), nibbles: of_key.chain(of_prefix).collect() }
    }

    /// How many maps there are.
    pub fn len(&self) -> u32 {
        (self.words.len() / (16 * self.nibbles.len())) as u32
    }

    /// Adds a map. `part` is given a nibble's pegs and its holes, and whether the nibble is the first.
    pub fn push(&mut self, part: impl Fn(W, W, bool) -> [u32; 4]) {
        for (at, &(holes, first)) in self.nibbles.iter().enumerate() {
            self.words
                .extend((0..16).map(|value: u128| part(W::narrow(value << first) & holes, holes, at == 0)));
        }
    }

    /// Adds a map that moves bits.
    pub fn push_image(&mut self, image: impl Fn(W) -> u128) {
        self.push(|pegs, _, _| bytemuck::cast(image(pegs)));
    }
}
