//! The kernel that transposes a bit matrix, reordering its rows on the way in and on the way out.

use multiversion::multiversion;

/// Writes the transpose: bit `c` of the source's row `rows[i]` becomes bit `i` of row `columns[c]`.
/// The rows of both are padded to whole words.
pub fn transpose(target: &mut [u64], source: &[u64], rows: &[u16], columns: &[u16]) {
    #[cfg(target_arch = "x86_64")]
    if x86::is_available() {
        // SAFETY: the features were just detected.
        return unsafe { x86::transpose(target, source, rows, columns) };
    }
    transpose_portably(target, source, rows, columns);
}

/// Takes eight tiles each way together, so that each cache line of both matrices is visited once.
#[multiversion(targets("x86_64+avx2"))]
fn transpose_portably(target: &mut [u64], source: &[u64], rows: &[u16], columns: &[u16]) {
    target.fill(0);
    let (source_width, target_width) = (columns.len().div_ceil(64), rows.len().div_ceil(64));
    for (band, rows) in rows.chunks(512).enumerate() {
        for (word, columns) in columns.chunks(64).enumerate() {
            for (tile, rows) in rows.chunks(64).enumerate() {
                let (mut bits, mut any) = ([0; 64], 0);
                for (bits, &row) in bits.iter_mut().zip(rows) {
                    *bits = source[usize::from(row) * source_width + word];
                    any |= *bits;
                }
                if any != 0 {
                    transpose_tile(&mut bits);
                    for (bits, &column) in bits.iter().zip(columns) {
                        target[usize::from(column) * target_width + 8 * band + tile] |= bits;
                    }
                }
            }
        }
    }
}

/// Exchanges ever smaller off-diagonal squares.
#[inline(always)]
fn transpose_tile(tile: &mut [u64; 64]) {
    #[inline(always)]
    fn exchange<const SIDE: usize>(tile: &mut [u64; 64]) {
        let mask = u64::MAX / ((1 << SIDE) + 1);
        for rows in tile.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = rows.split_at_mut(SIDE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> SIDE ^ *lower) & mask;
                *upper ^= differing << SIDE;
                *lower ^= differing;
            }
        }
    }
    exchange::<32>(tile);
    exchange::<16>(tile);
    exchange::<8>(tile);
    exchange::<4>(tile);
    exchange::<2>(tile);
    exchange::<1>(tile);
}

/// Works in squares of 512 bits a side, so that every load and store of the matrices is a whole vector.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::{MaybeUninit, transmute};

    /// 64 rows of one word, eight to a vector.
    type Tile = [__m512i; 8];
    /// Tiles by their word in the source, then by their word in the target.
    type Square = [[MaybeUninit<Tile>; 8]; 8];

    pub fn is_available() -> bool {
        is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("gfni")
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi,gfni")]
    pub fn transpose(target: &mut [u64], source: &[u64], rows: &[u16], columns: &[u16]) {
        let (source_width, target_width) = (columns.len().div_ceil(64), rows.len().div_ceil(64));
        let mut square: Square = [[MaybeUninit::uninit(); 8]; 8];
        for (band, rows) in rows.chunks(512).enumerate() {
            for (strip, columns) in columns.chunks(512).enumerate() {
                let (across, down) = (columns.len().div_ceil(64), rows.len().div_ceil(64));
                let (source, target) = (&source[8 * strip..], &mut target[8 * band..]);
                match across {
                    ..=2 => take::<2>(&mut square, source, source_width, across, rows),
                    3..=4 => take::<4>(&mut square, source, source_width, across, rows),
                    _ => take::<8>(&mut square, source, source_width, across, rows),
                }
                for (tiles, columns) in square.iter_mut().zip(columns.chunks(64)) {
                    // SAFETY: `take` has written `down` tiles for each of these `across` words.
                    let tiles = unsafe { &mut *(&raw mut tiles[..down] as *mut [Tile]) };
                    tiles.iter_mut().for_each(|tile| *tile = transpose_bits(*tile));
                    match down {
                        ..=2 => put::<2>(target, target_width, tiles, columns),
                        3..=4 => put::<4>(target, target_width, tiles, columns),
                        _ => put::<8>(target, target_width, tiles, columns),
                    }
                }
            }
        }
    }

    /// Cuts the first `words` words of the rows into tiles. `words` is at most `N`.
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn take<const N: usize>(square: &mut Square, source: &[u64], width: usize, words: usize, rows: &[u16]) {
        let mask = ((1u32 << words) - 1) as u8;
        let load = |row: u16| {
            let row = &source[usize::from(row) * width..][..words];
            // SAFETY: the mask covers the slice and no more.
            unsafe { _mm512_maskz_loadu_epi64(mask, row.as_ptr().cast()) }
        };
        for eight in 0..8 * rows.len().div_ceil(64) {
            let mut loaded = [_mm512_setzero_si512(); 8];
            for (at, loaded) in loaded.iter_mut().enumerate() {
                if let Some(&row) = rows.get(8 * eight + at) {
                    *loaded = load(row);
                }
            }
            // The widest exchange goes first, so that the compiler drops the work for words past `N`.
            let by_word = exchange::<1>(exchange::<2>(exchange::<4>(loaded)));
            for word in 0..N {
                // SAFETY: a tile has eight vectors.
                unsafe {
                    square[word][eight / 8].as_mut_ptr().cast::<__m512i>().add(eight % 8).write(by_word[word])
                };
            }
        }
    }

    /// ORs up to `N` tiles, side by side, into the given rows.
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn put<const N: usize>(target: &mut [u64], width: usize, tiles: &[Tile], rows: &[u16]) {
        let (words, mask) = (tiles.len(), ((1u32 << tiles.len()) - 1) as u8);
        for (eight, rows) in rows.chunks(8).enumerate() {
            let mut by_word = [_mm512_setzero_si512(); 8];
            for word in 0..N {
                by_word[word] = tiles[word.min(words - 1)][eight];
            }
            let by_row = exchange::<4>(exchange::<2>(exchange::<1>(by_word)));
            for (&bits, &row) in by_row.iter().zip(rows) {
                let row = &mut target[usize::from(row) * width..][..words];
                // SAFETY: as above.
                unsafe { _mm512_mask_storeu_epi64(row.as_mut_ptr().cast(), mask, bits) };
            }
        }
    }

    /// Gathers each 8x8 square of bits into a word, turns it with one Galois-field instruction, and
    /// transposes the 8x8 matrix of words.
    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi,gfni")]
    fn transpose_bits(mut tile: Tile) -> Tile {
        let bytes = |pick: fn(usize) -> usize| {
            vector(bytemuck::cast(std::array::from_fn::<u8, 64, _>(|at| pick(at) as u8)))
        };
        let (into_squares, into_rows) =
            (bytes(|at| (7 - at % 8) * 8 + at / 8), bytes(|at| at % 8 * 8 + at / 8));
        let unit = _mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64);
        for rows in &mut tile {
            *rows = _mm512_gf2p8affine_epi64_epi8::<0>(unit, _mm512_permutexvar_epi8(into_squares, *rows));
        }
        tile = exchange::<4>(exchange::<2>(exchange::<1>(tile)));
        for rows in &mut tile {
            *rows = _mm512_permutexvar_epi8(into_rows, *rows);
        }
        tile
    }

    /// Exchanges the off-diagonal squares of `SIDE` words. Sides 1, 2 and 4, in any order, transpose 8x8 words.
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn exchange<const SIDE: usize>(mut rows: Tile) -> Tile {
        let lanes = |upper: usize| {
            vector(std::array::from_fn(|lane| {
                (lane & !SIDE | upper | if lane & SIDE != 0 { 8 } else { 0 }) as u64
            }))
        };
        for pair in 0..4 {
            let at = pair / SIDE * 2 * SIDE + pair % SIDE;
            let (a, b) = (rows[at], rows[at + SIDE]);
            rows[at] = _mm512_permutex2var_epi64(a, lanes(0), b);
            rows[at + SIDE] = _mm512_permutex2var_epi64(a, lanes(SIDE), b);
        }
        rows
    }

    #[inline(always)]
    fn vector(words: [u64; 8]) -> __m512i {
        // SAFETY: both types are 64 plain bytes.
        unsafe { transmute(words) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::enumerate::bitmap::block::Block;

    fn random_block(random: &mut fastrand::Rng, size: (usize, usize)) -> Block {
        let mut block = Block::zeroed(size);
        (0..size.0 * size.1 / 3).for_each(|_| block.set(random.usize(..size.0), random.usize(..size.1)));
        block
    }

    fn shuffled(random: &mut fastrand::Rng, len: usize) -> Vec<u16> {
        let mut order: Vec<u16> = (0..len as u16).collect();
        random.shuffle(&mut order);
        order
    }

    #[test]
    fn the_portable_transpose_moves_each_bit_where_it_belongs() {
        assert_transposes(transpose_portably);
    }

    #[test]
    #[cfg(target_arch = "x86_64")]
    #[ignore = "needs AVX-512 with VBMI and GFNI"]
    fn avx512vbmi_and_gfni_move_each_bit_where_it_belongs() {
        assert!(x86::is_available(), "this processor lacks AVX-512 with VBMI and GFNI");
        assert_transposes(transpose);
    }

    fn assert_transposes(kernel: impl Fn(&mut [u64], &[u64], &[u16], &[u16])) {
        let mut random = fastrand::Rng::with_seed(3);
        for (height, width) in
            [(1, 1), (64, 64), (65, 63), (130, 700), (1100, 20), (600, 577), (200, 250), (260, 129)]
        {
            let source = random_block(&mut random, (height, width));
            let (rows, columns) = (shuffled(&mut random, height), shuffled(&mut random, width));
            let before = || random_block(&mut fastrand::Rng::with_seed(5), (width, height));
            let mut expected = before();
            for (i, c) in (0..height).flat_map(|i| (0..width).map(move |c| (i, c))) {
                if source.has(rows[i].into(), c) {
                    expected.set(columns[c].into(), i);
                }
            }
            let mut target = before();
            kernel(&mut target.words, &source.words, &rows, &columns);
            assert!(*target.words == *expected.words, "{height}x{width}");
        }
    }
}
