//! A page for tests.

use xxhash_rust::xxh3::xxh3_64;

use super::Page;

/// Bytes that do not compress.
#[derive(Debug, PartialEq)]
pub(super) struct Noise(Vec<u8>);

impl Noise {
    pub fn new(seed: u64, words: u64) -> Self {
        Self((0..words).flat_map(|at| xxh3_64(&(seed << 32 | at).to_le_bytes()).to_le_bytes()).collect())
    }
}

impl Page for Noise {
    const EFFORT: i32 = 1;

    fn bytes(&self) -> usize {
        self.0.len()
    }

    fn items(&self) -> u64 {
        0
    }

    fn encode(&self, out: &mut Vec<u8>) {
        out.extend(&self.0);
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        Some(Self(bytes.into()))
    }
}
