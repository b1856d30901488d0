"""Peg solitaire on many small graphs."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any, Unpack

from . import _native
from ._jobs import answer, answers
from ._keywords import Path, RunKeywords


@contextmanager
def _file(source: Path | Iterable[str]) -> Iterator[Path]:
    if isinstance(source, str | os.PathLike):
        yield source
        return
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "graphs")
        with open(path, "w", encoding="utf-8") as file:
            file.writelines(line.rstrip() + "\n" for line in source)
        yield path


def graphs(source: Path | Iterable[str], **keywords: Unpack[RunKeywords]) -> Iterator[dict[str, Any]]:
    """A row for each graph of a file, or of some lines, in graph6 or sparse6. A bad line has an `error`."""
    with _file(source) as path, closing(answers(_native.graph_rows, path, **keywords)) as batches:
        for rows in batches:
            yield from rows


def graph_summary(source: Path | Iterable[str], **keywords: Unpack[RunKeywords]) -> list[dict[str, int]]:
    """For each number of vertices, the graphs, the solvable and the freely solvable. A bad line raises."""
    with _file(source) as path:
        rows: list[dict[str, int]] = answer(_native.graph_summary, path, **keywords)
    return rows
