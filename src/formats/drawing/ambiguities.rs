//! The other things that a grid may mean once its symbols are known. Each rule names its cause and lists the readings,
//! unless an option has settled the matter.

use std::collections::BTreeSet;

use super::legend::Legend;
use super::reading::{Reading, is_trivial};
use super::symbols::{BLANK, Role, Symbols, quoted, surprise};
use super::tokens::{Block, Mark, pitch};
use super::{Purpose, Stated, shape};
use crate::board::{Cell, Lattice};

/// The holes of the boards whose positions are likeliest to be written as one line.
pub(super) const USUAL_SIZES: [usize; 7] = [15, 21, 33, 37, 39, 41, 45];

/// What the text and the user say about a grid.
pub(super) struct Surroundings<'a> {
    pub block: &'a Block,
    pub declared: &'a Symbols,
    pub legend: &'a Legend,
    pub stated: &'a Stated<'a>,
}

/// What a rule has found, if anything: the cause of the doubt, and the readings that are possible.
type Ambiguity = Option<(String, Vec<Reading>)>;

/// Applies every rule to every reading. Gives all the readings that result, and adds the rules' messages to `causes`.
pub(super) fn add(
    mut readings: Vec<Reading>,
    surroundings: &Surroundings,
    causes: &mut Vec<String>,
) -> Vec<Reading> {
    let rules: [fn(&Reading, &Surroundings) -> Ambiguity; 9] =
        [scrap, unread_legend, vacancy, outline, indents, flat_list, side_by_side, lattice, goal];
    for rule in rules {
        let (mut next, mut first) = (Vec::new(), None);
        for reading in readings {
            let (cause, alternatives) = rule(&reading, surroundings).unzip();
            first = first.or(cause);
            next.extend(alternatives.unwrap_or_else(|| vec![reading]));
        }
        causes.extend(first);
        readings = next;
    }
    readings
}

fn cells(marks: &[&Mark]) -> Vec<Cell> {
    shape::closed_up(marks.iter().map(|mark| (mark.x, mark.y)))
}

fn as_drawn(reading: &Reading) -> Reading {
    Reading { is_as_drawn: true, ..reading.clone() }
}

/// The board may be in a form that is not read, and this a stray list or stroke beside it.
fn scrap(reading: &Reading, Surroundings { block, stated, .. }: &Surroundings) -> Ambiguity {
    let cause = || {
        format!(
            "only a scrap on line {} looks like a board, and the rest of the text is not read; draw pegs as `o` and \
             empty holes as `.`",
            block.line()
        )
    };
    (block.is_scrap && !stated.is_as_drawn).then(|| (cause(), vec![as_drawn(reading)]))
}

/// Words that are not understood may give the usual symbols the other meanings.
fn unread_legend(
    reading: &Reading,
    Surroundings { declared, legend, stated, .. }: &Surroundings,
) -> Ambiguity {
    let ([peg], [empty]) = (reading.symbols.of(Role::Peg), reading.symbols.of(Role::Empty)) else {
        return None;
    };
    let line = |symbol: &String| {
        legend.unread.iter().find(|entry| entry.1 == *symbol && declared.role(symbol).is_none())
    };
    let line =
        line(peg).and(line(empty)).filter(|_| stated.purpose == Purpose::Start && !reading.states_symbols)?.0;
    let as_read = Reading { states_symbols: true, ..reading.clone() };
    let alternative = Reading { symbols: reading.symbols.exchanged(), ..as_read.clone() };
    let cause =
        format!("cannot tell what line {line} says of {}, and so which is the peg", quoted(&[peg, empty]));
    (!is_trivial(&alternative.drawing().ok()?)).then(|| (cause, vec![as_read, alternative]))
}

/// A full board is no start, if words say which hole is empty.
fn vacancy(reading: &Reading, Surroundings { legend, stated, .. }: &Surroundings) -> Ambiguity {
    let is_full =
        stated.purpose == Purpose::Start && reading.symbols.of(Role::Empty).is_empty() && !stated.is_as_drawn;
    let cause = |line| {
        format!("the board is full, and line {line} speaks of a start, which is not read; vacate that hole")
    };
    legend.vacancy.filter(|_| is_full).map(|line| (cause(line), vec![as_drawn(reading)]))
}

/// Two symbols that fill a box may draw a board's shape, with one of them for no hole and for the vacancy too.
fn outline(reading: &Reading, Surroundings { declared, stated, .. }: &Surroundings) -> Ambiguity {
    let Reading { marks, symbols, .. } = reading;
    let ([peg], [empty], []) = (symbols.of(Role::Peg), symbols.of(Role::Empty), symbols.of(Role::Off)) else {
        return None;
    };
    let corners = shape::corners(marks.iter().map(|mark| (mark.x, mark.y)));
    [(empty, peg), (peg, empty)].into_iter().find_map(|(outer, inner)| {
        let mut alternative =
            Reading { symbols: Symbols::default(), states_symbols: true, ..reading.clone() };
        [(inner, Role::Peg), (outer, Role::Empty), (outer, Role::Off)]
            .iter()
            .for_each(|(symbol, role)| alternative.symbols.add(symbol, *role));
        let cornered =
            marks.iter().filter(|mark| mark.symbol == *outer && corners.contains(&(mark.x, mark.y))).count();
        if declared.role(outer).is_some()
            || surprise(outer, Role::Off) > 3
            || cornered == 0
            || marks.len() < 12
        {
            return None;
        }
        let (holes, pegs) = (alternative.holes(), marks.iter().filter(|mark| mark.symbol == *inner).count());
        let (hole_cells, vacancies) = (cells(&holes), holes.len() - pegs);
        let is_shape = cornered == 4
            && (2 * pegs > marks.len() || stated.purpose == Purpose::Shape || pegs >= 20)
            || shape::is_regular(&hole_cells, 1)
            || shape::is_regular(&hole_cells, -1)
            || shape::is_staggered(&hole_cells);
        let cause = format!(
            "cannot tell whether {} in the corners is a hole, or lies outside the board's shape",
            quoted(&[outer])
        );
        (is_shape && pegs >= 9 && vacancies <= 2)
            .then(|| (cause, vec![alternative, Reading { states_symbols: true, ..reading.clone() }]))
    })
}

/// Pasting can strip the indents of centred rows, or of the first, and can push a row aside.
fn indents(reading: &Reading, surroundings: &Surroundings) -> Ambiguity {
    let marks = Vec::from_iter(reading.marks.iter().filter(|mark| mark.symbol != BLANK));
    let rows = Vec::from_iter(marks.chunk_by(|a, b| a.y == b.y));
    if surroundings.stated.is_as_drawn || rows.len() < 3 {
        return None;
    }
    let middle = |row: &[&Mark]| row[0].x + row[row.len() - 1].x;
    let widths = Vec::from_iter(rows.iter().map(|row| row[row.len() - 1].x - row[0].x));
    let mut middles = Vec::from_iter(rows.iter().map(|row| middle(row)));
    middles.sort_unstable();
    let odd = Vec::from_iter(rows.iter().filter(|row| middle(row) != middles[middles.len() / 2]));
    let (first, left) = (odd.first()?[0], marks.iter().map(|mark| mark.x).min()?);
    let is_even = widths.iter().eq(widths.iter().rev());
    let is_padded = reading.symbols.of(Role::Off).iter().any(|symbol| symbol != BLANK);
    let is_padded = is_padded && widths.iter().all(|&width| width == widths[0]);
    let is_stripped = first.y == rows[0][0].y && first.x == left && rows[1][0].x > left;
    let step = 2 * pitch(marks.iter().map(|mark| mark.x));
    let is_whole = middles.iter().all(|centre| (centre - middles[0]) % step == 0);
    let cause = if rows.iter().all(|row| row[0].x == left) && rows.len() > 3 {
        let is_centred = is_even && widths[0] < widths[widths.len() / 2] || is_whole && rows.len() > 4;
        is_centred.then(|| {
            "every row starts at the left edge, so the short ones may have lost their indents".to_owned()
        })?
    } else if is_padded || odd.len() == 1 && rows.len() > 3 && is_whole && (is_even || is_stripped) {
        format!("line {} does not line up with the others, so its indent may be stray", first.place.line())
    } else {
        return None;
    };
    let centred = rows
        .iter()
        .flat_map(|row| row.iter().map(|&mark| Mark { x: 2 * mark.x - middle(row), ..mark.clone() }));
    Some((
        cause,
        vec![Reading { marks: centred.collect(), is_moved: true, ..reading.clone() }, as_drawn(reading)],
    ))
}

fn fold(marks: &[Mark], width: usize) -> Vec<Mark> {
    let place =
        |(at, mark): (usize, &Mark)| Mark { x: (at % width) as i32, y: (at / width) as i32, ..mark.clone() };
    marks.iter().enumerate().map(place).collect()
}

/// The rows of a flat list whose title declares them, as `int board[7][7] =` does.
pub(super) fn folded(marks: Vec<Mark>, title: &str) -> Vec<Mark> {
    let sides = title.split_once("][").and_then(|(before, after)| {
        Some(
            [before.rsplit('[').next()?.parse::<u8>().ok()?, after.split(']').next()?.parse().ok()?]
                .map(usize::from),
        )
    });
    match sides
        .filter(|[rows, columns]| rows * columns == marks.len() && marks.iter().all(|mark| mark.y == 0))
    {
        Some([_, columns]) => fold(&marks, columns),
        None => marks,
    }
}

/// One row may be all the rows of a board, or all the holes of a usual board.
fn flat_list(reading: &Reading, surroundings: &Surroundings) -> Ambiguity {
    let (count, side) = (reading.marks.len(), reading.marks.len().isqrt());
    if surroundings.stated.is_as_drawn || reading.marks.iter().any(|mark| mark.y != 0) {
        return None;
    }
    let of = |role: Role| reading.marks.iter().filter(|mark| reading.symbols.is(&mark.symbol, role)).count();
    let is_square =
        side * side == count && side > 4 && (of(Role::Off) > 3 || of(Role::Empty) == 1 || side == 7);
    let runs = Vec::from_iter(reading.marks.split(|mark| mark.symbol == BLANK));
    let is_parted = runs.len() > 2
        && (3..=12).contains(&runs[0].len())
        && runs.iter().all(|run| run.len() == runs[0].len());
    let folded = if is_parted {
        Some(fold(&runs.concat(), runs[0].len()))
    } else {
        is_square.then(|| fold(&reading.marks, side))
    };
    let square = folded.map(|marks| Reading { marks, is_moved: true, ..reading.clone() });
    let cause = format!(
        "this row of {count} cells may be a flat list of a board with several rows; put each row on a line"
    );
    (square.is_some() || USUAL_SIZES.contains(&count) && of(Role::Empty) == 1)
        .then(|| (cause, square.into_iter().chain([as_drawn(reading)]).collect()))
}

/// A column or a row without holes may part two boards.
fn side_by_side(reading: &Reading, surroundings: &Surroundings) -> Ambiguity {
    let cells = cells(&reading.holes());
    let is_parted = |turn: fn(Cell) -> Cell| {
        let cells = Vec::from_iter(cells.iter().copied().map(turn));
        let used = Vec::from_iter(BTreeSet::from_iter(cells.iter().map(|cell| cell.0)));
        used.windows(2).filter(|pair| pair[1] > pair[0] + 1).any(|pair| {
            let (before, after): (Vec<Cell>, Vec<Cell>) = cells.iter().partition(|cell| cell.0 <= pair[0]);
            let span = |half: &[Cell]| shape::corners(half.iter().copied()).map(|corner| corner.1);
            before.len().min(after.len()) >= if span(&before) == span(&after) { 6 } else { 10 }
        })
    };
    let cause = "the holes fall apart as if into two boards side by side; give one board at a time, or put `->` between a \
                 start and its goal";
    (!surroundings.stated.is_as_drawn
        && cells.first()?.1 != cells.last()?.1
        && (is_parted(|cell| cell) || is_parted(|(x, y)| (y, x))))
    .then(|| (cause.into(), vec![as_drawn(reading)]))
}

/// A shape or a title may call for other jumps than along rows and columns.
fn lattice(reading: &Reading, Surroundings { legend, .. }: &Surroundings) -> Ambiguity {
    let cells = Some(cells(&reading.holes())).filter(|_| reading.lattice.is_none())?;
    let [(_, top), _, (right, bottom), _] = shape::corners(cells.iter().copied());
    let (cause, lattices) = if shape::is_staggered(&cells) {
        let is_chequered =
            right == bottom - top && right % 2 == 0 && cells.len() as i32 == ((right + 1).pow(2) + 1) / 2;
        let cause = "the holes lie on a chequer pattern, which two lattices fit; neither has all the jumps of Hoppers";
        is_chequered.then(|| (cause.to_owned(), [Lattice::Triangular, Lattice::Diagonal]))?
    } else if shape::is_regular(&cells, 1) || shape::is_regular(&cells, -1) {
        let cause =
            "the board has the shape of a triangle or a hexagon, so cannot tell which way its pegs jump";
        (cause.into(), [Lattice::Triangular, Lattice::Square])
    } else {
        let (line, lattice) = legend.lattice?;
        (format!("the heading on line {line} may mean the {lattice} lattice"), [lattice, Lattice::Square])
    };
    Some((
        cause,
        lattices
            .map(|lattice| Reading { lattice: Some(lattice), states_lattice: true, ..reading.clone() })
            .into(),
    ))
}

/// Words or a header's further numbers may give a goal, in a notation that is not known.
fn goal(reading: &Reading, Surroundings { block, legend, stated, .. }: &Surroundings) -> Ambiguity {
    if stated.has_finish || reading.goal.is_some() {
        return None;
    }
    let with = |finish: String| Reading { finish: Some(finish), ..reading.clone() };
    if let Some((place, _)) = block.headers.iter().find(|(_, numbers)| numbers.len() > 2) {
        let cause = format!(
            "the header on line {} has more numbers than the size, which may give a goal",
            place.line()
        );
        return Some((cause, vec![with("any".into())]));
    }
    let after = legend.goals.partition_point(|goal| goal.0 < block.line());
    let near = legend.goals[after.saturating_sub(1)..legend.goals.len().min(after + 1)].iter();
    let (line, word) = near.min_by_key(|goal| goal.0.abs_diff(block.line() + block.rows.len() / 2))?;
    let board = reading.drawing().ok()?.board;
    let (columns, rows) = board.extent();
    let named = match word.contains(char::is_numeric) {
        true => board.hole(word).ok().filter(|_| word.starts_with(char::is_alphabetic)),
        false => board.at((columns / 2, rows / 2)).filter(|_| columns * rows % 2 == 1),
    };
    let finishes = named.map(|hole| board.name(hole)).into_iter().chain(["any".into()]);
    Some((
        format!("line {line} speaks of a goal, which is not read; give its hole as the finish"),
        finishes.map(with).collect(),
    ))
}
