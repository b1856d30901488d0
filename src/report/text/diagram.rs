//! Boards as text, with their column letters and row numbers.

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use textwrap::core::display_width;

use crate::board::{Board, Hole, Jump, Position, column_name};
use crate::cluster::Team;

/// Colour only repeats what the symbols say.
const PEG: Style = AnsiColor::Cyan.on_default().bold();
const MOVED_PEG: Style = AnsiColor::Green.on_default().bold();
const EMPTIED: Style = AnsiColor::Red.on_default().bold();
const FAINT: Style = Style::new().dimmed();

/// A launcher gives its ranks a terminal even when its own output goes to a file.
fn takes_colour() -> bool {
    match Team::current().is_launched() {
        true => AutoStream::choice(&Vec::new()) != ColorChoice::Never,
        false => AutoStream::choice(&std::io::stdout()) != ColorChoice::Never,
    }
}

fn symbol(position: &Position, hole: Hole) -> String {
    (if position.has_peg(hole) { "o" } else { "." }).into()
}

/// Draws a position for standard output: `o` for a peg and `.` for an empty hole, in colour on a terminal.
pub(crate) fn position(board: &Board, position: &Position) -> String {
    after_move(board, position, &[])
}

/// Draws a position with no colour, wherever it goes.
pub(crate) fn plain(board: &Board, position: &Position) -> String {
    labelled(board, |hole| symbol(position, hole))
}

/// As [`position`], picking out on a terminal the holes that the last move changed.
pub(crate) fn after_move(board: &Board, position: &Position, jumps: &[Jump]) -> String {
    let coloured = takes_colour();
    let style = |hole| {
        let changed = jumps.iter().any(|jump| [jump.from, jump.over, jump.to].contains(&hole));
        coloured.then_some(match (position.has_peg(hole), changed) {
            (true, true) => MOVED_PEG,
            (true, false) => PEG,
            (false, true) => EMPTIED,
            (false, false) => FAINT,
        })
    };
    styled(board, |hole| symbol(position, hole), style)
}

/// Sets blocks of lines side by side, as many in a row as fit 100 columns.
pub(crate) fn side_by_side(blocks: &[String]) -> String {
    let width = blocks.iter().flat_map(|block| block.lines()).map(display_width).max().unwrap_or(0) + 3;
    let mut bands = Vec::new();
    for band in blocks.chunks((103 / width).max(1)) {
        let mut lines =
            vec![String::new(); band.iter().map(|block| block.lines().count()).max().unwrap_or(0)];
        for (column, block) in band.iter().enumerate() {
            for (line, text) in lines.iter_mut().zip(block.lines()) {
                *line += &(" ".repeat(column * width - display_width(line)) + text);
            }
        }
        bands.push(lines.join("\n") + "\n");
    }
    bands.join("\n")
}

/// Draws any short label on each hole, such as a weight or a colour.
pub(crate) fn labelled(board: &Board, label: impl Fn(Hole) -> String) -> String {
    styled(board, label, |_| None)
}

fn styled(board: &Board, label: impl Fn(Hole) -> String, style: impl Fn(Hole) -> Option<Style>) -> String {
    let (columns, rows) = board.extent();
    let labels: Vec<String> = board.holes().map(label).collect();
    let widest = labels.iter().map(|label| label.chars().count()).max().unwrap_or(1);
    let width = widest.max(column_name(columns - 1).len());
    let margin = rows.to_string().len();
    let mut lines = Vec::new();
    // Triangular boards are drawn in skew form, where the columns run straight down as on the others.
    let heading: String = (0..columns).map(|x| format!(" {:>width$}", column_name(x))).collect();
    lines.push(format!("{:margin$}{heading}", ""));
    let mut holes = board.holes().peekable();
    for y in 0..rows {
        let mut line = format!("{:>margin$}", y + 1);
        let mut next = 0;
        while let Some(hole) = holes.next_if(|&hole| board.cell(hole).1 == y) {
            let x = board.cell(hole).0 as usize;
            line += &" ".repeat((x - next) * (width + 1));
            let label = &labels[hole.index()];
            line += &match style(hole) {
                Some(style) => format!(" {style}{label:>width$}{style:#}"),
                None => format!(" {label:>width$}"),
            };
            next = x + 1;
        }
        lines.push(line);
    }
    lines.join("\n") + "\n"
}
