//! The two ends of a search, and how play is followed from each.

use crate::board::symmetry::mergeable;
use crate::board::word::low_bits;
use crate::board::{Board, Hole, Jump, Problem, Symmetry};
use crate::invariant::class::finishes_in_class;

/// An end of a search. Play is followed back from the finish by making the same jumps on the complement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Start,
    Finish,
}

impl End {
    pub const BOTH: [Self; 2] = [Self::Start, Self::Finish];

    /// The end from which a problem's levels are walked.
    pub fn walked_by(problem: &Problem) -> Self {
        if problem.is_backward() { Self::Finish } else { Self::Start }
    }

    pub fn opposite(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// What turns a position into the one on which this end's jumps are made.
    pub fn flip(self, board: &Board) -> u128 {
        if self == Self::Start { 0 } else { low_bits(board.hole_count()) }
    }

    /// The moving peg's holes, in the order in which this end comes to them.
    pub fn holes(self, jump: Jump) -> [Hole; 2] {
        if self == Self::Start { [jump.from, jump.to] } else { [jump.to, jump.from] }
    }
}

/// A play from any of the starts to any of the finishes is wanted. Neither list is empty, the positions of each have
/// equally many pegs, and the finishes have no more than the starts.
#[derive(Clone)]
pub(crate) struct Ends<'a> {
    pub board: &'a Board,
    positions: [Vec<u128>; 2],
    /// A group of symmetries that map each list onto itself, the identity first.
    pub group: Vec<Symmetry>,
}

impl<'a> Ends<'a> {
    /// `None` if a list is empty, or the finishes have more pegs.
    pub fn new(board: &'a Board, starts: Vec<u128>, finishes: Vec<u128>) -> Option<Self> {
        let mut positions = [starts, finishes];
        for list in &mut positions {
            list.sort_unstable();
            list.dedup();
        }
        let keeps = |symmetry: &&Symmetry| {
            positions
                .iter()
                .all(|list| list.iter().all(|&position| list.binary_search(&symmetry.bits(position)).is_ok()))
        };
        let group = mergeable(board.symmetries().iter().filter(keeps));
        (positions[0].first()?.count_ones() >= positions[1].first()?.count_ones()).then_some(Self {
            board,
            positions,
            group,
        })
    }

    /// `None` if position class rules out every finish. The caller has passed `Board::require_packed`.
    pub fn of(problem: &'a Problem) -> Option<Self> {
        Self::new(problem.board(), vec![problem.start().bits()], finishes_in_class(problem))
    }

    pub fn at(&self, end: End) -> &[u128] {
        &self.positions[end as usize]
    }

    /// The positions of one end, as those on which the jumps of `viewer` are made.
    pub fn as_seen(&self, end: End, viewer: End) -> Vec<u128> {
        self.at(end).iter().map(|position| position ^ viewer.flip(self.board)).collect()
    }

    /// A symmetry that turns what the finish sees of both ends into what the start sees, if there is one.
    pub fn mirror(&self) -> Option<&Symmetry> {
        let turns = |symmetry: &Symmetry, end: End| {
            let mut images: Vec<u128> =
                self.as_seen(end, End::Finish).into_iter().map(|position| symmetry.bits(position)).collect();
            images.sort_unstable();
            images == self.at(end.opposite())
        };
        // It must take orbits to orbits, which is not a given if the group is only a part of what keeps the ends.
        let keeps_orbits = |mirror: &Symmetry| {
            self.group.iter().all(|one| self.group.iter().any(|other| one.then(mirror) == mirror.then(other)))
        };
        let is_mirror = |symmetry: &&Symmetry| {
            End::BOTH.into_iter().all(|end| turns(symmetry, end)) && keeps_orbits(symmetry)
        };
        self.board.symmetries().iter().find(is_mirror)
    }

    /// The jumps of every play.
    pub fn length(&self) -> usize {
        (self.positions[0][0].count_ones() - self.positions[1][0].count_ones()) as usize
    }

    /// The jumps between an end and a position.
    pub fn depth(&self, end: End, position: u128) -> usize {
        self.at(end)[0].count_ones().abs_diff(position.count_ones()) as usize
    }
}
