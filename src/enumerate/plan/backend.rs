//! Decides whether a plan runs on a GPU, and opens it.

use std::sync::Arc;

use crate::cluster::Team;
use crate::enumerate::plan::Plan;
use crate::enumerate::walk::session::Allowance;
use crate::enumerate::{Backend, Options};
use crate::gpu::{self, Adapter, Gpu, Limits};
use crate::{Error, Result};

/// Loading a driver and compiling the shaders takes up to a second. A job that the CPU would finish in less
/// than this many seconds cannot win that back.
const REPAYS_START_UP: f64 = 3.0;

impl Plan {
    /// The adapter that the plan would take, and how many ranks share it. A small job loads no driver.
    pub(crate) fn adapter(&self, options: &Options) -> Result<Option<(&'static Adapter, usize)>> {
        let ranks = Team::current().on_machine();
        let has_room = || self.allowance.require(Limits::LEAST_HOST, "for a GPU's driver and buffers");
        match self.backend {
            Backend::Gpu => {
                has_room().map_err(|error| Error::Input(format!("{error}, or use --backend cpu")))?;
                gpu::choose(options.device.as_deref(), ranks).map(Some)
            }
            Backend::Auto if self.estimate.seconds >= REPAYS_START_UP && has_room().is_ok() => {
                Ok(gpu::hardware(ranks))
            }
            _ => Ok(None),
        }
    }
}

/// The plan's GPU, if it takes one, and its allowance with the GPU's share of the host's memory set aside.
pub(in crate::enumerate) fn open(plan: &Plan, options: &Options) -> Result<(Option<Arc<Gpu>>, Allowance)> {
    let allowance = plan.allowance;
    let Some((adapter, sharing)) = plan.adapter(options)? else { return Ok((None, allowance)) };
    let limits = Limits::new(adapter, options.gpu_memory, sharing, allowance.memory - allowance.overhead())?;
    match Gpu::open(adapter, limits, options.tuning) {
        Ok(gpu) => Ok((Some(Arc::new(gpu)), Allowance { for_gpu: limits.host, ..allowance })),
        Err(error) if plan.backend == Backend::Auto => {
            options.note(&format!("{error}; going on with the CPU"));
            Ok((None, allowance))
        }
        Err(error) => Err(error),
    }
}
