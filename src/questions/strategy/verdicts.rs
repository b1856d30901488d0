//! What is tried to tell whether a problem can be solved: for a hint, a proof, and a row of the table of finishes.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Duration;

use num_traits::Zero;

use super::solutions::{ASIDE, CLASSICAL_HOLES, fewest_pegs, search};
use super::survivor;
use super::worth::{
    self, Approach, DEFAULT_TIME, FORECAST_ERROR, begin, for_search, is_worth_resuming, is_worth_starting,
};
use crate::board::{Finish, Jump, MAX_PACKED_HOLES, Problem};
use crate::check::certificate::{Certificate, Verdict};
use crate::enumerate::{self, Count, Selection, values};
use crate::error::{Result, unless_stopped};
use crate::invariant::bound::Bound;
use crate::invariant::sieve::Sieve;
use crate::questions::{Hint, Prospect};
use crate::runtime::Context;
use crate::search::crosses;
use crate::search::outcome::{Outcome, disagreement};
use crate::search::prover::{self, Prover};

/// What a hint's searches may take when the count is expected to settle every jump.
const HINT_GLANCE: Duration = Duration::from_millis(250);
/// The prover's first look for a solution, which spares most solvable problems the integer program.
const PROOF_GLANCE: Duration = Duration::from_millis(300);
/// The search settles most rows of a table within this, and the prover most of the rest.
const ROW_GLANCE: Duration = Duration::from_secs(2);
/// What the search has for a row on a board so small that it can end in a proof.
const ROW_SEARCH: Duration = Duration::from_secs(15);

/// A search goes first, so that an answer is left if the count runs out of time.
pub(crate) fn hint(problem: &Problem, context: &Context) -> Result<Hint> {
    let context = &context.within_by_default(DEFAULT_TIME);
    let has_survivor = problem.standing_survivor()?.is_some();
    let seconds = if has_survivor { survivor::seconds } else { worth::seconds_for_values }(problem, context)?;
    let limit = context.options.time_limit.unwrap_or(DEFAULT_TIME).as_secs_f64();
    let fits = seconds < limit;
    let mut verdicts = Vec::from_iter(problem.legal_jumps().into_iter().map(|jump| (jump, None)));
    search_each_jump(
        problem,
        &mut verdicts,
        &if fits { context.within(HINT_GLANCE) } else { context.clone() },
    )?;
    let mut counted = None;
    if fits || is_worth_resuming(seconds, context) {
        begin(Approach::Enumeration, context);
        counted = unless_stopped(
            if has_survivor { survivor::continuations } else { values::continuations }(problem, context),
        )?;
    }
    let prospect = |(jump, winning): (Jump, Option<bool>)| {
        let Some(counted) = &counted else {
            return Ok(Prospect { jump, winning, solutions: None, chance: None });
        };
        let after = counted.iter().find(|after| after.jump == jump);
        let (solutions, chance) = after
            .map_or((Zero::zero(), Zero::zero()), |after| (after.solutions.clone(), after.chance.clone()));
        match !solutions.is_zero() {
            wins if winning == Some(!wins) => Err(disagreement()),
            wins => {
                Ok(Prospect { jump, winning: Some(wins), solutions: Some(solutions), chance: Some(chance) })
            }
        }
    };
    let jumps = verdicts.into_iter().map(prospect).collect::<Result<_>>()?;
    let hint = Hint::of(problem, jumps);
    let enough = Duration::try_from_secs_f64((FORECAST_ERROR * seconds.max(limit)).ceil().max(1.0))
        .unwrap_or(Duration::MAX);
    Ok(Hint { time_to_count: hint.solutions.is_none().then_some(enough), ..hint })
}

/// Settles whether each legal jump that is still open wins, if a search can tell. The jumps share the time.
pub(super) fn search_each_jump(
    problem: &Problem,
    jumps: &mut [(Jump, Option<bool>)],
    context: &Context,
) -> Result<()> {
    // The second round gives the hard jumps what the easy ones left.
    for index in (0..jumps.len()).chain(0..jumps.len()) {
        let open = jumps[index..].iter().filter(|(_, winning)| winning.is_none()).count();
        if let (jump, winning @ None) = &mut jumps[index] {
            *winning = search(&problem.played(&[*jump]), &context.share(open))?.solvable();
        }
    }
    Ok(())
}

/// The verdict and its proof alone: the arguments from the cheapest to the dearest.
pub(crate) fn decide(prover: &Prover) -> Result<Certificate> {
    let (problem, context) = (prover.problem, prover.context);
    if let Some(jumps) = crosses::construct(problem)? {
        begin(Approach::Construction, context);
        return prover.solved(&jumps);
    }
    begin(Approach::QuickProofs, context);
    let sieve = Sieve::quick(problem, &context.deadline);
    if sieve.is_closed() {
        return prover.impossible(&sieve.simplified(), Vec::new(), None);
    }
    if problem.solution_length() == 0 && sieve.open_finishes().any(|finish| finish == *problem.start()) {
        return prover.solved(&[]);
    }
    let look =
        |context: &Context| if is_packed(problem) { search(problem, context) } else { Ok(Outcome::GaveUp) };
    let glance = look(&context.within(PROOF_GLANCE))?;
    if let Outcome::Solved(jumps) = &glance {
        return prover.solved(jumps);
    }
    let no_pagoda = match prover.count_jumps(&sieve) {
        (Some(trees), no_pagoda) => return prover.impossible(&sieve, trees, no_pagoda),
        (None, no_pagoda) => no_pagoda,
    };
    match if glance == Outcome::GaveUp { look(context)? } else { glance } {
        Outcome::Solved(jumps) => prover.solved(&jumps),
        Outcome::Unsolvable => prover.exhausted(no_pagoda),
        Outcome::GaveUp => prover.undecided(no_pagoda),
    }
}

/// The verdict, and for an impossible problem the fewest pegs and the starts that do work. If `is_thorough`, those two
/// may use all the time that is left.
pub(crate) fn prove(prover: &Prover, is_thorough: bool) -> Result<Certificate> {
    let mut certificate = decide(prover)?;
    if certificate.verdict == Verdict::Impossible && is_packed(prover.problem) {
        let bound = Bound::find(prover.problem, &aside(prover, is_thorough).deadline);
        add_fewest_pegs(prover, &mut certificate, bound, is_thorough)?;
        certificate.other_starts =
            prover::other_starts(prover.problem, &aside(prover, is_thorough), &search)?;
        prover::confirm(&certificate)?;
    }
    Ok(certificate)
}

/// Adds what the bound and a search can say of the pegs that must remain.
pub(crate) fn add_fewest_pegs(
    prover: &Prover,
    certificate: &mut Certificate,
    bound: Bound,
    is_thorough: bool,
) -> Result<()> {
    prover.add_fewest_pegs(certificate, bound, |floor| {
        fewest_pegs(prover.problem, floor, &aside(prover, is_thorough))
    })
}

fn aside(prover: &Prover, is_thorough: bool) -> Context {
    if is_thorough { prover.context.clone() } else { prover.context.within(ASIDE) }
}

fn is_packed(problem: &Problem) -> bool {
    problem.board().hole_count() <= MAX_PACKED_HOLES
}

/// For each start that has been enumerated, the holes where its last peg can stand.
pub(crate) type LastPegs = BTreeMap<u128, u128>;

/// Whether one vacancy plays to one peg, within that row's `share` of the `whole` table's time. An enumeration settles
/// every row of the vacancy, so it may take more than the share.
pub(crate) fn verdict_of_row(
    problem: &Problem,
    known: &mut LastPegs,
    share: &Context,
    whole: &Context,
) -> Result<Option<bool>> {
    let start = problem.start().bits();
    if !known.contains_key(&start) && !share.deadline.has_passed() {
        let time = if problem.board().hole_count() <= CLASSICAL_HOLES { ROW_SEARCH } else { ROW_GLANCE };
        let verdict = search(problem, &share.within(time))?.solvable();
        if verdict.is_some() || share.deadline.has_passed() {
            return Ok(verdict);
        }
        let (open, last) = (problem.clone().with_finish(Finish::Any)?, Selection::level(1));
        let whole = &whole.changed(|options| options.work_dir = None);
        let seconds = enumerate::plan_export(&open, last, &[], whole)?.estimate.seconds;
        let fits = seconds <= whole.deadline.left().map_or(DEFAULT_TIME, |left| left / 2).as_secs_f64();
        // No certificate is printed, so the naive enumerator need not confirm a search.
        let context = &for_search(&if fits { share.within(ROW_GLANCE) } else { share.clone() });
        let verdict = decide(&Prover { problem, context, max_positions: 1 })?.verdict.solvable();
        if verdict.is_some() || !fits {
            return Ok(verdict);
        }
        begin(Approach::Enumeration, whole);
        let mut last_pegs = 0;
        let walked = unless_stopped(enumerate::export(&open, last, &[], whole, &mut |positions, _| {
            positions.iter().for_each(|position| last_pegs |= position);
            ControlFlow::Continue(())
        }))?;
        known.extend(walked.map(|_| (start, last_pegs)));
    }
    Ok(known.get(&start).map(|last_pegs| last_pegs & problem.finishes()[0] != 0))
}

/// A count that the user can do without: under a time limit, it is begun only if it is expected to end.
pub(crate) fn count_if_in_time(problem: &Problem, context: &Context) -> Result<Option<Count>> {
    let plan = |context: &Context| enumerate::plan_count(problem, false, context);
    if context.options.time_limit.is_some()
        && !is_worth_starting(worth::seconds(problem, context, plan)?, context)
    {
        return Ok(None);
    }
    begin(Approach::Enumeration, context);
    unless_stopped(enumerate::count(problem, false, context))
}
