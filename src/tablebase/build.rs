//! Enumerates from the finish up, and passes the orbits to the writer in order of number.
//!
//! Orbits that fill a fair share of their pages are put in order by setting their bits. Others are sorted.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use multiversion::multiversion;

use super::format::{Description, ROW_BITS};
use super::numbering::{Numbering, Pages};
use super::writer::{self, Writer};
use crate::board::orbits::Orbits;
use crate::board::word::{Word, at_width, low_bits};
use crate::control::Status;
use crate::enumerate::{self, Plan, Scope, Sets};
use crate::proof::certificate::Statement;
use crate::store::Words;
use crate::{Error, Options, Problem, Result, Run};

/// Processor seconds to set an orbit's bit, and to pack a byte.
const SECONDS_AN_ORBIT: f64 = 30e-9;
const SECONDS_A_BYTE: f64 = 30e-9;
/// Bits are set if there are at most so many for each orbit, and at most so many pages to go through.
const BITS_AN_ORBIT: u128 = 256;
const MOST_PAGES: u128 = 1 << 32;
/// So many words are read before any is written, so that their cache misses overlap.
const BATCH: usize = 256;
/// For the blocks that wait to be packed.
const WRITER_BYTES: u64 = 3 << 20;
const ABSENT: u32 = u32::MAX;

/// The enumerator's plan for a problem from `Problem::backward`, with the work on the file added.
pub(crate) fn plan(backward: &Problem, options: &Options) -> Result<Plan> {
    let mut plan = enumerate::plan_sets(backward, Scope::Reachable, options)?;
    let orbits = plan.estimate.positions / backward.start_symmetries().len() as f64;
    // On the classic boards from a third to two thirds of the bits are set.
    let bytes = orbits * 3.0 / 8.0;
    let passes = (2.0 * bytes / plan.allowance.memory as f64).ceil();
    plan.add_work((0.0, passes * orbits * SECONDS_AN_ORBIT + bytes * SECONDS_A_BYTE), bytes);
    Ok(plan)
}

pub(super) fn build(problem: &Problem, path: &Path, options: &Options) -> Result<Run> {
    let backward = problem.backward()?;
    // A path that cannot be written is refused before the work.
    writer::draft(path)?;
    let work = |sets: &Sets| {
        let (numbering, pages) = Numbering::new(&backward);
        let _writer = sets.session.budget.lease(WRITER_BYTES);
        let is_dense = is_dense(&pages, sets)?;
        let row_bits = if is_dense { pages.bits.min(*ROW_BITS.end()) } else { *ROW_BITS.start() };
        let mut writer = Writer::new(path, row_bits, options.deadline())?;
        match is_dense {
            true => set_bits(&backward, sets, &numbering.orbits(), (&pages, row_bits), &mut writer)?,
            false => at_width!(problem.board(), sort(sets, &numbering, &mut writer))?,
        }
        let (positions, up_to_symmetry) = (sets.sizes.iter().sum(), sets.orbit_count);
        if writer.count != up_to_symmetry {
            return Err(mismatch());
        }
        writer.finish(&Description {
            problem: Statement::of(problem),
            positions,
            up_to_symmetry,
            numbering,
            row_bits,
        })
    };
    Ok(enumerate::with_sets(&backward, Scope::Reachable, options, work)?.1)
}

fn mismatch() -> Error {
    Error::Check(
        "the tablebase does not have a bit for each orbit, so it was not kept; please report this".into(),
    )
}

/// It depends on the problem alone, so that every route writes the same bytes.
fn is_dense(pages: &Pages, sets: &Sets) -> Result<bool> {
    let most = (BITS_AN_ORBIT * u128::from(sets.orbit_count)) >> pages.bits;
    // No board has more than 12 symmetries, and few have more than 16 classes.
    if pages.bits < *ROW_BITS.start() || pages.count > MOST_PAGES.min(256 * most) {
        return Ok(false);
    }
    sets.session.deadline().check()?;
    Ok((0..pages.count).filter(|&page| pages.is_possible(page)).count() as u128 <= most)
}

fn sort<W: Word>(sets: &Sets, numbering: &Numbering, writer: &mut Writer) -> Result<()> {
    let (numbers, all) = (numbering.orbits::<W>(), low_bits(numbering.numbers.len()));
    sets.in_order(
        0..sets.sizes.len(),
        |complement| numbers.canonical(W::narrow(complement ^ all)),
        |run| run.iter().try_for_each(|number| writer.push_number(number.wide())),
    )
}

/// Goes through all the levels for each window of pages that the budget has room for.
fn set_bits(
    backward: &Problem,
    sets: &Sets,
    numbers: &Orbits<u64>,
    (pages, row_bits): (&Pages, u32),
    writer: &mut Writer,
) -> Result<()> {
    let (session, page_words) = (sets.session, 1usize << (pages.bits - 6));
    let (all, total) = (low_bits(backward.board().hole_count()) as u64, sets.sizes.iter().sum::<u64>());
    let mut first = 0;
    while u128::from(first) < pages.count {
        // For each page from `first`, its place in the window. A quarter of what is free is left for reading levels.
        let (mut slots, mut held, room) = (Vec::new(), 0, session.budget.free() as usize / 4 * 3);
        let bytes = |slots: usize, held: u32| 8 * (slots + held as usize * page_words);
        for page in u128::from(first)..pages.count {
            let is_possible = pages.is_possible(page);
            if is_possible && held > 0 && bytes(slots.len(), held + 1) > room {
                break;
            }
            slots.push(if is_possible { held } else { ABSENT });
            held += u32::from(is_possible);
        }
        session.make_way(bytes(slots.len(), held) as u64);
        let _window = session.budget.lease(bytes(slots.len(), held) as u64);
        let (mut words, is_stray) = (Words::zeroed(held as usize * page_words), AtomicBool::new(false));
        let window =
            Window { numbers, all, first, slots: &slots, page_bits: pages.bits, words: words.shared() };
        let mut positions = 0;
        for (jumps, size) in sets.sizes.iter().enumerate() {
            let share = slots.len() as f64 * positions as f64 / total as f64;
            let (pegs, done) = (backward.pegs_at(jumps), (first as f64 + share) / pages.count as f64);
            session.report(Status { stage: "tablebase", pegs, done, positions })?;
            (sets.orbits)(jumps, &|complements| {
                if !complements.chunks(BATCH).all(|complements| set(&window, complements)) {
                    is_stray.store(true, Relaxed);
                }
            })?;
            positions += size;
        }
        if is_stray.into_inner() {
            return Err(mismatch());
        }
        let stored = (first..).zip(&slots).filter(|(_, slot)| **slot != ABSENT).zip(words.chunks(page_words));
        for ((page, _), words) in stored {
            let rows = u128::from(page) << (pages.bits - row_bits)..;
            rows.zip(words.chunks(1 << (row_bits - 6)))
                .try_for_each(|(row, words)| writer.push_row(row, words))?;
        }
        first += slots.len() as u64;
    }
    Ok(())
}

/// The bits of the pages from `first` on.
struct Window<'a> {
    numbers: &'a Orbits<u64>,
    /// The full board.
    all: u64,
    first: u64,
    slots: &'a [u32],
    page_bits: u32,
    words: &'a [AtomicU64],
}

/// Sets the bits of a batch of complements that lie within the window. False if one lies on a page that cannot have any.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn set(window: &Window, complements: &[u128]) -> bool {
    let &Window { numbers, all, first, slots, page_bits, words } = window;
    let (mut bits, mut held, mut count) = ([0; BATCH], [0; BATCH], 0);
    for (least, &complement) in held.iter_mut().zip(complements) {
        *least = numbers.canonical(complement as u64 ^ all);
    }
    for &number in &held[..complements.len()] {
        match slots.get((number >> page_bits).wrapping_sub(first) as usize) {
            Some(&ABSENT) => return false,
            Some(&slot) => bits[count] = ((slot as usize) << page_bits) + number as usize % (1 << page_bits),
            None => continue,
        }
        count += 1;
    }
    held.iter_mut().zip(&bits[..count]).for_each(|(held, bit)| *held = words[bit / 64].load(Relaxed));
    // An orbit may come several times, and only the first needs the dearer locked write.
    let (mut fresh, mut wanted) = ([0; BATCH], 0);
    for (&bit, held) in bits[..count].iter().zip(held) {
        fresh[wanted % BATCH] = bit;
        wanted += usize::from(held >> (bit % 64) & 1 == 0);
    }
    for bit in &fresh[..wanted] {
        words[bit / 64].fetch_or(1 << (bit % 64), Relaxed);
    }
    true
}
