//! When an enumeration is worth starting, and what a search may spend instead.

use std::sync::Mutex;
use std::time::Duration;

use crate::board::Problem;
use crate::enumerate::{self, Plan, Profiler, Scope, values};
use crate::error::{Result, unless_full, unless_stopped};
use crate::runtime::{Context, Method, Options, lock};

/// What a search may take if no time limit is given.
pub(crate) const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// No enumeration is started unasked that is expected to take more seconds, unless the time limit allows them.
pub(super) const LONGEST_UNASKED: f64 = 1800.0;
/// A forecast can be wrong by this factor, either way.
pub(super) const FORECAST_ERROR: f64 = 3.0;
/// The most seconds of an enumeration that counts as quick.
const QUICK: f64 = 2.0;
/// Beams take half of the free memory by default, up to this.
const MOST_FOR_BEAMS: u64 = 4 << 30;
/// Planning an enumeration is not worth it before the beams have cost so many seconds.
const LEAST_SECONDS: f64 = 0.1;

/// The ways to an answer that the strategy chooses among.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Approach {
    Tablebase,
    Construction,
    QuickProofs,
    Beams,
    BothEnds,
    Bounded,
    Enumeration,
}

/// A test puts this among the options' extras, to see which approaches were begun, in order.
pub(super) type Tried = std::sync::Arc<Mutex<Vec<Approach>>>;

pub(super) fn begin(approach: Approach, context: &Context) {
    context.options.extra::<Tried>().into_iter().for_each(|tried| lock(tried).push(approach));
}

/// Whether anything is set that only the enumerator heeds, so that no search should take its place.
pub(crate) fn names_a_route(options: &Options) -> bool {
    let names_a_walk = options.method != Method::Auto || options.no_symmetry || options.work_dir.is_some();
    options.names_a_gpu() || names_a_walk || options.extra::<Profiler>().is_some()
}

/// The context of beams and of the prover, which keep no account of their memory and so get less by default.
pub(crate) fn for_search(context: &Context) -> Context {
    // The usual default is four fifths of what is free.
    let memory = if context.options.memory.is_some() {
        context.memory
    } else {
        MOST_FOR_BEAMS.min(context.memory / 8 * 5)
    };
    context.with_memory(memory).changed(|options| options.memory = Some(memory))
}

/// The seconds of a plan. If they are too many for the time left, lists may yet be quicker. If that is by less than the
/// size of a winning set can be misjudged, that size is found too.
pub(super) fn seconds(
    problem: &Problem,
    context: &Context,
    plan: impl Fn(&Context) -> Result<Plan>,
) -> Result<f64> {
    let rough = plan(context)?.estimate.seconds;
    let left = context.deadline.left().map_or(LONGEST_UNASKED, |left| left.as_secs_f64());
    match rough / left {
        ..1.0 => Ok(rough),
        ..30.0 => Ok(enumerate::refined(problem, context, plan)?.estimate.seconds),
        _ => Ok(enumerate::in_lists(problem, context, plan)?.estimate.seconds),
    }
}

/// As [`seconds`], for an enumeration that gives every winning position a value.
pub(super) fn seconds_for_values(problem: &Problem, context: &Context) -> Result<f64> {
    seconds(problem, context, |context| values::plan(problem, Scope::Winning, context))
}

/// An enumeration settles every position at once. It goes before any search if it is expected to take no longer than this.
pub(super) fn quick_seconds(context: &Context) -> f64 {
    context.deadline.left().map_or(QUICK, |left| QUICK.min(left.as_secs_f64() / FORECAST_ERROR))
}

/// Whether to start an enumeration that is forecast to take so long.
pub(super) fn is_worth_starting(seconds: f64, context: &Context) -> bool {
    let most =
        context.deadline.left().map_or(LONGEST_UNASKED, |left| FORECAST_ERROR * left.as_secs_f64() + 1.0);
    context.options.force || seconds <= most || is_worth_resuming(seconds, context)
}

/// Whether to start an enumeration that will not end in time, for the sake of its checkpoints.
pub(super) fn is_worth_resuming(seconds: f64, context: &Context) -> bool {
    context.options.work_dir.is_some() && seconds <= LONGEST_UNASKED
}

/// The enumerator's one turn during a beam search. It covers a small board far faster than beams do, so it waits only
/// until they have cost about half what it would: then neither choice is much regretted.
#[derive(Default)]
pub(super) struct Turn {
    /// The enumeration's forecast; infinite once it has had its turn.
    seconds: Option<f64>,
}

impl Turn {
    /// Runs `enumerate` if its turn has come, now that the beams have cost `spent` seconds.
    pub fn take<T>(
        &mut self,
        spent: f64,
        context: &Context,
        plan: impl FnOnce(&Context) -> Result<Plan>,
        enumerate: impl FnOnce(&Context) -> Result<T>,
    ) -> Result<Option<T>> {
        if spent < LEAST_SECONDS {
            return Ok(None);
        }
        let aside = context.aside();
        if self.seconds.is_none() {
            let plan = unless_full(plan(&aside))?.filter(|plan| plan.estimate.disk == 0.0);
            self.seconds = Some(plan.map_or(f64::INFINITY, |plan| plan.estimate.seconds));
        }
        // A stopped enumeration tells nothing, so it must be sure to end in time.
        let fits = |seconds: f64| {
            context.deadline.left().is_none_or(|left| left.as_secs_f64() >= FORECAST_ERROR * seconds)
        };
        if !self.seconds.is_some_and(|seconds| seconds <= 2.0 * spent && fits(seconds)) {
            return Ok(None);
        }
        self.seconds = Some(f64::INFINITY);
        begin(Approach::Enumeration, context);
        Ok(unless_stopped(unless_full(enumerate(&aside)))?.flatten())
    }
}
