//! What is tried to judge a game. Once a game is lost it stays lost, so the question is where that happened.

use std::sync::Mutex;

use rustc_hash::FxHashSet;

use super::solutions::search;
use super::verdicts::search_each_jump;
use super::worth::{Approach, DEFAULT_TIME, begin, names_a_route, quick_seconds};
use crate::board::{Jump, Problem};
use crate::check::play::is_solution;
use crate::enumerate::{self, Scope, Sets};
use crate::error::{Error, Result, unless_full, unless_stopped};
use crate::runtime::{Context, lock};
use crate::search::outcome::disagreement;
use crate::tablebase::Tablebase;

/// What knows the verdicts of some positions, with no search.
pub(crate) trait Source {
    fn verdict(&self, position: u128) -> Result<Option<bool>>;

    /// The error for verdicts that contradict one another.
    fn contradiction(&self) -> Error {
        disagreement()
    }

    /// Each legal jump, with what is known of the position after it.
    fn choices(&self, problem: &Problem) -> Result<Vec<(Jump, Option<bool>)>> {
        let choice = |jump: Jump| Ok((jump, self.verdict(problem.start().bits() ^ jump.mask())?));
        problem.legal_jumps().into_iter().map(choice).collect()
    }
}

impl Source for Tablebase {
    fn verdict(&self, position: u128) -> Result<Option<bool>> {
        Tablebase::verdict(self, position)
    }

    fn contradiction(&self) -> Error {
        self.misleading()
    }
}

/// The winning positions near a game, if they have been found.
impl Source for Option<FxHashSet<u128>> {
    fn verdict(&self, position: u128) -> Result<Option<bool>> {
        Ok(self.as_ref().map(|winning| winning.contains(&position)))
    }
}

/// `None` stands for what was not settled in the time.
pub(crate) struct Judged {
    /// Whether the finish can be reached from the start, and after each jump.
    pub winning: Vec<Option<bool>>,
    /// If one jump is known to have lost, whether each that was legal in its place wins.
    pub choices: Vec<(Jump, Option<bool>)>,
}

/// The jumps are legal. A source, if one is given, must be for the problem's board and finish.
pub(crate) fn review(
    problem: &Problem,
    jumps: &[Jump],
    source: Option<&dyn Source>,
    context: &Context,
) -> Result<Judged> {
    if is_solution(problem, jumps) {
        return Ok(Judged { winning: vec![Some(true); jumps.len() + 1], choices: Vec::new() });
    }
    problem.board().require_packed("judge a game on")?;
    let context = &context.within_by_default(DEFAULT_TIME);
    let game = Vec::from_iter((0..=jumps.len()).map(|made| problem.played(&jumps[..made])));
    let is_known =
        source.map(|source| source.verdict(problem.start().bits())).transpose()?.flatten().is_some();
    let near = if is_known { None } else { winning_near(&game, context)? };
    let source = source.filter(|_| near.is_none()).unwrap_or(&near);

    let mut winning =
        game.iter().map(|problem| source.verdict(problem.start().bits())).collect::<Result<Vec<_>>>()?;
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
    let (before, mut choices) = (&game[made], source.choices(&game[made])?);
    choices.iter_mut().filter(|choice| choice.0 == jumps[made]).for_each(|choice| choice.1 = Some(false));
    search_each_jump(before, &mut choices, context)?;
    match choices.iter().all(|&(_, wins)| wins == Some(false)) && !is_solution(before, &[]) {
        true => Err(source.contradiction()),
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
    if plan.estimate.seconds > quick_seconds(context)
        && !plan.is_settled()
        && !names_a_route(&context.options)
    {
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
