//! Looks positions up in a level, reading each spilled page at most once.

use rayon::prelude::*;

use crate::enumerate::bitmap::block::Shape;
use crate::enumerate::bitmap::bundle::Bundle;
use crate::enumerate::bitmap::directory::OnHost;
use crate::enumerate::bitmap::geometry::space::Space;
use crate::error::Result;

/// This many bits are located before any is read, so that their cache misses overlap.
const BATCH: usize = 512;

/// Where a position's bit is, and the position's place in the list.
#[derive(Clone, Copy)]
struct Wanted {
    page: u32,
    word: u32,
    bit: u32,
    at: u32,
}

impl Wanted {
    fn is_in(self, page: &Bundle) -> bool {
        page.words[self.word as usize] >> self.bit & 1 == 1
    }
}

/// Whether the level has each of the positions.
pub(crate) fn members(space: &Space, level: OnHost, positions: &[u64]) -> Result<Vec<bool>> {
    let mut members = vec![false; positions.len()];
    if level.len() == 0 {
        return Ok(members);
    }
    let resident: Vec<_> = (0..level.pages.len()).map(|page| level.pages.resident(page)).collect();
    let wanted = |at: usize| {
        let spot = space.locate(positions[at]);
        let (page, words) = level.place(level.find(spot.id)?);
        let width = space.size(Shape::from_id(spot.id), 0).1.div_ceil(64);
        let word = words.start + usize::from(spot.row) * width + usize::from(spot.column) / 64;
        Some(Wanted { page: page as u32, word: word as u32, bit: u32::from(spot.column) % 64, at: at as u32 })
    };
    let put_off = |(batch, members): (usize, &mut [bool])| {
        let mut list = Vec::with_capacity(members.len());
        list.extend((batch * BATCH..).take(members.len()).filter_map(wanted));
        list.retain(|wanted: &Wanted| {
            let page = resident[wanted.page as usize].as_ref();
            page.inspect(|page| members[wanted.at as usize % BATCH] = wanted.is_in(page)).is_none()
        });
        list
    };
    let mut spilled: Vec<Wanted> = members.par_chunks_mut(BATCH).enumerate().flat_map_iter(put_off).collect();
    spilled.par_sort_unstable_by_key(|wanted| wanted.page);
    let found = spilled.par_chunk_by(|a, b| a.page == b.page).map(|list| {
        let page = level.pages.get(list[0].page as usize)?;
        Ok(list.iter().filter(|wanted| wanted.is_in(&page)).map(|wanted| wanted.at).collect())
    });
    found
        .collect::<Result<Vec<Vec<u32>>>>()?
        .into_iter()
        .flatten()
        .for_each(|at| members[at as usize] = true);
    Ok(members)
}
