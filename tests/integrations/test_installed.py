"""Copies of dr installed outside the checkout. Their dependencies are borrowed from this environment."""

import json
import shutil
import site
import subprocess
import sys

import pytest

from tests.support import PROJECT, git, sourced


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_works_and_knows_where_it_came_from(tmp_path, origin):
    source, venv = tmp_path / "source", tmp_path / "venv"
    for name in ("dr", "templates", "docs"):
        shutil.copytree(PROJECT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(PROJECT / name, source)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (packages,) = venv.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    pip = [venv / "bin/python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    if origin == "wheel":
        subprocess.run([*pip, "wheel", *offline, "--wheel-dir", tmp_path, source], check=True)
        (requirement,) = tmp_path.glob("*.whl")
    else:
        for arguments in (["init"], ["add", "."], ["commit", "-m", "Release"]):
            git(source, *arguments)
        requirement = f"git+{source.as_uri()}"
    subprocess.run([*pip, "install", *offline, "--ignore-installed", requirement], check=True)

    def installed(*arguments, stdin=None, status=0):
        done = subprocess.run(
            [venv / "bin/dr", *arguments], cwd=tmp_path / "work", input=stdin, capture_output=True, text=True
        )
        assert done.returncode == status, done.stderr
        return done

    (tmp_path / "work").mkdir()
    installed("plan", "--question", "Q?", "--out", ".")
    assert json.loads(installed("iterate", "--record", "-", stdin=json.dumps([sourced()])).stdout)["added"] == 1
    for command in (
        "check",
        "compile --commit",
        "compile --format html",
        "compile --format docx",
        "compile --format pdf",
        "setup skill",
        "schema plan",
    ):
        installed(*command.split())
    assert str(venv) in (tmp_path / "work/.agents/skills/deep-research/scripts/python.txt").read_text()
    if origin == "wheel":
        assert "Give --from" in installed("setup", "github", status=2).stderr
    else:
        installed("setup", "github")
        pinned = f"git-deep-research @ {requirement}@{git(source, 'rev-parse', 'HEAD')}"
        assert pinned in (tmp_path / "work/.github/workflows/dr.yml").read_text()
