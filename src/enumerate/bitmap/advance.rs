//! What a step of the bitmap method asks of a back end.

use super::card::blocks::IndexedLevel;
use super::geometry::census::LISTED_BYTES;
use super::geometry::owners::Owners;
use super::geometry::space::Space;
use crate::enumerate::walk::session::Session;
use crate::error::Result;
use crate::runtime::parallel;
use crate::runtime::{Lease, Words};

/// Takes a finished block and its id.
pub(super) type Emit<'a> = &'a (dyn Fn(u64, Words) -> Result<()> + Sync);

/// A level to advance from.
#[derive(Clone, Copy)]
pub(super) struct Advance<'a> {
    pub session: &'a Session<'a>,
    pub space: &'a Space,
    pub owners: &'a Owners,
    /// This rank's share of the old level.
    pub from: IndexedLevel<'a>,
    /// The pegs in each child.
    pub pegs: usize,
    /// Whether the blocks of `from` may be released as they are used up.
    pub consume: bool,
    /// The level that the new one will be kept within. `BlockWriter` applies those of its blocks that are on the host.
    pub within: Option<IndexedLevel<'a>>,
    pub tick: &'a (dyn Fn(f64) + Sync),
}

impl Advance<'_> {
    /// Sets aside `scratch` bytes, and room to list `blocks` blocks. The plan has checked that the least of this fits.
    pub fn reserve(&self, scratch: u64, blocks: usize) -> Result<Lease> {
        let (Self { session, space, .. }, wanted) = (self, scratch + LISTED_BYTES * blocks as u64);
        let purpose = "for the bitmap method on this board";
        // The plan's check does not hold if a level has far more blocks than were forecast. Ask then for what the
        // fullest level needs, since only that is sure to be enough.
        if wanted / 3 * 2 > session.budget.limit() {
            let levels = space.cut.census(space.start_class).into_iter();
            let most =
                levels.map(|full| full.least_memory(session.team.size())).fold(wanted / 3 * 2, u64::max);
            session.context.require(most + space.cut.table_bytes(&space.board), purpose)?;
        }
        session.reserve(wanted.min(session.budget.limit()), self.from.host.pages, purpose)
    }

    /// Room for two of the largest blocks for each thread.
    pub fn block_bytes(&self) -> u64 {
        let (rows, columns) = self.space.largest_groups();
        (16 * rows * columns.div_ceil(64) * parallel::current_num_threads()) as u64
    }
}
