//! A position with an arrow for each legal jump, by whether it wins.

use svg::node::element::{Group, Path};

use super::picture::{FAINT_INK, GOAL, Layout, arrow, finish_caption, page};
use crate::board::Problem;
use crate::questions::Hint;

const LOSING: &str = "#b3372a";

/// The picture of a hint. Dashes tell winning, losing and unsettled jumps apart without their colours.
pub(crate) fn svg(problem: &Problem, hint: &Hint, title: &str) -> String {
    let layout = Layout::new(problem.labelled());
    let mut body = Group::new().add(layout.board_with(problem.finish())).add(layout.pegs(problem.start()));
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
        // An arrow stops short of its hole, where several may end.
        let data = String::from_iter(jumps.map(|jump| {
            let ((x, y), (u, v)) = (layout.centre(jump.from), layout.centre(jump.to));
            arrow((x, y), (u - (u - x) / 10.0, v - (v - y) / 10.0))
        }));
        let stroke = |colour: &str, width: u8| {
            Path::new().set("d", data.as_str()).set("stroke", colour).set("stroke-width", width)
        };
        let arrows = Group::new().set("class", class).set("fill", "none").set("stroke-linecap", "round");
        body =
            body.add(arrows.add(stroke("white", 6)).add(stroke(colour, 3).set("stroke-dasharray", dashes)));
        caption.insert(0, format!("{words}: {}.", names.join(", ")));
    }
    caption.extend(hint.jumps.is_empty().then(|| "No jump is left.".into()));
    caption.extend(finish_caption(problem.finish()));
    page(title, body, (layout.width, layout.height), &caption)
}
