//! What a step of the bitmap method asks of a back end.

use super::directory::Listed;
use super::geometry::owners::Owners;
use super::geometry::space::Space;
use crate::Result;
use crate::enumerate::walk::session::Session;
use crate::store::{Lease, Words};

/// Takes a finished block and its id.
pub(super) type Emit<'a> = &'a (dyn Fn(u64, Words) -> Result<()> + Sync);

/// A level to advance from.
#[derive(Clone, Copy)]
pub(super) struct Advance<'a> {
    pub session: &'a Session<'a>,
    pub space: &'a Space<'a>,
    pub owners: &'a Owners,
    /// This rank's share.
    pub from: Listed<'a>,
    /// The pegs in each child.
    pub pegs: usize,
    /// Whether the blocks of `from` may be released as they are used up.
    pub consume: bool,
    /// The level that the new one will be kept within. `Intake` masks a block with one that is on the host.
    pub within: Option<Listed<'a>>,
    pub tick: &'a (dyn Fn(f64) + Sync),
}

impl Advance<'_> {
    /// Sets `scratch` bytes aside, and what a step takes for each of so many blocks, spilled or not: its places in
    /// two slabs, among the waiting halves, and in the new level's index while that is sorted.
    pub fn reserve(&self, scratch: u64, blocks: usize) -> Result<Lease> {
        self.session.reserve(
            scratch + 320 * blocks as u64,
            self.from.host.pages,
            "for the bitmap method on this board",
        )
    }

    /// Room for two of the largest blocks for each thread.
    pub fn block_bytes(&self) -> u64 {
        let (rows, columns) = self.space.largest_groups();
        (16 * rows * columns.div_ceil(64) * rayon::current_num_threads()) as u64
    }
}
