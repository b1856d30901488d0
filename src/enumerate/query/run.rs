//! Carries a plan out, and records how it went.

use std::time::Instant;

use crate::board::Problem;
use crate::enumerate::plan::{Plan, backend};
use crate::enumerate::walk::session::Session;
use crate::enumerate::{Backend, Method, Options};
use crate::{Error, Result};

/// How an answer was computed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The back end that was taken; never `Auto`.
    pub backend: Backend,
    /// The method that was taken; never `Auto`.
    pub method: Method,
    /// The GPU's name.
    pub adapter: Option<String>,
    /// Whether that GPU is a program on the CPU, whose times say nothing about real ones.
    pub software_adapter: bool,
    /// The time from the end of planning to the answer.
    pub seconds: f64,
    /// The jumps of the checkpoint that the run took up, if it did.
    pub resumed_at: Option<usize>,
    /// The compressed bytes that this process wrote to disk, and the entries in them.
    pub(crate) spilled: (u64, u64),
}

pub(super) fn carry_out<T: Send>(
    problem: &Problem,
    plan: &Plan,
    options: &Options,
    work: impl FnOnce(&Session) -> Result<T> + Send,
) -> Result<(T, Run)> {
    plan.require_room(options)?;
    let started = Instant::now();
    let (gpu, allowance) = backend::open(plan, options)?;
    let adapter = gpu.as_ref().map(|gpu| gpu.adapter);
    Session::run(problem, options, allowance, gpu, |session| {
        let answer = work(session)?;
        let run = Run {
            backend: if adapter.is_some() { Backend::Gpu } else { Backend::Cpu },
            method: plan.method,
            adapter: adapter.map(|adapter| adapter.info.name.clone()),
            software_adapter: adapter.is_some_and(|adapter| adapter.is_software()),
            seconds: started.elapsed().as_secs_f64(),
            resumed_at: session.resumed_at(),
            spilled: session.budget.spilled(),
        };
        Ok((answer, run))
    })
}

/// Evaluates `$body` with `$route` bound to the plan's method, at the width of bitboard that the board needs.
macro_rules! with_route {
    ($session:expr, $problem:expr, $plan:expr, |$route:ident| $body:expr) => {{
        use $crate::enumerate::{bitmap::BitmapRoute, hash::HashRoute};
        if let Some(cut) = &$plan.cut {
            let $route = &mut BitmapRoute::new($session, $problem, cut.clone())?;
            $body
        } else if $problem.board().hole_count() <= 64 {
            let $route = &mut HashRoute::<u64>::new($session, $problem, &$plan.group)?;
            $body
        } else {
            let $route = &mut HashRoute::<u128>::new($session, $problem, &$plan.group)?;
            $body
        }
    }};
}
pub(super) use with_route;

/// Refuses a `--depth` that stops short of the level that `what` needs.
pub(super) fn require_depth(options: &Options, jumps: usize, what: &str) -> Result<()> {
    match options.depth.filter(|&depth| depth < jumps) {
        Some(depth) => Err(Error::input(format!(
            "{what} lies {jumps} jumps deep, past --depth {depth}; raise the depth or drop it"
        ))),
        None => Ok(()),
    }
}
