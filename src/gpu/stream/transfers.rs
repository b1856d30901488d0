//! Words on their way to the device and back. What comes back is checked.

use std::ops::Range;

use wgpu::BufferUsages;

use super::{STATUS_BYTES, Stream};
use crate::error::{Error, Result};
use crate::gpu::command::Command;
use crate::gpu::{Access, Buffer, Call, Jobs, Kernel, LANES, wgsl};
use crate::runtime::parallel::prelude::*;

pub(crate) const CHECKSUM: Kernel = Kernel {
    name: "checksum",
    text: wgsl!("checksum.wgsl"),
    buffers: &[Access::Read],
    elements_per_workgroup: 16 << 10,
    lanes: LANES,
    fault: "MISCOUNT",
};

/// Words on their way back to the host.
pub(crate) struct Pending {
    staging: wgpu::Buffer,
    words: usize,
    submission: u64,
    /// The workgroups that must have finished by then.
    launched: u32,
}

impl Stream {
    /// Uploads the parts, one after another, from that word of a buffer on.
    pub fn write<'a>(
        &mut self,
        buffer: &Buffer,
        first: usize,
        parts: impl IntoIterator<Item = &'a [u32]>,
    ) -> Result<()> {
        self.queue.upload(parts.into_iter(), (buffer, 4 * first as u64))
    }

    /// A buffer to read so many bytes into. Small ones and large ones are kept apart, so that a level's few words do not
    /// cost the next level its large ones.
    fn read_buffer(&mut self, bytes: u64) -> Result<wgpu::Buffer> {
        let size = bytes.next_power_of_two().max(1 << 16).min(self.limits.transfer).max(bytes) + STATUS_BYTES;
        let spare = self.spare_reads(size).0;
        spare.retain(|spare| spare.size() >= bytes + STATUS_BYTES);
        let (found, link) = (spare.pop(), &self.queue.link);
        let new = || link.allocate(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        found.or_else(new).ok_or_else(|| link.refusal(size))
    }

    /// The spare buffers of that size's kind, and the most that are kept.
    fn spare_reads(&mut self, size: u64) -> (&mut Vec<wgpu::Buffer>, usize) {
        let [small, large] = &mut self.spare;
        if size > self.limits.transfer / 8 { (large, 2) } else { (small, 4) }
    }

    /// Starts to read some words of a buffer, and after them their checksum and the tally of finished workgroups.
    pub fn read(&mut self, buffer: &Buffer, range: Range<usize>) -> Result<Pending> {
        let (words, bytes, status) = (range.len(), 4 * range.len() as u64, self.queue.status.raw().clone());
        let staging = self.read_buffer(bytes)?;
        self.queue.push(Command::Clear { buffer: status.clone(), start: 4, bytes: 4 })?;
        let call = Call {
            kernel: &CHECKSUM,
            constants: &[],
            args: &[range.start as u32, words as u32],
            buffers: &[buffer],
        };
        if self.takes_checksums {
            self.run(&call, &Jobs::one([], words, words))?;
        }
        let from = (buffer.raw().clone(), 4 * range.start as u64);
        self.queue.push(Command::Transfer { from, to: (staging.clone(), 0), bytes })?;
        self.queue.push(Command::Transfer {
            from: (status, 0),
            to: (staging.clone(), bytes),
            bytes: STATUS_BYTES,
        })?;
        let submission = self.queue.submit()?;
        self.queue.usage.downloaded_bytes += bytes + STATUS_BYTES;
        staging.map_async(wgpu::MapMode::Read, ..bytes + STATUS_BYTES, |_| ());
        Ok(Pending { staging, words, submission, launched: self.queue.launched })
    }

    /// Waits for a read, and passes its words to `consume` without a copy.
    pub fn receive<T>(&mut self, pending: Pending, consume: impl FnOnce(&[u32]) -> Result<T>) -> Result<T> {
        let Pending { staging, words, submission, launched } = pending;
        self.queue.wait(submission)?;
        let link = &self.queue.link;
        // A read that had ended before it was mapped is handed over by the next poll.
        link.poll()?;
        let view =
            staging.get_mapped_range(..4 * words as u64 + STATUS_BYTES).map_err(|error| link.fail(error))?;
        let (data, status): (&[u32], &[u32]) = bytemuck::cast_slice(&view).split_at(words);
        // Metal can report work as done that its watchdog has killed.
        if status[0] != launched {
            return Err(
                link.fail(format!("{} of its workgroups did not finish", launched.wrapping_sub(status[0])))
            );
        }
        let (sent, arrived) = (status[1], checksum(data));
        if self.takes_checksums && sent != arrived {
            return Err(Error::check(format!(
                "transfer check failed: the checksum is {sent}, not {arrived}"
            )));
        }
        let outcome = consume(data);
        drop(view);
        staging.unmap();
        let (spare, most) = self.spare_reads(staging.size());
        spare.extend((spare.len() < most).then_some(staging));
        outcome
    }

    /// The first words of a buffer, once all that is queued has ended.
    pub fn fetch(&mut self, buffer: &Buffer, words: usize) -> Result<Vec<u32>> {
        let pending = self.read(buffer, 0..words)?;
        self.receive(pending, |words| Ok(words.to_vec()))
    }
}

/// The twin of shaders/checksum.wgsl.
fn checksum(words: &[u32]) -> u32 {
    const CHUNK: usize = 1 << 18;
    let of_chunk = |(chunk, words): (usize, &[u32])| {
        let placed = words.iter().enumerate().map(|(at, word)| word ^ (chunk * CHUNK + at) as u32);
        placed.fold(0, u32::wrapping_add)
    };
    words.par_chunks(CHUNK).enumerate().map(of_chunk).reduce_with(u32::wrapping_add).unwrap_or(0)
}
