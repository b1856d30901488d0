//! What is tried to judge a game. Once a game is lost it stays lost, so the question is where that happened.

use std::sync::Mutex;

use rustc_hash::FxHashSet;

use super::solutions::search;
use super::verdicts::search_each_jump;
use super::worth::{Approach, DEFAULT_TIME, FORECAST_ERROR, begin, names_a_route};
use crate::board::{Jump, Problem};
use crate::check::play::is_solution;
use crate::enumerate::{self, Scope, Sets};
use crate::error::{Result, unless_full, unless_stopped};
use crate::runtime::{Context, lock};
use crate::search::outcome::disagreement;
use crate::tablebase::Tablebase;

/// An enumeration settles every position at once. It goes first if it is expected to take no more seconds than these.
const QUICK: f64 = 2.0;

/// `None` stands for what was not settled in the time.
pub(crate) struct Judged {
    /// Whether the finish can be reached from the start, and after each jump.
    pub winning: Vec<Option<bool>>,
    /// If one jump is known to have lost, whether each that was legal in its place wins.
    pub choices: Vec<(Jump, Option<bool>)>,
}

/// The jumps are legal. A tablebase, if one is given, must be for the problem's board and finish.
pub(crate) fn review(
    problem: &Problem,
    jumps: &[Jump],
    tablebase: Option<&Tablebase>,
    context: &Context,
) -> Result<Judged> {
    if is_solution(problem, jumps) {
        return Ok(Judged { winning: vec![Some(true); jumps.len() + 1], choices: Vec::new() });
    }
    problem.board().require_packed("judge a game on")?;
    let context = &context.within_by_default(DEFAULT_TIME);
    let game = Vec::from_iter((0..=jumps.len()).map(|made| problem.played(&jumps[..made])));
    let looked_up = |position: u128| tablebase.map_or(Ok(None), |tablebase| tablebase.verdict(position));
    let listed =
        if looked_up(problem.start().bits())?.is_none() { winning_near(&game, context)? } else { None };
    let known = |position: u128| {
        listed.as_ref().map_or_else(|| looked_up(position), |listed| Ok(Some(listed.contains(&position))))
    };

    let mut winning = game.iter().map(|problem| known(problem.start().bits())).collect::<Result<Vec<_>>>()?;
    // The later a position, the easier it is. The second round gives the hard ones what the easy ones left.
    for made in (0..game.len()).rev().chain((0..game.len()).rev()) {
        spread(&mut winning)?;
        if winning[made].is_none() {
            let open = winning[..=made].iter().filter(|verdict| verdict.is_none()).count();
            winning[made] = search(&game[made], &context.share(open.min(4) + 1))?.solvable();
        }
    }
    spread(&mut winning)?;
    let Some(made) = winning.windows(2).position(|pair| pair == [Some(true), Some(false)]) else {
        return Ok(Judged { winning, choices: Vec::new() });
    };
    let (before, lost) = (&game[made], jumps[made]);
    let choice = |jump: Jump| {
        Ok((jump, if jump == lost { Some(false) } else { known(before.start().bits() ^ jump.mask())? }))
    };
    let mut choices = before.legal_jumps().into_iter().map(choice).collect::<Result<Vec<_>>>()?;
    search_each_jump(before, &mut choices, context)?;
    match choices.iter().all(|&(_, wins)| wins == Some(false)) && !is_solution(before, &[]) {
        true => Err(tablebase.map_or_else(disagreement, Tablebase::misleading)),
        false => Ok(Judged { winning, choices }),
    }
}

/// Every position before a winning one wins, and every one after a losing one loses.
fn spread(winning: &mut [Option<bool>]) -> Result<()> {
    let won = winning.iter().rposition(|&verdict| verdict == Some(true)).map_or(0, |last| last + 1);
    let lost = winning.iter().position(|&verdict| verdict == Some(false)).unwrap_or(winning.len());
    winning[..won].fill(Some(true));
    winning[lost..].fill(Some(false));
    if lost < won { Err(disagreement()) } else { Ok(()) }
}

/// The winning positions among those of a game and those one jump from it, if the enumerator is the way to find them.
fn winning_near(game: &[Problem], context: &Context) -> Result<Option<FxHashSet<u128>>> {
    let problem = &game[0];
    if problem.survivor().is_some() {
        return Ok(None);
    }
    let Some(plan) = unless_full(enumerate::plan_sets(problem, Scope::Winning, context))? else {
        return Ok(None);
    };
    let most = context.deadline.left().map_or(QUICK, |left| QUICK.min(left.as_secs_f64() / FORECAST_ERROR));
    if plan.estimate.seconds > most && !plan.is_settled() && !names_a_route(&context.options) {
        return Ok(None);
    }
    begin(Approach::Enumeration, context);
    let after = |problem: &Problem| {
        Vec::from_iter(problem.legal_jumps().iter().map(|jump| problem.start().bits() ^ jump.mask()))
    };
    let levels = Vec::from_iter([vec![problem.start().bits()]].into_iter().chain(game.iter().map(after)));
    let work = |sets: &Sets| {
        let found = Mutex::new(FxHashSet::default());
        let images = |position: u128| sets.group.iter().map(move |symmetry| symmetry.bits(position));
        for (jumps, level) in levels.iter().enumerate().take(sets.sizes.len().min(game.len())) {
            let wanted = FxHashSet::from_iter(level.iter().copied().flat_map(images));
            (sets.orbits)(jumps, &|positions| {
                let hits = positions.iter().filter(|position| wanted.contains(position));
                hits.for_each(|&position| lock(&found).extend(images(position)));
            })?;
            if !lock(&found).contains(&game[jumps].start().bits()) {
                break;
            }
        }
        Ok(std::mem::take(&mut *lock(&found)))
    };
    Ok(unless_stopped(unless_full(enumerate::with_sets(problem, Scope::Winning, context, work)))?
        .flatten()
        .map(|(found, _)| found))
}
