//! A position with an arrow for each legal jump, by whether it wins.

use svg::node::element::Group;

use super::picture::{FAINT_INK, GOAL, LOSING, Layout, finish_caption, page};
use crate::board::Problem;
use crate::questions::Hint;

/// The picture of a hint. Dashes tell winning, losing and unsettled jumps apart without their colours.
pub(crate) fn svg(problem: &Problem, hint: &Hint, title: &str) -> String {
    let layout = Layout::new(problem.labelled());
    let mut body = Group::new().add(layout.board_with(problem.finish())).add(layout.pegs(problem));
    let mut caption = Vec::new();
    for (verdict, class, colour, dashes, words) in [
        (Some(false), "losing", LOSING, "7 6", "Dashed red arrows lose"),
        (None, "unknown", FAINT_INK, "0.1 6", "Dotted grey arrows are not settled"),
        (Some(true), "winning", GOAL, "none", "Solid green arrows still win"),
    ] {
        let jumps =
            hint.jumps.iter().filter(|prospect| prospect.winning == verdict).map(|prospect| prospect.jump);
        let names = Vec::from_iter(jumps.clone().flat_map(|jump| problem.written_moves(&[jump])));
        if names.is_empty() {
            continue;
        }
        body = body.add(layout.choices(&Vec::from_iter(jumps), colour, dashes).set("class", class));
        caption.insert(0, format!("{words}: {}.", names.join(", ")));
    }
    caption.extend(hint.jumps.is_empty().then(|| "No jump is left.".into()));
    caption.extend(finish_caption(problem));
    page(title, body, (layout.width, layout.height), &caption)
}
