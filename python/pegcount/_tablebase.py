"""Tablebases."""

from collections.abc import Iterable
from typing import Any, Self, Unpack

from . import _native
from ._errors import InputError
from ._jobs import answer
from ._keywords import Board, Keywords, Path, RunKeywords
from ._native import Position


class Tablebase:
    """A file that says of every position of a board whether the finish can be reached from it.

    `problem` is what it was built for. `positions` and `up_to_symmetry` count those that can,
    and `bytes` is its size. If `max_pegs` is not `None`, it does not know positions with more.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._native = _native.Tablebase(path)
        self.problem, self.positions, self.up_to_symmetry, self.bytes, self.max_pegs = self._native.facts()

    @classmethod
    def build(
        cls, board: Board, output: Path, *, max_pegs: int | None = None, **keywords: Unpack[Keywords]
    ) -> Self:
        """Enumerates the positions that can reach the finish, and writes them to `output`."""
        answer(_native.build, board, output, max_pegs=max_pegs, **keywords)
        return cls(output)

    def probe(self, position: Position | str) -> bool | None:
        """Whether the finish can be reached from a position, or from its line; `None` past `max_pegs`."""
        return self._native.probe(position)

    def __contains__(self, position: Position | str) -> bool:
        if (verdict := self.probe(position)) is None:
            raise self._ignorance()
        return verdict

    def _ignorance(self) -> InputError:
        return InputError(f"the tablebase does not know positions of more than {self.max_pegs} pegs")

    def probe_all(
        self, positions: Iterable[Position | str], **keywords: Unpack[RunKeywords]
    ) -> list[bool | None]:
        """The same for many, which is quicker."""
        if isinstance(positions, str):
            raise InputError("this takes a list of positions; for one, call probe")
        found = answer(self._native.probe_rows, self._native.rows(positions), **keywords)
        return [(False, True, None)[verdict] for verdict in found]

    def probe_array(self, positions: Any, **keywords: Unpack[RunKeywords]) -> Any:
        """The same for a NumPy array with a row for each position and a column for each hole."""
        import numpy as np

        rows, holes = np.asarray(positions), len(self.problem.holes)
        if rows.shape[1:] != (holes,) or (rows.dtype != bool and not np.isin(rows, (0, 1)).all()):
            raise InputError(f"give an array of booleans with {holes} columns, one for each hole")
        found = answer(self._native.probe_rows, rows.astype(bool, copy=False).tobytes(), **keywords)
        if 2 in found:
            raise self._ignorance()
        return np.frombuffer(found, bool).copy()

    def verify(self, **keywords: Unpack[RunKeywords]) -> None:
        """Confirms the whole file by the move rule. A wrong one raises `DamagedError` or `CheckError`."""
        answer(self._native.verify, **keywords)

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        return type(self), (self.path,)

    def __repr__(self) -> str:
        return f"Tablebase({self.path!r})"
