//! A walk's first level, on the CPU.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::Result;
use crate::enumerate::bitmap::advance::Advance;
use crate::enumerate::bitmap::block::{Block, Shape};
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::bitmap::intake::Intake;
use crate::store::Words;

/// The blocks of a list of positions, by their ids.
pub(crate) fn blocks_of(space: &Space, positions: &[u128]) -> BTreeMap<u64, Block> {
    let mut blocks = BTreeMap::new();
    for spot in positions.iter().map(|&position| space.locate(position as u64)) {
        let block =
            blocks.entry(spot.id).or_insert_with(|| Block::zeroed(space.size(Shape::from_id(spot.id), 0)));
        block.set(spot.row.into(), spot.column.into());
    }
    blocks
}

/// Makes `job.from` itself, or the complements of its positions.
pub(in crate::enumerate::bitmap) fn seed(job: &Advance, complement: bool, intake: &Intake) -> Result<()> {
    let (space, from) = (job.space, job.from.host.pages);
    let complement = complement.then(|| space.complement());
    (0..from.len()).into_par_iter().try_for_each_init(Vec::new, |across, page| {
        from.get(page)?.blocks(from.ids()[page]).try_for_each(|(id, block)| {
            let Some(complement) = complement else { return intake.take(id, Words::copy_of(block)) };
            let (shape, opposite) = (Shape::from_id(id), complement.shape(Shape::from_id(id)));
            let (stored, symmetry) = space.stored(opposite);
            let (there, back) = (complement.turn(shape, 0, 1), symmetry.turn(opposite, 1, 0));
            let mut image = Words::used(back.image_words());
            across.resize(there.image_words(), 0);
            there.write(across, block, &mut Vec::new());
            back.write(&mut image, across, &mut Vec::new());
            intake.take(stored.id(), image)
        })
    })
}
