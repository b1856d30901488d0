//! The sort method's page: the orbits of a level whose hashes begin alike.

use num_bigint::BigUint;

use crate::board::word::Word;
use crate::store::{Page, take_u64};

/// The least position of an orbit, and one 64-bit limb of the paths into the orbit.
#[derive(Clone, Copy)]
pub(crate) struct Entry<W> {
    pub position: W,
    pub limb: u64,
    pub value: u64,
}

/// In order of position, then of limb. The page's id is the least hash that it could have.
pub(crate) struct Bucket<W>(pub Vec<Entry<W>>);

impl<W: Word> Bucket<W> {
    /// Each orbit's entries.
    pub fn orbits(&self) -> impl Iterator<Item = &[Entry<W>]> {
        self.0.chunk_by(|a, b| a.position == b.position)
    }

    /// The paths into the orbit with that least position.
    pub fn paths(&self, position: W) -> BigUint {
        let from = &self.0[self.0.partition_point(|entry| entry.position < position)..];
        let limbs = from.iter().take_while(|entry| entry.position == position);
        limbs.map(|entry| BigUint::from(entry.value) << (64 * entry.limb)).sum()
    }

    pub fn has(&self, position: W) -> bool {
        self.0.binary_search_by_key(&position, |entry| entry.position).is_ok()
    }
}

impl<W: Word> Page for Bucket<W> {
    const EFFORT: i32 = 1;

    fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<Entry<W>>()
    }

    fn items(&self) -> u64 {
        self.0.len() as u64
    }

    fn encode(&self, out: &mut Vec<u8>) {
        for Entry { position, limb, value } in &self.0 {
            let words = [position.wide() as u64, (position.wide() >> 64) as u64, *limb, *value];
            out.extend(words.into_iter().flat_map(u64::to_le_bytes));
        }
    }

    fn decode(mut bytes: &[u8]) -> Option<Self> {
        let mut entries = Vec::with_capacity(bytes.len() / 32);
        while !bytes.is_empty() {
            let [low, high, limb, value] = [(); 4].map(|()| take_u64(&mut bytes));
            let position = W::narrow(u128::from(high?) << 64 | u128::from(low?));
            entries.push(Entry { position, limb: limb?, value: value? });
        }
        Some(Self(entries))
    }
}
