//! Reading and building whole levels of shards outside a walk.

use num_bigint::BigUint;

use super::counts::Counts;
use super::slices::{self, Slicer};
use super::{Layout, Shard, ranks};
use crate::board::word::{Word, low_bits};
use crate::enumerate::walk::fingerprint::splitmix;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::sorted::{self, Sink, Source};
use crate::enumerate::walk::tally::Tally;
use crate::error::{Error, Result};
use crate::runtime::parallel::prelude::*;
use crate::store::PageStore;

/// Calls `each` once with every position of a key's orbit, as a bitboard in reading order.
#[inline]
pub(super) fn for_each_image<W: Word>(layout: &Layout<W>, key: W, mut each: impl FnMut(u128)) {
    let images = layout.orbits.images(key);
    for (index, &image) in images[..layout.orbits.order()].iter().enumerate() {
        if !images[..index].contains(&image) {
            each(layout.position(image));
        }
    }
}

/// Passes every position of a level, symmetric images included, to `each` in batches.
pub(super) fn visit<W: Word>(layout: &Layout<W>, level: &PageStore<Shard<W>>, each: Sink) -> Result<()> {
    (0..level.len()).into_par_iter().try_for_each(|index| {
        let mut batch = Vec::new();
        for keys in level.get(index)?.keys.chunks(512) {
            batch.clear();
            keys.iter().for_each(|&key| for_each_image(layout, key, |position| batch.push(position)));
            each(&batch);
        }
        Ok(())
    })
}

/// The paths to each position, reading each shard once.
pub(super) fn paths<W: Word>(
    layout: &Layout<W>,
    level: &PageStore<Shard<W>>,
    positions: &[u128],
) -> Result<Vec<BigUint>> {
    let keys = positions.par_iter().map(|&position| layout.orbits.canonical(layout.key(position)));
    let mut wanted: Vec<(W, usize, BigUint)> =
        keys.enumerate().map(|(at, key)| (key, at, BigUint::ZERO)).collect();
    wanted.par_sort_unstable_by_key(|&(key, ..)| key);
    for page in 0..level.len() {
        let shard = level.get(page)?;
        let first = wanted.partition_point(|(key, ..)| Some(key) < shard.keys.first());
        for (key, _, paths) in
            wanted[first..].iter_mut().take_while(|(key, ..)| Some(key) <= shard.keys.last())
        {
            if let Ok(place) = shard.keys.binary_search(key) {
                *paths = shard.counts.get(place) / layout.orbits.size(*key) as u32;
            }
        }
    }
    wanted.par_sort_unstable_by_key(|&(_, at, _)| at);
    Ok(wanted.into_iter().map(|(.., paths)| paths).collect())
}

/// Stores the orbits of the positions that `source` gives, as a plain set. It must give each orbit at least once,
/// on any rank.
pub(crate) fn gather<W: Word>(
    session: &Session,
    layout: &Layout<W>,
    source: Source,
) -> Result<PageStore<Shard<W>>> {
    let into = session.writer();
    let orbits = layout.orbits_of_positions();
    let key = |position: u128| Some(orbits.canonical(W::narrow(position)));
    let most = slices::most_entries::<W>(session, 0);
    let (mut slicer, store) = (Slicer::new(most), |(id, slice)| into.put(id, slice));
    sorted::in_order(session, source, key, |run| {
        let shards = run.chunk_by(|&a, &b| layout.prefix(a) == layout.prefix(b));
        shards.flat_map(|keys| keys.chunks(most)).try_for_each(|keys| {
            let piece = Shard { keys: keys.to_vec(), counts: Counts::ONES };
            slicer.push(layout.prefix(keys[0]), piece).map_or(Ok(()), store)
        })
    })?;
    slicer.close().map_or(Ok(()), store)?;
    ranks::share_out(session, layout, into.finish()?)
}

/// The sum, over the positions of `near`, of the paths to one times the paths to its complement in `far`.
/// Both levels hold winning positions only, so each is the other's complement.
pub(super) fn join<W: Word>(
    session: &Session,
    layout: &Layout<W>,
    levels: [&PageStore<Shard<W>>; 2],
) -> Result<BigUint> {
    let team = &session.team;
    // Each count is a whole orbit's, so each product has the orbit's size in it once too often.
    let whole = layout.symmetries.len();
    if team.size() == 1 {
        return Ok(products(layout, levels[0], levels[1])? / whole);
    }
    let owner =
        |prefix: u64| splitmix(!prefix.min(layout.complement_feed(prefix).source)) as usize % team.size();
    let (near, far) = (ranks::deal(session, levels[0], owner)?, ranks::deal(session, levels[1], owner)?);
    let shares = team.gather(Tally { paths: products(layout, &near, &far)?, ..Tally::default() })?;
    Ok(shares.into_iter().map(|share| share.paths).sum::<BigUint>() / whole)
}

/// This rank's share of the sum in [`join`], with each product counted once for each symmetry.
fn products<W: Word>(
    layout: &Layout<W>,
    near: &PageStore<Shard<W>>,
    far: &PageStore<Shard<W>>,
) -> Result<BigUint> {
    let all = W::narrow(low_bits(layout.holes()));
    let of_shard = |index: usize| {
        let (shard, prefix) = (near.get(index)?, slices::prefix(near.ids()[index]));
        let (stabilizer, mut matched) = (layout.stabilizer(prefix), 0);
        let (mut sum, mut small) = (BigUint::ZERO, 0u128);
        for other in slices::of(far, layout.complement_feed(prefix).source) {
            let other = far.get(other)?;
            for (place, &key) in shard.keys.iter().enumerate() {
                let Ok(found) = other.keys.binary_search(&layout.orbits.canonical(key ^ all)) else {
                    continue;
                };
                let fixing = 1 + stabilizer
                    .iter()
                    .filter(|&&other| layout.symmetries[other].apply(key) == key)
                    .count();
                let quick = match (shard.counts.limbs_of(place), other.counts.limbs_of(found)) {
                    (&[a], &[b]) => (u128::from(a) * u128::from(b)).checked_mul(fixing as u128),
                    _ => None,
                };
                match quick.and_then(|term| term.checked_add(small)) {
                    Some(more) => small = more,
                    None => sum += shard.counts.get(place) * other.counts.get(found) * fixing,
                }
                matched += 1;
            }
        }
        if matched < shard.keys.len() {
            return Err(Error::check("the two halves of the search do not meet; please report this"));
        }
        Ok(sum + small)
    };
    (0..near.len()).into_par_iter().map(of_shard).sum()
}
