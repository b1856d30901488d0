//! What is tried for the questions about moves: the fewest that solve a problem, and the positions that each number reaches.

use std::sync::Mutex;
use std::time::Duration;
use web_time::Instant;

use num_bigint::BigUint;

use super::worth::{
    Approach, DEFAULT_TIME, FORECAST_ERROR, LONGEST_UNASKED, begin, is_worth_starting, names_a_route,
    seconds_for_values,
};
use crate::board::Problem;
use crate::board::play::{Layers, Play};
use crate::enumerate::walk::finished::keep_rows;
use crate::enumerate::walk::stage::Stage;
use crate::enumerate::walk::tally::Tally;
use crate::enumerate::{Run, Scope, values};
use crate::error::{Error, Result};
use crate::runtime::process::LEVEL_BYTES;
use crate::runtime::{Budget, Context, lock};
use crate::search::bounded::{self, Aim, Bounds, Forecast};
use crate::search::ends::Ends;
use crate::search::outcome::{Shortfall, disagreement};
use crate::search::plays::Plays;

/// The seconds that a count may take when it was not asked for, and no enumeration could give it.
const CHEAP: f64 = 10.0;
/// The bounds of a search that ends sooner are not reported.
const QUIET: Duration = Duration::from_secs(2);

/// What is wanted of the fewest moves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wanted {
    /// The bounds, as close as the time allows. With no limit, they are to meet however long it takes.
    Proof,
    /// The bounds, if a proof is not expected to take too long, and the count if it is within reach.
    Play,
    /// The count, or else an error.
    Count,
    /// As `Count`, with the count of the distinct solutions too.
    Distinct,
}

#[derive(Default)]
pub(crate) struct Found {
    pub bounds: Bounds,
    pub solutions: Option<BigUint>,
    pub distinct: Option<u64>,
    /// Why the bounds do not meet, or there is no count.
    pub shortfall: Option<Shortfall>,
    pub run: Option<Run>,
}

/// Goes on from bounds that are known. The bounded search goes first, and gives way if the enumerator would be quicker
/// or if it fills its memory. The board fits a bitboard.
pub(crate) fn fewest_moves(
    problem: &Problem,
    wanted: Wanted,
    bounds: Bounds,
    context: &Context,
) -> Result<Found> {
    let has_route = names_a_route(&context.options);
    // If a search is to go first, a rough forecast will do.
    let seconds =
        if has_route { seconds_for_values(problem, context)? } else { rough_seconds(problem, context)? };
    let (left, must_count) = (context.deadline.left(), wanted >= Wanted::Count);
    // The answer changes as the time goes.
    let is_in_reach =
        || must_count || wanted == Wanted::Proof && left.is_none() || is_worth_starting(seconds, context);
    let will_enumerate = is_in_reach();
    // The search makes whole moves, and cannot pause within those of one position.
    let must_enumerate = will_enumerate && (has_route || problem.board().is_dense() && seconds < CHEAP);
    // The time may run out on the enumerator, so the search is to leave something to show.
    let is_pressed = !must_count && left.is_some_and(|left| left.as_secs_f64() < FORECAST_ERROR * seconds);
    let is_countable = wanted == Wanted::Play && seconds < FORECAST_ERROR * LONGEST_UNASKED;

    let mut found = Found { bounds, ..Found::default() };
    if let Some(ends) = Ends::of(problem).filter(|ends| ends.length() > 0 && (!must_enumerate || is_pressed))
    {
        let seconds_for_proof = search_seconds(if must_enumerate { 0.0 } else { seconds }, context);
        let aim = Aim {
            seconds_for_proof,
            seconds_for_all: match wanted {
                Wanted::Proof => 0.0,
                Wanted::Play if !is_countable => CHEAP,
                _ => seconds_for_proof,
            },
            time_for_beams: match left {
                _ if !will_enumerate => left.unwrap_or(DEFAULT_TIME),
                Some(left) if is_pressed => left / 10,
                _ => Duration::ZERO,
            },
            ceiling: usize::MAX,
            report: &reporter(context),
        };
        begin(Approach::Bounded, context);
        match context.search(|budget| bounded::narrow(&ends, &mut found.bounds, aim, budget))? {
            Ok(layers) => return found.complete(problem, layers, wanted, context),
            Err(shortfall) => found.shortfall = Some(shortfall),
        }
    }
    let is_enough = found.bounds.proved().is_some() && !must_count && !is_countable;
    if is_enough || !is_in_reach() {
        found.shortfall.get_or_insert(Shortfall::Estimate(seconds));
        return Ok(found);
    }
    begin(Approach::Enumeration, context);
    match values::shortest_layers(problem, context) {
        Ok((layers, run)) => Found { run: Some(run), ..found }.complete(problem, layers, wanted, context),
        Err(Error::Stopped(_)) if !must_count => Ok(Found { shortfall: Some(Shortfall::Time), ..found }),
        // It does not fit, and the search has something to show.
        Err(Error::Resources(_)) if !must_count && !must_enumerate && found.shortfall.is_some() => Ok(found),
        Err(error) => Err(error),
    }
}

/// The first half of [`fewest_moves`] for a proof, within a part of the memory, so that several can run side by side.
/// It gives up where the enumerator would be quicker.
pub(crate) fn search_for_fewest_moves(
    problem: &Problem,
    bounds: &mut Bounds,
    context: &Context,
    budget: &Budget,
) -> Result<()> {
    let Some(ends) = Ends::of(problem).filter(|ends| ends.length() > 0) else { return Ok(()) };
    let aim = Aim {
        seconds_for_proof: search_seconds(rough_seconds(problem, context)?, context),
        seconds_for_all: 0.0,
        time_for_beams: Duration::ZERO,
        ceiling: usize::MAX,
        report: &|_| (),
    };
    bounded::narrow(&ends, bounds, aim, budget).map(drop)
}

/// The fewest moves of any of several problems, each of `length` jumps. Only the bounded search can take them together.
pub(crate) fn fewest_moves_of_any(
    groups: &[Ends],
    length: usize,
    best: Option<Play>,
    context: &Context,
) -> Result<Bounds> {
    let mut bounds = Bounds { lower: 0, best };
    context.search(|budget| {
        let aim = Aim {
            seconds_for_proof: f64::INFINITY,
            seconds_for_all: 0.0,
            time_for_beams: budget.deadline().left().unwrap_or(DEFAULT_TIME),
            ceiling: length,
            report: &reporter(context),
        };
        match groups {
            [ends] => bounded::narrow(ends, &mut bounds, aim, budget).map(drop),
            _ => climb_together(groups, &mut bounds, aim, budget),
        }
    })?;
    Ok(bounds)
}

/// Narrows the bounds on the least of several problems, whose cutoffs go up a move at a time together.
fn climb_together(groups: &[Ends], all: &mut Bounds, whole: Aim, budget: &Budget) -> Result<()> {
    let mut each = vec![Bounds::default(); groups.len()];
    while all.lower <= whole.ceiling && all.proved().is_none() {
        let aim = Aim { time_for_beams: Duration::ZERO, ceiling: all.lower, report: &|_| (), ..whole };
        for (ends, bounds) in groups.iter().zip(&mut each) {
            if bounds.lower <= aim.ceiling && all.proved().is_none() {
                _ = bounded::narrow(ends, bounds, aim, budget)?;
                all.best = all.best.take().into_iter().chain(bounds.best.clone()).min_by_key(Play::moves);
            }
        }
        all.lower = each.iter().map(|bounds| bounds.lower).min().unwrap_or(whole.ceiling + 1);
        (whole.report)(all);
        if all.lower <= aim.ceiling {
            break;
        }
    }
    Ok(())
}

fn rough_seconds(problem: &Problem, context: &Context) -> Result<f64> {
    Ok(values::plan(problem, Scope::Winning, context)?.estimate.seconds)
}

/// The longest search that is begun beside an enumeration of so many seconds. Under a time limit, that decides.
fn search_seconds(enumeration: f64, context: &Context) -> f64 {
    let is_unbounded = context.options.force || context.options.time_limit.is_some();
    enumeration.max(1.0).min(if is_unbounded { f64::INFINITY } else { LONGEST_UNASKED })
}

/// Tells the user of each change in the bounds, once the search has proved slow.
fn reporter(context: &Context) -> impl Fn(&Bounds) + Sync {
    let (began, told) = (Instant::now(), Mutex::new(None));
    move |bounds| {
        let (lower, upper) = (bounds.lower, bounds.upper());
        if began.elapsed() > QUIET && lock(&told).replace((lower, upper)) != Some((lower, upper)) {
            context.note(&bounds.to_string());
        }
    }
}

impl Found {
    /// Takes in all the shortest plays, of which there may be none.
    fn complete(
        mut self,
        problem: &Problem,
        layers: Layers,
        wanted: Wanted,
        context: &Context,
    ) -> Result<Self> {
        let moves = layers.len().checked_sub(1).unwrap_or(problem.solution_length() + 1);
        let is_too_high = !layers.is_empty() && self.bounds.lower > moves;
        if is_too_high || self.bounds.upper().is_some_and(|upper| upper < moves) {
            return Err(disagreement());
        }
        (self.bounds.lower, self.shortfall) = (moves, None);
        if layers.is_empty() {
            let distinct = (wanted == Wanted::Distinct).then_some(0);
            return Ok(Self { solutions: Some(BigUint::ZERO), distinct, ..self });
        }
        let counted = context.on_one_thread().search(|budget| {
            let plays = Plays::new(problem.board(), layers, budget)?;
            let distinct =
                (wanted == Wanted::Distinct).then(|| plays.distinct(&problem.symmetries())).transpose()?;
            Ok((plays.first(), plays.count(), distinct))
        });
        match counted {
            Ok((first, ..)) if first.moves() != moves => return Err(disagreement()),
            Ok((first, solutions, distinct)) => {
                (self.bounds.best, self.solutions, self.distinct) = (Some(first), Some(solutions), distinct)
            }
            Err(Error::Resources(_)) if wanted < Wanted::Count => self.shortfall = Some(Shortfall::Memory),
            Err(Error::Stopped(_)) if wanted < Wanted::Count => self.shortfall = Some(Shortfall::Time),
            Err(error) => return Err(error),
        }
        Ok(self)
    }
}

/// For each number of moves, the positions and the orbits. There may be rows beyond the depth.
pub(crate) fn levels_by_moves(problem: &Problem, context: &Context) -> Result<(Vec<[u64; 2]>, Run)> {
    let began = Instant::now();
    let (Some(depth), Some((_, fits))) = (context.options.depth, walk_by_moves(problem, context)?) else {
        return values::by_moves(problem, &context.changed(|options| options.depth = None));
    };
    fits?;
    let keep = |rows: &[[u64; 2]]| {
        let row =
            |&[positions, up_to_symmetry]: &[u64; 2]| Tally { positions, up_to_symmetry, ..Tally::default() };
        keep_rows(context, Stage::Reachable, &Vec::from_iter(rows.iter().map(row)))
    };
    Ok((context.search(|budget| bounded::by_moves(problem, depth, budget, &keep))?, Run::hashed_since(began)))
}

/// What a walk of whole moves would take, and its refusal if it cannot fit. `None` if it is better to enumerate every level.
pub(crate) fn walk_by_moves(problem: &Problem, context: &Context) -> Result<Option<(Forecast, Result<()>)>> {
    let Some(depth) = context.options.depth else { return Ok(None) };
    context.admit(LEVEL_BYTES, "to work in")?;
    let whole = values::plan(problem, Scope::Reachable, &context.changed(|options| options.depth = None))?
        .estimate
        .seconds;
    let is_out_of_reach = whole > LONGEST_UNASKED;
    if names_a_route(&context.options) {
        let cause = "with a GPU, a method, a work folder, a profile or no symmetry, every level is enumerated whatever the depth";
        if is_out_of_reach && !context.options.force {
            return Err(Error::input(format!("{cause}, which would take too long; leave that option out")));
        }
        context.note(cause);
        return Ok(None);
    }
    context.search(|budget| {
        let walk = match bounded::forecast(problem, depth, budget) {
            Err(Error::Resources(_)) if !is_out_of_reach => return Ok(None),
            walk => walk?,
        };
        let is_better = is_out_of_reach || walk.seconds < whole && walk.bytes < budget.limit() as f64;
        let fits = if context.options.force { Ok(()) } else { walk.require_room(depth, budget) };
        Ok(is_better.then_some((walk, fits)))
    })
}
