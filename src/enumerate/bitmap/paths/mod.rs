//! Sums the paths over levels where they lie, in the bitmap method's blocks.
//!
//! It shares no arithmetic with the hash method's sum, and is several times as fast over a winning set. But it holds
//! two levels in memory and writes no checkpoints, so the hash method has the jobs that need either.

mod dead_ends;
mod level;
mod slab;

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use num_bigint::BigUint;

use self::level::{Cell, Counted};
use self::slab::{Rules, Scratch, Step, sum_slab};
use super::block::Shape;
use super::bundle::Bundle;
use super::check::spot_check::{SAMPLES, after};
use super::digits::{self, DIGIT_BITS, failed_sum, value};
use super::geometry::jumps::Jumps;
use super::geometry::slab::slabs;
use super::geometry::space::Space;
use crate::board::Problem;
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::stage::Stage;
use crate::enumerate::walk::tally::Tally;
use crate::error::{Error, Result};
use crate::runtime::parallel::{self, prelude::*};
use crate::runtime::{Lease, Status, Words, lock};
use crate::store::PageStore;

fn positions(level: &PageStore<Bundle>) -> u64 {
    (0..level.len()).map(|page| level.items(page)).sum()
}

/// About the most memory that summing over these levels takes, given the one furthest from the start first.
pub(super) fn memory<'a>(levels: impl DoubleEndedIterator<Item = &'a PageStore<Bundle>>) -> u64 {
    // A jump multiplies the counts by less than eight. Each thread turns a slab, and a level has twenty or more.
    let bytes = |(jumps, level): (u32, &PageStore<Bundle>)| {
        positions(level) * (4 + 8 * digits::for_sum(3 * jumps) as u64)
    };
    let widest = (0..).zip(levels.rev()).map(bytes).max().unwrap_or(0);
    2 * widest + widest * parallel::current_num_threads().min(30) as u64 / 10
}

/// The paths to each finish, and for a double check to each level. If `levels` stop at the middle, the one finish is
/// the start's complement.
pub(super) fn sum(
    session: &Session,
    space: &Space,
    problem: &Problem,
    levels: Vec<PageStore<Bundle>>,
    finishes: &[u128],
) -> Result<(Vec<BigUint>, Vec<BigUint>)> {
    let (steps, mut totals) = (levels.len() - 1, Vec::new());
    let note =
        |level: &Counted| totals.extend(session.context.options.double_check.then(|| level.total(space)));
    let Summed { before, last, _memory } =
        walk(session, space, (problem, Stage::WinningPaths), levels, note)?;
    let paths = match problem.solution_length() - steps {
        0 => finishes.iter().map(|&finish| last.paths(space, finish as u64)).collect(),
        rest => vec![join(space, session, &last, before.as_ref().filter(|_| rest < steps).unwrap_or(&last))?],
    };
    Ok((paths, totals))
}

/// Adds the paths, the dead ends and the games that end to the rows of reachable levels, which come the one furthest
/// from the start first.
pub(super) fn tabulate(
    session: &Session,
    space: &Space,
    problem: &Problem,
    levels: Vec<PageStore<Bundle>>,
    rows: &mut [Tally],
) -> Result<()> {
    let mut rows = rows.iter_mut();
    let note = |level: &Counted| {
        let Some(row) = rows.next() else { return };
        (row.paths, (row.dead_ends, row.games_ending)) = (level.total(space), dead_ends::of(space, level));
    };
    walk(session, space, (problem, Stage::Paths), levels, note).map(drop)
}

/// The last two levels of a sum.
struct Summed {
    before: Option<Counted>,
    last: Counted,
    _memory: Lease,
}

/// Sums the paths from the last of the levels to the first, and shows each to `note`.
fn walk(
    session: &Session,
    space: &Space,
    (problem, stage): (&Problem, Stage),
    mut levels: Vec<PageStore<Bundle>>,
    mut note: impl FnMut(&Counted),
) -> Result<Summed> {
    session.enter(stage.label(false));
    let bytes = memory(levels.iter());
    session.context.require(bytes, "to sum the paths in the bitmap's blocks")?;
    levels.iter().try_for_each(|level| level.make_room(bytes))?;
    let _memory = session.budget.lease(bytes);
    let (whole, mut done) = (levels.iter().map(positions).sum::<u64>(), 0);
    let (steps, jumps) = (levels.len().saturating_sub(1), Jumps::new(Direction::Forward));
    let rules = &space.sides.each_ref().map(|side| Rules::all(space, side));
    let scratch: Vec<Mutex<Scratch>> =
        (0..parallel::current_num_threads()).map(|_| Mutex::default()).collect();
    let missing = || Error::check("the first level lacks a start; please report this");

    let mut last = Counted::new(space, &levels.pop().ok_or_else(missing)?, 1)?;
    last.counts.iter_mut().for_each(|counts| counts.fill(1));
    if problem.starts().iter().any(|&start| last.paths(space, start as u64) == BigUint::ZERO) {
        return Err(missing());
    }
    note(&last);
    let (mut before, mut bits) = (None, 1u32);
    while let Some(level) = levels.pop() {
        let pegs = problem.start().peg_count() - (steps - levels.len());
        let (share, shown) = (done as f64 / whole as f64, problem.pegs_at(steps - levels.len()));
        let status = Status { stage: stage.label(false), pegs: shown, done: share, positions: done };
        session.context.report(&status);
        session.begin_level(status)?;
        done += positions(&level);

        drop(before.take());
        // The new level may not fit the gaps that older ones, or an earlier method, have left in the heap.
        session.budget.make_way(bytes / 2);
        let from = &*before.insert(last);
        last = Counted::new(space, &level, digits::for_sum(bits))?;
        let sums: Vec<Mutex<Words>> = last.counts.drain(..).map(Mutex::new).collect();
        let (digits, deadline) = (bits.div_ceil(DIGIT_BITS) as usize, session.deadline());
        let step = Step { space, rules, deadline, from, digits, to: &last, pegs, sums: &sums };
        let (slabs, next) = (slabs(space, &jumps, from.directory.ids(), pegs), AtomicUsize::new(0));
        scratch.par_iter().try_for_each(|scratch| {
            std::iter::from_fn(|| slabs.get(next.fetch_add(1, Relaxed)))
                .try_for_each(|slab| sum_slab(&step, slab, &mut lock(scratch)))
        })?;
        last.counts = sums.iter().map(|sums| std::mem::replace(&mut *lock(sums), Words::used(0))).collect();
        bits = last.carry().filter(|_| samples_agree(space, from, &last)).ok_or_else(|| failed_sum(shown))?;
        note(&last);
    }
    Ok(Summed { before, last, _memory })
}

/// Whether some counts are the sums of their parents', as the plain move rule finds those.
fn samples_agree(space: &Space, from: &Counted, to: &Counted) -> bool {
    let (ids, mut random) = (to.directory.ids(), fastrand::Rng::with_seed(0));
    (0..SAMPLES).all(|_| {
        let block = random.usize(..ids.len());
        let at = random.usize(..to.cells(block).len());
        let [row, column] = to.cells(block)[at];
        let position = space.position(Shape::from_id(ids[block]), row.into(), column.into());
        let parents = after(&space.board, position, Direction::Backward);
        let sum: BigUint = parents.iter().map(|&parent| from.paths(space, parent)).sum();
        sum == value(&to.counts(block)[at * to.digits..][..to.digits])
    })
}

/// The sum, over the positions of `near`, of the paths to one times the paths to its complement in `far`.
/// Both levels hold winning positions only, so each is the other's complement.
fn join(space: &Space, session: &Session, near: &Counted, far: &Counted) -> Result<BigUint> {
    let unmatched = || Error::check("the two halves of the search do not meet; please report this");
    let complement = &space.complement;
    let of_block = |turned: &mut Vec<u64>, block: usize| {
        session.deadline().check()?;
        let shape = Shape::from_id(near.directory.ids()[block]);
        let opposite = complement.shape(shape);
        let (stored, symmetry) = space.stored(opposite);
        let other = far.directory.find(stored.id()).ok_or_else(unmatched)?;
        let [rows, columns] = [0, 1].map(|side| {
            [complement.reorder(side, shape.groups[side]), symmetry.reorder(side, opposite.groups[side])]
                .map(|reorder| space.ordinals.to(reorder.number))
        });
        let image = |[first, second]: [&[u16]; 2], ordinal: u16| {
            u64::from(second[usize::from(first[usize::from(ordinal)])])
        };
        let (row_shift, column_shift) = (48 - 16 * symmetry.swap, 32 + 16 * symmetry.swap);
        turned.clear();
        turned.extend((0..).zip(near.cells(block)).map(|(at, &[row, column])| {
            image(rows, row) << row_shift | image(columns, column) << column_shift | at
        }));
        turned.sort_unstable();
        let cell = |&key: &u64| -> Cell { [(key >> 48) as u16, (key >> 32) as u16] };
        if !turned.iter().map(cell).eq(far.cells(other).iter().copied()) {
            return Err(unmatched());
        }
        // A product of digits has 96 bits, and a block has fewer than 2^32 cells.
        let (near_counts, far_counts, mut sum) = (near.counts(block), far.counts(other), BigUint::ZERO);
        for (a, b) in (0..near.digits).flat_map(|a| (0..far.digits).map(move |b| (a, b))) {
            let product = |(at, &key): (usize, &u64)| {
                u128::from(near_counts[key as u32 as usize * near.digits + a])
                    * u128::from(far_counts[at * far.digits + b])
            };
            sum += BigUint::from(turned.iter().enumerate().map(product).sum::<u128>())
                << (DIGIT_BITS as usize * (a + b));
        }
        Ok(sum * space.copies(shape))
    };
    (0..near.directory.ids().len()).into_par_iter().map_init(Vec::new, of_block).sum()
}
