//! Buffers, uploads, kernels and read-backs. They take effect in the order of the calls, but only
//! [`Stream::receive`] waits for a result, so the host works while the device does.

use std::ops::Range;

use rayon::prelude::*;
use wgpu::BufferUsages;

use super::link::Link;
use super::pool::{self, Pool};
use super::queue::{Command, Queue};
use super::{Access, Adapter, Buffer, Call, Jobs, Kernel, Limits, Tuning, Usage, wgsl};
use crate::store::Budget;
use crate::units::size;
use crate::{Error, Result};

pub(crate) const CHECKSUM: Kernel =
    Kernel { name: "checksum", text: wgsl!("checksum.wgsl"), buffers: &[Access::Read], grain: 16 << 10 };

/// Uploads go in parts of at most this many words, which the driver's staging memory can recycle.
const UPLOAD_WORDS: usize = 1 << 20;
/// The jobs of one submission. It has at most 65,535 workgroups, so it seldom needs more.
const SCRIPT_BYTES: u64 = 2 << 20;
/// `Status` in shaders/helpers/jobs.wgsl.
const STATUS_BYTES: u64 = 8;

/// Words on their way back to the host.
pub(crate) struct Pending {
    staging: wgpu::Buffer,
    words: usize,
    submission: u64,
    /// The workgroups that must have finished by then.
    launched: u32,
}

pub(crate) struct Stream {
    queue: Queue,
    pool: Pool,
    limits: Limits,
    pub tuning: Tuning,
    timed: bool,
    resident: Budget,
    /// Read-back buffers to use again; pinning host memory is slow.
    spare: Vec<wgpu::Buffer>,
    /// The use of the devices that failed before this one.
    earlier: Usage,
}

impl Stream {
    pub(super) fn open(
        adapter: &'static Adapter,
        limits: Limits,
        tuning: Tuning,
        timed: bool,
    ) -> Result<Self> {
        let mut limits = tuning.piece.map_or(limits, |piece| limits.in_pieces(piece));
        limits.resident = tuning.resident.unwrap_or(limits.resident);
        let (link, mut pool) = (Link::take(adapter)?, Pool::default());
        let mut fixed = |bytes: u64| {
            let raw = pool.allocate(&link, bytes).ok_or_else(|| link.refusal(bytes))?;
            Result::<_>::Ok(pool.lend(raw, None))
        };
        let buffers = [fixed(STATUS_BYTES)?, fixed(SCRIPT_BYTES.min(limits.transfer / 4))?];
        Ok(Self {
            queue: Queue::new(link, buffers, limits.transfer, timed, tuning.faults.mishap),
            pool,
            limits,
            tuning,
            timed,
            resident: Budget::new(limits.resident),
            spare: Vec::new(),
            earlier: Usage::default(),
        })
    }

    /// Starts afresh on a new device, with less memory. Every buffer of the old one must have been dropped.
    pub fn restart(&mut self) -> Result<()> {
        let link = self.queue.link.clone();
        _ = link.fail("it was given up");
        self.close();
        let faults = if self.tuning.lasting { self.tuning.faults } else { Default::default() };
        let (tuning, usage) = (Tuning { faults, ..self.tuning }, self.usage());
        *self = Self::open(link.adapter, self.limits.reduced(), tuning, self.timed)?;
        self.earlier = usage;
        Ok(())
    }

    pub fn usage(&self) -> Usage {
        let mut usage = self.earlier.clone();
        usage.add(&self.queue.usage);
        usage
    }

    /// The most words in one buffer.
    pub fn piece(&self) -> usize {
        self.limits.piece as usize / 4
    }

    /// The most words that cross the bus at once.
    pub fn transfer(&self) -> usize {
        self.limits.transfer as usize / 4
    }

    /// The words that [`Self::keep`] may yet give out.
    pub fn room(&self) -> usize {
        usize::try_from(self.resident.free() / 4).unwrap_or(usize::MAX)
    }

    /// Refuses a board that needs so many words to cross the bus at once.
    pub fn require(&self, words: usize) -> Result<()> {
        if words <= self.transfer() {
            return Ok(());
        }
        Err(Error::Resources(format!(
            "this board needs device buffers of {}, but they are limited to {}; raise --memory and \
             --gpu-memory, or use --backend cpu",
            size(4.0 * words as f64),
            size(self.limits.transfer as f64)
        )))
    }

    /// A spare buffer of up to `most` bytes, or a new one. `None` if the driver refuses.
    fn obtain(&mut self, words: usize, most: u64) -> Result<Option<wgpu::Buffer>> {
        let bytes = pool::rounded(words, self.resident.free()).min(most);
        if let Some(raw) = self.pool.reuse(4 * words as u64, most.min(2 * bytes)) {
            return Ok(Some(raw));
        }
        if self.pool.bytes() + bytes > self.limits.device() && self.pool.has_spare() {
            self.shrink_to(self.limits.device().saturating_sub(bytes))?;
        }
        let refused = self.tuning.faults.refuse_above.is_some_and(|most| bytes > most);
        Ok(self.pool.allocate(&self.queue.link, if refused { 1 << 60 } else { bytes }))
    }

    /// A buffer to work in, of `wanted` words if the limits and the driver allow, and otherwise smaller, down to
    /// `least`. The limits set a few of these aside.
    pub fn working(&mut self, wanted: usize, least: usize) -> Result<Buffer> {
        loop {
            let words = wanted.min(self.piece()).max(least);
            if let Some(raw) = self.obtain(words, self.limits.piece.max(4 * words as u64))? {
                return Ok(self.pool.lend(raw, None));
            }
            self.shrink_to(0)?;
            if words <= least {
                return Err(self.queue.link.refusal(4 * words as u64));
            }
            self.limits = self.limits.in_pieces(4 * (words / 2).max(least) as u64);
        }
    }

    /// A working buffer of so many zeros.
    pub fn zeros(&mut self, words: usize) -> Result<Buffer> {
        let buffer = self.working(words, words)?;
        self.clear(&buffer, words).map(|()| buffer)
    }

    /// A working buffer with these words.
    pub fn upload(&mut self, words: &[u32]) -> Result<Buffer> {
        let buffer = self.working(words.len(), words.len())?;
        self.write(&buffer, 0, [words]).map(|()| buffer)
    }

    /// A buffer for data that stays on the device, if there is room.
    pub fn keep(&mut self, words: usize) -> Result<Option<Buffer>> {
        if words.max(1 << 10) > self.room() || words > self.piece() {
            return Ok(None);
        }
        let Some(raw) = self.obtain(words, self.resident.free().min(self.limits.piece) / 4 * 4)? else {
            // The card is fuller than it seemed. Later levels leave it more slack.
            self.resident = Budget::new(self.resident.used() / 2);
            return Ok(None);
        };
        let lease = self.resident.lease(raw.size());
        Ok(Some(self.pool.lend(raw, Some(lease))))
    }

    /// Tables that every level needs. They take their room from the levels, even if there is too little.
    pub fn tables(&mut self, words: &[u32]) -> Result<Buffer> {
        let raw = self.obtain(words.len(), 4 * words.len().max(1) as u64)?;
        let raw = raw.ok_or_else(|| self.queue.link.refusal(size_of_val(words) as u64))?;
        let lease = self.resident.lease(raw.size());
        let buffer = self.pool.lend(raw, Some(lease));
        self.write(&buffer, 0, [words]).map(|()| buffer)
    }

    /// Frees spare buffers until all take at most so many bytes.
    fn shrink_to(&mut self, bytes: u64) -> Result<()> {
        self.settle()?;
        self.queue.unbind();
        self.pool.shrink_to(bytes);
        Ok(())
    }

    /// Starts the work that is queued.
    pub fn flush(&mut self) -> Result<()> {
        self.queue.submit().map(drop)
    }

    /// Waits for all work.
    pub fn settle(&mut self) -> Result<()> {
        let last = self.queue.submit()?;
        self.queue.wait(last)
    }

    /// Uploads the parts, one after another, from that word of a buffer on.
    pub fn write<'a>(
        &mut self,
        buffer: &Buffer,
        first: usize,
        parts: impl IntoIterator<Item = &'a [u32]>,
    ) -> Result<()> {
        let (most, mut offset) = (UPLOAD_WORDS.min(self.transfer() / 2), 4 * first as u64);
        let mut parts = parts.into_iter().flat_map(|part| part.chunks(most)).peekable();
        while parts.peek().is_some() {
            let (mut together, mut words) = (Vec::new(), 0);
            while let Some(part) = parts.next_if(|part| words + part.len() <= most) {
                words += part.len();
                together.push(part);
            }
            let (link, bytes) = (&self.queue.link, 4 * words as u64);
            let staging = link.allocate(bytes, BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC);
            let staging = staging.ok_or_else(|| link.refusal(bytes))?;
            let (mut view, mut at) = (staging.get_mapped_range_mut(..).map_err(|error| link.fail(error))?, 0);
            for part in together {
                view.slice(at..at + size_of_val(part)).copy_from_slice(bytemuck::cast_slice(part));
                at += size_of_val(part);
            }
            drop(view);
            staging.unmap();
            self.queue.push(
                Command::Transfer { from: (staging, 0), to: (buffer.raw().clone(), offset), bytes },
                bytes,
            )?;
            offset += bytes;
        }
        Ok(())
    }

    /// Zeroes the first words of a buffer.
    pub fn clear(&mut self, buffer: &Buffer, words: usize) -> Result<()> {
        self.queue.push(Command::Clear { buffer: buffer.raw().clone(), start: 0, bytes: 4 * words as u64 }, 0)
    }

    /// Runs a kernel over its jobs.
    pub fn run<const N: usize>(&mut self, call: &Call, jobs: &Jobs<N>) -> Result<()> {
        if jobs.len() == 0 {
            return Ok(());
        }
        let Call { kernel, constants, args, buffers } = *call;
        let fault = self.tuning.faults.in_kernel.filter(|fault| fault.0 == kernel.name);
        let constants = constants.iter().copied().chain(fault.map(|(_, switch)| (switch, 1))).collect();
        let pipeline = self.queue.link.pipeline(kernel, constants, &mut self.queue.usage.start_up_seconds);
        self.queue.dispatch(
            (kernel.name, pipeline),
            args,
            buffers,
            (&jobs.records, jobs.splits(kernel.grain)),
        )
    }

    /// Starts to read some words of a buffer, and after them their checksum and the tally of finished workgroups.
    pub fn read(&mut self, buffer: &Buffer, range: Range<usize>) -> Result<Pending> {
        let (words, bytes, status) = (range.len(), 4 * range.len() as u64, self.queue.status.raw().clone());
        let capacity =
            bytes.next_power_of_two().max(1 << 16).min(self.limits.transfer).max(bytes) + STATUS_BYTES;
        let fits = |spare: &wgpu::Buffer| (bytes + STATUS_BYTES..=4 * capacity).contains(&spare.size());
        let staging = match self.spare.iter().position(fits) {
            Some(at) => Some(self.spare.remove(at)),
            None => {
                self.spare.retain(|spare| spare.size() <= self.limits.transfer / 8);
                self.queue.link.allocate(capacity, BufferUsages::MAP_READ | BufferUsages::COPY_DST)
            }
        };
        let staging = staging.ok_or_else(|| self.queue.link.refusal(capacity))?;
        self.queue.push(Command::Clear { buffer: status.clone(), start: 4, bytes: 4 }, 0)?;
        let call = Call {
            kernel: &CHECKSUM,
            constants: &[],
            args: &[range.start as u32, words as u32],
            buffers: &[buffer],
        };
        self.run(&call, &Jobs::one([], words))?;
        let from = (buffer.raw().clone(), 4 * range.start as u64);
        self.queue.push(Command::Transfer { from, to: (staging.clone(), 0), bytes }, 0)?;
        self.queue.push(
            Command::Transfer { from: (status, 0), to: (staging.clone(), bytes), bytes: STATUS_BYTES },
            0,
        )?;
        let submission = self.queue.submit()?;
        self.queue.usage.downloaded_bytes += bytes + STATUS_BYTES;
        staging.map_async(wgpu::MapMode::Read, ..bytes + STATUS_BYTES, |_| ());
        Ok(Pending { staging, words, submission, launched: self.queue.launched })
    }

    /// Waits for a read, and lends its words to `consume` where they lie.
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
        if status[1] != checksum(data) {
            return Err(link.fail("transfer check failed: what arrived is not what it sent"));
        }
        let outcome = consume(data);
        drop(view);
        staging.unmap();
        self.spare.insert(0, staging);
        self.spare.truncate(4);
        outcome
    }

    /// The first words of a buffer, once all that is queued has ended.
    pub fn fetch(&mut self, buffer: &Buffer, words: usize) -> Result<Vec<u32>> {
        let pending = self.read(buffer, 0..words)?;
        self.receive(pending, |words| Ok(words.to_vec()))
    }

    /// Frees what it can, and lets go of the device.
    fn close(&mut self) {
        _ = self.shrink_to(0);
        self.spare.clear();
        self.queue.link.give_back();
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.close();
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
