"""The one module that runs git. It uses GitPython's command wrapper only, so hooks, signing and filters all apply."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dr.base.errors import InputError
from dr.git.repository import Repository

# A hook inherits these, and they would aim every command at the hook's own repository.
_INHERITED = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"]
# And these would change what our paths mean.
_INHERITED += [f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")]
RUNNING = "DR_RUNNING_GIT"


class GitError(InputError):
    def __init__(self, command: str, output: str, status: int = 1) -> None:
        super().__init__(f"git {command} failed: {output}")
        self.output, self.status = output, status


@contextmanager
def _own_environment() -> Iterator[None]:
    saved = {name: os.environ.pop(name) for name in _INHERITED if name in os.environ}
    try:
        yield
    finally:
        os.environ.update(saved)


def _execute(folder: Path, arguments: Sequence[str], **options: Any) -> Any:
    missing = GitError(arguments[0], "git is not installed, or is not on the PATH. Install it.")
    with _own_environment():
        try:
            import git
        except ImportError:
            raise missing from None
        environment = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", RUNNING: str(folder)}
        try:
            return git.Git(folder).execute(["git", *arguments], env=environment, **options)
        except git.GitCommandNotFound:
            raise missing from None


def run(folder: Path, *arguments: str, stdin: bytes | None = None) -> str:
    """Run git at the top of a repository, where a study cannot pass off a folder of its own as one."""
    options = {"with_extended_output": True, "with_exceptions": False, "stdout_as_string": False}
    if stdin is None:
        status, output, errors = _execute(folder, arguments, **options)
    else:
        with tempfile.TemporaryFile() as file:
            file.write(stdin)
            file.seek(0)
            status, output, errors = _execute(folder, arguments, istream=file, **options)
    text: str = output.decode("utf-8", "surrogateescape")
    if status:
        raise GitError(arguments[0], (errors or text).strip() or f"it exited with status {status}", status)
    return text


def succeeds(folder: Path, *arguments: str) -> bool:
    try:
        run(folder, *arguments)
    except GitError:
        return False
    return True


def fields(output: str) -> list[str]:
    """The entries of `-z` output."""
    return [field for field in output.split("\0") if field]


def literal(path: str) -> str:
    return f":(literal){path}"


class Blobs:
    """Reads any number of objects through one git process."""

    def __init__(self, repository: Repository) -> None:
        self._process = _execute(repository.top, ["cat-file", "--batch"], as_process=True, istream=subprocess.PIPE)

    def read(self, object_id: str) -> bytes:
        self._process.stdin.write(object_id.encode() + b"\n")
        self._process.stdin.flush()
        header = self._process.stdout.readline().split()
        if len(header) != 3:
            raise GitError("cat-file", f"object {object_id} is missing. Fetch it, or repair the repository.")
        data: bytes = self._process.stdout.read(int(header[2]) + 1)
        return data[:-1]
