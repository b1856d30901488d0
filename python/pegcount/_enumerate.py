"""Counts, tables and lists of positions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Unpack

from . import _native
from ._jobs import answer, answers
from ._keywords import Board, Keywords, Symmetry


@dataclass(frozen=True)
class Count:
    """`None` stands for what was not asked. `by_finish` is for the finish `any`, and leaves out zeros."""

    solutions: int
    by_finish: dict[str, int]
    games: int | None
    fewest_moves: int | None
    shortest_solutions: int | None
    distinct_shortest_solutions: int | None


def count(
    board: Board = "english",
    *,
    games: bool = False,
    shortest: bool = False,
    distinct: bool = False,
    double_check: bool = False,
    **keywords: Unpack[Keywords],
) -> Count:
    """Counts the solutions, and if asked the games, the shortest solutions and the distinct shortest."""
    fields = answer(
        _native.count,
        board,
        games=games,
        shortest=shortest,
        distinct=distinct,
        double_check=double_check,
        **keywords,
    )
    return Count(**fields | {"by_finish": dict(fields["by_finish"])})


def levels(
    board: Board = "english",
    *,
    columns: str | Iterable[str] | None = None,
    backward: bool = False,
    by_moves: bool = False,
    double_check: bool = False,
    **keywords: Unpack[Keywords],
) -> list[dict[str, int]]:
    """A row for each level, ready for pandas. The usual columns are positions and up_to_symmetry."""
    names, rows = answer(
        _native.levels,
        board,
        columns=columns,
        backward=backward,
        by_moves=by_moves,
        double_check=double_check,
        **keywords,
    )
    return [dict(zip(names, row, strict=True)) for row in rows]


def export(
    board: Board = "english",
    *,
    level: int,
    winning: bool = False,
    up_to_symmetry: bool = False,
    backward: bool = False,
    symmetric: Symmetry | None = None,
    columns: str | Iterable[str] | None = None,
    chunk_size: int | None = 65_536,
    numpy: bool = False,
    **keywords: Unpack[Keywords],
) -> Iterator[Any]:
    """The positions with `level` pegs, sorted, in chunks of up to `chunk_size`.

    A chunk is a list of lines, or with `numpy` an array of booleans with a row for each position and a column
    for each hole. With `columns` it is a dict that has that as `position`, and the figures of each column.

    The call returns once the first chunk is ready. Dropping the iterator stops the run.
    """
    if numpy:
        import numpy as np

    def chunk(lines: str, figures: list[tuple[str, list[int]]]) -> Any:
        named: dict[str, Any] = dict(figures)
        if numpy:
            letters = np.frombuffer(lines.encode(), np.uint8).reshape(-1, lines.index("\n") + 1)
            # Paths pass 2^64, so they stay Python's ints.
            kinds = {"paths": object, "solutions": object}
            named = {name: np.array(column, kinds.get(name, np.int64)) for name, column in figures}
        positions = letters[:, :-1] == ord("o") if numpy else lines.splitlines()
        return positions if columns is None else {"position": positions} | named

    found = answers(
        _native.export,
        board,
        level=level,
        winning=winning,
        up_to_symmetry=up_to_symmetry,
        backward=backward,
        symmetric=symmetric,
        columns=columns,
        chunk_size=chunk_size,
        **keywords,
    )
    # Bad input is raised here, not in the caller's loop.
    first = list(islice(found, 1))
    return (chunk(*fields) for fields in chain(first, found))
