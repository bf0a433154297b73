"""Why git refused a commit. The cause is told from the repository's state, since a hook can print anything."""

from dr.git import runner
from dr.git.repository import Repository

_MOST_OUTPUT = 20_000

READ_ONLY = (
    "the repository's .git folder is read-only here, as in some agents' sandboxes. "
    "Run `dr commit` where it can be written, such as outside the sandbox."
)


def explain(repository: Repository, error: runner.GitError) -> str:
    if isinstance(error, runner.UnusableGit):
        return error.output
    top = repository.top
    lock = repository.git_dir / "index.lock"
    if lock.exists():
        return f"another git command holds {lock}. Wait for it, or delete that file if none is running."
    if not all(runner.succeeds(top, "var", f"GIT_{role}_IDENT") for role in ("AUTHOR", "COMMITTER")):
        return "git does not know who you are. Run `git config user.name NAME` and `git config user.email ADDRESS`."
    return f"git refused, saying:\n{_bounded(error.output)}\n{_remedy(repository, error)}"


def _remedy(repository: Repository, error: runner.GitError) -> str:
    if error.command == "update-index" and _is_on(repository, "core.safecrlf"):
        return "With core.safecrlf, git refuses to change line ends. Run `git config core.safecrlf warn`."
    # A hook's refusal gives status 1, and git's own failure 128.
    if error.command == "commit" and error.status == 128 and _is_on(repository, "commit.gpgsign"):
        return "Repair your commit signing."
    return "Mend what git or its hook objects to."


def _is_on(repository: Repository, setting: str) -> bool:
    try:
        return runner.run(repository.top, "config", "--type=bool", setting) == "true"
    except runner.GitError:
        return False


def _bounded(output: str) -> str:
    """A hook's first lines often say what failed, and its last ones what to do."""
    if len(output) <= _MOST_OUTPUT:
        return output
    half = _MOST_OUTPUT // 2
    return f"{output[:half]}\n… {len(output) - 2 * half:,} characters left out …\n{output[-half:]}"
