//! Looks many positions up in pattern databases. Each loop does one small thing to all of them, so it keeps one table
//! in cache, or many misses in flight, or works in vectors.

use super::pattern::NEVER;
use crate::board::word::Word;
use crate::search::ends::End;

/// Compacting the lists costs about as much as measuring one position in this many again, so fewer are not dropped.
const WORTH_DROPPING: usize = 6;

/// Positions with their distances so far, and scratch space for measuring them.
pub(super) struct Lookup<W> {
    positions: Vec<W>,
    /// The index that each position had when it was loaded.
    numbers: Vec<u32>,
    distances: Vec<Distances>,
    patterns: Vec<W>,
    terms: Vec<Distances>,
    totals: Vec<Distances>,
}

impl<W> Default for Lookup<W> {
    fn default() -> Self {
        let (positions, numbers, distances, patterns, terms, totals) = Default::default();
        Self { positions, numbers, distances, patterns, terms, totals }
    }
}

impl<W: Word> Lookup<W> {
    #[inline(always)]
    pub fn load(&mut self, positions: impl IntoIterator<Item = W>) {
        self.positions.clear();
        self.positions.extend(positions);
        self.numbers.clear();
        self.numbers.extend(0..self.positions.len() as u32);
        self.distances.clear();
        self.distances.resize(self.positions.len(), [0; 2]);
    }

    /// Raises the distances to the sum of some databases. `packing` puts their patterns side by side, byte by byte.
    #[inline(always)]
    pub fn raise<'a>(&mut self, packing: &[[W; 256]], tables: impl Iterator<Item = &'a [Distances]>) {
        let count = self.positions.len();
        if self.patterns.len() < count {
            self.patterns.resize(count, W::ZERO);
            self.terms.resize(count, [0; 2]);
            self.totals.resize(count, [0; 2]);
        }
        let (patterns, terms, totals) =
            (&mut self.patterns[..count], &mut self.terms[..count], &mut self.totals[..count]);
        let packing = &packing[..size_of::<W>()];
        for (packed, position) in patterns.iter_mut().zip(&self.positions) {
            let parts = packing.iter().zip(position.wide().to_le_bytes());
            *packed = parts.fold(W::ZERO, |packed, (table, byte)| packed | table[usize::from(byte)]);
        }
        totals.fill([0; 2]);
        let mut shift = 0;
        for table in tables {
            let Some(mask) = table.len().checked_sub(1) else { continue };
            for (term, &patterns) in terms.iter_mut().zip(&*patterns) {
                *term = table[(patterns >> shift).wide() as usize & mask];
            }
            for (total, term) in totals.as_flattened_mut().iter_mut().zip(terms.as_flattened()) {
                *total = total.saturating_add(*term);
            }
            shift += mask.count_ones();
        }
        for (distance, &total) in self.distances.as_flattened_mut().iter_mut().zip(totals.as_flattened()) {
            *distance = (*distance).max(total.min(MOST) + u8::from(total == NEVER));
        }
    }

    /// Drops the positions whose distance to an end is over a limit. With `may_wait`, a few may stay until the next call.
    #[inline(always)]
    pub fn sift(&mut self, (end, most): (End, u8), may_wait: bool) {
        let (count, shift) = (self.positions.len(), 8 * end as u32);
        let is_within = |distances: Distances| (u16::from_le_bytes(distances) >> shift) as u8 <= most;
        let over = self.distances.iter().map(|&distances| u32::from(!is_within(distances))).sum::<u32>();
        if over as usize <= if may_wait { count / WORTH_DROPPING } else { 0 } {
            return;
        }
        let (positions, numbers, distances) =
            (&mut self.positions[..], &mut self.numbers[..count], &mut self.distances[..count]);
        let mut left = 0;
        for index in 0..count {
            let measured = distances[index];
            (positions[left], numbers[left], distances[left]) = (positions[index], numbers[index], measured);
            left += usize::from(is_within(measured));
        }
        self.positions.truncate(left);
        self.numbers.truncate(left);
        self.distances.truncate(left);
    }

    /// The place that each remaining position had when it was loaded, and its distances.
    #[inline(always)]
    pub fn measured(&self) -> impl Iterator<Item = (usize, Distances)> {
        self.numbers.iter().map(|&number| number as usize).zip(self.distances.iter().copied())
    }
}

/// Lower bounds on the moves between a position and each end, indexed by `End`.
pub(super) type Distances = [u8; 2];

/// Greater bounds are cut to this.
pub(super) const MOST: u8 = 62;
