//! A shard that is too large for the budget is made and stored in slices, each a range of its keys.
//!
//! The first slice has the prefix as its id, as a whole shard does. Later slices have ids that sort after every
//! first slice. A GPU and the ranks of a job take only whole shards.

use super::Shard;
use crate::board::word::Word;
use crate::enumerate::Overrides;
use crate::enumerate::walk::session::Session;
use crate::store::PageStore;

const LATER: u64 = 1 << 63;
/// A thread's table, sorted list and new shard, and the shard that it reads, take this many entries' bytes for each entry.
const COPIES: u64 = 9;

/// The id of a shard's slice with that number.
pub(super) fn id(prefix: u64, slice: u64) -> u64 {
    if slice == 0 { prefix } else { LATER | prefix << 32 | slice }
}

pub(super) fn prefix(id: u64) -> u64 {
    if id < LATER { id } else { (id ^ LATER) >> 32 }
}

pub(super) fn is_sliced<W: Word>(level: &PageStore<Shard<W>>) -> bool {
    level.ids().last().is_some_and(|&id| id >= LATER)
}

/// The indices of a shard's slices, in order of their keys.
pub(super) fn of<W: Word>(level: &PageStore<Shard<W>>, prefix: u64) -> impl Iterator<Item = usize> {
    let from = |prefix: u64| level.ids().partition_point(|&other| other < id(prefix, 1));
    level.find(prefix).into_iter().chain(if is_sliced(level) { from(prefix)..from(prefix + 1) } else { 0..0 })
}

/// The indices of all the pages, in order of their keys.
pub(super) fn in_order<W: Word>(level: &PageStore<Shard<W>>) -> Vec<usize> {
    let mut order = Vec::from_iter(0..level.len());
    order.sort_by_key(|&index| prefix(level.ids()[index]));
    order
}

/// The memory that a thread needs for each entry of a slice, where counts have so many bits.
pub(super) fn entry_bytes<W: Word>(count_bits: u32) -> u64 {
    COPIES * (size_of::<W>() as u64 + 8 * u64::from(count_bits + 8).div_ceil(64))
}

/// The most entries in a slice, with which the threads together take half of the budget.
pub(super) fn most_entries<W: Word>(session: &Session, count_bits: u32) -> usize {
    let share = session.budget.limit() / 2 / session.context.threads as u64;
    let fitted = (share / entry_bytes::<W>(count_bits)) as usize;
    match session.gpu.is_some() || session.team.size() > 1 {
        true => usize::MAX,
        false => Overrides::of(&session.context).slice_entries.unwrap_or(fitted.max(4 << 10)),
    }
}

/// Passes on pieces of shards, which come in order of their keys, as slices of at most so many entries.
pub(super) struct Slicer<W> {
    most: usize,
    open: Vec<Shard<W>>,
    entries: usize,
    /// The prefix and the number of the open slice.
    name: (u64, u64),
}

impl<W: Word> Slicer<W> {
    pub fn new(most: usize) -> Self {
        Self { most, open: Vec::new(), entries: 0, name: (u64::MAX, 0) }
    }

    /// Takes a piece of at most a slice's size, and gives the slice that it closes.
    pub fn push(&mut self, prefix: u64, piece: Shard<W>) -> Option<(u64, Shard<W>)> {
        let is_same = self.name.0 == prefix;
        let closed =
            if is_same && self.entries + piece.keys.len() <= self.most { None } else { self.close() };
        if !is_same {
            self.name = (prefix, 0);
        }
        self.entries += piece.keys.len();
        self.open.push(piece);
        closed
    }

    /// The open slice and its id.
    pub fn close(&mut self) -> Option<(u64, Shard<W>)> {
        let mut pieces = std::mem::take(&mut self.open);
        let slice = if pieces.len() > 1 { Shard::joined(&pieces) } else { pieces.pop()? };
        (self.name.1, self.entries) = (self.name.1 + 1, 0);
        Some((id(self.name.0, self.name.1 - 1), slice))
    }
}
