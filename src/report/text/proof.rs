//! A certificate in plain sentences, with its colourings and weights as figures.

use super::explanation::{Explanation, Figure, list};
use crate::board::{Finish, Hole, MAX_PACKED_HOLES, Position, Problem};
use crate::check::certificate::{
    Argument, Certificate, FewestPegs, NoPagoda, Node, OtherStarts, Tree, Weighing,
};
use crate::check::proof::minimum_needs_search;
use crate::invariant::colouring::LETTERS;
use crate::invariant::goal::weigh;
use crate::units::{counted, grouped};

/// Further pagodas, or the cases of a larger tree, are left to the JSON.
const MAX_FIGURES: usize = 4;

const PAGODA_RULE: &str = "In every jump the landing hole weighs no more than the two emptied holes \
    together, so the total weight of the pegs never rises.";

const UNCONFIRMED: &str = "No line of play ends on the finish. This rests on one search, and has not been checked: the \
    naive search that would confirm it did not end within --max-positions and --time-limit, and so `prove --check` \
    cannot accept the certificate within them either.";

/// The verdict and its proof, then whatever else the certificate holds.
pub(crate) fn explain(problem: &Problem, certificate: &Certificate) -> Explanation {
    let mut explanation = Explanation::default();
    match &certificate.proof {
        Some(proof) => argument(&mut explanation, problem, proof),
        None if problem.board().hole_count() > MAX_PACKED_HOLES => explanation.say(format!(
            "Unknown: no proof was found, and a search takes at most {MAX_PACKED_HOLES} holes."
        )),
        None => explanation.say(
            "Unknown: no proof was found, and the search ran out of time or memory. A longer --time-limit \
             may settle it, and so may `pegcount count`.",
        ),
    }
    certificate.no_pagoda.iter().for_each(|evidence| no_pagoda(&mut explanation, evidence));
    asides(&mut explanation, problem, certificate);
    explanation
}

/// The fewest pegs and the starts that do work.
pub(crate) fn asides(explanation: &mut Explanation, problem: &Problem, certificate: &Certificate) {
    fewest_pegs(explanation, problem, certificate);
    certificate.other_starts.iter().for_each(|starts| explanation.say(other_starts(problem, starts)));
}

/// A certificate's moves in the user's notation.
fn rewritten(problem: &Problem, moves: &[String]) -> String {
    let hole = |name: &str| problem.board().hole(name).map_or(name.into(), |hole| problem.written(hole));
    Vec::from_iter(moves.iter().map(|written| Vec::from_iter(written.split('-').map(hole)).join("-")))
        .join(", ")
}

/// A pagoda of the user's own that does not settle the problem.
pub(crate) fn inconclusive(weights: &[i64], start: i64, finish: i64) -> Explanation {
    let mut explanation = Explanation::default();
    explanation.say("Unknown: the weights are a pagoda, but they do not rule out the finish.");
    explanation.draw(Figure::Weights(weights.to_vec()));
    explanation.say(format!(
        "{PAGODA_RULE} The start weighs {start}, and the finish can weigh {finish}, which is no more."
    ));
    explanation
}

/// The verdict and its proof.
pub(crate) fn argument(explanation: &mut Explanation, problem: &Problem, proof: &Argument) {
    match proof {
        Argument::Class { colourings } => {
            explanation.say("Impossible, by position class.");
            by_class(explanation, problem, colourings);
        }
        Argument::Pagoda { colourings, pagodas } => {
            explanation.say("Impossible, by a pagoda function.");
            by_class(explanation, problem, colourings);
            by_pagodas(explanation, problem, pagodas);
        }
        Argument::JumpCounts { colourings, pagodas, fixed, trees } => {
            explanation.say("Impossible, by counting how often each jump is made.");
            by_class(explanation, problem, colourings);
            by_pagodas(explanation, problem, pagodas);
            by_fixed_holes(explanation, problem, fixed);
            trees.iter().for_each(|tree| by_tree(explanation, problem, tree));
        }
        Argument::Exhaustive { positions } => {
            let unchecked = if positions.is_some() { "" } else { ", but not checked" };
            explanation.say(format!("Impossible, by exhaustive search{unchecked}."));
            explanation.say(match positions {
                Some(positions) => format!(
                    "A second, naive search listed all that can be reached within {}: {}, and no finish \
                     among them.",
                    counted(problem.solution_length(), "jump"),
                    counted(positions, "position")
                ),
                None => UNCONFIRMED.into(),
            });
        }
        Argument::Solution { moves } if moves.is_empty() => {
            explanation.say("Solvable: the start is already a finish.")
        }
        Argument::Solution { moves } => {
            explanation.say(format!("Solvable, in {}:", counted(moves.len(), "move")));
            explanation.say(rewritten(problem, moves));
        }
    }
}

fn by_class(explanation: &mut Explanation, problem: &Problem, colourings: &[String]) {
    let mut left: Vec<Hole> = problem.borrowed().complement().pegs().collect();
    for letters in colourings {
        let colours: Vec<usize> =
            letters.chars().filter_map(|letter| LETTERS.iter().position(|&l| l == letter)).collect();
        let class =
            |position: &Position| position.pegs().fold(0, |class, hole| class ^ colours[hole.index()]);
        let three = colours.iter().any(|&colour| colour > 1);
        let tally = |position: &Position| {
            let on = |colour| position.pegs().filter(|hole| colours[hole.index()] == colour).count();
            if three {
                format!("{} on A, {} on B and {} on C", counted(on(1), "peg"), grouped(on(2)), grouped(on(3)))
            } else {
                format!("{} on A", counted(on(1), "peg"))
            }
        };
        let rule = if three {
            "Any three holes in a line have one of each colour. So a jump changes the number of pegs on each \
             colour by one, and the three numbers switch between odd and even together."
        } else {
            "Every jump changes two of the holes marked A, or none. So the number of pegs on them stays odd, \
             or stays even."
        };
        let wanted = class(problem.start()) ^ class(problem.borrowed());
        let ending = match (problem.finish(), wanted) {
            (Finish::Exactly(finish), _) => format!("The finish has {}, which does not fit.", tally(finish)),
            (_, 0) if three && problem.borrowed().peg_count() == 0 => {
                "These stay all odd or all even, which one peg cannot be.".into()
            }
            (_, 0) if three => "A last peg does not fit that, whatever its colour.".into(),
            (_, 0) => "A last peg fits that only on an unmarked hole.".into(),
            _ => format!("A last peg fits that only on {}.", LETTERS[wanted]),
        };
        let lent = match problem.finish() {
            Finish::Any if problem.borrowed().peg_count() > 0 => {
                format!(" The borrowed make up {}.", tally(problem.borrowed()))
            }
            _ => String::new(),
        };
        left.retain(|hole| colours[hole.index()] == wanted);
        explanation.draw(Figure::Colours(letters.clone()));
        explanation.say(format!("{rule} The start has {}.{lent} {ending}", tally(problem.start())));
    }
    if *problem.finish() == Finish::Any && (colourings.len() > 1 || colourings.len() == 1 && !left.is_empty())
    {
        let names: Vec<String> = left.iter().map(|&hole| problem.board().name(hole)).collect();
        explanation.say(format!(
            "That leaves {} for the last peg.",
            if left.is_empty() { "no hole".into() } else { list(&names) }
        ));
    }
}

fn by_pagodas(explanation: &mut Explanation, problem: &Problem, pagodas: &[Weighing]) {
    for (index, Weighing { weights, start_value, finish_value }) in
        pagodas.iter().take(MAX_FIGURES).enumerate()
    {
        let rule = if index == 0 { PAGODA_RULE } else { "These weights are a pagoda too." };
        let lent = weigh(weights, problem.borrowed());
        let free = problem.borrowed().complement();
        let heavy = free.pegs().filter(|hole| lent + weights[hole.index()] >= *finish_value).count();
        let ending = match problem.finish() {
            Finish::Exactly(_) => format!("the finish weighs {finish_value}"),
            Finish::Any if heavy == free.peg_count() => {
                format!("every finish weighs at least {finish_value}")
            }
            Finish::Any => format!(
                "a finish with its last peg on a weight of {} or more weighs at least {finish_value}",
                finish_value - lent
            ),
        };
        explanation.draw(Figure::Weights(weights.clone()));
        explanation.say(format!("{rule} The start weighs {start_value}, but {ending}."));
    }
    if pagodas.len() > MAX_FIGURES {
        explanation.say(format!(
            "--format json has {} of the same kind.",
            counted(pagodas.len() - MAX_FIGURES, "more pagoda")
        ));
    }
}

fn by_fixed_holes(explanation: &mut Explanation, problem: &Problem, fixed: &[String]) {
    let board = problem.board();
    if let Ok(fixed) = board.position(&fixed.join(",")) {
        let pegs = fixed.pegs().filter(|&hole| problem.start().has_peg(hole)).count();
        explanation.draw(Figure::Colours(
            board.holes().map(|hole| LETTERS[usize::from(fixed.has_peg(hole))]).collect(),
        ));
        explanation.say(format!(
            "Every jump that touches a hole marked A is blocked by one of those holes, as it stands at the \
             start. So none of these jumps can be the first, and none is ever made. The marked holes keep \
             their {} and gain none, which rules out any finish that differs there.",
            counted(pegs, "peg")
        ));
    }
}

fn by_tree(explanation: &mut Explanation, problem: &Problem, Tree { finish, nodes }: &Tree) {
    let cases = nodes.len().div_ceil(2);
    explanation.say(format!(
        "To finish on {}, the jumps, in whatever order, must add up to the change from the start. That is \
         split into {}. In each, only jumps that the case limits can raise the total weight, and it ends too \
         low.{}",
        if finish.is_empty() { "no hole".into() } else { list(finish) },
        counted(cases, "case"),
        if cases > MAX_FIGURES { " --format json has them all; these are the first." } else { "" }
    ));
    let end = problem.board().position(&finish.join(",")).ok();
    let mut pending = vec![Vec::new()];
    let mut shown = 0;
    for node in nodes {
        let Some(conditions) = pending.pop().filter(|_| shown < MAX_FIGURES) else { break };
        match node {
            Node::Split { jump, at_most } => {
                let fewer =
                    if *at_most == 0 { "never".into() } else { format!("at most {}", times(*at_most)) };
                for often in [format!("at least {}", times(at_most + 1)), fewer] {
                    pending.push([conditions.clone(), vec![format!("{jump} {often}")]].concat());
                }
            }
            Node::Leaf { weights } => {
                shown += 1;
                let (start, end) =
                    (weigh(weights, problem.start()), end.as_ref().map_or(0, |end| weigh(weights, end)));
                let conditions =
                    if conditions.is_empty() { "any counts".into() } else { conditions.join(", ") };
                explanation.draw(Figure::Weights(weights.clone()));
                explanation.say(format!(
                    "Case {shown}: {conditions}. The start weighs {start} and the finish {end}, but with \
                     these limits the total ends below {end}."
                ));
            }
        }
    }
}

fn times(count: u32) -> String {
    if count == 1 { "once".into() } else { format!("{count} times") }
}

fn no_pagoda(explanation: &mut Explanation, NoPagoda { finish, denominator, counts }: &NoPagoda) {
    let term = |(jump, count): &(String, u32)| match num_rational::Ratio::new(*count, *denominator) {
        one if one == 1.into() => jump.clone(),
        count => format!("{jump} x{count}"),
    };
    explanation.say(format!(
        "No pagoda can rule out a finish on {}{}. These jumps add up to the change from the start, if their \
         order is ignored, and none of them raises a pagoda: {}.",
        list(finish),
        if *denominator == 1 { ", nor can counting jumps" } else { "" },
        counts.iter().map(term).collect::<Vec<_>>().join(", ")
    ));
}

fn fewest_pegs(explanation: &mut Explanation, problem: &Problem, certificate: &Certificate) {
    let Some(fewest) = &certificate.fewest_pegs else { return };
    let drawn: Vec<Figure> = explanation.figures().cloned().collect();
    let FewestPegs { pegs, pagoda_bound, class_bound, .. } = fewest;
    let lent = if problem.borrowed().peg_count() > 0 { ", the borrowed among them" } else { "" };
    let mut text = match fewest.proved {
        true => format!("Fewest pegs: {pegs}{lent}."),
        false => format!("Fewest pegs: from {class_bound} to {pegs}{lent}; --thorough searches for longer."),
    };
    let figure = fewest.weights.clone().map(Figure::Weights);
    text += &match &figure {
        Some(figure) if drawn.contains(figure) => {
            format!(" The pagoda above shows that at least {pagoda_bound} must remain")
        }
        Some(_) => format!(" The pagoda below shows that at least {pagoda_bound} must remain"),
        None => format!(" No pagoda was found with a bound above {pagoda_bound}"),
    };
    let light = if figure.is_some() { " that is light enough" } else { "" };
    text += &match class_bound > pagoda_bound {
        true => format!("; nothing with fewer than {class_bound}{light} is in the start's position class."),
        false => ".".into(),
    };
    if minimum_needs_search(certificate) {
        text += &format!(" An exhaustive search rules out fewer than {pegs}.");
    } else if fewest.proved && pegs > class_bound {
        text += &format!(" The proof above rules out {class_bound}.");
    }
    if !fewest.moves.is_empty() {
        text += &format!(" This leaves {pegs}: {}.", rewritten(problem, &fewest.moves));
    }
    explanation.say(text);
    figure.into_iter().filter(|figure| !drawn.contains(figure)).for_each(|figure| explanation.draw(figure));
}

/// A sentence or two on the starts that do work.
pub(crate) fn other_starts(
    problem: &Problem,
    OtherStarts { same_finish, solved, unknown }: &OtherStarts,
) -> String {
    let names: Vec<String> = solved.iter().map(|start| start.vacate.clone()).collect();
    let mut sentences = Vec::new();
    if !same_finish || names.len() + unknown.len() == 0 {
        sentences.push("No start with one vacancy reaches this finish.".into());
    }
    // The complement of another start is another finish.
    let vacant = problem.start().complement();
    let goal = match (same_finish, problem.finish()) {
        (false, _) => " for one peg anywhere".into(),
        (_, Finish::Exactly(finish)) if *finish == vacant => {
            format!(" with --finish {}", problem.board().names(finish).join(","))
        }
        _ => String::new(),
    };
    if !names.is_empty() {
        sentences.push(format!("Starts that do work{goal}: --vacate any one of {}.", list(&names)));
    }
    if !unknown.is_empty() {
        sentences.push(format!(
            "Not settled in time{goal}, though position class allows them: {}.",
            list(unknown)
        ));
    }
    sentences.join(" ")
}
