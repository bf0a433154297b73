"""Install CI configuration and the agent skill. A file that exists is never changed."""

import json
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

from dr.base.errors import InputError
from dr.base.resources import shipped, template
from dr.git.repository import find_repository, require_repository
from dr.store.layout import StudyPath, locate, shown_path

_SKILL_FOLDERS = (".claude/skills/deep-research", ".agents/skills/deep-research")
_SKILL_COMMANDS = ("plan", "iterate", "compile")
_COMMIT = "Review these files and commit them."


@dataclass
class Installed:
    next_step: str
    written: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    # Files that exist with other content.
    kept: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def setup_github(
    study: StudyPath = None, *, source: str | None = None, artifact_only: bool = False, pages: bool = False
) -> Installed:
    """Write a workflow that reviews pull requests and publishes reports, for every study in the repository."""
    result = Installed(_COMMIT + " In Settings > Pages, set the source to GitHub Actions." * pages)
    top, spec = _top(study), _requirement(source, result)
    files = {
        ".github/workflows/dr.yml": _filled("github/workflow.yml.j2", spec, commits=not artifact_only, pages=pages),
        ".github/pull_request_template.md": template("review-checklist.md"),
        ".gitattributes": template("gitattributes"),
    }
    return _install(top, files, result)


def setup_gitlab(study: StudyPath = None, *, source: str | None = None, artifact_only: bool = False) -> Installed:
    """Write a pipeline that reviews merge requests and publishes reports, for every study in the repository."""
    token = " To let it commit reports, add a masked, protected variable DR_PUSH_TOKEN with write_repository scope."
    result = Installed(_COMMIT + token * (not artifact_only))
    top, spec = _top(study), _requirement(source, result)
    files = {
        ".gitlab/dr.yml": _filled("gitlab/pipeline.yml.j2", spec, commits=not artifact_only),
        ".gitlab-ci.yml": template("gitlab/include.yml"),
        ".gitlab/merge_request_templates/Default.md": template("review-checklist.md"),
        ".gitattributes": template("gitattributes"),
    }
    return _install(top, files, result)


def setup_pre_commit(study: StudyPath = None, *, source: str | None = None) -> Installed:
    """Write a pre-commit configuration. If this copy's origin is unknown, the hook uses the `dr` on the PATH."""
    from dr.integrations.origin import requirement

    files = {".pre-commit-config.yaml": _filled("pre-commit/config.yaml.j2", requirement(source))}
    return _install(_top(study), files, Installed("Commit it, and run `pre-commit install` in each clone."))


def setup_skill(study: StudyPath = None, *, user: bool = False) -> Installed:
    """Install the deep-research skill for Claude Code and Codex, in the project or for the user."""
    start = _start(study)
    repository = find_repository(start)
    top = Path.home() if user else repository.top if repository else start
    skill = {
        "SKILL.md": template("skill/SKILL.md"),
        "references/methodology.md": shipped("docs/method.md"),
        "references/sources.md": shipped("docs/sources.md"),
        **{f"scripts/{name}.py": template("skill/launcher.py") for name in _SKILL_COMMANDS},
        "scripts/.gitignore": "python.txt\n",
        # Lets the launchers find this copy when it is not on the PATH.
        "scripts/python.txt": sys.executable + "\n",
    }
    files = {f"{folder}/{name}": text for folder in _SKILL_FOLDERS for name, text in skill.items()}
    return _install(top, files, Installed("Ask your agent to research something."), may_link=user)


def _start(study: StudyPath) -> Path:
    if study is None:
        return Path.cwd()
    return Path(study).resolve() if Path(study).is_dir() else locate(study).plan_file.parent


def _top(study: StudyPath) -> Path:
    return require_repository(_start(study), "`dr setup`").top


def _requirement(given: str | None, result: Installed) -> str:
    from dr.integrations.origin import requirement

    spec = requirement(given)
    if spec is None:
        raise InputError(
            "CI must install dr, and this copy does not say where it came from. "
            "Give --from, such as --from git+https://HOST/OWNER/REPO@COMMIT."
        )
    if "file:" in spec:
        result.warnings.append(f"CI will install {spec}, which a hosted runner cannot reach. If so, give --from.")
    return spec


def _filled(name: str, spec: str | None, **choices: bool) -> str:
    from jinja2 import Environment, StrictUndefined

    # Workflows have their own use for {{ }}.
    environment = Environment(
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<=",
        variable_end_string="=>",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
    )
    return environment.from_string(template(name)).render(source=spec and json.dumps(spec), **choices)


def _install(top: Path, files: dict[str, str], result: Installed, may_link: bool = False) -> Installed:
    for name in files:
        if not may_link and not (top / name).parent.resolve().is_relative_to(top.resolve()):
            raise InputError(
                f"{shown_path((top / name).parent)} leads out of the project. Replace the link with a folder."
            )
    for name, text in files.items():
        # On macOS and Windows, names that differ only in case are one file.
        beside = (top / name).parent.glob("*")
        path = next((path for path in beside if path.name.lower() == Path(name).name.lower()), top / name)
        shown = shown_path(path)
        if not os.path.lexists(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8", newline="\n") as file:
                file.write(text)
            result.written.append(shown)
        elif path.is_file() and text in path.read_text(encoding="utf-8", errors="replace"):
            result.unchanged.append(shown)
        else:
            result.kept.append(shown)
            is_shared = name in (".gitattributes", ".gitlab-ci.yml", ".pre-commit-config.yaml")
            remedy = f"Add this to it:\n\n{text}" if is_shared else "For dr's version, move it away and run this again."
            result.warnings.append(f"{shown} exists, and was left as it is. {remedy}")
    return result
