//! Host memory that the device copies uploads from. Its chunks are all alike, and are used again: a new one is zeroed
//! by wgpu, which may be one more trip over the bus.

use super::link::Link;
use crate::error::Result;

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
    /// No more than `most` bytes are to be under way at once.
    pub fn new(most: u64) -> Self {
        Self {
            chunk_bytes: MOST_CHUNK_BYTES.min(most / 64 * 8),
            filling: Vec::new(),
            free: 0,
            idle: Vec::new(),
        }
    }

    /// The most words that [`Self::put`] takes next.
    pub fn room(&self) -> usize {
        (if self.free == 0 { self.chunk_bytes } else { self.free }) as usize / 4
    }

    /// The memory that the coming submission holds.
    pub fn bytes(&self) -> u64 {
        self.filling.len() as u64 * self.chunk_bytes
    }

    /// Copies the parts, which have so many bytes, and gives their chunk and their place in it.
    pub fn put(&mut self, link: &Link, parts: &[&[u32]], bytes: u64) -> Result<(wgpu::Buffer, u64)> {
        if self.free == 0 {
            let usage = wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC;
            let chunk = self.idle.pop().or_else(|| link.allocate(self.chunk_bytes, usage));
            self.filling.push(chunk.ok_or_else(|| link.refusal(self.chunk_bytes))?);
            self.free = self.chunk_bytes;
        }
        let (chunk, first) = (&self.filling[self.filling.len() - 1], self.chunk_bytes - self.free);
        // A mapped range must begin at a multiple of eight bytes.
        let taken = bytes.next_multiple_of(wgpu::MAP_ALIGNMENT);
        let mut view = chunk.get_mapped_range_mut(first..first + taken).map_err(|error| link.fail(error))?;
        let mut at = 0;
        for &part in parts {
            view.slice(at..at + size_of_val(part)).copy_from_slice(bytemuck::cast_slice(part));
            at += size_of_val(part);
        }
        self.free -= taken;
        Ok((chunk.clone(), first))
    }

    /// Hands the coming submission its chunks.
    pub fn close(&mut self) -> Vec<wgpu::Buffer> {
        self.free = 0;
        self.filling.iter().for_each(wgpu::Buffer::unmap);
        std::mem::take(&mut self.filling)
    }
}
