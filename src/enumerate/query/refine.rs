//! Sharpens an estimate. From 0.1% to 90% of the reachable positions can win, and the first levels do not tell how many.

use num_traits::ToPrimitive;

use super::levels::{Column, levels, plan_levels};
use super::winning;
use crate::board::Problem;
use crate::cluster::Team;
use crate::enumerate::plan::{Plan, WinningPositions};
use crate::error::Result;
use crate::runtime::{Context, Method, Options};

/// The most processor seconds to spend on finding the winning set.
const LONGEST: f64 = 3.0;

/// What `plan` gives, but priced by the walks from both ends if its first levels show that it would be done that way.
pub(crate) fn in_lists(
    problem: &Problem,
    context: &Context,
    plan: impl Fn(&Context) -> Result<Plan>,
) -> Result<Plan> {
    let rough = plan(context)?;
    match winning::forecast(problem, &rough) {
        Some(forecast) => plan(&context.changed(|options| *options = options.clone().with(forecast))),
        None => Ok(rough),
    }
}

/// As [`in_lists`], but priced by the true size of the winning set if that matters and is quick to find.
pub(crate) fn refined(
    problem: &Problem,
    context: &Context,
    plan: impl Fn(&Context) -> Result<Plan>,
) -> Result<Plan> {
    let rough = in_lists(problem, context, &plan)?;
    let quick = context.aside();
    let is_worth_it = |finding: Plan| {
        let seconds = finding.estimate.seconds;
        seconds * finding.context.threads as f64 <= LONGEST && 1.5 * seconds < rough.estimate.seconds
    };
    if rough.method == Method::Sort
        || Team::current().size() > 1
        || !rough.finds_winning
        || !plan_levels(problem, &[Column::Winning], &quick).is_ok_and(is_worth_it)
    {
        return Ok(rough);
    }
    let Ok(found) = levels(problem, &[Column::Winning], &quick) else { return Ok(rough) };
    let positions = found.rows.iter().filter_map(|row| row.figures[0].to_f64()).sum();
    plan(&rough.context.changed(|options| {
        *options = Options { method: rough.method, ..options.clone() }.with(WinningPositions(positions))
    }))
}
