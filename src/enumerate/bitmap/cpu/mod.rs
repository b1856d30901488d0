//! Works slabs on the CPU.
//!
//! A slab first makes the halves that belong to other column groups, and leaves them with those groups. Then it makes
//! its own group's blocks in place, on top of the halves that were left for it. A stored block has the least column
//! group of its images, so when the slabs go from the greatest group down, each finds all its halves there.

mod packing;
mod ranks;
mod seeds;
mod slab_threads;
mod turnstile;
mod views;
mod work;

use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use self::turnstile::Turnstile;
use self::views::ViewBacking;
use self::work::Work;
use super::advance::Advance;
use super::geometry::jumps::Jumps;
use super::geometry::slab::{self, Slab};
use super::writer::BlockWriter;
use crate::error::Result;
use crate::runtime::parallel::{self, prelude::*};
use crate::runtime::{Words, lock};

pub(super) use seeds::{blocks_of, complement, seed};

/// Up to this size, each thread works a slab of its own, within its cache. All threads share a larger one.
const PRIVATE_BYTES: u64 = 8 << 20;

/// Each worker's buffer for turned sources. They are kept from step to step, since to touch fresh memory costs more
/// than to fill it.
pub(super) type ViewBuffers = Mutex<Vec<Words>>;

/// Makes the level after `job.from`.
pub(super) fn advance(
    job: &Advance,
    jumps: &Jumps,
    view_buffers: &ViewBuffers,
    writer: &BlockWriter,
) -> Result<()> {
    let (from, threads, budget) = (job.from.host, parallel::current_num_threads(), &job.session.budget);
    (0..2).for_each(|rows| jumps.of(job.space, rows).pair_rows(job.space));
    let slabs = in_order(job, jumps);
    if job.session.team.size() > 1 {
        return ranks::advance(job, &slabs, writer);
    }
    let largest_slab = slabs.iter().map(|slab| slab.bytes).max().unwrap_or(0);
    let largest_page = (0..from.pages.len()).map(|page| from.pages.bytes(page)).max().unwrap_or(0);
    let private = largest_slab <= PRIVATE_BYTES && largest_slab * threads as u64 <= budget.limit() / 4;
    let workers = if private { threads } else { 1 };
    let scratch = largest_slab * workers as u64 + 6 * largest_page * threads as u64;
    let _scratch = job.reserve(scratch, from.len())?;

    let has_room = has_room(job);
    let (work, turnstile) = (Work::new(job, writer, !private, has_room), Turnstile::new(slabs.len()));
    let (next, done) = (AtomicUsize::new(0), AtomicU64::new(0));
    let total = slabs.iter().map(|slab| slab.bytes).sum::<u64>().max(1);
    lock(view_buffers).truncate(if has_room { workers } else { 0 });
    let worker = |_| {
        let mut buffer = lock(view_buffers).pop().unwrap_or_else(|| Words::used(0));
        loop {
            let at = next.fetch_add(1, Relaxed);
            let Some(slab) = slabs.get(at) else {
                lock(view_buffers).extend(has_room.then_some(buffer));
                return Ok(());
            };
            if !has_room && let Some(coming) = slabs.get(at + workers) {
                coming
                    .sources
                    .iter()
                    .for_each(|source| from.pages.announce(from.place(source.index as usize).0));
            }
            let (ticket, held) = (turnstile.ticket(at), &mut ViewBacking::default());
            let wanted = |id: u64| job.within.is_none_or(|within| within.has_block(id));
            let outcome = work.begin((slab, &[]), (&mut buffer, held), wanted).and_then(|begun| {
                if slab.rows == 0 {
                    ticket.wait();
                }
                work.finish(begun)
            });
            outcome.inspect_err(|_| next.store(slabs.len(), Relaxed))?;
            (job.tick)(done.fetch_add(slab.bytes, Relaxed) as f64 / total as f64);
        }
    };
    (0..workers).into_par_iter().try_for_each(worker)
}

/// Whether the step will surely fit in memory.
fn has_room(job: &Advance) -> bool {
    let pages = job.from.host.pages;
    job.session.budget.free() + pages.resident_bytes() >= 3 * pages.total_bytes()
}

/// Every slab, with the sources that this rank has. Their order is the same on all ranks.
fn in_order<'a>(job: &Advance<'a>, jumps: &'a Jumps) -> Vec<Slab<'a>> {
    let mut slabs = slab::slabs(job.space, jumps, job.from.host.ids(), job.pegs);
    for rows in 0..2 {
        slabs.extend(job.owners.slabs(rows).map(|group| Slab::new(job.space, jumps, rows, group)));
    }
    // Where no symmetry exchanges the sides, side 0's slabs leave no halves. Each is worked right after the last
    // slab that it shares a block with, since the block's old and new forms are both held until then.
    let (cut, is_swapped) = (&job.space.cut, job.space.symmetries.iter().any(|symmetry| symmetry.swap == 1));
    let fewest = job.pegs.min(jumps.direction.reversed().pegs_after(job.pegs, 1));
    let turn = |slab: &Slab| match usize::from(slab.column_group >> cut.class_bits) {
        pegs if is_swapped || slab.rows == 1 => pegs,
        pegs => fewest.saturating_sub(pegs + cut.middle.count_ones() as usize),
    };
    slabs.sort_by_key(|slab| Reverse((turn(slab), slab.rows, slab.column_group)));
    slabs.dedup_by_key(|slab| (slab.rows, slab.column_group));
    slabs
}
