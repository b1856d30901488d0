//! Chooses how long a prefix each level's shards have.
//!
//! A shard costs as much to set up as a few hundred children do to make. The standard prefix suits a board that
//! fills its space; on a thin or broken one it would leave a position or two in each shard. Keys and canonical
//! forms do not depend on the prefix, so shards can be joined and split between steps. A GPU's tables are for one
//! length, so it keeps to that for a whole run.

use super::slices::{self, Slicer};
use super::{Layout, Shard, ranks};
use crate::board::word::Word;
use crate::cluster::Team;
use crate::enumerate::Overrides;
use crate::enumerate::walk::session::Session;
use crate::error::Result;
use crate::runtime::Context;
use crate::runtime::parallel::prelude::*;
use crate::store::PageStore;

/// A level may have a shard for every this many entries, and `LEAST_SHARDS` in any case, to keep the threads busy.
const ENTRIES_PER_SHARD: u64 = 128;
const LEAST_SHARDS: u64 = 64;
/// Shards are not joined past this many entries, which keeps a table in cache and within a small budget.
const MOST_ENTRIES: u64 = 16 << 10;
/// The host lists a shard's feeds in about the time that a card takes to make so many bytes of entries. So a GPU may have a
/// shard for each so many bytes of the widest level, and `GPU_LEAST_SHARDS` in any case.
const GPU_SHARD_BYTES: f64 = 65536.0;
const GPU_LEAST_SHARDS: f64 = 4096.0;
/// The most bits below the prefix that a key on a GPU can have.
const GPU_SUFFIX_BITS: u32 = 120;

/// The length of prefix for a run on a GPU whose widest level has about so many bytes. It is the layout's if a larger
/// shard might not fit the host's memory, and among ranks, which may differ in their back ends.
pub(super) fn for_gpu<W: Word>(context: &Context, layout: &Layout<W>, widest_bytes: f64) -> u32 {
    if Team::current().size() > 1 || widest_bytes > context.level_bytes() as f64 {
        return layout.prefix_bits();
    }
    let shards =
        Overrides::of(context).gpu_shards.unwrap_or(GPU_LEAST_SHARDS.max(widest_bytes / GPU_SHARD_BYTES));
    let mut lengths = layout.prefix_lengths();
    lengths.retain(|bits| layout.holes() as u32 - bits <= GPU_SUFFIX_BITS);
    let fitting =
        lengths.partition_point(|&bits| f64::from(bits).exp2() <= shards * layout.symmetries.len() as f64);
    lengths[fitting.saturating_sub(1)]
}

/// The length of the prefix that a level is divided by, which its last shard shows. If that is shard 0, it is 0.
pub(super) fn of<W: Word>(session: &Session, layout: &Layout<W>, level: &PageStore<Shard<W>>) -> Result<u32> {
    let last = level.ids().iter().map(|&id| slices::prefix(id)).zip(0..).max();
    let local_bits = match last {
        Some((prefix @ 1.., index)) => {
            layout.holes() as u32 + prefix.ilog2() - level.get(index)?.keys[0].wide().ilog2()
        }
        _ => 0,
    };
    Ok(session.team.greatest(local_bits.into())? as u32)
}

/// The length of prefix for the step from a level that is divided by `old_bits`. It is at most the layout's.
pub(super) fn choose<W: Word>(
    session: &Session,
    layout: &Layout<W>,
    level: &PageStore<Shard<W>>,
    old_bits: u32,
) -> Result<u32> {
    if is_sliced(session, level)? {
        return Ok(layout.prefix_bits());
    }
    // Whether a length gives too many shards, and whether it gives too large a one.
    let judge = |bits: u32| -> Result<(bool, bool)> {
        let sum = |a: [u64; 3], b: [u64; 3]| [a[0] + b[0], a[1] + b[1], a[2].max(b[2])];
        let shard = |entries: u64| [1, entries, entries];
        let mine = if bits <= old_bits {
            let runs =
                runs(level, old_bits - bits).map(|run| shard(run.map(|index| level.items(index)).sum()));
            runs.fold([0; 3], sum)
        } else {
            let split = |index: usize| {
                let (whole, shift) = (level.get(index)?, layout.holes() as u32 - bits);
                let parts = whole.keys.chunk_by(|&a, &b| a >> shift == b >> shift);
                Result::<_>::Ok(parts.map(|keys| shard(keys.len() as u64)).fold([0; 3], sum))
            };
            let parts = (0..level.len()).into_par_iter().map(split).collect::<Result<Vec<_>>>()?;
            parts.into_iter().fold([0; 3], sum)
        };
        let [shards, entries, largest] = session.team.gather(mine)?.into_iter().fold([0; 3], sum);
        Ok((shards > (entries / ENTRIES_PER_SHARD).max(LEAST_SHARDS), largest > MOST_ENTRIES))
    };
    let lengths = layout.prefix_lengths();
    let mut at = lengths.partition_point(|&bits| bits < old_bits).min(lengths.len() - 1);
    let (mut too_many, mut too_large) = judge(lengths[at])?;
    while too_many && at > 0 {
        let coarser = judge(lengths[at - 1])?;
        if coarser.1 {
            break;
        }
        (at, too_many) = (at - 1, coarser.0);
    }
    while lengths[at] >= old_bits && at + 1 < lengths.len() {
        let finer = judge(lengths[at + 1])?;
        if finer.0 && !too_large {
            break;
        }
        (at, too_large) = (at + 1, finer.1);
    }
    Ok(lengths[at])
}

/// Whether any rank has a slice of a shard.
fn is_sliced<W: Word>(session: &Session, level: &PageStore<Shard<W>>) -> Result<bool> {
    Ok(session.team.gather(slices::is_sliced(level))?.contains(&true))
}

/// The indices of the shards whose ids differ only in so many low bits.
fn runs<W: Word>(level: &PageStore<Shard<W>>, bits: u32) -> impl Iterator<Item = std::ops::Range<usize>> {
    let runs = level.ids().chunk_by(move |a, b| a >> bits == b >> bits);
    runs.scan(0, |first, run| Some(std::mem::replace(first, *first + run.len())..*first))
}

/// Divides a level whose prefix has `old_bits` bits as the layout and this run need it. `None` if it is so already.
/// With `consume` the old shards are freed.
pub(super) fn divide<W: Word>(
    session: &Session,
    layout: &Layout<W>,
    (level, old_bits): (&PageStore<Shard<W>>, u32),
    consume: bool,
) -> Result<Option<PageStore<Shard<W>>>> {
    let most = slices::most_entries::<W>(session, 128);
    let must_be_whole =
        is_sliced(session, level)? && session.team.greatest(most as u64)? == usize::MAX as u64;
    if old_bits == layout.prefix_bits() && !must_be_whole {
        return Ok(None);
    }
    let (into, order) = (session.writer(), slices::in_order(level));
    let shorter =
        |index: usize| slices::prefix(level.ids()[index]) >> old_bits.saturating_sub(layout.prefix_bits());
    order.par_chunk_by(|&a, &b| shorter(a) == shorter(b)).try_for_each(|run| {
        let mut slicer = Slicer::new(most);
        for &index in run {
            let (page, mut places) = (level.get(index)?, 0..);
            if consume {
                level.release(index);
            }
            let pieces = page.keys.chunk_by(|&a, &b| layout.prefix(a) == layout.prefix(b));
            for keys in pieces.flat_map(|keys| keys.chunks(most)) {
                let piece = page.pick(&Vec::from_iter(places.by_ref().take(keys.len())));
                slicer
                    .push(layout.prefix(keys[0]), piece)
                    .map_or(Ok(()), |(id, slice)| into.put(id, slice))?;
            }
        }
        slicer.close().map_or(Ok(()), |(id, slice)| into.put(id, slice))
    })?;
    // Two ranks may each have made part of one shard.
    ranks::share_out(session, layout, into.finish()?).map(Some)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Problem;
    use crate::runtime::Options;

    #[test]
    fn a_gpu_gets_no_more_shards_than_its_levels_fill() {
        let bits = |board: &str, widest_bytes: f64, gpu_shards: Option<f64>| {
            let options = Options { memory: Some(2 << 30), ..Options::default() };
            let context =
                Context::new(&options.with(Overrides { gpu_shards, ..Overrides::default() })).unwrap();
            let problem = Problem::named(board).unwrap();
            for_gpu(&context, &Layout::<u128>::new(&problem, &problem.start_symmetries()), widest_bytes)
        };
        // The winning set of Wiegleb's central game, all its positions, and the French positions.
        assert_eq!([bits("wiegleb", 3.6e8, None), bits("wiegleb", 1.6e11, None)], [12, 24]);
        assert_eq!(bits("french", 1e9, None), 16);
        assert!(121 - bits("rectangle:11x11", 0.0, Some(0.0)) <= GPU_SUFFIX_BITS);
    }
}
