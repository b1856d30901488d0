//! Names for the rotations and reflections of a board.

use super::word::Permutation;
use super::{Board, Lattice};
use crate::error::{Error, Remedy, Result, Setting};
use crate::named::named;

/// A kind of symmetry that a position may have. Triangular boards are meant as they look with their rows centred.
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

    fn of(self, board: &Board) -> Vec<Permutation<u128>> {
        let symmetries =
            self.motions(board.lattice()).into_iter().filter_map(|motion| board.symmetry(motion));
        symmetries
            .map(|symmetry| Permutation::new(board.hole_count(), |hole| symmetry.bits(1 << hole)))
            .collect()
    }

    /// A test of whether a bitboard has this kind of symmetry. The board has passed `Board::require_packed`.
    pub(crate) fn test(self, board: &Board) -> Result<impl Fn(u128) -> bool + Sync + use<>> {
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
        Ok(move |position: u128| {
            let mut kept = symmetries.iter().map(|symmetry| symmetry.apply(position) == position);
            if self == Self::All { kept.all(|kept| kept) } else { kept.any(|kept| kept) }
        })
    }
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
