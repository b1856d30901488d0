//! Words on their way to the device and back. What comes back is checked.

use std::ops::Range;

use rayon::prelude::*;
use wgpu::BufferUsages;

use super::{STATUS_BYTES, Stream};
use crate::error::{Error, Result};
use crate::gpu::queue::Command;
use crate::gpu::{Access, Buffer, Call, Jobs, Kernel, LANES, wgsl};

pub(crate) const CHECKSUM: Kernel = Kernel {
    name: "checksum",
    text: wgsl!("checksum.wgsl"),
    buffers: &[Access::Read],
    elements_per_workgroup: 16 << 10,
    lanes: LANES,
    fault: "MISCOUNT",
};

/// How many small buffers to read into are kept for use again, and how many large ones.
const SPARE_READS: [u8; 2] = [4, 2];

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

    /// The most bytes of a small buffer to read into. Larger reads all get a whole transfer, so any can use another's.
    fn small_read(&self) -> u64 {
        self.limits.transfer / 16
    }

    /// Starts to read some words of a buffer, and after them their checksum and the tally of finished workgroups.
    pub fn read(&mut self, buffer: &Buffer, range: Range<usize>) -> Result<Pending> {
        let (words, bytes, status) = (range.len(), 4 * range.len() as u64, self.queue.status.raw().clone());
        let rounded = bytes.next_power_of_two().max(1 << 16);
        let capacity = if rounded > self.small_read() { self.limits.transfer } else { rounded };
        let capacity = capacity.max(bytes) + STATUS_BYTES;
        let fits = |spare: &wgpu::Buffer| (bytes + STATUS_BYTES..=4 * capacity).contains(&spare.size());
        let staging = match self.spare.iter().position(fits) {
            Some(at) => Some(self.spare.remove(at)),
            None => self.queue.link.allocate(capacity, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
        };
        let staging = staging.ok_or_else(|| self.queue.link.refusal(capacity))?;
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
        self.spare.insert(0, staging);
        let (small, mut left) = (self.small_read() + STATUS_BYTES, SPARE_READS);
        self.spare.retain(|spare| {
            let left = &mut left[usize::from(spare.size() > small)];
            left.checked_sub(1).map(|fewer| *left = fewer).is_some()
        });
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
    words.par_chunks(CHUNK).enumerate().map(of_chunk).reduce(|| 0, u32::wrapping_add)
}
