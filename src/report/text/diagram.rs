//! Boards as text, labelled in the notation of their moves.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anstyle::{AnsiColor, Style};
use textwrap::core::display_width;

use crate::board::{Board, Cell, Hole, Jump, Lattice, Notation, Position, notation};
use crate::report::layout;

/// The widest that a line is made.
const COLUMNS: usize = 100;

/// Colour only repeats what the symbols say.
const PEG: Style = AnsiColor::Cyan.on_default().bold();
const MOVED_PEG: Style = AnsiColor::Green.on_default().bold();
const EMPTIED: Style = AnsiColor::Red.on_default().bold();
const FAINT: Style = Style::new().dimmed();

static IS_COLOURED: AtomicBool = AtomicBool::new(false);

/// A board, and how its holes are written.
pub(crate) type Labelled<'a> = (&'a Board, Notation);

/// Says whether standard output takes colour. Only the command does.
pub(crate) fn use_colour(is_coloured: bool) {
    IS_COLOURED.store(is_coloured, Relaxed);
}

fn symbol(position: &Position, hole: Hole) -> String {
    (if position.has_peg(hole) { "o" } else { "." }).into()
}

/// Draws a position for standard output: `o` for a peg and `.` for an empty hole, in colour on a terminal.
pub(crate) fn position((board, notation): Labelled, position: &Position) -> String {
    after_move((board, notation), position, &[])
}

/// Draws a position with no colour, wherever it goes.
pub(crate) fn plain((board, notation): Labelled, position: &Position) -> String {
    labelled((board, notation), |hole| symbol(position, hole))
}

/// As [`position`], picking out on a terminal the holes that the last move changed.
pub(crate) fn after_move((board, notation): Labelled, position: &Position, jumps: &[Jump]) -> String {
    let coloured = IS_COLOURED.load(Relaxed);
    let style = |hole| {
        let changed = jumps.iter().any(|jump| [jump.from, jump.over, jump.to].contains(&hole));
        coloured.then_some(match (position.has_peg(hole), changed) {
            (true, true) => MOVED_PEG,
            (true, false) => PEG,
            (false, true) => EMPTIED,
            (false, false) => FAINT,
        })
    };
    styled((board, notation), |hole| symbol(position, hole), style)
}

/// Sets blocks of lines side by side, as many in a row as fit 100 columns.
pub(crate) fn side_by_side(blocks: &[String]) -> String {
    let width = blocks.iter().flat_map(|block| block.lines()).map(display_width).max().unwrap_or(0) + 3;
    let mut bands = Vec::new();
    for band in blocks.chunks(((COLUMNS + 3) / width).max(1)) {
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
pub(crate) fn labelled((board, notation): Labelled, label: impl Fn(Hole) -> String) -> String {
    styled((board, notation), label, |_| None)
}

/// On the triangular lattice the rows are centred, so the columns slant, and each has its label at its foot. Where holes
/// are written as numbers, each row ends with those of its holes.
fn styled(
    (board, notation): Labelled,
    label: impl Fn(Hole) -> String,
    style: impl Fn(Hole) -> Option<Style>,
) -> String {
    if board.is_listed() {
        let entry = |hole: Hole| {
            let (style, name) = (style(hole).unwrap_or_default(), notation.hole(board, hole));
            format!("{name}:{style}{}{style:#}", label(hole))
        };
        return by_names(board, &Vec::from_iter(board.holes().map(entry)));
    }
    let ((columns, rows), slants) = (board.extent(), board.lattice() == Lattice::Triangular);
    let labels: Vec<String> = board.holes().map(label).collect();
    let widest = labels.iter().map(|label| label.chars().count()).max().unwrap_or(1);
    // A slanting row is half a pitch from the last, so the pitch must be even.
    let width = widest.max(notation.column_label(columns - 1).len()) | usize::from(slants);
    // How far a cell is from the left, in half pitches. The feet of the columns are the leftmost of all.
    let place = |(x, y): Cell| (2 * x + if slants { rows - y } else { 0 }) as usize * (width + 1) / 2;
    let margin = notation.row_label(rows - 1).len();
    let heading = String::from_iter((0..columns).map(|x| format!(" {:>width$}", notation.column_label(x))));
    let (mut lines, mut holes) = (Vec::new(), board.holes().peekable());
    let right = board.holes().map(|hole| place(board.cell(hole)) + width + 1).max().unwrap_or(0);
    for y in 0..rows {
        let (mut line, mut filled) = (format!("{:>margin$}", notation.row_label(y)), 0);
        let row = Vec::from_iter(std::iter::from_fn(|| holes.next_if(|&hole| board.cell(hole).1 == y)));
        for &hole in &row {
            let (left, label) = (place(board.cell(hole)), &labels[hole.index()]);
            line += &" ".repeat(left - filled);
            line += &match style(hole) {
                Some(style) => format!(" {style}{label:>width$}{style:#}"),
                None => format!(" {label:>width$}"),
            };
            filled = left + width + 1;
        }
        if let Some((&first, &last)) =
            row.first().zip(row.last()).filter(|_| notation.style == notation::Style::Numbers)
        {
            let to = if first == last { String::new() } else { format!("..{}", notation.hole(board, last)) };
            line += &format!("{}   {}{to}", " ".repeat(right - filled), notation.hole(board, first));
        }
        lines.push(line);
    }
    lines.insert(if slants { lines.len() } else { 0 }, format!("{:margin$}{heading}", ""));
    lines.join("\n") + "\n"
}

/// A board on no lattice has an entry for each hole, such as `h3:o`. They stand in the board's own places if those fit a
/// grid of text, and otherwise in reading order.
fn by_names(board: &Board, entries: &[String]) -> String {
    let pitch = entries.iter().map(|entry| display_width(entry)).max().unwrap_or(0) + 2;
    let in_order = || {
        Vec::from_iter(
            (0..entries.len())
                .map(|at| (at / (COLUMNS / pitch).max(1), at % (COLUMNS / pitch).max(1) * pitch, at)),
        )
    };
    let placed = || {
        let spot = |([x, y], at): ([f64; 2], usize)| {
            ((1.4 * y).round() as usize, (x * pitch as f64).round() as usize, at)
        };
        let mut spots = Vec::from_iter(layout::places(board).into_iter().zip(0..).map(spot));
        spots.sort_unstable();
        let are_apart =
            spots.windows(2).all(|pair| pair[0].0 < pair[1].0 || pair[0].1 + pitch <= pair[1].1 + 1);
        (are_apart && spots.iter().all(|&(_, column, _)| column + pitch <= COLUMNS)).then_some(spots)
    };
    let spots = board.places().and_then(|_| placed()).unwrap_or_else(in_order);
    let line = |row: &[(usize, usize, usize)]| {
        row.iter().fold(String::new(), |line, &(_, column, at)| {
            format!("{line}{:1$}{2}", "", column - display_width(&line), entries[at])
        }) + "\n"
    };
    spots.chunk_by(|one, other| one.0 == other.0).map(line).collect()
}
