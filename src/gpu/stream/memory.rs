//! Gives out device memory within the limits, and makes do when the driver has less than it seemed to.

use super::Stream;
use crate::error::{Error, Remedy, Result, Setting};
use crate::gpu::{Buffer, Limits, pool};
use crate::runtime::Lease;
use crate::units::{size, size_option};

/// The least and the most bytes of a small buffer. Small ones are all alike, so that any can stand in for another.
const SMALL_BYTES: (u64, u64) = (4 << 10, 2 << 20);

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
        Err(Error::resources(format!(
            "this board needs device buffers of {}, but they are limited to {}",
            size(4.0 * words as f64),
            size(self.limits.transfer as f64)
        ))
        .or(Remedy::RaiseTo(Setting::GpuMemory, size_option(Limits::device_for(4 * words as u64))))
        .or(Remedy::give(Setting::Memory, "more too if that is not enough"))
        .or(Remedy::set(Setting::Method, "hash"))
        .or(Remedy::set(Setting::Backend, "cpu")))
    }

    /// Takes all but `bytes` of [`Self::room`] away, until the lease is dropped.
    pub fn leave_room(&self, bytes: u64) -> Lease {
        self.resident.lease(self.resident.free().saturating_sub(bytes))
    }

    fn small_bytes(&self) -> u64 {
        (self.limits.piece / 64 / 256 * 256).clamp(SMALL_BYTES.0, SMALL_BYTES.1)
    }

    /// Starts to allocate `count` buffers of `words` words on another thread, unless they are small. `is_all` says
    /// that the run will need no others; a spare one may then stand in for a small working buffer.
    pub fn order(&mut self, words: usize, count: usize, is_all: bool) {
        if 4 * words as u64 > self.small_bytes() {
            let bytes = self.rounded(words).min(self.limits.piece);
            self.pool.order(bytes, count as u64);
            self.stand_in = if is_all { bytes } else { 0 };
        }
    }

    /// The bytes of a new buffer for so many words. There are eight sizes to a doubling, so that it may be used again.
    fn rounded(&self, words: usize) -> u64 {
        match 4 * words as u64 {
            bytes if bytes <= self.small_bytes() => self.small_bytes(),
            bytes => bytes.next_multiple_of(1 << (bytes.ilog2() - 3)),
        }
    }

    /// A spare buffer or a new one, of up to `most` bytes. `None` if the driver refuses.
    fn obtain(&mut self, words: usize, most: u64) -> Result<Option<wgpu::Buffer>> {
        let (least, bytes) = (4 * words as u64, self.rounded(words).min(most));
        let is_roomy = 2 * (self.resident.used() + bytes) <= self.resident.limit();
        let slack = if is_roomy { bytes } else { bytes / 8 };
        if let Some(raw) = self.pool.reuse(least..=most.min(bytes + slack)) {
            return Ok(Some(raw));
        }
        self.queue.usage.regrown += u64::from(self.pool.has_spare(self.small_bytes() + 1..=least));
        self.allocate(bytes)
    }

    /// A new buffer. Spare ones are freed if the limit or the driver requires it.
    fn allocate(&mut self, bytes: u64) -> Result<Option<wgpu::Buffer>> {
        let has_spare = |stream: &Self| stream.pool.has_spare(0..=u64::MAX);
        if self.pool.bytes + bytes > self.limits.device() && has_spare(self) {
            self.shrink_to(self.limits.device().saturating_sub(bytes))?;
        }
        loop {
            let raw = self.pool.allocate(bytes, pool::USAGE);
            if raw.is_some() || !has_spare(self) {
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
            if let Some(raw) = self.pool.reuse(4 * words as u64..=self.stand_in) {
                return Ok(self.pool.wrap(raw, None));
            }
            if let Some(raw) = self.obtain(words, self.limits.piece.max(4 * words as u64))? {
                return Ok(self.pool.wrap(raw, None));
            }
            self.give_way();
            if words <= least {
                return Err(self.queue.link.refusal(4 * words as u64));
            }
            self.limits = self.limits.in_pieces(4 * (words / 2).max(least) as u64);
        }
    }

    /// A working buffer for words that pass through the device. Such buffers come in few sizes, since a full card must free
    /// one to allocate another.
    pub fn passage(&mut self, words: usize) -> Result<Buffer> {
        let sizes = [words.min(self.transfer() / 16), self.transfer(), self.piece()];
        let size = sizes.into_iter().find(|&size| size >= words).unwrap_or(words);
        match self.obtain(size, self.limits.piece.max(4 * size as u64))? {
            Some(raw) => Ok(self.pool.wrap(raw, None)),
            None => self.working(words, words),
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
        if words.max(SMALL_BYTES.0 as usize / 4) > self.room() || words > self.piece() {
            return Ok(None);
        }
        let Some(raw) = self.obtain(words, self.resident.free().min(self.limits.piece) / 4 * 4)? else {
            self.give_way();
            return Ok(None);
        };
        let lease = self.resident.lease(raw.size());
        Ok(Some(self.pool.wrap(raw, Some(lease))))
    }

    /// After a refusal, leaves later levels three quarters of what is kept now.
    fn give_way(&mut self) {
        let (used, given_up) =
            (self.resident.used(), self.given_up.take().map_or(0, |(bytes, _lease)| bytes));
        let bytes = self.resident.limit().saturating_sub((used - given_up) / 4 * 3).max(given_up);
        self.given_up = Some((bytes, self.resident.lease(bytes)));
    }

    /// The limits for a second try: half of what the levels had here, which may be less than they were allowed.
    pub fn limits_for_retry(&self) -> Limits {
        let given_up = self.given_up.as_ref().map_or(0, |(bytes, _)| *bytes);
        Limits { resident: self.limits.resident - given_up, ..self.limits }.reduced()
    }

    /// Tables that every level needs, end to end. They take their room from the levels, even if there is too little.
    pub fn tables(&mut self, parts: &[&[u32]]) -> Result<Buffer> {
        let bytes = 4 * parts.iter().map(|part| part.len() as u64).sum::<u64>().max(1);
        let raw = self.pool.reuse(bytes..=bytes).map_or_else(|| self.allocate(bytes), |raw| Ok(Some(raw)))?;
        let raw = raw.ok_or_else(|| self.queue.link.refusal(bytes))?;
        let buffer = self.pool.wrap(raw, Some(self.resident.lease(bytes)));
        self.write(&buffer, 0, parts.iter().copied()).map(|()| buffer)
    }

    /// Frees spare buffers until all take at most so many bytes.
    fn shrink_to(&mut self, bytes: u64) -> Result<()> {
        self.settle()?;
        self.queue.unbind();
        self.pool.shed(bytes).iter().for_each(wgpu::Buffer::destroy);
        Ok(())
    }
}
