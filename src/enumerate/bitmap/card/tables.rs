//! The tables of the cut, from which the kernels derive every list of rows. The twin of shaders/bitmap/space.wgsl.

use crate::board::word::{Permutation, ones};
use crate::enumerate::bitmap::block::Shape;
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::walk::direction::Direction;
use crate::error::Result;
use crate::gpu::{Buffer, Stream};

/// `SET_WORDS` in shaders/bitmap/jump.wgsl.
const SET_WORDS: usize = 2624;

pub(crate) struct Tables {
    pub buffer: Buffer,
    /// `Space` in the shaders.
    space: [u32; 12],
    /// Forwards and backwards: the sets of jumps, and where each side's begin.
    jumps: [[u32; 3]; 2],
    /// The rank of each middle.
    pub ranks: Vec<u32>,
    /// The bit of each hole in a packed position, and the permutation that moves every hole to its bit.
    packed_bits: Vec<usize>,
    packing: Permutation<u64>,
}

impl Tables {
    /// The ordinals and the members, which are most of the tables, are uploaded straight from the host's copies.
    pub fn new(stream: &mut Stream, space: &Space) -> Result<Self> {
        let (groups, mut end) = (space.groups(), space.ordinals.words.len());
        let mut members = vec![0; 2 * groups];
        for (side, firsts) in space.sides.iter().zip(members.chunks_mut(groups)) {
            for (patterns, first) in side.members.iter().zip(firsts) {
                *first = end as u32;
                end += patterns.len();
            }
        }
        let mut rest: Vec<u32> =
            Vec::with_capacity(space.sides.iter().map(|side| 2 * side.group.len()).sum());
        let places = space.sides.each_ref().map(|side| {
            let place = |(&group, &ordinal): (&u16, &u16)| u32::from(group) << 16 | u32::from(ordinal);
            rest.extend(side.group.iter().zip(&side.ordinal).map(place));
            (end + rest.len() - side.group.len()) as u32
        });
        let mut append = |table: &[u32]| {
            rest.extend(table);
            (end + rest.len() - table.len()) as u32
        };
        let (ranked, mut ranks) = (space.middles.concat(), vec![0; space.middle.patterns()]);
        (0..).zip(&ranked).for_each(|(rank, &middle)| ranks[middle as usize] = rank);
        let middle_groups = Vec::from_iter(space.middle_groups.iter().map(|&group| group.into()));
        let described = [
            groups as u32,
            space.cut.class_bits,
            space.start_class as u32,
            space.middle.patterns() as u32,
            space.symmetries.len() as u32,
            space.symmetries.iter().enumerate().map(|(at, symmetry)| (symmetry.swap as u32) << at).sum(),
            append(space.ordinals.lists.as_flattened()),
            append(&members),
            places[0],
            places[1],
            append(&[&middle_groups[..], &ranks, &ranked].concat()),
            append(&Vec::from_iter(
                space.symmetries.iter().flat_map(|symmetry| symmetry.middle.iter().copied()),
            )),
        ];
        let jumps = [Direction::Forward, Direction::Backward].map(|direction| {
            let sides =
                [0, 1].map(|side| space.sides[side].local_jumps(&space.board, &space.middle, direction));
            let sets = sides[0].len().max(sides[1].len()).div_ceil(32);
            let [first, second] =
                sides.map(|jumps| append(&Vec::from_iter((0..sets).flat_map(|set| jump_set(&jumps, set)))));
            [sets as u32, first, second]
        });
        let mut packed_bits = vec![0; space.board.hole_count()];
        for (part, first) in [(space.cut.sides[0], 0), (space.cut.sides[1], 32)] {
            ones(part.into()).enumerate().for_each(|(bit, hole)| packed_bits[hole] = first + bit);
        }
        ones(space.cut.middle.into())
            .enumerate()
            .for_each(|(bit, hole)| packed_bits[hole] = 24 + bit + bit / 8 * 24);
        let packing = Permutation::new(packed_bits.len(), |hole| 1 << packed_bits[hole]);
        let members = space.sides.iter().flat_map(|side| &side.members).map(Vec::as_slice);
        let parts = Vec::from_iter([&space.ordinals.words[..]].into_iter().chain(members).chain([&rest[..]]));
        Ok(Self { buffer: stream.tables(&parts)?, space: described, jumps, ranks, packed_bits, packing })
    }

    /// Names a block within its level, and orders the blocks on the card.
    #[inline]
    pub fn key(&self, id: u64) -> u32 {
        let Shape { middle, groups } = Shape::from_id(id);
        u32::from(groups[1]) << 16 | self.ranks[middle as usize]
    }

    /// The arguments of a kernel whose `Args` begin with the `Space`.
    pub fn args(&self, rest: &[u32]) -> Vec<u32> {
        [&self.space, rest].concat()
    }

    /// The arguments of shaders/bitmap/jump.wgsl.
    pub fn jump_args(&self, direction: Direction, pegs: usize) -> Vec<u32> {
        let [sets, first, second] = self.jumps[usize::from(direction == Direction::Backward)];
        self.args(&[pegs as u32, sets, first, second])
    }

    /// The number of the identity's reorder for the same side and group as `reorder`.
    pub fn unmoved(&self, reorder: u16) -> u32 {
        u32::from(reorder) % (2 * self.space[0])
    }

    /// A position as shaders/bitmap/locate.wgsl takes it.
    pub fn packed(&self, position: u64) -> [u32; 2] {
        bytemuck::cast(self.packing.apply(position))
    }

    pub fn all_packed(&self, positions: &[u64]) -> Vec<u32> {
        positions.iter().flat_map(|&position| self.packed(position)).collect()
    }

    /// `images` in shaders/bitmap/fingerprint.wgsl.
    pub fn images(&self, space: &Space) -> Vec<u32> {
        let of_symmetry = |symmetry: &crate::board::Symmetry| {
            let hole = |bit: usize| self.packed_bits.iter().position(|&packed| packed == bit);
            let image =
                Permutation::<u64>::new(64, |bit| hole(bit).map_or(0, |hole| symmetry.bits(1 << hole)));
            (0..8 * 256).flat_map(move |entry: u64| {
                bytemuck::cast::<_, [u32; 2]>(image.apply((entry % 256) << (entry / 256 * 8)))
            })
        };
        space.cut.symmetries.iter().flat_map(of_symmetry).collect()
    }
}

/// One set of 32 jumps, as shaders/bitmap/jump.wgsl describes it. A jump is (holes, pegs afterwards) in the side
/// and in the middle.
fn jump_set(jumps: &[[(u32, u32); 2]], set: usize) -> Vec<u32> {
    let jumps = jumps.chunks(32).nth(set).unwrap_or_default();
    let missing = u32::MAX.checked_shl(jumps.len() as u32).unwrap_or(0);
    let mut words = Vec::with_capacity(SET_WORDS);
    for (part, shift, bits) in [(0, 0, 10), (0, 10, 10), (1, 0, 8), (1, 8, 8)] {
        let excluded = |value: u32| {
            let differs = |(holes, after): (u32, u32)| {
                (value ^ after >> shift) & holes >> shift & ((1 << bits) - 1) != 0
            };
            jumps
                .iter()
                .enumerate()
                .fold(missing, |all, (at, jump)| all | u32::from(differs(jump[part])) << at)
        };
        words.extend((0..1 << bits).map(excluded));
    }
    words.extend(jumps.iter().flat_map(|[side, middle]| [side.0, middle.0]));
    words.resize(SET_WORDS, 0);
    words
}
