//! One side of the cut: its patterns, grouped by pegs and class and numbered within each group.

use super::cut::Cut;
use crate::board::word::{Permutation, ones};
use crate::board::{Board, Jump};
use crate::enumerate::walk::direction::Direction;

/// Some of a board's holes, whose patterns are numbered by packing their bits together.
pub(crate) struct Part {
    pub holes: u64,
    pack: Permutation<u64>,
    unpack: Permutation<u64>,
}

impl Part {
    pub fn new(holes: u64) -> Self {
        let places: Vec<usize> = ones(holes.into()).collect();
        let packed = |hole: usize| places.binary_search(&hole).map_or(0, |bit| 1 << bit);
        Self {
            holes,
            pack: Permutation::new(places.last().map_or(0, |last| last + 1), packed),
            unpack: Permutation::new(places.len(), |bit| 1 << places[bit]),
        }
    }

    pub fn patterns(&self) -> usize {
        1 << self.holes.count_ones()
    }

    /// This part's pattern in a position.
    pub fn pattern(&self, position: u64) -> usize {
        self.pack.apply(position) as usize
    }

    /// The position that has this pattern here and no peg elsewhere.
    pub fn position(&self, pattern: usize) -> u64 {
        self.unpack.apply(pattern as u64)
    }

    /// The group of each pattern: its pegs, then its class in the low bits.
    pub fn groups(&self, cut: &Cut) -> Vec<u16> {
        let mut groups = vec![0];
        for hole in ones(self.holes.into()) {
            let with_peg: Vec<u16> = groups
                .iter()
                .map(|group| (group + (1 << cut.class_bits)) ^ u16::from(cut.classes[hole]))
                .collect();
            groups.extend(with_peg);
        }
        groups
    }
}

pub(crate) struct Side {
    pub part: Part,
    /// The group and the ordinal of each pattern.
    pub group: Vec<u16>,
    pub ordinal: Vec<u16>,
    /// The patterns of each group, in order of ordinal.
    pub members: Vec<Vec<u32>>,
}

/// A jump's holes and the pegs that it leaves there: in a side, and in the middle.
pub(crate) type LocalJump = [(u32, u32); 2];

impl Side {
    pub fn new(cut: &Cut, holes: u64) -> Self {
        let part = Part::new(holes);
        let group = part.groups(cut);
        let sizes = super::cut::groups(holes, |hole| cut.classes[hole], cut.class_bits);
        let mut members = Vec::from_iter(sizes.into_iter().map(|size| Vec::with_capacity(size as usize)));
        let ordinal = (0..).zip(&group).map(|(pattern, &group)| {
            members[usize::from(group)].push(pattern);
            (members[usize::from(group)].len() - 1) as u16
        });
        Self { ordinal: ordinal.collect(), part, group, members }
    }

    /// How many patterns a group has.
    #[inline]
    pub fn size(&self, group: u16) -> usize {
        self.members.get(usize::from(group)).map_or(0, Vec::len)
    }

    /// The number of groups of the side that has more.
    pub fn most_groups(sides: &[Self; 2]) -> usize {
        sides[0].members.len().max(sides[1].members.len())
    }

    /// The jumps that stay within this side and the middle.
    pub fn local_jumps(&self, board: &Board, middle: &Part, direction: Direction) -> Vec<LocalJump> {
        let local =
            board.jumps().iter().filter(|jump| jump.mask() as u64 & !(self.part.holes | middle.holes) == 0);
        let packed = |&jump: &Jump| {
            let (holes, after) = (jump.mask() as u64, direction.reversed().needs(jump) as u64);
            [&self.part, middle].map(|part| (part.pattern(holes) as u32, part.pattern(after) as u32))
        };
        local.map(packed).collect()
    }
}
