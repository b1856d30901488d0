//! Times the first levels of a job on either back end, so that `auto` can choose between them.

use super::setup::{Device, with_enumerator};
use crate::board::Problem;
use crate::cluster::Team;
use crate::enumerate::plan::Plan;
use crate::enumerate::plan::backend::{AdapterShare, Choice};
use crate::enumerate::profile::DRIVER;
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::Walk;
use crate::enumerate::walk::enumerator::{Enumerator, Figures, Seed};
use crate::enumerate::walk::session::{Session, Shared};
use crate::enumerate::walk::stage::Stage;
use crate::error::{Error, Result};
use crate::gpu::Tuning;
use crate::runtime::Context;

/// Where a plan would run.
pub(crate) fn choose_backend(problem: &Problem, plan: &Plan, context: &Context) -> Result<Choice> {
    choose(problem, plan, context, &Shared::new(0.0)).map(|(choice, _)| choice)
}

/// As [`choose_backend`], and gives the device too if a trial has opened it. That device has the board's tables,
/// and its kernels are tested.
pub(super) fn choose(
    problem: &Problem,
    plan: &Plan,
    context: &Context,
    shared: &Shared,
) -> Result<(Choice, Option<Device>)> {
    let (unrecorded, mut opened) =
        (&context.changed(|options| (options.work_dir, options.progress) = (None, None)), None);
    shared.enter(DRIVER);
    let time = |opened: &mut Option<Device>, card: AdapterShare, on_gpu: bool, steps: usize| {
        let device = match opened.take() {
            Some(device) => opened.insert(device),
            None => opened.insert(Device::for_plan(card, (problem, plan), context, shared)?),
        };
        if let Some(failure) = Tuning::of(context).record().failed_check(&card.0.info.name) {
            return Err(Error::gpu(format!("it has failed a check before ({failure})")));
        }
        // If the widest levels will have to stream, so must the trial's.
        let streams = steps > 0 && (device.limits.resident as f64) < 2.0 * plan.workload.widest_bytes;
        let _room = streams.then(|| device.gpu.stream().leave_room(device.limits.transfer.min(8 << 20)));
        let gpu = on_gpu.then(|| device.gpu.clone());
        Session::run(problem, (unrecorded, shared), Team::alone(), gpu, |session| {
            let (figures, start) = (Figures { paths: plan.paths, ..Figures::default() }, problem.starts());
            let took = with_enumerator!(session, problem, plan, |enumerator| {
                let walk = Walk { stage: Stage::Trial, steps, keep: 0..0, within: None, work: &[] };
                enumerator.walk(Direction::Forward, Seed::Positions(&start), figures, walk)?.last_step
            });
            Ok(took.as_secs_f64())
        })
    };
    let choice = plan.choose(context, |card, on_gpu, steps| {
        loop {
            let outcome = time(&mut opened, card, on_gpu, steps);
            // A kernel in whose test the device is lost twice has failed, and the third try goes round it.
            if opened.take_if(|device| device.gpu.stream().is_lost_in_test()).is_none() {
                return outcome;
            }
        }
    })?;
    Ok((choice, opened))
}
