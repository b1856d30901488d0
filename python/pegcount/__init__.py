"""Exhaustive peg solitaire enumeration, on the GPU or the CPU, with solvers, proofs and tablebases.

>>> import pegcount
>>> pegcount.count("triangle:5", finish="a1").solutions
6816
"""

from . import _native
from ._analysis import Analysis
from ._devices import KernelTest, test_kernels
from ._enumerate import Count, count, export, levels
from ._errors import CheckError, DamagedError, Error, FileError, InputError, ResourceError, StoppedError
from ._games import Army, Pennies, Survivor, army, infinite_army, pennies, survivor
from ._graphs import graph_summary, graphs
from ._keywords import Status
from ._native import Position, Problem
from ._play import (
    Hint,
    Proof,
    Prospect,
    Replay,
    Review,
    Solution,
    check,
    finishes,
    hint,
    prove,
    replay,
    review,
    solve,
)
from ._puzzles import Puzzle, Puzzles, puzzles
from ._tablebase import Tablebase

__version__ = _native.VERSION
__all__ = [
    "Analysis",
    "Army",
    "CheckError",
    "Count",
    "DamagedError",
    "Error",
    "FileError",
    "Hint",
    "InputError",
    "KernelTest",
    "Pennies",
    "Position",
    "Problem",
    "Proof",
    "Prospect",
    "Puzzle",
    "Puzzles",
    "Replay",
    "ResourceError",
    "Review",
    "Solution",
    "Status",
    "StoppedError",
    "Survivor",
    "Tablebase",
    "army",
    "check",
    "count",
    "export",
    "finishes",
    "graph_summary",
    "graphs",
    "hint",
    "infinite_army",
    "levels",
    "pennies",
    "prove",
    "puzzles",
    "replay",
    "review",
    "solve",
    "survivor",
    "test_kernels",
]
