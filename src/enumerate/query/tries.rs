//! Carries a plan out, and decides how to go on when a GPU fails.
//!
//! | failure | next try |
//! |---|---|
//! | The device is lost in a kernel's test | The same. A second loss there counts as that kernel's failure |
//! | It is lost elsewhere, or refuses memory | Once more, with less memory |
//! | A check fails | Once more. The card is no longer believed, so the CPU confirms all that it makes |
//! | Its failures leave the method no route | The other method, if the options leave that open |
//!
//! Where none of those is left, and in place of the last two, `auto` goes on with the CPU. A method finds its own way
//! round a kernel that fails its test, so that alone ends no try.

use web_time::Instant;

use super::run::Run;
use super::setup::Device;
use super::{trial, winning};
use crate::board::Problem;
use crate::cluster::Team;
use crate::enumerate::plan::Plan;
use crate::enumerate::profile::{DRIVER, OTHER};
use crate::enumerate::walk::finished::keep_rows;
use crate::enumerate::walk::session::{self, Session, Shared};
use crate::enumerate::walk::stage::Stage;
use crate::enumerate::{Profile, Profiler};
use crate::error::{Error, Remedy, Result, Setting};
use crate::gpu::{CHECKSUM, Tuning, Usage};
use crate::runtime::machine::thread_seconds;
use crate::runtime::{Backend, Context, lock};

/// One run, from try to try.
struct Tries<'a> {
    problem: &'a Problem,
    context: &'a Context,
    shared: Shared,
    plan: Plan,
    /// `None` on the CPU.
    device: Option<Device>,
    /// Why `auto` took that back end.
    reason: Option<String>,
    /// The use of the devices that have been closed.
    usage: Usage,
    /// Whether a device has been lost, and whether the method has been changed.
    was_lost: bool,
    is_by_other_method: bool,
    first_failure: Option<String>,
}

/// Runs `work` by the plan, or by another if a GPU fails. It may be run again, so it must hand nothing on before its
/// last use of the GPU.
pub(super) fn carry_out<T: Send>(
    problem: &Problem,
    plan: &Plan,
    context: &Context,
    mut work: impl FnMut(&Session, &Plan) -> Result<T> + Send,
) -> Result<(T, Run)> {
    context.deadline.check().map_err(|_| session::stopped(context, None))?;
    plan.require_room().or_else(|refusal| winning::forecast(problem, plan).map(drop).ok_or(refusal))?;
    let (started, before, team) = (Instant::now(), thread_seconds(), Team::current());
    let (mut tries, sent_before) = (Tries::new(problem, plan, context)?, team.sent());
    let (answer, run) = loop {
        let gpu = tries.device.as_ref().map(|device| device.gpu.clone());
        let was_trusted = gpu.as_ref().is_some_and(|gpu| gpu.stream().is_trusted());
        let plan = &tries.plan;
        let outcome = Session::run(problem, (context, &tries.shared), team.clone(), gpu, |session| {
            plan.record_choices(problem, session)?;
            work(session, plan).map(|answer| (answer, run_of(session, plan, started)))
        });
        match outcome {
            Ok(answered) => break answered,
            Err(error) => {
                tries.go_on_after(error, was_trusted).map(|()| keep_rows(context, Stage::Reachable, []))?
            }
        }
    };
    tries.close();
    let Tries { shared, reason, mut usage, first_failure, .. } = tries;
    let on_host = usage.failed.keys().copied().collect();
    let profile = context.options.extra::<Profiler>().map(|profiler| {
        let sent_bytes = team.gather(team.sent() - sent_before)?.into_iter().sum();
        // This thread has done little but open the device.
        usage.start_up_seconds += thread_seconds() - before;
        shared.enter(OTHER);
        let accounts = lock(&shared.accounts);
        let builds = |kind: &&str| accounts.builds.iter().filter(|other| *other == kind).count() as u32;
        let (stages, table_builds) =
            (accounts.clock.stages.clone(), accounts.builds.iter().map(builds).max().unwrap_or(0));
        let profile =
            Profile { host_seconds: accounts.seconds, stages, table_builds, device: usage, sent_bytes };
        profiler(&profile);
        Ok::<_, Error>(profile)
    });
    Ok((answer, Run { on_host, retried: first_failure, reason, profile: profile.transpose()?, ..run }))
}

/// What the session that gave the answer can say of the run. An adapter that has made no level is not named.
fn run_of(session: &Session, plan: &Plan, started: Instant) -> Run {
    let adapter = session.gpu.as_ref().filter(|gpu| gpu.stream().usage().has_worked).map(|gpu| gpu.adapter);
    let (resumed_at, resumed_from) = session.resumed();
    Run {
        backend: if adapter.is_some() { Backend::Gpu } else { Backend::Cpu },
        method: plan.method,
        adapter: adapter.map(|adapter| adapter.info.name.clone()),
        software_adapter: adapter.is_some_and(|adapter| adapter.is_software()),
        resumed_at,
        resumed_from: resumed_from.into_iter().collect(),
        spilled: session.budget.spilled(),
        ..Run::hashed_since(started)
    }
}

impl<'a> Tries<'a> {
    fn new(problem: &'a Problem, plan: &Plan, context: &'a Context) -> Result<Self> {
        let shared = Shared::new(plan.seconds_taken);
        let (choice, device) = trial::choose(problem, plan, context, &shared)?;
        let mut this = Self {
            problem,
            context,
            shared,
            plan: plan.clone(),
            device,
            reason: choice.reason,
            usage: Usage::default(),
            was_lost: false,
            is_by_other_method: false,
            first_failure: None,
        };
        match choice.adapter {
            None => this.close(),
            Some(_) if this.device.is_some() => {}
            Some(card) => this.device = Some(Device::for_plan(card, (problem, plan), context, &this.shared)?),
        }
        Ok(this)
    }

    fn close(&mut self) {
        if let Some(device) = self.device.take() {
            self.shared.enter(DRIVER);
            self.usage.add(&device.gpu.stream().usage());
        }
    }

    /// Gets the next try ready, or gives the error back if there is none. `was_trusted` is for the try that failed.
    fn go_on_after(&mut self, error: Error, was_trusted: bool) -> Result<()> {
        let Some(Device { gpu, limits }) = &self.device else { return Err(error) };
        let (stream, adapter, is_auto) = (gpu.stream(), gpu.adapter, self.plan.backend == Backend::Auto);
        let has_no_route = matches!(error, Error::Gpu(_)) && !stream.is_lost();
        let give_up = |error: Error| match has_no_route {
            true => Err(error.or(Remedy::set(Setting::Backend, "cpu"))),
            false => Err(error),
        };
        // The ranks of a job cannot start again by themselves.
        if !matches!(error, Error::Gpu(_) | Error::Check(_)) || Team::current().size() > 1 {
            return give_up(error);
        }
        let next = match error {
            Error::Gpu(_) if stream.is_lost_in_test() => Some((*limits, "trying once more".into())),
            Error::Gpu(_) if stream.is_lost() => (!std::mem::replace(&mut self.was_lost, true))
                .then(|| (stream.limits_for_retry(), "trying once more".into())),
            _ if is_auto => None,
            Error::Check(_) => {
                was_trusted.then(|| (*limits, "starting again, with the CPU to confirm every level".into()))
            }
            _ if self.is_by_other_method || stream.usage().failed.contains_key(CHECKSUM.name) => None,
            _ => self.plan.by_other_method(self.problem, self.context).map(|plan| {
                self.shared.tables.clear();
                (self.plan, self.is_by_other_method) = (plan, true);
                (*limits, format!("going on by the {} method", self.plan.method))
            }),
        };
        drop(stream);
        self.close();
        let (device, step): (_, String) = match next {
            Some((limits, step)) => {
                (Some(Device::open(adapter, limits, Tuning::of(self.context).again(), self.context)), step)
            }
            None if is_auto => (None, "going on with the CPU".into()),
            None => return give_up(error),
        };
        let failure = error.message().cause().to_owned();
        self.context.note(&format!("{failure}. Now {step}"));
        self.device = match device.transpose() {
            Err(_) if is_auto => None,
            device => device?,
        };
        if self.device.is_none() {
            self.reason = Some("the GPU failed".into());
        }
        self.first_failure.get_or_insert(failure);
        Ok(())
    }
}
