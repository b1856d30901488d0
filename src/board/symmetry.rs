//! Symmetries as permutations of the holes, and the groups of them that positions are merged under.

use super::orbits::MAX_IMAGES;
use super::word::ones;
use super::{Hole, Jump, Position};

/// So many members of a large group are tried as generators of a small one.
const TRIED: usize = 48;

/// A way to move the holes that takes jumps to jumps, as the hole that each hole goes to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Symmetry(Vec<Hole>);

impl Symmetry {
    pub(super) fn new(images: Vec<Hole>) -> Self {
        Self(images)
    }

    /// Where each hole goes, in reading order.
    pub fn images(&self) -> impl Iterator<Item = Hole> + Clone {
        self.0.iter().copied()
    }

    pub fn hole(&self, hole: Hole) -> Hole {
        self.0[hole.index()]
    }

    pub fn jump(&self, Jump { from, over, to }: Jump) -> Jump {
        Jump { from: self.hole(from), over: self.hole(over), to: self.hole(to) }
    }

    /// The holes that the hole with this index passes through under repeated turns.
    pub fn cycle(&self, hole: usize) -> u128 {
        let next = |&at: &usize| Some(self.0[at].index()).filter(|&next| next != hole);
        std::iter::successors(Some(hole), next).map(|at| 1 << at).sum()
    }

    /// The image of a bitboard, a peg at a time. Hot loops use `word::Permutation`.
    pub fn bits(&self, bits: u128) -> u128 {
        ones(bits).fold(0, |image, hole| image | self.0[hole].bit())
    }

    pub fn keeps(&self, position: &Position) -> bool {
        position.pegs().all(|hole| position.has_peg(self.hole(hole)))
    }

    /// This one, and then the other.
    pub fn then(&self, other: &Self) -> Self {
        Self(self.images().map(|hole| other.hole(hole)).collect())
    }
}

/// The group itself if positions can be merged under it, and otherwise the largest subgroup that a greedy search finds.
/// Any subgroup is sound. The identity comes first in both.
///
/// Checkpoints of a board on no lattice depend on this choice, so a change to it needs a migration.
pub(crate) fn mergeable<'a>(group: impl IntoIterator<Item = &'a Symmetry>) -> Vec<Symmetry> {
    let group = Vec::from_iter(group);
    if group.len() <= MAX_IMAGES {
        return group.into_iter().cloned().collect();
    }
    let (tried, mut best) =
        (Vec::from_iter(group[1..].iter().step_by(group.len().div_ceil(TRIED))), Vec::new());
    for first in 0..tried.len() {
        let (mut generators, mut members) = (Vec::new(), vec![group[0].clone()]);
        for &&next in tried[first..].iter().chain(&tried[..first]) {
            // A larger group has at least twice the members.
            if 2 * members.len() <= MAX_IMAGES && !members.contains(next) {
                generators.push(next);
                match generated(group[0], &generators) {
                    Some(larger) => members = larger,
                    None => _ = generators.pop(),
                }
            }
        }
        if members.len() > best.len() {
            best = members;
        }
        if !(best.len() + 1..=MAX_IMAGES).any(|order| group.len() % order == 0) {
            break;
        }
    }
    best
}

/// All the products of some symmetries, unless they are too many to merge under.
fn generated(identity: &Symmetry, generators: &[&Symmetry]) -> Option<Vec<Symmetry>> {
    let mut members = vec![identity.clone()];
    for done in 0..MAX_IMAGES {
        let Some(member) = members.get(done).cloned() else { break };
        for product in generators.iter().map(|generator| member.then(generator)) {
            members.extend((!members.contains(&product)).then_some(product));
        }
    }
    (members.len() <= MAX_IMAGES).then_some(members)
}
