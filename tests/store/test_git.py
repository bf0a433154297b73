import json
import os
import shlex
import shutil
import subprocess

import pytest

import dr
from tests.support import DR, Study, git, item, run, sourced


def committed(study):
    return study.git("show", "--format=", "--name-only").split("\n")


@pytest.mark.parametrize("items", [1, 250])
def test_only_the_studys_own_files_are_committed_and_hand_edits_are_named(study, items):
    for path in ("tracked.txt", "evidence/README.md"):
        study.write(path, "one")
    study.git("add", ".")
    study.git("commit", "-m", "Mine")
    for path in ("tracked.txt", "evidence/README.md", "staged.txt", "untracked.txt", "report.md", "findings/sq-002.md"):
        study.write(path, "two")
    study.git("add", "staged.txt")
    study.record(*(item(f"s{number}") for number in range(items)))
    assert len(committed(study)) == items + 2
    assert "- findings/sq-002.md" in study.git("log", "-1", "--format=%B")
    left = ["M evidence/README.md", "A  staged.txt", " M tracked.txt", "?? report.md", "?? untracked.txt"]
    assert study.git("status", "--porcelain").split("\n") == left


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"core.hooksPath": "../hooks"}, "hook objects"),
        ({"commit.gpgsign": "true", "gpg.program": "false"}, "signing"),
        ({"user.name": "", "user.email": ""}, "git config user.name"),
    ],
)
def test_when_git_refuses_the_evidence_is_kept_and_a_later_command_commits_it(study, settings, remedy):
    study.write("../hooks/pre-commit", "#!/bin/sh\necho No thanks; exit 1\n")
    (study.root / "../hooks/pre-commit").chmod(0o755)
    for name, value in settings.items():
        study.git("config", name, value)
    done = study.run("iterate", "--record", "-", stdin=json.dumps([item()]))
    assert json.loads(done.stdout)["commit"] is None and remedy in done.stderr and study.have()[0] == 1
    for name in settings:
        study.git("config", "--unset", name)
    study.add(item("b"))
    assert len(committed(study)) == 4 and study.git("status", "--porcelain") == ""


def test_without_git_the_study_still_works(tmp_path):
    no_git = {"PATH": str(tmp_path / "nothing")}
    assert "Install git" in run("plan", "-q", "Q?", "--out", "s", env=no_git).stderr
    git(tmp_path / "s", "init")
    assert (
        "not installed" in run("iterate", "--plan", "s", "--record", "-", stdin=json.dumps([item()]), env=no_git).stderr
    )
    assert "What trial says" in run("compile", "--plan", "s", "--out", "-", env=no_git).stdout
    assert dr.commit("s").commit


def test_nothing_is_staged_or_committed_in_the_middle_of_a_merge(study):
    study.git("checkout", "-b", "other")
    study.add(item("b"))
    study.git("checkout", "main")
    study.git("merge", "--no-ff", "--no-commit", "other")
    staged = study.git("diff", "--cached", "--name-only")
    assert "merge is under way" in study.record(item()).commit_error
    assert study.git("diff", "--cached", "--name-only") == staged


@pytest.mark.parametrize("kind", ["worktree", "detached", "sha256", "autocrlf"])
def test_kinds_of_checkout(study, tmp_path, kind):
    study.add(sourced("first"))
    report = study.report()
    if kind == "worktree":
        study.git("worktree", "add", "../other")
    elif kind == "sha256":
        shutil.copytree(study.root, tmp_path / "other", ignore=shutil.ignore_patterns(".git"))
        git(tmp_path / "other", "init", "--object-format=sha256")
        dr.commit(tmp_path / "other")
    else:
        git(tmp_path, "clone", "-c", f"core.autocrlf={kind == 'autocrlf'}", study.root, "other")
        git(tmp_path / "other", "checkout", "--detach" if kind == "detached" else "main")
    other = Study(tmp_path / "other")
    assert other.report() == report and dr.check(other).problems == []
    result = other.record(sourced("b", "sq-002"), sourced("c", "sq-003"))
    assert result.commit == other.git("rev-parse", "HEAD") and other.git("status", "--porcelain") == ""
    assert len(dr.diff(other, "HEAD~1").added) == 2 and dr.log(other).rounds[1].commit == result.commit
    assert dr.render(other, at="HEAD~1").content.decode() == report


@pytest.mark.parametrize("variable", ["GIT_LITERAL_PATHSPECS", "GIT_ICASE_PATHSPECS"])
def test_git_settings_do_not_change_what_dr_means(study, monkeypatch, variable):
    monkeypatch.setenv(variable, "1")
    study.git("config", "i18n.logOutputEncoding", "UTF-16")
    commit = study.record(item()).commit
    assert commit and dr.log(study).rounds[0].commit == commit and not dr.diff(study, "HEAD~1").is_new_study


def test_an_ignored_study_is_saved_and_never_forced_into_git(tmp_path):
    git(tmp_path, "init")
    (tmp_path / ".gitignore").write_text("research/\n")
    assert "git ignores the study" in dr.plan("Q?", out="research/one").commit_error
    assert "git ignores the study" in dr.record("research/one", [item()]).commit_error
    assert git(tmp_path, "ls-files") == "" and dr.status("research/one").evidence == 1


def test_ignored_sources_draw_a_warning(study):
    study.write(".gitignore", "*.txt\n")
    assert "commits lack part of the study" in study.record(sourced()).warnings[0]


def test_a_read_only_checkout_can_be_read_and_says_why_it_cannot_be_written(study):
    study.add(sourced())
    # Root may write anywhere, unless it gives that right up.
    limited = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    subprocess.run(["chmod", "-R", "a-w", study.root], check=True)

    def attempt(*arguments):
        return subprocess.run([*limited, *DR, *arguments], cwd=study.root, input="[]", capture_output=True, text=True)

    for arguments in (["status"], ["check"], ["diff", "HEAD~1"], ["log"], ["compile", "--out", "-"]):
        assert attempt(*arguments).returncode == 0
    for arguments in (["compile"], ["iterate", "--record", "-"]):
        done = attempt(*arguments)
        assert done.returncode == 2 and "cannot be written" in done.stderr
    subprocess.run(["chmod", "-R", "u+w", study.root], check=True)


def test_in_another_repositorys_hook_it_commits_to_its_own(study, tmp_path):
    git(tmp_path, "init", "code")
    code = Study(tmp_path / "code")
    code.hook("pre-commit", f"cd {study.root} && {shlex.join(DR)} add -s 1 --url a.org --excerpt Said.")
    code.write("main.c", "")
    code.git("add", ".")
    code.git("commit", "-m", "Code")
    assert committed(code) == ["main.c"] and len(committed(study)) == 2


def test_in_its_own_hook_it_reads_and_neither_deadlocks_nor_spoils_the_commit(study):
    study.hook(
        "pre-commit",
        f"{shlex.join(DR)} check || exit 1\n{shlex.join(DR)} add -s 1 --url a.org --excerpt Said. 2> ../said; exit 0",
    )
    assert study.record(item("b", "sq-002")).commit
    assert "may not change the study" in (study.root / "../said").read_text()
    study.git("commit", "--allow-empty", "-m", "By hand")
    assert "commit is under way" in (study.root / "../said").read_text()
    assert study.have() == [1, 1, 0] and study.git("log", "-1", "--format=%s") == "By hand"
