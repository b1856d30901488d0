//! Positions with values, as rows of 64-bit limbs in the order of their keys.
//!
//! A key is a canonical position, scrambled so that keys spread evenly. A directory on their top bits then
//! finds a row in about one probe, with no empty rows to pay for.

use std::marker::PhantomData;
use std::ops::Range;

use crate::board::word::Word;
use crate::error::Result;
use crate::runtime::parallel::prelude::*;
use crate::store::{Page, PageStore, take_u64};

/// An odd factor and its inverse modulo 2^128, and so modulo 2^64 too. Stored keys depend on them.
const FACTOR: u128 = 0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835;
const INVERSE: u128 = {
    let (mut inverse, mut round) = (FACTOR, 0);
    while round < 6 {
        inverse = inverse.wrapping_mul(2u128.wrapping_sub(FACTOR.wrapping_mul(inverse)));
        round += 1;
    }
    inverse
};

#[inline(always)]
pub(super) fn key_of<W: Word>(canonical: W) -> W {
    W::narrow(canonical.wide().wrapping_mul(FACTOR))
}

#[inline(always)]
pub(super) fn position_of<W: Word>(key: W) -> W {
    W::narrow(key.wide().wrapping_mul(INVERSE))
}

/// A page of rows. Each is a key and then its value, both with the low limb first.
pub(super) struct ValuePage<W> {
    /// The limbs in a row.
    stride: usize,
    limbs: Vec<u64>,
    word: PhantomData<W>,
}

impl<W: Word> ValuePage<W> {
    const KEY: usize = size_of::<W>() / 8;

    /// Rows whose values are `width` limbs of zeros.
    pub fn blank(keys: &[W], width: usize) -> Self {
        let stride = Self::KEY + width;
        let mut limbs = vec![0; keys.len() * stride];
        for (row, key) in limbs.chunks_exact_mut(stride).zip(keys) {
            row[..Self::KEY].copy_from_slice(&[key.wide() as u64, (key.wide() >> 64) as u64][..Self::KEY]);
        }
        Self { stride, limbs, word: PhantomData }
    }

    pub fn len(&self) -> usize {
        self.limbs.len() / self.stride
    }

    #[inline(always)]
    pub fn key(&self, row: usize) -> W {
        let limbs = &self.limbs[row * self.stride..][..Self::KEY];
        W::narrow(limbs.iter().rfold(0, |key, &limb| key << 64 | u128::from(limb)))
    }

    #[inline(always)]
    pub fn value(&self, row: usize) -> &[u64] {
        &self.limbs[row * self.stride..][Self::KEY..self.stride]
    }

    #[inline(always)]
    pub fn value_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.limbs[row * self.stride..][Self::KEY..self.stride]
    }

    pub fn search(&self, key: W) -> Option<usize> {
        let mut rows = 0..self.len();
        while rows.len() > 1 {
            let middle = rows.start + rows.len() / 2;
            rows = if key < self.key(middle) { rows.start..middle } else { middle..rows.end };
        }
        rows.find(|&row| self.key(row) == key)
    }
}

impl<W: Word> Page for ValuePage<W> {
    const EFFORT: i32 = 1;

    fn bytes(&self) -> usize {
        8 * self.limbs.capacity()
    }

    fn items(&self) -> u64 {
        self.len() as u64
    }

    fn encode(&self, out: &mut Vec<u8>) {
        out.extend((self.stride as u64).to_le_bytes());
        self.limbs.iter().for_each(|limb| out.extend(limb.to_le_bytes()));
    }

    fn decode(mut bytes: &[u8]) -> Option<Self> {
        let stride = usize::try_from(take_u64(&mut bytes)?).ok().filter(|&stride| stride > Self::KEY)?;
        let (limbs, rest) = bytes.as_chunks();
        let limbs: Vec<u64> = limbs.iter().copied().map(u64::from_le_bytes).collect();
        (rest.is_empty() && limbs.len().is_multiple_of(stride)).then_some(Self {
            stride,
            limbs,
            word: PhantomData,
        })
    }
}

/// The values of a few keys in a level, each page being read once.
pub(super) fn look_up<W: Word>(level: &PageStore<ValuePage<W>>, keys: &[W]) -> Result<Vec<Option<Vec<u64>>>> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.sort_unstable_by_key(|&index| keys[index]);
    let (mut values, mut order) = (vec![None; keys.len()], order.into_iter().peekable());
    for page in 0..level.len() {
        let rows = level.get(page)?;
        while let Some(index) = order.next_if(|&index| keys[index] <= rows.key(rows.len() - 1)) {
            values[index] = rows.search(keys[index]).map(|row| rows.value(row).to_vec());
        }
    }
    Ok(values)
}

/// Consecutive pages of a level, joined and indexed.
pub(super) struct Index<W> {
    pub rows: ValuePage<W>,
    /// The first row of each bucket from `first` on, and then the end.
    starts: Vec<u32>,
    first: usize,
    shift: u32,
    /// The last row.
    last: usize,
}

impl<W: Word> Index<W> {
    /// The most bytes that the index takes for each row, beside the row itself.
    pub const ROW_BYTES: u64 = 8;

    /// Indexes `pages`, which must hold at least one row, and fewer than 2^32.
    pub fn new(level: &PageStore<ValuePage<W>>, pages: Range<usize>) -> Result<Self> {
        let stride = level.get(pages.start)?.stride;
        let mut limbs = vec![0; pages.clone().map(|page| level.items(page) as usize).sum::<usize>() * stride];
        let mut rest = &mut limbs[..];
        let parts: Vec<_> = pages
            .filter_map(|page| Some((page, rest.split_off_mut(..level.items(page) as usize * stride)?)))
            .collect();
        parts
            .into_par_iter()
            .try_for_each(|(page, part)| level.get(page).map(|rows| part.copy_from_slice(&rows.limbs)))?;
        let rows = ValuePage { stride, limbs, word: PhantomData };

        let span = Self::top(rows.key(rows.len() - 1)) - Self::top(rows.key(0));
        let shift = (span / rows.len() as u64).max(1).ilog2();
        let bucket = |row: usize| (Self::top(rows.key(row)) >> shift) as usize;
        let first = bucket(0);
        let mut starts = vec![0; bucket(rows.len() - 1) - first + 2];
        (0..rows.len()).for_each(|row| starts[bucket(row) - first + 1] += 1);
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        Ok(Self { last: rows.len() - 1, rows, starts, first, shift })
    }

    #[inline(always)]
    fn top(key: W) -> u64 {
        (key.wide() >> (8 * size_of::<W>() - 64)) as u64
    }

    /// Where to start looking for `key`: a row at or before the first whose key is not less, or else the last row.
    #[inline(always)]
    pub fn near(&self, key: W) -> usize {
        let bucket = ((Self::top(key) >> self.shift) as usize).saturating_sub(self.first);
        (self.starts[bucket.min(self.starts.len() - 1)] as usize).min(self.last)
    }

    /// The next row, if this one's key is less and it is not the last. It takes no branch.
    #[inline(always)]
    pub fn advance(&self, row: usize, key: W) -> usize {
        row + usize::from((self.rows.key(row) < key) & (row < self.last))
    }
}
