//! A perfect hash for a shard's keys, on boards that fill their space.
//!
//! Within a shard every suffix has the same number of pegs and the same position class. A suffix's ordinal among
//! such patterns takes two look-ups, never collides, and leaves the shard sorted.

use std::sync::OnceLock;

use super::expander::Children;
use super::layout::{Layout, SUFFIX_BITS};
use crate::board::word::{Word, ones};

const LOW_BITS: usize = 11;
pub(super) const LOW: usize = 1 << LOW_BITS;
const HIGH: usize = 1 << (SUFFIX_BITS - LOW_BITS);
const CLASSES: usize = 16;

/// A table on the low bits of a suffix, and one on its high bits.
type Halves = ([u32; LOW], [u32; HIGH]);

#[inline(always)]
fn halves(suffix: u32) -> (usize, usize) {
    (suffix as usize % LOW, (suffix as usize >> LOW_BITS) % HIGH)
}

#[inline(always)]
fn image((low, high): &Halves, suffix: u32) -> u32 {
    let (l, h) = halves(suffix);
    low[l] | high[h]
}

/// The ordinals of one layout's suffixes. A *group* is a number of pegs and a class.
pub(super) struct PerfectHash {
    mask: u32,
    classes: Vec<u8>,
    start_class: u8,
    symmetries: Vec<Halves>,
    /// The ordinal of each low half among those of its group, and the low halves of each group.
    low_ordinals: Box<[u32; LOW]>,
    lows: Vec<Vec<u32>>,
    /// The pegs and class of each high half.
    highs: Vec<(usize, usize)>,
    groups: Vec<OnceLock<Group>>,
}

/// The suffixes with one number of pegs and one class.
pub(super) struct Group {
    /// For each high half, the ordinal of the first suffix that has it.
    firsts: Box<[u32; HIGH]>,
    size: usize,
    which: (usize, usize),
    suffixes: OnceLock<Vec<u32>>,
}

impl PerfectHash {
    /// The most that the tables grow to in one level.
    pub const BYTES: u64 = 9 << 20;

    /// `None` if the layout's suffix has more than [`SUFFIX_BITS`] bits.
    pub fn new<W: Word>(layout: &Layout<W>) -> Option<Self> {
        let bits = Some(layout.suffix_bits as usize).filter(|&bits| bits <= SUFFIX_BITS)?;
        let describe =
            |suffix: usize| (suffix.count_ones() as usize, class_of(&layout.classes, suffix as u128).into());
        let (mut low_ordinals, mut lows) = (Box::new([0; LOW]), vec![Vec::new(); (LOW_BITS + 1) * CLASSES]);
        for low in 0..LOW.min(1 << bits) {
            let (pegs, class): (usize, usize) = describe(low);
            low_ordinals[low] = lows[pegs * CLASSES + class].len() as u32;
            lows[pegs * CLASSES + class].push(low as u32);
        }
        let mask = (1 << bits) - 1;
        let tabulate = |symmetry: &crate::board::word::Permutation<W>| {
            let image =
                |suffix: usize| symmetry.apply(W::narrow((suffix as u32 & mask).into())).wide() as u32;
            (std::array::from_fn(image), std::array::from_fn(|high| image(high << LOW_BITS)))
        };
        Some(Self {
            mask,
            classes: layout.classes[bits..].to_vec(),
            start_class: layout.start_class,
            symmetries: layout.symmetries.iter().map(tabulate).collect(),
            low_ordinals,
            lows,
            highs: (0..1 << bits.saturating_sub(LOW_BITS)).map(|high| describe(high << LOW_BITS)).collect(),
            groups: (0..(bits + 1) * CLASSES).map(|_| OnceLock::new()).collect(),
        })
    }

    pub fn suits<W: Word>(&self, layout: &Layout<W>) -> bool {
        self.mask.count_ones() == layout.suffix_bits
    }

    /// The suffixes that complete a prefix to a position of the start's class with so many pegs.
    pub fn group(&self, prefix: u64, pegs: usize) -> Option<&Group> {
        let which = (
            pegs.checked_sub(prefix.count_ones() as usize)?,
            usize::from(self.start_class ^ class_of(&self.classes, prefix.into())),
        );
        (which.0 * CLASSES < self.groups.len()).then(|| self.group_of(which))
    }

    fn group_of(&self, which: (usize, usize)) -> &Group {
        self.groups[which.0 * CLASSES + which.1].get_or_init(|| {
            let (mut firsts, mut size) = (Box::new([0; HIGH]), 0);
            for high in 0..self.highs.len() {
                firsts[high] = size as u32;
                size += self.lows_under(high, which).len();
            }
            Group { firsts, size, which, suffixes: OnceLock::new() }
        })
    }

    pub fn low_ordinals(&self) -> &[u32] {
        &*self.low_ordinals
    }

    /// For each group by its number, the ordinal of the first suffix with each high half. An empty group has none.
    pub fn first_ordinals(&self) -> impl Iterator<Item = &[u32]> {
        let groups = (0..self.groups.len()).map(|number| self.group_of((number / CLASSES, number % CLASSES)));
        groups.map(|group| &group.firsts[..if group.size > 0 { self.highs.len() } else { 0 }])
    }

    /// The most words that [`Self::first_ordinals`] take.
    pub fn table_words(&self) -> usize {
        self.groups.len() * self.highs.len()
    }

    fn lows_under(&self, high: usize, (pegs, class): (usize, usize)) -> &[u32] {
        let (high_pegs, high_class) = self.highs[high];
        pegs.checked_sub(high_pegs)
            .and_then(|pegs| self.lows.get(pegs * CLASSES + (class ^ high_class)))
            .map_or(&[], Vec::as_slice)
    }

    /// The group's suffixes in order of ordinal.
    pub fn suffixes<'a>(&self, group: &'a Group) -> &'a [u32] {
        group.suffixes.get_or_init(|| {
            let mut suffixes = Vec::with_capacity(group.size);
            for high in 0..self.highs.len() {
                suffixes.extend(
                    self.lows_under(high, group.which).iter().map(|low| (high << LOW_BITS) as u32 | low),
                );
            }
            suffixes
        })
    }

    /// The ordinal of each child: the key at a place with `flip` applied, under `symmetry`, then the least of
    /// its images under `stabilizer`.
    pub fn slots<W: Word>(&self, group: &Group, children: &Children<W>, slots: &mut [u32]) {
        let flip = children.flip.wide() as u32;
        let suffixes = children
            .places
            .iter()
            .map(|&place| (children.parents[place as usize].wide() as u32 ^ flip) & self.mask);
        let ordinal = |suffix: u32| {
            let (low, high) = halves(suffix);
            group.firsts[high] + self.low_ordinals[low]
        };
        let turn = &self.symmetries[children.symmetry];
        let pairs = slots.iter_mut().zip(suffixes);
        match (children.symmetry, children.stabilizer) {
            (0, []) => pairs.for_each(|(slot, suffix)| *slot = ordinal(suffix)),
            (_, []) => pairs.for_each(|(slot, suffix)| *slot = ordinal(image(turn, suffix))),
            (_, &[mirror]) => {
                let mirror = &self.symmetries[mirror];
                pairs
                    .map(|(slot, suffix)| (slot, image(turn, suffix)))
                    .for_each(|(slot, suffix)| *slot = ordinal(suffix.min(image(mirror, suffix))));
            }
            (_, stabilizer) => pairs.for_each(|(slot, suffix)| {
                let suffix = image(turn, suffix);
                *slot = ordinal(
                    stabilizer
                        .iter()
                        .fold(suffix, |least, &other| least.min(image(&self.symmetries[other], suffix))),
                );
            }),
        }
    }
}

impl Group {
    pub fn number(&self) -> usize {
        self.which.0 * CLASSES + self.which.1
    }

    pub fn size(&self) -> usize {
        self.size
    }
}

fn class_of(classes: &[u8], bits: u128) -> u8 {
    ones(bits).fold(0, |class, bit| class ^ classes[bit])
}
