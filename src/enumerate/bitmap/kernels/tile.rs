//! The kernels that transpose 64 rows of one word, one for each kind of vector.

pub(super) type Tile = [u64; 64];

/// Exchanges ever smaller off-diagonal squares.
#[cfg(not(target_feature = "simd128"))]
#[inline(always)]
pub(super) fn portable(tile: &mut Tile) {
    #[inline(always)]
    fn exchange<const SIDE: usize>(tile: &mut Tile) {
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

/// Replaces each two vectors that are `apart` from one another with what `exchange` makes of them.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
fn stage<V: Copy, const N: usize>(rows: &mut [V; N], apart: usize, exchange: impl Fn(V, V) -> [V; 2]) {
    for pair in 0..N / 2 {
        let at = pair / apart * 2 * apart + pair % apart;
        [rows[at], rows[at + apart]] = exchange(rows[at], rows[at + apart]);
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{Tile, stage};

    /// Gathers each 8x8 square of bits into a word, turns it with one Galois-field instruction, and
    /// transposes the 8x8 matrix of words.
    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi,gfni")]
    pub fn gfni(tile: &mut Tile) {
        // SAFETY: both types are 512 plain bytes.
        let mut rows: [__m512i; 8] = unsafe { std::mem::transmute(*tile) };
        let bytes =
            |pick: fn(usize) -> usize| vector(cast(std::array::from_fn::<u8, 64, _>(|at| pick(at) as u8)));
        let (into_squares, into_rows) =
            (bytes(|at| (7 - at % 8) * 8 + at / 8), bytes(|at| at % 8 * 8 + at / 8));
        let unit = _mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64);
        for rows in &mut rows {
            *rows = _mm512_gf2p8affine_epi64_epi8::<0>(unit, _mm512_permutexvar_epi8(into_squares, *rows));
        }
        stage(&mut rows, 1, |a, b| words::<1>(a, b));
        stage(&mut rows, 2, |a, b| words::<2>(a, b));
        stage(&mut rows, 4, |a, b| words::<4>(a, b));
        for rows in &mut rows {
            *rows = _mm512_permutexvar_epi8(into_rows, *rows);
        }
        // SAFETY: as above.
        *tile = unsafe { std::mem::transmute::<[__m512i; 8], Tile>(rows) };
    }

    /// Exchanges the off-diagonal runs of `SIDE` words.
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn words<const SIDE: usize>(a: __m512i, b: __m512i) -> [__m512i; 2] {
        let lanes = |upper: usize| {
            vector(std::array::from_fn(|lane| {
                (lane & !SIDE | upper | if lane & SIDE != 0 { 8 } else { 0 }) as u64
            }))
        };
        [_mm512_permutex2var_epi64(a, lanes(0), b), _mm512_permutex2var_epi64(a, lanes(SIDE), b)]
    }

    #[inline(always)]
    fn vector(words: [u64; 8]) -> __m512i {
        // SAFETY: both types are 64 plain bytes.
        unsafe { std::mem::transmute(words) }
    }

    /// The portable kernel's exchanges, four vectors at a time so that they stay in registers. Whole bytes move by
    /// blends, and rows that share a vector are first shuffled apart.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn avx2(tile: &mut Tile) {
        let tile = tile.as_chunks_mut::<4>().0;
        for first in 0..4 {
            let mut rows: [__m256i; 4] = cast([0, 4, 8, 12].map(|at| tile[first + at]));
            stage(&mut rows, 2, |a, b| {
                [
                    _mm256_blend_epi32::<0xaa>(a, _mm256_slli_epi64::<32>(b)),
                    _mm256_blend_epi32::<0xaa>(_mm256_srli_epi64::<32>(a), b),
                ]
            });
            stage(&mut rows, 1, |a, b| {
                [
                    _mm256_blend_epi16::<0xaa>(a, _mm256_slli_epi32::<16>(b)),
                    _mm256_blend_epi16::<0xaa>(_mm256_srli_epi32::<16>(a), b),
                ]
            });
            [tile[first], tile[first + 4], tile[first + 8], tile[first + 12]] = cast(rows);
        }
        let halves = |[a, b]: [__m256i; 2]| {
            [_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x31>(a, b)]
        };
        let words = |[a, b]: [__m256i; 2]| [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)];
        for sixteen in tile.as_chunks_mut::<4>().0 {
            let mut rows: [__m256i; 4] = cast(*sixteen);
            stage(&mut rows, 2, |a, b| bits::<8>([a, b]));
            stage(&mut rows, 1, |a, b| halves(words(bits::<1>(words(bits::<2>(halves(bits::<4>([a, b]))))))));
            *sixteen = cast(rows);
        }
    }

    /// Exchanges the off-diagonal runs of `SIDE` bits.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn bits<const SIDE: i32>([a, b]: [__m256i; 2]) -> [__m256i; 2] {
        let mask = _mm256_set1_epi64x((u64::MAX / ((1 << SIDE) + 1)) as i64);
        let differing = _mm256_and_si256(_mm256_xor_si256(_mm256_srli_epi64::<SIDE>(a), b), mask);
        [_mm256_xor_si256(a, _mm256_slli_epi64::<SIDE>(differing)), _mm256_xor_si256(b, differing)]
    }
}

/// The portable kernel's exchanges, eight vectors at a time so that they stay in registers. The four widest take
/// one instruction a vector.
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
#[inline]
#[target_feature(enable = "neon")]
pub(super) fn neon(tile: &mut Tile) {
    use std::arch::aarch64::*;

    use bytemuck::cast;

    macro_rules! lanes {
        ($even:ident, $odd:ident) => {
            |a: uint8x16_t, b: uint8x16_t| {
                cast::<_, [uint8x16_t; 2]>([$even(cast(a), cast(b)), $odd(cast(a), cast(b))])
            }
        };
    }
    macro_rules! bits {
        ($side:literal, $mask:literal, $a:expr, $b:expr) => {
            [
                vbslq_u8(vdupq_n_u8($mask), $a, vshlq_n_u8::<$side>($b)),
                vbslq_u8(vdupq_n_u8($mask), vshrq_n_u8::<$side>($a), $b),
            ]
        };
    }
    let tile = tile.as_chunks_mut::<2>().0;
    for first in 0..4 {
        let mut rows: [uint8x16_t; 8] = std::array::from_fn(|at| cast(tile[first + 4 * at]));
        stage(&mut rows, 4, lanes!(vtrn1q_u32, vtrn2q_u32));
        stage(&mut rows, 2, lanes!(vtrn1q_u16, vtrn2q_u16));
        stage(&mut rows, 1, lanes!(vtrn1q_u8, vtrn2q_u8));
        (0..8).for_each(|at| tile[first + 4 * at] = cast(rows[at]));
    }
    let words = lanes!(vtrn1q_u64, vtrn2q_u64);
    for sixteen in tile.as_chunks_mut::<8>().0 {
        let mut rows: [uint8x16_t; 8] = cast(*sixteen);
        stage(&mut rows, 2, |a, b| [vsliq_n_u8::<4>(a, b), vsriq_n_u8::<4>(b, a)]);
        stage(&mut rows, 1, |a, b| {
            let [a, b] = bits!(2, 0x33, a, b);
            let [a, b] = words(a, b);
            let [a, b] = bits!(1, 0x55, a, b);
            words(a, b)
        });
        *sixteen = cast(rows);
    }
}

/// As the NEON kernel. A module cannot choose its instructions as it runs, so the build does.
#[cfg(target_feature = "simd128")]
#[inline]
pub(super) fn simd128(tile: &mut Tile) {
    use std::arch::wasm32::*;

    macro_rules! bits {
        ($side:literal, $mask:literal, $a:expr, $b:expr) => {{
            let differing = v128_and(v128_xor(u64x2_shr($a, $side), $b), u8x16_splat($mask));
            [v128_xor($a, u64x2_shl(differing, $side)), v128_xor($b, differing)]
        }};
    }
    let words = |a, b| [u64x2_shuffle::<0, 2>(a, b), u64x2_shuffle::<1, 3>(a, b)];
    let double = |a, b| [u32x4_shuffle::<0, 4, 2, 6>(a, b), u32x4_shuffle::<1, 5, 3, 7>(a, b)];
    let shorts = |a, b| {
        [u16x8_shuffle::<0, 8, 2, 10, 4, 12, 6, 14>(a, b), u16x8_shuffle::<1, 9, 3, 11, 5, 13, 7, 15>(a, b)]
    };
    let last_two = |a, b| {
        let [a, b] = bits!(2, 0x33, a, b);
        let [a, b] = words(a, b);
        let [a, b] = bits!(1, 0x55, a, b);
        words(a, b)
    };
    let bytes = |a, b| {
        let low = u16x8_splat(0xff);
        [v128_or(v128_and(a, low), u16x8_shl(b, 8)), v128_or(u16x8_shr(a, 8), v128_andnot(b, low))]
    };
    // The module is optimised for size, so no loop is unrolled unless it is written so.
    let tile = tile.as_chunks_mut::<2>().0;
    for first in 0..4 {
        let row = |at: usize| bytemuck::cast(tile[first + 4 * at]);
        let ([a, e], [b, f]) = (double(row(0), row(4)), double(row(1), row(5)));
        let ([c, g], [d, h]) = (double(row(2), row(6)), double(row(3), row(7)));
        let ([a, c], [b, d], [e, g], [f, h]) = (shorts(a, c), shorts(b, d), shorts(e, g), shorts(f, h));
        let mut put = |at: usize, rows: [v128; 2]| {
            [tile[first + 4 * at], tile[first + 4 * at + 4]] = bytemuck::cast(rows);
        };
        put(0, bytes(a, b));
        put(2, bytes(c, d));
        put(4, bytes(e, f));
        put(6, bytes(g, h));
    }
    for eight in tile.as_chunks_mut::<4>().0 {
        let [a, b, c, d]: [v128; 4] = bytemuck::cast(*eight);
        let ([a, c], [b, d]) = (bits!(4, 0x0f, a, c), bits!(4, 0x0f, b, d));
        *eight = bytemuck::cast([last_two(a, b), last_two(c, d)]);
    }
}
