//! Levels of blocks that outlive their run, so that positions can be looked up in them later.

use std::sync::Arc;

use super::bundle::Bundle;
use super::directory::Directory;
use super::geometry::space::Space;
use super::least::InBlocks;
use crate::error::Result;

pub(crate) struct KeptBlocks {
    space: Arc<Space>,
    levels: Vec<(Directory, Vec<Arc<Bundle>>)>,
}

impl KeptBlocks {
    pub fn of(InBlocks { space, levels }: InBlocks) -> Result<Self> {
        let levels = levels.iter().map(|level| Ok((Directory::read(level)?, level.take_out()?)));
        Ok(Self { space: space.clone(), levels: levels.collect::<Result<_>>()? })
    }

    /// Whether the level so many jumps deep has a position, which must be of the start's class.
    pub fn has(&self, jumps: usize, position: u64) -> bool {
        self.levels.get(jumps).is_some_and(|(directory, pages)| {
            let bit = directory.bit_of(&self.space, position);
            bit.is_some_and(|bit| bit.is_set(&pages[bit.page as usize]))
        })
    }
}
