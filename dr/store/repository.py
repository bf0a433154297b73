"""The repository around a study, found without running git."""

import os
from pathlib import Path
from typing import NamedTuple

from dr.errors import InputError

_UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


class Repository(NamedTuple):
    top: Path
    git_dir: Path

    def relative(self, path: Path) -> str:
        return path.relative_to(self.top).as_posix()

    def operation_under_way(self) -> str:
        """What git is in the middle of, during which a commit of ours would do harm."""
        index = os.environ.get("GIT_INDEX_FILE")
        if index and (self.top / index).resolve().parent == self.git_dir and self._hook_is_ours(index):
            return "commit"
        return next((name for marker, name in _UNDER_WAY.items() if (self.git_dir / marker).exists()), "")

    def _hook_is_ours(self, index: str) -> bool:
        """A hook starts at the top of its repository, so a relative index is ours only if we stand there."""
        return os.path.isabs(index) or Path.cwd().is_relative_to(self.top)


def find_repository(folder: Path) -> Repository | None:
    for top in (folder, *folder.parents):
        marker = top / ".git"
        if (marker / "HEAD").exists():
            return Repository(top, marker.resolve())
        if marker.is_file():
            target = os.fsdecode(marker.read_bytes()).removeprefix("gitdir:").strip()
            return Repository(top, (top / target).resolve())
    return None


def require_repository(folder: Path, purpose: str) -> Repository:
    repository = find_repository(folder)
    if repository is None:
        raise InputError(f"{purpose} needs git history, and {folder} is in no repository. Run `git init` there.")
    return repository
