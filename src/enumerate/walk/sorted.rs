//! Sorts a level's positions within the memory budget, by scanning the level once for each run that fits.

use std::sync::Mutex;

use super::session::Session;
use crate::board::word::Word;
use crate::error::Result;
use crate::runtime::parallel;
use crate::runtime::{Deadline, lock};

/// Takes a batch of bitboards.
pub(crate) type Sink<'a> = &'a (dyn Fn(&[u128]) + Sync);

/// Passes bitboards to its argument in batches, from any thread and in any order, as often as it is called.
pub(crate) type Source<'a> = &'a (dyn Fn(Sink) -> Result<()> + Sync);

const LEAST_BYTES: u64 = 2 << 20;
/// This many keys are sorted in about half a second.
const LONGEST_SORT: usize = 1 << 25;

/// Calls `each` with runs of the distinct keys of the source's positions, in rising order.
pub(in crate::enumerate) fn in_order<W: Word>(
    session: &Session,
    source: Source,
    key: impl Fn(u128) -> Option<W> + Sync,
    mut each: impl FnMut(&[W]) -> Result<()>,
) -> Result<()> {
    let bytes = (session.budget.free() / 2).max(LEAST_BYTES);
    session.budget.make_way(bytes);
    let _lease = session.budget.lease(bytes);
    // A vector that doubles may hold twice what it needs.
    let capacity = bytes as usize / size_of::<W>() / 2;
    let mut floor = W::ZERO;
    loop {
        // When the run overflows, its upper part is put off, and the ceiling falls to keep that out.
        let run: Mutex<(Vec<W>, Option<W>)> = Mutex::default();
        source(&|positions| {
            if session.deadline().has_passed() {
                return;
            }
            let mut keys = Vec::with_capacity(positions.len());
            keys.extend(positions.iter().filter_map(|&position| key(position)).filter(|&key| key >= floor));
            let (run, ceiling) = &mut *lock(&run);
            run.extend(keys.into_iter().filter(|&key| ceiling.is_none_or(|ceiling| key < ceiling)));
            if run.len() > capacity {
                let (below, pivot) = partition(run, 0.75, session.deadline());
                run.truncate(below);
                *ceiling = Some(pivot);
            }
        })?;
        let (mut run, ceiling) = std::mem::take(&mut *lock(&run));
        sort(&mut run, parallel::current_num_threads(), session.deadline());
        session.deadline().check()?;
        run.dedup();
        each(&run)?;
        let Some(ceiling) = ceiling else { return Ok(()) };
        floor = ceiling;
    }
}

/// The standard library's sort is faster than rayon's on words, so rayon only shares the parts out.
/// The parts are short enough to stop between, and the keys are then left in any order.
fn sort<W: Word>(keys: &mut [W], threads: usize, deadline: &Deadline) {
    if deadline.has_passed() {
        return;
    }
    if keys.len() < if threads < 2 { LONGEST_SORT } else { 1 << 12 } {
        return keys.sort_unstable();
    }
    let threads = threads.max(2);
    let (below, _) = partition(keys, (threads / 2) as f64 / threads as f64, deadline);
    let (low, high) = keys.split_at_mut(below);
    parallel::join(|| sort(low, threads / 2, deadline), || sort(high, threads - threads / 2, deadline));
}

/// Moves the keys below a pivot to the front, about that share of them, and gives their number and the pivot.
/// No key occurs more often than a board has symmetries, so both parts have some, unless it is stopped.
fn partition<W: Word>(keys: &mut [W], share: f64, deadline: &Deadline) -> (usize, W) {
    let mut sample: Vec<W> = keys.iter().copied().step_by(keys.len().div_ceil(4096)).collect();
    let place = (share * sample.len() as f64) as usize;
    let (pivot, mut below) = (*sample.select_nth_unstable(place).1, 0);
    for first in (0..keys.len()).step_by(1 << 20).take_while(|_| !deadline.has_passed()) {
        for at in first..keys.len().min(first + (1 << 20)) {
            keys.swap(at, below);
            below += usize::from(keys[below] < pivot);
        }
    }
    (below, pivot)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::NEVER;

    #[test]
    fn keys_in_any_order_are_sorted_on_any_number_of_threads() {
        let mut random = fastrand::Rng::with_seed(9);
        for (threads, len) in [(1, 5000), (2, 4096), (3, 100_000), (7, 3 << 19)] {
            let mut expected: Vec<u64> = (0..len).map(|key| key / 12).collect();
            for _ in ["as they are", "shuffled"] {
                let mut keys = expected.clone();
                sort(&mut keys, threads, &NEVER);
                assert!(keys.into_iter().eq((0..len).map(|key| key / 12)));
                random.shuffle(&mut expected);
            }
        }
    }
}
