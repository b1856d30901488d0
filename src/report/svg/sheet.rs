//! A play as SVG: a sheet with a diagram for each move, or one board on which the pegs move.

use svg::node::element::{Animate, Circle, Definitions, Group, Path, Text, Use};

use super::picture::{INK, LINE_HEIGHT, Layout, PEG, PEG_RADIUS, SURVIVOR, finish_caption, page, wrapped};
use crate::board::{Board, Jump, Problem, notation};
use crate::error::{Error, Result};
use crate::units::{counted, grouped};

const MOVER: &str = "#d1571c";
/// A sheet has a board for each move, so it grows with the square of the holes.
const MAX_SHEET_HOLES: usize = 400;
const MAX_ANIMATED_HOLES: usize = 5_000;
const SHEET_WIDTH: f64 = 1100.0;
const SCALE: f64 = 0.65;
const SECONDS_A_JUMP: f64 = 0.7;
/// The animation rests this many jumps' time on the start and on the end.
const REST: usize = 2;

/// Refuses a board too large to draw a play on. Call it before the work.
pub(crate) fn require_drawable(board: &Board, animated: bool) -> Result<()> {
    if board.hole_count() <= if animated { MAX_ANIMATED_HOLES } else { MAX_SHEET_HOLES } {
        return Ok(());
    }
    Err(Error::input(format!(
        "a sheet of diagrams takes up to {MAX_SHEET_HOLES} holes and --animate up to {}; leave out --svg for this board",
        grouped(MAX_ANIMATED_HOLES)
    )))
}

/// The position before each move, with the move drawn on it, and then the end.
pub(crate) fn diagrams(problem: &Problem, jumps: &[Jump], title: &str) -> String {
    let (layout, mut now, mut panels) = (Layout::new(problem.labelled()), problem.clone(), Vec::new());
    for (index, (jumps, name)) in notation::moves(jumps).zip(problem.written_moves(jumps)).enumerate() {
        panels.push(Panel {
            caption: format!("{}. {name}", index + 1),
            body: layout.pegs(&now).add(arrows(&layout, jumps)),
        });
        now = now.played(jumps);
    }
    panels.push(Panel {
        caption: format!("{} left", counted(now.start().peg_count(), "peg")),
        body: layout.pegs(&now),
    });
    let (sheet, size) = grid(&layout, problem, panels);
    page(title, sheet, size, &finish_caption(problem))
}

/// What stands on one small board, and under it.
pub(super) struct Panel {
    pub caption: String,
    pub body: Group,
}

/// Small boards in rows, and the size of them all.
pub(super) fn grid(layout: &Layout, problem: &Problem, panels: Vec<Panel>) -> (Group, (f64, f64)) {
    let width = (layout.width * SCALE).max(130.0).ceil();
    let caption_lines = panels.iter().map(|panel| wrapped(&panel.caption, width).len()).max().unwrap_or(1);
    let height = (layout.height * SCALE).ceil() + (caption_lines + 1) as f64 * LINE_HEIGHT;
    let columns = ((SHEET_WIDTH / width) as usize).min(panels.len()).max(1);
    let size = (columns as f64 * width, panels.len().div_ceil(columns) as f64 * height);
    let mut sheet =
        Group::new().add(Definitions::new().add(layout.board_with(problem.finish()).set("id", "board")));
    for (index, Panel { caption, body }) in panels.into_iter().enumerate() {
        let (x, y) = ((index % columns) as f64 * width, (index / columns) as f64 * height);
        let diagram = Group::new()
            .set("transform", format!("scale({SCALE})"))
            .add(Use::new().set("href", "#board"))
            .add(body);
        let mut panel = Group::new().set("transform", format!("translate({x} {y})")).add(diagram);
        for (line, row) in wrapped(&caption, width).into_iter().zip(1..) {
            let y = (layout.height * SCALE).ceil() + f64::from(row) * LINE_HEIGHT - 6.0;
            panel = panel.add(
                Text::new(line)
                    .set("x", (layout.width * SCALE / 2.0).ceil() + 6.0)
                    .set("y", y)
                    .set("text-anchor", "middle")
                    .set("fill", INK),
            );
        }
        sheet = sheet.add(panel);
    }
    (sheet, size)
}

/// The moving peg, and an arrow for each of its jumps.
pub(super) fn arrows(layout: &Layout, jumps: &[Jump]) -> Group {
    let data = String::from_iter(jumps.iter().map(|&jump| layout.arrow(jump, 0.0)));
    let stroke = |colour: &str, width: u8| {
        Path::new().set("d", data.as_str()).set("stroke", colour).set("stroke-width", width)
    };
    (Group::new().set("fill", "none").set("stroke-linecap", "round").set("stroke-linejoin", "round"))
        .add(stroke("white", 7))
        .add(layout.disc(jumps[0].from, PEG_RADIUS, MOVER))
        .add(stroke(MOVER, 4))
}

/// One board on which the play repeats for ever. A viewer that cannot animate shows the start.
pub(crate) fn animation(problem: &Problem, jumps: &[Jump], title: &str) -> String {
    let (board, start) = (problem.board(), problem.start());
    let layout = Layout::new(problem.labelled());
    let ticks = (jumps.len() + 2 * REST) as f64;
    // For each peg: where it is at which tick, and when it is taken.
    let mut tracks: Vec<_> = start.pegs().map(|hole| (vec![(0.0, hole)], None)).collect();
    let mut peg_in = vec![0; board.hole_count()];
    start.pegs().enumerate().for_each(|(peg, hole)| peg_in[hole.index()] = peg);
    for (jump, tick) in jumps.iter().zip(REST..).map(|(jump, tick)| (jump, tick as f64)) {
        let peg = peg_in[jump.from.index()];
        tracks[peg].0.extend([(tick, jump.from), (tick + 0.7, jump.to)]);
        tracks[peg_in[jump.over.index()]].1 = Some(tick + 0.35);
        peg_in[jump.to.index()] = peg;
    }
    let animate = |attribute: &str, mut keys: Vec<(f64, f64)>| {
        keys.push((ticks, keys[keys.len() - 1].1));
        let list = |item: &dyn Fn(&(f64, f64)) -> String| keys.iter().map(item).collect::<Vec<_>>().join(";");
        Animate::new()
            .set("attributeName", attribute)
            .set("values", list(&|key| key.1.to_string()))
            .set("keyTimes", list(&|key| format!("{:.6}", key.0 / ticks)))
            .set("dur", format!("{:.1}s", ticks * SECONDS_A_JUMP))
            .set("repeatCount", "indefinite")
    };
    let pegs = tracks.into_iter().map(|(stops, taken)| {
        let along = |axis: fn((f64, f64)) -> f64| {
            stops.iter().map(|&(tick, hole)| (tick, axis(layout.centre(hole)))).collect()
        };
        let mut peg: Circle = layout.disc(
            stops[0].1,
            PEG_RADIUS,
            if problem.survivor() == Some(stops[0].1) { SURVIVOR } else { PEG },
        );
        if stops.len() > 1 {
            peg =
                peg.add(animate("cx", along(|centre| centre.0))).add(animate("cy", along(|centre| centre.1)));
        }
        match taken {
            Some(tick) => {
                peg.add(animate("r", vec![(0.0, PEG_RADIUS), (tick, PEG_RADIUS), (tick + 0.4, 0.0)]))
            }
            None => peg,
        }
    });
    let body = pegs.fold(Group::new().add(layout.board_with(problem.finish())), Group::add);
    let moves = problem.written_moves(jumps);
    let caption = if moves.len() <= 100 { vec![moves.join(", ")] } else { Vec::new() };
    page(title, body, (layout.width, layout.height), &[caption, finish_caption(problem)].concat())
}
