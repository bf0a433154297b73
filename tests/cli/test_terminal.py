import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import dr
from tests.support import DR, item, run, sourced


def test_status_for_a_person_and_for_a_program(study):
    study.record(sourced(stance="supports"), item("b", stance="refutes"), item("c", "sq-002", status="lead"))
    text = study.run("status").stdout
    assert (
        "■■■■■■■■■■" in text and "0 of 1" in text and "(contested)" in text and "Next: Find sources for sq-002" in text
    )
    status = study.json("status", "--json")
    assert [status[key] for key in ("rounds", "done", "overall_coverage", "evidence", "leads", "sources")] == [
        1,
        False,
        0.3333,
        2,
        1,
        2,
    ]
    assert status["quotes"] == {"verified": 1, "mismatch": 0, "unchecked": 1}
    assert status["subquestions"][0].keys() >= {"id", "question", "have", "target", "coverage", "contested"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("status", "Try `cd study`"),
        ("statsu", "Did you mean 'status'"),
        ("status --plan nowhere", "There is no study"),
        ("iterate --plan study", "either --print-fetches or --record"),
        ("iterate --plan study --record nothing.json", "cannot be read"),
        ("iterate --plan study --print-fetches --round 0", "no round 0"),
        ("compile --plan study --out a.pdf --format html", "does not agree"),
    ],
)
def test_misuse_exits_2_with_a_remedy(study, arguments, message):
    done = run(*arguments.split(), status=2)
    assert message in done.stderr and done.stdout == ""


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "gbk"])
def test_output_is_utf8_whatever_the_locale(encoding):
    legacy = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": encoding}
    assert json.loads(run("plan", "-q", "喝茶有益健康吗？", "--out", ".", env=legacy).stdout)["commit"]
    for command in ("status", "status --json", "compile --out -", "export --format plan"):
        assert "喝茶" in run(*command.split(), env=legacy).stdout


@pytest.mark.parametrize(
    ("command", "status"), [("status", 0), ("compile --out -", 0), ("--help", 0), ("check --require-done", 1)]
)
def test_a_closed_pipe_is_quiet_and_keeps_the_exit_status(study, command, status):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*DR, *command.split()], cwd=study.root, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.stderr == b"" and done.returncode == status


def test_progress_shows_on_a_terminal_only(study):
    study.record(*(item(f"s{number}") for number in range(20)))
    at_once = [
        sys.executable,
        "-c",
        "import dr.base.progress, dr.cli; dr.base.progress._QUIET_SECONDS = 0; dr.cli.main()",
        "check",
    ]
    assert subprocess.run(at_once, cwd=study.root, capture_output=True).stderr == b""
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        at_once, cwd=study.root, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    )
    os.close(terminal)
    drawn = b""
    with suppress(OSError):
        while chunk := os.read(screen, 4096):
            drawn += chunk
    assert b"Reading files" in drawn and process.communicate()[0].endswith(b"20 unchecked.\n")


@pytest.mark.parametrize(
    ("words", "offered"),
    [("dr co", ["compile", "commit"]), ("dr evidence sq-", ["sq-001", "sq-002", "sq-003"]), ("dr reject m", ["mine"])],
)
def test_shell_completion(study, words, offered):
    study.add(item(id="mine"))
    script = f'eval "$(_DR_COMPLETE=bash_source dr)"; COMP_WORDS=({words}); COMP_CWORD={words.count(" ")}; _dr_completion dr; echo "${{COMPREPLY[@]}}"'
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", script], cwd=study.root, env=os.environ | path, capture_output=True, text=True)
    assert done.stdout.split() == offered


def test_frequent_commands_load_no_heavy_library(study):
    study.record(*(sourced(f"s{number}") for number in range(20)))
    for command in (["status", "--json"], ["iterate", "--print-fetches"], ["compile"]):
        imports = study.run(*command, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
        assert "msgspec" in loaded and not loaded & {"git", "yaml", "rich", "jinja2", "markdown_it", "filelock"}


def test_every_public_name_loads_and_is_explained():
    public = [getattr(dr, name) for name in dr.__all__]
    assert [value for value in public if not isinstance(value, type) and not value.__doc__] == []


def test_an_agent_that_reads_both_streams_as_one_gets_each_warning_once(study):
    command = [*DR, "add", "-s", "1", "--url", "a.org", "--relevance", "0.1"]
    done = subprocess.run(command, cwd=study.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=True)
    assert len(json.loads(done.stdout)["warnings"]) == 1
