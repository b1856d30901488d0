//! Gathers commands into few submissions, and waits for those.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::command::{CLEAR, Command, encode};
use super::link::Link;
use super::pipelines::{LAUNCH_BYTES, Pipeline};
use super::staging::{Parts, Staging};
use super::stopwatch::{MOST_COMMANDS, Stopwatch, Timestamps};
use super::tuning::DeviceFault;
use super::{Buffer, Usage};
use crate::error::Result;
use crate::runtime::Deadline;

/// Workgroups in one submission. Windows resets a GPU that is busy with one for two seconds.
const SUBMISSION_GROUPS: usize = 65_535;
/// How far the host may run ahead. Each submission holds a little memory until it ends.
const SUBMISSIONS_AHEAD: usize = 1024;
/// [`SUBMISSION_GROUPS`] and [`SUBMISSIONS_AHEAD`] for a run that may have to stop, on a card and on a software
/// adapter. Work cannot be taken back, so no more is handed over than ends within about a second.
const STOPPABLE: (usize, usize) = (SUBMISSION_GROUPS, 16);
const STOPPABLE_IN_SOFTWARE: (usize, usize) = (512, 2);
/// How long one submission may take. A software adapter needs seconds for what a card does in milliseconds.
const PATIENCE: Duration = Duration::from_secs(60);
const SOFTWARE_PATIENCE: Duration = Duration::from_secs(600);
/// Bind groups that are kept for use again.
const MOST_BIND_GROUPS: usize = 4096;
const LAUNCH_WORDS: usize = LAUNCH_BYTES as usize / 4;

/// A submission that may not have ended.
struct InFlight {
    serial: u64,
    index: wgpu::SubmissionIndex,
    /// The host memory that its uploads hold, in these chunks.
    staged: u64,
    chunks: Vec<wgpu::Buffer>,
    timestamps: Option<Timestamps>,
}

pub(super) struct Queue {
    pub link: Arc<Link>,
    pub usage: Usage,
    /// No kernel is queued after this.
    pub deadline: Deadline,
    /// The most workgroups in a submission, and the most unfinished submissions.
    most: (usize, usize),
    /// The workgroups launched so far, modulo 2^32.
    pub launched: u32,
    /// Binding 2 of every kernel: `Status` in shaders/helpers/jobs.wgsl.
    pub status: Buffer,
    /// Bindings 0 and 1: the arguments and the jobs of one submission's dispatches.
    script_buffer: Buffer,
    script: Vec<u32>,
    commands: Vec<Command>,
    groups: usize,
    staging: Staging,
    /// The most memory that unfinished submissions may hold for their uploads.
    most_staged: u64,
    bind_groups: FxHashMap<(wgpu::BindGroupLayout, Vec<wgpu::Buffer>), wgpu::BindGroup>,
    in_flight: VecDeque<InFlight>,
    stopwatch: Option<Stopwatch>,
    device_fault: Option<(DeviceFault, u64)>,
}

/// The bytes that are staged at a time.
fn batch_bytes(most_staged: u64) -> u64 {
    most_staged / 64 * 8
}

impl Queue {
    pub fn new(
        link: Arc<Link>,
        [status, script_buffer]: [Buffer; 2],
        most_staged: u64,
        timed: bool,
        device_fault: Option<(DeviceFault, u64)>,
        deadline: Deadline,
    ) -> Self {
        let stopwatch = timed.then(|| Stopwatch::new(&link, status.raw())).flatten();
        Self {
            usage: Usage { bus_seconds: stopwatch.as_ref().map(|_| 0.0), ..Usage::default() },
            most: match (deadline.can_pass(), link.adapter.is_software()) {
                (false, _) => (SUBMISSION_GROUPS, SUBMISSIONS_AHEAD),
                (true, false) => STOPPABLE,
                (true, true) => STOPPABLE_IN_SOFTWARE,
            },
            deadline,
            link,
            launched: 0,
            status,
            script_buffer,
            script: Vec::new(),
            commands: Vec::new(),
            groups: 0,
            staging: Staging::new(batch_bytes(most_staged)),
            most_staged,
            bind_groups: FxHashMap::default(),
            in_flight: VecDeque::new(),
            stopwatch,
            device_fault,
        }
    }

    /// Queues the upload of the parts, one after another, to that byte of a buffer.
    pub fn upload<'a>(
        &mut self,
        parts: impl Iterator<Item = &'a [u32]>,
        (buffer, mut offset): (&Buffer, u64),
    ) -> Result<()> {
        let mut parts = Parts::new(parts);
        while let Some((batch, bytes)) = parts.take(batch_bytes(self.most_staged)) {
            self.commands.extend(self.staging.put(&self.link, &batch, (buffer.raw().clone(), offset))?);
            (offset, self.usage.uploaded_bytes) = (offset + bytes, self.usage.uploaded_bytes + bytes);
            self.submit_if_full()?;
        }
        Ok(())
    }

    pub fn push(&mut self, command: Command) -> Result<()> {
        if let Command::Clear { bytes, .. } = command {
            let clear = self.usage.kernels.entry(CLEAR).or_default();
            (clear.dispatches, clear.bytes) = (clear.dispatches + 1, clear.bytes + bytes);
        }
        self.commands.push(command);
        self.submit_if_full()
    }

    /// Leaves room for a batch of uploads, which has at most 33 chunks.
    fn submit_if_full(&mut self) -> Result<()> {
        if self.commands.len() >= MOST_COMMANDS / 2 || 2 * self.staging.bytes() >= self.most_staged {
            self.submit()?;
        }
        Ok(())
    }

    /// Queues `splits` workgroups for each job.
    pub fn dispatch<const N: usize>(
        &mut self,
        (name, pipeline): (&'static str, Pipeline),
        args: &[u32],
        buffers: &[&Buffer],
        (jobs, splits): (&[[u32; N]], usize),
    ) -> Result<()> {
        let (group, splits, mut done) = (self.bind(&pipeline, buffers), splits.min(SUBMISSION_GROUPS), 0);
        while done < jobs.len() {
            self.deadline.check()?;
            let launch = self.script.len().next_multiple_of(LAUNCH_WORDS);
            let room = self.script_buffer.words().saturating_sub(launch + LAUNCH_WORDS) / N.max(1);
            let groups = self.most.0.max(splits).saturating_sub(self.groups);
            let count = (jobs.len() - done).min(room).min(groups / splits);
            if count == 0 {
                self.submit()?;
                continue;
            }
            self.script.resize(launch, 0);
            self.script.extend([launch + 4 + args.len(), N, done, splits].map(|word| word as u32));
            self.script.extend(args);
            self.script.extend(jobs[done..][..count].as_flattened());
            (done, self.groups) = (done + count, self.groups + count * splits);
            self.usage.kernels.entry(name).or_default().dispatches += 1;
            self.launched = self.launched.wrapping_add((count * splits) as u32);
            let (launch, grid) = (4 * launch as u32, [splits as u32, count as u32]);
            self.push(Command::Dispatch {
                name,
                pipeline: pipeline.clone(),
                group: group.clone(),
                launch,
                grid,
            })?;
        }
        Ok(())
    }

    fn bind(&mut self, pipeline: &Pipeline, buffers: &[&Buffer]) -> wgpu::BindGroup {
        if self.bind_groups.len() == MOST_BIND_GROUPS {
            self.unbind();
        }
        let key = (pipeline.layout.clone(), buffers.iter().map(|buffer| buffer.raw().clone()).collect());
        let group = self.bind_groups.entry(key).or_insert_with_key(|(layout, buffers)| {
            let script = self.script_buffer.raw();
            let launch =
                wgpu::BufferBinding { buffer: script, offset: 0, size: wgpu::BufferSize::new(LAUNCH_BYTES) };
            let storage = [script, self.status.raw()].into_iter().chain(buffers);
            let resources = [wgpu::BindingResource::Buffer(launch)]
                .into_iter()
                .chain(storage.map(wgpu::Buffer::as_entire_binding));
            let entries: Vec<_> = (0..)
                .zip(resources)
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
                .collect();
            self.link.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries: &entries,
            })
        });
        group.clone()
    }

    /// Lets go of the buffers that kernels have been bound to.
    pub fn unbind(&mut self) {
        self.bind_groups.clear();
    }

    /// Submits what is queued, and gives the number of the last submission.
    pub fn submit(&mut self) -> Result<u64> {
        if self.commands.is_empty() {
            return Ok(self.usage.submissions);
        }
        self.usage.submissions += 1;
        let (link, serial) = (self.link.clone(), self.usage.submissions);
        if matches!(self.device_fault, Some((DeviceFault::Destroyed, at)) if at == serial) {
            link.device.destroy();
        }
        let commands = std::mem::take(&mut self.commands);
        let script = self.staging.put(&link, &[&self.script], (self.script_buffer.raw().clone(), 0))?;
        self.usage.uploaded_bytes += size_of_val(&self.script[..]) as u64;
        self.script.clear();
        let (staged, chunks) = (self.staging.bytes(), self.staging.close());
        let (index, timestamps) = link.catch_loss(|| {
            let mut encoder = link.device.create_command_encoder(&Default::default());
            encode(&mut encoder, &script, None);
            let names = encode(&mut encoder, &commands, self.stopwatch.as_ref());
            let timestamps =
                self.stopwatch.as_ref().map(|watch| watch.stop(&link, &mut encoder, names)).transpose()?;
            let index = link.queue.submit([encoder.finish()]);
            timestamps.iter().for_each(Timestamps::request);
            Result::<_>::Ok((index.ok_or_else(|| link.fail("it refused a submission"))?, timestamps))
        })??;
        self.groups = 0;
        chunks.iter().for_each(|chunk| chunk.map_async(wgpu::MapMode::Write, .., |_| ()));
        self.in_flight.push_back(InFlight { serial, index, staged, chunks, timestamps });
        if self.in_flight.len() > self.most.1
            || self.in_flight.iter().map(|work| work.staged).sum::<u64>() > self.most_staged
        {
            // The device keeps the later half to work on meanwhile.
            self.wait(self.in_flight[(self.in_flight.len() - 1) / 2].serial)?;
        }
        link.check().map(|()| serial)
    }

    /// Waits for the submissions up to that number. Each has its own time-out.
    pub fn wait(&mut self, serial: u64) -> Result<()> {
        let patience = if self.link.adapter.is_software() { SOFTWARE_PATIENCE } else { PATIENCE };
        let ending = self.in_flight.partition_point(|work| work.serial <= serial);
        self.usage.waits += u64::from(ending > 0);
        for InFlight { serial, index, timestamps, chunks, .. } in self.in_flight.drain(..ending) {
            match self.device_fault {
                Some((DeviceFault::PollPanics, at)) if at == serial => {
                    self.link.catch_loss(|| panic!("the device was lost"))?
                }
                Some((DeviceFault::Hangs, at)) if at == serial => return Err(self.link.hung(patience)),
                _ => self.link.wait(index, patience)?,
            }
            timestamps.map_or(Ok(()), |timestamps| timestamps.record(&self.link, &mut self.usage))?;
            self.staging.idle.extend(chunks);
        }
        self.link.check()
    }
}
