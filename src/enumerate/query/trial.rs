//! Times the first levels of a job on either back end, so that `auto` can choose between them.

use super::setup::{open, with_enumerator};
use crate::Result;
use crate::board::Problem;
use crate::cluster::Team;
use crate::enumerate::Options;
use crate::enumerate::plan::Plan;
use crate::enumerate::plan::backend::{Choice, Shared};
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::Walk;
use crate::enumerate::walk::enumerator::{Enumerator, Figures, Seed};
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::stage::Stage;

/// Where a plan will run.
pub(crate) fn choose_backend(problem: &Problem, plan: &Plan, options: &Options) -> Result<Choice> {
    let unrecorded = Options { work_dir: None, progress: None, profile: None, ..options.clone() };
    plan.choose(options, |adapter, depth| time(problem, plan, &unrecorded, adapter, depth))
}

fn time(
    problem: &Problem,
    plan: &Plan,
    options: &Options,
    adapter: Option<Shared>,
    steps: usize,
) -> Result<f64> {
    let mut limits = adapter.map(|adapter| plan.limits(options, adapter)).transpose()?;
    // If the widest levels will have to stream, so must the trial's.
    if let Some((_, limits)) = &mut limits
        && (limits.resident as f64) < 2.0 * plan.widest
    {
        limits.resident = limits.resident.min(limits.transfer).min(8 << 20);
    }
    let (gpu, allowance) = open(plan, options, limits)?;
    Session::run(problem, options, (allowance, Team::alone()), gpu, |session| {
        let (figures, start) = (Figures { paths: plan.paths, ..Figures::default() }, problem.starts());
        let took = with_enumerator!(session, problem, plan, |enumerator| {
            let walk = Walk { stage: Stage::Reachable, steps, keep: 0..0, within: None, work: &[] };
            enumerator.walk(Direction::Forward, Seed::Positions(&start), figures, walk)?.last_step
        });
        Ok(took.as_secs_f64())
    })
}
