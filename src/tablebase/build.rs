//! Enumerates from the finish up, and passes the orbits to the writer in order of number.
//!
//! Orbits that fill a fair share of their pages are put in order by setting their bits. Others are sorted.

use std::path::Path;

use multiversion::multiversion;

use super::format::{Description, ROW_BITS, version};
use super::numbering::{Numbering, Pages};
use super::window::Window;
use super::writer::Writer;
use crate::board::Problem;
use crate::board::orbits::Orbits;
use crate::board::word::{Word, at_width, low_bits};
use crate::check::certificate::Statement;
use crate::enumerate::{self, Plan, Run, Scope, Sets};
use crate::error::{Error, Remedy, Result, Setting};
use crate::runtime::{Context, Status};
use crate::store::Draft;
use crate::units::counted;

/// Processor seconds to set an orbit's bit, and to pack a byte.
const SECONDS_AN_ORBIT: f64 = 30e-9;
const SECONDS_A_BYTE: f64 = 30e-9;
/// Bits are set if there are at most so many for each orbit, and at most so many pages to go through.
const BITS_AN_ORBIT: u128 = 256;
const MOST_PAGES: u128 = 1 << 32;
/// For the blocks that wait to be packed.
const WRITER_BYTES: u64 = 3 << 20;

/// The enumerator's plan for a problem from `Problem::backward`, with the work on the file added.
pub(crate) fn plan(backward: &Problem, max_pegs: Option<usize>, context: &Context) -> Result<Plan> {
    let mut plan = enumerate::plan_sets(backward, scope(backward, max_pegs)?, context)?;
    let orbits = plan.estimate.positions / backward.start_symmetries().len() as f64;
    // On the classic boards from a third to two thirds of the bits are set.
    let bytes = orbits * 3.0 / 8.0;
    let passes = (2.0 * bytes / plan.context.memory as f64).ceil();
    plan.add_work((0.0, passes * orbits * SECONDS_AN_ORBIT + bytes * SECONDS_A_BYTE), bytes);
    Ok(plan)
}

/// The levels with up to so many pegs.
fn scope(backward: &Problem, max_pegs: Option<usize>) -> Result<Scope> {
    let (Some(most), least) = (max_pegs, backward.pegs_at(0)) else { return Ok(Scope::Reachable) };
    most.checked_sub(least).map(Scope::FirstLevels).ok_or_else(|| {
        let cause = format!(
            "the finish has {}, so a tablebase of up to {most} would be empty",
            counted(least, "peg")
        );
        Error::input(cause).or(Remedy::RaiseTo(Setting::MaxPegs, least.to_string()))
    })
}

pub(super) fn build(
    problem: &Problem,
    max_pegs: Option<usize>,
    path: &Path,
    context: &Context,
) -> Result<Run> {
    let (backward, max_pegs) =
        (problem.backward()?, max_pegs.filter(|&most| most < problem.board().hole_count()));
    // A path that cannot be written is refused before the work.
    Draft::beside(path)?;
    plan(&backward, max_pegs, context)?.require_room()?;
    let work = |sets: &Sets| {
        let (numbering, pages) = Numbering::new(&backward);
        let _writer = sets.session.budget.lease(WRITER_BYTES);
        let is_dense = is_dense(&pages, sets)?;
        let row_bits = if is_dense { pages.bits.min(*ROW_BITS.end()) } else { *ROW_BITS.start() };
        let stated = Statement::of(problem);
        let mut writer = Writer::new(path, version(&stated, max_pegs), row_bits, &context.deadline)?;
        match is_dense {
            true => set_bits(&backward, sets, &numbering, (&pages, row_bits), &mut writer)?,
            false => at_width!(problem.board(), sort(sets, &numbering, &mut writer))?,
        }
        let (positions, up_to_symmetry) = (sets.sizes.iter().sum(), sets.orbit_count);
        if writer.count != up_to_symmetry {
            return Err(Error::check(
                "the tablebase does not have a bit for each orbit, so it was not kept; please report this",
            ));
        }
        writer.finish(&Description {
            problem: stated,
            positions,
            up_to_symmetry,
            numbering,
            row_bits,
            max_pegs,
        })
    };
    Ok(enumerate::with_sets(&backward, scope(&backward, max_pegs)?, context, work)?.1)
}

/// Whether to order the orbits by setting bits, and not by sorting. That depends on the problem alone, so that every
/// route writes the same bytes.
fn is_dense(pages: &Pages, sets: &Sets) -> Result<bool> {
    let most = (BITS_AN_ORBIT * u128::from(sets.orbit_count)) >> pages.bits;
    // At most 12 symmetries are merged, and few boards have more than 16 classes.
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
    numbering: &Numbering,
    (pages, row_bits): (&Pages, u32),
    writer: &mut Writer,
) -> Result<()> {
    let (all, total) = (low_bits(backward.board().hole_count()) as u64, sets.sizes.iter().sum::<u64>());
    let (orbits, group) = (numbering.orbits(), backward.start_symmetries());
    let (numbers, mut first) = (Vec::from_iter(numbering.numbers.iter().map(|number| number.0 as u64)), 0);
    while u128::from(first) < pages.count {
        let (window, mut positions) = (Window::new(sets.session, pages, first), 0);
        for (jumps, size) in sets.sizes.iter().enumerate() {
            let share = window.len() as f64 * positions as f64 / total as f64;
            let (pegs, done) = (backward.pegs_at(jumps), (first as f64 + share) / pages.count as f64);
            sets.session.report(Status { stage: "tablebase", pegs, done, positions })?;
            match sets.blocks {
                Some(blocks) => {
                    blocks.least_numbers(jumps, (&group, &numbers, all), &|least| window.set(least))?
                }
                None => (sets.orbits)(jumps, &|complements| {
                    window.set(&least_numbers(&orbits, complements, all))
                })?,
            }
            positions += size;
        }
        window.try_for_each_page(|page, words| {
            let rows = u128::from(page) << (pages.bits - row_bits)..;
            rows.zip(words.chunks(1 << (row_bits - 6)))
                .try_for_each(|(row, words)| writer.push_row(row, words))
        })?;
        first += window.len();
    }
    Ok(())
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn least_numbers(numbers: &Orbits<u64>, complements: &[u128], all: u64) -> Vec<u64> {
    let mut least = vec![0; complements.len()];
    for (least, &complement) in least.iter_mut().zip(complements) {
        *least = numbers.canonical(complement as u64 ^ all);
    }
    least
}
