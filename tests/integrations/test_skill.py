import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import frontmatter
import pytest

import dr
from tests.support import PROJECT, item, run

BIN = Path(sys.executable).parent


@pytest.fixture
def skill(tmp_path):
    run("setup", "skill")
    return tmp_path / ".claude/skills/deep-research"


def test_it_is_installed_for_both_hosts_and_is_valid(skill, tmp_path, own_home):
    run("setup", "skill", "--user")
    for top in (tmp_path, own_home):
        for host in (".claude", ".agents"):
            subprocess.run([BIN / "agentskills", "validate", top / host / "skills/deep-research"], check=True)
    wanted, unwanted = frontmatter.load(skill / "SKILL.md")["description"].split("Do not use")
    assert all(word in wanted for word in ("research", "investigate", "literature review", "deep dive"))
    assert all(word in unwanted and word not in wanted for word in ("summarize", "shorten", "tl;dr"))
    assert (skill / "references/methodology.md").read_text() == (PROJECT / "docs/method.md").read_text()
    for page in skill.rglob("*.md"):
        assert all((page.parent / link).exists() for link in re.findall(r"\]\(([^)]+)\)", page.read_text()))


def test_every_command_in_it_runs(skill, tmp_path):
    text = (skill / "SKILL.md").read_text()
    script = "\n".join(re.findall(r"(?s)```bash\n(.*?)```", text))
    script = script.replace("EVIDENCE_ID", "$(basename evidence/sq-001/*.md .md)")
    # The commands that the skill only mentions in passing.
    mentioned = {
        "dr question add": 'dr question add "Are they loud?"',
        "dr question remove": "dr question remove sq-004",
        "dr diff main": "dr diff main",
        "dr import FILE --subquestion ID": "dr import report.md --subquestion sq-003",
    }
    assert {command for command in re.findall(r"`(dr [^`]+)`", text) if command not in script} == mentioned.keys()
    path = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-ec", "\n".join([script, *mentioned.values()])], env=os.environ | path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "down to -15 °C[^1]." in (tmp_path / "heat-pumps/report.md").read_text()
    assert dr.status("heat-pumps").quotes.verified == 1 and (tmp_path / "heat-pumps.html").exists()


def test_the_launchers_find_dr_from_another_python(skill, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "other"], check=True)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))

    def launch(name, *arguments):
        command = [tmp_path / "other/bin/python", skill / f"scripts/{name}.py", *arguments]
        return subprocess.run(command, env=os.environ | {"PATH": str(tmp_path / "bin")}, capture_output=True, text=True)

    assert json.loads(launch("plan", "--question", "Q?", "--depth", "overview", "--out", "plan.json").stdout)["commit"]
    (tmp_path / "r.json").write_text(json.dumps([item()]))
    assert (
        json.loads(launch("iterate", "--plan", "plan.json", "--round", "1", "--record", "r.json").stdout)["added"] == 1
    )
    assert launch("compile", "--plan", "plan.json", "--out", "report.md").returncode == 0
    assert launch("compile", "--plan", "nowhere.json").returncode == 2
    (skill / "scripts/python.txt").unlink()
    assert "dr was not found" in launch("compile").stderr
    (tmp_path / "bin/deep-research").symlink_to(BIN / "deep-research")
    assert launch("compile", "--check").returncode == 0
