"""The deep-research skill for Claude Code and Codex."""

import sys
from pathlib import Path

from dr.base.resources import shipped, template
from dr.git.repository import find_repository
from dr.integrations.installing import Installed, install

_SKILL_FOLDERS = (".claude/skills/deep-research", ".agents/skills/deep-research")
_SKILL_COMMANDS = ("plan", "iterate", "compile")


def install_skill(start: Path, user: bool) -> Installed:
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
    return install(top, files, Installed("Ask your agent to research something."), may_link=user)
