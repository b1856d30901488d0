"""Runs a native job, and shows its progress."""

import sys
from collections.abc import Callable, Generator
from typing import Any

from ._errors import InputError
from ._keywords import Status
from ._native import Job


class _Line:
    """Progress as one line on standard error."""

    def __init__(self) -> None:
        self.width = 0

    def __call__(self, status: Status) -> None:
        level = f"{status.pegs} pegs, " if status.pegs else ""
        self.show(f"{status.stage}: {status.done:.0%}, {level}{status.positions:,} positions")

    def show(self, text: str) -> None:
        if text or self.width:
            print(f"\r{text:{self.width}}", end="" if text else "\r", file=sys.stderr, flush=True)
        self.width = len(text)


def answers(start: Callable[..., Job], /, *arguments: object, **keywords: Any) -> Generator[Any, None, None]:
    """The job's answers. However the loop over them ends, the job has then stopped."""
    line, wish = _Line(), keywords.pop("progress", None)
    follow = line if wish is True else wish
    if follow and not callable(follow):
        raise InputError("progress: give True, or a function that takes a Status")
    job = start(
        *arguments, progress=(lambda *fields: follow(Status(*fields))) if follow else None, **keywords
    )
    try:
        yield from job
    finally:
        job.close()
        line.show("")


def answer(start: Callable[..., Job], /, *arguments: object, **keywords: Any) -> Any:
    """The answer of a job that has one."""
    (only,) = answers(start, *arguments, **keywords)
    return only
