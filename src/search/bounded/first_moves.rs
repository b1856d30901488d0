//! Walks the first levels a whole move at a time, which a board too large to enumerate still allows.

use rustc_hash::FxHashSet;

use super::mover::{Head, Mover};
use super::table::{Batch, Table};
use crate::board::Problem;
use crate::board::rules::Rules;
use crate::board::word::{Word, at_width};
use crate::error::{Error, Remedy, Result, Setting};
use crate::runtime::Budget;
use crate::runtime::parallel::{self, prelude::*};
use crate::search::ends::End;
use crate::units::{counted, size};

/// The positions that a thread expands at once, and the most that it gathers before it stores them.
const CHUNK: usize = 256;
const BATCH: usize = 1 << 14;
/// A forecast walks on until a level has so many orbits.
const SAMPLE: u64 = 30_000;
/// One thread's seconds for each orbit, and the bytes of memory for each byte of a stored position.
const SECONDS_AN_ORBIT: f64 = 2.5e-7;
const BYTES_A_BYTE: f64 = 3.5;

/// What a walk would take.
pub(crate) struct Forecast {
    pub positions: f64,
    pub bytes: f64,
    pub seconds: f64,
}

impl Forecast {
    /// Refuses a walk of so many moves that plainly cannot fit.
    pub(crate) fn require_room(&self, depth: usize, budget: &Budget) -> Result<()> {
        let limit = budget.limit() as f64;
        if self.bytes <= 3.0 * limit {
            return Ok(());
        }
        Err(Error::cannot_fit(format!(
            "this job cannot fit: {} would need about {} of memory, and {} is free",
            counted(depth, "move"),
            size(self.bytes),
            size(limit)
        ))
        .or(Remedy::Lower(Setting::Depth))
        .or(Remedy::Raise(Setting::Memory))
        .or(Remedy::give(Setting::Force, "to go ahead")))
    }
}

/// For each number of moves up to `depth`, the positions that so many reach and no fewer do, and their orbits.
/// `keep` is shown the rows so far.
pub(crate) fn by_moves(
    problem: &Problem,
    depth: usize,
    budget: &Budget,
    keep: &dyn Fn(&[[u64; 2]]),
) -> Result<Vec<[u64; 2]>> {
    at_width!(problem.board(), walk(problem, depth, u64::MAX, budget, keep))
}

/// Walks the first levels and extrapolates, assuming that their growth goes on slowing at the latest rate.
pub(crate) fn forecast(problem: &Problem, depth: usize, budget: &Budget) -> Result<Forecast> {
    let rows = at_width!(problem.board(), walk(problem, depth, SAMPLE, budget, &|_| ()))?;
    let mut sizes: Vec<f64> = rows.iter().map(|row| row[1] as f64).collect();
    if let [.., first, second, third] = sizes[..]
        && third >= SAMPLE as f64
    {
        let (mut growth, slowing) = (third / second, (third / second / (second / first)).min(0.97));
        while sizes.len() <= depth.min(problem.start().peg_count()) {
            growth *= slowing;
            sizes.push(sizes[sizes.len() - 1] * growth);
        }
    }
    let (orbits, word) = (sizes.iter().sum::<f64>(), problem.board().hole_count().div_ceil(64) * 8);
    Ok(Forecast {
        positions: orbits * problem.start_symmetries().len() as f64,
        bytes: orbits * BYTES_A_BYTE * word as f64,
        seconds: orbits * SECONDS_AN_ORBIT / parallel::current_num_threads() as f64,
    })
}

/// Stops early at a level with `most` orbits.
fn walk<W: Word>(
    problem: &Problem,
    depth: usize,
    most: u64,
    budget: &Budget,
    keep: &dyn Fn(&[[u64; 2]]),
) -> Result<Vec<[u64; 2]>> {
    let rules = Rules::<W>::new(problem.board(), &problem.start_symmetries());
    let (mover, seen) = (Mover::new(problem.board(), &rules, End::walked_by(problem)), Table::new(budget)?);
    let expand = |positions: &[W]| {
        let (mut heads, mut batch, mut fresh) = (Vec::<Head<W>>::new(), Batch::new(), Vec::new());
        positions.iter().for_each(|&position| mover.begin(position, |_, head| heads.push(head)));
        let (mut followed, mut leases) = (FxHashSet::default(), Vec::new());
        while let Some(head) = heads.pop() {
            batch.entries.push((rules.orbits.canonical(head.position), 0));
            if !mover.has_further() || followed.insert(head) {
                mover.go_on(head, |_, next| heads.push(next));
            }
            if followed.len() > BATCH * leases.len() {
                leases.push(budget.reserve((4 * BATCH * size_of::<Head<W>>()) as u64)?);
            }
            if heads.is_empty() || batch.entries.len() == BATCH {
                budget.deadline().check()?;
                fresh.push(seen.take_in(&mut batch, budget)?);
            }
        }
        Ok(fresh)
    };
    let starts = Vec::from_iter(problem.starts().into_iter().map(|start| W::narrow(start) ^ mover.flip));
    let first =
        Vec::from_iter(starts.iter().copied().filter(|&start| rules.orbits.canonical(start) == start));
    let (mut rows, mut level) =
        (vec![[starts.len() as u64, first.len() as u64]], vec![(first, budget.reserve(0)?)]);
    while rows.len() <= depth && rows[rows.len() - 1][1] < most {
        keep(&rows);
        let chunks = level.par_iter().flat_map(|(positions, _)| positions.par_chunks(CHUNK));
        level = chunks.map(expand).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        let images = level
            .par_iter()
            .flat_map_iter(|(positions, _)| positions)
            .map(|&position| rules.orbits.size(position));
        match [images.sum(), level.iter().map(|(positions, _)| positions.len()).sum::<usize>()] {
            [0, _] => break,
            row => rows.push(row.map(|count| count as u64)),
        }
    }
    Ok(rows)
}
