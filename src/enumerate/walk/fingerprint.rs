//! A level's fingerprint: the sum, modulo 2^64, of a hash of each of its positions.
//!
//! People compare these across releases, so the hash must never change. docs/formats.md defines it.

/// The hash of a bitboard in reading order.
#[inline]
pub(in crate::enumerate) fn of(position: u128) -> u64 {
    splitmix(position as u64 ^ splitmix((position >> 64) as u64))
}

/// One step of SplitMix64 (Steele, Lea and Flood, 2014).
pub(in crate::enumerate) fn splitmix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}
