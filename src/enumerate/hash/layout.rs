//! How the hash method packs a position into a key, and which shard the key belongs to.
//!
//! The holes are reordered so that a key's top bits, its *prefix*, are holes that the symmetries map among
//! themselves. The canonical form is the least image, so it has the least prefix, and the prefix names the
//! shard. A shard and a jump then fix the children's shard and, but for a prefix that is itself symmetric, the
//! one symmetry that makes them canonical. So each shard pulls its children from a few known shards.

use std::borrow::Cow;
use std::ops::Range;

use crate::board::orbits::{MAX_IMAGES, Orbits};
use crate::board::word::{Permutation, Word, low_bits, ones};
use crate::board::{Board, Hole, Jump, Problem, Symmetry};
use crate::enumerate::walk::choices;
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::stage::stored_list;
use crate::invariant::class::Classes;
use crate::runtime::Context;
use crate::runtime::parallel::prelude::*;

/// The bits below the prefix, where the board allows: at most 22,000 patterns a shard, which fit a core's cache.
pub(super) const SUFFIX_BITS: usize = 21;
const MAX_PREFIX_BITS: usize = 24;
/// Larger boards never fill their space, so their prefix is taken from where the pegs first move.
const DENSE_HOLES: usize = 49;

/// A jump on keys: legal where `key & mask == needs`, and made by `key ^ mask`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule<W> {
    pub needs: W,
    pub mask: W,
}

/// One way into a shard: a jump in the shard `source`, then a symmetry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Feed {
    pub source: u64,
    pub jump: usize,
    pub symmetry: usize,
}

/// The keys, jumps and symmetries of one problem.
#[derive(Clone)]
pub(crate) struct Layout<W> {
    /// The hole of each key bit, lowest bit first.
    pub order: Vec<Hole>,
    pub board: Board,
    pub suffix_bits: u32,
    to_key: Permutation<W>,
    to_position: Permutation<W>,
    /// The symmetries that are merged, acting on keys; the identity is first.
    pub symmetries: Vec<Permutation<W>>,
    /// The merged symmetries again, tabulated to give all of a key's images at once.
    pub orbits: Orbits<W>,
    on_prefix: Vec<Permutation<u64>>,
    inverse: Vec<usize>,
    /// For each symmetry, the jump that each jump becomes.
    pub jump_images: Vec<Vec<usize>>,
    forward: Vec<Rule<W>>,
    backward: Vec<Rule<W>>,
    /// Four bits of the position class of each key bit, and of the start.
    pub classes: Vec<u8>,
    pub start_class: u8,
}

impl<W: Word> Layout<W> {
    /// `group` is a group of symmetries that keep the start, the identity first.
    pub fn new(problem: &Problem, group: &[Symmetry]) -> Self {
        Self::in_order(problem, group, order_holes(problem, group))
    }

    /// As [`Self::new`], but an order of holes that the work folder has on record is taken instead.
    pub fn for_run(problem: &Problem, group: &[Symmetry], context: &Context) -> Self {
        let holes = problem.board().hole_count();
        let read = |numbers: Vec<u64>| {
            let (&prefix_bits, order) = numbers.split_first()?;
            let set = |part: &[u64]| {
                part.iter().fold(0, |set, &hole| set | 1u128.unbounded_shl(hole.min(128) as u32))
            };
            let prefix = set(order.get(order.len().checked_sub(prefix_bits as usize)?..)?);
            let is_sound = order.len() == holes
                && set(order) == low_bits(holes)
                && prefix_bits <= MAX_PREFIX_BITS as u64
                && group.iter().all(|symmetry| symmetry.bits(prefix) == prefix);
            is_sound
                .then(|| (order.iter().map(|&hole| Hole::new(hole as usize)).collect(), prefix_bits as usize))
        };
        let stored = choices::stored("order", problem, group, context).and_then(read);
        Self::in_order(problem, group, stored.unwrap_or_else(|| order_holes(problem, group)))
    }

    /// What a work folder records of this layout: the bits of the prefix, and then the hole of each bit.
    pub fn choice(&self, problem: &Problem, group: &[Symmetry]) -> (String, Vec<u64>) {
        let order = self.order.iter().map(|hole| hole.index() as u64);
        (
            choices::name("order", problem, group),
            [self.prefix_bits().into()].into_iter().chain(order).collect(),
        )
    }

    fn in_order(problem: &Problem, group: &[Symmetry], (order, prefix_bits): (Vec<Hole>, usize)) -> Self {
        let board = problem.board();
        let holes = board.hole_count();
        let suffix_bits = holes - prefix_bits;
        let mut place = vec![0; holes];
        order.iter().enumerate().for_each(|(bit, hole)| place[hole.index()] = bit);
        let to_key = Permutation::new(holes, |hole| 1 << place[hole]);
        let image = |symmetry: &Symmetry, bit: usize| 1u128 << place[symmetry.hole(order[bit]).index()];
        let rules = |direction: Direction| {
            let key = |bits: u128| to_key.apply(W::narrow(bits));
            board
                .jumps()
                .iter()
                .map(|&jump| Rule { needs: key(direction.needs(jump)), mask: key(jump.mask()) })
                .collect()
        };
        let undoes = |a: &Symmetry, b: &Symmetry| board.holes().all(|hole| b.hole(a.hole(hole)) == hole);
        let classes = Classes::of_starts(problem);
        Self {
            suffix_bits: suffix_bits as u32,
            to_position: Permutation::new(holes, |bit| order[bit].bit()),
            symmetries: group
                .iter()
                .map(|symmetry| Permutation::new(holes, |bit| image(symmetry, bit)))
                .collect(),
            orbits: Orbits::new(holes, group, image),
            on_prefix: group
                .iter()
                .map(|s| Permutation::new(prefix_bits, |bit| image(s, bit + suffix_bits) >> suffix_bits))
                .collect(),
            inverse: group.iter().filter_map(|a| group.iter().position(|b| undoes(a, b))).collect(),
            jump_images: group.iter().map(|symmetry| jump_images(board, symmetry)).collect(),
            forward: rules(Direction::Forward),
            backward: rules(Direction::Backward),
            classes: order.iter().map(|hole| classes.of(hole.bit()) as u8 & 15).collect(),
            start_class: classes.of(problem.start().bits()) as u8 & 15,
            to_key,
            board: board.clone(),
            order,
        }
    }

    /// The lengths that a prefix can have, up to this one's: those that the symmetries keep.
    pub fn prefix_lengths(&self) -> Vec<u32> {
        let is_kept = |&bits: &u32| {
            let top = (low_bits(bits as usize) as u64) << (self.prefix_bits() - bits);
            self.on_prefix.iter().all(|symmetry| symmetry.apply(top) == top)
        };
        (0..=self.prefix_bits()).filter(is_kept).collect()
    }

    /// This layout with a prefix of `bits` bits, one of [`Self::prefix_lengths`]. The keys do not change.
    pub fn with_prefix(&self, bits: u32) -> Cow<'_, Self> {
        let fewer = self.prefix_bits() - bits;
        let shorter = |symmetry: &Permutation<u64>| {
            Permutation::new(bits as usize, |bit| (symmetry.apply(1 << bit << fewer) >> fewer).into())
        };
        if fewer == 0 {
            return Cow::Borrowed(self);
        }
        let on_prefix = self.on_prefix.iter().map(shorter).collect();
        Cow::Owned(Self { suffix_bits: self.suffix_bits + fewer, on_prefix, ..self.clone() })
    }

    /// Everything that a stored key's meaning depends on.
    pub fn identity(&self) -> String {
        let order = stored_list(self.order.iter().map(|hole| hole.index().to_string()));
        format!("holes {order}, suffix {}, symmetries {}", self.suffix_bits, self.symmetries.len())
    }

    pub fn holes(&self) -> usize {
        self.order.len()
    }

    pub fn prefix_bits(&self) -> u32 {
        self.holes() as u32 - self.suffix_bits
    }

    pub fn rules(&self, direction: Direction) -> &[Rule<W>] {
        match direction {
            Direction::Forward => &self.forward,
            Direction::Backward => &self.backward,
        }
    }

    /// The key of a bitboard in reading order. It need not be canonical.
    pub fn key(&self, position: u128) -> W {
        self.to_key.apply(W::narrow(position))
    }

    /// The inverse of [`Self::key`].
    pub fn position(&self, key: W) -> u128 {
        self.to_position.apply(key).wide()
    }

    /// A symmetry of the board as it acts on keys.
    pub fn on_keys(&self, symmetry: &Symmetry) -> Permutation<W> {
        Permutation::new(self.holes(), |bit| self.key(symmetry.hole(self.order[bit]).bit()).wide())
    }

    /// Takes a bitboard in reading order to the keys of its images, in one look-up.
    pub fn orbits_of_positions(&self) -> Orbits<W> {
        Orbits::new(self.holes(), &self.symmetries, |symmetry, hole| {
            symmetry.apply(self.key(1 << hole)).wide()
        })
    }

    /// The shard of a canonical key.
    #[inline]
    pub fn prefix(&self, key: W) -> u64 {
        key.wide().unbounded_shr(self.suffix_bits) as u64
    }

    /// The least and the greatest key with a prefix in the range, which is not empty.
    pub fn keys_of(&self, prefixes: Range<u64>) -> (W, W) {
        let last = u128::from(prefixes.end - 1).unbounded_shl(self.suffix_bits)
            | low_bits(self.suffix_bits as usize);
        (W::narrow(u128::from(prefixes.start).unbounded_shl(self.suffix_bits)), W::narrow(last))
    }

    /// The shard of any key with that prefix.
    pub fn canonical_prefix(&self, prefix: u64) -> u64 {
        self.on_prefix[1..].iter().fold(prefix, |least, symmetry| least.min(symmetry.apply(prefix)))
    }

    /// The sets of prefix bits that the symmetries map among themselves, the highest first.
    pub fn prefix_orbits(&self) -> Vec<u64> {
        let orbit =
            |bit: u32| self.on_prefix.iter().fold(0, |orbit, symmetry| orbit | symmetry.apply(1 << bit));
        let mut orbits: Vec<u64> = (0..self.prefix_bits()).rev().map(orbit).collect();
        orbits.dedup();
        orbits
    }

    /// The symmetries, other than the identity, that keep a prefix. Most prefixes have none.
    pub fn stabilizer(&self, prefix: u64) -> Vec<usize> {
        (1..self.on_prefix.len())
            .filter(|&symmetry| self.on_prefix[symmetry].apply(prefix) == prefix)
            .collect()
    }

    /// [`Self::stabilizer`] as a bit for each symmetry.
    pub fn stabilizer_bits(&self, prefix: u64) -> u32 {
        self.stabilizer(prefix).into_iter().map(|symmetry| 1 << symmetry).sum()
    }

    /// The shard whose complements fall in `target`, and the symmetry that takes them there. The jump means nothing.
    pub fn complement_feed(&self, target: u64) -> Feed {
        let opposite = target ^ low_bits(self.prefix_bits() as usize) as u64;
        let images = self.on_prefix.iter().map(|symmetry| symmetry.apply(opposite)).zip(&self.inverse);
        let (source, &symmetry) = images.min().unwrap_or((opposite, &0));
        Feed { source, jump: 0, symmetry }
    }

    /// The jumps, with their numbers, that the prefix does not rule out.
    pub fn possible(&self, prefix: u64, direction: Direction) -> impl Iterator<Item = (usize, Rule<W>)> + '_ {
        let fits = move |rule: &Rule<W>| prefix & self.prefix(rule.mask) == self.prefix(rule.needs);
        self.rules(direction).iter().copied().enumerate().filter(move |(_, rule)| fits(rule))
    }

    /// The shards that children of a shard can fall in, some of them more than once.
    pub fn neighbours(&self, prefix: u64, direction: Direction) -> impl Iterator<Item = u64> + '_ {
        self.possible(prefix, direction).map(move |(_, rule)| match self.prefix(rule.mask) {
            0 => prefix,
            flipped => self.canonical_prefix(prefix ^ flipped),
        })
    }

    /// Every (shard, jump) whose children fall in `target`, once each, in order of source.
    pub fn feeds(&self, target: u64, direction: Direction) -> Vec<Feed> {
        let mut feeds = Vec::with_capacity(self.forward.len());
        for (jump, rule) in self.possible(target, direction.reversed()) {
            let parent = target ^ self.prefix(rule.mask);
            // The symmetries that keep the prefix only exchange such jumps among themselves.
            if parent == target {
                feeds.push(Feed { source: target, jump, symmetry: 0 });
                continue;
            }
            let mut images = [u64::MAX; MAX_IMAGES];
            images
                .iter_mut()
                .zip(&self.on_prefix)
                .for_each(|(image, symmetry)| *image = symmetry.apply(parent));
            let source = images.into_iter().fold(parent, u64::min);
            for symmetry in (0..self.on_prefix.len()).filter(|&symmetry| images[symmetry] == source) {
                feeds.push(Feed {
                    source,
                    jump: self.jump_images[symmetry][jump],
                    symmetry: self.inverse[symmetry],
                });
            }
        }
        feeds.sort_unstable_by_key(|feed| feed.source << 32 | (feed.jump << 8 | feed.symmetry) as u64);
        feeds.dedup_by_key(|feed| (feed.source, feed.jump));
        feeds
    }

    /// The shards that children of the given shards can fall in, in order.
    pub fn targets(&self, sources: &[u64], direction: Direction) -> Vec<u64> {
        use std::sync::atomic::AtomicU64;
        use std::sync::atomic::Ordering::Relaxed;
        let seen: Vec<AtomicU64> =
            (0..(1usize << self.prefix_bits()).div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        sources
            .par_iter()
            .with_min_len(64)
            .flat_map_iter(|&source| self.neighbours(source, direction))
            .for_each(|target| {
                let (word, bit) = (&seen[target as usize / 64], 1 << (target % 64));
                if word.load(Relaxed) & bit == 0 {
                    word.fetch_or(bit, Relaxed);
                }
            });
        let in_word = |(at, word): (usize, AtomicU64)| {
            ones(word.into_inner().into()).map(move |bit| (64 * at + bit) as u64)
        };
        seen.into_iter().enumerate().flat_map(in_word).collect()
    }
}

fn jump_images(board: &Board, symmetry: &Symmetry) -> Vec<usize> {
    let image = |&jump: &Jump| board.jumps().partition_point(|&other| other < symmetry.jump(jump));
    board.jumps().iter().map(image).collect()
}

/// The holes from the lowest key bit to the highest, and how many of them make the prefix.
/// Checkpoints are found by this order, so a change to it needs a migration.
fn order_holes(problem: &Problem, group: &[Symmetry]) -> (Vec<Hole>, usize) {
    let (board, start) = (problem.board(), problem.start());
    let holes = board.hole_count();
    // Each jump that touches the prefix is one more shard to read, so the holes with fewest jumps come first.
    let touches = |hole: Hole| board.jumps().iter().filter(|jump| jump.mask() & hole.bit() != 0).count();
    let dense = holes <= DENSE_HOLES && 2 * start.peg_count() > holes;
    let mut reached: u128 =
        board.jumps().iter().filter(|&&jump| start.allows(jump)).fold(0, |all, jump| all | jump.mask());
    // A backward walk has several starts, and the order must not tell a hole from its images.
    reached = group.iter().fold(reached, |all, symmetry| all | symmetry.bits(reached));
    let mut distance = vec![0; holes];
    for _ in 0..if dense { 0 } else { holes } {
        ones(!reached & low_bits(holes)).for_each(|hole| distance[hole] += 1);
        reached = board
            .jumps()
            .iter()
            .filter(|jump| jump.mask() & reached != 0)
            .fold(reached, |all, jump| all | jump.mask());
    }
    let orbit = |hole: Hole| group.iter().map(|symmetry| symmetry.hole(hole)).fold(hole, Hole::min);
    let mut order: Vec<Hole> = board.holes().collect();
    order.sort_by_cached_key(|&hole| (distance[hole.index()], touches(hole), orbit(hole), hole));
    let wanted =
        if dense { holes.saturating_sub(SUFFIX_BITS).max((holes / 3).min(8)) } else { (holes / 3).min(14) };
    let mut prefix_bits = 0;
    for holes in order.chunk_by(|&a, &b| orbit(a) == orbit(b)) {
        if prefix_bits >= wanted || prefix_bits + holes.len() > MAX_PREFIX_BITS {
            break;
        }
        prefix_bits += holes.len();
    }
    order.reverse();
    (order, prefix_bits)
}
