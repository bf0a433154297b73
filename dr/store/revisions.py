"""A study as it was at a commit, read without checking anything out."""

import os
from typing import NamedTuple

from dr import limits
from dr.errors import InputError
from dr.store import git
from dr.store.layout import FOLDERS, Location
from dr.store.repository import Repository
from dr.store.trees import Listing, refuse_link

_DEEPEN = "This clone is shallow. Run `git fetch --unshallow`, or in GitHub Actions check out with `fetch-depth: 0`."


def is_shallow(repository: Repository) -> bool:
    return git.run(repository.top, "rev-parse", "--is-shallow-repository") == "true"


def resolve(repository: Repository, revision: str) -> str:
    """The commit that a user's argument names. From here on only its id is passed to git."""
    if revision and not revision.startswith("-") and revision.isprintable():
        try:
            found = git.run(repository.top, "rev-parse", "--verify", "--quiet", "--end-of-options", revision)
            return git.run(repository.top, "rev-parse", "--verify", "--quiet", found.lstrip("^") + "^{commit}")
        except git.GitError as error:
            if "exited with status" not in error.output and "expected commit" not in error.output:
                raise
    remedy = _DEEPEN if is_shallow(repository) else "Give a branch, a tag or a commit; `git fetch` if it is remote."
    raise InputError(f"{revision!r} names no commit in this repository. {remedy}")


def merge_base(repository: Repository, base: str, head: str) -> str:
    try:
        return git.run(repository.top, "merge-base", base, head)
    except git.GitError:
        remedy = _DEEPEN if is_shallow(repository) else "Compare with a branch that this one came from."
        raise InputError(f"{base[:12]} and {head[:12]} have no common ancestor. {remedy}") from None


class Revision:
    def __init__(self, repository: Repository, location: Location, commit: str) -> None:
        self._repository = repository
        self._blobs: git.Blobs | None = None
        self._files: dict[str, tuple[str, str, int]] = {}
        root, plan = repository.relative(location.root), repository.relative(location.plan_file)
        prefix = "" if root == "." else root + "/"
        listed = git.run(repository.top, "ls-tree", "-r", "-z", "-l", commit, "--", *map(git.literal, (root, plan)))
        for line in git.fields(listed):
            details, _, path = line.partition("\t")
            mode, kind, object_id, size = details.split()
            if kind == "blob":
                self._files[location.plan if path == plan else path.removeprefix(prefix)] = (mode, object_id, int(size))

    def has(self, path: str) -> bool:
        return path in self._files

    def listing(self) -> Listing:
        listing = Listing({}, [])
        for path, (mode, object_id, _) in self._files.items():
            if path.partition("/")[0] not in FOLDERS:
                continue
            if mode == "120000":
                listing.links.append(path)
            else:
                listing.stamps[path] = int(object_id[:15], 16)
        return listing

    def read(self, path: str, limit: int) -> bytes | None:
        if path not in self._files:
            return None
        mode, object_id, size = self._files[path]
        if mode == "120000":
            raise refuse_link(path)
        limits.check_size(size, limit)
        self._blobs = self._blobs or git.Blobs(self._repository)
        return self._blobs.read(object_id)


class Commit(NamedTuple):
    id: str
    author: str
    date: str
    subject: str
    # Each changed path, relative to the study, with git's letter for the change.
    changes: dict[str, str]


def history(repository: Repository, location: Location, paths: list[str]) -> list[Commit]:
    """The commits that touched these files or folders of the study, oldest first."""
    if not git.succeeds(repository.top, "rev-parse", "--verify", "--quiet", "HEAD"):
        return []
    specs = [git.literal(repository.relative(location.path(path))) for path in paths]
    options = ["-z", "--reverse", "--no-renames", "--no-show-signature", "--name-status", "--root"]
    fields = iter(
        git.run(repository.top, "log", *options, "--format=/%H%x00%aN%x00%aI%x00%s", "--", *specs).split("\0")
    )
    commits: list[Commit] = []
    for field in fields:
        if field.startswith("/"):
            commits.append(Commit(field[1:], next(fields), next(fields), next(fields), {}))
        elif field.strip():
            path = os.path.relpath(repository.top / next(fields), location.root).replace(os.sep, "/")
            commits[-1].changes[path] = field.strip()
    return commits
