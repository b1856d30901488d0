//! A walk's first level, on the CPU.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::cluster::Message;
use crate::enumerate::bitmap::advance::Advance;
use crate::enumerate::bitmap::block::{Block, Shape};
use crate::enumerate::bitmap::geometry::space::Space;
use crate::enumerate::bitmap::writer::BlockWriter;
use crate::error::Result;
use crate::runtime::parallel::prelude::*;
use crate::runtime::{Words, lock};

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

/// The stored block of the complements of a block's positions. `across` is scratch space.
pub(crate) fn complement(space: &Space, id: u64, block: &[u64], across: &mut Vec<u64>) -> (Shape, Words) {
    let (shape, opposite) = (Shape::from_id(id), space.complement.shape(Shape::from_id(id)));
    let (stored, symmetry) = space.stored(opposite);
    let (there, back) = (space.complement.turn(shape, 0, 1), symmetry.turn(opposite, 1, 0));
    let mut words = Words::used(back.image_words());
    across.resize(there.image_words(), 0);
    there.write(&space.ordinals, across, block, &mut Vec::new());
    back.write(&space.ordinals, &mut words, across, &mut Vec::new());
    (stored, words)
}

/// Makes `job.from` itself, or the complements of its positions.
pub(in crate::enumerate::bitmap) fn seed(
    job: &Advance,
    is_complement: bool,
    writer: &BlockWriter,
) -> Result<()> {
    let (space, from, team) = (job.space, job.from.host.pages, &job.session.team);
    let outgoing = Mutex::new(Vec::new());
    let page = |across: &mut Vec<u64>, page: usize| {
        from.get(page)?.blocks(from.ids()[page]).try_for_each(|(id, block)| {
            if !is_complement {
                return writer.take(id, Words::copy_of(block));
            }
            let (stored, words) = complement(space, id, block, across);
            match job.owners.of_block(stored.id()) {
                rank if rank == team.rank() => writer.take(stored.id(), words)?,
                rank => lock(&outgoing).push(Message { rank, label: vec![stored.id()], words }),
            }
            Ok(())
        })
    };
    let round_bytes = if team.size() > 1 { job.session.round_bytes() } else { u64::MAX };
    let _messages = job.reserve(if team.size() > 1 { 3 * round_bytes } else { 0 }, 0)?;
    let rounds = team.greatest(from.total_bytes() / round_bytes + 1)? as usize;
    for round in 0..rounds {
        (round..from.len()).into_par_iter().step_by(rounds).try_for_each_init(Vec::new, page)?;
        let incoming = team.deliver(std::mem::take(&mut lock(&outgoing)))?;
        incoming.into_par_iter().try_for_each(|message| writer.take(message.label[0], message.words))?;
    }
    Ok(())
}
