"""The keywords that most functions share. Each is the command's option of that name."""

from collections.abc import Callable, Iterable
from os import PathLike
from typing import Literal, NamedTuple, TypeAlias, TypedDict

from ._native import Position, Problem

Path: TypeAlias = str | PathLike[str]
Board: TypeAlias = Problem | Position | Path | dict[str, object]
Holes: TypeAlias = str | int | Iterable[str | int] | Position
Moves: TypeAlias = str | Iterable[str]
Lattice: TypeAlias = Literal["square", "diagonal", "triangular", "none"]
Symmetry: TypeAlias = Literal[
    "half-turn",
    "third-turn",
    "quarter-turn",
    "sixth-turn",
    "left-right",
    "top-bottom",
    "diagonal",
    "mirror",
    "any",
    "all",
]


class Status(NamedTuple):
    """How far a run has come."""

    stage: str
    pegs: int
    done: float
    positions: int


class ProblemKeywords(TypedDict, total=False):
    vacate: Holes | None
    pegs: Holes | None
    position: str | Position | None
    finish: Holes | Path | None
    borrow: Holes | None
    survivor: str | int | None
    lattice: Lattice | None
    peg_char: str | None
    hole_char: str | None
    off_char: str | None
    as_drawn: bool
    notation: Literal["names", "numbers", "xy", "row-column"] | None
    from_zero: bool


class RunKeywords(TypedDict, total=False):
    backend: Literal["auto", "cpu", "gpu"] | None
    device: int | str | None
    method: Literal["auto", "hash", "bitmap", "sort"] | None
    canonicalize: Literal["device", "host"] | None
    threads: int | None
    memory: int | str | None
    gpu_memory: int | str | None
    work_dir: Path | None
    no_symmetry: bool
    depth: int | None
    force: bool
    time_limit: float | str | None
    progress: bool | Callable[[Status], object] | None


class Keywords(ProblemKeywords, RunKeywords, total=False):
    pass
