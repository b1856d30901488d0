//! A sheet of puzzles to print, with the solutions apart, under a line to fold along.

use svg::node::element::{Group, Path};

use super::picture::{FAINT_INK, LINE_HEIGHT, Layout, finish_caption, page};
use super::sheet::{self, Panel};
use crate::board::Problem;
use crate::questions::Puzzle;
use crate::units::counted;

/// The most puzzles that the command draws on a sheet.
pub(crate) const MAX_DRAWN: usize = 1000;

pub(crate) fn svg(problem: &Problem, puzzles: &[Puzzle], title: &str) -> String {
    let layout = Layout::new(problem.labelled());
    let panel = |(puzzle, number): (&Puzzle, usize)| Panel {
        caption: format!(
            "{number}. {}, difficulty {:.1}",
            counted(puzzle.position.peg_count(), "peg"),
            puzzle.difficulty
        ),
        body: layout.pegs(&problem.clone().at(puzzle.position.clone())),
    };
    let (sheet, (width, height)) =
        sheet::grid(&layout, problem, puzzles.iter().zip(1..).map(panel).collect());
    let fold = Path::new()
        .set("d", format!("M0 {}h{width}", height + LINE_HEIGHT))
        .set("stroke", FAINT_INK)
        .set("stroke-dasharray", "6 6");
    let solution = |(puzzle, number): (&Puzzle, usize)| {
        format!("{number}. {}", problem.written_moves(&puzzle.jumps).join(", "))
    };
    let solutions = puzzles.iter().zip(1..).map(solution);
    let caption = Vec::from_iter(["Solutions, with the fewest moves:".into()].into_iter().chain(solutions));
    let title = [vec![format!("{title}.")], finish_caption(problem)].concat().join(" ");
    page(&title, Group::new().add(sheet).add(fold), (width, height + 2.0 * LINE_HEIGHT), &caption)
}
