//! Which rank works each slab. A block is held by the rank of the slab that has it as it is stored.
//!
//! Neighbouring groups differ only in their class, so their slabs are about equal in size and are worked at about the
//! same time. Dealt out in turn, they give every rank a like share of each round and of each level.

use super::slab::is_worked;
use super::space::Space;

/// By the side that serves as rows, and the other side's group.
pub(crate) struct Owners([Vec<Option<usize>>; 2]);

impl Owners {
    pub fn new(space: &Space, ranks: usize) -> Self {
        Self([0, 1].map(|rows| {
            let (columns, mut turns) = (&space.sides[rows ^ 1], (0..ranks).cycle());
            let exists = |group: u16| columns.size(group) > 0 && is_worked(space, rows, group);
            (0..columns.members.len() as u16).map(|group| exists(group).then(|| turns.next())?).collect()
        }))
    }

    pub fn of_slab(&self, rows: usize, column_group: u16) -> usize {
        self.0[rows].get(usize::from(column_group)).copied().flatten().unwrap_or(0)
    }

    pub fn of_block(&self, id: u64) -> usize {
        self.of_slab(0, (id >> 48) as u16)
    }

    /// The column groups of the slabs with that side as their rows.
    pub fn slabs(&self, rows: usize) -> impl Iterator<Item = u16> {
        (0..).zip(&self.0[rows]).filter_map(|(group, owner)| owner.and(Some(group)))
    }
}
