//! Names for the rotations and reflections of a board.

use super::listed::Point;
use super::word::Permutation;
use super::{Board, Lattice, Symmetry};
use crate::error::{Error, Remedy, Result, Setting};
use crate::named::named;

/// A kind of symmetry that a position may have. Triangular boards are meant as they look with their rows centred.
/// On no lattice, `Any` and `All` go by the jumps alone, and the others by where the holes are placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum SymmetryKind {
    /// A turn by 180 degrees.
    HalfTurn,
    /// A turn by 120 degrees.
    ThirdTurn,
    /// A turn by 90 degrees.
    QuarterTurn,
    /// A turn by 60 degrees.
    SixthTurn,
    /// The reflection that exchanges left and right.
    LeftRight,
    /// The reflection that exchanges top and bottom.
    TopBottom,
    /// A reflection in a slanting line.
    Diagonal,
    /// Any reflection.
    Mirror,
    /// Any rotation or reflection of the board.
    Any,
    /// All of them.
    All,
}

named!(SymmetryKind:
    HalfTurn "half-turn", ThirdTurn "third-turn", QuarterTurn "quarter-turn", SixthTurn "sixth-turn",
    LeftRight "left-right", TopBottom "top-bottom", Diagonal "diagonal", Mirror "mirror", Any "any", All "all",
);

impl SymmetryKind {
    /// The motions of this kind, as `Lattice::moved` numbers them.
    fn motions(self, lattice: Lattice) -> Vec<usize> {
        let (turns, is_triangular) = (lattice.motions() / 2, lattice == Lattice::Triangular);
        let turn = |parts: usize| Vec::from_iter(turns.is_multiple_of(parts).then_some(turns / parts));
        match self {
            Self::HalfTurn => turn(2),
            Self::ThirdTurn => turn(3),
            Self::QuarterTurn => turn(4),
            Self::SixthTurn => turn(6),
            Self::LeftRight => vec![turns + 1],
            Self::TopBottom => vec![turns + 1 + turns / 2],
            Self::Diagonal if is_triangular => vec![6, 8, 9, 11],
            Self::Diagonal => vec![4, 6],
            Self::Mirror => (turns..2 * turns).collect(),
            Self::Any | Self::All => (1..2 * turns).collect(),
        }
    }

    /// Whether it is of this kind to turn the plane by so many degrees, after exchanging top and bottom if `is_mirrored`.
    fn has(self, (degrees, is_mirrored): (i32, bool)) -> bool {
        match (self, is_mirrored) {
            (Self::HalfTurn, false) | (Self::LeftRight, true) => degrees.abs() == 180,
            (Self::ThirdTurn, false) => degrees == 120,
            (Self::QuarterTurn, false) => degrees == 90,
            (Self::SixthTurn, false) => degrees == 60,
            (Self::TopBottom, true) => degrees == 0,
            (Self::Diagonal, true) => degrees % 180 != 0,
            (kind, _) => kind == Self::Mirror && is_mirrored,
        }
    }

    fn of(self, board: &Board) -> Vec<Symmetry> {
        if !board.is_listed() {
            return self
                .motions(board.lattice())
                .into_iter()
                .filter_map(|motion| board.symmetry(motion))
                .collect();
        }
        let fits = |symmetry: &&Symmetry| {
            let mut motions = board.places().into_iter().flat_map(|places| motions_of(symmetry, places));
            matches!(self, Self::Any | Self::All) || motions.any(|motion| self.has(motion))
        };
        board.symmetries()[1..].iter().filter(fits).cloned().collect()
    }

    /// The board's symmetries of this kind. It is an error if there are none.
    pub(crate) fn symmetries(self, board: &Board) -> Result<Vec<Symmetry>> {
        if board.has_more_symmetries() {
            return Err(Error::input("this board has too many symmetries to list")
                .or(Remedy::Drop(Setting::Symmetric)));
        }
        let symmetries = self.of(board);
        if symmetries.is_empty() {
            let others = Self::NAMED.iter().filter(|(kind, _)| !kind.of(board).is_empty());
            return Err(match Vec::from_iter(others.map(|(_, name)| *name)).join(", ") {
                names if names.is_empty() => {
                    Error::input("this board has no symmetry").or(Remedy::Drop(Setting::Symmetric))
                }
                names => {
                    Error::input(format!("this board has no symmetry of that kind; choose from {names}"))
                }
            });
        }
        Ok(symmetries)
    }

    /// A test of whether a bitboard has this kind of symmetry. The board has passed `Board::require_packed`.
    pub(crate) fn test(self, board: &Board) -> Result<impl Fn(u128) -> bool + Sync + use<>> {
        let table = |symmetry: &Symmetry| {
            Permutation::<u128>::new(board.hole_count(), |hole| symmetry.bits(1 << hole))
        };
        let symmetries = Vec::from_iter(self.symmetries(board)?.iter().map(table));
        Ok(move |position: u128| {
            let mut kept = symmetries.iter().map(|symmetry| symmetry.apply(position) == position);
            if self == Self::All { kept.all(|kept| kept) } else { kept.any(|kept| kept) }
        })
    }
}

/// The motions of the plane that take each place to its image's, to within a hundredth of the board's size.
fn motions_of(symmetry: &Symmetry, places: &[Point]) -> impl Iterator<Item = (i32, bool)> {
    let centre = [0, 1].map(|axis| places.iter().map(|place| place[axis]).sum::<f64>() / places.len() as f64);
    let offset = move |hole: usize| [0, 1].map(|axis| places[hole][axis] - centre[axis]);
    let size = (0..places.len()).map(offset).fold(0.0, |size: f64, [x, y]| size.max(x.hypot(y)));
    [false, true].into_iter().filter_map(move |is_mirrored| {
        let sense = if is_mirrored { -1.0 } else { 1.0 };
        let mut pairs = symmetry.images().enumerate().map(|(hole, image)| {
            let [x, y] = offset(hole);
            ([x, sense * y], offset(image.index()))
        });
        // The angle that fits best, by least squares.
        let (sin, cos) = pairs
            .clone()
            .fold((0.0, 0.0), |(sin, cos), ([x, y], [u, v])| (sin + x * v - y * u, cos + x * u + y * v));
        let angle = f64::atan2(sin, cos);
        let (sin, cos) = angle.sin_cos();
        let fits =
            pairs.all(|([x, y], [u, v])| (x * cos - y * sin - u).hypot(x * sin + y * cos - v) < size / 100.0);
        fits.then(|| (angle.to_degrees().round() as i32, is_mirrored))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Problem;

    #[test]
    fn each_name_keeps_the_pictures_that_it_says() {
        for (name, pegs, kinds) in [
            ("english", "c1,g3,e7,a5", "half-turn quarter-turn any"),
            ("english", "c1,e1", "left-right mirror any"),
            ("english", "c1,c7", "top-bottom mirror any"),
            ("english", "c1,a3", "diagonal mirror any"),
            ("english", "e1,g3", "diagonal mirror any"),
            ("english", "d4", "half-turn quarter-turn left-right top-bottom diagonal mirror any all"),
            ("english", "c1", ""),
            ("hoppers", "a1,e1", "left-right mirror any"),
            ("hoppers", "b2,b4", "top-bottom mirror any"),
            ("hoppers", "b2,d4", "half-turn diagonal mirror any"),
            ("hoppers", "c3", "half-turn quarter-turn left-right top-bottom diagonal mirror any all"),
            ("hoppers", "a1,c1", ""),
            ("triangle:5", "a3,c3", "left-right mirror any"),
            ("triangle:5", "a5", "diagonal mirror any"),
            ("triangle:5", "a2,b5,d4", "third-turn any"),
            ("hexagon:3", "a3", "top-bottom mirror any"),
            (
                "hexagon:3",
                "a1,c1,e3,e5,c5,a3",
                "half-turn third-turn sixth-turn left-right top-bottom diagonal mirror any all",
            ),
        ] {
            let board = Problem::named(name).unwrap().board().clone();
            let position = board.position(pegs).unwrap().bits();
            let has = SymmetryKind::NAMED
                .iter()
                .filter(|(kind, _)| kind.test(&board).is_ok_and(|has| has(position)));
            assert_eq!(Vec::from_iter(has.map(|(_, name)| *name)).join(" "), kinds, "{name} {pegs}");
        }
    }
}
