//! A board's holes and their names, with its jumps and symmetries. On a lattice those follow from where the holes lie.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::listed::{JumpList, Listing, MAX_PACKED_HOLES, Point};
use super::{Cell, Hole, Jump, Lattice, Position, Symmetry, automorphisms};
use crate::error::{Error, Remedy, Result, Topic};
use crate::units::grouped;

/// Holes, and the jumps between them: those of a lattice, or those of a list.
///
/// Two boards are equal if they have the same holes and jumps, however they are drawn.
#[derive(Clone, Debug)]
pub struct Board {
    lattice: Lattice,
    /// Both are empty on no lattice.
    cells: Vec<Cell>,
    index: FxHashMap<Cell, Hole>,
    /// The names and places of a board on no lattice.
    listing: Option<Arc<Listing>>,
    jumps: Vec<Jump>,
    symmetries: Arc<[Symmetry]>,
    has_more_symmetries: bool,
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        let [names, others] = [self, other].map(|board| board.listing.as_ref().map(|listing| &listing.names));
        (self.lattice, &self.cells, names, &self.jumps) == (other.lattice, &other.cells, others, &other.jumps)
    }
}

impl Eq for Board {}

impl Board {
    /// Shifts the cells so that their bounding box starts at (0, 0), and numbers them in reading order.
    pub(crate) fn new(lattice: Lattice, cells: impl IntoIterator<Item = Cell>) -> Result<Self> {
        lattice.require_steps()?;
        let mut cells = to_origin(cells.into_iter().collect());
        if cells.is_empty() {
            return Err(Error::input("the board has no holes; draw pegs as `o` and empty holes as `.`"));
        }
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        cells.dedup();
        let index = cells.iter().enumerate().map(|(index, &cell)| (cell, Hole::new(index))).collect();
        let (jumps, symmetries) = Default::default();
        let mut board =
            Self { lattice, cells, index, listing: None, jumps, symmetries, has_more_symmetries: false };
        board.jumps = board.find_jumps();
        board.symmetries = board.find_symmetries().into();
        Ok(board)
    }

    /// A board on no lattice, with a place for each hole or for none.
    pub(crate) fn listed(list: JumpList, places: Option<Vec<Point>>) -> Result<Self, String> {
        let (listing, jumps) = list.finish(places)?;
        let (symmetries, are_all) = automorphisms::find(listing.names.len(), &jumps);
        Ok(Self {
            lattice: Lattice::None,
            cells: Vec::new(),
            index: FxHashMap::default(),
            listing: Some(listing.into()),
            jumps,
            symmetries: symmetries.into(),
            has_more_symmetries: !are_all,
        })
    }

    fn find_jumps(&self) -> Vec<Jump> {
        let mut jumps = Vec::new();
        for (from, &(x, y)) in self.holes().zip(&self.cells) {
            for &(dx, dy) in self.lattice.steps() {
                if let (Some(over), Some(to)) = (self.at((x + dx, y + dy)), self.at((x + 2 * dx, y + 2 * dy)))
                {
                    jumps.extend([Jump { from, over, to }, Jump { from: to, over, to: from }]);
                }
            }
        }
        jumps.sort_unstable();
        jumps
    }

    fn find_symmetries(&self) -> Vec<Symmetry> {
        let mut found = Vec::new();
        for motion in 0..self.lattice.motions() {
            found.extend(self.symmetry(motion).filter(|symmetry| !found.contains(symmetry)));
        }
        found
    }

    /// One of the lattice's motions, if it keeps the board.
    pub(crate) fn symmetry(&self, motion: usize) -> Option<Symmetry> {
        let moved = to_origin(self.cells.iter().map(|&cell| self.lattice.moved(motion, cell)).collect());
        moved.into_iter().map(|cell| self.at(cell)).collect::<Option<_>>().map(Symmetry::new)
    }

    /// The directions in which pegs jump.
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// Whether it lies on no lattice, and has its jumps from a list.
    pub(crate) fn is_listed(&self) -> bool {
        self.listing.is_some()
    }

    /// Where a list has put each hole, if it has.
    pub(crate) fn places(&self) -> Option<&[Point]> {
        self.listing.as_ref()?.places.as_deref()
    }

    /// How many holes there are.
    pub fn hole_count(&self) -> usize {
        self.listing.as_ref().map_or(self.cells.len(), |listing| listing.names.len())
    }

    /// The holes, in reading order.
    pub fn holes(&self) -> impl Iterator<Item = Hole> + Clone + use<> {
        (0..self.hole_count()).map(Hole::new)
    }

    /// The hole's column letter and row number, such as `d4`, or the name that a list gives it.
    ///
    /// # Panics
    /// If the hole belongs to a larger board.
    pub fn name(&self, hole: Hole) -> String {
        if let Some(listing) = &self.listing {
            return listing.names[hole.index()].clone();
        }
        let (x, y) = self.cell(hole);
        format!("{}{}", column_name(x), y + 1)
    }

    /// Finds a hole by its name, in either letter case, or by its number from 1 in reading order.
    pub fn hole(&self, name: &str) -> Result<Hole> {
        let name = name.trim();
        let number = || name.parse::<usize>().ok().filter(|_| !name.starts_with('+'))?.checked_sub(1);
        let numbered = || number().filter(|&index| index < self.hole_count()).map(Hole::new);
        self.named(name).or_else(numbered).ok_or_else(|| {
            let [first, last] = [0, self.hole_count() - 1].map(|index| self.name(Hole::new(index)));
            let numbers = match self.is_listed() {
                true => String::new(),
                false => format!(", or 1 to {}, counted along the rows", self.hole_count()),
            };
            let name = name.escape_debug();
            Error::input(format!(
                "`{name}` is not a hole of this board; its holes run from {first} to {last}{numbers}"
            ))
            .or(Remedy::See(Topic::Holes))
        })
    }

    /// The hole of that name. Letter case counts only where it tells two holes apart.
    pub(crate) fn named(&self, name: &str) -> Option<Hole> {
        match &self.listing {
            Some(listing) => listing.hole(name),
            None => self.at(cell_named(name)?),
        }
    }

    /// Reads the one-line form that a [`Position`] prints as.
    pub fn position_from_line(&self, line: &str) -> Result<Position> {
        let line = line.trim();
        if line.len() != self.hole_count() || line.contains(|c| c != 'o' && c != '.') {
            return Err(Error::input(format!(
                "a position on this board is {} characters, `o` or `.` for each hole, as `export` lists them",
                self.hole_count()
            )));
        }
        Ok(Position::of(line.len(), line.match_indices('o').map(|(index, _)| Hole::new(index))))
    }

    /// The one hole that every symmetry keeps in place or, on a cross with unequal arms, the middle of its core.
    pub(crate) fn centre(&self) -> Option<Hole> {
        let only = |test: &dyn Fn(Hole) -> bool| {
            let mut found = self.holes().filter(|&hole| test(hole));
            found.next().filter(|_| found.next().is_none())
        };
        let is_core = |hole: Hole| {
            let (x, y) = self.cell(hole);
            (0..9).all(|at| self.at((x + at % 3 - 1, y + at / 3 - 1)).is_some())
                && self.cells.iter().all(|&(u, v)| (u - x).abs() <= 1 || (v - y).abs() <= 1)
        };
        let may_be_cross = matches!(self.lattice, Lattice::Square | Lattice::Diagonal);
        only(&|hole| self.symmetries.iter().all(|symmetry| symmetry.hole(hole) == hole))
            .filter(|_| !self.has_more_symmetries)
            .or_else(|| may_be_cross.then(|| only(&is_core))?)
    }

    /// The names of the holes that hold pegs.
    pub(crate) fn names(&self, position: &Position) -> Vec<String> {
        position.pegs().map(|hole| self.name(hole)).collect()
    }

    /// Where a hole lies on the lattice. The board must have one.
    pub(crate) fn cell(&self, hole: Hole) -> Cell {
        self.cells[hole.index()]
    }

    /// The holes of each type. A peg stays on the holes of its type. On a lattice they are those an even number of rows
    /// and columns apart.
    pub(crate) fn types(&self) -> Vec<u128> {
        if self.is_listed() {
            return self.jumps.iter().fold(self.holes().map(Hole::bit).collect(), |types, jump| {
                let (joined, mut others): (Vec<u128>, _) =
                    types.into_iter().partition(|holes| holes & (jump.from.bit() | jump.to.bit()) != 0);
                others.push(joined.into_iter().sum());
                others
            });
        }
        let mut types = vec![0; 4];
        for hole in self.holes() {
            let (column, row) = self.cell(hole);
            types[((column & 1) + 2 * (row & 1)) as usize] |= hole.bit();
        }
        types
    }

    pub(crate) fn at(&self, cell: Cell) -> Option<Hole> {
        self.index.get(&cell).copied()
    }

    /// The bounding box, as (columns, rows). It is empty on no lattice.
    pub(crate) fn extent(&self) -> Cell {
        self.cells.iter().fold((0, 0), |(w, h), &(x, y)| (w.max(x + 1), h.max(y + 1)))
    }

    /// Every jump, sorted by `from`.
    pub(crate) fn jumps(&self) -> &[Jump] {
        &self.jumps
    }

    /// Whether its holes have more jumps than on any lattice, so that a position's moves can be countless.
    pub(crate) fn is_dense(&self) -> bool {
        self.jumps.len() > 8 * self.hole_count()
    }

    /// The jumps that start in a hole.
    pub(crate) fn jumps_from(&self, hole: Hole) -> &[Jump] {
        let jumps = &self.jumps[self.jumps.partition_point(|jump| jump.from < hole)..];
        &jumps[..jumps.partition_point(|jump| jump.from == hole)]
    }

    /// The symmetries of the empty board, the identity first. On no lattice they may be too many to merge positions
    /// under: `symmetry::mergeable` picks from them.
    pub(crate) fn symmetries(&self) -> &[Symmetry] {
        &self.symmetries
    }

    /// Whether [`Self::symmetries`] may be only a subgroup, since the whole group is too large or too hard to find.
    pub(crate) fn has_more_symmetries(&self) -> bool {
        self.has_more_symmetries
    }

    /// Refuses a board that does not fit a bitboard. `job` is a verb, such as `enumerate`.
    pub(crate) fn require_packed(&self, job: &str) -> Result<()> {
        if self.hole_count() <= MAX_PACKED_HOLES {
            return Ok(());
        }
        Err(Error::input(format!(
            "cannot {job} a board of {} holes: the limit is {MAX_PACKED_HOLES}; choose a smaller board",
            grouped(self.hole_count())
        )))
    }
}

impl Position {
    /// The jumps that can be made on its board, ordered by their holes.
    pub fn legal_jumps(&self, board: &Board) -> Vec<Jump> {
        board.jumps.iter().copied().filter(|&jump| self.allows(jump)).collect()
    }
}

fn to_origin(mut cells: Vec<Cell>) -> Vec<Cell> {
    let (left, top) = cells.iter().fold((i32::MAX, i32::MAX), |(l, t), &(x, y)| (l.min(x), t.min(y)));
    cells.iter_mut().for_each(|cell| *cell = (cell.0 - left, cell.1 - top));
    cells
}

/// The cell of a name such as `d4`, in either letter case.
pub(crate) fn cell_named(name: &str) -> Option<Cell> {
    let digits = name.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let row =
        digits.parse::<i32>().ok().filter(|row| (1..1 << 24).contains(row) && !digits.starts_with('+'))?;
    let letters = &name.as_bytes()[..name.len() - digits.len()];
    let column =
        letters.iter().try_fold(0i32, |x, c| Some(26 * x + i32::from(c & 31)).filter(|&x| x < 1 << 24))?;
    (column > 0).then_some((column - 1, row - 1))
}

/// The letters of a column counted from 0: `a` to `z`, then `aa`.
pub(crate) fn column_name(column: i32) -> String {
    let prefix = if column < 26 { String::new() } else { column_name(column / 26 - 1) };
    format!("{prefix}{}", char::from(b'a' + (column % 26) as u8))
}

#[cfg(test)]
impl Board {
    /// A board on no lattice with most of this one's jumps, some of them one way only, and `extra` more at random. It
    /// keeps at least one of the symmetries.
    pub(crate) fn altered(&self, extra: usize, random: &mut fastrand::Rng) -> Self {
        let (mut list, kept) = (JumpList::default(), random.choice(self.symmetries()).unwrap());
        let orbit = |jump: Jump| std::iter::successors(Some(jump), |&jump| Some(kept.jump(jump))).take(6);
        let dropped =
            Vec::from_iter(random.choose_multiple(self.jumps.clone(), 2).into_iter().flat_map(orbit));
        let mut jumps = Vec::from_iter(self.jumps.iter().copied().filter(|jump| !dropped.contains(jump)));
        for _ in 0..extra {
            let mut holes = Vec::from_iter(self.holes());
            random.shuffle(&mut holes);
            jumps.extend(orbit(Jump { from: holes[0], over: holes[1], to: holes[2] }));
        }
        self.holes().for_each(|hole| _ = list.hole(&self.name(hole)).unwrap());
        jumps.iter().for_each(|jump| list.jump([jump.from, jump.over, jump.to]).unwrap());
        Self::listed(list, None).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use crate::board::Problem;

    #[test]
    fn jumps_and_symmetries_follow_from_the_shape() {
        for (name, holes, jumps, symmetries) in [
            ("english", 33, 76, 8),
            ("french", 37, 92, 8),
            ("asymmetric", 39, 92, 2),
            ("diamond", 41, 100, 8),
            ("wiegleb", 45, 108, 8),
            ("triangle:5", 15, 36, 6),
            ("hexagon:3", 19, 54, 12),
            ("rectangle:5x1", 5, 6, 2),
        ] {
            let problem = Problem::named(name).unwrap();
            let board = problem.board();
            assert_eq!(
                (board.hole_count(), board.jumps().len(), board.symmetries().len()),
                (holes, jumps, symmetries),
                "{name}"
            );
        }
    }

    #[test]
    fn every_name_and_number_finds_its_hole() {
        let problem = Problem::named("rectangle:703x3").unwrap();
        let board = problem.board();
        for hole in board.holes() {
            assert_eq!(board.hole(&board.name(hole).to_uppercase()).unwrap(), hole);
            assert_eq!(board.hole(&(hole.index() + 1).to_string()).unwrap(), hole);
        }
        assert_eq!(board.name(board.hole("27").unwrap()), "aa1");
        for bad in ["", "a", "0", "a0", "a4", "a+1", "2110", "zzzzzzzzzzzzzzzz1", "é1"] {
            assert!(board.hole(bad).is_err(), "{bad}");
        }
    }
}
