"""Progress of long loops. It is drawn only when the command line turns it on, for a terminal."""

import time
from collections.abc import Collection, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

shown: ContextVar[bool] = ContextVar("shown", default=False)
_QUIET_SECONDS = 0.5


def track(steps: Collection[T], label: str) -> Iterable[T]:
    return _drawn(steps, label) if shown.get() else steps


def _drawn(steps: Collection[T], label: str) -> Iterator[T]:
    remaining, started = iter(steps), time.monotonic()
    for done, step in enumerate(remaining, 1):
        yield step
        if time.monotonic() - started > _QUIET_SECONDS and done < len(steps):
            from rich import console, progress

            terminal = console.Console(stderr=True)
            yield from progress.track(remaining, label, len(steps), done, console=terminal, transient=True)
