"""Commit a study's own files, and nothing else."""

import os
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from dr.base.text import count, one_line, some, visible
from dr.git import runner
from dr.git.repository import Repository, find_repository
from dr.store import layout, locking
from dr.store.layout import Location

_MOST_PATHS_NAMED = 200


class Outcome(NamedTuple):
    commit: str | None = None
    # Why there is no commit although there was something to commit.
    error: str | None = None
    warning: str | None = None


def ensure_repository(folder: Path) -> Repository | None:
    """The repository around the folder, made there if there is none. Shared folders never become one."""
    found = find_repository(folder)
    shared = (os.path.expanduser("~"), tempfile.gettempdir(), folder.anchor)
    if found or str(folder) in map(os.path.realpath, shared):
        return found
    try:
        named = runner.succeeds(folder, "config", "init.defaultBranch")
        runner.run(folder, "init", "--quiet", *([] if named else ["--initial-branch=main"]))
    except runner.GitError:
        return None
    return find_repository(folder)


def commit(
    location: Location,
    repository: Repository | None,
    message: str,
    written: Collection[str],
    also: Collection[str],
    private_sources: bool,
) -> Outcome:
    """Commit the study's changed files. `also` names files beyond the study's folders; `written` is what we changed."""
    if repository is None:
        import shutil

        remedy = "Run `git init` in a folder of the study's own." if shutil.which("git") else "Install git."
        return Outcome(error=f"Not committed: the study is in no git repository. {remedy}")
    if operation := repository.operation_under_way():
        return Outcome(error=f"Not committed: a git {operation} is under way. Finish it first.")
    try:
        changed, ignored = _survey(location, repository, also, private_sources)
        if location.plan in ignored:
            return Outcome(error="Not committed: git ignores the study. Remove it from .gitignore.")
        warning = f"git ignores {some(ignored, 3)}, so commits lack part of the study." if ignored else None
        if not changed:
            return Outcome(warning=warning)
        if others := sorted(path for path in changed if path not in written):
            message += f"\n\nAlso takes {count(len(others), 'file')} edited by hand or left uncommitted:\n"
            message += "\n".join(f"- {one_line(visible(path))}" for path in others[:50])
        return Outcome(_commit(repository, list(changed.values()), message), warning=warning)
    except runner.GitError as error:
        return Outcome(error=f"Not committed: {_explain(error.output)}")
    except OSError as error:
        return Outcome(error=f"Not committed: the repository cannot be written ({error.strerror}).")


def _survey(
    location: Location, repository: Repository, also: Collection[str], private_sources: bool
) -> tuple[dict[str, str], list[str]]:
    """The study's changed files (by their path in the study and in the repository), and its ignored ones."""
    named = {repository.relative(location.path(path)): path for path in (location.plan, *also)}
    folders = [repository.relative(location.path(folder)) for folder in layout.FOLDERS]
    prefix = folders[0].removesuffix(layout.FOLDERS[0])
    # Matching each file against thousands of names would take quadratic time.
    specs = [*folders, *named] if len(named) < _MOST_PATHS_NAMED else [repository.relative(location.plan_file.parent)]
    options = ["--porcelain", "-z", "--untracked-files=all", "--ignored", "--no-renames"]
    changed, ignored = {}, []
    for line in runner.fields(runner.run(repository.top, "status", *options, "--", *map(runner.literal, specs))):
        state, tracked_as = line[:2], line[3:]
        path = named.get(tracked_as) or tracked_as.removeprefix(prefix)
        is_own = tracked_as in named or (tracked_as.startswith(prefix) and location.owns(path))
        if not is_own or (private_sources and layout.kind_of(path) == "sources"):
            continue
        if state == "!!":
            ignored.append(path)
        else:
            changed[path] = tracked_as
    return changed, ignored


def _commit(repository: Repository, paths: list[str], message: str) -> str | None:
    top = repository.top
    with locking.running_git(repository):
        runner.run(top, "update-index", "--add", "--remove", "-z", "--stdin", stdin=os.fsencode("\0".join(paths)))
    staged = set(
        runner.fields(runner.run(top, "diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z"))
    )
    # A file that differed only in its line ends is no change once git has normalised it.
    if not (paths := [path for path in paths if path in staged]):
        return None
    # `--only` leaves the user's staged files out, but builds the tree three times, so it is used only when needed.
    only = ["--only", "--pathspec-from-file=-", "--pathspec-file-nul"] if len(staged) > len(paths) else []
    with locking.running_git(repository):
        specs = os.fsencode("\0".join(map(runner.literal, paths))) if only else None
        runner.run(
            top, "commit", "--quiet", "--message", os.fsdecode(message.encode("utf-8", "replace")), *only, stdin=specs
        )
    return runner.run(top, "rev-parse", "HEAD")


def _explain(output: str) -> str:
    if "tell me who you are" in output or "identity unknown" in output or "empty ident" in output:
        return "git does not know who you are. Run `git config user.name NAME` and `git config user.email ADDRESS`."
    if ".lock" in output and "File exists" in output:
        lock = output.partition("'")[2].partition("'")[0]
        return f"another git command holds {lock}. Wait for it, or delete that file if none is running."
    if "git is not installed" in output:
        return output
    cause = "Repair your commit signing." if "sign" in output else "Mend what git or its hook objects to."
    return f"git refused, saying: {one_line(output)[-600:]} {cause}"
