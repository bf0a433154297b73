"""A study's own Jinja template.

It may come from a stranger's pull request. Jinja's sandbox keeps it from files and code; a child process with a
time and memory limit keeps it from spinning.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

from dr.base import limits
from dr.base.errors import InputError, StudyError
from dr.base.text import percent, visible
from dr.report import markdown
from dr.report.model import Report


def render(report: Report, template: str, name: str) -> str:
    title, status, sections = markdown.parts(report)
    assessment = report.assessment
    variables = {section["key"]: section["body"] for section in sections} | {
        "title": title,
        "question": title,
        "status": status,
        "sections": sections,
        "headings": {section["key"]: section["heading"] for section in sections},
        "depth": assessment.plan.depth,
        "language": assessment.plan.language,
        "rounds": assessment.rounds,
        "done": assessment.done,
        "coverage": percent(assessment.coverage),
        "quotes": assessment.quotes,
    }
    request = json.dumps({"template": template, "variables": {"conflicts": ""} | variables, "path": sys.path})
    command = [sys.executable, "-I", str(Path(__file__).with_name("template_sandbox.py"))]
    try:
        child = subprocess.run(command, input=request.encode(), capture_output=True, timeout=limits.TEMPLATE_SECONDS)
    except subprocess.TimeoutExpired:
        raise InputError(f"{name} ran for more than {limits.TEMPLATE_SECONDS} seconds. Simplify it.") from None
    if child.returncode:
        cause = child.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2] or "1: It used too much memory."
        raise InputError(f"{name}:{cause} Mend the template, or delete it to use the standard one.")
    text = visible(child.stdout.decode("utf-8", "replace")).rstrip("\n") + "\n"
    _check_citations(text, report, name)
    return text


def _check_citations(text: str, report: Report, name: str) -> None:
    standard, custom = (_footnotes(version) for version in (markdown.render(report), text))
    defined = _marks(custom[1])
    if not (custom[0] - standard[0] or custom[1] - standard[1]) and custom[0] & _marks(standard[1]) == defined:
        return
    raise StudyError(
        f"{name} leaves a citation without its reference, or a reference without a citation, or makes one up. "
        "Keep {{ findings }} and {{ references }} in it, and write no footnotes by hand."
    )


def _marks(definitions: set[str]) -> set[str]:
    return {line.partition(":")[0] for line in definitions}


def _footnotes(text: str) -> tuple[set[str], set[str]]:
    """The marks used, and the lines that define one."""
    return set(re.findall(r"(?<!\\)(?:\\\\)*(\[\^\w+\])(?!:)", text)), set(re.findall(r"(?m)^\[\^\w+\]:.*", text))
