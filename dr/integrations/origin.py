"""A requirement that installs this very copy of `dr` on another machine."""

import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from dr.base.errors import InputError
from dr.base.resources import DISTRIBUTION, installed_from
from dr.git import runner


def requirement(given: str | None) -> str | None:
    """`given`, checked; or else this copy's origin, pinned; or None if that cannot be told."""
    if given is None:
        url = _pinned_url()
        return url and f"{DISTRIBUTION} @ {url}"
    if not given.strip() or not given.isprintable() or given.lstrip().startswith("-") or "${{" in given:
        raise InputError(f"--from {given!r} is not something pip can install. Give a URL, pinned to a commit.")
    return given.strip()


def _pinned_url() -> str | None:
    origin = installed_from()
    url = origin.get("url", "")
    if vcs := origin.get("vcs_info"):
        folder = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
        return f"{vcs['vcs']}+{_without_credentials(url)}@{vcs['commit_id']}{folder}"
    digest = origin.get("archive_info", {}).get("hashes", {}).get("sha256")
    if digest and not url.startswith("file:"):
        return f"{_without_credentials(url)}#sha256={digest}"
    return _checkout_url(Path(url2pathname(urlsplit(url).path))) if "dir_info" in origin else None


def _checkout_url(checkout: Path) -> str | None:
    """A checkout will do if its commit is on a remote and it has no changes of its own."""
    if not (checkout / ".git").exists():
        return None
    try:
        remote = runner.run(checkout, "remote", "get-url", "origin")
        is_pushed = runner.run(checkout, "branch", "--remotes", "--contains", "HEAD", "--list", "origin/*")
        is_edited = runner.run(checkout, "status", "--porcelain", "--untracked-files=no")
        commit = runner.run(checkout, "rev-parse", "HEAD")
    except runner.GitError:
        return None
    remote = re.sub(r"^git@([^:/]+):", r"https://\1/", remote)
    if is_pushed and not is_edited and remote.startswith(("https://", "ssh://")):
        return f"git+{_without_credentials(remote)}@{commit}"
    return None


def _without_credentials(url: str) -> str:
    return re.sub(r"^(https?://)[^/@]*@", r"\1", url)
