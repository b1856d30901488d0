//! Looks positions up in a level, reading each spilled block at most once.

use rayon::prelude::*;

use crate::Result;
use crate::enumerate::bitmap::block::Block;
use crate::enumerate::bitmap::geometry::space::{Space, Spot};
use crate::store::Shelf;

/// Whether the level has each of the positions.
pub(crate) fn members(space: &Space, level: &Shelf<Block>, positions: &[u64]) -> Result<Vec<bool>> {
    if level.len() == 0 {
        return Ok(vec![false; positions.len()]);
    }
    let mut spots: Vec<(Spot, u32)> = positions
        .par_iter()
        .with_min_len(1024)
        .enumerate()
        .map(|(at, &position)| (space.locate(position), at as u32))
        .collect();
    spots.par_sort_unstable_by_key(|(spot, _)| spot.id);
    let found = spots.par_chunk_by(|a, b| a.0.id == b.0.id).try_fold(Vec::new, |mut found, spots| {
        if let Some(block) = level.get_by_id(spots[0].0.id)? {
            found.extend(
                spots
                    .iter()
                    .filter(|(spot, _)| block.has(spot.row.into(), spot.column.into()))
                    .map(|(_, at)| *at),
            );
        }
        Ok(found)
    });
    let mut members = vec![false; positions.len()];
    found
        .collect::<Result<Vec<Vec<u32>>>>()?
        .into_iter()
        .flatten()
        .for_each(|at| members[at as usize] = true);
    Ok(members)
}
