"""A recording is all or nothing. Set DR_KILLS=200 for the full run of random kills."""

import itertools
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

import dr
from tests.support import DR, Study, item, sourced

ENTRIES = [sourced(name, f"sq-00{number}") for number, name in enumerate("abc", 1)]


@pytest.fixture
def recording(tmp_path):
    (tmp_path / "round.json").write_text(json.dumps(ENTRIES))
    return ["iterate", "--record", str(tmp_path / "round.json")]


def copy_of(study, name):
    return Study(shutil.copytree(study.root, study.root.with_name(name)))


def assert_whole_and_recoverable(study):
    """Gives whether the recording had happened."""
    status = dr.status(study)
    assert (status.evidence, status.rounds, status.quotes.verified) in ((0, 0, 0), (3, 1, 3))
    assert dr.check(study).problems == []
    result = study.record(*ENTRIES)
    assert (result.added, result.round, result.commit_error) == (3 - status.evidence, 1, None)
    assert study.git("status", "--porcelain", "--ignored") == ""
    assert json.loads(study.git("show", "HEAD:plan.json"))["done"]
    return bool(status.evidence)


@pytest.mark.parametrize("how", ["kill", "interrupt", "full"])
def test_stopping_at_every_step(study, recording, how):
    outcomes = []
    for step in itertools.count(1):
        copy = copy_of(study, f"copy-{step}")
        command = [sys.executable, Path(__file__).with_name("interrupted.py"), str(step), how, *recording]
        done = subprocess.run(command, cwd=copy.root, capture_output=True, text=True)
        assert "Traceback" not in done.stderr, done.stderr
        if how == "kill":
            assert (done.returncode == -signal.SIGKILL) == ("REACHED" in done.stderr)
        outcomes.append(assert_whole_and_recoverable(copy))
        if how == "full":
            assert (done.returncode == 2) == (not outcomes[-1]), done.stderr
        if "REACHED" not in done.stderr:
            break
    assert outcomes == sorted(outcomes) and outcomes.count(False) > 5 and outcomes.count(True) > 10


def start_and_wait_for_the_lock(study, recording):
    """Start-up writes nothing, so a kill is worth testing only from here on."""
    lock = study.root / ".git/.dr-lock"
    lock.unlink(missing_ok=True)
    process = subprocess.Popen([*DR, *recording], cwd=study.root, stdout=subprocess.DEVNULL, start_new_session=True)
    while not lock.exists() and process.poll() is None:
        time.sleep(0.001)
    return process


def test_killing_at_random_moments(study, recording):
    process = start_and_wait_for_the_lock(copy_of(study, "timing"), recording)
    rng, started = random.Random(5), time.monotonic()
    process.wait()
    duration, outcomes = time.monotonic() - started, Counter()
    for trial in range(int(os.environ.get("DR_KILLS", 12))):
        copy = copy_of(study, f"copy-{trial}")
        process = start_and_wait_for_the_lock(copy, recording)
        time.sleep(rng.uniform(0, duration))
        with suppress(ProcessLookupError):
            (os.killpg if trial % 2 else os.kill)(process.pid, signal.SIGKILL)
        was_killed = process.wait() == -signal.SIGKILL
        outcomes["finished" if not was_killed else "after" if dr.status(copy).evidence else "before"] += 1
        assert_whole_and_recoverable(copy)
    print(outcomes)
    assert outcomes["before"] + outcomes["after"], "no kill landed"


def test_a_git_lock_left_by_its_own_dead_process_is_cleared(study, recording):
    study.write("mine.txt", "Staged, so that git holds its lock while the hook runs.")
    study.git("add", "mine.txt")
    study.hook("pre-commit", "kill -9 0")
    subprocess.run([*DR, *recording], cwd=study.root, start_new_session=True)
    assert (study.root / ".git/index.lock").exists()
    (study.root / ".git/hooks/pre-commit").unlink()
    assert dr.commit(study).commit
    assert study.git("status", "--porcelain") == "A  mine.txt"


def test_somebody_elses_git_lock_is_left_alone(study):
    study.write(".git/index.lock", "")
    for name in "ab":
        assert "another git command holds" in study.record(item(name)).commit_error
    assert (study.root / ".git/index.lock").exists() and study.have()[0] == 2


def test_a_hand_edit_made_after_a_crash_survives_recovery(study, recording):
    for step in itertools.count(1):
        subprocess.run(
            [sys.executable, Path(__file__).with_name("interrupted.py"), str(step), "kill", *recording], cwd=study.root
        )
        if (study.root / ".dr-pending").exists():
            break
    study.replace("plan.json", "cost to run", "cost to buy")
    assert assert_whole_and_recoverable(study)
    assert "cost to buy" in study.git("show", "HEAD:plan.json")


@pytest.mark.parametrize("in_git", [True, False])
def test_eight_writers_at_once_lose_nothing_and_a_reader_sees_whole_rounds(study, tmp_path, in_git):
    if not in_git:
        shutil.rmtree(study.root / ".git")
    writers = []
    for number in range(8):
        (tmp_path / f"{number}.json").write_text(json.dumps([sourced(f"s{number}x{n}") for n in range(5)]))
        writers.append(
            subprocess.Popen(
                [*DR, "iterate", "--record", tmp_path / f"{number}.json"], cwd=study.root, stdout=subprocess.DEVNULL
            )
        )
    while any(writer.poll() is None for writer in writers):
        status = dr.status(study)
        assert status.evidence == status.quotes.verified == 5 * status.rounds
    assert [writer.returncode for writer in writers] == [0] * 8
    assert (study.have()[0], dr.status(study).rounds) == (40, 8)
    if in_git:
        assert (study.git("rev-list", "--count", "HEAD"), study.git("status", "--porcelain")) == ("9", "")
    else:
        assert not list(study.root.glob(".*"))
