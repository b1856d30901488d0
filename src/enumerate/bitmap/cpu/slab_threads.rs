//! The threads that work on one slab.

use crate::error::Result;
use crate::runtime::Deadline;
use crate::runtime::parallel::prelude::*;

#[derive(Clone, Copy)]
pub(super) struct SlabThreads<'a> {
    /// Whether all threads share the slab. A thread that works alone must not enter rayon, which could hand it a
    /// second slab to wait in.
    pub is_shared: bool,
    pub deadline: &'a Deadline,
}

impl SlabThreads<'_> {
    pub fn each<T: Send>(self, items: Vec<T>, task: impl Fn(T) -> Result<()> + Send + Sync) -> Result<()> {
        let task = |item: T| self.deadline.check().and_then(|()| task(item));
        match self.is_shared {
            true => items.into_par_iter().with_max_len(4).try_for_each(task),
            false => items.into_iter().try_for_each(task),
        }
    }
}
