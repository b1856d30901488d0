"""Exhaustive peg solitaire enumeration, on the GPU or the CPU, with solvers, proofs and tablebases.

>>> import pegcount
>>> pegcount.count("triangle:5", finish="a1").solutions
6816
"""

from . import _native
from ._devices import KernelTest, test_kernels
from ._enumerate import Count, count, export, levels
from ._errors import CheckError, DamagedError, Error, FileError, InputError, ResourceError, StoppedError
from ._games import Army, Pennies, Survivor, army, infinite_army, pennies, survivor
from ._keywords import Status
from ._native import Position, Problem
from ._play import Hint, Proof, Prospect, Replay, Solution, check, finishes, hint, prove, replay, solve
from ._tablebase import Tablebase

__version__ = _native.VERSION
__all__ = [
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
    "Replay",
    "ResourceError",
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
    "hint",
    "infinite_army",
    "levels",
    "pennies",
    "prove",
    "replay",
    "solve",
    "survivor",
    "test_kernels",
]
