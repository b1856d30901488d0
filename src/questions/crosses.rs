//! Settles every cross up to a size: the finite part of the proof in docs/crosses.md.

use super::strategy;
use crate::check::certificate::{Argument, Certificate};
use crate::check::proof::DEFAULT_CAP;
use crate::error::{Error, Result};
use crate::invariant::bound::Bound;
use crate::runtime::parallel::prelude::*;
use crate::runtime::{Context, Options};
use crate::search::crosses::{Arms, Recipe};
use crate::search::prover::Prover;
use crate::units::grouped;

/// The longest arm in a table. The number of crosses grows with its fourth power.
pub(crate) const MAX_ARM: u32 = 30;

/// One cross, settled.
pub(crate) struct Settled {
    pub arms: Arms,
    /// It has passed the checker.
    pub certificate: Certificate,
    /// How the solution was built.
    pub recipe: Option<Recipe>,
    /// The fewest pegs that can be left, if that is proved.
    pub fewest_pegs: Option<usize>,
}

/// What `each` makes of every cross with no longer arm, in order. Their certificates would not all fit in memory.
/// If the time runs out, it is of those that were settled, and the error says so.
pub(crate) fn classify_all<T: Send>(
    max_arm: u32,
    options: &Options,
    each: impl Fn(Settled) -> Result<T> + Sync,
) -> Result<(Vec<T>, Option<Error>)> {
    let context = Context::new(options)?;
    let (crosses, deadline, each_context) =
        (Vec::from_iter(Arms::all(max_arm)), &context.deadline, strategy::for_search(&context));
    let settle = |&arms: &Arms| {
        let settled = (!deadline.has_passed()).then(|| classify(arms, &each_context))?;
        // One that was cut short may lack its verdict.
        (!deadline.has_passed()).then(|| settled.and_then(&each))
    };
    let rows: Vec<T> = context.install(|| crosses.par_iter().filter_map(settle).collect())?;
    let [done, all] = [rows.len(), crosses.len()].map(grouped);
    Ok((rows, (done != all).then(|| deadline.stopped(&format!(" with {done} of {all} crosses settled")))))
}

/// Constructs and replays a solution, or finds and checks a proof.
fn classify(arms: Arms, context: &Context) -> Result<Settled> {
    let problem = arms.problem()?;
    let prover = &Prover { problem: &problem, context, max_positions: DEFAULT_CAP };
    let mut certificate = strategy::decide(prover)?;
    let fewest_pegs = match certificate.proof {
        Some(Argument::Solution { .. }) => Some(1),
        _ if problem.board().require_packed("search").is_err() => None,
        _ => {
            strategy::add_fewest_pegs(
                prover,
                &mut certificate,
                Bound::find(&problem, &context.deadline),
                true,
            )?;
            certificate.fewest_pegs.as_ref().filter(|fewest| fewest.proved).map(|fewest| fewest.pegs)
        }
    };
    Ok(Settled { arms, certificate, recipe: Recipe::of(arms), fewest_pegs })
}
