//! Finds the symmetries of a board from its jumps alone, by backtracking.
//!
//! The holes are put in an order. The symmetries that fix the first k of them are a group, which grows as k falls: it
//! gains one coset for each other hole that the kth can go to. If it grows too large, the last such group is the answer.

use rustc_hash::FxHashSet;

use super::word::Word;
use super::{Hole, Jump, Symmetry};

/// The most symmetries that are listed.
const MOST: usize = 1024;
/// The most pairs and jumps that are compared, which takes about a fifth of a second.
const EFFORT: usize = 50_000_000;

/// A group of symmetries, the identity first, and whether it has them all.
pub(super) fn find(holes: usize, jumps: &[Jump]) -> (Vec<Symmetry>, bool) {
    let mut search = Search::new(holes, jumps);
    let mut group = vec![Symmetry::new((0..holes).map(Hole::new).collect())];
    for depth in (0..holes).rev() {
        let mut larger = group.clone();
        for later in depth + 1..holes {
            let mut images = Vec::from_iter(0..holes);
            let fixed = search.order[..depth].iter().map(|hole| 1 << hole).sum();
            if search.place(depth, search.order[later], (&mut images, fixed)) {
                let mover = Symmetry::new(images.into_iter().map(Hole::new).collect());
                larger.extend(group.iter().map(|member| member.then(&mover)));
            }
            if search.effort > EFFORT || larger.len() > MOST {
                return (group, false);
            }
        }
        group = larger;
    }
    group.sort_unstable();
    (group, true)
}

struct Search {
    /// Each hole shares as many jumps as can be with those before it.
    order: Vec<usize>,
    /// For each pair of holes, a hash of what no symmetry changes about it.
    pairs: Vec<Vec<u64>>,
    jumps: FxHashSet<[usize; 3]>,
    /// For each place in the order, the jumps whose last hole is there.
    completed: Vec<Vec<[usize; 3]>>,
    effort: usize,
}

impl Search {
    fn new(holes: usize, jumps: &[Jump]) -> Self {
        let jumps = Vec::from_iter(jumps.iter().map(|jump| [jump.from, jump.over, jump.to].map(Hole::index)));
        // How often a pair has each two roles in a jump, in seven bits each.
        let mut pairs = vec![vec![0u64; holes]; holes];
        for jump in &jumps {
            for (shift, [one, other]) in
                (0..).step_by(7).zip([[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]])
            {
                pairs[jump[one]][jump[other]] += 1 << shift;
            }
        }
        let (mut order, mut rest, mut ties) = (Vec::new(), Vec::from_iter(0..holes), vec![0; holes]);
        while let Some(at) = (0..rest.len()).rev().max_by_key(|&at| ties[rest[at]]) {
            order.push(rest.remove(at));
            ties.iter_mut()
                .zip(&pairs[order[order.len() - 1]])
                .for_each(|(ties, &pair)| *ties += u32::from(pair > 0));
        }
        let mut completed = vec![Vec::new(); holes];
        for &jump in &jumps {
            completed[order.iter().rposition(|hole| jump.contains(hole)).unwrap_or(0)].push(jump);
        }
        (0..holes).for_each(|hole| pairs[hole][hole] = u64::MAX);
        // Each round lets a pair know of the paths of two steps between its holes.
        for _ in 0..3 {
            let through = |one: usize, other: usize, hole: usize| mix(pairs[one][hole], pairs[hole][other]);
            let pair = |one: usize, other: usize| {
                (0..holes).map(|hole| through(one, other, hole)).fold(0, u64::wrapping_add)
            };
            pairs = (0..holes).map(|one| (0..holes).map(|other| pair(one, other)).collect()).collect();
        }
        Self { order, pairs, jumps: jumps.into_iter().collect(), completed, effort: 0 }
    }

    /// Whether the hole at this depth can go to `image`, and those after it somewhere. `images` has where those before it
    /// go, which are the holes `taken`, and is left with the whole symmetry.
    fn place(&mut self, depth: usize, image: usize, (images, taken): (&mut [usize], u128)) -> bool {
        let hole = self.order[depth];
        images[hole] = image;
        self.effort += 8;
        let is_alike = |&other: &usize| self.pairs[hole][other] == self.pairs[image][images[other]];
        if self.effort > EFFORT || !self.order[..=depth].iter().rev().all(is_alike) {
            return false;
        }
        self.effort += depth + self.completed[depth].len();
        let (taken, holes) = (taken | 1 << image, self.order.len());
        self.completed[depth].iter().all(|jump| self.jumps.contains(&jump.map(|hole| images[hole])))
            && (depth + 1 == holes
                || (0..holes)
                    .any(|next| taken >> next & 1 == 0 && self.place(depth + 1, next, (images, taken))))
    }
}

/// Any function would be sound. One that is far from linear tells more pairs apart.
fn mix(one: u64, other: u64) -> u64 {
    (one.scatter() ^ other.rotate_left(21)).scatter().scatter()
}
