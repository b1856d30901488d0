//! The named boards and families. Nothing outside this file builds a board from its name.

use super::listed::JumpList;
use super::{Board, Cell, Lattice, Position, column_name};
use crate::error::{Error, Remedy, Result, Setting, Topic};
use crate::units::grouped;

/// The most holes that a named board may have.
pub(crate) const MAX_HOLES: i64 = 100_000;

const PATTERNS: &[(&str, &str)] = &[
    ("cross", "d2,c3,d3,e3,d4,d5"),
    ("plus", "d2,d3,b4,c4,d4,e4,f4,d5,d6"),
    ("fireplace", "c1,d1,e1,c2,d2,e2,c3,d3,e3,c4,e4"),
    ("pyramid", "d2,c3,d3,e3,b4,c4,d4,e4,f4,a5,b5,c5,d5,e5,f5,g5"),
    ("arrow", "d1,c2,d2,e2,b3,c3,d3,e3,f3,d4,d5,c6,d6,e6,c7,d7,e7"),
    ("diamond", "d1,c2,d2,e2,b3,c3,d3,e3,f3,a4,b4,c4,e4,f4,g4,b5,c5,d5,e5,f5,c6,d6,e6,d7"),
];

/// A named board with its usual start; a board with no centre has none.
pub(crate) struct Entry {
    pub name: String,
    pub board: Board,
    pub start: Option<Position>,
}

/// May refuse a board by its number of holes, before it is built.
pub(crate) type Admit<'a> = &'a dyn Fn(usize) -> Result<()>;

struct Shape {
    lattice: Lattice,
    cells: Vec<Cell>,
    vacancy: Option<Cell>,
}

/// Builds the board of that name, on its usual lattice unless one is given. `None` means no such name.
pub(crate) fn find(name: &str, lattice: Option<Lattice>, admit: Admit) -> Result<Option<Entry>> {
    let name = name.trim().to_ascii_lowercase();
    let (family, argument) = name.split_once(':').unwrap_or((&name, ""));
    let shape = match (family, argument) {
        ("hoppers", "") => {
            refuse_lattice(lattice)?;
            let board = hoppers(5, 5, |_| true)?;
            let start = Some(Position::of(board.hole_count(), board.centre()).complement());
            return Ok(Some(Entry { name, board, start }));
        }
        ("english", _) => cross(admit, [2; 4])?,
        ("asymmetric", "") => cross(admit, [3, 3, 2, 2])?,
        ("wiegleb" | "german", "") => cross(admit, [3; 4])?,
        ("french" | "european", "") => {
            shape(Lattice::Square, (7, 7), Some((3, 3)), |x, y| (x - 3).abs() + (y - 3).abs() <= 4)
        }
        ("diamond", _) => {
            let [side] = if argument.is_empty() { [5] } else { numbers(argument, ',', 1, "diamond:5")? };
            within_limit(admit, 2 * i64::from(side) * i64::from(side - 1) + 1)?;
            let (reach, across) = (side - 1, 2 * side - 1);
            shape(Lattice::Square, (across, across), Some((reach, reach)), |x, y| {
                (x - reach).abs() + (y - reach).abs() <= reach
            })
        }
        ("rhombus", _) => {
            let [side] = numbers(argument, ',', 1, "rhombus:5")?;
            within_limit(admit, i64::from(side) * i64::from(side))?;
            shape(
                Lattice::Triangular,
                (side, side),
                (side % 2 == 1).then_some((side / 2, side / 2)),
                |_, _| true,
            )
        }
        ("cross", _) => cross(admit, numbers(argument, ',', 0, "cross:2,2,2,2")?)?,
        ("triangle", _) => {
            let [side] = numbers(argument, ',', 1, "triangle:5")?;
            within_limit(admit, i64::from(side) * i64::from(side + 1) / 2)?;
            shape(Lattice::Triangular, (side, side), Some((0, 0)), |x, y| x <= y)
        }
        ("hexagon", _) => {
            let [side] = numbers(argument, ',', 1, "hexagon:3")?;
            within_limit(admit, 3 * i64::from(side) * i64::from(side - 1) + 1)?;
            let across = 2 * side - 1;
            shape(Lattice::Triangular, (across, across), Some((side - 1, side - 1)), |x, y| {
                (x - y).abs() < side
            })
        }
        ("rectangle", _) => {
            let [columns, rows] = numbers(argument, 'x', 1, "rectangle:6x6")?;
            within_limit(admit, i64::from(columns) * i64::from(rows))?;
            let centre = (columns % 2 == 1 && rows % 2 == 1).then_some((columns / 2, rows / 2));
            shape(Lattice::Square, (columns, rows), centre, |_, _| true)
        }
        _ => return Ok(None),
    };
    let board = Board::new(lattice.unwrap_or(shape.lattice), shape.cells)?;
    let start = if family == "english" && !argument.is_empty() {
        let Some((_, pegs)) = PATTERNS.iter().find(|(pattern, _)| *pattern == argument) else {
            return Ok(None);
        };
        Some(Position::of(
            board.hole_count(),
            pegs.split(',').map(|name| board.hole(name)).collect::<Result<Vec<_>>>()?,
        ))
    } else {
        shape.vacancy.map(|cell| Position::of(board.hole_count(), board.at(cell)).complement())
    };
    Ok(Some(Entry { name, board, start }))
}

/// The board of Hoppers: the cells of a chequer pattern that `keep` allows. Frogs jump along the diagonals, and in the
/// odd rows also along rows and columns, over the next lily pad. The holes are named as on a lattice.
pub(crate) fn hoppers(columns: i32, rows: i32, keep: impl Fn(Cell) -> bool) -> Result<Board> {
    let name = |(x, y): Cell| format!("{}{}", column_name(x), y + 1);
    let cells = shape(Lattice::None, (columns, rows), None, |x, y| (x + y) % 2 == 0 && keep((x, y))).cells;
    let mut list = JumpList::default();
    let holes = cells
        .iter()
        .map(|&cell| list.hole(&name(cell)))
        .collect::<Result<Vec<_>, _>>()
        .map_err(Error::input)?;
    let at = |cell: Cell| Some(holes[cells.iter().position(|&other| other == cell)?]);
    for (&(x, y), &from) in cells.iter().zip(&holes) {
        for (dx, dy) in [(1, 1), (1, -1), (2, 0), (0, 2)].into_iter().take(if y % 2 == 0 { 4 } else { 2 }) {
            if let (Some(over), Some(to)) = (at((x + dx, y + dy)), at((x + 2 * dx, y + 2 * dy))) {
                list.line([from, over, to]).map_err(Error::input)?;
            }
        }
    }
    Board::listed(list, Some(cells.iter().map(|&(x, y)| [x.into(), y.into()]).collect()))
        .map_err(Error::input)
}

/// Refuses a lattice that is given for a board whose jumps are listed.
pub(crate) fn refuse_lattice(lattice: Option<Lattice>) -> Result<()> {
    let cause = "this board has jumps of its own, and lies on no lattice";
    lattice
        .filter(|&lattice| lattice != Lattice::None)
        .map_or(Ok(()), |_| Err(Error::input(cause).or(Remedy::Drop(Setting::Lattice))))
}

/// The error for a name that [`find`] does not know.
pub(crate) fn unknown(kind: &str, name: &str) -> Error {
    Error::input(format!("no {kind} is called `{}`", name.escape_debug())).or(Remedy::See(Topic::Boards))
}

fn shape(
    lattice: Lattice,
    (columns, rows): Cell,
    vacancy: Option<Cell>,
    keep: impl Fn(i32, i32) -> bool,
) -> Shape {
    let cells =
        (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))).filter(|&(x, y)| keep(x, y)).collect();
    Shape { lattice, cells, vacancy }
}

fn cross(admit: Admit, [up, right, down, left]: [i32; 4]) -> Result<Shape> {
    within_limit(admit, 9 + 3 * i64::from(up + right + down + left))?;
    let upright = (0..up + 3 + down).flat_map(|y| (left..left + 3).map(move |x| (x, y)));
    let across = (0..left + 3 + right).flat_map(|x| (up..up + 3).map(move |y| (x, y)));
    Ok(Shape {
        lattice: Lattice::Square,
        cells: upright.chain(across).collect(),
        vacancy: Some((left + 1, up + 1)),
    })
}

fn numbers<const N: usize>(text: &str, separator: char, least: i32, example: &str) -> Result<[i32; N]> {
    let parse = |part: &str| part.trim().parse().ok().filter(|n| (least..=MAX_HOLES as i32).contains(n));
    let numbers: Option<Vec<i32>> = text.split(separator).map(parse).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| {
        let cause = match text.trim() {
            "" if N == 1 => "this board needs the length of its side".into(),
            "" => "this board needs its size".into(),
            text => format!("`{}` is not a size for this board", text.escape_debug()),
        };
        Error::input(format!(
            "{cause}; write it like `{example}`, with whole numbers from {least} to {}",
            grouped(MAX_HOLES)
        ))
    })
}

fn within_limit(admit: Admit, holes: i64) -> Result<()> {
    if holes <= MAX_HOLES {
        return admit(holes.max(0) as usize);
    }
    let (holes, limit) = (grouped(holes), grouped(MAX_HOLES));
    Err(Error::input(format!("that board has {holes} holes and the limit is {limit}; choose a smaller one")))
}
