"""A player's questions, and proofs. `None` stands for what was not asked, or not settled in the time."""

import secrets
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, Unpack

from . import _native
from ._errors import InputError
from ._jobs import answer
from ._keywords import Board, Holes, Keywords, Lattice, Moves, Path, ProblemKeywords, RunKeywords
from ._native import Position, Problem
from ._tablebase import Tablebase


@dataclass(frozen=True)
class Solution:
    """It draws itself in a notebook. `solvable` is proved either way, or `None` if the search gave up.

    With no solution and the finish `any`, `moves` leaves the fewest pegs that were found. `proved` says that
    no play leaves fewer, or meets the objective better. `solutions` is how many are as short, or how many a
    random one was drawn from.
    """

    problem: Problem
    solvable: bool | None
    moves: list[str]
    pegs_left: int | None
    proved: bool
    lower_bound: int | None
    solutions: int | None

    def svg(self, *, animate: bool = False) -> str | None:
        """A diagram for each move, or one board on which the pegs move; `None` past 400 or 5,000 holes."""
        return _native.draw_play(self.problem, self.moves, animate)

    def _repr_svg_(self) -> str | None:
        return self.svg()


@dataclass(frozen=True)
class Prospect:
    """What follows one jump. `chance` is that of random play."""

    jump: str
    winning: bool | None
    solutions: int | None
    chance: Fraction | None


@dataclass(frozen=True)
class Hint:
    """If time was too short to count the solutions, `seconds_to_count` is a `time_limit` that should do."""

    solvable: bool | None
    solutions: int | None
    chance: Fraction | None
    jumps: list[Prospect]
    seconds_to_count: int | None = None


@dataclass(frozen=True)
class Replay:
    """`moves` are the legal ones, and `illegal` says why the next jump is not."""

    solved: bool
    end: Position
    moves: list[str]
    illegal: str | None


@dataclass(frozen=True)
class Review:
    """It prints as words, and draws itself in a notebook.

    `winning` says whether the finish can be reached from the start, and then after each of `jumps`. `lost_at`
    is the number, from 1, of the jump after which it could not: 0 if it never could, `None` if it still can,
    and `"unknown"` if the time ran out. `better` still won in its place, and `unsettled` may have.
    """

    replay: Replay
    jumps: list[str]
    winning: list[bool | None]
    lost_at: int | Literal["unknown"] | None
    better: list[str]
    unsettled: list[str]
    words: str = field(repr=False)
    svg: str | None = field(repr=False)

    def __str__(self) -> str:
        return self.words

    def _repr_svg_(self) -> str | None:
        return self.svg


@dataclass(frozen=True)
class Proof:
    """It prints as words, and draws itself in a notebook. `certificate` is JSON that `check` reads.

    `checked` is false if there is no verdict, or it rests on a search too large for the checker to repeat.
    """

    solvable: bool | None
    kind: str | None
    certificate: str = field(repr=False)
    checked: bool = True

    def __str__(self) -> str:
        return _native.explain(self.certificate, False).rstrip()

    def _repr_svg_(self) -> str:
        return _native.explain(self.certificate, True)


def _hint(fields: dict[str, Any]) -> Hint:
    jumps = [Prospect(**jump) for jump in fields.pop("jumps")]
    return Hint(**fields, jumps=jumps)


def _review(fields: dict[str, Any]) -> Review:
    return Review(replay=Replay(**fields.pop("replay")), **fields)


def _game(board: Board | None, tablebase: Tablebase | Path | None) -> tuple[Board, _native.Tablebase | None]:
    if tablebase is None:
        return "english" if board is None else board, None
    opened = tablebase if isinstance(tablebase, Tablebase) else Tablebase(tablebase)
    return opened.problem if board is None else board, opened._native


def solve(
    board: Board | None = None,
    *,
    moves: Moves | None = None,
    shortest: bool = False,
    random: bool = False,
    seed: int | None = None,
    longest_sweep: bool | Literal["any", "last"] = False,
    worst: bool = False,
    tablebase: Tablebase | Path | None = None,
    **keywords: Unpack[Keywords],
) -> Solution:
    """Solves after any `moves`, or proves it impossible. The usual board is the tablebase's, or English."""
    if seed is not None and not random:
        raise InputError("a seed is for a random solution; give random=True")
    board, opened = _game(board, tablebase)
    fields = answer(
        _native.solve,
        board,
        moves=moves,
        shortest=shortest,
        seed=secrets.randbits(64) if random and seed is None else seed,
        longest_sweep=longest_sweep,
        worst=worst,
        tablebase=opened,
        **keywords,
    )
    return Solution(**fields)


def hint(
    board: Board | None = None,
    *,
    moves: Moves | None = None,
    tablebase: Tablebase | Path | None = None,
    **keywords: Unpack[Keywords],
) -> Hint:
    """Says which jumps still win after any `moves`. The usual board is the tablebase's, or English."""
    board, opened = _game(board, tablebase)
    return _hint(answer(_native.hint, board, moves=moves, tablebase=opened, **keywords))


def replay(board: Board, moves: Moves, **keywords: Unpack[ProblemKeywords]) -> Replay:
    """Plays the moves. An illegal one is part of the answer."""
    return Replay(**_native.replay(Problem(board, **keywords), moves))


def review(
    board: Board | None,
    moves: Moves,
    *,
    tablebase: Tablebase | Path | None = None,
    **keywords: Unpack[Keywords],
) -> Review:
    """Plays the moves, and says which jump lost. A board of `None` is the tablebase's, or English."""
    board, opened = _game(board, tablebase)
    return _review(answer(_native.review, board, moves, tablebase=opened, **keywords))


def finishes(
    board: Board = "english",
    *,
    count: bool = False,
    shortest: bool = False,
    from_: Holes | None = None,
    complement: bool = False,
    best: bool = False,
    lattice: Lattice | None = None,
    **keywords: Unpack[RunKeywords],
) -> list[dict[str, Any]]:
    """A row for each pair of a vacancy and a last peg, up to symmetry."""
    if given := keywords.keys() & {"vacate", "pegs", "position", "finish", "borrow", "survivor"}:
        raise InputError(f"this tries every start and finish; drop {min(given)}, and narrow it with from_")
    rows: list[dict[str, Any]] = answer(
        _native.finishes,
        board,
        count=count,
        shortest=shortest,
        from_=from_,
        complement=complement,
        best=best,
        lattice=lattice,
        **keywords,
    )
    return rows


def prove(board: Board = "english", **keywords: Unpack[Keywords]) -> Proof:
    """Proves a problem impossible, with a reason that can be checked, or else solves it."""
    return Proof(*answer(_native.prove, board, **keywords))


def check(certificate: str | Proof, **keywords: Unpack[RunKeywords]) -> Proof:
    """Rechecks a certificate without the solver. It raises `CheckError` unless every claim holds."""
    text = certificate.certificate if isinstance(certificate, Proof) else certificate
    return Proof(*answer(_native.check, text, **keywords))
