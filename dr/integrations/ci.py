"""The configuration that makes GitHub, GitLab or pre-commit run dr."""

import json
from pathlib import Path

from dr.base.errors import InputError
from dr.base.resources import template
from dr.integrations.installing import Installed, install
from dr.integrations.origin import requirement

_COMMIT = "Review these files and commit them."


def install_github(top: Path, source: str | None, *, commits: bool, pages: bool) -> Installed:
    result = Installed(_COMMIT)
    if pages:
        result.next_step += " In Settings > Pages, set the source to GitHub Actions."
    spec = _required_source(source, result)
    files = {
        ".github/workflows/dr.yml": _filled("github/workflow.yml.j2", spec, commits=commits, pages=pages),
        ".github/pull_request_template.md": template("review-checklist.md"),
        ".gitattributes": template("gitattributes"),
    }
    return install(top, files, result)


def install_gitlab(top: Path, source: str | None, *, commits: bool) -> Installed:
    result = Installed(_COMMIT)
    if commits:
        result.next_step += (
            " To let it commit reports, add a masked, protected variable DR_PUSH_TOKEN with write_repository scope."
        )
    spec = _required_source(source, result)
    files = {
        ".gitlab/dr.yml": _filled("gitlab/pipeline.yml.j2", spec, commits=commits),
        ".gitlab-ci.yml": template("gitlab/include.yml"),
        ".gitlab/merge_request_templates/Default.md": template("review-checklist.md"),
        ".gitattributes": template("gitattributes"),
    }
    return install(top, files, result)


def install_pre_commit(top: Path, source: str | None) -> Installed:
    files = {".pre-commit-config.yaml": _filled("pre-commit/config.yaml.j2", requirement(source))}
    return install(top, files, Installed("Commit it, and run `pre-commit install` in each clone."))


def _required_source(given: str | None, result: Installed) -> str:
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
