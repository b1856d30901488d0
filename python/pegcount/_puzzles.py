"""Puzzles with exact ratings."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, Unpack

from . import _native
from ._errors import InputError
from ._jobs import answer
from ._keywords import Board, Keywords, Symmetry
from ._native import Position


@dataclass(frozen=True)
class Puzzle:
    """A start that can be solved. Pass its `position` in place of a board to ask more about it.

    `chance` is that of random play, and `difficulty` is minus its logarithm to base 2. `moves` is a solution
    with the fewest.
    """

    position: Position
    pegs: int
    solutions: int
    winning_jumps: int
    legal_jumps: int
    chance: Fraction
    difficulty: float
    fewest_moves: int
    moves: list[str]


@dataclass(frozen=True)
class Puzzles:
    """The easiest first. `shortage` says why they are fewer than were asked for, if they are.

    `svg` is a sheet to print, which a notebook draws; it is `None` past 1,000 puzzles.
    """

    puzzles: list[Puzzle]
    shortage: Literal["no_more", "time", "memory"] | None
    seed: int
    svg: str | None = field(repr=False)

    def __iter__(self) -> Iterator[Puzzle]:
        return iter(self.puzzles)

    def __len__(self) -> int:
        return len(self.puzzles)

    def __getitem__(self, index: int) -> Puzzle:
        return self.puzzles[index]

    def _repr_svg_(self) -> str | None:
        return self.svg


def _range(ends: object) -> object:
    if isinstance(ends, range) and ends.step == 1:
        return f"{ends.start}-{ends.stop - 1}"
    return "-".join(map(str, ends)) if isinstance(ends, tuple | list) else ends


def puzzles(
    board: Board = "english",
    *,
    count: int = 10,
    sizes: int | str | range | tuple[int, int] | None = None,
    seed: int | None = None,
    symmetric: Symmetry | None = None,
    one_winning_jump: bool = False,
    unique: bool = False,
    difficulty: str | tuple[float, float] | None = None,
    **keywords: Unpack[Keywords],
) -> Puzzles:
    """Draws different starts that can reach the finish. A pair of numbers is a range with both its ends."""
    if keywords.get("finish") == "complement":
        raise InputError("puzzles share one finish, and each start has its own complement; give the holes")
    seed = secrets.randbits(32) if seed is None else seed
    drawn, shortage, sheet = answer(
        _native.puzzles,
        board,
        count=count,
        sizes=_range(sizes),
        seed=seed,
        symmetric=symmetric,
        one_winning_jump=one_winning_jump,
        unique=unique,
        difficulty=_range(difficulty),
        **keywords,
    )
    return Puzzles([Puzzle(**fields) for fields in drawn], shortage, seed, sheet)
