//! Reading and building whole levels of shards outside a walk.

use num_bigint::BigUint;
use rayon::prelude::*;

use super::counts::Counts;
use super::{Layout, Shard, ranks};
use crate::board::word::{Word, low_bits};
use crate::enumerate::walk::fingerprint::splitmix;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::sorted::{self, Sink, Source};
use crate::enumerate::walk::tally::Tally;
use crate::store::Shelf;
use crate::{Error, Result};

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
pub(super) fn visit<W: Word>(layout: &Layout<W>, level: &Shelf<Shard<W>>, each: Sink) -> Result<()> {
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

/// Shelves the orbits of the positions that `source` gives, as a plain set. It must give each orbit at least once,
/// on any rank. The counts mean nothing.
pub(crate) fn gather<W: Word>(
    session: &Session,
    layout: &Layout<W>,
    source: Source,
) -> Result<Shelf<Shard<W>>> {
    let into = session.filler();
    let orbits = layout.orbits_of_positions();
    let key = |position: u128| Some(orbits.canonical(W::narrow(position)));
    // The last shard of a run may go on in the next.
    let mut open: Vec<W> = Vec::new();
    let shelve =
        |keys: &[W]| into.put(layout.prefix(keys[0]), Shard { keys: keys.to_vec(), counts: Counts::ONES });
    sorted::in_order(session, source, key, |run| {
        for keys in run.chunk_by(|&a, &b| layout.prefix(a) == layout.prefix(b)) {
            if open.first().is_some_and(|&first| layout.prefix(first) != layout.prefix(keys[0])) {
                shelve(&open)?;
                open.clear();
            }
            open.extend(keys);
        }
        Ok(())
    })?;
    if !open.is_empty() {
        shelve(&open)?;
    }
    ranks::share_out(session, layout, into.finish()?)
}

/// The sum, over the positions of `near`, of the paths to one times the paths to its complement in `far`.
/// Both levels hold winning positions only, so each is the other's complement.
pub(super) fn join<W: Word>(
    session: &Session,
    layout: &Layout<W>,
    levels: [&Shelf<Shard<W>>; 2],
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

/// This rank's share of that sum, with each product counted once for each symmetry.
fn products<W: Word>(layout: &Layout<W>, near: &Shelf<Shard<W>>, far: &Shelf<Shard<W>>) -> Result<BigUint> {
    let all = W::narrow(low_bits(layout.holes()));
    let unmatched = || Error::Check("the two halves of the search do not meet; please report this".into());
    let of_shard = |index: usize| {
        let shard = near.get(index)?;
        let other = far
            .get_by_id(layout.prefix(layout.orbits.canonical(shard.keys[0] ^ all)))?
            .ok_or_else(unmatched)?;
        let stabilizer = layout.stabilizer(near.ids()[index]);
        let (mut sum, mut small) = (BigUint::ZERO, 0u128);
        for (place, &key) in shard.keys.iter().enumerate() {
            let found =
                other.keys.binary_search(&layout.orbits.canonical(key ^ all)).map_err(|_| unmatched())?;
            let fixing =
                1 + stabilizer.iter().filter(|&&other| layout.symmetries[other].apply(key) == key).count();
            let quick = match (shard.counts.limbs_of(place), other.counts.limbs_of(found)) {
                (&[a], &[b]) => (u128::from(a) * u128::from(b)).checked_mul(fixing as u128),
                _ => None,
            };
            match quick.and_then(|term| term.checked_add(small)) {
                Some(more) => small = more,
                None => sum += shard.counts.get(place) * other.counts.get(found) * fixing,
            }
        }
        Ok(sum + small)
    };
    (0..near.len()).into_par_iter().map(of_shard).sum()
}
