//! Answers a question by a second route that shares no expansion code with the first, and compares the two.

use num_bigint::BigUint;

use super::run::Run;
use crate::board::Problem;
use crate::cluster::Team;
use crate::enumerate::plan::Plan;
use crate::enumerate::walk::finished::Finished;
use crate::enumerate::walk::origin::{self, Origin};
use crate::enumerate::walk::session;
use crate::error::{Error, Remedy, Result, Setting};
use crate::gpu::Tuning;
use crate::runtime::{Backend, Context, Method};
use crate::store::Folder;
use crate::units::counted;

/// A figure's name, and its value at each level from the start.
pub(super) type Series = (&'static str, Vec<BigUint>);

/// The plan of the quickest other method that can do the job.
pub(super) fn second_route(
    first: &Plan,
    context: &Context,
    plan: impl Fn(&Context) -> Result<Plan>,
) -> Result<Plan> {
    let route = |method: Method| {
        let context = context.changed(|options| {
            (options.method, options.canonicalize) = (method, None);
            if method == Method::Sort {
                (options.backend, options.device) = (Backend::Cpu, None);
            }
            // The rows that are shown if the time runs out are the first route's.
            options.remove::<Finished>();
        });
        plan(&context).ok()
    };
    let others =
        [Method::Bitmap, Method::Hash, Method::Sort].into_iter().filter(|&method| method != first.method);
    let work = |plan: &Plan| plan.work.iter().sum::<f64>();
    others.filter_map(route).min_by(|a, b| work(a).total_cmp(&work(b))).ok_or_else(|| {
        let ranks = counted(Team::current().size(), "rank");
        Error::input(format!("no second method can do this job on {ranks}"))
            .or("run it in one process")
            .or(Remedy::Drop(Setting::DoubleCheck))
    })
}

/// As [`compare`], for two runs. If they differ, no adapter that either owes anything to is believed again.
pub(super) fn confirm(
    problem: &Problem,
    routes: [(&Run, &[Series]); 2],
    whole: bool,
    context: &Context,
) -> Result<()> {
    let names = routes.map(|(run, _)| run.route());
    let Err(error) = compare(problem, [(&names[0], routes[0].1), (&names[1], routes[1].1)], whole) else {
        return Ok(());
    };
    for (run, _) in routes {
        for adapter in run.resumed_from.iter().filter_map(Origin::adapter).chain(run.adapter.as_deref()) {
            Tuning::of(context).record().distrust(adapter, &error.to_string());
            if let Some(path) = &context.options.work_dir {
                origin::set_aside(
                    &Folder::join(path, &session::identity(problem)),
                    adapter,
                    &error.to_string(),
                    context,
                )?;
            }
        }
    }
    Err(error)
}

/// Fails at the first level where a figure that both routes have differs. Unless `whole`, one may stop before the other.
fn compare(problem: &Problem, routes: [(&str, &[Series]); 2], whole: bool) -> Result<()> {
    let [(first, first_series), (second, second_series)] = routes;
    let difference = |(name, values): &Series| {
        let other = &second_series.iter().find(|other| other.0 == *name)?.1;
        let levels = if whole { values.len().max(other.len()) } else { values.len().min(other.len()) };
        let figures =
            |jumps: usize| [values, other].map(|series| series.get(jumps).cloned().unwrap_or_default());
        (0..levels).map(|jumps| (jumps, *name, figures(jumps))).find(|(_, _, [a, b])| a != b)
    };
    match first_series.iter().filter_map(difference).min_by_key(|difference| difference.0) {
        None => Ok(()),
        Some((jumps, name, [a, b])) => Err(Error::check(format!(
            "the double check failed at the level with {}, {} deep: {name} is {a} by {first}, but {b} by {second}; \
             trust neither, and if it fails again in the same way please report this",
            counted(problem.pegs_at(jumps), "peg"),
            counted(jumps, "jump"),
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_level_that_differs_in_any_figure_is_named() {
        let problem = Problem::named("triangle:5").unwrap();
        let series = |name, figures: &[u8]| (name, figures.iter().map(|&figure| figure.into()).collect());
        let first_series =
            [series("positions", &[1, 2, 8, 30]), series("paths", &[1, 2, 8, 40]), series("winning", &[9])];
        let outcome = |other: &[Series], whole| {
            compare(&problem, [("this", &first_series), ("that", other)], whole)
                .map_err(|error| error.to_string())
        };
        assert_eq!(outcome(&first_series, true), Ok(()));
        let wrong = outcome(&[series("paths", &[1, 2, 9, 40]), series("positions", &[1, 2, 8, 31])], true)
            .unwrap_err();
        assert!(wrong.contains("12 pegs, 2 jumps deep: paths is 8 by this, but 9 by that"), "{wrong}");
        let shorter = [series("positions", &[1, 2, 8])];
        assert_eq!(outcome(&shorter, false), Ok(()));
        assert!(outcome(&shorter, true).unwrap_err().contains("positions is 30 by this, but 0 by that"));
    }
}
