//! Random keys, levels and tables, made on the host for the kernels' tests.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use fastrand::Rng;

use super::kernels::TILE;
use super::passes::{LEAST_SLOTS, Pass, Region, Target, Transition};
use super::sources::Sources;
use super::table::FilledTable;
use super::tables::{Change, Tables};
use crate::board::word::{Word, low_bits, ones};
use crate::enumerate::hash::counts::Counts;
use crate::enumerate::hash::{Layout, Shard};
use crate::error::Result;
use crate::gpu::Stream;
use crate::runtime::{Budget, Deadline};
use crate::store::{PageStore, PageWriter};

/// The limbs of every count, and the bits that a made-up one has at most.
pub(super) const LIMBS: usize = 3;
pub(super) const COUNT_BITS: u32 = 80;
/// `TAG` in shaders/hash/key.wgsl.
pub(super) const TAG: u32 = 1 << 31;
/// The keys of each of the two shards.
const KEYS: usize = 300;

/// Keys, each with its count.
pub(super) type Entries<W> = BTreeMap<W, u128>;

/// A count that is the same for equal keys. Some are nearly all ones, so that sums carry through every limb.
pub(super) fn count_of<W: Word>(key: W) -> u128 {
    let bits = key.scatter();
    match bits >> 62 {
        0 => low_bits(COUNT_BITS as usize) - u128::from(bits >> 40 & 3),
        1 => u128::from(bits >> 40) + 1,
        _ => (u128::from(bits) * u128::from(bits | 1)) >> (128 - COUNT_BITS) | 1,
    }
}

pub(super) fn shard_of<W: Word>(entries: impl Iterator<Item = (W, u128)>) -> Shard<W> {
    let (keys, counts): (_, Vec<_>) =
        entries.map(|(key, count)| (key, [count as u64, (count >> 64) as u64])).unzip();
    Shard { keys, counts: Counts::new(2, counts.into_flattened()) }
}

/// The twin of `hash_of` in shaders/hash/key.wgsl.
fn hash_of(words: &[u32]) -> u32 {
    words.iter().fold(0u32, |hash, &word| {
        let word = hash.wrapping_add(word);
        let mixed = (word ^ word >> 16).wrapping_mul(0x85eb_ca6b);
        let mixed = (mixed ^ mixed >> 13).wrapping_mul(0xc2b2_ae35);
        mixed ^ mixed >> 16
    })
}

/// Random keys of one board, from which the tests build each kernel's input.
pub(super) struct Fixture<'a, W> {
    pub layout: &'a Layout<W>,
    pub tables: &'a Tables,
    /// Canonical keys of the start's class with so many pegs, in order. They lie in two shards: the one that every
    /// symmetry keeps, and most often one that none does.
    pub keys: Vec<W>,
    pub pegs: usize,
    nothing: Sources,
}

/// A table on the card, and the key in each slot of each of its tiles.
pub(super) struct Table<W> {
    pub filled: FilledTable,
    pub slots: Vec<Option<W>>,
}

impl<'a, W: Word> Fixture<'a, W> {
    pub fn new(layout: &'a Layout<W>, tables: &'a Tables) -> Self {
        let (mut random, suffix_bits) = (Rng::with_seed(0), layout.suffix_bits as usize);
        // Few pegs keep a region that is placed by ordinal small.
        let (pegs, mut keys) = (6.min(suffix_bits.div_ceil(2)), Vec::new());
        let two_pegs = (0..2).fold(0, |prefix, _| prefix | 1 << random.u32(..layout.prefix_bits().max(1)));
        for prefix in [0, layout.canonical_prefix(two_pegs % (1 << layout.prefix_bits()))] {
            let high = layout.keys_of(prefix..prefix + 1).0.wide();
            let mut draw = || {
                let mut key = high;
                while (key.count_ones() as usize) < pegs {
                    // Some keys are made of pairs of images, which a symmetry is likely to keep.
                    let peg = W::narrow(1 << random.usize(..suffix_bits));
                    let is_paired = keys.len() % 4 == 0 && key.count_ones() as usize + 2 <= pegs;
                    key |= peg.wide()
                        | if is_paired {
                            layout.symmetries[layout.symmetries.len() - 1].apply(peg).wide()
                        } else {
                            0
                        };
                }
                key
            };
            let is_in_class = |&key: &u128| {
                ones(key).fold(0, |class, bit| class ^ layout.classes[bit]) == layout.start_class
            };
            let drawn = Vec::from_iter((0..32 * KEYS).map(|_| draw()).filter(is_in_class).take(KEYS));
            keys.extend(drawn.into_iter().map(|key| layout.orbits.canonical(W::narrow(key))));
        }
        keys.retain(|key| key.wide().count_ones() as usize == pegs);
        keys.sort_unstable();
        keys.dedup();
        Self { layout, tables, keys, pegs, nothing: Sources::none(tables.format) }
    }

    /// A transition from `from` to a level with the fixture's pegs.
    pub fn step<'b>(&'b self, from: &'b Sources, change: Change) -> Transition<'b, W> {
        Transition { layout: self.layout, tables: self.tables, from, change, pegs: self.pegs, limbs: LIMBS }
    }

    /// A transition with no sources, for the kernels that make no children.
    pub fn job(&self) -> Transition<'_, W> {
        self.step(&self.nothing, Change::Nothing)
    }

    /// Keys in order, shard by shard.
    pub fn by_shard<'b>(&self, keys: &'b [W]) -> impl Iterator<Item = (u64, &'b [W])> {
        let shards = keys.chunk_by(|&a, &b| self.layout.prefix(a) == self.layout.prefix(b));
        shards.map(|keys| (self.layout.prefix(keys[0]), keys))
    }

    /// A level with those keys, which are in order, and their counts.
    pub fn level(&self, keys: &[W]) -> Result<(Sources, PageStore<Shard<W>>)> {
        let writer = PageWriter::new(&Budget::new(u64::MAX, Deadline::default()), PathBuf::new());
        for (prefix, keys) in self.by_shard(keys) {
            writer.put(prefix, shard_of(keys.iter().map(|&key| (key, count_of(key)))))?;
        }
        let store = writer.finish()?;
        Ok((Sources::new(self.tables.format, &store, None, COUNT_BITS), store))
    }

    /// A table with those keys, which are in order, as the expansion would leave it. The first shard is probed for, in
    /// two tiles. With `by_ordinal` the others are placed so if they can be.
    pub fn table(&self, stream: &mut Stream, keys: &[W], by_ordinal: bool) -> Result<Table<W>> {
        let (job, format) = (self.job(), self.tables.format);
        let (mut pass, mut words, mut slots) = (Pass::default(), Vec::new(), Vec::new());
        for (number, (prefix, keys)) in self.by_shard(keys).enumerate() {
            let least = if number == 0 { TILE + 99 } else { LEAST_SLOTS };
            let region = Region::new(Arc::new(Target::new(job, prefix)), least.max(3 * keys.len()));
            let ordinals = self.tables.ordinals(prefix, self.pegs).filter(|_| by_ordinal && number > 0);
            pass.push(
                ordinals.map_or(region.clone(), |(ordinals, slots)| Region { ordinals, slots, ..region }),
                job.stride(),
            );
            let (region, suffixes) =
                (&pass.regions[number], ordinals.and(self.tables.suffixes(prefix, self.pegs)));
            words.resize(pass.words, 0);
            slots.resize(pass.tiles * TILE, None);
            let region_slots = &mut slots[region.first_tile * TILE..];
            for &key in keys {
                let key_words = &format.words(key)[..format.key_words];
                let (mut slot, mut probe) = (hash_of(key_words) as usize % region.slots, 0);
                if let Some(suffixes) = suffixes {
                    slot = suffixes.partition_point(|&suffix| suffix < key_words[0]);
                }
                while region_slots[slot].is_some() {
                    probe += 1;
                    slot = (slot + probe) % region.slots;
                }
                region_slots[slot] = Some(key);
                let limbs = (0..LIMBS).map(|limb| (count_of(key) >> (32 * limb)) as u32);
                let entry = key_words.iter().map(|word| word | TAG).chain(limbs);
                words[region.first + slot * job.stride()..]
                    .iter_mut()
                    .zip(entry)
                    .for_each(|(word, value)| *word = value);
            }
        }
        let table = stream.upload(&words)?;
        Ok(Table { filled: FilledTable::new(stream, pass, table, LIMBS)?, slots })
    }
}

impl<W: Word> Table<W> {
    /// A bit for each slot whose key is chosen.
    pub fn marks(&self, is_chosen: impl Fn(W) -> bool) -> Vec<u32> {
        let word = |slots: &[Option<W>]| {
            slots.iter().rev().fold(0, |bits, slot| bits << 1 | u32::from(slot.is_some_and(&is_chosen)))
        };
        self.slots.chunks(32).map(word).collect()
    }

    /// How many slots of each tile have a chosen key.
    pub fn counts(&self, is_chosen: impl Fn(W) -> bool) -> Vec<u32> {
        self.marks(is_chosen)
            .chunks(TILE / 32)
            .map(|words| words.iter().map(|word| word.count_ones()).sum())
            .collect()
    }
}
