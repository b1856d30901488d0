//! Rechecks a certificate in exact arithmetic.
//!
//! Nothing in this folder uses the solver, a search, or even the crate's own `Board`: the rules are worked
//! out afresh from the holes' names or the list of jumps, so that a fault elsewhere cannot vouch for itself. Keep it so.

mod arguments;
mod bounds;
mod census;
mod game;

pub(crate) use census::{Cap, Census, DEFAULT_CAP};
pub(super) use game::place;

use self::arguments::Open;
use self::game::Game;
use super::certificate::{Argument, Certificate, Ending, FORMAT, OtherStarts, Statement, Verdict};
use crate::error::{Message, Remedy, Setting, Topic};

/// A short string takes ten times its bytes to hold, and a hole far more.
const MOST_STRINGS: usize = 4_000_000;
const MOST_HOLES: usize = 100_000;

/// The error says what is wrong with the certificate.
type Checked<T = (), E = String> = Result<T, E>;

fn require(holds: bool, fault: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(fault()) }
}

/// Reads the JSON that `prove` printed.
pub(crate) fn parse(text: &str) -> Checked<Certificate, Message> {
    #[derive(serde::Deserialize)]
    struct Version {
        certificate_version: Option<u64>,
    }
    let (text, fault) = (text.trim_start_matches('\u{feff}'), |error| {
        Message::from(format!("it is not a certificate: {error}")).or(Remedy::See(Topic::Certificate))
    });
    let version = serde_json::from_str::<Version>(text).map_err(fault)?.certificate_version;
    if let Some(version) = version.filter(|&version| version != u64::from(FORMAT)) {
        return Err(format!("it is of version {version}, and this pegcount reads version {FORMAT}").into());
    }
    let strings = text.bytes().filter(|&byte| byte == b'"').count() / 2;
    require(strings <= MOST_STRINGS, || {
        format!("it has {strings} strings, and the limit is {MOST_STRINGS}")
    })?;
    let certificate: Certificate = serde_json::from_str(text).map_err(fault)?;
    let holes = certificate.problem.holes.len();
    require(holes <= MOST_HOLES, || format!("it has {holes} holes, and the limit is {MOST_HOLES}"))?;
    Ok(certificate)
}

/// Checks every claim. Returns how many positions that took, if it took a search.
pub(crate) fn check(certificate: &Certificate, cap: Cap) -> Checked<Option<u64>, Message> {
    check_without_searching(certificate)?;
    let game = Game::new(&certificate.problem)?;
    let past_cap = || {
        Message::from(format!("it rests on a search past the checker's cap of {} positions on at most 128 holes, or past its time or memory, so it is \
             neither confirmed nor refuted", cap.positions)).or(Remedy::Raise(Setting::MaxPositions)).or(Remedy::Raise(Setting::TimeLimit))
    };
    let mut searched = None;
    if let Some(Argument::Exhaustive { positions }) = &certificate.proof {
        let census = Census::take(&game, game.finish_pegs(), cap).ok_or_else(past_cap)?;
        require(!census.finished, || "the finish can be reached".into())?;
        require(positions.as_ref().is_none_or(|stated| *stated == census.positions.to_string()), || {
            format!("it misstates the number of positions, which is {}", census.positions)
        })?;
        searched = Some(census.positions);
    }
    if let Some(fewest) = certificate.fewest_pegs.as_ref().filter(|_| minimum_needs_search(certificate)) {
        let census = Census::take(&game, 1, cap).ok_or_else(past_cap)?;
        require(census.fewest == fewest.pegs, || format!("the fewest pegs are {}", census.fewest))?;
        searched = Some(census.positions);
    }
    Ok(searched)
}

/// Checks every claim but those that only a search can confirm.
pub(crate) fn check_without_searching(certificate: &Certificate) -> Checked {
    let game = Game::new(&certificate.problem)?;
    let verdict = match &certificate.proof {
        None => return Err("it has no proof, so there is nothing to check".into()),
        Some(Argument::Solution { moves }) => {
            let end = game.replay(&game.start, moves)?;
            require(game.is_finish(&end), || "the moves do not end on the finish".into())?;
            Verdict::Solvable
        }
        Some(Argument::Exhaustive { .. }) => Verdict::Impossible,
        Some(Argument::Class { colourings }) => Open::new(&game).colourings(colourings)?.closed()?,
        Some(Argument::Pagoda { colourings, pagodas }) => {
            require(!pagodas.is_empty(), || "a proof by pagoda has no pagoda".into())?;
            Open::new(&game).colourings(colourings)?.pagodas(pagodas)?.closed()?
        }
        Some(Argument::JumpCounts { colourings, pagodas, fixed, trees }) => {
            require(fixed.len() + trees.len() > 0, || "a proof by jump counts counts no jumps".into())?;
            Open::new(&game).colourings(colourings)?.pagodas(pagodas)?.counts(fixed, trees)?.closed()?
        }
    };
    require(verdict == certificate.verdict, || "the verdict is not what the proof shows".into())?;
    certificate.no_pagoda.iter().try_for_each(|claim| arguments::no_pagoda(&game, claim))?;
    certificate.fewest_pegs.iter().try_for_each(|claim| bounds::check(&game, claim))?;
    certificate.other_starts.iter().try_for_each(|claim| other_starts(&game, claim))
}

/// The fewest pegs that the arguments allow: the class bound, or one more if the verdict rules that out.
pub(crate) fn floor(certificate: &Certificate, class_bound: usize) -> usize {
    let Statement { finish, borrow, .. } = &certificate.problem;
    let any = matches!(finish, Ending::Word(_));
    class_bound
        + usize::from(any && certificate.verdict == Verdict::Impossible && class_bound == borrow.len() + 1)
}

/// Whether the certificate calls a minimum proved that its arguments alone do not prove.
pub(crate) fn minimum_needs_search(certificate: &Certificate) -> bool {
    let fewest = certificate.fewest_pegs.as_ref();
    fewest.is_some_and(|fewest| fewest.proved && fewest.pegs > floor(certificate, fewest.class_bound))
}

/// Lists every position with at least `pegs` pegs. `None` means that the cap was passed.
pub(crate) fn census(problem: &Statement, pegs: usize, cap: Cap) -> Option<Census> {
    Census::take(&Game::new(problem).ok()?, pegs, cap)
}

fn other_starts(game: &Game, claim: &OtherStarts) -> Checked {
    for solved in &claim.solved {
        let vacancy = game.hole(&solved.vacate)?;
        let start: Vec<bool> = (0..game.start.len()).map(|hole| hole != vacancy).collect();
        let end = game.replay(&start, &solved.moves)?;
        let finished = if claim.same_finish { game.is_finish(&end) } else { game.is_one_peg(&end) };
        require(finished, || format!("the moves from {} do not end on the finish", solved.vacate))?;
    }
    Ok(())
}
