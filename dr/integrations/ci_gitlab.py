"""What a project's own GitLab pipeline means for the jobs that dr adds to it."""

from pathlib import Path
from typing import Any, NamedTuple

import yaml

_DEFAULT_STAGE = "test"
_BUILT_IN_STAGES = (".pre", ".post")
_MOST_FILES = 50


class Pipeline(NamedTuple):
    stage: str
    warnings: list[str]


class _Loader(yaml.SafeLoader):
    """Passes over GitLab's own tags, such as !reference."""


_Loader.add_multi_constructor("!", lambda loader, suffix, node: None)


def own_pipeline(top: Path) -> Pipeline:
    configurations, is_whole = _configurations(top)
    stages = next((found["stages"] for found in configurations if isinstance(found.get("stages"), list)), None)
    stage = _stage_among(stages or [])
    warnings = []
    if stages is None and not is_whole:
        warnings.append(
            f"Not all of the pipeline could be read here. If its `stages` lack {stage}, set `stage` in .gitlab/dr.yml."
        )
    workflow = next((found["workflow"] for found in configurations if "workflow" in found), None)
    if _may_skip_merge_requests(workflow):
        warnings.append(
            "The pipeline's `workflow: rules` may keep dr-review from running. "
            'Add `- if: $CI_PIPELINE_SOURCE == "merge_request_event"` as their first.'
        )
    return Pipeline(stage, warnings)


def _stage_among(stages: list[Any]) -> str:
    names = [stage for entry in stages for stage in _listed(entry) if isinstance(stage, str)]
    usable = [name for name in names if name not in _BUILT_IN_STAGES]
    return usable[0] if usable and _DEFAULT_STAGE not in usable else _DEFAULT_STAGE


def _may_skip_merge_requests(workflow: Any) -> bool:
    if not isinstance(workflow, dict) or "rules" not in workflow:
        return False
    for rule in _listed(workflow["rules"]):
        condition = rule.get("if") if isinstance(rule, dict) else ""
        if condition is None or (isinstance(condition, str) and "merge_request" in condition.lower()):
            return bool(rule.get("when") == "never")
    return True


def _configurations(top: Path) -> tuple[list[dict[str, Any]], bool]:
    """.gitlab-ci.yml and the local files that it includes, and whether that is all of the pipeline."""
    if not (top / ".gitlab-ci.yml").exists():
        return [], True
    configurations: list[dict[str, Any]] = []
    is_whole = True
    names: list[Any] = [".gitlab-ci.yml"]
    while names and len(configurations) < _MOST_FILES:
        name = names.pop()
        if isinstance(name, str) and name.lstrip("/") == ".gitlab/dr.yml":
            continue
        configuration = _read(top, name)
        if configuration is None:
            is_whole = False
            continue
        configurations.append(configuration)
        for included in _listed(configuration.get("include", [])):
            names.append(included.get("local") if isinstance(included, dict) else included)
    return configurations, is_whole


def _read(top: Path, name: Any) -> dict[str, Any] | None:
    if not isinstance(name, str):
        return None
    try:
        path = (top / name.lstrip("/")).resolve()
        if not path.is_relative_to(top.resolve()) or not path.is_file():
            return None
        # A header with the file's inputs may come first.
        *_, document = yaml.load_all(path.read_bytes(), _Loader)
    except (OSError, ValueError, RecursionError, yaml.YAMLError):
        return None
    return document if isinstance(document, dict) else None


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
