//! Looks positions up in a level, reading each spilled page at most once.

use crate::enumerate::bitmap::directory::{Bit, OnHost};
use crate::enumerate::bitmap::geometry::space::Space;
use crate::error::Result;
use crate::runtime::parallel::prelude::*;

/// This many bits are located before any is read, so that their cache misses overlap.
const BATCH: usize = 512;

/// Where a position's bit is, and the position's place in the list.
type Wanted = (Bit, u32);

/// Whether the level has each of the positions.
pub(crate) fn members(space: &Space, level: OnHost, positions: &[u64]) -> Result<Vec<bool>> {
    let mut members = vec![false; positions.len()];
    if level.len() == 0 {
        return Ok(members);
    }
    let resident: Vec<_> = (0..level.pages.len()).map(|page| level.pages.resident(page)).collect();
    let wanted = |at: usize| Some((level.bit_of(space, positions[at])?, at as u32));
    let put_off = |(batch, members): (usize, &mut [bool])| {
        let mut list = Vec::with_capacity(members.len());
        list.extend((batch * BATCH..).take(members.len()).filter_map(wanted));
        list.retain(|&(bit, at): &Wanted| {
            let page = resident[bit.page as usize].as_ref();
            page.inspect(|page| members[at as usize % BATCH] = bit.is_set(page)).is_none()
        });
        list
    };
    let mut spilled: Vec<Wanted> = members.par_chunks_mut(BATCH).enumerate().flat_map_iter(put_off).collect();
    spilled.par_sort_unstable_by_key(|(bit, _)| bit.page);
    let found = spilled.par_chunk_by(|a, b| a.0.page == b.0.page).map(|list| {
        let page = level.pages.get(list[0].0.page as usize)?;
        Ok(list.iter().filter(|(bit, _)| bit.is_set(&page)).map(|&(_, at)| at).collect())
    });
    found
        .collect::<Result<Vec<Vec<u32>>>>()?
        .into_iter()
        .flatten()
        .for_each(|at| members[at as usize] = true);
    Ok(members)
}
