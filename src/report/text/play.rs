//! A play in words and text diagrams.

use super::diagram;
use super::explanation::wrap;
use super::proof::other_starts;
use crate::board::Style;
use crate::board::play::{last_sweep, longest_sweep};
use crate::board::{Jump, MAX_PACKED_HOLES, Problem, notation};
use crate::questions::{Objective, Solution};
use crate::search::outcome::Shortfall;
use crate::units::{counted, duration, grouped};

/// Larger boards are not drawn move by move.
const MAX_DRAWN_HOLES: usize = 400;

/// In seconds. No one is advised to force a longer job.
const WEEK: f64 = 604_800.0;

/// What `solve` says, and the moves.
pub(crate) fn solution(problem: &Problem, objective: Objective, solution: &Solution) -> String {
    let jumps = solution.jumps.as_deref().unwrap_or_default();
    let solved = format!("Solved in {}.", summary(problem, jumps));
    let why = match solution.shortfall {
        Some(Shortfall::Holes) => format!("that needs a board of at most {MAX_PACKED_HOLES} holes"),
        Some(Shortfall::Estimate(seconds)) => {
            let work = if matches!(objective, Objective::Random(_)) { "that" } else { "a proof" };
            let force = if seconds < WEEK { ", or --force" } else { "" };
            format!("{work} would take about {}; give a longer --time-limit{force}", duration(seconds))
        }
        Some(Shortfall::Sampled) => "there are too many sweeps to follow them all".into(),
        Some(Shortfall::Memory) => "the memory ran out; give a larger --memory".into(),
        _ => "the time ran out; give a longer --time-limit".into(),
    };
    let text = match (solution.solvable, objective, &solution.solutions) {
        (_, Objective::Worst, _) => {
            let pegs = counted(problem.start().peg_count() - jumps.len(), "peg");
            let claim = match solution.proved {
                true => "No game ends with more.".into(),
                false => format!("Another game may end with more: {why}."),
            };
            format!("No jump is left after {}, with {pegs} on the board. {claim}", length(jumps))
        }
        (None, ..) => {
            let (spent, remedy) = match solution.shortfall {
                Some(Shortfall::Memory) => ("memory", "--memory"),
                _ => ("time", "--time-limit"),
            };
            format!(
                "Gave up: the search ran out of {spent}, and the problem may or may not be solvable. Give a larger \
                 {remedy}, or try `pegcount prove`. The play below is not a solution, but came nearest: {}.",
                summary(problem, jumps)
            )
        }
        (Some(false), ..) => return unsolvable(problem, solution),
        (_, Objective::Any, _) => solved,
        (_, Objective::Shortest, Some(count)) => {
            let others = if *count == 1u8.into() { "no other has".into() } else { grouped(count) + " have" };
            format!("{solved} No solution has fewer moves, and {others} so few.")
        }
        (_, Objective::Shortest, None) if solution.proved => {
            format!(
                "{solved} No solution has fewer moves. `pegcount count --shortest` counts those with so few."
            )
        }
        (_, Objective::Shortest, None) => {
            let lower = solution.lower_bound.filter(|&lower| lower > 1);
            let lower = lower.map_or(String::new(), |lower| format!(" None has fewer than {lower} moves."));
            format!("{solved}{lower} Gave up on the fewest moves, so this may not be the shortest: {why}.")
        }
        (_, Objective::LongestSweep | Objective::LongestLastSweep, _) => {
            let name = if objective == Objective::LongestSweep { "longest" } else { "last" };
            let claim = match solution.proved {
                true => ", and no solution's has more.".into(),
                false => format!(". Gave up, so another solution's may have more: {why}."),
            };
            format!(
                "{solved} Its {name} move has {}{claim}",
                counted(sweep(objective, jumps).unwrap_or(0), "jump")
            )
        }
        (_, Objective::Random(seed), Some(count)) => {
            format!("{solved} It was drawn from {} with --seed {seed}.", counted(count, "solution"))
        }
        (_, Objective::Random(_), None) => {
            format!("Gave up. There is a solution, but a fair draw must count them all: {why}.")
        }
    };
    wrap(&text) + &move_list(&problem.written_moves(jumps))
}

/// The verdict and the starts that work come first. A game that leaves the fewest pegs stands apart, and says what it is.
fn unsolvable(problem: &Problem, solution: &Solution) -> String {
    let starts = solution.other_starts.iter().map(|starts| format!(" {}", other_starts(problem, starts)));
    let why = match solution.reason {
        Some(reason) => format!("Why: {reason}. `pegcount prove` draws the proof."),
        None if solution.is_looked_up => "Why: the tablebase says so.".into(),
        None => "Why: every line of play was followed or ruled out.".into(),
    };
    let text =
        format!("{}\n{}", wrap(&format!("This cannot be solved.{}", String::from_iter(starts))), wrap(&why));
    let Some(jumps) = &solution.jumps else { return text };
    let pegs = counted(problem.start().peg_count() - jumps.len(), "peg");
    let claim = match solution.proved {
        true => format!("The fewest that can be left is {pegs}."),
        false => format!("At least {} must remain, and the best game found leaves {pegs}.", solution.floor),
    };
    let game = match jumps.is_empty() {
        true => claim,
        false => {
            format!("{claim} This game does that, so it is not a solution: {}.", summary(problem, jumps))
        }
    };
    format!("{text}\n{}{}", wrap(&game), move_list(&problem.written_moves(jumps)))
}

/// Such as `18 moves (31 jumps), ending on d4`.
pub(crate) fn summary(problem: &Problem, jumps: &[Jump]) -> String {
    let mut end = problem.start().clone();
    jumps.iter().for_each(|&jump| end.play(jump));
    let ending = match end.peg_count() {
        ..=8 => format!(
            "on {}{}",
            if problem.notation.style == Style::Numbers { "hole " } else { "" },
            Vec::from_iter(end.pegs().map(|hole| problem.written(hole))).join(",")
        ),
        pegs => format!("with {}", counted(pegs, "peg")),
    };
    format!("{}, ending {ending}", length(jumps))
}

fn length(jumps: &[Jump]) -> String {
    format!("{} ({})", counted(notation::moves(jumps).count(), "move"), counted(jumps.len(), "jump"))
}

/// The length of the sweep that the objective asks for, if it asks for one.
pub(crate) fn sweep(objective: Objective, jumps: &[Jump]) -> Option<usize> {
    match objective {
        Objective::LongestSweep => Some(longest_sweep(jumps)),
        Objective::LongestLastSweep => Some(last_sweep(jumps)),
        _ => None,
    }
}

/// A blank line and the moves, in the form that `replay` reads; nothing if there are none.
pub(crate) fn move_list(moves: &[String]) -> String {
    match moves.join(", ") {
        moves if moves.is_empty() => moves,
        moves => format!("\n{}", wrap(&moves)),
    }
}

/// A blank line and the board after each move, side by side; nothing if there are none or they are too large.
pub(crate) fn boards(problem: &Problem, jumps: &[Jump]) -> String {
    let (board, mut position) = (problem.board(), problem.start().clone());
    if jumps.is_empty() || board.hole_count() > MAX_DRAWN_HOLES {
        return String::new();
    }
    let mut blocks = Vec::new();
    for (index, (jumps, name)) in notation::moves(jumps).zip(problem.written_moves(jumps)).enumerate() {
        jumps.iter().for_each(|&jump| position.play(jump));
        blocks.push(format!(
            "{}. {name}\n{}",
            index + 1,
            diagram::after_move(problem.labelled(), &position, jumps)
        ));
    }
    format!("\n{}", diagram::side_by_side(&blocks))
}
