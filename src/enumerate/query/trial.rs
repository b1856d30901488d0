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
        let gpu = on_gpu.then(|| device.gpu.clone());
        let walk = || {
            Session::run(problem, (unrecorded, shared), Team::alone(), gpu.clone(), |session| {
                let (figures, start) =
                    (Figures { paths: plan.paths, ..Figures::default() }, problem.starts());
                let took = with_enumerator!(session, problem, plan, |enumerator| {
                    let walk = Walk { stage: Stage::Trial, steps, keep: 0..0, within: None, work: &[] };
                    enumerator.walk(Direction::Forward, Seed::Positions(&start), figures, walk)?.last_step
                });
                Ok(took.as_secs_f64())
            })
        };
        let (seconds, share) =
            (walk()?, streamed_share(&plan.work, plan.workload.widest_bytes, device.limits.resident));
        if !on_gpu || steps == 0 || share == 0.0 {
            return Ok(seconds);
        }
        let _room = device.gpu.stream().leave_room(device.limits.transfer.min(8 << 20));
        Ok((1.0 - share) * seconds + share * walk()?)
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

/// The share of a job that will have to stream through a card which has room for so many bytes of levels. Two levels
/// are there at a time, and their bytes are in proportion to their work.
fn streamed_share(work: &[f64], widest_bytes: f64, room: u64) -> f64 {
    let room = room as f64 / widest_bytes * work.iter().copied().fold(0.0, f64::max);
    let streamed: f64 = work.iter().map(|level| (level - room / 2.0).max(0.0)).sum();
    if streamed > 0.0 { streamed / work.iter().sum::<f64>() } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_does_not_fit_the_card_counts_as_streamed() {
        let share = |room: u64| streamed_share(&[1.0, 4.0, 10.0, 4.0, 1.0], 1000.0, room);
        assert_eq!([2000, 1800, 400, 0].map(share), [0.0, 0.05, 0.6, 1.0]);
        assert_eq!(streamed_share(&[], 0.0, 1), 0.0);
    }
}
