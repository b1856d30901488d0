//! A game that has been judged, in words.

use super::explanation::list;
use crate::board::{Jump, Problem};
use crate::questions::{Loss, Review};

/// The verdict on the jump with that number, from 1.
pub(crate) fn word(review: &Review, number: usize) -> &'static str {
    match review.winning[number] {
        _ if review.loss == Loss::At(number) => "loses",
        Some(true) => "wins",
        Some(false) => "too late",
        None => "unknown",
    }
}

/// Which jump lost, and which still won there.
pub(crate) fn verdict(problem: &Problem, review: &Review) -> String {
    let names =
        |jumps: &[Jump]| list(&Vec::from_iter(jumps.iter().flat_map(|&jump| problem.written_moves(&[jump]))));
    let longer = "the time ran out; give a longer time limit";
    match review.loss {
        Loss::Nowhere if review.replay.solved => "No jump lost.".into(),
        Loss::Nowhere => "No jump lost: the finish can still be reached.".into(),
        Loss::At(0) => "No jump lost: the finish could not be reached even from the start.".into(),
        Loss::At(number) => {
            let mut text =
                format!("Jump {number}, {}, lost the game.", names(&review.replay.jumps[number - 1..number]));
            text += &match (&review.better[..], &review.unsettled[..]) {
                ([], []) => " It had been won, and any jump would have gone past the finish.".into(),
                ([], _) => String::new(),
                (better, _) => format!(" In its place, {} still won.", names(better)),
            };
            let unsettled = (!review.unsettled.is_empty())
                .then(|| format!(" Not settled there: {}, since {longer}.", names(&review.unsettled)));
            text + &unsettled.unwrap_or_default()
        }
        Loss::Unsettled => {
            let place = |number: usize| {
                if number == 0 { "at the start".into() } else { format!("after jump {number}") }
            };
            let won = review.winning.iter().rposition(|&verdict| verdict == Some(true));
            let won = won.map(|number| format!(" It could still be won {}.", place(number)));
            let lost = review.winning.iter().position(|&verdict| verdict == Some(false));
            let lost = lost.map(|number| format!(" It was lost {}, or sooner.", place(number)));
            format!(
                "The game could not be judged in full: {longer}.{}{}",
                won.unwrap_or_default(),
                lost.unwrap_or_default()
            )
        }
    }
}
