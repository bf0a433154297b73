"""What `dr` raises when it cannot do what was asked."""

from collections.abc import Sequence
from typing import Literal

FaultCode = Literal["conflict-marker", "id-collision", "invalid-value", "symlink", "unreadable-file"]


class DrError(Exception):
    """A failure whose message is written for the user: it names the place and the remedy."""

    exit_code = 2

    def __init__(self, message: str, details: Sequence[str] = ()) -> None:
        super().__init__("\n  ".join([message, *details]))


class InputError(DrError):
    """The input or the usage cannot be used. Nothing was written."""


class MissingExtra(InputError):
    """An optional part of `dr` is not installed."""


class StudyError(DrError):
    """The study can be read, but has problems that stop the command."""

    exit_code = 1


class Unreadable(InputError, ValueError):
    """Text that cannot be parsed. The caller knows which file it came from and adds that."""

    def __init__(self, message: str, remedy: str, line: int = 1, code: FaultCode = "unreadable-file") -> None:
        super().__init__(f"{message} {remedy}")
        self.message = message
        self.remedy = remedy
        self.line = line
        self.code = code

    def in_file(self, name: object) -> InputError:
        return InputError(f"{name}:{self.line}: {self}")
