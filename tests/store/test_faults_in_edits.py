"""Every command that writes is all or nothing, takes turns with the others, and gives branches that merge."""

import itertools
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import dr
from tests.support import DR, QUOTE, SOURCE, Study, item, sourced

NOTICES = "OriginalPaperDOI,OriginalPaperPubMedID,RetractionNature,RetractionDate,RetractionDOI\n10.1000/c,0,Retraction,7/12/2023 0:00,10.1000/r\n"
COMMANDS = {
    "audit": ["audit", "--record", "../verdicts.json", "--by", "Reader"],
    "recheck": ["recheck", "--record", "../captures.json", "--by", "Reviewer"],
    "retractions": ["recheck", "--retractions", "../notices.csv"],
    "edit": ["edit", "d", "-s", "sq-003", "--relevance", "0.9"],
    "import": ["import", "../other", "-s", "sq-003"],
}


@pytest.fixture
def ready(study, tmp_path):
    study.record(
        sourced("a", id="a"), item("b", id="b", excerpt=QUOTE), item("c", url="doi:10.1000/c"), item("d", id="d")
    )
    dr.write_findings(study, "sq-001", "Efficiency stayed above 2.0 [@a].")
    verdicts = [{"id": statement.id, "verdict": "supported"} for statement in dr.audit_statements(study).statements]
    captures = [{"url": f"https://{name}.org/page", "source_text": f"From {name}. {SOURCE}"} for name in "ab"]
    (tmp_path / "verdicts.json").write_text(json.dumps(verdicts))
    (tmp_path / "captures.json").write_text(json.dumps(captures))
    (tmp_path / "notices.csv").write_text(NOTICES)
    dr.plan("Another?", out=tmp_path / "other")
    dr.record(tmp_path / "other", [sourced("e")])
    return study


def copy_of(study, name):
    return Study(shutil.copytree(study.root, study.root.with_name(name)))


def state(study):
    status = dr.status(study)
    items = [
        (entry.id, entry.subquestion_id, entry.quote, entry.counts)
        for entry in dr.evidence(study, include_all=True).items
    ]
    return sorted(items), status.statements, status.rechecks


@pytest.mark.parametrize("name", COMMANDS)
def test_a_kill_at_any_step_leaves_the_study_as_before_or_as_after(ready, name):
    finished = copy_of(ready, "finished")
    finished.run(*COMMANDS[name], status=int(name == "retractions"))
    before, after = state(ready), state(finished)
    assert before != after
    outcomes = []
    # Every third step is enough here: test_faults.py takes the journal through each one.
    for step in itertools.count(1, 3):
        copy = copy_of(ready, f"copy-{step}")
        command = [sys.executable, Path(__file__).with_name("interrupted.py"), str(step), "kill", *COMMANDS[name]]
        if subprocess.run(command, cwd=copy.root, capture_output=True).returncode != -signal.SIGKILL:
            break
        outcomes.append([before, after].index(state(copy)))
        assert dr.commit(copy).commit_error is None and dr.check(copy).ok
        assert copy.git("status", "--porcelain", "--ignored") == "" and state(copy) == [before, after][outcomes[-1]]
    assert outcomes == sorted(outcomes) and set(outcomes) == {0, 1}


def test_all_at_once_or_on_branches_they_give_what_they_give_in_turn(ready):
    in_turn, at_once = copy_of(ready, "in-turn"), copy_of(ready, "at-once")
    for name, command in COMMANDS.items():
        in_turn.run(*command, status=int(name == "retractions"))
    writers = [
        subprocess.Popen([*DR, *command], cwd=at_once.root, stdout=subprocess.DEVNULL) for command in COMMANDS.values()
    ]
    assert [writer.wait() for writer in writers] == [0, 0, 1, 0, 0]
    assert state(at_once) == state(in_turn) and at_once.git("status", "--porcelain") == ""
    for name, command in COMMANDS.items():
        ready.git("switch", "--create", name, "main")
        ready.run(*command, status=int(name == "retractions"))
    ready.git("switch", "main")
    for name in COMMANDS:
        ready.git("merge", "--no-edit", name)
    assert state(ready) == state(in_turn) and dr.check(ready).ok
