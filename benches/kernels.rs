//! The bitmap method's inner loops, on square blocks as wide as those of the English, Diamond and Wiegleb boards.

use divan::Bencher;
use divan::counter::BytesCount;
use pegcount::internal::{Input, PairLists, count, or_all, or_rows, transposes};

const SIDES: [usize; 3] = [110, 800, 3000];

fn main() {
    divan::main();
}

fn block(side: usize) -> Vec<u64> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..side * side.div_ceil(64)).map(|_| random.u64(..)).collect()
}

fn shuffled(side: usize) -> Vec<u16> {
    let mut order: Vec<u16> = (0..side as u16).collect();
    fastrand::Rng::with_seed(2).shuffle(&mut order);
    order
}

#[divan::bench(args = SIDES)]
fn rows_ored(bencher: Bencher, side: usize) {
    let (source, mut target) = (block(side), block(side));
    let pairs = PairLists::new([(0..).zip(shuffled(side)).map(|(to, from)| [to, from]).collect()]);
    bencher.counter(BytesCount::of_slice(&source)).bench_local(|| {
        or_rows(
            &mut target,
            side.div_ceil(64),
            &[Input { words: &source, marks: &[true; 3000][..side], pairs: pairs.get(0) }],
        )
    });
}

/// By each kernel that this processor can run.
#[divan::bench(consts = SIDES, args = transposes().into_iter().map(|(name, _)| name))]
fn transposed<const SIDE: usize>(bencher: Bencher, name: &str) {
    let (side, (_, transpose)) = (SIDE, transposes().into_iter().find(|kernel| kernel.0 == name).unwrap());
    let (source, mut target, order) = (block(side), block(side), shuffled(side));
    bencher
        .counter(BytesCount::of_slice(&source))
        .bench_local(|| transpose(&mut target, &source, &order, &order));
}

#[divan::bench(args = SIDES)]
fn counted(bencher: Bencher, side: usize) {
    let source = block(side);
    bencher.counter(BytesCount::of_slice(&source)).bench_local(|| count(divan::black_box(&source)));
}

/// The machine's limit: all cores OR one 512 MiB array into another, which reads two and writes one.
#[divan::bench(sample_count = 10)]
fn memory_bandwidth(bencher: Bencher) {
    use rayon::prelude::*;
    let (source, mut target) = (vec![1u64; 64 << 20], vec![2u64; 64 << 20]);
    bencher.counter(BytesCount::new(3 * size_of_val(&source[..]))).bench_local(|| {
        target
            .par_chunks_mut(1 << 20)
            .zip(source.par_chunks(1 << 20))
            .for_each(|(to, from)| or_all(to, from));
    });
}
