"""Questions about the games of one problem."""

from typing import Unpack

from . import _native
from ._jobs import answer
from ._keywords import Board, Moves, ProblemKeywords, RunKeywords
from ._native import Problem
from ._play import Hint, Review, Solution, _hint, _review


class Analysis:
    """Keeps what it learns about `problem`, so later answers are quick. Questions take the moves so far."""

    def __init__(self, board: Board = "english", **keywords: Unpack[ProblemKeywords]) -> None:
        self.problem = Problem(board, **keywords)
        self._native = _native.Analysis(self.problem)

    def solve(self, moves: Moves = "", **keywords: Unpack[RunKeywords]) -> Solution:
        """Whether the game can still be won, and if so the moves that win it."""
        return Solution(**answer(self._native.solve, moves=moves, **keywords))

    def verdicts(self, moves: Moves = "", **keywords: Unpack[RunKeywords]) -> Hint:
        """Which jumps still win. Nothing is counted, so it is much quicker than `hint`."""
        return _hint(answer(self._native.verdicts, moves=moves, **keywords))

    def hint(self, moves: Moves = "", **keywords: Unpack[RunKeywords]) -> Hint:
        """Every jump with its solutions and its chance."""
        return _hint(answer(self._native.hint, moves=moves, **keywords))

    def review(self, moves: Moves, **keywords: Unpack[RunKeywords]) -> Review:
        """Which jump lost."""
        return _review(answer(self._native.review, moves=moves, **keywords))
