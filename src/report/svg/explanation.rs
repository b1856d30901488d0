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

/// The board under a figure's labels, or else with the start's pegs.
fn board(layout: &Layout, problem: &Problem, figure: Option<&Figure>) -> Group {
    let look = |figure: &Figure, hole| Look {
        fill: figure.fill(hole).into(),
        label: figure.label(hole),
        ringed: problem.start().has_peg(hole),
    };
    let pegs = figure.map_or_else(|| layout.pegs(problem), |figure| layout.labels(|hole| look(figure, hole)));
    Group::new().add(layout.board_with(problem.finish())).add(pegs)
}

fn caption(problem: &Problem, has_figure: bool) -> Vec<String> {
    let ring = has_figure.then(|| "A heavy ring marks a hole that holds a peg at the start.".into());
    ring.into_iter().chain(picture::finish_caption(problem)).collect()
}

/// One figure, or else the start, as a whole SVG file.
pub(crate) fn alone(problem: &Problem, figure: Option<&Figure>) -> String {
    let layout = Layout::new((problem.board(), Notation::default()));
    let size = (layout.width, layout.height);
    picture::page("", board(&layout, problem, figure), size, &caption(problem, figure.is_some()))
}

impl Explanation {
    /// A whole SVG file, which opens with the start unless it has figures of its own.
    pub fn svg(&self, problem: &Problem) -> String {
        let layout = Layout::new((problem.board(), Notation::default()));
        let (width, has_figure) = (layout.width.max(PAGE_WIDTH), self.figures().next().is_some());
        let (mut page, mut top) = (Group::new().set("fill", INK), 0.0);
        let placed = |figure: Option<&Figure>, top: f64| {
            let place = format!("translate({} {top})", (width - layout.width) / 2.0);
            board(&layout, problem, figure).set("transform", place)
        };
        if !has_figure {
            page = page.add(placed(None, top));
            top += layout.height;
        }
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
                    page = page.add(placed(Some(figure), top));
                    top += layout.height;
                }
            }
        }
        let size = (width, top + LINE_HEIGHT / 2.0);
        picture::page(&problem::sentence(problem), page, size, &caption(problem, has_figure))
    }
}
