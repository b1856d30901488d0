//! The operations of a submission, and their recording for wgpu.

use super::pipelines::Pipeline;
use super::stopwatch::Stopwatch;

/// What a profile calls the zeroing of buffers.
pub(super) const CLEAR: &str = "clear";

/// One queued operation. Offsets and lengths are in bytes.
pub(super) enum Command {
    Dispatch { name: &'static str, pipeline: Pipeline, group: wgpu::BindGroup, launch: u32, grid: [u32; 2] },
    Clear { buffer: wgpu::Buffer, start: u64, bytes: u64 },
    Transfer { from: (wgpu::Buffer, u64), to: (wgpu::Buffer, u64), bytes: u64 },
}

/// Records the commands, and gives the kernel of each; `None` for a transfer.
pub(super) fn encode(
    encoder: &mut wgpu::CommandEncoder,
    commands: &[Command],
    stopwatch: Option<&Stopwatch>,
) -> Vec<Option<&'static str>> {
    let record = |(at, command): (usize, &Command)| {
        // Only a pass can take a timestamp on every adapter, so empty ones go round the other commands.
        let stamp = |encoder: &mut wgpu::CommandEncoder, start: bool| {
            stopwatch.inspect(|watch| drop(encoder.begin_compute_pass(&watch.stamps(at, start, !start))));
        };
        match command {
            Command::Dispatch { name, pipeline, group, launch, grid } => {
                let timed = stopwatch.map(|watch| watch.stamps(at, true, true));
                let mut pass = encoder.begin_compute_pass(&timed.unwrap_or_default());
                pass.set_pipeline(&pipeline.raw);
                pass.set_bind_group(0, group, &[*launch]);
                pass.dispatch_workgroups(grid[0], grid[1], 1);
                Some(*name)
            }
            Command::Clear { buffer, start, bytes } => {
                stamp(encoder, true);
                encoder.clear_buffer(buffer, *start, Some(*bytes));
                stamp(encoder, false);
                Some(CLEAR)
            }
            Command::Transfer { from, to, bytes } => {
                stamp(encoder, true);
                encoder.copy_buffer_to_buffer(&from.0, from.1, &to.0, to.1, *bytes);
                stamp(encoder, false);
                None
            }
        }
    };
    commands.iter().enumerate().map(record).collect()
}
