//! Transposes a bit matrix, reordering its rows on the way in and on the way out.
//!
//! It goes in squares of eight tiles a side, so that each cache line of both matrices is visited once.

use std::cell::RefCell;

use super::rows::read_through;
use super::tile::{self, Tile};

/// Overwrites `target` with the transpose: bit `c` of the source's row `rows[i]` becomes bit `i` of row `columns[c]`.
/// The rows of both are padded to whole words.
pub type Transpose = fn(target: &mut [u64], source: &[u64], rows: &[u16], columns: &[u16]);

/// The fastest [`Transpose`] that this processor can run.
pub(crate) fn transpose(target: &mut [u64], source: &[u64], rows: &[u16], columns: &[u16]) {
    static FASTEST: std::sync::LazyLock<Transpose> = std::sync::LazyLock::new(|| transposes()[0].1);
    FASTEST(target, source, rows, columns);
}

/// Every `Transpose` that this processor can run, with its name, the fastest first.
pub fn transposes() -> Vec<(&'static str, Transpose)> {
    let mut all: Vec<(_, Transpose)> = Vec::new();
    #[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
    macro_rules! offer {
        ($name:literal, $detected:ident, $tile:path, $($feature:tt),*) => {{
            $(#[target_feature(enable = $feature)])*
            fn kernel(target: &mut [u64], source: &[u64], rows: &[u16], columns: &[u16], square: &mut Square) {
                by_squares(target, source, rows, columns, square, |tile| $tile(tile));
            }
            if $(std::arch::$detected!($feature))&&* {
                // SAFETY: the features were just detected.
                all.push(($name, |target, source, rows, columns| SQUARE.with_borrow_mut(|square| unsafe {
                    kernel(target, source, rows, columns, square)
                })));
            }
        }};
    }
    #[cfg(target_arch = "x86_64")]
    offer!("gfni", is_x86_feature_detected, tile::x86::gfni, "avx512f", "avx512bw", "avx512vbmi", "gfni");
    #[cfg(target_arch = "x86_64")]
    offer!("avx2", is_x86_feature_detected, tile::x86::avx2, "avx2");
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    offer!("neon", is_aarch64_feature_detected, tile::neon, "neon");
    #[cfg(target_feature = "simd128")]
    all.push(("simd128", |target, source, rows, columns| {
        SQUARE.with_borrow_mut(|square| by_squares(target, source, rows, columns, square, tile::simd128));
    }));
    #[cfg(not(target_feature = "simd128"))]
    all.push(("portable", |target, source, rows, columns| {
        SQUARE.with_borrow_mut(|square| by_squares(target, source, rows, columns, square, tile::portable));
    }));
    all
}

/// A tile padded by one cache line, so that the same row of many tiles does not fall in one set of the cache.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Padded(Tile, [u64; 8]);

/// Tiles by their word in the target, then by their word in the source.
type Square = [[Padded; 8]; 8];

thread_local! {
    static SQUARE: RefCell<Box<Square>> = RefCell::new(Box::new([[Padded([0; 64], [0; 8]); 8]; 8]));
}

/// Calls a function whose constant is from 1 to 8.
macro_rules! with_constant {
    ($constant:expr, $function:ident $arguments:tt) => {
        match $constant {
            1 => $function::<1> $arguments,
            2 => $function::<2> $arguments,
            3 => $function::<3> $arguments,
            4 => $function::<4> $arguments,
            5 => $function::<5> $arguments,
            6 => $function::<6> $arguments,
            7 => $function::<7> $arguments,
            _ => $function::<8> $arguments,
        }
    };
}

#[inline(always)]
fn by_squares(
    target: &mut [u64],
    source: &[u64],
    rows: &[u16],
    columns: &[u16],
    square: &mut Square,
    transpose_tile: impl Fn(&mut Tile),
) {
    // Memory is three times as fast in order as it is in the order of the rows.
    read_through(source);
    target.fill(0);
    let (source_width, target_width) = (columns.len().div_ceil(64), rows.len().div_ceil(64));
    for (band, rows) in rows.chunks(512).enumerate() {
        for (strip, columns) in columns.chunks(512).enumerate() {
            let (across, down) = (columns.len().div_ceil(64), rows.len().div_ceil(64));
            with_constant!(across, take(square, &source[8 * strip..], source_width, rows));
            for tiles in &mut square[..down] {
                for tile in &mut tiles[..across] {
                    transpose_tile(&mut tile.0);
                }
            }
            with_constant!(down, put(square, &mut target[8 * band..], target_width, columns));
        }
    }
}

/// Cuts the first `N` words of the rows into tiles. Rows go in twos, so that words move in twos.
#[inline(always)]
fn take<const N: usize>(square: &mut Square, source: &[u64], width: usize, rows: &[u16]) {
    let row = |row: u16| -> [u64; N] {
        let first = usize::from(row) * width;
        source[first..first + N].as_chunks().0[0]
    };
    for (tiles, rows) in square.iter_mut().zip(rows.chunks(64)) {
        if rows.len() < 64 {
            tiles[..N].iter_mut().for_each(|tile| tile.0 = [0; 64]);
        }
        let (twos, odd) = rows.as_chunks();
        for (at, &[upper, lower]) in (0..32).zip(twos) {
            let (upper, lower) = (row(upper), row(lower));
            for word in 0..N {
                tiles[word].0.as_chunks_mut().0[at] = [upper[word], lower[word]];
            }
        }
        for &last in odd {
            tiles.iter_mut().zip(row(last)).for_each(|(tile, word)| tile.0[rows.len() - 1] = word);
        }
    }
}

/// Writes `N` tiles, side by side, to the rows.
#[inline(always)]
fn put<const N: usize>(square: &Square, target: &mut [u64], width: usize, rows: &[u16]) {
    let mut write = |row: u16, words: [u64; N]| {
        let first = usize::from(row) * width;
        target[first..first + N].copy_from_slice(&words);
    };
    for (tile, rows) in (0..8).zip(rows.chunks(64)) {
        let (twos, odd) = rows.as_chunks();
        for (at, &[upper, lower]) in (0..32).zip(twos) {
            let words: [[u64; 2]; N] = std::array::from_fn(|word| square[word][tile].0.as_chunks().0[at]);
            write(upper, words.map(|words| words[0]));
            write(lower, words.map(|words| words[1]));
        }
        for &last in odd {
            write(last, std::array::from_fn(|word| square[word][tile].0[rows.len() - 1]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shuffled(random: &mut fastrand::Rng, len: usize) -> Vec<u16> {
        let mut order: Vec<u16> = (0..len as u16).collect();
        random.shuffle(&mut order);
        order
    }

    #[test]
    fn every_kernel_that_this_processor_can_run_moves_each_bit_where_it_belongs() {
        let mut random = fastrand::Rng::with_seed(3);
        let sizes = [(1, 1), (64, 64), (65, 63), (130, 700), (1100, 20), (600, 577), (260, 129)];
        for (height, width) in sizes.into_iter().chain((1..=8).map(|words| (64 * words - 3, 64 * words - 30)))
        {
            let (rows, columns) = (shuffled(&mut random, height), shuffled(&mut random, width));
            let (across, down) = (width.div_ceil(64), height.div_ceil(64));
            let (mut source, mut expected) = (vec![0; height * across], vec![0; width * down]);
            for _ in 0..height * width / 3 + 1 {
                let (i, c) = (random.usize(..height), random.usize(..width));
                source[usize::from(rows[i]) * across + c / 64] |= 1 << (c % 64);
                expected[usize::from(columns[c]) * down + i / 64] |= 1 << (i % 64);
            }
            for (name, kernel) in transposes() {
                let mut target = vec![u64::MAX; expected.len()];
                kernel(&mut target, &source, &rows, &columns);
                assert!(target == expected, "{name}, {height}x{width}");
            }
        }
    }
}
