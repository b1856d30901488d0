//! Checks and tallies runs on the card, with kernels and tables that the expansion does not use.

use std::ops::Range;

use num_bigint::BigUint;

use super::format::Format;
use super::kernels::{self, TALLY, UNIQUE};
use super::maps::Maps;
use super::shards::{Run, Segment};
use crate::board::word::{Word, ones};
use crate::enumerate::hash::Layout;
use crate::enumerate::hash::tallier::Tallier;
use crate::enumerate::walk::tally::{Tally, Watched};
use crate::error::Result;
use crate::gpu::{Buffer, Call, Jobs, Stream};
use crate::invariant::filter::PagodaFilter;

/// As in shaders/hash/tally.wgsl.
const SORTED: u32 = 1 << 16;
const REPEATED: usize = 4;
const DIGITS: usize = 9;

/// What one walk needs on the card to check its levels.
pub(in crate::enumerate::hash) struct Checker<W> {
    pub(super) format: Format,
    pub(super) maps: Buffer,
    /// How many maps there are of jumps, of symmetries and of wider symmetries, and where the watched keys begin.
    layout: [u32; 4],
    /// The pagodas, and the maps that weigh positions by them.
    pub(super) filters: Vec<PagodaFilter>,
    pub(super) pagoda_maps: Range<u32>,
    fingerprint: bool,
    /// Each watched key, and the size of its orbit.
    watched: Vec<(W, usize)>,
}

/// The sums of one level, as they grow on the card.
pub(super) struct Ledger {
    buffer: Buffer,
    words: usize,
    /// The word for the bits of the largest count.
    widest: usize,
    pegs: usize,
    /// No run has more limbs.
    limbs: usize,
    /// How many keys are watched at this level: all, or none if they have other pegs.
    watched: usize,
    /// The entries that have been given to the kernels.
    pub entries: u64,
}

/// What the kernels found.
pub(super) struct Findings {
    pub tally: Tally,
    pub entries: u64,
    /// The entries that have the wrong pegs, that are out of order, that are not canonical, and that have the key
    /// of another.
    pub flaws: [u64; 4],
}

impl<W: Word> Checker<W> {
    pub(super) fn new(
        stream: &mut Stream,
        (layout, format): (&Layout<W>, Format),
        tallier: &Tallier<W>,
        filters: &[PagodaFilter],
    ) -> Result<Self> {
        let (mut maps, rules) = (Maps::new(layout, format), layout.rules(tallier.direction));
        for first in (0..rules.len().max(1)).step_by(128) {
            maps.push(|pegs, holes, _| {
                let allows = |at: usize| {
                    rules
                        .get(first + at)
                        .is_some_and(|rule| (pegs ^ rule.needs) & rule.mask & holes == W::ZERO)
                };
                bytemuck::cast((0..128).map(|at| u128::from(!allows(at)) << at).sum::<u128>())
            });
        }
        let (jump_maps, wider) = (maps.len(), tallier.wider.as_deref().unwrap_or_default());
        layout
            .symmetries
            .iter()
            .chain(wider)
            .for_each(|symmetry| maps.push_image(|pegs| symmetry.apply(pegs).wide()));
        for symmetry in layout.symmetries.iter().filter(|_| tallier.fingerprint) {
            maps.push_image(|pegs| layout.position(symmetry.apply(pegs)));
        }
        let first_pagoda_map = maps.len();
        for four in filters.chunks(4) {
            maps.push(|pegs, _, is_first| {
                let weigh = |filter: &PagodaFilter| {
                    let weight: i32 =
                        ones(layout.position(pegs)).map(|hole| i32::from(filter.weights[hole])).sum();
                    (weight - i32::from(is_first) * i32::from(filter.floor)) as u32
                };
                std::array::from_fn(|at| four.get(at).map_or(0, weigh))
            });
        }
        let (pagoda_maps, mut words) = (first_pagoda_map..maps.len(), maps.words);
        let places = [jump_maps, layout.symmetries.len() as u32, wider.len() as u32, words.len() as u32];
        words.extend(
            tallier.watched.iter().flat_map(|&key| [format.words(key), [layout.prefix(key) as u32; 4]]),
        );
        Ok(Self {
            format,
            maps: stream.tables(&[words.as_flattened()])?,
            layout: places,
            filters: filters.to_vec(),
            pagoda_maps,
            fingerprint: tallier.fingerprint,
            watched: tallier.watched.iter().map(|&key| (key, layout.orbits.size(key))).collect(),
        })
    }

    /// An empty ledger for a level with so many pegs, whose counts have at most so many limbs.
    pub(super) fn open(&self, stream: &mut Stream, pegs: usize, limbs: usize) -> Result<Ledger> {
        let is_watched = self.watched.iter().any(|(key, _)| key.wide().count_ones() as usize == pegs);
        let watched = if is_watched { self.watched.len() } else { 0 };
        let widest = 2 * (DIGITS + 6 * limbs);
        let words = widest + 1 + watched * limbs;
        Ok(Ledger { buffer: stream.zeros(words)?, words, widest, pegs, limbs, watched, entries: 0 })
    }

    /// Takes runs into the ledger, each with its stabilizer and whether it should be sorted.
    pub(super) fn tally(
        &self,
        stream: &mut Stream,
        ledger: &mut Ledger,
        segment: &Segment,
        runs: impl Iterator<Item = (Run, u32, bool)>,
    ) -> Result<()> {
        let (mut jobs, stride) = (Jobs::default(), self.format.key_words + segment.limbs);
        for (run, stabilizer, is_sorted) in runs {
            let about = stabilizer | if is_sorted { SORTED } else { 0 };
            run.tiles().for_each(|(start, some)| {
                jobs.push([run.first, run.entries, start, run.prefix, about], 1, some * stride)
            });
            ledger.entries += u64::from(run.entries);
        }
        let leading = [segment.limbs as u32, self.format.nibbles(), ledger.pegs as u32];
        let args = &[
            &leading[..],
            &self.layout,
            &[ledger.watched, ledger.widest, ledger.limbs].map(|word| word as u32),
        ]
        .concat();
        let (constants, buffers) =
            (&self.format.tally(self.fingerprint), &[&self.maps, &segment.buffer, &ledger.buffer]);
        stream.run(&Call { kernel: &TALLY, constants, args, buffers }, &jobs)
    }

    /// Looks for equal keys in runs that are not sorted. `scratch` has two words for each entry.
    pub(super) fn find_repeats(
        &self,
        stream: &mut Stream,
        ledger: &Ledger,
        (segment, scratch): (&Segment, &Buffer),
        runs: impl Iterator<Item = Run>,
    ) -> Result<()> {
        let (mut jobs, mut numbers, stride) = (Jobs::default(), 0, self.format.key_words + 2);
        for run in runs {
            run.tiles().for_each(|(start, some)| {
                jobs.push([run.first, run.entries, start, numbers], 1, some * stride)
            });
            numbers += 2 * run.entries;
        }
        stream.clear(scratch, numbers as usize)?;
        let (constants, buffers) = (&[self.format.constant()], &[&segment.buffer, scratch, &ledger.buffer]);
        stream.run(&Call { kernel: &UNIQUE, constants, args: &[2 * REPEATED as u32], buffers }, &jobs)
    }

    pub(super) fn close(&self, stream: &mut Stream, ledger: &Ledger) -> Result<Findings> {
        let words = stream.fetch(&ledger.buffer, ledger.words)?;
        let (sums, rest) = (kernels::sums(&words[..ledger.widest]), &words[ledger.widest..]);
        let column = |at: usize| kernels::interleaved(&sums[DIGITS..], 3, at);
        let watched = self.watched.iter().zip(rest[1..].chunks(ledger.limbs)).enumerate();
        let watched = watched.map(|(place, ((_, images), count))| Watched {
            place,
            paths: BigUint::from_slice(count) / images,
        });
        let tally = Tally {
            positions: sums[5],
            up_to_symmetry: sums[6],
            dead_ends: sums[7],
            fingerprint: sums[8],
            count_bits: rest[0],
            paths: column(0),
            outflow: column(1),
            games_ending: column(2),
            watched: watched.filter(|watched| watched.paths != BigUint::ZERO).collect(),
        };
        Ok(Findings { tally, entries: sums[0], flaws: [sums[1], sums[2], sums[3], sums[REPEATED]] })
    }
}
