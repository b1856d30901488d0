//! Gives out device memory within the limits, and makes do when the driver has less than it seemed to.

use super::Stream;
use crate::gpu::tuning::Faults;
use crate::gpu::{Buffer, Limits};
use crate::units::{size, size_option};
use crate::{Error, Result};

/// The least size, in bytes. Small buffers are then all alike, and any can stand in for another.
const LEAST_BYTES: u64 = 4 << 10;

impl Stream {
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
            "this board needs device buffers of {}, but they are limited to {}; raise `Options::gpu_memory` to {}, and more \
             `Options::memory` if that is not enough, or use `Method::Hash` or `Backend::Cpu`",
            size(4.0 * words as f64),
            size(self.limits.transfer as f64),
            size_option(Limits::device_for(4 * words as u64))
        )))
    }

    /// A spare buffer or a new one, of up to `most` bytes. `None` if the driver refuses.
    fn obtain(&mut self, words: usize, most: u64) -> Result<Option<wgpu::Buffer>> {
        // A power of two is the likeliest to be used again. Once room grows short, there are eight sizes to a doubling.
        let least = (4 * words as u64).max(LEAST_BYTES);
        let (bytes, slack) = match 2 * (self.resident.used() + least) <= self.resident.limit() {
            true => (least.next_power_of_two(), least),
            false => (least.next_multiple_of(1 << (least.ilog2() - 3)), least / 8),
        };
        if let Some(raw) = self.pool.reuse(4 * words as u64, most.min(bytes + slack)) {
            return Ok(Some(raw));
        }
        let bytes = bytes.min(most);
        if self.pool.bytes() + bytes > self.limits.device() && self.pool.has_spare() {
            self.shrink_to(self.limits.device().saturating_sub(bytes))?;
        }
        loop {
            let Faults { refuse_above, capacity, .. } = self.tuning.faults;
            let refused = refuse_above.is_some_and(|most| bytes > most)
                || capacity.is_some_and(|most| self.pool.bytes() + bytes > most);
            let raw = self.pool.allocate(&self.queue.link, if refused { 1 << 60 } else { bytes });
            if raw.is_some() || !self.pool.has_spare() {
                return Ok(raw);
            }
            self.shrink_to(0)?;
        }
    }

    /// A buffer to work in, of `wanted` words if the limits and the driver allow, and otherwise smaller, down to
    /// `least`. The limits set a few of these aside.
    pub fn working(&mut self, wanted: usize, least: usize) -> Result<Buffer> {
        loop {
            let words = wanted.min(self.piece()).max(least);
            if let Some(raw) = self.obtain(words, self.limits.piece.max(4 * words as u64))? {
                return Ok(self.pool.lend(raw, None));
            }
            if self.give_way() {
                continue;
            }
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
        if words.max(LEAST_BYTES as usize / 4) > self.room() || words > self.piece() {
            self.ballast.clear();
            return Ok(None);
        }
        // Levels must not take the last of a card that is fuller than it seemed, or they would have no way out.
        let is_large = self.resident.used() + 4 * words as u64 > self.limits.piece;
        for bytes in [self.limits.piece, self.limits.transfer]
            .into_iter()
            .skip(self.ballast.len())
            .filter(|_| is_large)
        {
            let Some(raw) = self.obtain(bytes as usize / 4, bytes)? else { break };
            self.ballast.push(self.pool.lend(raw, None));
        }
        let Some(raw) = self.obtain(words, self.resident.free().min(self.limits.piece) / 4 * 4)? else {
            self.give_way();
            return Ok(None);
        };
        let lease = self.resident.lease(raw.size());
        Ok(Some(self.pool.lend(raw, Some(lease))))
    }

    /// After a refusal, leaves later levels three quarters of what is kept now. Says whether that frees any ballast.
    fn give_way(&mut self) -> bool {
        let (used, given_up) =
            (self.resident.used(), self.given_up.take().map_or(0, |(bytes, _lease)| bytes));
        let bytes = self.resident.limit().saturating_sub((used - given_up) / 4 * 3).max(given_up);
        self.given_up = Some((bytes, self.resident.lease(bytes)));
        !std::mem::take(&mut self.ballast).is_empty()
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
    pub(super) fn shrink_to(&mut self, bytes: u64) -> Result<()> {
        self.settle()?;
        self.queue.unbind();
        self.pool.shrink_to(bytes);
        Ok(())
    }
}
