//! A game that has been judged: the jump that lost, beside those that still won, and then every jump.

use svg::node::element::Group;

use super::picture::{GOAL, LOSING, Layout, finish_caption, page};
use super::sheet::{self, Panel};
use crate::board::Problem;
use crate::questions::{Loss, Review};
use crate::report::text::review::{verdict, word};

pub(crate) fn svg(problem: &Problem, review: &Review, title: &str) -> String {
    let (layout, jumps) = (Layout::new(problem.labelled()), &review.replay.jumps);
    let panel = |(made, &jump)| {
        let name = problem.written_moves(&[jump]).concat();
        let arrows = sheet::arrows(&layout, &[jump]);
        Panel {
            caption: format!("{}. {name} {}", made + 1, word(review, made + 1)),
            body: layout.pegs(&problem.played(&jumps[..made])).add(arrows),
        }
    };
    let end = Panel { caption: "the end".into(), body: layout.pegs(&problem.played(jumps)) };
    let (sheet, (width, height)) =
        sheet::grid(&layout, problem, jumps.iter().enumerate().map(panel).chain([end]).collect());
    let mut caption = [vec![verdict(problem, review)], finish_caption(problem)].concat();
    let Loss::At(number @ 1..) = review.loss else { return page(title, sheet, (width, height), &caption) };
    caption.insert(
        1,
        format!(
            "On the large board, the dashed red arrow is jump {number}, and solid green arrows still won."
        ),
    );
    let turning = Group::new()
        .set("transform", format!("translate({} 0)", (width - layout.width).max(0.0) / 2.0))
        .add(layout.board_with(problem.finish()))
        .add(layout.pegs(&problem.played(&jumps[..number - 1])))
        .add(layout.choices(&jumps[number - 1..number], LOSING, "7 6").set("class", "losing"))
        .add(layout.choices(&review.better, GOAL, "none").set("class", "winning"));
    let body =
        Group::new().add(turning).add(sheet.set("transform", format!("translate(0 {})", layout.height)));
    page(title, body, (width.max(layout.width), height + layout.height), &caption)
}
