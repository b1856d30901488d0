//! Device buffers, which are used again once dropped: a driver takes milliseconds to map a large one.
//!
//! The queue runs in order, so a buffer can be given out again while work on it is still queued.

use std::sync::{Arc, Mutex};

use wgpu::BufferUsages as Usage;

use super::link::Link;
use crate::store::{Lease, lock};

/// Dropped buffers.
type Spare = Arc<Mutex<Vec<wgpu::Buffer>>>;

/// Device memory, in 32-bit words, with anything in it at first. Clones share it.
#[derive(Clone)]
pub(crate) struct Buffer(Arc<Held>);

struct Held {
    raw: wgpu::Buffer,
    spare: Spare,
    _lease: Option<Lease>,
}

impl Buffer {
    pub fn words(&self) -> usize {
        self.0.raw.size() as usize / 4
    }

    pub(super) fn raw(&self) -> &wgpu::Buffer {
        &self.0.raw
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        lock(&self.spare).push(self.raw.clone());
    }
}

#[derive(Default)]
pub(super) struct Pool {
    spare: Spare,
    /// The bytes of all buffers, in use or spare.
    bytes: u64,
}

impl Pool {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn has_spare(&self) -> bool {
        !lock(&self.spare).is_empty()
    }

    /// The smallest spare buffer that has from `least` to `most` bytes.
    pub fn reuse(&mut self, least: u64, most: u64) -> Option<wgpu::Buffer> {
        let mut spare = lock(&self.spare);
        let fitting = (0..spare.len()).filter(|&at| (least..=most).contains(&spare[at].size()));
        fitting.min_by_key(|&at| spare[at].size()).map(|at| spare.swap_remove(at))
    }

    pub fn allocate(&mut self, link: &Link, bytes: u64) -> Option<wgpu::Buffer> {
        let raw = link.allocate(bytes, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)?;
        self.bytes += bytes;
        Some(raw)
    }

    pub fn lend(&self, raw: wgpu::Buffer, lease: Option<Lease>) -> Buffer {
        Buffer(Arc::new(Held { raw, spare: self.spare.clone(), _lease: lease }))
    }

    /// Frees spare buffers, the largest first, until all take at most so many bytes. The queue must be idle.
    pub fn shrink_to(&mut self, bytes: u64) {
        let mut spare = lock(&self.spare);
        spare.sort_by_key(wgpu::Buffer::size);
        while let Some(raw) = spare.pop_if(|_| self.bytes > bytes) {
            self.bytes -= raw.size();
            raw.destroy();
        }
    }
}
