//! Device buffers, which are used again once dropped: a driver takes milliseconds to map a large one.
//!
//! The queue runs in order, so a buffer can be given out again while work on it is still queued.

use std::ops::RangeInclusive;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use wgpu::BufferUsages as Usage;

use super::link::Link;
use super::tuning::Faults;
use crate::runtime::{Lease, lock};

pub(super) const USAGE: Usage = Usage::STORAGE.union(Usage::COPY_SRC).union(Usage::COPY_DST);

/// Dropped buffers.
type Spare = Arc<Mutex<Vec<wgpu::Buffer>>>;

/// Device memory, in 32-bit words, with anything in it at first. Clones share it.
#[derive(Clone)]
pub(crate) struct Buffer(Arc<Allocation>);

struct Allocation {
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

impl Drop for Allocation {
    fn drop(&mut self) {
        lock(&self.spare).push(self.raw.clone());
    }
}

/// Buffers of one size that another thread is allocating.
struct Order {
    size: u64,
    /// How many have yet to be collected.
    left: u64,
    arrivals: Receiver<wgpu::Buffer>,
    thread: JoinHandle<()>,
}

pub(super) struct Pool {
    link: Arc<Link>,
    pub faults: Faults,
    spare: Spare,
    order: Option<Order>,
    /// The bytes of all buffers: in use, spare or on order.
    pub bytes: u64,
    /// How many have been made or ordered.
    pub made: u64,
}

impl Pool {
    pub fn new(link: Arc<Link>) -> Self {
        Self { link, faults: Faults::default(), spare: Spare::default(), order: None, bytes: 0, made: 0 }
    }

    /// Whether a buffer with such a size is spare or on order.
    pub fn has_spare(&self, sizes: RangeInclusive<u64>) -> bool {
        self.order.as_ref().is_some_and(|order| sizes.contains(&order.size))
            || lock(&self.spare).iter().any(|raw| sizes.contains(&raw.size()))
    }

    /// The smallest spare buffer with such a size, or else one that is on order.
    pub fn reuse(&mut self, sizes: RangeInclusive<u64>) -> Option<wgpu::Buffer> {
        let mut spare = lock(&self.spare);
        let fitting = (0..spare.len()).filter(|&at| sizes.contains(&spare[at].size()));
        let found = fitting.min_by_key(|&at| spare[at].size()).map(|at| spare.swap_remove(at));
        drop(spare);
        found.or_else(|| self.has_spare(sizes).then(|| self.collect())?)
    }

    /// The size to ask the driver for. Where a test wants a refusal, it is one that no driver grants.
    fn asked(&self, size: u64, total: u64) -> u64 {
        let is_past = |bytes: u64, most: Option<u64>| most.is_some_and(|most| bytes > most);
        if is_past(size, self.faults.refuse_above) || is_past(total, self.faults.capacity) {
            1 << 60
        } else {
            size
        }
    }

    pub fn allocate(&mut self, size: u64, usage: Usage) -> Option<wgpu::Buffer> {
        let raw = self.link.allocate(self.asked(size, self.bytes + size), usage)?;
        (self.bytes, self.made) = (self.bytes + size, self.made + 1);
        Some(raw)
    }

    /// Starts to allocate `count` buffers on another thread, or as many as the driver grants.
    pub fn order(&mut self, size: u64, count: u64) {
        self.collect_all();
        let sizes = Vec::from_iter((1..=count).map(|number| self.asked(size, self.bytes + number * size)));
        let (link, (sender, arrivals)) = (self.link.clone(), mpsc::channel());
        let allocate = move || {
            _ = sizes.into_iter().try_for_each(|size| sender.send(link.allocate(size, USAGE)?).ok());
        };
        // Without the thread, each is allocated when it is needed.
        if let Ok(thread) = std::thread::Builder::new().spawn(allocate) {
            self.order = Some(Order { size, left: count, arrivals, thread });
            (self.bytes, self.made) = (self.bytes + count * size, self.made + count);
        }
    }

    /// Waits for the next buffer of the order. If there is none, that closes the order.
    fn collect(&mut self) -> Option<wgpu::Buffer> {
        let order = self.order.as_mut()?;
        if let Ok(raw) = order.arrivals.recv() {
            order.left -= 1;
            return Some(raw);
        }
        let Order { size, left, thread, .. } = self.order.take()?;
        (self.bytes, self.made) = (self.bytes - left * size, self.made - left);
        _ = thread.join();
        None
    }

    fn collect_all(&mut self) {
        while let Some(raw) = self.collect() {
            lock(&self.spare).push(raw);
        }
    }

    pub fn wrap(&self, raw: wgpu::Buffer, lease: Option<Lease>) -> Buffer {
        Buffer(Arc::new(Allocation { raw, spare: self.spare.clone(), _lease: lease }))
    }

    /// Gives up spare buffers, the largest first, until the pool takes at most `bytes`.
    pub fn shed(&mut self, bytes: u64) -> Vec<wgpu::Buffer> {
        self.collect_all();
        let (mut spare, mut shed) = (lock(&self.spare), Vec::new());
        spare.sort_by_key(wgpu::Buffer::size);
        while let Some(raw) = spare.pop_if(|_| self.bytes > bytes) {
            self.bytes -= raw.size();
            shed.push(raw);
        }
        shed
    }
}
