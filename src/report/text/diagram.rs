//! Boards as text, with their column letters and row numbers.

use std::io::IsTerminal;

use crate::board::{Board, Hole, Jump, Position, column_name};

/// Select Graphic Rendition codes. Colour only repeats what the symbols say.
const PEG: &str = "1;36";
const MOVED_PEG: &str = "1;32";
const EMPTIED: &str = "1;31";
const FAINT: &str = "2";

/// Whether standard output takes colour, by the conventions of `NO_COLOR` and `CLICOLOR_FORCE`.
fn takes_colour() -> bool {
    let value = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    // A launcher gives its ranks a terminal even when its own output goes to a file.
    let on_terminal = std::io::stdout().is_terminal()
        && !crate::cluster::Team::current().is_launched()
        && value("TERM").is_none_or(|term| term != "dumb");
    value("NO_COLOR").is_none() && (on_terminal || value("CLICOLOR_FORCE").is_some_and(|value| value != "0"))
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
    let visible = |line: &str| {
        let mut parts = line.split('\u{1b}');
        parts.next().map_or(0, str::len)
            + parts.filter_map(|part| part.split_once('m')).map(|(_, text)| text.len()).sum::<usize>()
    };
    let width = blocks.iter().flat_map(|block| block.lines()).map(visible).max().unwrap_or(0) + 3;
    let mut bands = Vec::new();
    for band in blocks.chunks((103 / width).max(1)) {
        let mut lines =
            vec![String::new(); band.iter().map(|block| block.lines().count()).max().unwrap_or(0)];
        for (column, block) in band.iter().enumerate() {
            for (line, text) in lines.iter_mut().zip(block.lines()) {
                *line += &(" ".repeat(column * width - visible(line)) + text);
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

fn styled(
    board: &Board,
    label: impl Fn(Hole) -> String,
    style: impl Fn(Hole) -> Option<&'static str>,
) -> String {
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
                Some(style) => format!(" \u{1b}[{style}m{label:>width$}\u{1b}[0m"),
                None => format!(" {label:>width$}"),
            };
            next = x + 1;
        }
        lines.push(line);
    }
    lines.join("\n") + "\n"
}
