//! Host memory that the device copies uploads from. Its chunks are all alike, and are used again: a new one is zeroed
//! by wgpu, which may be one more trip over the bus.

use super::command::Command;
use super::link::Link;
use crate::error::Result;
use crate::runtime::parallel::prelude::*;

const MOST_CHUNK_BYTES: u64 = 1 << 20;

pub(super) struct Staging {
    chunk_bytes: u64,
    /// The chunks of the coming submission, and the bytes that are free in the last.
    filling: Vec<wgpu::Buffer>,
    free: u64,
    /// The chunks that are mapped again, and so free for use.
    pub idle: Vec<wgpu::Buffer>,
}

impl Staging {
    /// Uploads will come in batches of up to so many bytes.
    pub fn new(batch: u64) -> Self {
        Self { chunk_bytes: MOST_CHUNK_BYTES.min(batch), filling: Vec::new(), free: 0, idle: Vec::new() }
    }

    /// The memory that the coming submission holds.
    pub fn bytes(&self) -> u64 {
        self.filling.len() as u64 * self.chunk_bytes
    }

    /// Copies the parts into chunks, with a thread for each chunk. Gives the commands that take them on to that byte of a buffer.
    pub fn put(
        &mut self,
        link: &Link,
        parts: &[&[u32]],
        mut to: (wgpu::Buffer, u64),
    ) -> Result<Vec<Command>> {
        let (mut parts, mut copies) = (Parts::new(parts.iter().copied()), Vec::new());
        while let Some((together, bytes)) =
            parts.take(if self.free == 0 { self.chunk_bytes } else { self.free })
        {
            if self.free == 0 {
                let usage = wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC;
                let chunk = self.idle.pop().or_else(|| link.allocate(self.chunk_bytes, usage));
                self.filling.push(chunk.ok_or_else(|| link.refusal(self.chunk_bytes))?);
                self.free = self.chunk_bytes;
            }
            let from = (self.filling[self.filling.len() - 1].clone(), self.chunk_bytes - self.free);
            copies.push((together, from, to.clone(), bytes));
            // A mapped range must begin at a multiple of eight bytes.
            (self.free, to.1) = (self.free - bytes.next_multiple_of(wgpu::MAP_ALIGNMENT), to.1 + bytes);
        }
        let copied = copies.into_par_iter().map(|(together, from, to, bytes)| {
            let place = from.1..from.1 + bytes.next_multiple_of(wgpu::MAP_ALIGNMENT);
            let (mut view, mut at) =
                (from.0.get_mapped_range_mut(place).map_err(|error| link.fail(error))?, 0);
            for part in together {
                view.slice(at..at + size_of_val(part)).copy_from_slice(bytemuck::cast_slice(part));
                at += size_of_val(part);
            }
            Ok(Command::Transfer { from, to, bytes })
        });
        copied.collect()
    }

    /// Hands the coming submission its chunks.
    pub fn close(&mut self) -> Vec<wgpu::Buffer> {
        self.free = 0;
        self.filling.iter().for_each(wgpu::Buffer::unmap);
        std::mem::take(&mut self.filling)
    }
}

/// Lists of words, end to end, to be taken a stretch at a time.
pub(super) struct Parts<'a, I> {
    begun: &'a [u32],
    others: I,
}

impl<'a, I: Iterator<Item = &'a [u32]>> Parts<'a, I> {
    pub fn new(others: I) -> Self {
        Self { begun: &[], others }
    }

    /// The next words, up to `most` bytes of them, and their bytes.
    pub fn take(&mut self, most: u64) -> Option<(Vec<&'a [u32]>, u64)> {
        let (mut taken, mut bytes) = (Vec::new(), 0);
        while bytes < most
            && let Some(part) = if self.begun.is_empty() { self.others.next() } else { Some(self.begun) }
        {
            let fitting;
            (fitting, self.begun) = part.split_at(part.len().min((most - bytes) as usize / 4));
            bytes += size_of_val(fitting) as u64;
            taken.push(fitting);
        }
        (bytes > 0).then_some((taken, bytes))
    }
}
