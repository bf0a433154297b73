import errno
import os
import shutil
import subprocess
import sys

import pytest

import dr
from dr.store.uncommitted import matching_name
from tests.support import Study, git, item, run, sourced

# What a sandbox does, for any user: every write under .git fails, in dr and in the git that it starts.
SANDBOXED = f"""
import os, sys
def deny(event, arguments):
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and "/.git/" in str(arguments[0]):
        raise OSError({errno.EROFS}, "Read-only file system")
sys.addaudithook(deny)
from dr.cli import main
main()
"""


def test_a_read_only_git_folder_gets_a_true_remedy_and_status_shows_the_work(study):
    command = [sys.executable, "-c", SANDBOXED, "add", "-s", "1", "--url", "a.org", "--excerpt", "Said."]
    done = subprocess.run(command, cwd=study.root, capture_output=True, text=True, check=True)
    assert "read-only" in done.stderr and "outside the sandbox" in done.stderr and "next dr command" not in done.stderr
    assert "Uncommitted: evidence/sq-001/" in study.run("status").stdout
    dr.commit(study)
    assert dr.status(study).uncommitted == []


def test_uncommitted_work_shows_through_the_cache(study):
    study.record(*(sourced(f"s{number}") for number in range(20)))
    assert dr.status(study).uncommitted == []
    study.git("reset", "--soft", "HEAD~")
    assert len(dr.status(study).uncommitted) == 41


def test_a_sparse_checkout_of_part_of_a_study_stops_everything(study):
    study.record(item("a"), item("b", "sq-002"))
    study.git("sparse-checkout", "set", "--cone", "evidence/sq-001", "rounds")
    assert "sparse-checkout" in study.codes()
    assert "leaves out 1 file" in study.run("compile", "--commit", status=2).stderr
    study.git("sparse-checkout", "add", "evidence")
    assert dr.check(study).ok


def test_a_detached_head_draws_a_warning(study):
    study.git("switch", "--detach")
    assert "git switch -c" in study.record(item()).warnings[0]


@pytest.mark.parametrize("folder", ["sources", "evidence/sq-001"])
def test_an_lfs_pointer_is_called_one(study, folder):
    study.record(sourced())
    (path,) = (study.root / folder).iterdir()
    path.write_text(f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12\n")
    (found,) = (found for found in dr.check(study).problems if found.severity == "error")
    assert "LFS pointer" in found.message and "git lfs pull" in found.remedy


def test_safecrlf_gets_its_remedy(study):
    study.git("config", "core.autocrlf", "true")
    study.git("config", "core.safecrlf", "true")
    assert "core.safecrlf warn" in study.record(item()).commit_error


@pytest.mark.parametrize("said", ["design.md is too long", "Please tell me who you are", "'a.lock': File exists"])
def test_a_hook_is_quoted_whole_and_its_words_decide_nothing(study, said):
    study.hook("pre-commit", f'echo "{said}"; seq 1000; exit 1')
    error = study.record(item()).commit_error
    assert said in error and "\n1000\nMend what git or its hook objects to" in error


def test_a_change_that_git_does_not_see_is_no_success(study):
    id = study.add(item())
    study.git("update-index", "--assume-unchanged", study.file(id))
    result = dr.reject(study, id, "No.")
    assert result.commit is None and "git does not see the change" in result.commit_error


def test_a_folder_is_found_under_the_spelling_that_the_disk_has():
    listed = ["Cafe\u0301", "other", "OTHER"]
    assert [matching_name(name, listed) for name in ("café", "OTHER", "new")] == ["Cafe\u0301", "OTHER", "new"]


def test_an_old_git_is_named(study, tmp_path):
    (tmp_path / "git").write_text(
        f'#!/bin/sh\n[ "$1" = version ] && exec echo git version 2.25.1\nexec {shutil.which("git")} "$@"\n'
    )
    (tmp_path / "git").chmod(0o755)
    path = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    assert "this is git 2.25, and dr needs git 2.30" in study.run("diff", "HEAD", env=path, status=2).stderr
    assert "git 2.30" in study.json("add", "-s", "1", "--url", "a.org", env=path)["commit_error"]


def test_no_file_hides_a_study_from_a_check_of_all(tmp_path):
    git(tmp_path, "init")
    dr.plan("Is it so?", out="topics/one")
    Study(tmp_path / "topics/one").write("findings/sq-001.md", "It is [@nothing].\n")
    (tmp_path / "topics/pyvenv.cfg").touch()
    annotations = run("check", "--all", "--format", "github", status=1).stdout
    assert "title=citation-unknown::topics/one/findings/sq-001.md:1: @nothing" in annotations


def test_an_lfs_pointer_is_not_taken_for_a_source_or_a_bibliography(study, tmp_path):
    id = study.add(item())
    (tmp_path / "paper.pdf").write_text(f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12\n")
    with pytest.raises(dr.InputError, match="git lfs pull"):
        dr.snapshot(study, id, tmp_path / "paper.pdf")
    with pytest.raises(dr.InputError, match="git lfs pull"):
        dr.import_leads(study, tmp_path / "paper.pdf", "sq-001")
