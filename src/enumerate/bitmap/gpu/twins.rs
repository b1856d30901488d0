//! The test of each kernel against its twin on the host, with the board's own tables.
//!
//! The host makes every input, so no kernel is blamed for another's fault. A check that passes everything would never
//! be noticed in a run, so the inputs include what each check must find.

use std::iter::once;

use fastrand::Rng;

use super::builder::add_jumps;
use super::checker::{SUMS, sums};
use super::round::NO_VIEW;
use super::test_level::TestLevel;
use super::turns::Turns;
use crate::enumerate::bitmap::card::kernels::{
    BURNSIDE, COPY, COUNT, FINGERPRINT, JUMP, LOOK_UP, MASK, MASKING, MERGE, SAMPLE, TRANSPOSE, cells,
    footprint,
};
use crate::enumerate::bitmap::check;
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::bitmap::kernels::rows;
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::enumerator::Workload;
use crate::error::Result;
use crate::gpu::twin::{Verdict, same, same_lists};
use crate::gpu::{Buffer, Call, Constants, Jobs, Kernel, Stream};

type Test = fn(&mut Stream, &Space, &TestLevel) -> Verdict;

/// The kernels that make a level, and then those that check one and that the workload calls for.
fn tests(workload: Workload) -> [Vec<(&'static Kernel, Test)>; 2] {
    let mut checking: Vec<(&Kernel, Test)> = vec![(&COUNT, count), (&SAMPLE, sample), (&LOOK_UP, look_up)];
    checking.extend(workload.within.then_some((&MASK, mask as Test)));
    checking.extend(workload.orbits.then_some((&BURNSIDE, burnside as Test)));
    checking.extend(workload.fingerprint.then_some((&FINGERPRINT, fingerprint as Test)));
    [vec![(&JUMP, jump), (&TRANSPOSE, transpose), (&COPY, copy)], checking]
}

/// What [`test`] will need compiled.
pub(in crate::enumerate::bitmap) fn kernels(workload: Workload) -> Vec<(&'static Kernel, Constants)> {
    let constants = |kernel: &Kernel| if kernel.name == MASK.name { MASKING.to_vec() } else { Vec::new() };
    tests(workload).into_iter().flatten().map(|(kernel, _)| (kernel, constants(kernel))).collect()
}

/// Whether all the kernels that make a level pass, and all that check one.
pub(super) fn test(
    stream: &mut Stream,
    space: &Space,
    level: &TestLevel,
    workload: Workload,
) -> Result<(bool, bool)> {
    let mut passed = [true; 2];
    for (all_pass, tests) in passed.iter_mut().zip(tests(workload)) {
        for (kernel, test) in tests {
            *all_pass &= stream.passes(kernel, "", |stream| test(stream, space, level))?;
        }
    }
    Ok(passed.into())
}

/// Cells in which about one bit in eight is set, so that an OR of several still tells them apart.
fn sparse(random: &mut Rng, cells: usize) -> Vec<u64> {
    (0..cells)
        .map(|_| random.u64(..))
        .map(|bits| bits & bits.rotate_left(21) & bits.rotate_left(47))
        .collect()
}

fn upload(stream: &mut Stream, cells: &[u64]) -> Result<Buffer> {
    stream.upload(bytemuck::cast_slice(cells))
}

fn has_cells(stream: &mut Stream, buffer: &Buffer, expected: &[u64]) -> Verdict {
    same_lists("words", &stream.fetch(buffer, 2 * expected.len())?, bytemuck::cast_slice(expected))
}

fn copy_or_mask(
    stream: &mut Stream,
    kernel: &'static Kernel,
    constants: &[(&'static str, u32)],
    twin: fn(u64, u64) -> u64,
) -> Verdict {
    let mut random = Rng::with_seed(0);
    let [source, mut expected] = [(); 2].map(|()| Vec::from_iter((0..1000).map(|_| random.u64(..))));
    let (from, to, mut jobs) = (upload(stream, &source)?, upload(stream, &expected)?, Jobs::default());
    for [first, target, count] in [[7, 1, 1], [0, 5, 63], [90, 100, 899]] {
        jobs.push([first, target, count].map(|word| word as u32), count, 0);
        (0..count).for_each(|at| expected[target + at] = twin(source[first + at], expected[target + at]));
    }
    stream.run(&Call { kernel, constants, args: &[], buffers: &[&from, &to] }, &jobs)?;
    has_cells(stream, &to, &expected)
}

fn copy(stream: &mut Stream, _: &Space, _: &TestLevel) -> Verdict {
    copy_or_mask(stream, &COPY, &[], |source, _| source)
}

fn mask(stream: &mut Stream, _: &Space, _: &TestLevel) -> Verdict {
    copy_or_mask(stream, &MASK, MASKING, |source, target| source & target)
}

fn transpose(stream: &mut Stream, space: &Space, level: &TestLevel) -> Verdict {
    let (tables, mut random) = (&*level.on_card.tables, Rng::with_seed(0));
    let (mut turns, mut source, mut before, mut expected) =
        (Turns::default(), Vec::new(), Vec::new(), Vec::new());
    let mut room = 0;
    let transforms = space.symmetries.iter().chain([&space.complement]).rev().cycle();
    for (number, (&(shape, _), transform)) in level.blocks.iter().cycle().zip(transforms).take(4).enumerate()
    {
        let turn = transform.turn(shape, 0, transform.swap ^ usize::from(number != 1));
        let (merges, width) = (number == 2, turn.size().1);
        if turn.changes_nothing {
            continue;
        }
        let mut block = Vec::from_iter((0..cells(turn.size())).map(|_| random.u64(..)));
        block.chunks_mut(width.div_ceil(64)).for_each(|row| row[row.len() - 1] >>= width.wrapping_neg() % 64);
        let (old, mut image) = (sparse(&mut random, turn.image_words()), vec![0; turn.image_words()]);
        turn.write(&space.ordinals, &mut image, &block, &mut Vec::new());
        turns.add(
            tables,
            turn,
            once([source.len() as u32, before.len() as u32 | if merges { MERGE } else { 0 }]),
        );
        expected.extend(image.iter().zip(&old).map(|(new, old)| if merges { new | old } else { *new }));
        room += footprint(turn.size());
        source.extend(block);
        before.extend(old);
    }
    let (from, to, between) = (upload(stream, &source)?, upload(stream, &before)?, stream.zeros(2 * room)?);
    turns.run(stream, tables, [&from, &between, &to])?;
    has_cells(stream, &to, &expected)
}

/// The twin is the plain move rule, row by row.
fn jump(stream: &mut Stream, space: &Space, level: &TestLevel) -> Verdict {
    let (tables, random) = (&*level.on_card.tables, &mut Rng::with_seed(0));
    for direction in [Direction::Forward, Direction::Backward] {
        let old_pegs = direction.reversed().pegs_after(level.pegs, 1);
        let (mut slabs, mut jobs, mut views, mut before, mut expected) =
            (Vec::new(), Jobs::default(), Vec::new(), Vec::new(), Vec::new());
        for (number, &(shape, _)) in level.blocks.iter().cycle().take(3).enumerate() {
            let (rows, merges) = (number % 2, number == 2);
            let (side, group, size) = (&space.sides[rows], shape.groups[rows ^ 1], space.size(shape, rows));
            let (width, list) = (size.1.div_ceil(64), slabs.len() + 1);
            slabs.push((rows as u32) << 16 | u32::from(group));
            slabs.resize(list + space.middle.patterns(), NO_VIEW);
            let old = sparse(random, cells(size));
            let mut new = if merges { old.clone() } else { vec![0; old.len()] };
            for [(holes, after), (in_middle, after_in_middle)] in
                side.local_jumps(&space.board, &space.middle, direction)
            {
                let middle = shape.middle ^ in_middle;
                // Some sources are absent. The others overlap, each from a cell of its own, which saves making many.
                let source = space.shape(old_pegs, middle, rows, group).filter(|_| in_middle % 5 != 4);
                let Some(source) = source.filter(|_| shape.middle & in_middle == after_in_middle) else {
                    continue;
                };
                let view = middle as usize % 61;
                slabs[list + middle as usize] = view as u32;
                views.extend(sparse(
                    random,
                    (view + cells(space.size(source, rows))).saturating_sub(views.len()),
                ));
                let patterns = new.chunks_mut(width).zip(&side.members[usize::from(shape.groups[rows])]);
                for (row, &pattern) in patterns.filter(|(_, pattern)| **pattern & holes == after) {
                    let parent = usize::from(side.ordinal[(pattern ^ holes) as usize]);
                    rows::or_all(row, &views[view + parent * width..][..width]);
                }
            }
            let first = before.len() as u32 | if merges { MERGE } else { 0 };
            add_jumps(&mut jobs, once([first, (number as u32) << 16 | shape.middle]), size);
            before.extend(old);
            expected.extend(new);
        }
        let (slabs, views, to) = (stream.upload(&slabs)?, upload(stream, &views)?, upload(stream, &before)?);
        let (args, buffers) =
            (&tables.jump_args(direction, level.pegs), &[&tables.buffer, &slabs, &views, &to]);
        stream.run(&Call { kernel: &JUMP, constants: &[], args, buffers }, &jobs)?;
        has_cells(stream, &to, &expected)?;
    }
    Ok(())
}

/// A ledger with so many words after its sums, once `fill` has had its kernel add to it.
fn ledger(
    stream: &mut Stream,
    words: usize,
    fill: impl FnOnce(&mut Stream, &Buffer) -> Result<()>,
) -> Result<Vec<u32>> {
    let ledger = stream.zeros(SUMS + words)?;
    fill(stream, &ledger)?;
    stream.fetch(&ledger, SUMS + words)
}

fn count(stream: &mut Stream, _: &Space, level: &TestLevel) -> Verdict {
    let expected = Vec::from_iter(level.blocks.iter().map(|(_, block)| rows::count(&block.words) as u32));
    let found = ledger(stream, expected.len(), |stream, ledger| {
        level.on_card.count(stream, level.pegs, ledger, SUMS)
    })?;
    same_lists("counts", &found[SUMS..], &expected)
}

fn sample(stream: &mut Stream, _: &Space, level: &TestLevel) -> Verdict {
    let mut random = Rng::with_seed(0);
    let drawn = Vec::from_iter(
        level.on_card.placed.iter().map(|&block| (block, random.usize(..block.words().len()))),
    );
    let found = level.on_card.sample(stream, &drawn)?;
    for (([count, nearest], (_, start)), (_, block)) in found.into_iter().zip(drawn).zip(&level.blocks) {
        let words: &[u32] = bytemuck::cast_slice(&block.words);
        let first = (0..).zip(words[start..].iter().chain(words)).find(|(_, word)| **word != 0);
        same("count", u64::from(count), rows::count(&block.words))?;
        same("nearest", nearest, first.map_or(u32::MAX, |(at, word)| 32 * at + word.trailing_zeros()))?;
    }
    Ok(())
}

fn look_up(stream: &mut Stream, _: &Space, level: &TestLevel) -> Verdict {
    let (positions, expected): (Vec<u64>, Vec<u32>) =
        level.asked.iter().map(|&(position, is_there)| (position, u32::from(is_there))).unzip();
    let found = ledger(stream, expected.len(), |stream, ledger| {
        level.on_card.look_up(stream, &positions, ledger, SUMS)
    })?;
    same_lists("found", &found[SUMS..], &expected)
}

fn burnside(stream: &mut Stream, space: &Space, level: &TestLevel) -> Verdict {
    let (mut unions, mut pairs, mut expected) = (Vec::new(), Vec::new(), 0);
    // The lists are the first rows and the first columns of a block, so their unions are one of its corners.
    for (weight, (shape, block)) in (1..).zip(&level.blocks) {
        let ((rows, columns), first) = (space.size(*shape, 0), unions.len());
        let (rows, columns, middle) =
            (rows.min(40), columns.min(70), space.middle.position(shape.middle as usize));
        unions.extend((0..rows).map(|row| middle | space.side_position(*shape, 0, row)));
        unions.extend((0..columns).map(|column| space.side_position(*shape, 1, column)));
        pairs.push((weight, first..first + rows, first + rows..unions.len()));
        expected +=
            weight * (0..rows * columns).filter(|at| block.get(at / columns, at % columns)).count() as u64;
    }
    let unions = stream.upload(&level.on_card.tables.all_packed(&unions))?;
    let found = ledger(stream, 0, |stream, ledger| {
        level.on_card.count_fixed(stream, pairs.into_iter(), &unions, ledger)
    })?;
    same("fixed", sums(&found)[1], expected)
}

fn fingerprint(stream: &mut Stream, space: &Space, level: &TestLevel) -> Verdict {
    let images = stream.upload(&level.on_card.tables.images(space))?;
    let found =
        ledger(stream, 0, |stream, ledger| level.on_card.fingerprint(stream, level.pegs, &images, ledger))?;
    let shares =
        level.blocks.iter().map(|(shape, block)| check::tally(space, shape.id(), &block.words, 0, true).1);
    same("fingerprint", sums(&found)[0], shares.fold(0, u64::wrapping_add))
}
