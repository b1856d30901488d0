//! An explanation as one page.

use svg::node::element::{Group, Text};

use super::picture::{self, INK, LINE_HEIGHT, Layout, Look};
use crate::board::{Hole, Notation, Problem};
use crate::report::text::explanation::{Explanation, Figure, Part};
use crate::report::text::problem;

const PAGE_WIDTH: f64 = 640.0;

impl Figure {
    fn fill(&self, hole: Hole) -> &'static str {
        match self.label(hole).as_bytes() {
            b"-" | b"0" => "#ffffff",
            b"B" | [b'-', ..] => "#f6b9a0",
            b"C" => "#f7e98e",
            _ => "#a9d1f2",
        }
    }
}

impl Explanation {
    /// A whole SVG file, which opens with the start unless it has figures of its own.
    pub fn svg(&self, problem: &Problem) -> String {
        let layout = Layout::new((problem.board(), Notation::default()));
        let width = layout.width.max(PAGE_WIDTH);
        let (mut page, mut top) = (Group::new().set("fill", INK), 0.0);
        let board = |pegs: Group, top: f64| {
            let place = format!("translate({} {top})", (width - layout.width) / 2.0);
            Group::new().set("transform", place).add(layout.board_with(problem.finish())).add(pegs)
        };
        let mut caption = vec!["A heavy ring marks a hole that holds a peg at the start.".into()];
        if self.figures().next().is_none() {
            caption.clear();
            page = page.add(board(layout.pegs(problem), top));
            top += layout.height;
        }
        caption.extend(picture::finish_caption(problem));
        for part in &self.0 {
            match part {
                Part::Paragraph(text) => {
                    top += LINE_HEIGHT / 2.0;
                    for line in picture::wrapped(text, width) {
                        top += LINE_HEIGHT;
                        page = page.add(Text::new(line).set("y", top - 6.0));
                    }
                }
                Part::Figure(figure) => {
                    let ringed = |hole| problem.start().has_peg(hole);
                    let look = |hole| Look {
                        fill: figure.fill(hole).into(),
                        label: figure.label(hole),
                        ringed: ringed(hole),
                    };
                    page = page.add(board(layout.labels(look), top));
                    top += layout.height;
                }
            }
        }
        picture::page(&problem::sentence(problem), page, (width, top + LINE_HEIGHT / 2.0), &caption)
    }
}
