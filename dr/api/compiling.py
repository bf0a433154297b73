"""Compile the report."""

import os
from dataclasses import dataclass
from pathlib import Path

from dr.base import limits
from dr.base.errors import InputError, Unreadable
from dr.base.text import percent
from dr.report import markdown
from dr.report.build import build
from dr.store import journal, layout
from dr.store.layout import Location, StudyPath
from dr.syntax.decoding import decode
from dr.workspace.opening import Opened, open_study

FORMATS = ("md", "html", "docx", "pdf")
_EXTENSIONS = {".markdown": "md", ".htm": "html"} | {"." + name: name for name in FORMATS}


@dataclass
class Rendered:
    content: bytes
    format: str
    warnings: list[str]


@dataclass
class Compiled:
    path: str
    format: str
    # Whether the file differed from the report. With `check`, it still does.
    changed: bool
    overall_coverage: float
    done: bool
    commit: str | None
    commit_error: str | None
    warnings: list[str]


def render(study: StudyPath = None, *, format: str = "md", at: str | None = None) -> Rendered:
    """The report's bytes, from the working folder or from revision `at`. Writes nothing."""
    opened = open_study(study, at)
    return Rendered(_render(opened, _format(format, None)), format, opened.warnings)


def compile_report(
    study: StudyPath = None,
    *,
    out: StudyPath = None,
    format: str | None = None,
    at: str | None = None,
    check: bool = False,
    commit: bool = False,
) -> Compiled:
    """Write the report, by default to report.md in the study. With `check`, only compare it with that file."""
    format = _format(format, out)
    if commit and (check or at is not None):
        raise InputError("--commit cannot go with --check or --at. Use one of them.")
    if not commit:
        return _write(open_study(study, at), out, format, check)
    from dr.workspace.editing import editing

    with editing(study, commit=True) as editor:
        location = editor.location
        path = _destination(location, out, format)
        if not path.is_relative_to(location.plan_file.parent):
            raise InputError(f"--commit takes the study's own files only, and {out} is outside it. Change --out.")
        result = _write(editor.before, out, format, check=False)
        also = [location.relative(path)]
        also += [layout.TEMPLATE] * location.is_plain_file(layout.TEMPLATE)
        saved = editor.save(f"Compile the report, coverage {percent(result.overall_coverage)}", also=tuple(also))
        result.commit, result.commit_error, result.warnings = saved["commit"], saved["commit_error"], saved["warnings"]
        return result


def _write(opened: Opened, out: StudyPath, format: str, check: bool) -> Compiled:
    path = _destination(opened.location, out, format)
    content = _render(opened, format)
    changed = not _holds(path, content, is_text=format in ("md", "html"))
    if changed and not check:
        journal.replace_file(path, content)
    coverage, done = opened.assessment.rounded_coverage, opened.assessment.done
    return Compiled(layout.shown_path(path), format, changed, coverage, done, None, None, opened.warnings)


def _holds(path: Path, content: bytes, is_text: bool) -> bool:
    if path.is_symlink() or not path.is_file() or path.stat().st_size > 2 * len(content):
        return False
    existing = path.read_bytes()
    return existing == content or (is_text and existing.replace(b"\r\n", b"\n") == content)


def _destination(location: Location, out: StudyPath, format: str) -> Path:
    path = location.root / f"report.{format}" if out is None else Path(os.path.abspath(out))
    if path.is_dir() and not path.is_symlink():
        path /= f"report.{format}"
    return location.output(path)


def _format(given: str | None, out: StudyPath) -> str:
    implied = _EXTENSIONS.get(Path(out).suffix.lower()) if out is not None else None
    if given is not None and given not in FORMATS:
        raise InputError(f"{given!r} is not a report format. Use one of: {', '.join(FORMATS)}.")
    if given and implied and given != implied:
        raise InputError(f"--format {given} does not agree with the name {out}. Change one of them.")
    return given or implied or "md"


def _render(opened: Opened, format: str) -> bytes:
    report = build(opened.assessment)
    if format == "html":
        from dr.report.web import page

        return page.render(report, opened.source_text)
    if format == "docx":
        from dr.report import word

        return word.render(report)
    if format == "pdf":
        from dr.report import pdf

        return pdf.render(report)
    name = opened.location.shown(layout.TEMPLATE)
    try:
        template = opened.tree.read(layout.TEMPLATE, limits.TEXT_FILE_BYTES)
        if template is None:
            return markdown.render(report).encode()
        from dr.report import custom_template

        return custom_template.render(report, decode(template), name).encode()
    except Unreadable as error:
        raise error.in_file(name) from None
