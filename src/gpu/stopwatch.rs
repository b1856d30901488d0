//! Times each command of a submission by the device's own clock.

use wgpu::BufferUsages as Usage;

use super::link::Link;
use crate::error::Result;

/// The most commands in a submission. Each takes two of the 4,096 timestamps that a query set can have.
pub(super) const MOST_COMMANDS: usize = 2048;
/// The timestamps are gathered in the status buffer from this byte on, which makes it `STATUS_BYTES` long.
const FIRST_STAMP: u64 = wgpu::QUERY_RESOLVE_BUFFER_ALIGNMENT;
pub(super) const STATUS_BYTES: u64 = FIRST_STAMP + 16 * MOST_COMMANDS as u64;

pub(super) struct Stopwatch {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
}

/// The timestamps of one submission on their way back, and the kernel of each command; `None` for a transfer.
pub(super) struct Timestamps {
    staging: wgpu::Buffer,
    names: Vec<Option<&'static str>>,
}

impl Stopwatch {
    /// `None` if the adapter has no timestamps.
    pub fn new(link: &Link, status: &wgpu::Buffer) -> Option<Self> {
        link.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then_some(())?;
        let count = 2 * MOST_COMMANDS as u32;
        let wanted = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count };
        Some(Self { queries: link.device.create_query_set(&wanted), resolved: status.clone() })
    }

    /// Makes a pass stamp the start of the command with that number, its end, or both.
    pub fn stamps(&self, command: usize, start: bool, end: bool) -> wgpu::ComputePassDescriptor<'_> {
        let writes = wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: start.then_some(2 * command as u32),
            end_of_pass_write_index: end.then_some(2 * command as u32 + 1),
        };
        wgpu::ComputePassDescriptor { label: None, timestamp_writes: Some(writes) }
    }

    /// Ends a submission with the read-back of its timestamps.
    pub fn stop(
        &self,
        link: &Link,
        encoder: &mut wgpu::CommandEncoder,
        names: Vec<Option<&'static str>>,
    ) -> Result<Timestamps> {
        let bytes = 16 * names.len() as u64;
        let staging =
            link.allocate(bytes, Usage::MAP_READ | Usage::COPY_DST).ok_or_else(|| link.refusal(bytes))?;
        encoder.resolve_query_set(&self.queries, 0..2 * names.len() as u32, &self.resolved, FIRST_STAMP);
        encoder.copy_buffer_to_buffer(&self.resolved, FIRST_STAMP, &staging, 0, bytes);
        Ok(Timestamps { staging, names })
    }
}

impl Timestamps {
    /// Call this once the submission has been made.
    pub fn request(&self) {
        self.staging.map_async(wgpu::MapMode::Read, .., |_| ());
    }

    /// Adds the times up, once the submission has ended.
    pub fn record(self, link: &Link, usage: &mut super::Usage) -> Result<()> {
        let view = self.staging.get_mapped_range(..).map_err(|error| link.fail(error))?;
        let (stamps, tick): (&[[u64; 2]], _) =
            (bytemuck::cast_slice(&view), 1e-9 * f64::from(link.queue.get_timestamp_period()));
        for (name, [start, end]) in self.names.into_iter().zip(stamps) {
            *match name {
                Some(kernel) => &mut usage.kernels.entry(kernel).or_default().seconds,
                None => usage.bus_seconds.get_or_insert_default(),
            } += end.saturating_sub(*start) as f64 * tick;
        }
        Ok(())
    }
}
